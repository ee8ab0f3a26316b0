use super::stalls::{Account, keys_of, service_names};
use super::{Context, Diagnosis, Edit, Example, Finding, Rule, Stage};
use crate::boot::{Breakage, Mount, MountState};
use crate::explain::Part;

pub static RULE: Rule = Rule {
    name: "preset-leak",
    stage: Stage::Active,
    doc: "A preset may not provide a service to the whole process. DSH then discards the preset without a warning: \
          its row stays active, and every agent that asks for it is refused.",
    example: Example::new(
        "web",
        "- insert:\n    - id: preset-notes\n      name: '@deepseek-ai/dsh-agent-preset'\n      config:\n        id: notes\n        plugins:\n          - id: notes\n            name: ./notes.mjs\n",
        "- insert:\n    - id: preset-notes\n      name: '@deepseek-ai/dsh-agent-preset'\n      config:\n        id: notes\n        plugins:\n          - id: notes\n            name: ./notes.mjs\n            isolate:\n              notes: true\n",
    )
    .beside(&[("notes.mjs", "export function apply(ctx) {\n  ctx.provide('notes', {})\n}\n")]),
    judge: Some(judge),
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    cx.boot.presets.iter().filter_map(|mount| Some(describe(cx, mount)?.finding(cx))).collect()
}

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let preset = cx.rows()[edit.row_id(cx).filter(|_| edit.part == Part::Row)?].preset?;
    Some(describe(cx, cx.boot.presets.iter().find(|mount| mount.row == preset)?)?.diagnosis.severity(None))
}

fn describe(cx: &Context, mount: &Mount) -> Option<Account> {
    let MountState::Broken(Breakage::Leak(leaks)) = &mount.state else { return None };
    let (row, first) = *leaks.first()?;
    let services: Vec<_> = leaks.iter().map(|(_, service)| *service).collect();
    let message = format!("the preset `{}` provides {} without `isolate`, so no agent can use it", mount.id, service_names(cx, &services));
    let help = format!("put `{}` and the rows that need it in a group with `isolate: {{{}: true}}`", cx.rows()[row].label(), cx.boot.services[first].name);
    Some(Account { diagnosis: RULE.says("no-isolate", "breaks the preset", message).help(help), row, suspects: keys_of(cx, row, &[]) })
}
