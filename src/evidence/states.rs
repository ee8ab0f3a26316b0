//! Row states, predicted beside observed, and why they differ.

use super::{Agreement, Comparison};
use crate::boot::{Holder, Off, Seen, Sighting, State, locate, module_key};
use crate::compose::{RowId, Written};
use crate::inspect::{Inspection, Location};

pub const AHEAD: &str = "the files are ahead of the running DSH";

pub fn compare(sightings: &[Sighting], inspection: &Inspection) -> Vec<Comparison> {
    let (rows, mut done) = (&inspection.composition.rows, foldhash::HashSet::default());
    let compared = sightings.iter().zip(locate(sightings, &inspection.composition)).map(|(sighting, row)| {
        let Some(row) = row else {
            let name = sighting.id.as_deref().or(sighting.module.as_deref()).unwrap_or_default();
            let unseen = inspection.composition.unseen_layers().next().map(|(_, layer)| &layer.label);
            return match unseen {
                Some(layer) => Comparison::new(name, "unknown", sighting.seen.word())
                    .because(format!("it may come from `{layer}`, which was not loaded"), None),
                None => Comparison::new(name, "absent", sighting.seen.word()).because(
                    "no layer has this row: it was removed since, or came from a `--patch` file",
                    None,
                ),
            };
        };
        let is_observed = inspection.is_observed(row);
        let predicted = if is_observed { "unknown" } else { inspection.row_state(row).word() };
        let comparison = Comparison::new(&rows.address(row), predicted, sighting.seen.word());
        let module = sighting
            .module
            .as_deref()
            .filter(|it| Some(module_key(it)) != rows[row].name.as_deref().map(module_key));
        match (module, comparison.agreement) {
            (Some(module), _) => Comparison { agreement: Agreement::Differs, ..comparison }.because(
                format!("the row ran `{module}`: {AHEAD}, or it is another release"),
                Some(place(inspection, &rows[row].object)),
            ),
            (_, Agreement::Differs) => {
                let (why, place) = explain(inspection, row, &sighting.seen);
                comparison.because(why, Some(place))
            }
            _ => comparison,
        }
    });
    compared.filter(|it| done.insert(it.row.clone())).collect()
}

pub fn place(inspection: &Inspection, written: &Written) -> Location {
    (&inspection.composition.tree.place(written)).into()
}

fn explain(inspection: &Inspection, row: RowId, seen: &Seen) -> (String, Location) {
    let (cx, boot) = (inspection.context(), &inspection.boot);
    let (object, own) = (&cx.rows()[row].object, &boot.rows[row]);
    let switch = match &own.state {
        State::Disabled(Off::Switch { written, .. }) => Some(written.clone()),
        _ => cx.last(object, "disabled"),
    };
    let here = |why: String| (why, place(inspection, object));
    let mut findings = inspection.explanation.findings.iter();
    let stalled_provider = || {
        own.needs.iter().map(|need| &boot.services[need.service]).find_map(|service| {
            let Some(Holder::Row(provider)) = service.provider else { return None };
            let seen = boot.rows[provider].seen.as_ref().filter(|seen| **seen != Seen::Active)?;
            Some(format!(
                "it needs `{}`, whose provider `{}` is {} in the run",
                service.name,
                cx.rows()[provider].label(),
                seen.word()
            ))
        })
    };
    match (&own.state, seen) {
        (State::Absent(_), _) => here("with the files as they are, DSH never creates this row".into()),
        (State::Disabled(_), _) | (_, Seen::Disabled) => match switch {
            Some(switch) if switch.value.expression().is_some() => (
                "its `disabled` came out otherwise in the run: DSH had other variables, or the line has changed since".into(),
                place(inspection, &switch),
            ),
            Some(switch) => (format!("{AHEAD}: this `disabled` takes hold at the next restart"), place(inspection, &switch)),
            None => here(format!("no layer disables it now: {AHEAD}, or the run had a `--patch` file")),
        },
        (State::Active, Seen::Threw(why)) => here(format!("the plugin threw as it started, which no file shows: {why}")),
        (State::Active, Seen::Pending(_)) => {
            here(stalled_provider().unwrap_or_else(|| format!("its services are provided now: {AHEAD}")))
        }
        (State::Active, _) => here(format!("the files show no such fault now: {AHEAD}, or it was installed since")),
        _ => match findings.find(|it| it.row == Some(row) || it.diagnosis.victims.contains(&row)) {
            Some(found) => (format!("{AHEAD}; at the next restart, {}", found.diagnosis.message), (&found.place).into()),
            None => here(AHEAD.into()),
        },
    }
}
