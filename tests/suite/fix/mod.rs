//! Verdicts, fixes and the reverse question.

mod assist;
mod cases;
mod proofs;
mod rules;
mod slips;
mod wishes;
mod writes;

use dsh_whatif::fix::{Ask, Fix, Plan, plan};

use crate::common::{Case, Checkout, require};

/// How reports name a file of a case.
fn name_in_reports(checkout: &Checkout, file: &str) -> String {
    checkout.session().launch.name_of(checkout.path(file).to_str().unwrap())
}

fn plan_at(checkout: &Checkout, file: &str, line: u32) -> Plan {
    plan(&checkout.session(), &Ask::Line { file: name_in_reports(checkout, file), line })
}

/// The case with the files as `fix` leaves them.
fn with_fix(case: &Case, checkout: &Checkout, fix: &Fix) -> Case {
    let root = checkout.path("");
    let relative = |path: &str| path.strip_prefix(root.to_str().unwrap()).unwrap().to_owned();
    fix.changes.iter().fold(case.clone(), |case, change| case.file(&relative(&change.path), &change.after))
}

/// The text of a case's file.
fn text_of(case: &Case, file: &str) -> String {
    String::from_utf8_lossy(&case.files[file]).into_owned()
}
