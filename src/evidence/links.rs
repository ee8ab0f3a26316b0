//! From an error in a log to the finding, with its file and line, that the files give for it.

use super::Symptom;
use crate::boot::{Sighting, locate};
use crate::explain::Finding;
use crate::files::path;
use crate::inspect::Inspection;

pub fn add(symptoms: &mut [Symptom], sightings: &[Sighting], inspection: &Inspection) {
    let (rows, findings) = (&inspection.composition.rows, &inspection.explanation.findings);
    let located = sightings.iter().zip(locate(sightings, &inspection.composition));
    let by_name: foldhash::HashMap<_, _> =
        located.filter_map(|(seen, row)| Some((seen.id.as_ref().or(seen.module.as_ref())?, row?))).collect();
    for symptom in symptoms {
        let named: Vec<_> = symptom.rows.iter().filter_map(|name| by_name.get(name).copied()).collect();
        let is_of_row = |finding: &&Finding| {
            finding
                .row
                .is_some_and(|row| named.contains(&row) && inspection.boot.rows[row].state.is_stalled())
        };
        // A row waits because of a cause, and the slip behind that cause is listed before it.
        let of_victim = || {
            let stall =
                findings.iter().find(|it| named.iter().any(|row| it.diagnosis.victims.contains(row)))?;
            let is_slip =
                |it: &&Finding| it.row == stall.row && it.diagnosis.severity == stall.diagnosis.severity;
            findings.iter().find(|it| it.row.is_some() && is_slip(it)).or(Some(stall))
        };
        let is_suspect = |finding: &&Finding| {
            let Finding { place, diagnosis, row, .. } = finding;
            let is_about = |name: &String| {
                diagnosis.message.contains(&format!("`{name}"))
                    || row.is_some_and(|row| rows[row].label() == name)
            };
            let is_in = |file: &String| {
                let places = [place].into_iter().chain(diagnosis.links.iter().map(|link| &link.place));
                places
                    .into_iter()
                    .any(|place| path::name(&place.document.name) == path::name(&file.replace('\\', "/")))
            };
            symptom.suspects.iter().any(|rule| rule == diagnosis.rule.name)
                && symptom.file.as_ref().is_none_or(is_in)
                && (symptom.rows.first().or(symptom.package.as_ref())).is_none_or(is_about)
        };
        let found = of_victim()
            .or_else(|| findings.iter().find(is_of_row))
            .or_else(|| findings.iter().find(is_suspect));
        symptom.finding = found.map(|finding| inspection.finding_report(finding));
        symptom.note = found.is_none().then(|| match inspection.composition.refusals().next() {
            Some(fault) => format!("with the files as they are, DSH stops earlier, at {}", fault.place),
            None => "the files do not show this: they have changed since, or the run had another profile, \
                     version, variables or `--patch` files"
                .into(),
        });
    }
}
