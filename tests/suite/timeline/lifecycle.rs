//! Agent creation under each fault at each point.

use serde_json::json;

use super::generate::{FAULTS, POINTS, can_strike};
use super::story::Story;
use crate::common::Dsh;

/// Each disturbed creation is followed by an undisturbed one with the same id.
pub fn matrix(dsh: Dsh) -> Story {
    let cells = FAULTS.iter().flat_map(|fault| POINTS.map(|point| (fault, point)));
    cells.filter(|(fault, point)| can_strike(fault, point)).fold(
        Story::web(dsh, "every fault"),
        |story, (fault, point)| {
            let id = format!("{fault}-at-{point}");
            story
                .then(json!({ "createAgent": id, "fault": fault, "point": point }))
                .then(json!({ "createAgent": id }))
                .then(json!({ "disposeAgent": id }))
        },
    )
}

#[test]
fn every_fault_at_every_point_ends_as_on_dsh() {
    crate::common::check_together(&Dsh::MAIN.map(matrix), |story| {
        let frames = story.confirmed();
        for (at, real) in story.real_frames().iter().enumerate() {
            assert_eq!(frames[at]["create"]["message"], real["create"]["message"], "step {at}");
            if at % 3 == 2 {
                let again = real["create"].get("message").unwrap_or(&real["create"]["outcome"]);
                assert_eq!(frames[at - 1]["create"]["sameIdAgain"], *again, "step {at}");
            }
        }
        Ok(())
    });
}
