//! Presets, each mounted as a tree of its own on top of the host. A broken one fails neither its row nor the boot.

use std::rc::Rc;

use super::run::Run;
use super::{Could, Doubt, Failure, Holder, Part, Presence, Race, Realm, ServiceId, State};
use crate::compose::{Nesting, RowId};
use crate::yaml::Value;

#[derive(Clone, Debug)]
pub struct Mount {
    /// The row that declares it.
    pub row: RowId,
    /// What agents ask for it by.
    pub id: String,
    pub state: MountState,
}

#[derive(Clone, Debug)]
pub enum MountState {
    Ready,
    /// This row waits for a service. Agents are refused until it starts.
    Waiting(RowId),
    /// DSH discards it whole. Its rows keep the states that they had until then.
    Broken(Breakage),
    Unknown(Rc<Doubt>),
    /// The row that declares it does not start.
    Undeclared,
}

#[derive(Clone, Debug)]
pub enum Breakage {
    /// This item is no mapping with a `name`, is a group without a list, or has an id that the release refuses twice. No row is created.
    Shape(RowId),
    Failed(RowId),
    /// These rows provide these services to the whole process, for want of `isolate`.
    Leak(Vec<(RowId, ServiceId)>),
}

impl MountState {
    /// The row because of which no agent can use it.
    pub fn culprit(&self) -> Option<RowId> {
        match self {
            Self::Waiting(row) | Self::Broken(Breakage::Shape(row) | Breakage::Failed(row)) => Some(*row),
            Self::Broken(Breakage::Leak(leaks)) => leaks.first().map(|(row, _)| *row),
            _ => None,
        }
    }

    /// The state's name in reports.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::Waiting(_) => "waiting",
            Self::Broken(_) => "broken",
            Self::Unknown(_) => "unknown",
            Self::Undeclared => "absent",
        }
    }
}

impl Run<'_> {
    pub fn mount_presets(&mut self) {
        let plan = self.plan;
        let is_wanted = |row| [Part::All, Part::Preset(row)].contains(&plan.carried.part);
        for (row, own) in
            plan.rows.iter().filter(|(id, row)| row.nesting == Nesting::Preset && is_wanted(*id))
        {
            if plan.carried.part != Part::All {
                // The host was started on its own, and has this preset.
                let holder = own.parent.filter(|_| plan.rows.is_preset_folder(row)).unwrap_or(row);
                self.rows[holder].state = State::Active;
            }
            let id = plan.composition.preset_id(row);
            if let Some(roster) = own.parent.filter(|_| plan.rows.is_preset_folder(row)) {
                self.open_folder(row, roster);
            }
            let state = match &self.rows[row].state {
                State::Failed(Failure::Include(_)) => MountState::Broken(Breakage::Failed(row)),
                state if state.could().start => self.mount_preset(row),
                _ => MountState::Undeclared,
            };
            self.presets.push(Mount { row, id, state });
        }
        self.scope = None;
    }

    /// DSH mounts such a preset only for its first agent. This is what it would find then.
    fn open_folder(&mut self, row: RowId, roster: RowId) {
        if !self.rows[roster].state.could().start {
            return;
        }
        self.risk(row, self.rows[roster].state.doubt().cloned(), Could::BE_OFF);
        self.rows[row].wave = self.rows[roster].wave.map(|wave| wave + 1);
        let state = self.start_built_in(row).map_or_else(State::Failed, |()| State::Active);
        self.conclude(row, state);
    }

    fn mount_preset(&mut self, preset: RowId) -> MountState {
        let plan = self.plan;
        let members: Vec<_> =
            plan.rows.below(preset).filter(|&row| plan.rows[row].preset == Some(preset)).collect();
        if let Some(row) = self.misshapen(preset) {
            return MountState::Broken(Breakage::Shape(row));
        }
        self.scope = Some(preset);
        self.mount(&plan.planned[preset].children);
        let offers =
            members.iter().flat_map(|&row| self.rows[row].offers.iter().map(move |&service| (row, service)));
        let is_leaked = |&(row, id): &(RowId, ServiceId)| {
            self.services[id].realm == Realm::Root && self.services[id].provider == Some(Holder::Row(row))
        };
        let mut leaks: Vec<_> = offers.filter(is_leaked).collect();
        let doubt = leaks.iter().find_map(|&(_, id)| self.services[id].presence.doubt()).cloned();
        let leaked: Vec<_> = leaks.iter().map(|&(_, service)| service).collect();
        leaks.retain(|&(_, id)| self.services[id].presence == Presence::Up);
        leaked.into_iter().for_each(|service| self.release(service));

        let first =
            |test: fn(&State) -> bool| members.iter().copied().find(|&row| test(&self.rows[row].state));
        let risky = first(|state| state.doubt().is_some() && state.could().stall);
        let doubt =
            [preset].into_iter().chain(risky).find_map(|row| self.rows[row].state.doubt()).cloned().or(doubt);
        // Whichever row loses such a race, the preset is lost with it.
        let is_inner = |race: &Race| race.is_certain && race.rows.iter().all(|row| members.contains(row));
        let loser = || self.races().into_iter().find(is_inner).and_then(|race| race.rows.last().copied());
        match (
            first(|state| matches!(state, State::Failed(_))).or_else(loser),
            first(|state| matches!(state, State::Pending)),
        ) {
            (Some(row), _) => MountState::Broken(Breakage::Failed(row)),
            _ if !leaks.is_empty() => MountState::Broken(Breakage::Leak(leaks)),
            (_, Some(row)) => MountState::Waiting(row),
            _ => doubt.map_or(MountState::Ready, MountState::Unknown),
        }
    }

    fn misshapen(&self, list: RowId) -> Option<RowId> {
        self.plan.planned[list].children.iter().find_map(|&row| {
            let is_group = self.plan.get(row, "group").is_some_and(|group| group.value == Value::Bool(true));
            let is_refused_twin = self.plan.loader.release.rules.rejects_duplicate_ids
                && self.plan.planned[row].replaced_by.is_some();
            let has_list =
                self.plan.get(row, "config").is_some_and(|config| config.value.as_list().is_some());
            match self.plan.rows[row].name.as_deref().is_none_or(str::is_empty)
                || (is_group && !has_list)
                || is_refused_twin
            {
                true => Some(row),
                false => is_group.then(|| self.misshapen(row))?,
            }
        })
    }
}
