//! How one inspection differs from another: for a what-if, a new bundle or another release.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::{FindingReport, Inspection, Outcome, RowState};
use crate::explain::Finding;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Consequences {
    pub before: Outcome,
    pub outcome: Outcome,
    /// A row that only one of the two has is `absent` in the other.
    pub changes: Vec<StateChange>,
    /// Those that were not there before, or weighed less.
    pub findings: Vec<FindingReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StateChange {
    pub row: String,
    pub before: RowState,
    pub after: RowState,
}

impl Consequences {
    pub fn between(before: &Inspection, after: &Inspection) -> Self {
        let (old, new) = (states(before), states(after));
        let (was, is): (HashMap<_, _>, HashMap<_, _>) =
            (old.iter().cloned().collect(), new.iter().cloned().collect());
        let change = |(row, _): &(String, RowState)| {
            let [before, after] = [&was, &is].map(|all| all.get(row).copied().unwrap_or(RowState::Absent));
            (before != after).then(|| StateChange { row: row.clone(), before, after })
        };
        let gone = old.iter().filter(|(row, _)| !is.contains_key(row));
        let key = |inspection: &Inspection, Finding { place, row, diagnosis, .. }: &Finding| {
            let row = row.map(|row| inspection.composition.rows.address(row));
            (diagnosis.rule.name, diagnosis.severity.map(|it| it as u8), row, place.to_string())
        };
        let known: HashSet<_> = before.explanation.findings.iter().map(|it| key(before, it)).collect();
        let fresh = after.explanation.findings.iter().filter(|it| !known.contains(&key(after, it)));
        Self {
            before: (&before.boot.outcome).into(),
            outcome: (&after.boot.outcome).into(),
            changes: new.iter().chain(gone).filter_map(change).collect(),
            findings: fresh.map(|finding| after.finding_report(finding)).collect(),
        }
    }
}

fn states(inspection: &Inspection) -> Vec<(String, RowState)> {
    let rows = &inspection.composition.rows;
    rows.iter().map(|(row, _)| (rows.address(row), inspection.row_state(row))).collect()
}
