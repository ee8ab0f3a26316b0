//! What the page shows after each keystroke, from one inspection.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Detected, InputId, Loaded, is_half_typed};
use crate::compose::{LayerId, Rows};
use crate::evidence::{Evidence, EvidenceReport};
use crate::explain::{Effect, Part, Severity};
use crate::files::path::Platform;
use crate::inspect::{Cascade, EditReport, Inspection, Location, PluginDetail, Report, RowState, StepView};
use crate::release::Version;

/// What the user is looking at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Focus {
    /// The file in the editor, and the line of the cursor.
    pub file: Option<String>,
    pub line: u32,
    pub row: Option<String>,
    /// The layer after which the tree is shown. `None` for the final tree.
    pub step: Option<LayerId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub setup: Setup,
    /// Without its rows and edits, of which the other fields have what is shown.
    pub report: Report,
    /// How many rows are in each state.
    pub states: Vec<(RowState, usize)>,
    /// How many edits have no effect, not counting the parts of those.
    pub dead_edits: usize,
    /// The file that `marks` are for, and the verdicts in it.
    pub file: Option<String>,
    pub marks: Vec<Mark>,
    /// The verdict of the cursor's line.
    pub verdict: Option<EditReport>,
    pub cascade: Option<Cascade>,
    pub plugin: Option<PluginDetail>,
    /// The address of every row, and the name of every service.
    pub rows: Vec<String>,
    pub services: Vec<String>,
    /// What each log, dump or inventory shows, by the name of its input.
    pub evidence: Vec<(String, EvidenceReport)>,
    /// Only a log was opened, so `report` is that of a stock profile and not the user's.
    pub lacks_files: bool,
    /// A file does not parse, so the rows and `cascade` are those from before it was edited.
    pub is_stale: bool,
}

/// What was opened, and what was made of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub inputs: Vec<InputView>,
    pub profiles: Vec<String>,
    pub profile: String,
    pub version: Detected<Version>,
    pub platform: Detected<Platform>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InputView {
    pub id: InputId,
    pub name: String,
    /// What it is taken for, or why it cannot be used.
    pub role: Result<String, String>,
}

/// A verdict beside a line of the editor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub line: u32,
    pub effect: Effect,
    pub severity: Option<Severity>,
    pub label: String,
    /// The place that the label ends with.
    pub link: Option<Location>,
}

impl Loaded {
    pub(super) fn view(&mut self, focus: &Focus) -> View {
        let inspection = self.session.inspect();
        let mut report = inspection.report_without_rows();
        let mut states = states(&inspection);
        let edits = std::mem::take(&mut report.edits);
        let file = focus.file.as_deref().unwrap_or_default();
        let is_good = !is_half_typed(&inspection.composition);
        let is_log = |evidence: &Evidence| matches!(evidence, Evidence::Log(_));
        let lacks_files =
            !self.has_files && !self.evidence.is_empty() && self.evidence.iter().all(|(_, it)| is_log(it));
        if lacks_files {
            states.clear();
            report.findings.clear();
        }
        let shown = |evidence: &Evidence| {
            evidence.report((self.has_files || !is_log(evidence)).then_some(&inspection))
        };
        let mut view = View {
            evidence: self.evidence.iter().map(|(name, evidence)| (name.clone(), shown(evidence))).collect(),
            lacks_files,
            setup: self.setup.clone(),
            states,
            dead_edits: dead_edits(&edits),
            file: focus.file.clone(),
            marks: marks(&edits, &report, file),
            verdict: inspection.verdict_at(file, focus.line).map(|verdict| inspection.edit_report(verdict)),
            report,
            cascade: None,
            plugin: None,
            rows: Vec::new(),
            services: Vec::new(),
            is_stale: !is_good && self.last_good.is_some(),
        };
        if view.is_stale {
            drop(inspection);
            self.with_last_good(|inspection| view.add_rows(inspection, focus));
        } else {
            view.add_rows(&inspection, focus);
            self.last_good = is_good.then(|| self.session.files.clone());
        }
        view
    }

    /// Inspects the files as they are or, if one is half typed, as they last were when all parsed.
    pub(super) fn with_last_good<T>(&mut self, question: impl FnOnce(&Inspection) -> T) -> T {
        let inspection = self.session.inspect();
        let Some(good) = self.last_good.clone().filter(|_| is_half_typed(&inspection.composition)) else {
            return question(&inspection);
        };
        drop(inspection);
        self.session.files = good;
        question(&self.session.inspect())
    }
}

