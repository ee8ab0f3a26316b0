//! Fixes as plain data, for the page and the CLI.

use serde::{Deserialize, Serialize};

use super::FileChange;
use super::search::Trial;
use super::survey::{Issue, Survey};
use crate::explain::{Diagnosis, Grade};
use crate::inspect::{FindingReport, Outcome};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    /// What is amiss with the thing that was asked about, root cause first.
    pub problems: Vec<FindingReport>,
    /// Alternatives, likeliest first. Each applies to the files as they are now.
    pub fixes: Vec<Fix>,
    /// What the user can do where no edit is known to give what they meant.
    pub steps: Vec<Step>,
    /// The edits that were tried and did not hold.
    pub rejected: Vec<Rejected>,
    /// The search stopped at its limit, so asking again after a fix may find more.
    pub is_cut_short: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fix {
    /// That of its boldest move.
    pub grade: Grade,
    /// Never empty. The first is the fix proper; the others mend what it uncovered.
    pub moves: Vec<Move>,
    pub changes: Vec<FileChange>,
    /// Whether DSH starts afterwards.
    pub outcome: Outcome,
    /// Findings that it uncovers or leaves, placed in the changed files.
    pub remaining: Vec<Remaining>,
    /// The other profiles that read a changed file, on each of which it was proved too.
    pub proved_on: Vec<String>,
    /// Those of them whose rows it changes.
    pub also_changes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub title: String,
    pub grade: Grade,
    /// The rule whose finding it ends.
    pub rule: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remaining {
    pub profile: String,
    #[serde(flatten)]
    pub finding: FindingReport,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// It needs no terminal.
    pub text: String,
    /// The same for a terminal.
    pub command: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rejected {
    pub title: String,
    pub why: String,
}

impl Step {
    pub(super) fn of(diagnosis: &Diagnosis) -> Option<Self> {
        Some(Self { text: diagnosis.help.clone()?, command: diagnosis.command.clone() })
    }
}

impl Fix {
    /// What `trial` did to the files of `before`, if anything. `is_left` picks the findings to mention.
    pub(super) fn of(
        before: &Survey,
        trial: &Trial,
        is_left: impl Fn(&Survey, &Issue) -> bool,
    ) -> Option<Self> {
        let change = |path: &String| FileChange::between(before.session(), &trial.session, path);
        let changes: Vec<_> = trial.paths.iter().filter_map(change).collect();
        if changes.is_empty() {
            return None;
        }
        let after = Survey::of(&trial.session);
        let mut fix = Self {
            grade: trial.moves.iter().map(|made| made.grade).max()?,
            moves: trial.moves.clone(),
            changes,
            outcome: after.outcome,
            remaining: remaining(&after, |issue| is_left(&after, issue)),
            proved_on: Vec::new(),
            also_changes: Vec::new(),
        };
        for (old, new) in trial.other_profiles(before.session()) {
            let (before, after) = (Survey::of(&old), Survey::of(&new));
            let is_told = |issue: &Issue| {
                fix.remaining.iter().any(|told| told.finding.message == issue.diagnosis.message)
            };
            let more = remaining(&after, |issue| after.is_new(&before, issue) && !is_told(issue));
            fix.remaining.extend(more);
            fix.also_changes.extend((before.tree() != after.tree()).then(|| new.launch.profile.clone()));
            fix.proved_on.push(new.launch.profile.clone());
        }
        Some(fix)
    }
}

fn remaining(survey: &Survey, is_left: impl Fn(&Issue) -> bool) -> Vec<Remaining> {
    let profile = &survey.session().launch.profile;
    let left = survey.findings().iter().filter(|issue| is_left(issue));
    left.map(|issue| Remaining { profile: profile.clone(), finding: survey.report(issue) }).collect()
}
