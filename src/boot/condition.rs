//! "Starts if `TOKEN` is set": the boot once more for each way that the unstated variables could be.

use std::collections::BTreeSet;

use super::plan::Plan;
use super::run::Run;
use super::{Boot, DoubtKind, Outcome, State};
use crate::js::Variable;
use crate::limits;

type Supposition = Vec<(String, Variable)>;

/// Says what would settle each unknown, and settles those that come out the same either way.
pub(super) fn add(plan: &Plan, boot: &mut Boot) {
    let names = variables(plan, boot);
    if names.is_empty() {
        return;
    }
    let is_exhaustive = names.len() <= limits::SUPPOSED_VARIABLES;
    let suppositions = suppositions(&names, is_exhaustive);
    let runs: Vec<_> = suppositions.iter().map(|supposed| Run::settle(plan, supposed)).collect();
    for (id, row) in boot.rows.iter_mut().enumerate() {
        let State::Unknown(uncertain) = &mut row.state else { continue };
        let words: Vec<_> = runs.iter().map(|run| run.rows[id].state.word()).collect();
        uncertain.condition = phrase(&suppositions, &words, is_exhaustive);
        if is_exhaustive && words.iter().all(|word| *word == "active") {
            row.state = State::Active;
        }
    }
    if matches!(boot.outcome, Outcome::Unknown(_)) {
        let outcomes: Vec<_> = runs.iter().map(Run::outcome).collect();
        let word = |outcome: &Outcome| match outcome {
            Outcome::Started => "starts",
            Outcome::Failed(_) => "does not start",
            Outcome::Unknown(_) => "unknown",
        };
        let words: Vec<_> = outcomes.iter().map(word).collect();
        boot.condition = phrase(&suppositions, &words, is_exhaustive);
        if is_exhaustive && words.iter().all(|word| *word == "starts") {
            boot.outcome = Outcome::Started;
        }
    }
}

/// The unstated variables that leave a row unknown. DSH's own switches matter only if the outcome hangs on them.
fn variables(plan: &Plan, boot: &Boot) -> Vec<String> {
    let is_own = |row: usize| {
        boot.rows[row]
            .expressions
            .iter()
            .any(|it: &super::Expression| !plan.composition.is_stock(&it.written))
    };
    let of_rows =
        boot.rows.iter().filter_map(|row| row.state.doubt()).filter(|doubt| doubt.row.is_some_and(is_own));
    let of_outcome = if let Outcome::Unknown(doubt) = &boot.outcome { Some(doubt) } else { None };
    let names = of_rows.chain(of_outcome).flat_map(|doubt| match &doubt.kind {
        DoubtKind::Variables(names) => names.as_slice(),
        _ => &[],
    });
    names.cloned().collect::<BTreeSet<_>>().into_iter().collect()
}

fn suppositions(names: &[String], is_exhaustive: bool) -> Vec<Supposition> {
    let values = [Variable::SetToSomething, Variable::Unset, Variable::Set(String::new())];
    if !is_exhaustive {
        return values[..2]
            .iter()
            .map(|value| names.iter().map(|name| (name.clone(), value.clone())).collect())
            .collect();
    }
    names.iter().fold(vec![Vec::new()], |all, name| {
        let with =
            |known: &Supposition| values.clone().map(|value| [&known[..], &[(name.clone(), value)]].concat());
        all.iter().flat_map(with).collect()
    })
}

/// "active if `A` is set, failed if `A` is not set", from the word that each supposition gives.
fn phrase(suppositions: &[Supposition], words: &[&str], is_exhaustive: bool) -> Option<String> {
    let cases = || suppositions.iter().zip(words.iter().copied());
    let clause = |(name, value): &(String, Variable)| match value {
        Variable::Unset => format!("`{name}` is not set"),
        _ => format!("`{name}` is set"),
    };
    let mut parts: Vec<(&str, Vec<String>)> = Vec::new();
    // An empty value is too rare to be worth a clause.
    let usual =
        cases().filter(|(supposed, _)| supposed.iter().all(|(_, value)| !matches!(value, Variable::Set(_))));
    for (supposed, word) in usual.filter(|(_, word)| *word != "unknown") {
        let decides =
            |pair: &&(String, Variable)| cases().all(|(other, given)| given == word || !other.contains(pair));
        let when = match supposed.iter().find(decides).filter(|_| is_exhaustive) {
            Some(pair) => clause(pair),
            None => supposed.iter().map(clause).collect::<Vec<_>>().join(" and "),
        };
        match parts.iter_mut().find(|(known, _)| *known == word) {
            Some((_, whens)) if whens.contains(&when) => {}
            Some((_, whens)) => whens.push(when),
            None => parts.push((word, vec![when])),
        }
    }
    let parts: Vec<_> =
        parts.iter().map(|(word, whens)| format!("{word} if {}", whens.join(" or "))).collect();
    (!parts.is_empty() && words.iter().any(|word| *word != words[0])).then(|| parts.join(", "))
}
