//! What the rules on failed and waiting rows share: one finding for each cause, with what it costs.

use std::rc::Rc;

use super::{Context, Diagnosis, Edit, Finding, Grade, Severity, or_unlist};
use crate::boot::{Cause, Failure, Root, ServiceId, State};
use crate::compose::{LayerKind, Place, RowId, Written};
use crate::explain::{Effect, Part, listed};
use crate::js::Step;
use crate::release::RuleSet;

/// One rule's account of a cause, before its cost is added.
pub struct Account {
    pub diagnosis: Diagnosis,
    pub row: RowId,
    /// What to point at: the first of these that the user wrote, else that a bundle wrote, else the first.
    pub suspects: Vec<Written>,
}

pub type Describe = fn(&Context, &Cause) -> Option<Account>;

impl Account {
    pub fn finding(self, cx: &Context) -> Finding {
        let Self { mut diagnosis, row, suspects } = self;
        let by = |test: fn(LayerKind) -> bool| suspects.iter().find(|it| test(cx.kind_of(it)));
        let written = by(LayerKind::is_own).or(by(|kind| kind == LayerKind::Bundle)).or(suspects.first());
        let written = written.unwrap_or(&cx.rows()[row].object);
        let (layer, mut place) = (cx.composition.layer_of(written), cx.place(written));
        // The line that the user can change is the one that lists the bundle.
        if let Some(listed) =
            layer.listed.clone().filter(|it| layer.kind == LayerKind::Bundle && it.span.end > 0)
        {
            diagnosis = or_unlist(
                diagnosis.link("in the bundle", std::mem::replace(&mut place, listed)),
                &layer.label,
            );
        }
        // DSH's own rows find their providers unless the profile's list of bundles is short of one.
        let is_lists_fault = layer.kind == LayerKind::Shipped && diagnosis.reason == "no-provider";
        if let Some(listed) = layer.listed.clone().filter(|it| is_lists_fault && it.span.end > 0) {
            diagnosis = diagnosis.link("the row", std::mem::replace(&mut place, listed));
        }
        let is_elsewhere =
            |other: &Place| other.document.path != place.document.path || other.line() != place.line();
        diagnosis.links.retain(|link| is_elsewhere(&link.place));
        Finding { row: Some(row), ..diagnosis.at(place) }
    }
}

/// The findings for the causes that `describe` has words for.
pub fn findings(cx: &Context, describe: Describe) -> Vec<Finding> {
    let finding = |cause| {
        let account = describe(cx, cause)?;
        Some(
            Account { diagnosis: or_disable(cx, cause, with_cost(cx, cause, account.diagnosis)), ..account }
                .finding(cx),
        )
    };
    cx.boot.causes.iter().filter_map(finding).collect()
}

/// The verdict on a row that fails or waits, and on its settings. The finding is with the cause.
pub fn verdict(cx: &Context, edit: &Edit, describe: Describe) -> Option<Diagnosis> {
    let is_setting =
        edit.is_leaf() && matches!(&*edit.keys[0], "config" | "disabled") && edit.successor(cx).is_none();
    let row = edit.row_id(cx).filter(|_| edit.part == Part::Row || is_setting)?;
    let own = Some(&cx.boot.rows[row]).filter(|own| own.state.is_stalled())?;
    let diagnosis =
        describe(cx, &cx.boot.causes[own.cause?])?.diagnosis.severity(None).effect(Effect::NoEffect);
    Some(match own.via.map(|service| &cx.boot.services[service].name) {
        Some(name) => Diagnosis {
            label: format!("waits for `{name}`"),
            message: format!("`{}` waits for `{name}`: {}", cx.rows()[row].label(), diagnosis.message),
            ..diagnosis
        },
        None => diagnosis,
    })
}

/// The row and its failure, if that is the cause.
pub fn failure<'a>(cx: &Context<'a>, cause: &Cause) -> Option<(RowId, &'a Failure)> {
    let Root::Failed(row) = cause.root else { return None };
    if let State::Failed(failure) = &cx.boot.rows[row].state { Some((row, failure)) } else { None }
}

pub fn service_names(cx: &Context, services: &[ServiceId]) -> String {
    listed(&services.iter().map(|&id| &cx.boot.services[id].name).collect::<Vec<_>>())
}

/// The values of those of `keys` that the row has, and then the row itself.
pub fn keys_of(cx: &Context, row: RowId, keys: &[&str]) -> Vec<Written> {
    let object = &cx.rows()[row].object;
    keys.iter().filter_map(|key| cx.last(object, key)).chain([object.clone()]).collect()
}

/// The deepest part of `top` along `path`, and whether that is the whole way.
pub fn deepest(top: &Written, path: &[Step]) -> (Written, bool) {
    let mut here = top.clone();
    for step in path {
        let next = match step {
            Step::Key(key) => here.child(key),
            Step::Index(index) => here.items().nth(*index),
        };
        let Some(next) = next else { return (here, false) };
        here = next;
    }
    (here, true)
}

