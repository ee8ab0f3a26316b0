mod in_config;

use super::string_not_boolean::meant_flag;
use super::{Context, Diagnosis, Edit, Example, Grade, Rule, Stage};
use crate::compose::Outcome;
use crate::explain::Part;
use crate::explain::context::closest;
use crate::explain::mend::{renaming, replacing};
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "unknown-key",
    stage: Stage::Schema,
    doc: "DSH takes any key without a word, and reads only `id`, `name`, `config`, `disabled`, `group`, `inject`, \
          `isolate` and `intercept` of a row. Beside `insert` it reads only `id`. In `config`, a key that the plugin's schema does not \
          declare passes too: it may be misspelt, renamed by a release, or at the wrong depth.",
    example: Example::new(
        "sdk-minimal",
        "- id: llm-retry\n  disable: true\n",
        "- id: llm-retry\n  disabled: true\n",
    ),
    judge: Some(|cx, edit| judge(cx, edit).or_else(|| in_config::judge(cx, edit))),
    find: None,
};

const ROW_KEYS: [&str; 8] = ["id", "name", "config", "disabled", "group", "inject", "isolate", "intercept"];

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    if edit.part == Part::Row && edit.written.value.as_map().is_none() {
        let message = format!("{} is not a row", cx.show(&edit.keys, &edit.written.value));
        let diagnosis = RULE
            .says("not-a-row", "not a row", message)
            .stage(Stage::Parse)
            .help("write it as a mapping with `id` and `name`");
        let Some(name) = edit.written.value.as_text() else { return Some(diagnosis) };
        let row = Value::map([("id", cx.free_id(name).as_str().into()), ("name", name.into())]);
        return Some(diagnosis.fix(
            Grade::Guess,
            "make it a row with this `name`",
            replacing(&edit.written, row),
        ));
    }
    let [key] = &edit.keys[..] else { return None };
    if edit.row.is_none() && matches!(edit.patch.outcome, Outcome::Inserted { .. }) {
        let diagnosis = RULE.says(
            "beside-insert",
            "dropped",
            format!("DSH drops `{key}` because it stands beside `insert`"),
        );
        let (written, key, rows) = (edit.written.clone(), key.clone(), edit.patch.entry.child("insert")?);
        let diagnosis = diagnosis
            .stage(Stage::Match)
            .help("indent it under the inserted row, or give it an entry of its own");
        return Some(diagnosis.fix(
            Grade::Guess,
            format!("move `{key}` into the last inserted row"),
            move |mender| {
                let (row, value) =
                    (rows.items().last().filter(|row| row.child(&key).is_none())?, mender.copy(&written));
                mender.set(&row, &[&key], value)?;
                mender.remove(&written)
            },
        ));
    }
    if ROW_KEYS.contains(&&**key) {
        return None;
    }
    let says = |reason| {
        RULE.says(reason, "unknown key", format!("DSH does not read `{key}` on a row")).stage(Stage::Parse)
    };
    let (written, row, name) = (edit.written.clone(), edit.row_id(cx), key.clone());
    let as_switch = |diagnosis: Diagnosis, is_inverted: bool| {
        let written = written.clone();
        diagnosis.fix(Grade::Guess, "write it as `disabled`", move |mender| {
            mender.replace(&written, Value::Bool(meant_flag(&written.value)? != is_inverted))?;
            mender.rename(&written, "disabled")
        })
    };
    Some(match (&**key, closest(key, ROW_KEYS)) {
        ("enable" | "enabled", _) => as_switch(
            says("no-such-switch").help("switch a row with `disabled: true` or `disabled: false`"),
            true,
        ),
        ("remove" | "delete", _) => {
            as_switch(says("no-such-switch").help("rows cannot be removed; write `disabled: true`"), false)
        }
        (_, Some(near)) => says("typo").help(format!("did you mean `{near}`?")).fix(
            Grade::Guess,
            format!("rename `{key}` to `{near}`"),
            renaming(&written, near),
        ),
        _ => says("outside-config")
            .help(format!("if `{key}` is a setting of the plugin, put it under `config`"))
            .fix(Grade::Guess, format!("move `{key}` under `config`"), move |mender| {
                let keys: &[&str] =
                    if matches!(&*name, "options" | "settings") { &["config"] } else { &["config", &name] };
                mender.merge_into(row?, keys, &written)?;
                mender.remove(&written)
            }),
    })
}
