use super::{Context, Example, Stage, Diagnosis, Edit, Rule};
use crate::compose::{Miss, Outcome};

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
    let says = |reason, why: &str| RULE.says(reason, "not a group", format!("rows cannot be inserted into `{id}`, {why}"));
    let diagnosis = match cx.rows().of(row).is_some_and(|row| cx.rows()[row].is_group_plugin()) {
        true => says("unflagged", "which lacks `group: true`").help(format!("set `group: true` on `{id}` first")),
        false => says("plain-row", "which is not a group").help("delete `id` to insert them at the top level"),
    };
    Some(diagnosis.link("the row", cx.place(row)))
}
