use super::{Context, Diagnosis, Edit, Example, Grade, Rule, Stage};
use crate::compose::{Miss, Outcome};
use crate::explain::mend::removing;
use crate::yaml::{Hop, Value};

pub static RULE: Rule = Rule {
    name: "not-a-group",
    stage: Stage::Match,
    doc: "With `insert`, an entry's `id` names the group to insert into. It is not the new row's id, nor a position. \
          DSH skips the entry unless that row has `group: true`.",
    example: Example::new(
        "sdk-minimal",
        "- id: tools\n  insert:\n    - id: tool-todo\n      name: '@deepseek-ai/dsh-tool-todo'\n      config:\n        allowParallelInProgress: true\n",
        "- insert:\n    - id: tool-todo\n      name: '@deepseek-ai/dsh-tool-todo'\n      config:\n        allowParallelInProgress: true\n",
    ),
    judge: Some(judge),
    find: None,
};

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let Outcome::Skipped(Miss::NotAGroup { row }) = &edit.patch.outcome else { return None };
    let id = cx.label(row);
    let says = |reason, why: &str| {
        RULE.says(reason, "not a group", format!("rows cannot be inserted into `{id}`, {why}"))
    };
    let (entry, group) = (edit.written.clone(), row.clone());
    let diagnosis = match cx.rows().of(row).is_some_and(|row| cx.rows()[row].is_group_plugin()) {
        true => says("unflagged", "which lacks `group: true`")
            .help(format!("set `group: true` on `{id}` first"))
            .fix(Grade::Safe, format!("set `group: true` on `{id}`"), move |mender| {
                mender.set(&group, &["group"], Value::Bool(true)).or_else(|| {
                    let flag =
                        Value::map([("id", entry.value.get("id")?.clone()), ("group", Value::Bool(true))]);
                    let (draft, route) = mender.spot(&entry)?;
                    let [Hop::Item(at)] = route[..] else { return None };
                    draft.insert(&[], at, flag)
                })
            }),
        false => says("plain-row", "which is not a group")
            .help("delete `id` to insert them at the top level")
            .fix(Grade::Guess, "insert the rows at the top level", removing(&entry.child("id")?)),
    };
    Some(diagnosis.link("the row", cx.place(row)))
}
