use super::stalls::{self, Account, keys_of};
use super::{Context, Diagnosis, Example, Finding, Grade, Rule, Stage, duplicate_name};
use crate::boot::{Cause, Claim, Failure, Holder, Race};
use crate::compose::{LayerKind, RowId};
use crate::explain::mend::{removing, switching};
use crate::explain::{Effect, listed};
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "duplicate-service",
    stage: Stage::Active,
    doc: "Two rows provide one service, and the one that starts second fails: a later row never replaces an earlier \
          one. Unless one of them waits for the other, which is second can change from start to start.",
    example: Example::new(
        "sdk-minimal",
        "- insert:\n    - id: my-jobs\n      name: ./jobs.mjs\n",
        "- id: jobs\n  disabled: true\n- insert:\n    - id: my-jobs\n      name: '@deepseek-ai/dsh-jobs-local'\n",
    )
    .beside(&[("jobs.mjs", "export function apply(ctx) {\n  ctx.provide('jobs', {})\n}\n")]),
    judge: Some(|cx, edit| stalls::verdict(cx, edit, describe)),
    find: Some(find),
};

/// This also finds the clashes over names, which differ only in their rule.
fn find(cx: &Context) -> Vec<Finding> {
    let mut seen = foldhash::HashSet::default();
    let races = cx.boot.races.iter().filter(|race| race.is_certain && seen.insert(&race.rows));
    stalls::findings(cx, describe).into_iter().chain(races.map(|it| race(cx, it))).collect()
}

fn rule_of(claim: &Claim) -> &'static Rule {
    if matches!(claim, Claim::Service(_)) { &RULE } else { &duplicate_name::RULE }
}

fn help(cx: &Context, claim: &Claim, first: RowId, second: RowId) -> String {
    match claim {
        Claim::Service(_) if cx.rows()[second].preset.is_some() => {
            "put it in a group that has this service under `isolate`".into()
        }
        Claim::Service(_) => {
            format!("disable `{}` to replace it, or give each its own `isolate`", cx.rows()[first].label())
        }
        _ => "give one of them another name, or disable one".into(),
    }
}

fn with_fixes(cx: &Context, mut diagnosis: Diagnosis, claim: &Claim, mut pair: [RowId; 2]) -> Diagnosis {
    let rows = cx.rows();
    pair.sort_by_key(|&row| rows[row].object.step);
    let [old, new] = pair;
    let config = |row: RowId| cx.last(&rows[row].object, "config").map(|config| config.value);
    let (id, is_same_module) = (rows[new].label(), rows[old].name == rows[new].name);
    if is_same_module && config(old) == config(new) {
        diagnosis = diagnosis.fix(
            Grade::Guess,
            format!("delete `{id}`, which repeats `{}`", rows[old].label()),
            removing(&rows[new].object),
        );
    }
    // Whoever adds a provider beside one of DSH's own wants it instead.
    let is_stock = |row: RowId| cx.kind_of(&rows[row].object) == LayerKind::Shipped;
    let replaces = matches!(claim, Claim::Service(_))
        && !is_same_module
        && is_stock(old)
        && !is_stock(new)
        && rows[new].preset.is_none();
    let settings = cx.shape(new, &[]).keys();
    for key in ["serverName", "providerName"].into_iter().filter(|key| settings.contains(key)) {
        let name = Value::from(id);
        diagnosis = diagnosis.fix(Grade::Choice, format!("set `{key}: {id}`"), move |mender| {
            mender.assign(new, &["config", key], name.clone())
        });
    }
    let title = |row: RowId, other: RowId| {
        format!("disable `{}` in favour of `{}`", rows[row].label(), rows[other].label())
    };
    let diagnosis = diagnosis.fix(
        if replaces { Grade::Guess } else { Grade::Choice },
        title(old, new),
        switching(old, false),
    );
    diagnosis.fix(Grade::Choice, title(new, old), switching(new, false))
}

/// What brought each of these rows to life, or gave it its name.
fn suspects(cx: &Context, claim: &Claim, rows: &[RowId]) -> Vec<crate::compose::Written> {
    let keys: &[&str] =
        if matches!(claim, Claim::Service(_)) { &["disabled"] } else { &["config", "disabled"] };
    rows.iter().flat_map(|&row| keys_of(cx, row, keys).into_iter().rev()).collect()
}

fn describe(cx: &Context, cause: &Cause) -> Option<Account> {
    let (row, Failure::Taken { claim, by }) = stalls::failure(cx, cause)? else { return None };
    let says = |holder: &str| {
        let message = format!(
            "`{}` fails because {holder} already has {}",
            cx.rows()[row].label(),
            claim.describe(&cx.boot.services)
        );
        rule_of(claim).says("taken", "already taken", message)
    };
    Some(match *by {
        Holder::Launcher => {
            Account { diagnosis: says("DSH's launcher"), row, suspects: keys_of(cx, row, &[]) }
        }
        Holder::Row(first) => {
            let diagnosis = says(&format!("`{}`", cx.rows()[first].label()))
                .link("the first", cx.place(&cx.rows()[first].object));
            Account {
                diagnosis: with_fixes(cx, diagnosis.help(help(cx, claim, first, row)), claim, [first, row]),
                row,
                suspects: suspects(cx, claim, &[row, first]),
            }
        }
    })
}

fn race(cx: &Context, race: &Race) -> Finding {
    let (rows, mut racers) = (cx.rows(), race.rows.clone());
    racers.sort_unstable_by_key(|&row| std::cmp::Reverse(row));
    let (row, first) = (racers[0], racers[racers.len() - 1]);
    let names: Vec<_> = racers.iter().rev().map(|&row| rows[row].label()).collect();
    let message = format!(
        "{} each register {}, and whichever starts later fails",
        listed(&names),
        race.claim.describe(&cx.boot.services)
    );
    let diagnosis = rule_of(&race.claim).says("race", "races another row", message).effect(Effect::Unknown);
    let mut diagnosis = diagnosis.link("the other row", cx.place(&rows[first].object)).help(help(
        cx,
        &race.claim,
        first,
        row,
    ));
    diagnosis = with_fixes(cx, diagnosis, &race.claim, [first, row]);
    let is_required = |row: &&RowId| {
        rows[**row].preset.is_none() && cx.loader.release.rules.requires(rows[**row].id.as_deref())
    };
    match racers.iter().find(is_required) {
        Some(&required) if racers.iter().all(|row| is_required(&row)) => {
            diagnosis = stalls::stopping(cx, diagnosis, required)
        }
        Some(&required) => {
            diagnosis.message += &format!("; DSH does not start if that is `{}`", rows[required].label())
        }
        None => {}
    }
    Account { diagnosis, row, suspects: suspects(cx, &race.claim, &racers) }.finding(cx)
}
