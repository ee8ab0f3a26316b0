use super::stalls::{self, Account, keys_of};
use super::{Context, Diagnosis, Example, Finding, Grade, Rule, Stage};
use crate::boot::{Cause, Failure, Seen, State};
use crate::compose::RowId;
use crate::explain::mend::switching;
use crate::release::RuleSet;

pub static RULE: Rule = Rule {
    name: "failed-in-run",
    stage: Stage::Active,
    doc: "A log or an inventory shows a row failing or waiting, and the files show no reason. The plugin has a bug, \
          uses something that this DSH no longer has, or met a busy port or a missing program. The finding is \
          observed, not predicted: it stands for as long as that evidence is open.",
    example: Example::new(
        "sdk-minimal",
        "- insert:\n    - id: hello\n      name: ./hello.mjs\n",
        "- insert:\n    - id: hello\n      name: ./hello.mjs\n      disabled: true\n",
    )
    .beside(&[("hello.mjs", "export function apply() {\n  globalThis.greet()\n}\n")])
    .log("dsh: warning: 1 entry did not activate\nhello (./hello.mjs): TypeError: globalThis.greet is not a function"),
    judge: Some(|cx, edit| stalls::verdict(cx, edit, describe)),
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let unexplained = cx.boot.rows.iter().enumerate().filter_map(|(row, boot)| {
        let id = cx.rows()[row].label();
        let diagnosis = match (&boot.state, boot.seen.as_ref()?) {
            (State::Active, Seen::Threw(why)) => failed(cx, row, why),
            (State::Pending, Seen::Pending(_)) if boot.cause.is_none() => {
                RULE.says("waited", "waited in your run", format!("`{id}` waited for a service in your run"))
            }
            _ => return None,
        };
        let diagnosis = match RuleSet::is_essential(id) {
            true => diagnosis,
            false => diagnosis.fix(Grade::Choice, format!("disable `{id}`"), switching(row, false)),
        };
        Some(account(cx, row, diagnosis).finding(cx))
    });
    stalls::findings(cx, describe).into_iter().chain(unexplained).collect()
}

fn describe(cx: &Context, cause: &Cause) -> Option<Account> {
    let (row, Failure::Observed(why)) = stalls::failure(cx, cause)? else { return None };
    Some(account(cx, row, failed(cx, row, why)))
}

fn failed(cx: &Context, row: RowId, why: &str) -> Diagnosis {
    let message = format!("`{}` failed in your run: {}", cx.rows()[row].label(), cx.scrub_config(why, row));
    RULE.says("failed", "failed in your run", message)
        .help("see to what the error names, update the plugin, or disable the row")
}

fn account(cx: &Context, row: RowId, diagnosis: Diagnosis) -> Account {
    Account { diagnosis, row, suspects: keys_of(cx, row, &["config"]) }
}
