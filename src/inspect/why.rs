//! The answer for one line, row or key.

use std::rc::Rc;

use serde::Serialize;

use super::{Cascade, EditReport, FindingReport, Inspection};
use crate::compose::{END, Outcome, Place, RowId, Written};
use crate::explain::{Effect, Part, Verdict, closest, not_a_layer};
use crate::files::path;

pub enum Target {
    /// A file by its name in reports, and a line of it.
    Line(String, u32),
    /// A row's address, perhaps with the path of a key after it: `webserver.config.port`.
    Row(String),
}

#[derive(Debug, Default, Serialize)]
pub struct Answer {
    /// For a line, its own verdict first. For a row, those of the entries that touch it.
    pub edits: Vec<EditReport>,
    pub findings: Vec<FindingReport>,
    pub rows: Vec<Cascade>,
}

#[derive(Debug, thiserror::Error)]
pub enum WhyError {
    #[error("no row has the id `{0}`{hint}", hint = .1.as_ref().map(|near| format!("; did you mean `{near}`?")).unwrap_or_default())]
    NoSuchRow(String, Option<String>),
    #[error("no layer sets `{1}` on `{0}`")]
    NoSuchKey(String, String),
    #[error("there is no file `{0}`")]
    NoSuchFile(String),
    #[error("line {1} of `{0}` is not part of any entry")]
    NothingThere(String, u32),
}

