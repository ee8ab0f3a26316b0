//! Text that the user took for code, and code in a place where DSH never runs it.

use super::RULE;
use crate::compose::Written;
use crate::explain::edit::Edit;
use crate::explain::mend::replacing;
use crate::explain::{Context, Diagnosis, Effect, Grade, Part, Severity, Stage};
use crate::yaml::Value;

/// How the expressions that people write begin.
const OPENINGS: [&str; 6] =
    ["process.env.", "process.env[", "process.platform", "process.cwd()", "dshHomePath(", "ctx.get("];

/// The settings of DSH's own plugins that go to the file system or to `spawn` as they are.
const UNEXPANDED_PATHS: [&str; 3] = ["customSkillDirs", "command", "cwd"];

pub(super) fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let found = match edit.keys.first().map(|top| &**top) {
        None if edit.part == Part::Row => {
            ["id", "name"].into_iter().find_map(|key| unevaluated(key, &edit.written.child(key)?))
        }
        Some(top @ ("inject" | "isolate" | "intercept" | "group")) => unevaluated(top, &edit.written),
        Some("config" | "disabled") if edit.successor(cx).is_none() => {
            let mut values = [edit.written.clone()].into_iter().chain(edit.written.items());
            values.find_map(|written| untagged(cx, edit, &written).or_else(|| unexpanded(cx, edit, &written)))
        }
        _ => None,
    };
    Some(found?.stage(Stage::Parse))
}

fn unevaluated(key: &str, written: &Written) -> Option<Diagnosis> {
    [written.clone()]
        .into_iter()
        .chain(written.items())
        .find(|written| written.value.expression().is_some())?;
    let message =
        format!("DSH evaluates `!!js` only in `disabled` and `config`, so under `{key}` it stays a mapping");
    Some(
        RULE.says("not-evaluated", "not evaluated", message)
            .help("write the value out, or use two rows and switch between them with `disabled`"),
    )
}

fn untagged(cx: &Context, edit: &Edit, written: &Written) -> Option<Diagnosis> {
    let text = written.value.as_text()?;
    let source = text
        .strip_prefix("!!js ")
        .or(Some(text).filter(|text| OPENINGS.iter().any(|opening| text.starts_with(opening))))?;
    let outcome = if edit.is_key("disabled") { ", so the row is always off" } else { "" };
    let message = format!("{} is text and not an expression{outcome}", cx.show(&edit.keys, &written.value));
    let diagnosis =
        RULE.says("untagged", "taken as text", message).help("put `!!js` before it, outside any quotes");
    Some(diagnosis.fix(
        Grade::Guess,
        "make it a `!!js` expression",
        replacing(written, Value::computed(source)),
    ))
}

fn unexpanded(cx: &Context, edit: &Edit, written: &Written) -> Option<Diagnosis> {
    let text = written.value.as_text()?;
    let is_shipped = edit.is_key("disabled") || cx.boot.rows[edit.row_id(cx)?].is_shipped;
    let quoted = |text: &str| Value::from(text).to_json();
    if let Some(rest) = text.strip_prefix("~/").or(text.strip_prefix("~\\")) {
        let source =
            format!("(process.env.HOME ?? process.env.USERPROFILE) + {}", quoted(&format!("/{rest}")));
        let diagnosis =
            RULE.says("tilde", "~ is not expanded", format!("DSH does not expand `~` in `{}`", edit.path()));
        let diagnosis = diagnosis.help("write the full path").fix(
            Grade::Guess,
            "compute the path",
            replacing(written, Value::computed(&source)),
        );
        return (is_shipped && UNEXPANDED_PATHS.contains(&&**edit.keys.last()?)).then_some(diagnosis);
    }
    let (head, name, rest) = placeholder(text)?;
    // Elsewhere the text may be a prompt, or a script for a shell that does expand it.
    let is_data = edit.keys.iter().any(|key| matches!(&**key, "env" | "headers" | "url"));
    if !(is_data || (head.is_empty() && rest.is_empty())) {
        return None;
    }
    let (mut parts, mut left) = (Vec::new(), text);
    while let Some((head, name, rest)) = placeholder(left) {
        parts.extend((!head.is_empty()).then(|| quoted(head)));
        parts.push(format!("(process.env.{name} ?? '')"));
        left = rest;
    }
    parts.extend((!left.is_empty()).then(|| quoted(left)));
    let source = if let [only] = &parts[..] { only[1..only.len() - 1].to_owned() } else { parts.join(" + ") };
    let message = format!(
        "DSH does not put the value of `{name}` into `{}`; the placeholder stays as it is",
        edit.path()
    );
    let diagnosis =
        RULE.says("placeholder", "not expanded", message).help(format!("write `!!js process.env.{name}`"));
    let diagnosis = diagnosis.fix(
        Grade::Guess,
        format!("read `{name}` with `!!js`"),
        replacing(written, Value::computed(&source)),
    );
    // Someone else's plugin may expand it itself.
    Some(if is_shipped { diagnosis } else { diagnosis.effect(Effect::Unknown).severity(Severity::Note) })
}

/// The text before the first `${NAME}` or `${env:NAME}`, the name, and the text after it.
fn placeholder(text: &str) -> Option<(&str, &str, &str)> {
    let (head, rest) = text.split_once("${")?;
    let (name, rest) = rest.strip_prefix("env:").unwrap_or(rest).split_once('}')?;
    let is_name = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    is_name.then_some((head, name, rest))
}
