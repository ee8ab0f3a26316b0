//! The same files under another release: the edits that stop working, and the rows that change.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::compose::Place;
use crate::explain::{Effect, Verdict};
use crate::inspect::{Consequences, EditReport, FindingReport, Outcome, RowState, Session, StateChange};
use crate::release::Release;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Upgrade {
    pub schema: u32,
    pub profile: String,
    pub from: String,
    pub to: String,
    pub outcome_before: Outcome,
    pub outcome: Outcome,
    /// The edits that take effect now and will not, each with its verdict under the other release.
    pub edits: Vec<EditReport>,
    /// The rows that both releases have, and that change state.
    pub rows: Vec<StateChange>,
    /// The host rows that only one of the two has.
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// Those that are new, or weigh more.
    pub findings: Vec<FindingReport>,
    pub caveats: Vec<String>,
}

pub fn upgrade(session: &Session, to: Release) -> Upgrade {
    // What a run showed holds for the release that ran, and a dump holds that release's rows.
    let now = Session { observed: Default::default(), dump: None, ..session.clone() };
    let later = Session { release: to, modules: Default::default(), ..now.clone() };
    let (before, after) = (now.inspect(), later.inspect());

    let key = |verdict: &Verdict| (verdict.place.document.name.clone(), verdict.place.span);
    let working = before.explanation.verdicts.iter().filter(|verdict| verdict.effect == Effect::Effective);
    let working: HashSet<_> = working.map(key).collect();
    // An edit that has become the default still gives what it says.
    let is_broken = |verdict: &&Verdict| {
        verdict.effect != Effect::Effective
            && verdict.diagnosis.as_ref().is_none_or(|it| it.rule.name != "same-as-before")
            && working.contains(&key(verdict))
    };
    let mut broken: Vec<_> = after.explanation.verdicts.iter().filter(is_broken).collect();
    let holds = |outer: &Place, inner: &Place| {
        outer.document.name == inner.document.name && outer.span.contains(inner.span)
    };
    broken.dedup_by(|inner, outer| holds(&outer.place, &inner.place));

    let Consequences { before: outcome_before, outcome, changes, findings } =
        Consequences::between(&before, &after);
    // Where DSH stops before it has a tree, every row is absent, and that is no news about any of them.
    let has_trees = [&before, &after].iter().all(|it| it.composition.refusals().next().is_none());
    let only_in_one = |state: fn(&StateChange) -> RowState| {
        let is_host = |change: &&StateChange| has_trees && !change.row.contains(['/', '#']);
        changes
            .iter()
            .filter(is_host)
            .filter(|it| state(it) == RowState::Absent)
            .map(|it| it.row.clone())
            .collect()
    };
    let is_in_both = |change: &&StateChange| ![change.before, change.after].contains(&RowState::Absent);
    Upgrade {
        schema: 1,
        profile: session.launch.profile.clone(),
        from: session.release.version.to_string(),
        to: later.release.version.to_string(),
        outcome_before,
        outcome,
        edits: broken.iter().map(|verdict| after.edit_report(verdict)).collect(),
        rows: changes.iter().filter(is_in_both).cloned().collect(),
        added: only_in_one(|change| change.before),
        removed: only_in_one(|change| change.after),
        findings,
        caveats: after.caveats(),
    }
}

impl Upgrade {
    pub fn summary(&self) -> String {
        let edits = match self.edits.len() {
            0 => "every edit that works keeps working".into(),
            1 => "1 edit stops working".into(),
            count => format!("{count} edits stop working"),
        };
        let Self { from, to, outcome, outcome_before, .. } = self;
        format!("DSH {from} {}; {to} {}, and {edits}", outcome_before.words(), outcome.words())
    }

    /// The findings that are not also the verdict of one of `edits`.
    pub fn untold_findings(&self) -> impl Iterator<Item = &FindingReport> {
        self.findings
            .iter()
            .filter(|it| self.edits.iter().all(|edit| edit.message.as_ref() != Some(&it.message)))
    }

    /// Whether anything that works now would stop.
    pub fn breaks(&self) -> bool {
        self.edits.iter().any(|edit| edit.verdict == Effect::NoEffect)
            || self.findings.iter().any(FindingReport::is_problem)
    }
}
