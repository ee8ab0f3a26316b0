//! The predicted boot against the real one.

mod compare;
mod generate;
mod scenarios;
mod unknowns;

use dsh_whatif::explain::Severity;
use dsh_whatif::inspect::Report;

use crate::common::{Case, Dsh, check_all, sweep};
use compare::Tally;

fn all_agree(cases: impl IntoIterator<Item = Case>, percent_known: usize) {
    let tally = Tally::default();
    check_all(cases, |case| tally.agrees(case).map(drop));
    tally.assert_known(percent_known);
}

#[test]
fn stored_cases() {
    all_agree(Dsh::MAIN.into_iter().flat_map(Case::all), 99);
}

#[test]
fn the_first_finding_of_a_stored_case_is_its_cause() {
    check_all(Dsh::MAIN.into_iter().flat_map(Case::all), |case| {
        names_the_cause(case, &compare::predict(case))
    });
}

fn names_the_cause(case: &Case, report: &Report) -> Result<(), String> {
    let first = report.findings.first().filter(|finding| finding.severity != Severity::Note);
    let Some(first) = first else {
        return if case.story.cause == "none" {
            Ok(())
        } else {
            Err(format!("{} is not found", case.story.cause))
        };
    };
    // The line is that of the story as it goes on the default release.
    let has_own_cause = Case::stored(Dsh::V021, &case.name).story.cause != case.story.cause;
    let is_placed = case.story.edit.as_ref().is_none_or(|edit| {
        first.file.ends_with(edit.file.trim_start_matches("home/"))
            && (has_own_cause || first.line == edit.line)
    });
    let expected = (&case.story.cause, &case.story.edit);
    (first.rule == case.story.cause && is_placed)
        .then_some(())
        .ok_or_else(|| format!("{first:?} is not {expected:?}"))
}

#[test]
fn each_stock_web_row_switched_off() {
    let cases = |dsh| {
        generate::stock_rows(dsh, "web").into_iter().step_by(sweep(23, 1)).map(move |row| {
            let id = row["id"].as_str().unwrap();
            let case = Case::new(dsh, "web").named(format!("without {id}")).bootable();
            case.profile_patch(format!("- id: {id}\n  disabled: true\n"))
        })
    };
    all_agree(Dsh::MAIN.into_iter().flat_map(cases), 99);
}

#[test]
fn generated_configurations() {
    all_agree((0..sweep(20, 200)).map(generate::configuration), 99);
}
