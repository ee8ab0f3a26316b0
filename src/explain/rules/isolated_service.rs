use super::missing_service::needers;
use super::stalls::{self, Account, service_names};
use super::{Context, Example, Grade, Rule, Stage};
use crate::boot::{Cause, Realm, Root};
use crate::compose::RowId;
use crate::explain::mend::removing;
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "isolated-service",
    stage: Stage::Active,
    doc: "`isolate` gives a row and the rows in it a slot of their own for a service. Rows outside do not see what is \
          provided inside, and rows inside do not fall back to what is provided outside. `isolate: {name: false}` \
          is not \"off\": it hides the service altogether.",
    example: Example::new(
        "sdk-minimal",
        "- id: llm-retry\n  isolate:\n    agents: true\n",
        "- id: llm-retry\n  isolate: {}\n",
    ),
    judge: Some(|cx, edit| stalls::verdict(cx, edit, describe)),
    find: Some(|cx| stalls::findings(cx, describe)),
};

fn describe(cx: &Context, cause: &Cause) -> Option<Account> {
    let Root::Isolated(provider) = cause.root else { return None };
    let (rows, service) = (cx.rows(), &cx.boot.services[cause.services[0]]);
    let waiter = *cause.victims.first()?;
    let isolation = |row: RowId| {
        let mut lineage = [row].into_iter().chain(rows.ancestors(row));
        lineage.find_map(|row| cx.last(&rows[row].object, "isolate")?.child(&service.name))
    };
    let (names, id) = (service_names(cx, &cause.services), rows[provider].label());
    let (inner, outer) = (isolation(waiter), isolation(provider));
    let (reason, fact, help) = match (&service.realm, &inner, &outer) {
        (Realm::Void, ..) => ("false", format!("`false` under `isolate` hides {names}"), "remove the key"),
        (_, Some(_), _) => (
            "consumer",
            format!(
                "`isolate` keeps `{}` from seeing the {names} that `{id}` provides",
                rows[waiter].label()
            ),
            "remove the `isolate`, or put a provider inside it",
        ),
        (.., Some(_)) if rows[provider].preset.is_none() => (
            "provider",
            format!("`{id}` provides {names} only inside its `isolate`"),
            "move the rows that need it inside, or give both the same label under `isolate`",
        ),
        _ => (
            "preset",
            format!("`{id}` provides {names} only inside its preset"),
            "move the rows that need it beside it",
        ),
    };
    let mut diagnosis = RULE.says(reason, "the service is isolated", fact).help(help);
    if let Some(isolation) = inner.as_ref().or(outer.as_ref()) {
        diagnosis = diagnosis.link("isolated here", cx.place(isolation));
    }
    if let Some(inner) = &inner {
        let grade = if reason == "false" { Grade::Guess } else { Grade::Choice };
        diagnosis =
            diagnosis.fix(grade, format!("delete `{}` under `isolate`", service.name), removing(inner));
    } else if let Some(outer) = outer.clone().filter(|_| reason == "provider") {
        let is_direct =
            |row: &RowId| cx.boot.rows[*row].needs.iter().any(|need| need.service == cause.services[0]);
        let (name, waiters): (_, Vec<_>) =
            (service.name.clone(), cause.victims.iter().copied().filter(is_direct).collect());
        let isolates = |row: &RowId| {
            cx.last(&rows[*row].object, "isolate").is_some_and(|all| all.child(&name).is_some())
        };
        let holder = [provider].into_iter().chain(rows.ancestors(provider)).find(isolates)?;
        let label = Value::from(outer.value.as_text().unwrap_or(rows[holder].label()));
        diagnosis = diagnosis.fix(
            Grade::Guess,
            format!("share the isolated `{name}` with `{}`", rows[waiter].label()),
            move |mender| {
                [holder]
                    .iter()
                    .chain(&waiters)
                    .try_for_each(|&row| mender.assign(row, &["isolate", &name], label.clone()))
            },
        );
    }
    Some(Account {
        diagnosis,
        row: waiter,
        suspects: inner.into_iter().chain(needers(cx, cause)).chain(outer).collect(),
    })
}
