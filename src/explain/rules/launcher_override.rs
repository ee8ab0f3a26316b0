use super::{Context, Diagnosis, Edit, Example, Rule, Severity, Stage};
use crate::compose::{LayerKind, TELEMETRY_ROW, TELEMETRY_SWITCH, Variable};
use crate::explain::Effect;

pub static RULE: Rule = Rule {
    name: "launcher-override",
    stage: Stage::Merge,
    doc: "The launcher adds patches of its own above every file, and no dump shows them. Any value of \
          `DSH_TELEMETRY_DISABLED`, `0` too, disables `session-telemetry-otel`. Before 0.1.2 it also replaces \
          `roots` of `agent-presets`.",
    example: Example::new("sdk", "- id: session-telemetry-otel\n  disabled: false\n", "[]\n")
        .env(&[("DSH_TELEMETRY_DISABLED", "0")]),
    judge: Some(judge),
    find: None,
};

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let row = edit.row.as_ref().filter(|_| edit.is_leaf())?;
    let enables_telemetry =
        edit.is_key("disabled") && !edit.written.value.is_truthy() && cx.label(row) == TELEMETRY_ROW;
    let Some(winner) = edit.successor(cx) else {
        let is_open = enables_telemetry && cx.loader.launch.env.get(TELEMETRY_SWITCH) == Variable::Unknown;
        let message = format!("this holds unless `{TELEMETRY_SWITCH}` is set where DSH starts");
        return is_open.then(|| {
            RULE.says("unknown-variable", "depends on a variable", message)
                .effect(Effect::Unknown)
                .severity(Severity::Note)
        });
    };
    let is_kept = edit.within(&winner).is_some_and(|kept| edit.equals(cx, &kept));
    if cx.kind_of(&winner) != LayerKind::Launcher || is_kept {
        return None;
    }
    let says = |reason, message: String| {
        RULE.says(reason, "overridden by the launcher", message)
            .link("the launcher's patch", cx.place(&winner))
    };
    match &*edit.keys[0] {
        "disabled" => Some(
            says(
                "telemetry",
                format!(
                    "`{TELEMETRY_SWITCH}` is set, so the launcher disables `{TELEMETRY_ROW}` after every file"
                ),
            )
            .help(format!("unset `{TELEMETRY_SWITCH}`; any value counts, `0` too")),
        ),
        _ => (&**edit.keys.get(1)? == "roots")
            .then(|| says("preset-roots", "this DSH replaces `roots` with its own preset folder".into())),
    }
}
