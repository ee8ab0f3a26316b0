//! The public result, as `check --format json` prints it. `docs/api.md` describes each field.

use serde::{Deserialize, Serialize};

use super::{Alternative, Inspection, PresetReport, RowReport, TakesHold};
use crate::boot;
use crate::compose::{Layer, LayerKind, Place, Status};
use crate::explain::{Diagnosis, Effect, Finding, Part, Passage, Severity, Verdict};
use crate::release::Basis;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub schema: u32,
    pub dsh: String,
    /// The release whose shipped rows stand in for those of `dsh`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub borrowed_from: Option<String>,
    pub basis: Basis,
    pub profile: String,
    pub outcome: Outcome,
    /// Why the outcome is unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// What would settle it, such as "starts if `TOKEN` is set".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// Unstated variables that DSH's own rows read, and that are taken to be unset or valid.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<String>,
    /// What the answer rests on, and what was not checked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<String>,
    /// Where `dsh` is a guess: the other rule sets that answer differently.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<Alternative>,
    pub layers: Vec<LayerReport>,
    pub rows: Vec<RowReport>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub presets: Vec<PresetReport>,
    pub edits: Vec<EditReport>,
    pub findings: Vec<FindingReport>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Started,
    Failed,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayerReport {
    pub name: String,
    pub kind: LayerKind,
    pub state: LayerState,
    pub files: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LayerState {
    Applied,
    Absent,
    Skipped,
    Failed,
    NotLoaded,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EditReport {
    pub file: String,
    pub line: u32,
    pub end_line: u32,
    pub verdict: Effect,
    pub rule: Option<String>,
    pub part: Part,
    pub trail: Vec<Passage>,
    pub label: String,
    /// When it takes hold if it is saved while DSH runs, and whether live agents then end or lose their preset.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub takes_hold: Option<TakesHold>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ends_agents: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<LinkReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindingReport {
    pub rule: String,
    pub reason: String,
    pub severity: Severity,
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    /// The rows that wait, or are unknown, because of it. Nearest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub victims: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<LinkReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkReport {
    pub label: String,
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub line: u32,
}

impl From<&Place> for Location {
    fn from(place: &Place) -> Self {
        Self { file: place.document.name.clone(), line: place.line() }
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl Outcome {
    /// What follows "DSH" in a prediction.
    pub fn words(self) -> &'static str {
        ["starts", "does not start", "may or may not start"][self as usize]
    }
}

impl FindingReport {
    /// Whether it is an error or a warning.
    pub fn is_problem(&self) -> bool {
        self.severity != Severity::Note
    }
}

impl Report {
    pub fn has_problems(&self) -> bool {
        self.findings.iter().any(FindingReport::is_problem)
    }
}

impl Inspection<'_> {
    pub fn report(&self) -> Report {
        Report { rows: self.row_reports(None), presets: self.preset_reports(), ..self.report_without_rows() }
    }

    pub fn report_without_rows(&self) -> Report {
        let release = &self.session.release;
        let findings: Vec<_> =
            self.explanation.findings.iter().map(|finding| self.finding_report(finding)).collect();
        Report {
            schema: 1,
            dsh: release.version.to_string(),
            borrowed_from: release.is_borrowed().then(|| release.catalog.version.to_string()),
            profile: self.session.launch.profile.clone(),
            basis: release.rules.basis,
            outcome: (&self.boot.outcome).into(),
            doubt: if let boot::Outcome::Unknown(doubt) = &self.boot.outcome {
                Some(doubt.reason.clone())
            } else {
                None
            },
            condition: self.boot.condition.clone(),
            assumed: self.boot.assumed.clone(),
            caveats: self.caveats(),
            alternatives: self.alternatives(),
            layers: self.composition.stack.layers.iter().map(|layer| self.layer_report(layer)).collect(),
            rows: Vec::new(),
            presets: Vec::new(),
            edits: self.explanation.verdicts.iter().map(|verdict| self.edit_report(verdict)).collect(),
            findings,
        }
    }

    fn layer_report(&self, layer: &Layer) -> LayerReport {
        let name =
            if layer.kind.is_own() { self.session.launch.name_of(&layer.label) } else { layer.label.clone() };
        let manifest = layer.manifest.iter().filter(|_| layer.kind == LayerKind::Bundle);
        let state = match layer.status {
            Status::Applied => LayerState::Applied,
            Status::Absent => LayerState::Absent,
            Status::Skipped(_) => LayerState::Skipped,
            Status::Fatal(_) => LayerState::Failed,
            Status::Unseen(_) => LayerState::NotLoaded,
        };
        let files = layer.documents.iter().chain(manifest).map(|document| document.name.clone()).collect();
        LayerReport { name, kind: layer.kind, state, files }
    }

    pub fn edit_report(&self, verdict: &Verdict) -> EditReport {
        let diagnosis = verdict.diagnosis.as_deref();
        let plain = if verdict.is_partial { "partly in effect" } else { "in effect" };
        let (takes_hold, ends_agents) = self.takes_hold(verdict).unzip();
        EditReport {
            takes_hold,
            ends_agents: ends_agents.unwrap_or_default(),
            file: verdict.place.document.name.clone(),
            line: verdict.place.line(),
            end_line: verdict.place.end_line(),
            verdict: verdict.effect,
            rule: diagnosis.map(|diagnosis| diagnosis.rule.name.to_owned()),
            part: verdict.part,
            trail: verdict.trail(&self.context()),
            label: match (diagnosis, verdict.effect) {
                (None, _) => plain.into(),
                (Some(found), _) if !verdict.does_harm => found.label.clone(),
                (Some(found), Effect::Effective) => {
                    format!("in effect, and causes: {}", found.rule.name.replace('-', " "))
                }
                _ => "stops DSH".into(),
            },
            row: verdict.row.map(|row| self.composition.rows.address(row)),
            key: (!verdict.keys.is_empty()).then(|| verdict.keys.join(".")),
            severity: diagnosis.and_then(|diagnosis| diagnosis.severity),
            message: diagnosis.map(|diagnosis| diagnosis.message.clone()),
            help: diagnosis.and_then(|diagnosis| diagnosis.help.clone()),
            links: diagnosis.map(links).unwrap_or_default(),
        }
    }

    pub fn finding_report(&self, finding: &Finding) -> FindingReport {
        let Finding { place, diagnosis, .. } = finding;
        FindingReport {
            rule: diagnosis.rule.name.into(),
            reason: diagnosis.reason.into(),
            severity: diagnosis.severity.unwrap_or(Severity::Note),
            file: place.document.name.clone(),
            line: place.line(),
            column: place.column(),
            message: diagnosis.message.clone(),
            help: diagnosis.help.clone(),
            row: finding.row.map(|row| self.composition.rows.address(row)),
            victims: diagnosis.victims.iter().map(|&row| self.composition.rows.address(row)).collect(),
            links: links(diagnosis),
        }
    }
}

fn links(diagnosis: &Diagnosis) -> Vec<LinkReport> {
    diagnosis
        .links
        .iter()
        .map(|link| LinkReport { label: link.label.clone(), location: (&link.place).into() })
        .collect()
}
