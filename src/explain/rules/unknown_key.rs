use super::{Context, Example, Stage, Diagnosis, Edit, Rule};
use crate::compose::Outcome;
use crate::explain::Part;
use crate::explain::context::closest;

pub static RULE: Rule = Rule {
    name: "unknown-key",
    stage: Stage::Schema,
    doc: "DSH takes any key without a word, and reads only `id`, `name`, `config`, `disabled`, `group`, `inject`, \
          `isolate` and `intercept` of a row. Beside `insert` it reads only `id`.",
    example: Example::new(
        "sdk-minimal",
        "- id: llm-retry\n  disable: true\n",
        "- id: llm-retry\n  disabled: true\n",
    ),
    judge: Some(judge),
    find: None,
};

const ROW_KEYS: [&str; 8] = ["id", "name", "config", "disabled", "group", "inject", "isolate", "intercept"];

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    if edit.part == Part::Row && edit.written.value.as_map().is_none() {
        let message = format!("{} is not a row", cx.show(&edit.keys, &edit.written.value));
        return Some(RULE.says("not-a-row", "not a row", message).help("write it as a mapping with `id` and `name`"));
    }
    let [key] = &edit.keys[..] else { return None };
    if edit.row.is_none() && matches!(edit.patch.outcome, Outcome::Inserted { .. }) {
        let diagnosis = RULE.says("beside-insert", "dropped", format!("DSH drops `{key}` because it stands beside `insert`"));
        return Some(diagnosis.help("indent it under the inserted row, or give it an entry of its own"));
    }
    if ROW_KEYS.contains(&&**key) {
        return None;
    }
    let says = |reason| RULE.says(reason, "unknown key", format!("DSH does not read `{key}` on a row"));
    Some(match (&**key, closest(key, ROW_KEYS)) {
        ("enable" | "enabled", _) => says("no-such-switch").help("switch a row with `disabled: true` or `disabled: false`"),
        ("remove" | "delete", _) => says("no-such-switch").help("rows cannot be removed; write `disabled: true`"),
        (_, Some(near)) => says("typo").help(format!("did you mean `{near}`?")),
        _ => says("outside-config").help(format!("if `{key}` is a setting of the plugin, put it under `config`")),
    })
}
