mod fixes;

use super::stalls::{self, Account, deepest, keys_of};
use super::{Context, Example, Finding, Grade, Rule, Stage};
use crate::boot::{Breakage, Cause, Failure, MountState};
use crate::compose::{END, RowId};
use crate::js::{Invalid, Step};

pub static RULE: Rule = Rule {
    name: "invalid-config",
    stage: Stage::Schema,
    doc: "The plugin refuses the row's `config`, and the row fails. Nothing is converted: `'5'` is no number, and a \
          variable is always text. Defaults come from the plugin, never from the `config` that was replaced.",
    example: Example::new(
        "headless",
        "- id: agent-instructions\n  config:\n    maxBytes: 128kb\n",
        "- id: agent-instructions\n  config:\n    maxBytes: 131072\n",
    ),
    judge: Some(|cx, edit| stalls::verdict(cx, edit, describe)),
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let misshapen = cx.boot.presets.iter().filter_map(|mount| {
        let MountState::Broken(Breakage::Shape(row)) = mount.state else { return None };
        let message = format!("each row of a preset needs a `name` and an id of its own, and a group a list; no agent can use the preset `{}`", mount.id);
        Some(Account { diagnosis: RULE.says("preset-row", "not a row", message), row, suspects: keys_of(cx, row, &[]) }.finding(cx))
    });
    stalls::findings(cx, describe).into_iter().chain(misshapen).collect()
}

fn describe(cx: &Context, cause: &Cause) -> Option<Account> {
    let (row, failure) = stalls::failure(cx, cause)?;
    let id = cx.rows()[row].label();
    let (diagnosis, keys) = match failure {
        Failure::InvalidConfig(invalid) => return Some(refused(cx, row, invalid)),
        Failure::Throws { message, place } => {
            let words = cx.scrub_config(&message.to_js_string(), row);
            let file = cx.loader.launch.name_of(&place.file);
            (
                RULE.says(
                    "plugin-check",
                    "the plugin refuses this",
                    format!("`{id}` throws as it starts: {words} ({file}:{})", place.line),
                ),
                vec!["config"],
            )
        }
        Failure::InvalidRow { key, expected } => {
            (RULE.says("row-key", "wrong type", format!("`{key}` of `{id}` must be {expected}")), vec![*key])
        }
        Failure::NotARow => (RULE.says("not-a-row", "not a row", "a row must be a mapping"), Vec::new()),
        Failure::Arguments(why) => (
            RULE.says("arguments", "refused", format!("the app refuses its command line: {why}")),
            Vec::new(),
        ),
        _ => return None,
    };
    Some(Account { diagnosis, row, suspects: keys_of(cx, row, &keys) })
}

fn refused(cx: &Context, row: RowId, invalid: &Invalid) -> Account {
    let (object, id) = (&cx.rows()[row].object, cx.rows()[row].label());
    // The branch of a union that came closest says more than the union does.
    let invalid = std::iter::successors(Some(invalid), |it| it.closest.as_deref())
        .filter(|it| !it.path.is_empty())
        .min_by_key(|it| std::cmp::Reverse(it.path.len()))
        .unwrap_or(invalid);
    let keys: Vec<_> =
        ["config".into()].into_iter().chain(invalid.path.iter().map(Step::to_string)).collect();
    let (key, history) = (keys.join("."), cx.tree().history(object, "config", END));
    let found = history.last().map(|config| deepest(config, &invalid.path));
    let is_there = |it: &&crate::boot::Expression| {
        it.path[0] == Step::Key("config".into()) && invalid.path.starts_with(&it.path[1..])
    };
    let expression = cx.boot.rows[row].expressions.iter().find(is_there);
    let says = |reason, what: String| RULE.says(reason, "invalid", format!("`{key}` of `{id}` {what}"));
    let diagnosis = match (expression, &found) {
        (Some(expression), _) => {
            let reads: Vec<_> = expression.evaluation.depends.iter().map(|it| cx.describe(it)).collect();
            let from = if reads.is_empty() { String::new() } else { format!(" from {}", reads.join(", ")) };
            says(
                "expression",
                format!(
                    "is invalid: {}, and the expression gives `{}`{from}",
                    invalid.problem,
                    cx.value_of(expression)
                ),
            )
        }
        (None, Some((written, true))) => says(
            "value",
            format!("is invalid: {}, and it is {}", invalid.problem, cx.show(&keys, &written.value)),
        ),
        _ => match history
            .iter()
            .rev()
            .skip(1)
            .map(|config| deepest(config, &invalid.path))
            .find(|(_, is_whole)| *is_whole)
        {
            Some((old, _)) => says("lost-key", "is required, and was lost when `config` was replaced".into())
                .link("the lost value", cx.place(&old))
                .help("repeat it in the new `config`")
                .fix(Grade::Safe, format!("repeat `{key}`"), {
                    let path = [vec!["config".into()], fixes::route_of(&invalid.path)].concat();
                    move |mender| {
                        mender
                            .open(row, &path)
                            .and_then(|(draft, route)| draft.set(&route, old.value.clone()))
                    }
                }),
            None => {
                says("missing-key", format!("is absent: {}", invalid.problem)).help(format!("add `{key}`"))
            }
        },
    };
    let diagnosis = match &found {
        Some((written, true)) => fixes::with_fixes(cx, diagnosis, row, &invalid.path, written),
        _ => diagnosis,
    };
    let suspects =
        found.map(|(written, _)| written).into_iter().chain(keys_of(cx, row, &["disabled"])).collect();
    Account { diagnosis, row, suspects }
}
