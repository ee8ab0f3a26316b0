//! The boot as reports tell it: rows with their states and expressions, presets, and other versions' answers.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Inspection, Outcome, Session};
use crate::boot::{self, Expression, MountState, ServiceId, State};
use crate::compose::{LayerKind, RowId, Status};
use crate::explain::{Severity, listed};
use crate::release::{Basis, NEWEST_KNOWN, Release, RuleSet};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowReport {
    pub id: Option<String>,
    pub name: Option<String>,
    pub state: RowState,
    pub missing: Vec<String>,
    pub provides: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Its state is that of a real run, and the files alone leave it unknown.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub observed: bool,
    /// Why its state is unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// What would settle it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expressions: Vec<ExpressionReport>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RowState {
    Active,
    Pending,
    Failed,
    Disabled,
    Unknown,
    /// DSH never creates it. A report leaves such a row out, as DSH does.
    Absent,
}

/// One `!!js` expression that DSH gets to evaluate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ExpressionReport {
    /// Its path from the row, such as `config.port`.
    pub key: String,
    /// The value as one line of YAML, or `undefined`, or `unknown: ` or `throws: ` and why.
    pub value: String,
    pub depends_on: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PresetReport {
    pub id: String,
    /// `ready`, `waiting`, `broken` or `unknown`.
    pub state: String,
    pub rows: Vec<RowReport>,
}

/// What another release would make of the same files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alternative {
    pub dsh: String,
    pub outcome: Outcome,
    /// Its first error or warning.
    pub problem: Option<String>,
}

impl RowState {
    /// The state's name in reports.
    pub fn word(self) -> &'static str {
        ["active", "pending", "failed", "disabled", "unknown", "absent"][self as usize]
    }
}

impl From<&boot::Outcome> for Outcome {
    fn from(outcome: &boot::Outcome) -> Self {
        match outcome {
            boot::Outcome::Started => Self::Started,
            boot::Outcome::Failed(_) => Self::Failed,
            boot::Outcome::Unknown(_) => Self::Unknown,
        }
    }
}

