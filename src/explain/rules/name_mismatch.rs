use super::{Context, Diagnosis, Edit, Example, Grade, Rule, Severity, Stage};
use crate::compose::{Launch, Miss, Outcome};
use crate::explain::Effect;
use crate::explain::context::closest;
use crate::explain::mend::removing;
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "name-mismatch",
    stage: Stage::Match,
    doc: "`name` in an entry only asserts which module the row has. If it differs, DSH skips the whole entry. \
          No patch can change a row's module: disable the row and insert another under a new id.",
    example: Example::new(
        "sdk-minimal",
        "- id: llm-retry\n  name: dsh-llm-retry\n  disabled: true\n",
        "- id: llm-retry\n  disabled: true\n",
    ),
    judge: Some(judge),
    find: None,
};

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let Outcome::Skipped(Miss::NameMismatch { row }) = &edit.patch.outcome else { return None };
    let asserted = edit.written.value.get("name")?.to_js_string();
    let actual = cx.last(row, "name").map_or_else(|| "(none)".into(), |name| name.value.to_js_string());
    let id = cx.label(row);
    let says = |reason| {
        let message = format!("`{id}` has the module `{actual}`, not `{asserted}`, so DSH skips this entry");
        RULE.says(reason, "name mismatch", message).link("the row", cx.place(row))
    };
    let unnamed = removing(&edit.written.child("name")?);
    let in_unknown_home = actual.split_once(Launch::UNKNOWN_HOME).map(|(_, rest)| rest);
    Some(if asserted.starts_with("file:") && in_unknown_home.is_some_and(|rest| asserted.ends_with(rest)) {
        let message = format!("`name` matches the module of `{id}` only if the home is where this URL says");
        RULE.says("unknown-home", "name not checked", message)
            .effect(Effect::Unknown)
            .severity(Severity::Note)
    } else if actual.starts_with("file:") && row.value.get("name") == edit.written.value.get("name") {
        says("path")
            .help("delete `name` here: DSH turned the row's path into a URL when it was inserted")
            .fix(Grade::Safe, "delete `name`", unnamed)
    } else if actual.starts_with(&asserted)
        || actual.ends_with(&format!("/{asserted}"))
        || asserted.starts_with(&actual)
        || closest(&asserted, [&*actual]).is_some()
    {
        says("renamed").help("delete `name` here; `id` alone finds the row").fix(
            Grade::Guess,
            "delete `name`",
            unnamed,
        )
    } else {
        let (entry, new_id) = (edit.written.clone(), cx.free_id(&asserted));
        says("swap")
            .help(format!(
                "to use another module, set `disabled: true` on `{id}` and insert a row under a new id"
            ))
            .fix(
                Grade::Choice,
                format!("disable `{id}` and insert `{asserted}` as `{new_id}`"),
                move |mender| {
                    mender.adds_rows = true;
                    let switch =
                        Value::map([("id", entry.value.get("id")?.clone()), ("disabled", Value::Bool(true))]);
                    mender.set(&entry, &["id"], Value::from(new_id.as_str()))?;
                    let row = mender.copy(&entry);
                    mender.replace(&entry, switch)?;
                    mender.spot(&entry)?.0.push(&[], row.listed().under("insert"))
                },
            )
            .fix(Grade::Choice, format!("keep `{actual}`, and delete `name`"), unnamed)
    })
}
