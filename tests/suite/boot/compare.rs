//! A report against a real boot.

use std::cell::Cell;

use dsh_whatif::explain::Severity;
use dsh_whatif::inspect::{Outcome, Report, RowReport, RowState};
use serde_json::json;

use crate::common::{Boot, BootRow, Case};

/// How many of the rows compared so far were known, and how many there were.
#[derive(Default)]
pub struct Tally {
    rows: Cell<(usize, usize)>,
    outcomes: Cell<(usize, usize)>,
}

fn count(cell: &Cell<(usize, usize)>, is_known: bool) {
    cell.update(|(known, all)| (known + usize::from(is_known), all + 1));
}

pub fn predict(case: &Case) -> Report {
    case.checkout().session().inspect().report()
}

impl Tally {
    /// Fails on any outcome, state, missing or provided service that the report has wrong.
    pub fn agrees(&self, case: &Case) -> Result<Report, String> {
        let (real, report) = (case.real_boot(), predict(case));
        let mut wrong = Vec::new();
        count(&self.outcomes, report.outcome != Outcome::Unknown);
        if report.outcome != Outcome::Unknown && json!(report.outcome) != real.outcome {
            wrong.push(format!("the outcome is {}", real.outcome));
        }
        let is_error = report.findings.first().is_some_and(|finding| finding.severity == Severity::Error);
        if is_error != (report.outcome == Outcome::Failed) {
            wrong.push(format!("the first finding does not fit the outcome: {:?}", report.findings.first()));
        }
        if has_settled(&real) {
            self.rows("", &real.rows, &report.rows, &mut wrong);
        }
        for (id, preset) in &real.presets {
            match report.presets.iter().find(|ours| ours.id == *id) {
                Some(ours)
                    if ours.state != "unknown" && (ours.state == "ready") != preset.error.is_empty() =>
                {
                    wrong.push(format!("the preset {id} is not {}: {}", ours.state, preset.error))
                }
                Some(_) if preset.rows.is_empty() => {}
                Some(ours) => self.rows(&format!("{id}/"), &preset.rows, &ours.rows, &mut wrong),
                None => wrong.push(format!("the preset {id} is left out")),
            }
        }
        let error: String = real.error.chars().take(400).collect();
        if wrong.is_empty() {
            Ok(report)
        } else {
            Err(format!("{}\nDSH says: {error}", wrong[..wrong.len().min(6)].join("\n")))
        }
    }

    fn rows(&self, prefix: &str, real: &[BootRow], ours: &[RowReport], wrong: &mut Vec<String>) {
        let has_doubts = ours.iter().any(|row| row.doubt.is_some());
        let mut left: Vec<_> = ours.iter().collect();
        for row in real {
            let id = row.id.as_str().map_or_else(|| row.id.to_string(), str::to_owned);
            let named = left.iter().position(|ours| ours.id.as_ref() == Some(&id));
            let Some(at) = named.or_else(|| left.iter().position(|ours| ours.id.is_none())) else {
                wrong.push(format!("{prefix}{id} is left out"));
                continue;
            };
            let ours = left.remove(at);
            count(&self.rows, ours.state != RowState::Unknown);
            if ours.state == RowState::Unknown {
                println!(
                    "{prefix}{id} is {}, and unknown: {}",
                    row.state,
                    ours.doubt.as_deref().unwrap_or_default()
                );
                continue;
            }
            // A service that may be up counts as missing, and not as provided.
            let fits = row.missing.iter().all(|name| ours.missing.contains(name))
                && ours
                    .provides
                    .iter()
                    .all(|name| row.provides.contains(name) || MADE_AT_RUN_TIME.contains(&&**name));
            let is_exact = ours.missing.len() == row.missing.len()
                && row.provides.iter().all(|name| ours.provides.contains(name));
            if json!(ours.state) != row.state || !fits || !(is_exact || has_doubts) {
                let told = (ours.state, &ours.missing, &ours.provides);
                wrong.push(format!(
                    "{prefix}{id} is {:?}, not {told:?}",
                    (&row.state, &row.missing, &row.provides, &row.error)
                ));
            }
        }
        let invented = left.iter().filter(|row| row.state != RowState::Unknown);
        wrong.extend(
            invented.map(|row| format!("{prefix}{} does not exist", row.id.as_deref().unwrap_or("a row"))),
        );
    }

    #[track_caller]
    pub fn assert_known(&self, percent: usize) {
        let ((rows, all), (outcomes, launches)) = (self.rows.get(), self.outcomes.get());
        println!("known: {rows} of {all} rows, {outcomes} of {launches} outcomes");
        assert!(rows * 100 >= all * percent, "only {rows} of {all} rows are known");
    }
}

/// DSH credits these to a row that a plugin creates, and we to that plugin's row.
const MADE_AT_RUN_TIME: [&str; 1] = ["directoryPicker"];

/// A strict release that meets an error rolls back, and what the probe sees of that is chance.
fn has_settled(boot: &Boot) -> bool {
    !boot.rows.is_empty() && !boot.error.contains("failed to apply loader entry")
}
