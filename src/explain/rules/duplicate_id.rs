use super::{Context, Diagnosis, Edit, Example, Grade, Rule, Severity, Stage, or_unlist};
use crate::compose::{END, LayerKind, RowId};
use crate::explain::mend::{removing, replacing};
use crate::explain::{Effect, Part};

pub static RULE: Rule = Rule {
    name: "duplicate-id",
    stage: Stage::Merge,
    doc: "Two rows have one id. In one list, only the later row runs, and DSH before 0.1.6 does not start. \
          In different groups, which module gets which config is a race.",
    example: Example::new(
        "sdk-minimal",
        "- insert:\n    - id: llm-retry\n      name: '@deepseek-ai/dsh-llm-retry'\n      disabled: true\n",
        "- id: llm-retry\n  disabled: true\n",
    ),
    judge: Some(judge),
    find: None,
};

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let (rows, own) = (cx.rows(), edit.row_id(cx).filter(|_| edit.is_whole_row())?);
    let id = rows[own].id.as_deref()?;
    let twins = || {
        rows.with_id(id).iter().copied().filter(|&other| other != own && rows[other].owner == rows[own].owner)
    };
    let siblings = || twins().filter(|&other| rows[other].parent == rows[own].parent);
    let place = |row| cx.place(&rows[row].object);
    let is_fatal = cx.loader.release.rules.rejects_duplicate_ids;
    if let Some(later) = siblings().next_back().filter(|&later| later > own) {
        let message = format!("another row `{id}` at {} takes this one's place", place(later));
        // The later row carries the finding, unless that leaves a change to this one unexplained.
        return Some(
            RULE.says("replaced", "replaced by a later row", message)
                .link("the later row", place(later))
                .quiet_if(edit.is_new),
        );
    }
    let earlier = twins().find(|&other| other < own).filter(|_| edit.part == Part::Row)?;
    let says = |reason, outcome: &str| {
        let message = format!("the id `{id}` is already taken at {}; {outcome}", place(earlier));
        let help = "give this row another id or, to change the existing row, patch it without `insert`";
        with_ways_out(
            cx,
            RULE.says(reason, "duplicate id", message).link("the earlier row", place(earlier)).help(help),
            own,
            earlier,
        )
    };
    Some(match siblings().next() {
        Some(_) if is_fatal => says("fatal", "DSH does not start").severity(Severity::Error),
        Some(_) => says("replaces", "only this row runs").effect(Effect::Effective),
        None => says("race", "DSH mixes the two rows up in a way that cannot be predicted")
            .effect(Effect::Unknown),
    })
}

fn with_ways_out(cx: &Context, diagnosis: Diagnosis, own: RowId, earlier: RowId) -> Diagnosis {
    let (rows, tree) = (cx.rows(), cx.tree());
    let (object, first, id) = (rows[own].object.clone(), &rows[earlier].object, rows[own].label());
    let layer = cx.composition.layer_of(&object);
    if layer.kind == LayerKind::Bundle {
        return or_unlist(diagnosis, &layer.label);
    }
    if tree.value(&object, END) == tree.value(first, END) {
        return diagnosis.fix(Grade::Safe, format!("delete this second copy of `{id}`"), removing(&object));
    }
    let (new_id, removal) = (cx.free_id(id), removing(&object));
    let Some(written_id) = object.child("id") else { return diagnosis };
    let renamed = replacing(&written_id, new_id.as_str().into());
    let diagnosis = diagnosis.fix(Grade::Choice, format!("keep both rows, this one as `{new_id}`"), renamed);
    // Inserting a bundle's own row once more is how people try to configure it.
    let grade = if cx.kind_of(first).is_own() { Grade::Choice } else { Grade::Guess };
    let is_same_module = rows[own].name.is_none() || rows[own].name == rows[earlier].name;
    let diagnosis = diagnosis.fix(
        grade,
        format!("patch the existing `{id}` instead of inserting it again"),
        move |mender| {
            is_same_module.then(|| mender.merge_into(earlier, &[], &object))??;
            mender.remove(&object)
        },
    );
    diagnosis.fix(Grade::Choice, "delete this row", removal)
}