impl View {
    fn add_rows(&mut self, inspection: &Inspection, focus: &Focus) {
        let (step, rows) = rows_after(inspection, focus.step);
        let row = focus.row.as_deref().and_then(|address| rows.at(address));
        self.cascade = row.map(|row| inspection.cascade(&rows, row, inspection.step_after(step)));
        self.plugin = row.filter(|_| step.is_none()).map(|row| inspection.plugin_detail(row));
        self.rows = rows.iter().map(|(row, _)| rows.address(row)).collect();
        self.services = inspection.boot.services.iter().map(|service| service.name.to_string()).collect();
    }
}

/// The rows after a layer, or the final ones.
pub(super) fn tree(inspection: &Inspection, step: Option<LayerId>) -> StepView {
    let (step, rows) = rows_after(inspection, step);
    inspection.step_view(&rows, step)
}

/// `step` unless an edit has taken that layer away, and the rows after it.
fn rows_after<'a>(inspection: &'a Inspection, step: Option<LayerId>) -> (Option<LayerId>, Cow<'a, Rows>) {
    let composition = &inspection.composition;
    match step.filter(|layer| layer.0 < composition.stack.layers.len()) {
        Some(_) => (step, Cow::Owned(composition.tree.rows(inspection.step_after(step)))),
        None => (None, Cow::Borrowed(&composition.rows)),
    }
}

/// How many rows outside presets are in each state.
fn states(inspection: &Inspection) -> Vec<(RowState, usize)> {
    let mut states: Vec<_> = inspection.created_rows(None).map(|row| inspection.row_state(row)).collect();
    states.sort_by_key(|state| *state as u8);
    states.chunk_by(PartialEq::eq).map(|alike| (alike[0], alike.len())).collect()
}

/// Each edit with the one that holds it. Edits come in file order, each before its parts.
fn with_parents(edits: &[EditReport]) -> impl Iterator<Item = (&EditReport, Option<&EditReport>)> {
    let mut open: Vec<&EditReport> = Vec::new();
    edits.iter().map(move |edit| {
        let holds = |outer: &EditReport| {
            outer.file == edit.file && outer.line <= edit.line && edit.end_line <= outer.end_line
        };
        while open.pop_if(|outer| !holds(outer)).is_some() {}
        let parent = open.last().copied();
        open.push(edit);
        (edit, parent)
    })
}

fn dead_edits(edits: &[EditReport]) -> usize {
    let is_dead =
        |edit: &EditReport| edit.verdict == Effect::NoEffect && edit.severity != Some(Severity::Error);
    with_parents(edits).filter(|(edit, parent)| is_dead(edit) && !parent.is_some_and(is_dead)).count()
}

/// One mark for each line that has something of its own to say. A finding outranks a verdict on its line.
fn marks(edits: &[EditReport], report: &Report, file: &str) -> Vec<Mark> {
    let own: Vec<_> = edits.iter().filter(|edit| edit.file == file).collect();
    let mark = |(at, edit): (usize, &&EditReport)| {
        // A whole that only borrows the reason of a key below it leaves the telling to that key.
        let parts = own[at + 1..].iter().take_while(|part| part.line <= edit.end_line);
        let is_borrowed =
            || parts.filter(|part| part.line > edit.line).any(|part| part.message == edit.message);
        let (label, link) = match edit.verdict {
            Effect::NoEffect if is_borrowed() => ("no effect".into(), None),
            _ if edit.label.ends_with(" by") || edit.label.ends_with(" at") => {
                (edit.label.clone(), edit.links.first())
            }
            _ => (edit.label.clone(), None),
        };
        Mark {
            line: edit.line,
            effect: edit.verdict,
            severity: edit.severity,
            label,
            link: link.map(|it| it.location.clone()),
        }
    };
    let verdicts =
        own.iter().enumerate().filter(|(_, edit)| edit.part != Part::Key || edit.rule.is_some()).map(mark);
    let findings = report.findings.iter().filter(|finding| finding.file == file).map(|finding| Mark {
        line: finding.line,
        effect: Effect::Unknown,
        severity: Some(finding.severity),
        label: finding.rule.replace('-', " "),
        link: None,
    });
    let mut marks: Vec<_> = verdicts.chain(findings).collect();
    let weight = |mark: &Mark| match (mark.severity, mark.effect) {
        (Some(Severity::Error), _) => 0,
        (Some(Severity::Warning), _) => 1,
        (_, Effect::NoEffect) => 2,
        _ => 3,
    };
    marks.sort_by_key(|mark| (mark.line, weight(mark)));
    marks.dedup_by_key(|mark| mark.line);
    marks
}
