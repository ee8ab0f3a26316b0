mod fixes;

use super::stalls::{self, Account, keys_of, service_names};
use super::{Context, Diagnosis, Example, Finding, Grade, Rule, Stage};
use crate::boot::{Absence, Cause, Off, Root, State};
use crate::compose::{RowId, Written};
use crate::explain::mend::removing;
use crate::explain::{closest, listed};
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "missing-service",
    stage: Stage::Active,
    doc: "A row starts only when every service that it injects is up, and its own services wait with it. So one \
          provider that is disabled or absent can hold back many rows. Every name in `inject` is required: there is \
          no `optional`, and rows that wait for each other never start.",
    example: Example::new("sdk", "- id: web\n  disabled: true\n", "- id: tool-web\n  disabled: true\n"),
    judge: Some(|cx, edit| stalls::verdict(cx, edit, describe)),
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let is_malformed =
        |row: &RowId| matches!(cx.boot.rows[*row].state, State::Disabled(Off::MalformedInject));
    let malformed = (0..cx.rows().count()).filter(is_malformed).map(|row| {
        let message = format!(
            "`inject` of `{}` is neither a list nor a mapping, which switches the row off",
            cx.rows()[row].label()
        );
        let diagnosis =
            RULE.says("malformed-inject", "not a list", message).help("write it as a list: `inject: [name]`");
        let diagnosis = diagnosis.fix(Grade::Safe, "write it as a list", move |mender| {
            let inject = mender.cx.last(&mender.cx.rows()[row].object, "inject")?;
            let names = inject.value.as_text()?.split([',', ' ']).filter(|name| !name.is_empty());
            mender.replace(&inject, Value::list(names.map(Value::from)))
        });
        Account { diagnosis, row, suspects: keys_of(cx, row, &["inject"]) }.finding(cx)
    });
    malformed.chain(stalls::findings(cx, describe)).collect()
}

fn describe(cx: &Context, cause: &Cause) -> Option<Account> {
    let (rows, services) = (cx.rows(), service_names(cx, &cause.services));
    let label = |row: RowId| rows[row].label();
    let (diagnosis, row, mut suspects) = match cause.root {
        Root::Off(row) => {
            let switch = cx.last(&rows[row].object, "disabled");
            let diagnosis = match (&cx.boot.rows[row].state, &switch) {
                (
                    State::Disabled(
                        Off::Incompatible { .. } | Off::Unverifiable { .. } | Off::MalformedInject,
                    ),
                    _,
                )
                | (_, None) => RULE.says(
                    "provider-refused",
                    "its provider is off",
                    format!("DSH switches off `{}`, which provides {services}", label(row)),
                ),
                (_, Some(switch)) if switch.value.expression().is_some() => return None,
                (_, Some(switch)) => {
                    let place = cx.place(switch);
                    let message = format!(
                        "`{}` is disabled at {place} and nothing else provides {services}",
                        label(row)
                    );
                    let help = format!(
                        "enable `{}` again, add another provider, or disable the rows that need it",
                        label(row)
                    );
                    fixes::for_disabled(
                        cx,
                        RULE.says("provider-disabled", "its provider is disabled", message)
                            .link("disabled", place)
                            .help(help),
                        row,
                        switch,
                    )
                }
            };
            (diagnosis, row, switch.into_iter().collect())
        }
        Root::Absent(row) => {
            let (why, other) = match cx.boot.rows[row].state {
                State::Absent(Absence::Replaced(later)) => ("a later row has its id", later),
                _ => ("the row around it is not `cordis:group`", rows[row].parent?),
            };
            let message = format!("`{}` would provide {services}, but {why}", label(row));
            (RULE.says("provider-absent", "its provider is gone", message), other, keys_of(cx, other, &[]))
        }
        Root::Unprovided(row) => (fixes::with_stock_bundles(cx, unprovided(cx, cause, row)), row, Vec::new()),
        Root::Cycle(ref cycle) => {
            let names: Vec<_> = cycle.iter().map(|&row| label(row)).collect();
            let message = match cycle.len() {
                1 => format!("{} needs {services}, which only it provides", listed(&names)),
                _ => format!("{} need each other's services ({services})", listed(&names)),
            };
            let injects = cycle.iter().filter_map(|&row| cx.last(&rows[row].object, "inject"));
            let diagnosis = RULE
                .says("cycle", "waits in a circle", message)
                .help("drop one of these needs, or move it into a nested `ctx.inject`");
            let diagnosis = injects.clone().fold(diagnosis, |diagnosis, inject| {
                diagnosis.fix(
                    Grade::Choice,
                    format!("delete `inject` at {}", cx.place(&inject)),
                    removing(&inject),
                )
            });
            (diagnosis, cycle[0], injects.chain(cycle.iter().map(|&row| rows[row].object.clone())).collect())
        }
        Root::Failed(_) | Root::Isolated(_) => return None,
    };
    suspects.extend(needers(cx, cause));
    Some(Account { diagnosis, row, suspects })
}

/// What made the nearest victims need the missing services: their `inject`, the rows, and their being enabled.
pub(super) fn needers(cx: &Context, cause: &Cause) -> Vec<Written> {
    const NEAREST: usize = 32;
    let of = |&row: &RowId| {
        let mut needs = cx.boot.rows[row].needs.iter().filter(|need| cause.services.contains(&need.service));
        let keys: &[&str] = if needs.any(|need| need.place.is_none()) { &["inject"] } else { &[] };
        keys_of(cx, row, keys).into_iter().chain(cx.last(&cx.rows()[row].object, "disabled"))
    };
    let is_direct =
        |row: &&RowId| cx.boot.rows[**row].needs.iter().any(|need| cause.services.contains(&need.service));
    let direct: Vec<_> = cause.victims.iter().take(NEAREST).filter(is_direct).collect();
    if direct.is_empty() {
        cause.victims.iter().take(1).flat_map(of).collect()
    } else {
        direct.into_iter().flat_map(of).collect()
    }
}

fn unprovided(cx: &Context, cause: &Cause, row: RowId) -> Diagnosis {
    let name = |id: &usize| &*cx.boot.services[*id].name;
    let message = format!(
        "no row of the profile `{}` provides {}",
        cx.loader.launch.profile,
        service_names(cx, &cause.services)
    );
    let says = |reason| RULE.says(reason, "nothing provides this", message);
    let offered = cx.boot.services.iter().filter(|it| !it.offered_by.is_empty()).map(|it| &*it.name);
    let first = name(&cause.services[0]);
    if cause.services.iter().map(name).any(|name| matches!(name, "required" | "optional")) {
        let help = "`inject` has no `required` and `optional`: list the required names, and reach the others with `ctx.get`";
        fixes::only_required(cx, says("required-optional").help(help), row)
    } else if let Some(near) = closest(first, offered) {
        fixes::renamed(cx, says("typo").help(format!("did you mean `{near}`?")), row, first, near)
    } else if let Some(&id) =
        cx.rows().with_id(first).first().and_then(|&named| cx.boot.rows[named].offers.first())
    {
        fixes::renamed(
            cx,
            says("row-id")
                .help(format!("`inject` takes services, not row ids: that row provides `{}`", name(&id))),
            row,
            first,
            name(&id),
        )
    } else {
        says("no-provider").help(format!(
            "add a row that provides it, use a profile that has one, or disable `{}`",
            cx.rows()[row].label()
        ))
    }
}
