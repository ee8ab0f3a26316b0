//! The predicted boot against the real one.

mod compare;
mod generate;
mod published;
mod resolution;
mod scenarios;
mod unknowns;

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