fn with_cost(cx: &Context, cause: &Cause, mut diagnosis: Diagnosis) -> Diagnosis {
    let (rows, boot) = (cx.rows(), cx.boot);
    let root = if let Root::Failed(row) = cause.root { Some(row) } else { None };
    let hosts: Vec<_> = cause
        .victims
        .iter()
        .filter(|&&row| rows[row].preset.is_none())
        .map(|&row| rows[row].label())
        .collect();
    if !hosts.is_empty() {
        diagnosis.message +=
            &format!(", so {} wait{}", listed(&hosts), if hosts.len() == 1 { "s" } else { "" });
    }
    let mut presets: Vec<_> = cause.victims.iter().chain(&root).filter_map(|&row| rows[row].preset).collect();
    presets.sort_unstable();
    let hit: Vec<_> = boot
        .presets
        .iter()
        .filter(|mount| presets.binary_search(&mount.row).is_ok())
        .map(|mount| &mount.id)
        .collect();
    if !hit.is_empty() {
        diagnosis.message += &format!(
            "; no agent can use the preset{} {}",
            if hit.len() == 1 { "" } else { "s" },
            listed(&hit)
        );
    }
    match (cause.stops, &cause.unless) {
        (_, Some(doubt)) => {
            let who = doubt.row.map_or("a bundle".into(), |row| format!("`{}`", rows[row].label()));
            diagnosis.message +=
                &format!(", unless {who}, which could not be read, provides what is missing");
            diagnosis.effect = Effect::Unknown;
        }
        (Some(required), None) => diagnosis = stopping(cx, diagnosis, required),
        (None, None) => {}
    }
    const STEPS: usize = 4;
    let last = cause.stops.filter(|row| cause.victims.contains(row)).or(cause.victims.last().copied());
    let chain = last.map(|row| boot.chain(row)).unwrap_or_default();
    for (at, &(row, service)) in
        chain.iter().enumerate().filter(|(at, _)| *at < STEPS - 1 || at + 1 == chain.len())
    {
        let label = format!(
            "{}`{}` waits for `{}`",
            if at > 0 { "so " } else { "" },
            rows[row].label(),
            boot.services[service].name
        );
        diagnosis = diagnosis.link(label, cx.place(&rows[row].object));
    }
    Diagnosis { victims: cause.victims.clone(), ..diagnosis }
}

/// Adds the way out of any stall: doing without the rows, unless they are what DSH is started for.
fn or_disable(cx: &Context, cause: &Cause, diagnosis: Diagnosis) -> Diagnosis {
    let failed = if let Root::Failed(row) = cause.root { Some(row) } else { None };
    let rows: Vec<_> = failed.into_iter().chain(cause.victims.iter().copied()).collect();
    let names: Vec<_> = rows.iter().map(|&row| cx.rows()[row].label()).collect();
    if names.iter().any(|name| RuleSet::is_essential(name)) {
        return diagnosis;
    }
    // Nothing else mends a package that the install lacks.
    let grade = if diagnosis.reason == "install" { Grade::Guess } else { Grade::Choice };
    let diagnosis = diagnosis.fix(grade, format!("disable {}", listed(&names)), move |mender| {
        rows.iter().try_for_each(|&row| mender.switch(row, false))
    });
    Diagnosis {
        help: diagnosis.help.clone().or(Some(format!("mend the plugin, or disable {}", listed(&names)))),
        ..diagnosis
    }
}

/// Makes it the error that `required` does not start.
pub fn stopping(cx: &Context, mut diagnosis: Diagnosis, required: RowId) -> Diagnosis {
    let row = &cx.rows()[required];
    diagnosis.message += &match cx.loader.release.rules.requires(None)
        || !cx.loader.release.rules.requires(row.id.as_deref())
    {
        true => "; DSH does not start".into(),
        false => format!("; DSH does not start without `{}`", row.label()),
    };
    diagnosis.severity(Severity::Error)
}

/// Puts the slip that made a row stall, such as `disabled: no`, just before the stall and gives it the same weight.
pub fn put_slips_first(findings: &mut [Finding]) {
    let is_stall = |finding: &Finding| {
        matches!(finding.diagnosis.rule.name, "module-not-found" | "invalid-config" | "missing-service")
    };
    let mut budget = crate::limits::TRACED_SLIPS;
    for at in 0..findings.len() {
        if !is_stall(&findings[at]) || budget == 0 {
            continue;
        }
        budget -= 1;
        let stall = &findings[at];
        let explains = |slip: &Finding| match (slip.diagnosis.rule.name, stall.diagnosis.reason) {
            ("wrong-file", "arguments") => slip.diagnosis.reason == "after-app-argument",
            _ if slip.row != stall.row => false,
            ("duplicate-package" | "incompatible-version", _) | ("duplicate-id", "provider-absent") => true,
            ("config-replaced", "lost-key") | ("merge-key" | "unknown-key", "lost-key" | "missing-key") => {
                true
            }
            ("unknown-key" | "string-not-boolean" | "expression-value", _) => {
                slip.place.document.path == stall.place.document.path && slip.place.span == stall.place.span
            }
            _ => false,
        };
        // A typo explains more than the loss of the key that it was meant to be.
        let Some(found) =
            (0..findings.len()).find(|&other| explains(&findings[other])).filter(|&found| found > at)
        else {
            continue;
        };
        let mut diagnosis = (*findings[found].diagnosis).clone().severity(stall.diagnosis.severity);
        if diagnosis.severity == Some(Severity::Error) {
            diagnosis.message += "; DSH does not start";
        }
        findings[found].diagnosis = Rc::new(diagnosis);
        findings[at..=found].rotate_right(1);
    }
}
