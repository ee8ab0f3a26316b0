use super::{Context, Diagnosis, Edit, Example, Grade, Rule, Severity, Stage};
use crate::compose::{LayerKind, Outcome, PastedDump};
use crate::explain::mend::removing;
use crate::explain::{Effect, Part};
use crate::yaml::{Value, route};

pub static RULE: Rule = Rule {
    name: "same-as-before",
    stage: Stage::Merge,
    doc: "The row already had this value. The entry does no harm, but it pins the value: a later release of the \
          bundle can no longer change it. The same goes for a plugin's default, which is also what `null` gives.",
    example: Example::new("sdk-minimal", "- id: llm-retry\n  disabled: false\n", "[]\n"),
    judge: Some(judge),
    find: None,
};

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let says = |reason, message: String| {
        RULE.says(reason, "same as before", message)
            .severity(Severity::Note)
            .quiet_if(!edit.layer.kind.is_own())
            .fix(Grade::Choice, "delete it", removing(&edit.written))
    };
    if edit.part == Part::Entry
        && edit.parts(cx).is_empty()
        && !matches!(edit.patch.outcome, Outcome::Skipped(_))
    {
        return Some(says("nothing-set", "this entry sets nothing".into()));
    }
    if let Some((reason, message)) = as_default(cx, edit) {
        return Some(Diagnosis {
            label: "same as the default".into(),
            ..says(reason, message).stage(Stage::Schema)
        });
    }
    let row = edit.row.as_ref().filter(|_| edit.keys.len() == 1 && !edit.is_new)?;
    // What a later entry changes is that entry's story.
    if edit.successor(cx).is_some_and(|winner| !edit.equals(cx, &winner)) {
        return None;
    }
    let (previous, path, id) = (edit.previous(cx), edit.path(), cx.label(row));
    let diagnosis = match &previous {
        Some(previous) if edit.equals(cx, previous) => {
            let place = cx.place(previous);
            says("equal", format!("`{path}` of `{id}` already has this value, from {place}"))
                .link("the earlier value", place)
        }
        None if edit.is_key("disabled") && !edit.written.value.is_truthy() => {
            says("already-on", format!("`{id}` is not disabled to begin with"))
        }
        _ => return None,
    };
    let earlier = previous.as_ref().unwrap_or(row);
    let patchers = cx
        .loader
        .dump
        .filter(|_| cx.kind_of(earlier) == LayerKind::Dump)
        .map_or(&[][..], |dump| dump.patched_by(row));
    if patchers.iter().any(|label| PastedDump::is_label_of(label, edit.layer)) {
        return Some(
            RULE.says("in-dump", "in effect", "the dump shows this value")
                .effect(Effect::Effective)
                .severity(None),
        );
    }
    let is_in_doubt = cx
        .composition
        .unseen_layers()
        .any(|(layer, _)| layer < edit.patch.layer && !cx.kind_of(earlier).is_own());
    let is_borrowed = cx.loader.release.is_borrowed() && cx.kind_of(earlier) == LayerKind::Shipped;
    // The value wins either way. Only whether it changes anything is open.
    (!is_in_doubt && !is_borrowed).then_some(diagnosis)
}

/// A setting that the plugin would have had without this key.
fn as_default(cx: &Context, edit: &Edit) -> Option<(&'static str, String)> {
    let keys =
        edit.keys.get(1..).filter(|keys| !keys.is_empty() && &*edit.keys[0] == "config" && edit.is_leaf())?;
    let default = cx.shape(edit.row_id(cx)?, &route(keys)).first()?.default.to_value()?;
    let (path, shown) = (edit.path(), cx.show(&edit.keys, &default));
    let before = edit.previous(cx).and_then(|top| edit.within(&top));
    match &edit.written.value {
        _ if cx.loader.release.is_borrowed() || edit.is_restated(cx) => None,
        Value::Null if default.is_truthy() && default.identity().is_none() => {
            Some(("null", format!("`null` does not unset `{path}`: the plugin gets its default, {shown}")))
        }
        value => (*value == default && before.is_none() && !edit.is_new)
            .then(|| ("default", format!("`{path}` is {shown} by default"))),
    }
}
