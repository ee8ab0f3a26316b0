//! What the real DSH printed, read back.

mod logs;
mod states;

use dsh_whatif::evidence::{Evidence, EvidenceReport};
use dsh_whatif::inspect::Report;

use crate::common::Case;

#[track_caller]
fn pasted(text: &str) -> Evidence {
    Evidence::recognise("", text.as_bytes()).unwrap_or_else(|| panic!("not taken for evidence: {text}"))
}

/// The report and the comparison, once the case's files have `text` beside them.
fn beside(case: &Case, text: &str) -> (Report, EvidenceReport) {
    let (checkout, evidence) = (case.checkout(), pasted(text));
    let mut session = checkout.session();
    session.observe([&evidence]);
    let inspection = session.inspect();
    (inspection.report(), evidence.report(Some(&inspection)))
}
