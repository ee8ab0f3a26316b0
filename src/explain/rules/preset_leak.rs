use super::stalls::{Account, keys_of, service_names};
use super::{Context, Diagnosis, Edit, Example, Finding, Grade, Rule, Stage};
use crate::boot::{Breakage, Mount, MountState, ServiceId};
use crate::compose::RowId;
use crate::explain::{Mender, Part};
use crate::yaml::{Fragment, Hop, Value};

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
    let message = format!(
        "the preset `{}` provides {} without `isolate`, so no agent can use it",
        mount.id,
        service_names(cx, &services)
    );
    let help = format!(
        "put `{}` and the rows that need it in a group with `isolate: {{{}: true}}`",
        cx.rows()[row].label(),
        cx.boot.services[first].name
    );
    Some(Account {
        diagnosis: RULE.says("no-isolate", "breaks the preset", message).help(help).fix(
            Grade::Guess,
            format!("isolate {}", service_names(cx, &services)),
            {
                let leaks = leaks.clone();
                move |mender| isolate(mender, &leaks)
            },
        ),
        row,
        suspects: keys_of(cx, row, &[]),
    })
}

/// Isolates the services on their provider or, if other rows use them, on a new group around all of those.
fn isolate(mender: &mut Mender, leaks: &[(RowId, ServiceId)]) -> Option<()> {
    let cx = mender.cx;
    let (rows, provider) = (cx.rows(), leaks.first()?.0);
    let preset = rows[provider].preset?;
    let names = || leaks.iter().map(|(_, service)| cx.boot.services[*service].name.clone());
    let takes_part = |row: RowId| {
        let boot = &cx.boot.rows[row];
        leaks.iter().any(|(by, id)| {
            *by == row || boot.uses.contains(id) || boot.needs.iter().any(|need| need.service == *id)
        })
    };
    if rows.below(preset).all(|row| row == provider || !takes_part(row)) {
        return names().try_for_each(|name| mender.assign(provider, &["isolate", &name], Value::Bool(true)));
    }
    let children = rows.below(preset).filter(|&row| rows[row].parent == Some(preset)).enumerate();
    let members: Vec<_> = children
        .filter(|&(_, row)| takes_part(row) || rows.below(row).any(takes_part))
        .map(|(at, _)| at)
        .collect();
    let group = Value::map([
        ("id", cx.free_id(&format!("{}-group", rows[provider].label())).as_str().into()),
        ("name", "cordis:group".into()),
        ("group", Value::Bool(true)),
        ("isolate", Value::map(names().map(|name| (name, Value::Bool(true))))),
    ]);
    let (draft, list) = mender.open(preset, &["config".into(), "plugins".into()])?;
    let item = |at: usize| [&list[..], &[Hop::Item(at)]].concat();
    let moved: Vec<Fragment> = members.iter().rev().map(|&at| draft.cut(&item(at))).collect::<Option<_>>()?;
    draft.insert(&list, members[0], group)?;
    moved
        .into_iter()
        .rev()
        .try_for_each(|row| draft.push(&[item(members[0]), vec!["config".into()]].concat(), row))
}
