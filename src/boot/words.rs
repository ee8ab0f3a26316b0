//! A row's state in a clause, for where no rule tells the whole story. It holds no secret.

use std::collections::BTreeSet;

use super::{Boot, Breakage, Failure, MountState, Off, Service, State};
use crate::compose::{RowId, Rows};
use crate::secrets::mask_text;

/// The rows of a broken preset that one sentence names.
const TOLD: usize = 5;

impl Failure {
    pub fn describe(&self, services: &[Service]) -> String {
        let at =
            |place: &crate::js::Place| format!("{}:{}", crate::files::path::name(&place.file), place.line);
        match self {
            Self::Import(failure) => format!("its module does not load (`{}`)", mask_text(&failure.subject)),
            Self::NoPlugin => "its module is no plugin".into(),
            Self::Expression(thrown) => {
                let key: Vec<_> = thrown.path.iter().map(ToString::to_string).collect();
                format!("the expression in `{}` throws", key.join("."))
            }
            Self::NeverStarted => "it was off when DSH created it".into(),
            Self::InvalidConfig(invalid) => {
                let key: String = invalid.path.iter().map(|step| format!(".{step}")).collect();
                format!("its schema refuses `config{key}`")
            }
            Self::InvalidRow { key, expected } => format!("its `{key}` is not {expected}"),
            Self::NotARow => "it is no mapping".into(),
            Self::Throws { place, .. } => format!("its plugin throws ({})", at(place)),
            Self::Arguments(reason) | Self::Include(reason) | Self::Observed(reason) => reason.clone(),
            Self::Taken { claim, .. } => format!("{} is taken", claim.describe(services)),
        }
    }
}

impl Boot {
    /// Why no agent can use a preset.
    pub fn problem(&self, rows: &Rows, state: &MountState) -> Option<String> {
        Some(match state {
            MountState::Waiting(first) | MountState::Broken(Breakage::Failed(first)) => {
                let is_alike = |&row: &RowId| self.rows[row].state.word() == self.rows[*first].state.word();
                let others = rows[*first].preset.into_iter().flat_map(|preset| rows.below(preset));
                let others = others.filter(|row| row != first && self.rows[*row].state.is_stalled());
                let all = [*first].into_iter().chain(others.filter(is_alike)).take(TOLD);
                Vec::from_iter(all.map(|row| format!("`{}` {}", rows[row].label(), self.clause(rows, row))))
                    .join("; ")
            }
            MountState::Broken(Breakage::Shape(row)) => {
                format!("`{}` has no `name`, is a group without a list, or repeats an id", rows[*row].label())
            }
            MountState::Broken(Breakage::Leak(leaks)) => {
                let names: BTreeSet<_> =
                    leaks.iter().map(|(_, id)| format!("`{}`", self.services[*id].name)).collect();
                format!("it provides {} without `isolate`", Vec::from_iter(names).join(", "))
            }
            MountState::Ready | MountState::Unknown(_) | MountState::Undeclared => return None,
        })
    }

    /// What follows a row's name, such as "waits for `web`".
    pub fn clause(&self, rows: &Rows, row: RowId) -> String {
        match &self.rows[row].state {
            State::Active => "runs".into(),
            State::Pending => {
                let names: Vec<_> =
                    self.missing(row).map(|id| format!("`{}`", self.services[id].name)).collect();
                format!("waits for {}", names.join(", "))
            }
            State::Failed(failure) => format!("fails: {}", failure.describe(&self.services)),
            State::Disabled(Off::Switch { row: outer, .. }) if *outer != row => {
                format!("is disabled with `{}`", rows[*outer].label())
            }
            State::Disabled(_) => "is disabled".into(),
            State::Absent(_) => "is never created".into(),
            State::Unknown(uncertain) => format!("may or may not run: {}", uncertain.doubt.reason),
        }
    }
}
