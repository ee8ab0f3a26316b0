use std::rc::Rc;

use indexmap::IndexMap;

use super::stalls::{Account, keys_of};
use super::{Context, Diagnosis, Edit, Example, Finding, Rule, Severity, Stage};
use crate::boot::{Doubt, DoubtKind, Outcome, State};
use crate::compose::{LayerKind, RowId};
use crate::explain::{Effect, Part, listed};

pub static RULE: Rule = Rule {
    name: "unknown-state",
    stage: Stage::Active,
    doc: "The files do not settle whether a row starts: an expression reads a variable that nobody stated, or a \
          plugin's code cannot be read. Only the rows that depend on it are unknown. State the variable, or what the \
          plugin injects and provides, to get an answer.",
    example: Example::new(
        "sdk-minimal",
        "- id: llm-retry\n  disabled: !!js Math.random() < 0.5\n",
        "- id: llm-retry\n  disabled: true\n",
    ),
    judge: Some(judge),
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let mut sharing: IndexMap<_, (&Doubt, Vec<RowId>), foldhash::fast::FixedState> = IndexMap::default();
    for (row, doubt) in
        cx.boot.rows.iter().enumerate().filter_map(|(row, boot)| Some((row, boot.state.doubt()?)))
    {
        sharing.entry(Rc::as_ptr(doubt)).or_insert((doubt, Vec::new())).1.push(row);
    }
    let finding = |(doubt, rows): (&Doubt, Vec<RowId>)| {
        let row = doubt.row.filter(|_| !is_told_elsewhere(cx, doubt))?;
        let mut diagnosis = describe(cx, row, doubt).severity(Severity::Note);
        let others: Vec<_> =
            rows.iter().filter(|&&other| other != row).map(|&other| cx.rows()[other].label()).collect();
        if !others.is_empty() {
            diagnosis.message += &format!("; that also leaves {} unknown", listed(&others));
        }
        let is_open = |it: &&crate::boot::Expression| {
            it.evaluation.may_throw.is_some()
                || it.evaluation.result.as_ref().is_ok_and(|it| it.first_unknown().is_some())
        };
        let expressions = cx.boot.rows[row].expressions.iter().filter(is_open).map(|it| it.written.clone());
        let suspects: Vec<_> = expressions.chain(keys_of(cx, row, &["config"]).into_iter().rev()).collect();
        let decides = matches!(&cx.boot.outcome, Outcome::Unknown(it) if std::ptr::eq(&**it, doubt));
        let is_stock =
            suspects.iter().all(|it| !cx.kind_of(it).is_own() && cx.kind_of(it) != LayerKind::Bundle);
        let victims = rows.into_iter().filter(|&other| other != row).collect();
        (decides || !is_stock)
            .then(|| Account { diagnosis: Diagnosis { victims, ..diagnosis }, row, suspects }.finding(cx))
    };
    sharing.into_values().filter_map(finding).collect()
}

fn is_told_elsewhere(cx: &Context, doubt: &Doubt) -> bool {
    match &doubt.kind {
        DoubtKind::Race { claim, .. } => {
            cx.boot.races.iter().any(|race| race.is_certain && race.claim == *claim)
        }
        kind => matches!(kind, DoubtKind::SharedId(_)),
    }
}

/// A row that is inserted may or may not run. An edit to `disabled` does what it says either way.
fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let row = edit
        .row_id(cx)
        .filter(|_| edit.part == Part::Row || (edit.is_leaf() && &*edit.keys[0] == "config"))?;
    let state = Some(&cx.boot.rows[row].state).filter(|state| state.could().stall)?;
    Some(describe(cx, row, state.doubt()?).severity(None))
}

fn describe(cx: &Context, row: RowId, doubt: &Doubt) -> Diagnosis {
    let (id, state) = (cx.rows()[row].label(), &cx.boot.rows[row].state);
    let message = match state {
        State::Unknown(crate::boot::Uncertain { condition: Some(condition), .. }) => {
            format!("`{id}` is {condition}")
        }
        State::Unknown(_) => format!("whether `{id}` starts is unknown: {}", doubt.reason),
        _ => format!("what `{id}` provides is unknown: {}", doubt.reason),
    };
    let says = |reason| RULE.says(reason, "may or may not start", message).effect(Effect::Unknown);
    match &doubt.kind {
        DoubtKind::Variables(names) => says("variable").help(format!("state {}", listed(names))),
        DoubtKind::Code | DoubtKind::Threw => {
            says("code").help("state which services the plugin injects and provides")
        }
        DoubtKind::Twice(_) => says("mounted-twice"),
        DoubtKind::Race { .. } | DoubtKind::SharedId(_) => says("race"),
        DoubtKind::Expression | DoubtKind::Arguments => says("expression"),
        DoubtKind::Files => says("file"),
    }
}
