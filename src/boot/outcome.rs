//! Whether DSH starts.

use std::rc::Rc;

use super::run::Run;
use super::{Absence, Doubt, DoubtKind, Failure, Seen, State};
use crate::compose::RowId;

#[derive(Clone, Debug)]
pub enum Outcome {
    Started,
    Failed(Halt),
    Unknown(Rc<Doubt>),
}

/// The first thing that stops DSH.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Halt {
    /// A `.env` file sets a reserved name: this one of [`Environment::assignments`](super::Environment).
    ReservedVariable(usize),
    /// One of [`Composition::refusals`](crate::compose::Composition::refusals).
    Refusal,
    /// A later row of the same list has this row's id.
    DuplicateId(RowId),
    /// This row is required, and does not start.
    Row(RowId),
    /// Whichever row loses this one of [`Boot::races`](super::Boot::races) is required.
    Race(usize),
}

impl Outcome {
    /// The outcome's name in reports.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Started => "started",
            Self::Failed(_) => "failed",
            Self::Unknown(_) => "unknown",
        }
    }
}

impl Run<'_> {
    /// What stops DSH before it creates any row.
    pub fn early_halt(&self) -> Option<Halt> {
        let reserved = self.plan.environment.assignments.iter().position(|it| it.is_reserved);
        reserved.map(Halt::ReservedVariable).or(self
            .plan
            .composition
            .refusals()
            .next()
            .map(|_| Halt::Refusal))
    }

    /// Whether DSH stops if this row is enabled and does not start.
    pub fn is_required(&self, row: RowId) -> bool {
        let (own, state) = (&self.plan.rows[row], &self.rows[row].state);
        let ends_dsh = matches!(state, State::Failed(Failure::Arguments(_) | Failure::NotARow))
            || state.doubt().is_some_and(|doubt| doubt.kind == DoubtKind::Arguments);
        own.preset.is_none() && (ends_dsh || self.plan.loader.release.rules.requires(own.id.as_deref()))
    }

    pub fn outcome(&self) -> Outcome {
        let (plan, composition) = (self.plan, self.plan.composition);
        let host = || (0..self.rows.len()).filter(|&row| plan.rows[row].preset.is_none());
        let required = || host().filter(|&row| self.is_required(row));
        let is_replaced = |&row: &RowId| {
            plan.loader.release.rules.rejects_duplicate_ids
                && matches!(self.rows[row].state, State::Absent(Absence::Replaced(_)))
        };
        let is_fatal =
            |race: &super::Race| race.is_certain && race.rows.iter().all(|&row| self.is_required(row));
        let halt = self
            .early_halt()
            .or_else(|| host().find(is_replaced).map(Halt::DuplicateId))
            .or_else(|| required().find(|&row| self.rows[row].state.is_stalled()).map(Halt::Row))
            .or_else(|| self.races().iter().position(is_fatal).map(Halt::Race));
        if let Some(halt) = halt {
            return Outcome::Failed(halt);
        }
        let unseen =
            self.open.iter().find(|doubt| doubt.kind == DoubtKind::Files && doubt.row.is_none()).cloned();
        let unread = || {
            (!composition.is_complete())
                .then(|| Doubt::new(None, DoubtKind::Files, "the profile was not read"))
        };
        let risky = required().map(|row| &self.rows[row].state).filter(|state| state.could().stall);
        let doubt = unseen.or_else(unread).or_else(|| risky.filter_map(State::doubt).next().cloned());
        let threw = || {
            let row = required().find(|&row| {
                self.rows[row].state.could().start && matches!(self.seen(row), Some(Seen::Threw(_)))
            })?;
            let reason =
                format!("`{}` threw in your run, for no reason that the files show", plan.rows[row].label());
            Some(Doubt::new(row, DoubtKind::Threw, reason))
        };
        doubt.or_else(threw).map_or(Outcome::Started, Outcome::Unknown)
    }
}
