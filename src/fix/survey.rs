//! What is amiss in one inspection, in a form that can be compared with that of the changed files.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use similar::DiffOp;

use super::Ask;
use super::change::line_changes;
use crate::compose::{END, Place};
use crate::explain::{Diagnosis, Effect, Finding, Mender, Part, Severity, Stage, Verdict};
use crate::inspect::{FindingReport, Inspection, Outcome, RowState, Session};
use crate::yaml::Value;

pub struct Survey<'a> {
    pub inspection: Inspection<'a>,
    pub outcome: Outcome,
    /// The findings in their order, then the verdicts that have none of their own.
    issues: Vec<Issue>,
    /// For each kind of issue, the text of every line where it stands.
    lines: HashMap<Kind, Vec<String>>,
}

pub struct Issue {
    pub diagnosis: Rc<Diagnosis>,
    place: Place,
    row: Option<usize>,
    kind: Kind,
    /// Line numbers move with every edit, so the line's text tells two issues of one kind apart.
    line: String,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Kind {
    rule: &'static str,
    reason: &'static str,
    row: Option<String>,
    is_problem: bool,
}

impl Issue {
    /// Whether it is an error or a warning.
    pub fn is_problem(&self) -> bool {
        self.kind.is_problem
    }

    pub fn stops_dsh(&self) -> bool {
        self.diagnosis.severity == Some(Severity::Error)
    }

    /// Whether it only says that a bundle which the fix unlists is not listed, or that its rows are gone.
    pub fn is_intended_by(&self, mender: &Mender) -> bool {
        mender.keeps_settings && matches!(self.kind.rule, "bundle-not-listed" | "unknown-id")
    }

    pub fn is_like(&self, other: &Issue) -> bool {
        self.kind == other.kind && self.line == other.line
    }
}

impl<'a> Survey<'a> {
    pub fn of(session: &'a Session) -> Self {
        let inspection = session.inspect();
        let (explanation, rows) = (&inspection.explanation, &inspection.composition.rows);
        let findings = explanation.findings.iter().map(|found| (&found.diagnosis, &found.place, found.row));
        // A whole borrows the diagnosis of a part that comes after it.
        let verdicts = explanation.verdicts.iter().rev();
        let verdicts =
            verdicts.filter_map(|found| Some((found.diagnosis.as_ref()?, &found.place, found.row)));
        let mut seen: HashSet<_> = findings.clone().map(|(diagnosis, ..)| Rc::as_ptr(diagnosis)).collect();
        let issue = |(diagnosis, place, row): (&Rc<Diagnosis>, &Place, Option<usize>)| Issue {
            kind: Kind {
                rule: diagnosis.rule.name,
                reason: diagnosis.reason,
                row: row.map(|row| rows.address(row)),
                is_problem: diagnosis.severity.is_some_and(|severity| severity != Severity::Note),
            },
            line: place.document.line(place.line()).trim().to_owned(),
            diagnosis: diagnosis.clone(),
            place: place.clone(),
            row,
        };
        let issues: Vec<_> = findings
            .chain(verdicts.filter(|(diagnosis, ..)| seen.insert(Rc::as_ptr(diagnosis))))
            .map(issue)
            .collect();
        let mut lines = HashMap::<_, Vec<_>>::default();
        for issue in &issues {
            lines.entry(issue.kind.clone()).or_default().push(issue.line.clone());
        }
        Self { outcome: (&inspection.boot.outcome).into(), inspection, issues, lines }
    }

    pub fn session(&self) -> &'a Session {
        self.inspection.session
    }

    /// Why a file that this launch never reads has no effect.
    pub fn unread(&self, file: &str, line: u32) -> Option<Finding> {
        let verdict = self
            .inspection
            .unread_verdict(file)
            .filter(|_| self.inspection.verdict_at(file, line).is_none())?;
        Some(Diagnosis::clone(verdict.diagnosis.as_ref()?).at(verdict.place))
    }

    pub fn findings(&self) -> &[Issue] {
        &self.issues[..self.inspection.explanation.findings.len()]
    }

    pub fn report(&self, issue: &Issue) -> FindingReport {
        let (place, diagnosis) = (issue.place.clone(), issue.diagnosis.clone());
        self.inspection.finding_report(&Finding { row: issue.row, diagnosis, place, voids: Vec::new() })
    }

    /// The merged rows as data.
    pub fn tree(&self) -> Vec<Value> {
        let tree = &self.inspection.composition.tree;
        tree.top(END).iter().map(|row| tree.value(row, END)).collect()
    }

    pub fn asked(&self, ask: &Ask) -> Vec<&Issue> {
        match ask {
            Ask::Safe => self.findings().iter().filter(|issue| issue.is_problem()).collect(),
            Ask::Finding(position) => self.findings().get(*position).into_iter().collect(),
            Ask::Line { file, line } => self.about_line(file, *line),
        }
    }

