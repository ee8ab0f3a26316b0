//! `simulate` against the real DSH.

mod compare;
mod generate;
mod lifecycle;
mod presets;
mod reloads;
mod scenarios;
pub mod story;

use crate::common::{Dsh, check_together, require, sweep};
use story::Story;

#[test]
fn every_stored_story_runs_as_on_dsh() {
    let stories: Vec<_> = Dsh::MAIN.into_iter().flat_map(Story::stored).collect();
    check_together(&stories, |story| {
        let mut unknowns = story.agrees()?;
        unknowns.retain(|reason| !reason.contains("`tools/list`") && !reason.starts_with("whether \"mcp:"));
        require(unknowns.is_empty(), || format!("unknown: {unknowns:#?}"))
    });
}

#[test]
fn generated_stories_run_as_on_dsh() {
    let first = std::env::var("DSH_WHATIF_SEED").map_or(0, |seed| seed.parse().unwrap());
    let release = |seed| if seed % 3 == 2 { Dsh::V015 } else { Dsh::V021 };
    let stories: Vec<_> =
        (first..first + sweep(4, 50)).map(|seed| generate::story(release(seed), seed)).collect();
    check_together(&stories, |story| {
        let unknowns = story.agrees()?;
        unknowns.iter().for_each(|reason| println!("{story}: unknown: {reason}"));
        // Which of two rows is first to register a name is up to the clock.
        require(unknowns.iter().all(|reason| reason.contains("the slower fails")), || {
            format!("unknown: {unknowns:#?}")
        })
    });
}
