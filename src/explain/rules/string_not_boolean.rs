use super::{Context, Diagnosis, Edit, Example, Grade, Rule, Stage};
use crate::explain::mend::replacing;
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "string-not-boolean",
    stage: Stage::Parse,
    doc: "Only `true` and `false` are booleans in DSH's YAML. `no`, `off` and a quoted `'false'` are text, \
          and any text under `disabled` switches the row off.",
    example: Example::new("sdk", "- id: tool-todo\n  disabled: no\n", "- id: tool-todo\n  disabled: false\n"),
    judge: Some(judge),
    find: None,
};

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let text =
        edit.written.value.as_text().filter(|_| edit.is_key("disabled") && edit.successor(cx).is_none())?;
    (!text.is_empty() && !meant_flag(&edit.written.value)?).then(|| {
        let message = format!(
            "`{text}` is text here, and any text disables `{}`",
            cx.label(edit.row.as_ref().unwrap_or(&edit.written))
        );
        RULE.says("disables", "this disables the row", message)
            .help("write `disabled: false`, without quotes")
            .fix(Grade::Safe, "write `disabled: false`", replacing(&edit.written, Value::Bool(false)))
    })
}

/// The boolean that a person reads in `value`.
pub(super) fn meant_flag(value: &Value) -> Option<bool> {
    match value.to_js_string().trim().to_lowercase().as_str() {
        "no" | "n" | "off" | "false" | "0" | "none" | "null" | "否" => Some(false),
        "yes" | "y" | "on" | "true" | "1" | "是" => Some(true),
        _ => None,
    }
}
