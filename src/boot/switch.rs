//! `disabled`, which DSH reads when it creates a row and again when it checks on it.

use std::rc::Rc;

use super::run::Run;
use super::surroundings::{Moment, Surroundings};
use super::{Could, Doubt, Expression, Failure, Off, State};
use crate::compose::{RowId, Written};
use crate::js::{self, Dependency, Step, Thrown};
use crate::yaml::EXPRESSION_KEY;

#[derive(Clone, Default)]
pub(super) enum Switch {
    #[default]
    On,
    Off(RowId, Written),
    Throws(Thrown),
    /// It may leave the row on, or bring it to these ends.
    Unknown(Rc<Doubt>, Could),
}

impl Run<'_> {
    /// The row's own `disabled` and, if that leaves it on, that of the row around it.
    pub fn read_switch(&mut self, row: RowId, moment: Moment) -> Switch {
        let outer = self.plan.lineage(row).nth(1).map(|parent| self.progress[parent].switch.clone());
        match (self.own_switch(row, moment), outer.unwrap_or_default()) {
            (Switch::On, outer) => outer,
            (Switch::Unknown(_, Could::BE_OFF), outer @ Switch::Off(..)) => outer,
            (
                Switch::Unknown(doubt, could),
                Switch::Throws(_) | Switch::Unknown(_, Could { stall: true, .. }),
            ) => Switch::Unknown(doubt, could | Could::STALL),
            (own, _) => own,
        }
    }

    fn own_switch(&mut self, row: RowId, moment: Moment) -> Switch {
        let Some(written) = self.plan.get(row, "disabled") else { return Switch::On };
        let Some(source) = written.value.get(EXPRESSION_KEY) else {
            return if written.value.is_truthy() { Switch::Off(row, written) } else { Switch::On };
        };
        let Some(source) = source.as_text() else {
            // `eval` returns what is no text as it is.
            return if source.is_truthy() { Switch::Off(row, written) } else { Switch::On };
        };
        let (host, path) = (Surroundings { run: self, row, moment }, vec![Step::Key("disabled".into())]);
        let evaluation = js::evaluate(source, &host);
        let switch = match (&evaluation.result, evaluation.truthy()) {
            (Err(thrown), _) => Switch::Throws(Thrown { path: path.clone(), ..thrown.clone() }),
            (_, Some(true)) => Switch::Off(row, written.clone()),
            (_, Some(false)) => Switch::On,
            (Ok(value), None) => {
                let reason = evaluation.may_throw.as_deref().or(value.first_unknown().map(|it| &*it.reason));
                let could = Could {
                    start: false,
                    stall: evaluation.may_throw.is_some(),
                    be_off: value.truthy() != Some(false),
                };
                Switch::Unknown(host.doubt([&evaluation], reason.unwrap_or_default()), could)
            }
        };
        if moment == Moment::Creation {
            self.rows[row].expressions.push(Expression { path, written, evaluation });
        }
        switch
    }

    /// DSH reports a row by what `disabled` gives in the end, though it ran the row by what it gave at first.
    pub fn recheck_switches(&mut self) {
        let launcher = self.plan.loader.release.rules.launcher_services;
        let can_change = |dependency: &Dependency| match dependency {
            Dependency::Service(name) => !launcher.contains(&name.as_str()),
            other => *other == Dependency::Rows,
        };
        let mut is_live = vec![false; self.rows.len()];
        for row in 0..self.rows.len() {
            let own =
                self.rows[row].expressions.first().filter(|it| it.path == [Step::Key("disabled".into())]);
            is_live[row] = own.is_some_and(|own| own.evaluation.depends.iter().any(can_change))
                || self.plan.lineage(row).nth(1).is_some_and(|parent| is_live[parent]);
            if !is_live[row] || matches!(self.rows[row].state, State::Absent(_)) {
                continue;
            }
            let now = self.read_switch(row, Moment::Audit);
            let before = std::mem::replace(&mut self.progress[row].switch, now.clone());
            if self.plan.has_group_flag(row) || self.plan.planned[row].denied.is_some() {
                continue;
            }
            let settled = match (before, now) {
                (_, Switch::Off(row, written)) => State::Disabled(Off::Switch { row, written }),
                (_, Switch::Throws(thrown)) => State::Failed(Failure::Expression(thrown)),
                (Switch::On, Switch::On) => continue,
                (Switch::Off(..) | Switch::Throws(_), Switch::On) => State::Failed(Failure::NeverStarted),
                (_, Switch::Unknown(doubt, could)) | (Switch::Unknown(doubt, could), _) => {
                    self.risk(row, Some(doubt), could | Could::STALL);
                    self.rows[row].state.clone()
                }
            };
            self.conclude(row, settled);
        }
    }
}
