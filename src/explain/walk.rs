//! Takes every edit past the rules, from whole entries down to single keys.

use std::rc::Rc;

use super::edit::Edit;
use super::{Context, Diagnosis, Effect, Explanation, Finding, Part, RULES, Severity, Verdict};
use crate::compose::{LayerKind, Outcome, Place, Status, Written};

pub(super) fn judge_layers(cx: &Context, out: &mut Explanation) {
    let layers = &cx.composition.stack.layers;
    for layer in layers.iter().filter(|layer| matches!(layer.status, Status::Applied)) {
        let listed = layer.listed.clone().filter(|place| place.span.end > 0);
        out.verdicts.extend(listed.map(|place| Verdict::of_file(place, None)));
    }
    for patch in &cx.tree().patches {
        let layer = &layers[patch.layer.0];
        if layer.kind.is_own() || layer.kind == LayerKind::Bundle {
            let row = if let Outcome::Updated { row } = &patch.outcome { Some(row.clone()) } else { None };
            let written = patch.entry.clone();
            let entry =
                Edit { layer, patch, part: Part::Entry, written, row, keys: Vec::new(), is_new: false };
            judge(cx, &entry, out, out.findings.len());
        }
    }
}

/// Gives `edit` and its parts their verdicts, and returns the position of its own.
///
/// The findings from `first_finding` on are those of the same entry.
fn judge(cx: &Context, edit: &Edit, out: &mut Explanation, first_finding: usize) -> usize {
    let diagnosis = diagnose(cx, edit).map(Rc::new);
    let (place, row) = (cx.place(&edit.written), edit.row_id(cx));
    if let Some(diagnosis) = diagnosis.clone().filter(|diagnosis| diagnosis.severity.is_some()) {
        // Ten keys lost to one later entry are one thing to mend.
        let is_twin = |finding: &Finding| {
            let other = &finding.diagnosis;
            finding.row == row && other.rule.name == diagnosis.rule.name && other.help == diagnosis.help
        };
        if !out.findings[first_finding..].iter().rev().take(RULES.len()).any(is_twin) {
            out.findings.push(Finding { place: place.clone(), row, diagnosis, voids: Vec::new() });
        }
    }
    let effect = diagnosis.as_ref().map_or(Effect::Effective, |diagnosis| diagnosis.effect);
    let own = out.verdicts.len();
    let keys = edit.keys.clone();
    // What keeps a new row from running is often a slip in one of its keys.
    let is_stalled = edit.part == Part::Row && row.is_some_and(|row| cx.boot.rows[row].state.could().stall);
    out.verdicts.push(Verdict {
        place,
        part: edit.part,
        row,
        keys,
        effect,
        is_partial: false,
        does_harm: false,
        diagnosis,
    });
    if effect == Effect::Effective {
        let parts = edit.parts(cx);
        let judged: Vec<_> =
            parts.iter().map(|part| (judge(cx, part, out, first_finding), part.is_restated(cx))).collect();
        sum_up(&mut out.verdicts, own, &judged);
    } else if is_stalled {
        edit.parts(cx).iter().for_each(|part| _ = judge(cx, part, out, first_finding));
    }
    own
}

/// The first stage that stops the edit or, if none does, the first remark on it.
fn diagnose(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let mut remark = None;
    for diagnosis in RULES.iter().filter_map(|rule| rule.judge?(cx, edit)) {
        if diagnosis.effect != Effect::Effective {
            return Some(diagnosis);
        }
        remark.get_or_insert(diagnosis);
    }
    remark
}

/// A whole has no effect when none of the changes in it has. `parts` are positions, each with whether it is restated.
fn sum_up(verdicts: &mut [Verdict], whole: usize, parts: &[(usize, bool)]) {
    let has_changes = parts.iter().any(|(_, is_restated)| !is_restated);
    let changes: Vec<_> = parts
        .iter()
        .filter(|(_, is_restated)| !is_restated || !has_changes)
        .map(|(at, _)| &verdicts[*at])
        .collect();
    let with = |effect| changes.iter().find(|part| part.effect == effect);
    let is_amiss = |part: &&Verdict| {
        part.is_partial
            || (part.effect == Effect::NoEffect
                && part.diagnosis.as_ref().is_some_and(|found| found.severity.is_some()))
    };
    // An inserted row is an effect of its own, whatever becomes of its keys.
    let stands = with(Effect::Effective).is_some() || verdicts[whole].part == Part::Row;
    match with(Effect::Unknown).or(with(Effect::NoEffect)).filter(|_| !stands) {
        Some(part) => {
            (verdicts[whole].effect, verdicts[whole].diagnosis) = (part.effect, part.diagnosis.clone())
        }
        None => verdicts[whole].is_partial = changes.iter().any(is_amiss),
    }
}

/// A line that does what it says can still be where a problem stands. Its verdict then names that problem.
pub(super) fn add_harm(cx: &Context, out: &mut Explanation) {
    let key = |place: &Place| (Rc::as_ptr(&place.document), place.span);
    let problems =
        out.findings.iter().rev().filter(|it| it.diagnosis.severity.is_some_and(|it| it != Severity::Note));
    let problems: foldhash::HashMap<_, _> = problems.map(|it| (key(&it.place), it)).collect();
    let is_plain =
        |verdict: &&mut Verdict| verdict.diagnosis.as_ref().is_none_or(|it| it.rule.name == "unknown-state");
    for verdict in out.verdicts.iter_mut().filter(|_| !problems.is_empty()).filter(is_plain) {
        let Some(Finding { diagnosis, row, .. }) = problems.get(&key(&verdict.place)) else { continue };
        // To list a bundle does nothing if none of its rows runs.
        let is_idle_bundle = || {
            let layer = row.map(|row| cx.composition.layer_of(&cx.rows()[row].object));
            let is_its = |written: &Written| {
                layer.is_some_and(|it| std::ptr::eq(it, cx.composition.layer_of(written)))
            };
            let mut own = cx.rows().iter().filter(|(_, row)| is_its(&row.object));
            let mut patches = cx.tree().patches.iter().filter(|patch| is_its(&patch.entry));
            layer.is_some_and(|layer| layer.listed.as_ref().is_some_and(|it| key(it) == key(&verdict.place)))
                && own.all(|(id, _)| !cx.boot.rows[id].state.could().start)
                && patches.all(|patch| !matches!(patch.outcome, Outcome::Updated { .. }))
        };
        if diagnosis.severity == Some(Severity::Error) || (verdict.part == Part::File && is_idle_bundle()) {
            verdict.effect = Effect::NoEffect;
        }
        (verdict.diagnosis, verdict.does_harm) = (
            Some(diagnosis.clone()),
            verdict.effect == Effect::Effective || diagnosis.severity == Some(Severity::Error),
        );
    }
}
