use super::row_disabled::switched_off;
use super::{Context, Diagnosis, Edit, Example, Grade, Rule, Stage};
use crate::explain::mend::switching;

pub static RULE: Rule = Rule {
    name: "group-disabled",
    stage: Stage::Active,
    doc: "A disabled group switches off every row in it. `disabled: false` on such a row does not help.",
    example: Example::new(
        "sdk-minimal",
        "- insert:\n    - id: extras\n      name: cordis:group\n      group: true\n      disabled: true\n      config:\n        - id: tool-todo\n          name: '@deepseek-ai/dsh-tool-todo'\n          config:\n            allowParallelInProgress: true\n- id: tool-todo\n  disabled: false\n",
        "- insert:\n    - id: extras\n      name: cordis:group\n      group: true\n      disabled: false\n      config:\n        - id: tool-todo\n          name: '@deepseek-ai/dsh-tool-todo'\n          config:\n            allowParallelInProgress: true\n- id: tool-todo\n  disabled: false\n",
    ),
    judge: Some(judge),
    find: None,
};

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let (rows, row) = (cx.rows(), edit.row_id(cx)?);
    let is_switching_off = edit.is_key("disabled") && edit.written.value.is_truthy();
    if (if edit.is_new { !edit.is_whole_row() } else { edit.keys.len() != 1 }) || is_switching_off {
        return None;
    }
    let (group, switch) = rows.ancestors(row).find_map(|group| Some((group, switched_off(cx, group)?)))?;
    let (enabling, id, group, place) =
        (switching(group, true), rows[row].label(), rows[group].label(), cx.place(&switch));
    let diagnosis = RULE.says(
        "ancestor",
        "its group is disabled at",
        format!("`{id}` does not run, because its group `{group}` is disabled at {place}"),
    );
    let is_intended = switch.step >= edit.written.step;
    Some(
        diagnosis
            .link("disabled", place)
            .help(format!("set `disabled: false` on `{group}`"))
            .fix(Grade::Guess, format!("enable the group `{group}`"), enabling)
            .quiet_if(is_intended),
    )
}