impl Inspection<'_> {
    pub fn why(&self, target: &Target) -> Result<Answer, WhyError> {
        match target {
            Target::Line(file, line) => self.why_line(file, *line),
            Target::Row(address) => self.why_row(address),
        }
    }

    /// The narrowest verdict that holds a line. Of several on one line, one without effect comes first.
    pub fn verdict_at(&self, file: &str, line: u32) -> Option<&Verdict> {
        let holds = |verdict: &&Verdict| {
            verdict.place.document.name == file
                && (verdict.place.line()..=verdict.place.end_line()).contains(&line)
        };
        let rank = |verdict: &&Verdict| {
            (
                verdict.place.end_line() - verdict.place.line(),
                verdict.effect == Effect::Effective,
                verdict.diagnosis.is_none(),
            )
        };
        self.explanation.verdicts.iter().filter(holds).min_by_key(rank)
    }

    fn why_line(&self, file: &str, line: u32) -> Result<Answer, WhyError> {
        let Some(verdict) = self.verdict_at(file, line) else { return self.why_unjudged(file, line) };
        let (first, last) = (verdict.place.line(), verdict.place.end_line());
        let is_within = |place: &Place| place.document.name == file && (first..=last).contains(&place.line());
        let is_about_row = |row: Option<RowId>| row.is_some() && row == verdict.row;
        let findings = self
            .explanation
            .findings
            .iter()
            .filter(|finding| is_within(&finding.place) || is_about_row(finding.row));
        Ok(Answer {
            edits: vec![self.edit_report(verdict)],
            findings: findings.map(|finding| self.finding_report(finding)).collect(),
            rows: verdict.row.map(|row| self.narrowed(row, &verdict.keys)).into_iter().collect(),
        })
    }

    /// The verdict of a file that exists and that this launch does not read.
    pub fn unread_verdict(&self, file: &str) -> Option<Verdict> {
        let document = self.session.loader().document(&self.session.launch.path_of(file)).ok()?;
        (!self.reads(file)).then(|| not_a_layer(&self.context(), &document))
    }

    fn reads(&self, file: &str) -> bool {
        let (stack, tree) = (&self.composition.stack, &self.composition.tree);
        let layers = stack.layers.iter().flat_map(|layer| layer.documents.iter().chain(&layer.manifest));
        layers.chain([&stack.profile.manifest]).any(|document| document.name == file)
            || self.composition.rows.iter().any(|(_, row)| tree.place(&row.object).document.name == file)
            || matches!(path::name(file), ".env" | "compatibility.json" | "settings.yaml")
    }

    /// A line of a shipped file, a line between entries, or a file that is no layer.
    fn why_unjudged(&self, file: &str, line: u32) -> Result<Answer, WhyError> {
        let (tree, rows) = (&self.composition.tree, &self.composition.rows);
        if !self.reads(file) {
            let verdict = self.unread_verdict(file).ok_or_else(|| WhyError::NoSuchFile(file.into()))?;
            return Ok(Answer { edits: vec![self.edit_report(&verdict)], ..Answer::default() });
        }
        let holds = |written: &Written| {
            let place = tree.place(written);
            place.document.name == file && (place.line()..=place.end_line()).contains(&line)
        };
        let patched =
            tree.patches.iter().filter(|patch| holds(&patch.entry)).find_map(|patch| match &patch.outcome {
                Outcome::Updated { row } => rows.of(row),
                _ => None,
            });
        let row = rows.iter().filter(|(_, row)| holds(&row.object)).map(|(id, _)| id).last().or(patched);
        row.map(|row| self.about_rows(&[row], &[])).ok_or_else(|| WhyError::NothingThere(file.into(), line))
    }

    /// The row that `target` starts with, and the path of the key after it.
    ///
    /// A preset's row is `holder/id`, where the preset's own id may stand for that of the row which holds it.
    pub fn resolve(&self, target: &str) -> Result<(RowId, Vec<Rc<str>>), WhyError> {
        let rows = &self.composition.rows;
        let in_preset = |name: &str| {
            let (preset, id) = name.split_once('/')?;
            Some(self.context().preset_copies(id).into_iter().find(|copy| copy.preset == preset)?.row)
        };
        let row =
            |name: &str| rows.at(name).or(rows.with_id(name).first().copied()).or_else(|| in_preset(name));
        // An id may hold dots, so the longest one wins.
        let mut ends = target.match_indices('.').map(|(at, _)| at).chain([target.len()]).rev();
        let Some((row, end)) = ends.find_map(|end| Some((row(&target[..end])?, end))) else {
            let id = target.split('.').next().unwrap_or(target);
            let near = closest(id, rows.iter().filter_map(|(_, row)| row.id.as_deref()));
            return Err(WhyError::NoSuchRow(id.into(), near.map(str::to_owned)));
        };
        Ok((row, target[end..].split('.').skip(1).map(Rc::from).collect()))
    }

    fn why_row(&self, target: &str) -> Result<Answer, WhyError> {
        let (rows, (row, keys)) = (&self.composition.rows, self.resolve(target)?);
        let twins = rows[row].id.iter().flat_map(|id| rows.with_id(id)).copied();
        let twins = twins.filter(|&twin| twin != row && rows[twin].preset == rows[row].preset);
        let all: Vec<_> = [row].into_iter().chain(twins).collect();
        let answer = self.about_rows(&all, &keys);
        if !keys.is_empty() && answer.rows.iter().flat_map(|row| &row.keys).all(|key| key.writes.is_empty()) {
            return Err(WhyError::NoSuchKey(rows.address(row), keys.join(".")));
        }
        Ok(answer)
    }

    fn about_rows(&self, rows: &[RowId], keys: &[Rc<str>]) -> Answer {
        let is_about = |row: Option<RowId>| row.is_some_and(|row| rows.contains(&row));
        let is_asked = |verdict: &&Verdict| {
            is_about(verdict.row)
                && if keys.is_empty() { verdict.part != Part::Key } else { verdict.keys == keys }
        };
        let findings = self.explanation.findings.iter().filter(|finding| is_about(finding.row));
        Answer {
            edits: self
                .explanation
                .verdicts
                .iter()
                .filter(is_asked)
                .map(|verdict| self.edit_report(verdict))
                .collect(),
            findings: findings.map(|finding| self.finding_report(finding)).collect(),
            rows: rows.iter().map(|&row| self.narrowed(row, keys)).collect(),
        }
    }

    /// A row's cascade, for just the key at `path` and what lies below it.
    fn narrowed(&self, row: RowId, path: &[Rc<str>]) -> Cascade {
        let (rows, name) = (&self.composition.rows, path.join("."));
        let mut cascade = self.cascade(rows, row, END);
        cascade.keys.retain(|key| {
            path.is_empty()
                || key.key.strip_prefix(&name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        });
        if cascade.keys.is_empty() && !path.is_empty() {
            cascade.keys.push(self.key_cascade(rows, row, path, END));
        }
        cascade
    }
}
