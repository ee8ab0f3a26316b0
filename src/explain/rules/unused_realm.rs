use super::stalls::Account;
use super::{Context, Example, Finding, Rule, Severity, Stage};
use crate::boot::{Realm, State};
use crate::compose::{RowId, Written};
use crate::explain::Effect;

pub static RULE: Rule = Rule {
    name: "unused-realm",
    stage: Stage::Visible,
    doc: "A row isolates a service, and no row in that realm asks for it. Only rows in the realm get the private copy. \
          Agents and all other rows keep the host's, so a preset cannot swap a shared service such as session storage.",
    example: Example::new(
        "web",
        "- insert:\n    - id: private\n      name: cordis:group\n      group: true\n      isolate:\n        notes: true\n      config:\n        - id: notes\n          name: ./notes.mjs\n",
        "- insert:\n    - id: private\n      name: cordis:group\n      group: true\n      isolate:\n        notes: true\n      config:\n        - id: notes\n          name: ./notes.mjs\n        - id: reader\n          name: ./reader.mjs\n",
    )
    .beside(&[
        ("notes.mjs", "export function apply(ctx) {\n  ctx.provide('notes', {})\n}\n"),
        ("reader.mjs", "export const inject = ['notes']\nexport function apply() {}\n"),
    ]),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (row, own) in cx.rows().iter().filter(|(row, _)| matches!(cx.boot.rows[*row].state, State::Active)) {
        let Some(isolate) = cx.last(&own.object, "isolate").filter(|it| !cx.composition.is_stock(it)) else {
            continue;
        };
        findings.extend(
            isolate.children().filter_map(|(name, entry)| Some(describe(cx, row, name, entry)?.finding(cx))),
        );
    }
    findings
}

fn describe(cx: &Context, row: RowId, name: &str, entry: Written) -> Option<Account> {
    let realm = Some(Realm::of(row, &entry.value)).filter(|realm| *realm != Realm::Void)?;
    let mut inside =
        [row].into_iter().chain(cx.rows().below(row)).filter_map(|it| cx.boot.rows[it].module.as_ref());
    let is_open = |module: &std::rc::Rc<crate::js::ModuleFacts>| {
        module.plugin().is_none_or(|it| it.inject.more.is_some() || it.effects.nested_injects.more.is_some())
    };
    let service = cx.boot.services.iter().position(|it| *it.name == *name && it.realm == realm);
    if inside.any(is_open) || service.is_some_and(|id| cx.boot.consumers(id).next().is_some()) {
        return None;
    }
    let label = cx.rows()[row].label();
    let (reason, rest) = match (service, cx.boot.provider_of(name)) {
        (None, _) => ("empty", "or provides it".into()),
        (_, Some(host)) => (
            "host-keeps-its-own",
            format!("and agents keep that of the host's `{}`", cx.rows()[host].label()),
        ),
        _ => ("no-consumer", "and no row outside can".into()),
    };
    let diagnosis = RULE
        .says(reason, "nobody uses it", format!("no row in the realm of `{label}` injects `{name}`, {rest}"))
        .effect(Effect::Effective)
        .severity(Severity::Note)
        .help(format!("put the rows that are to use this `{name}` inside `{label}`"));
    Some(Account { diagnosis, row, suspects: vec![entry] })
}
