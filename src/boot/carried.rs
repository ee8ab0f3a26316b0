//! What a running DSH brings into a reload. A row goes on as it is until a service that it needs starts anew.

use std::hash::BuildHasher;
use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::run::Run;
use super::surroundings::{Moment, Surroundings};
use super::{Boot, Claim, Could, Doubt, DoubtKind, Failure, Holder, Presence, Realm, RowBoot, State};
use crate::compose::RowId;
use crate::js::{Data, ModuleFacts};
use crate::yaml::Value;

/// Tells one start of a plugin from every other.
pub type Load = u64;

/// The default is a first start of everything.
#[derive(Default)]
pub struct Carried {
    /// Differs for each reload and each mount, and so makes their loads differ.
    pub serial: u64,
    pub part: Part,
    pub kept: HashMap<RowId, Kept>,
    pub outside: Outside,
}

/// Which rows are started.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Part {
    #[default]
    All,
    Host,
    Preset(RowId),
}

/// What the rest of the process holds.
#[derive(Clone, Default, PartialEq)]
pub struct Outside {
    pub services: Vec<(Rc<str>, Realm, Presence, Load)>,
    pub names: Vec<Claim>,
    /// Why it may provide more.
    pub open: Option<String>,
}

/// A row whose plugin was created, and has not been stopped since.
pub struct Kept {
    /// The module and the `inject` that it was created with.
    pub module: Option<Rc<ModuleFacts>>,
    pub inject: Option<Value>,
    /// `None` if it starts anew as soon as it can.
    pub running: Option<Running>,
    pub update: Update,
}

#[derive(Clone)]
pub struct Running {
    epoch: Load,
    pub(super) load: Load,
    pub(super) fate: Fate,
    /// Why it refused the config that the tree has for it.
    pub(super) refusal: Option<String>,
}

#[derive(Clone)]
pub(super) enum Fate {
    Runs(Option<Data>),
    Failed(String),
    Unknown(String, Could),
}

/// What a reload does to a row's config.
#[derive(Clone, Copy, PartialEq)]
pub enum Update {
    None,
    /// Only fields that change without a restart.
    InPlace,
    Restart,
}

impl Boot {
    /// The row as a reload finds it. `None` if no plugin was created for it.
    pub fn kept(&self, row: RowId, update: Update) -> Option<Kept> {
        let RowBoot { state, module, inject, config, epoch, load, refusal, .. } = &self.rows[row];
        let fate = match state {
            State::Active => Some(Fate::Runs(config.clone())),
            State::Pending => None,
            State::Failed(failure) if *load != 0 => Some(Fate::Failed(failure.describe(&self.services))),
            State::Unknown(it) if *load != 0 => Some(Fate::Unknown(it.doubt.reason.clone(), it.could)),
            _ => return None,
        };
        let running = fate.map(|fate| Running { epoch: *epoch, load: *load, fate, refusal: refusal.clone() });
        Some(Kept { module: module.clone(), inject: inject.clone(), running, update })
    }
}

impl Outside {
    /// Adds what these rows of `boot` hold in realms that other trees can reach.
    pub fn add(&mut self, boot: &Boot, rows: impl IntoIterator<Item = RowId>) {
        let is_shared = |realm: &Realm| matches!(realm, Realm::Root | Realm::Shared(_));
        for row in rows {
            let own = &boot.rows[row];
            for service in own.offers.iter().map(|&id| &boot.services[id]) {
                if service.provider == Some(Holder::Row(row)) && is_shared(&service.realm) {
                    let (name, realm) = (service.name.clone(), service.realm.clone());
                    self.services.push((name, realm, service.presence.detached(), service.load));
                }
            }
            let is_global =
                |claim: &&Claim| matches!(claim, Claim::Name { scope: (None, it), .. } if is_shared(it));
            self.names.extend(
                own.names.iter().filter(is_global).filter(|_| matches!(own.state, State::Active)).cloned(),
            );
            self.open = self.open.take().or_else(|| own.open.clone());
        }
    }
}

impl Presence {
    /// Without the row of its doubt, which means nothing in another tree.
    fn detached(&self) -> Self {
        self.doubt().map_or(self.clone(), |it| Self::Maybe(Doubt::new(None, DoubtKind::Code, &it.reason)))
    }
}

/// One load that stands for all of these.
pub(super) fn joint(loads: impl IntoIterator<Item = Load>) -> Load {
    loads.into_iter().fold(0, |sum, load| FixedState::default().hash_one((sum, load))) | 1
}

impl Run<'_> {
    pub(super) fn take_outside(&mut self) {
        let outside = &self.plan.carried.outside;
        for (name, realm, presence, load) in &outside.services {
            let id = self.intern(name, realm.clone());
            self.raise(id, presence.clone(), (*presence == Presence::Up).then_some(Holder::Launcher), 0);
            self.services[id].load = *load;
        }
        self.open.extend(outside.open.iter().map(|reason| Doubt::new(None, DoubtKind::Code, reason)));
    }

    /// The starts of all that a row rests on.
    pub(super) fn epoch(&self, row: RowId) -> Load {
        let needs = self.rows[row].needs.iter().map(|need| self.services[need.service].load);
        joint(needs.chain(self.plan.lineage(row).nth(1).map(|parent| self.rows[parent].load)))
    }

    /// How a row whose services are up goes on. `None` if it starts.
    pub(super) fn resume(&self, row: RowId) -> Option<Running> {
        let kept = self.plan.carried.kept.get(&row)?;
        let running = kept.running.clone().filter(|running| running.epoch == self.epoch(row))?;
        if kept.update == Update::None {
            return Some(running);
        }
        let Fate::Runs(_) = running.fate else { return None };
        match (Surroundings { run: self, row, moment: Moment::Start }).config() {
            Err(failure) => Some(Running { refusal: Some(failure.describe(&self.services)), ..running }),
            Ok(config) => {
                let updated = Running { fate: Fate::Runs(config), refusal: None, ..running };
                (kept.update == Update::InPlace).then_some(updated)
            }
        }
    }

    /// The state of a row while it waits. One that has failed stays so until its services return.
    pub(super) fn waiting(&mut self, row: RowId) -> State {
        match self.plan.carried.kept.get(&row) {
            Some(Kept {
                running: Some(Running { fate: Fate::Failed(reason), load, .. }),
                update: Update::None,
                ..
            }) => {
                self.rows[row].load = *load;
                State::Failed(Failure::Observed(reason.clone()))
            }
            _ => State::Pending,
        }
    }

    /// Notes whether the row starts or goes on. Gives the config that it goes on with.
    pub(super) fn begin(&mut self, row: RowId, resumed: Option<Running>) -> Result<Option<Data>, Failure> {
        let fresh = joint([self.plan.carried.serial, row as Load]);
        self.rows[row].epoch = self.epoch(row);
        let own = &mut self.rows[row];
        (own.load, own.goes_on) = resumed.as_ref().map_or((fresh, false), |running| (running.load, true));
        let Some(Running { fate, refusal, .. }) = resumed else { return Ok(None) };
        own.refusal = refusal;
        match fate {
            Fate::Runs(config) => return Ok(config),
            Fate::Failed(reason) => return Err(Failure::Observed(reason)),
            Fate::Unknown(reason, could) => {
                self.risk(row, Some(Doubt::new(row, DoubtKind::Code, reason)), could)
            }
        }
        Ok(None)
    }
}
