//! The labels of `tests/cases` against the real DSH.

use crate::common::{Case, Dsh, check_all};

#[test]
fn a_case_is_labelled_effective_when_its_story_comes_true() {
    check_all(Dsh::MAIN.into_iter().flat_map(Case::all), |case| {
        let boot = case.real_boot();
        match boot.meets(&case.story.expect) == case.story.effective {
            true => Ok(()),
            false => Err(format!("`effective` is wrong; DSH {}: {}", boot.outcome, boot.error)),
        }
    });
}