impl Inspection<'_> {
    /// The state of a row of the final tree.
    pub fn row_state(&self, row: RowId) -> RowState {
        match self.boot.rows[row].state {
            State::Active => RowState::Active,
            State::Pending => RowState::Pending,
            State::Failed(_) => RowState::Failed,
            State::Disabled(_) => RowState::Disabled,
            State::Absent(_) => RowState::Absent,
            State::Unknown(_) => RowState::Unknown,
        }
    }

    /// Whether a real run, and not the files, settled the state of a row.
    pub fn is_observed(&self, row: RowId) -> bool {
        let boot::RowBoot { is_observed, seen, state, .. } = &self.boot.rows[row];
        *is_observed && seen.as_ref().is_some_and(|seen| seen.word() == state.word())
    }

    pub fn row_report(&self, id: RowId) -> RowReport {
        let (rows, boot) = (&self.composition.rows, &self.boot);
        let (row, state) = (&rows[id], &boot.rows[id].state);
        let name = |service: ServiceId| boot.services[service].name.to_string();
        let mut provides: Vec<_> = boot.provided(id).map(name).collect();
        provides.sort();
        RowReport {
            id: row.id.as_deref().map(str::to_owned),
            name: row.name.as_deref().map(str::to_owned),
            state: self.row_state(id),
            missing: boot.missing(id).filter(|_| matches!(state, State::Pending)).map(name).collect(),
            provides,
            group: row.parent.filter(|_| row.parent != row.owner).map(|group| rows[group].label().to_owned()),
            observed: self.is_observed(id),
            doubt: state.doubt().map(|doubt| doubt.reason.clone()),
            condition: if let State::Unknown(it) = state { it.condition.clone() } else { None },
            expressions: boot.rows[id].expressions.iter().map(|it| self.expression_report(it)).collect(),
        }
    }

    /// The rows that DSH creates in the host tree, or in one preset.
    pub fn created_rows(&self, preset: Option<RowId>) -> impl Iterator<Item = RowId> {
        let rows = &self.composition.rows;
        let within: Vec<_> =
            preset.map_or_else(|| (0..rows.count()).collect(), |it| rows.below(it).collect());
        within
            .into_iter()
            .filter(move |&id| rows[id].preset == preset && self.row_state(id) != RowState::Absent)
    }

    pub(super) fn row_reports(&self, preset: Option<RowId>) -> Vec<RowReport> {
        self.created_rows(preset).map(|id| self.row_report(id)).collect()
    }

    pub(super) fn preset_reports(&self) -> Vec<PresetReport> {
        let declared =
            self.boot.presets.iter().filter(|mount| !matches!(mount.state, MountState::Undeclared));
        let report = |mount: &boot::Mount| PresetReport {
            id: mount.id.clone(),
            state: mount.state.word().into(),
            rows: self.row_reports(Some(mount.row)),
        };
        declared.map(report).collect()
    }

    fn expression_report(&self, expression: &Expression) -> ExpressionReport {
        let depends = expression.evaluation.depends.iter();
        ExpressionReport {
            key: expression.key(),
            value: self.context().value_of(expression),
            depends_on: depends.map(|dependency| self.context().describe(dependency)).collect(),
        }
    }

    pub fn caveats(&self) -> Vec<String> {
        let (release, version) = (&self.session.release, &self.session.release.version);
        let basis = match release.rules.basis {
            Basis::Run => None,
            Basis::Read => Some(format!("the rules for DSH {version} are not checked against a run")),
            Basis::Unverified => {
                Some(format!("DSH {version} is newer than {NEWEST_KNOWN}, so this prediction is unverified"))
            }
        };
        let borrowed = release.is_borrowed().then(|| {
            format!(
                "DSH's own rows and plugins are borrowed from {}, and may differ in {version}",
                release.catalog.version
            )
        });
        let assumed = (!self.boot.assumed.is_empty()).then(|| {
            format!("DSH's own rows read {}, taken to be unset or valid", listed(&self.boot.assumed))
        });
        let running = self.boot.rows.iter().filter(|row| !row.is_shipped && row.state.could().start);
        let packages = running.filter_map(|row| {
            row.module.as_ref()?.package.as_ref().filter(|it| it.browser_half)?.name.as_ref()
        });
        let halves = Vec::from_iter(packages.collect::<BTreeSet<_>>());
        let halves =
            (!halves.is_empty()).then(|| format!("the browser half of {} was not checked", listed(&halves)));
        let rows = &self.composition.rows;
        let seen: Vec<_> =
            rows.iter().filter(|(id, _)| self.is_observed(*id)).map(|(_, it)| it.label()).collect();
        let seen =
            (!seen.is_empty()).then(|| format!("the state of {} is observed, not predicted", listed(&seen)));
        [basis, borrowed, assumed, seen, halves].into_iter().flatten().collect()
    }

    /// Where the version is a guess: each other rule set under which the outcome, or which rows run, differs.
    pub(super) fn alternatives(&self) -> Vec<Alternative> {
        let release = &self.session.release;
        if !release.is_guess || self.is_the_same_everywhere() {
            return Vec::new();
        }
        let running = |inspection: &Inspection| -> Vec<_> {
            let rows = inspection.composition.rows.iter();
            rows.filter(|(id, _)| inspection.row_state(*id) == RowState::Active)
                .map(|(_, row)| row.id.clone())
                .collect()
        };
        let outcome = Outcome::from(&self.boot.outcome);
        let alternative = |version| {
            let release = Release::borrowing(version, release.catalog.clone());
            let session = Session { release, ..self.session.clone() };
            let other = session.inspect();
            let theirs = Outcome::from(&other.boot.outcome);
            let mut problems = other.explanation.findings.iter().map(|finding| &finding.diagnosis);
            let problem =
                problems.find(|it| it.severity != Some(Severity::Note)).map(|it| it.message.clone());
            let differs =
                theirs != outcome || (outcome != Outcome::Failed && running(&other) != running(self));
            differs.then(|| Alternative {
                dsh: session.release.version.to_string(),
                outcome: theirs,
                problem,
            })
        };
        RuleSet::other_families(&release.version).filter_map(alternative).collect()
    }

    /// Rule sets differ only over faults and installed packages, so a launch with neither needs no second look.
    fn is_the_same_everywhere(&self) -> bool {
        let is_plain = |row: &boot::RowBoot| match &row.state {
            State::Active => row.is_shipped || row.module.is_none(),
            State::Disabled(off) => matches!(off, boot::Off::Switch { .. }),
            State::Unknown(uncertain) => !uncertain.could.stall,
            _ => false,
        };
        let mut layers = self.composition.stack.layers.iter();
        self.boot.rows.iter().all(is_plain)
            && layers.all(|it| {
                it.kind != LayerKind::Bundle && matches!(it.status, Status::Applied | Status::Absent)
            })
    }
}