    /// The line's own verdict, then the findings that stand on, around or within it, or that concern its row.
    fn about_line(&self, file: &str, line: u32) -> Vec<&Issue> {
        let verdict = self.inspection.verdict_at(file, line);
        let is_own = |issue: &&Issue| {
            let diagnosis = verdict.and_then(|verdict| verdict.diagnosis.as_ref());
            diagnosis.is_some_and(|diagnosis| Rc::ptr_eq(diagnosis, &issue.diagnosis))
                && (issue.is_problem() || issue.diagnosis.effect != Effect::Effective)
        };
        let holds =
            |place: &Place| place.document.name == file && (place.line()..=place.end_line()).contains(&line);
        let covers = |issue: &Issue, verdict: &Verdict| {
            let is_within =
                issue.place.document.name == file && verdict.place.span.contains(issue.place.span);
            // Two keys of one row are two edits, but whatever stops the row stops both.
            let stops = issue.diagnosis.stage == Stage::Active || issue.kind.rule == "invalid-config";
            let stops_row = stops && issue.row.is_some() && issue.row == verdict.row;
            (is_within && verdict.part != Part::File) || stops_row
        };
        let is_near = |issue: &&Issue| {
            issue.is_problem()
                && !is_own(issue)
                && (holds(&issue.place) || verdict.is_some_and(|verdict| covers(issue, verdict)))
        };
        let (own, mut near): (_, Vec<_>) =
            (self.issues.iter().find(is_own), self.findings().iter().filter(is_near).collect());
        // A verdict that is no problem itself only echoes the finding of its rule, if there is one.
        match own {
            Some(own) if own.is_problem() => near.insert(0, own),
            Some(own) if near.iter().all(|issue| issue.kind.rule != own.kind.rule) => near.push(own),
            _ => {}
        }
        near
    }

    /// Whether DSH stops at a file. That shows one fault at a time, so the next can take the first one's place.
    fn is_refused(&self) -> bool {
        self.inspection.composition.refusals().next().is_some()
    }

    /// Whether the fault that `issue` is hides the next one, as a schema's first complaint does too.
    fn hides_more(&self, issue: &Issue) -> bool {
        self.is_refused() || issue.kind.rule == "invalid-config"
    }

    fn lines_like(&self, issue: &Issue) -> &[String] {
        self.lines.get(&issue.kind).map_or(&[], Vec::as_slice)
    }

    fn count(&self, issue: &Issue) -> usize {
        self.lines_like(issue).iter().filter(|line| **line == issue.line).count()
    }

    /// Whether `issue`, one of these, is a problem that `before` did not have.
    pub fn is_new(&self, before: &Survey, issue: &Issue) -> bool {
        let has_grown = self.lines_like(issue).len() > before.lines_like(issue).len();

        issue.is_problem()
            && (has_grown || before.hides_more(issue))
            && self.count(issue) > before.count(issue)
    }

    /// Whether `issue`, one of `before`, is gone and has not just been reworded.
    pub fn is_rid_of(&self, before: &Survey, issue: &Issue) -> bool {
        let is_reworded = |left: &Issue| {
            let is_further = before.is_refused() && left.place.span.start > issue.place.span.start + 1;
            left.kind == issue.kind
                && before.count(left) == 0
                && before.line_of(&left.place).is_none()
                && !is_further
        };
        // To switch the row off by hand quiets the finding, and gives the line no effect.
        let is_hushed = |left: &Issue| {
            issue.kind.rule == "row-disabled"
                && Kind { is_problem: issue.kind.is_problem, ..left.kind.clone() } == issue.kind
        };
        let has_shrunk =
            self.lines_like(issue).len() < before.lines_like(issue).len() || before.hides_more(issue);
        has_shrunk
            && self.count(issue) < before.count(issue)
            && !self.issues.iter().any(|left| is_reworded(left) || is_hushed(left))
    }

    /// The line here that a place in the changed files comes from. `None` if the change wrote it.
    fn line_of(&self, place: &Place) -> Option<u32> {
        let line = place.line() as usize - 1;
        let old = match self.session().documents.get(&place.document.name) {
            Some(old) if old.text != place.document.text => old,
            _ => return Some(place.line()),
        };
        let op = line_changes(&old, &place.document).into_iter().find(|op| op.new_range().contains(&line))?;
        let DiffOp::Equal { old_index, new_index, .. } = op else { return None };
        Some((old_index + line - new_index) as u32 + 1)
    }

    /// How these files are worse than those of `before`, after a fix for `mended`.
    ///
    /// A finding on a line that had no effect before was only uncovered, as was one that the line reaches now that
    /// it gets further. Those are no harm, unless they stop DSH or a row that used to run.
    pub fn harm(&self, before: &Survey, mended: &Issue, mender: &Mender) -> Option<String> {
        let new: Vec<_> = self.findings().iter().filter(|issue| self.is_new(before, issue)).collect();
        let cause = new.first().map(|issue| format!(": {}", issue.diagnosis.message)).unwrap_or_default();
        if self.outcome == Outcome::Failed && before.outcome != Outcome::Failed {
            return Some(format!("DSH would no longer start{cause}"));
        }
        let was_refused = before.is_refused();
        if let Some(row) = self.stopped_row(before).filter(|_| !was_refused) {
            return Some(format!("`{row}` would stop running{cause}"));
        }
        let is_caused = |issue: &&&Issue| match before.line_of(&issue.place) {
            _ if issue.is_intended_by(mender) => false,
            Some(line) => {
                let verdict = before.inspection.verdict_at(&issue.place.document.name, line);
                !was_refused && verdict.is_some_and(|verdict| verdict.effect == Effect::Effective)
            }
            None => mender.adds_rows || issue.diagnosis.stage <= mended.diagnosis.stage,
        };
        new.iter().find(is_caused).map(|issue| format!("then {}", issue.diagnosis.message))
    }

    /// A row that ran with the files of `before`, and that now fails or waits.
    fn stopped_row(&self, before: &Survey) -> Option<String> {
        let (rows, old_rows) = (&self.inspection.composition.rows, &before.inspection.composition.rows);
        let is_stuck =
            |row: &usize| matches!(self.inspection.row_state(*row), RowState::Failed | RowState::Pending);
        let ran = |address: &String| {
            old_rows.at(address).is_some_and(|row| before.inspection.row_state(row) == RowState::Active)
        };
        rows.iter()
            .filter(|(_, row)| row.id.is_some())
            .map(|(row, _)| row)
            .filter(is_stuck)
            .map(|row| rows.address(row))
            .find(ran)
    }
}
