use super::{Context, Diagnosis, Edit, Example, Grade, Rule, Stage};
use crate::compose::{RowId, Written};
use crate::explain::mend::switching;
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "row-disabled",
    stage: Stage::Active,
    doc: "The edit is merged into a row that is switched off, so nothing reads it. The reverse also happens: \
          `group: true` on an ordinary plugin makes DSH ignore its `disabled`.",
    example: Example::new(
        "sdk",
        "- id: hmr\n  inject: [tools]\n",
        "- id: hmr\n  inject: [tools]\n  disabled: false\n",
    ),
    judge: Some(judge),
    find: None,
};

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let row = edit.row_id(cx).filter(|_| edit.keys.len() == 1)?;
    let (switch, id) = (switched_off(cx, row)?, cx.rows()[row].label());
    let flag = cx.last(&cx.rows()[row].object, "group").filter(|flag| flag.value.is_truthy());
    match (flag, edit.is_key("disabled")) {
        (Some(flag), true) if !cx.rows()[row].is_group_plugin() => Some(
            RULE.says(
                "group-flag",
                "ignored",
                format!("`{id}` has `group: true`, so it runs in spite of `disabled`"),
            )
            .link("the flag", cx.place(&flag))
            .help("set `group: false` as well")
            .fix(Grade::Safe, "set `group: false`", move |mender| {
                mender.assign(row, &["group"], Value::Bool(false))
            }),
        ),
        (None, false) => {
            let place = cx.place(&switch);
            let diagnosis = RULE.says(
                "off",
                "the row is disabled at",
                format!("`{id}` is disabled at {place}, so its `{}` is not used", edit.path()),
            );
            let is_intended = switch.step >= edit.written.step
                || (cx.kind_of(&switch).is_own() && switch.file == edit.written.file);
            Some(
                diagnosis
                    .link("disabled", place)
                    .help("add `disabled: false` to this entry")
                    .fix(Grade::Guess, format!("enable `{id}`"), switching(row, true))
                    .quiet_if(is_intended),
            )
        }
        _ => None,
    }
}

/// The write that disables a row whatever the launch.
pub(super) fn switched_off(cx: &Context, row: RowId) -> Option<Written> {
    cx.last(&cx.rows()[row].object, "disabled")
        .filter(|switch| switch.value.is_truthy() && switch.value.expression().is_none())
}
