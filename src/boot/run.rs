//! One simulated start: rows are started as their services come up, the sure ones before the doubtful.

use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use foldhash::HashMap;

use super::claim::Claims;
use super::plan::Plan;
use super::switch::Switch;
use super::{
    Absence, Boot, Could, Doubt, DoubtKind, Holder, Mount, Part, Presence, Realm, Root, RowBoot, Seen,
    Service, ServiceId, State, Uncertain,
};
use crate::compose::RowId;
use crate::js::Variable;
use crate::limits;

pub(super) struct Run<'a> {
    pub plan: &'a Plan<'a>,
    /// Values supposed for variables that nobody stated.
    pub supposed: &'a [(String, Variable)],
    pub rows: Vec<RowBoot>,
    pub progress: Vec<Progress>,
    pub services: Vec<Service>,
    pub claims: Claims,
    pub presets: Vec<Mount>,
    /// The rows that may start and may provide more than we could read.
    pub open: Vec<Rc<Doubt>>,
    /// The services that a row looked for without waiting for them.
    pub asked: RefCell<BTreeSet<ServiceId>>,
    pub assumed: BTreeSet<String>,
    /// Whether those now read as unset, as they do for what agents see.
    pub takes_unset: bool,
    /// The preset that is being mounted. Rows of other trees are left as they are meanwhile.
    pub scope: Option<RowId>,
    /// The services that an earlier pass showed never to come up.
    pub never: BTreeSet<ServiceId>,
    ids: HashMap<(Rc<str>, Realm), ServiceId>,
    waiters: Vec<Waiter>,
    waiting_for: HashMap<ServiceId, Vec<usize>>,
    /// Waiters whose services are all up, and those whose services all may be.
    queues: [VecDeque<usize>; 2],
    /// Waiters that start anew in a reload, and so come after all that go on.
    newcomers: VecDeque<usize>,
    /// Whether a plugin that could not be read may provide what is missing.
    hopes: bool,
}

#[derive(Clone, Default)]
pub(super) struct Progress {
    /// Its `disabled`, and that of the rows around it.
    pub switch: Switch,
    /// The other ends that it could have come to so far.
    pub risk: Option<Uncertain>,
    /// Its place in the order of starting, counted from 1.
    pub turn: usize,
}

struct Waiter {
    row: RowId,
    /// What a nested part of the row provides once it runs. `None` for the row itself.
    part: Option<(ServiceId, Option<Rc<Doubt>>)>,
    needs: Vec<ServiceId>,
    /// How many of them are not up, and how many are down.
    lacks: [usize; 2],
    is_done: bool,
}

impl<'a> Run<'a> {
    /// A pass can learn of a race or a lost service only after rows that depend on it, and is then repeated.
    pub fn settle(plan: &'a Plan<'a>, supposed: &'a [(String, Variable)]) -> Self {
        let mut run = Self::new(plan, supposed);
        for pass in 1.. {
            run.pass();
            let lost = run.asked.take().into_iter().filter(|&id| run.services[id].presence == Presence::Down);
            let (known, lost) = (run.never.len(), lost.collect::<Vec<_>>());
            run.never.extend(lost);
            if (run.never.len() == known && !run.claims.has_new_races) || pass == limits::BOOT_PASSES {
                break;
            }
            run = run.again(true);
        }
        run
    }

    pub fn into_boot(mut self) -> Boot {
        self.list_registered();
        let mut boot = Boot {
            outcome: self.outcome(),
            condition: None,
            assumed: self.assumed.iter().cloned().collect(),
            rows: Vec::new(),
            services: Vec::new(),
            causes: Vec::new(),
            races: self.races(),
            presets: std::mem::take(&mut self.presets),
            environment: self.plan.environment.clone(),
        };
        let is_hoped = |service: &&Service| service.provider.is_none();
        let Some(hope) = self.services.iter().filter(is_hoped).find_map(|it| it.presence.doubt()).cloned()
        else {
            let causes = self.trace();
            return Boot { rows: self.rows, services: self.services, causes, ..boot };
        };
        // The causes are those that show if the plugins that could not be read provide nothing.
        (boot.rows, boot.services) = (std::mem::take(&mut self.rows), self.services.clone());
        let mut plain = self.again(false);
        plain.pass();
        boot.causes = plain.trace();
        boot.services.extend(plain.services.into_iter().skip(boot.services.len()));
        for (row, traced) in boot.rows.iter_mut().zip(plain.rows) {
            (row.cause, row.via) = (traced.cause, traced.via);
        }
        for cause in boot.causes.iter_mut().filter(|cause| !matches!(cause.root, Root::Failed(_))) {
            let doubts = cause.services.iter().map(|&id| boot.services[id].presence.doubt());
            cause.unless =
                doubts.collect::<Option<Vec<_>>>().map(|all| all.first().copied().unwrap_or(&hope).clone());
        }
        boot
    }

    fn new(plan: &'a Plan<'a>, supposed: &'a [(String, Variable)]) -> Self {
        Self {
            plan,
            supposed,
            rows: Vec::with_capacity(plan.rows.count()),
            progress: vec![Progress::default(); plan.rows.count()],
            services: Vec::new(),
            claims: Claims::default(),
            presets: Vec::new(),
            open: Vec::new(),
            asked: RefCell::default(),
            assumed: BTreeSet::new(),
            takes_unset: false,
            scope: None,
            never: BTreeSet::new(),
            ids: HashMap::default(),
            waiters: Vec::new(),
            waiting_for: HashMap::default(),
            queues: Default::default(),
            newcomers: VecDeque::new(),
            hopes: true,
        }
    }

    /// A fresh start that keeps what this one has learnt, and its numbering of services.
    fn again(self, hopes: bool) -> Self {
        let services = self.services.into_iter().map(|old| Service::new(old.name, old.realm)).collect();
        let (ids, never, claims) = (self.ids, self.never, self.claims.again());
        Self { services, ids, never, claims, hopes, ..Self::new(self.plan, self.supposed) }
    }

    fn pass(&mut self) {
        let plan = self.plan;
        for name in plan.loader.release.rules.launcher_services {
            let id = self.intern(name, Realm::Root);
            self.raise(id, Presence::Up, Some(Holder::Launcher), 0);
        }
        for (id, row) in plan.rows.iter() {
            let outline =
                self.outline(id, State::Absent(row.parent.map_or(Absence::NoTree, Absence::NotMounted)));
            self.rows.push(outline);
        }
        self.list_offers();
        if self.early_halt().is_some() {
            return self.rows.iter_mut().for_each(|row| row.state = State::Absent(Absence::NoTree));
        }
        let unseen =
            plan.composition.unseen_layers().map(|(_, layer)| plan.loader.launch.name_of(&layer.label));
        let doubt = |name| Doubt::new(None, DoubtKind::Files, format!("`{name}` was not loaded"));
        self.open.extend(unseen.take(1).map(doubt));
        self.take_outside();
        if !matches!(plan.carried.part, Part::Preset(_)) {
            self.mount(&plan.top);
        }
        self.mount_presets();
        self.recheck_switches();
        self.list_offers();
    }

    /// Creates these rows, and goes on until nothing more can start.
    pub fn mount(&mut self, rows: &[RowId]) {
        rows.iter().for_each(|&row| self.create(row));
        loop {
            while let Some((next, may_yield)) = self.next() {
                self.wake(next, may_yield);
            }
            if !self.hopes || !self.hope() {
                return;
            }
        }
    }

    /// The waiter whose turn it is, and whether it may yield that to rows that go on.
    fn next(&mut self) -> Option<(usize, bool)> {
        let sure = self.queues[0].pop_front().map(|at| (at, !self.plan.carried.kept.is_empty()));
        sure.or_else(|| Some((self.newcomers.pop_front().or_else(|| self.queues[1].pop_front())?, false)))
    }

    pub fn intern(&mut self, name: &str, realm: Realm) -> ServiceId {
        *self.ids.entry((name.into(), realm)).or_insert_with_key(|(name, realm)| {
            self.services.push(Service::new(name.clone(), realm.clone()));
            self.services.len() - 1
        })
    }

    /// The service that `name` means to `row`.
    pub fn service_of(&mut self, row: RowId, name: &str) -> ServiceId {
        self.intern(name, self.plan.realm(row, name))
    }

    pub fn find(&self, row: RowId, name: &str) -> Option<ServiceId> {
        self.ids.get(&(name.into(), self.plan.realm(row, name))).copied()
    }

    pub fn wait(&mut self, row: RowId, needs: Vec<ServiceId>, part: Option<(ServiceId, Option<Rc<Doubt>>)>) {
        let (id, mut lacks) = (self.waiters.len(), [0, 0]);
        for &need in &needs {
            let lacking = self.services[need].presence.lacks();
            (0..2).for_each(|level| lacks[level] += lacking[level]);
            self.waiting_for.entry(need).or_default().push(id);
        }
        if let Some(level) = lacks.iter().position(|&count| count == 0) {
            // A doubtful row has its turn after all sure ones.
            self.queues[level.max(usize::from(self.progress[row].risk.is_some()))].push_back(id);
        }
        self.waiters.push(Waiter { row, part, needs, lacks, is_done: false });
    }

    /// Makes a service more present than it was, and queues what that frees.
    pub fn raise(&mut self, id: ServiceId, presence: Presence, provider: Option<Holder>, wave: u32) {
        let service = &mut self.services[id];
        let (before, after) = (service.presence.lacks(), presence.lacks());
        if after >= before || service.realm == Realm::Void {
            return;
        }
        (service.presence, service.provider, service.wave) = (presence, provider, wave);
        for &at in self.waiting_for.get(&id).into_iter().flatten() {
            let waiter = &mut self.waiters[at];
            if waiter.is_done || self.plan.rows[waiter.row].preset != self.scope {
                continue;
            }
            (0..2).for_each(|level| waiter.lacks[level] -= before[level] - after[level]);
            if let Some(level) = waiter.lacks.iter().position(|&count| count == 0) {
                self.queues[level.max(usize::from(self.progress[waiter.row].risk.is_some()))].push_back(at);
            }
        }
    }

    fn wake(&mut self, at: usize, may_yield: bool) {
        let Waiter { row, part, is_done: false, .. } = &self.waiters[at] else { return };
        let resumed = part.is_none().then(|| self.resume(*row));
        if may_yield && matches!(resumed, Some(None)) {
            return self.newcomers.push_back(at);
        }
        let waiter = &mut self.waiters[at];
        waiter.is_done = true;
        let (row, part, needs) = (waiter.row, waiter.part.take(), std::mem::take(&mut waiter.needs));
        let doubt = needs.iter().find_map(|&need| self.services[need].presence.doubt()).cloned();
        let wave = needs.iter().map(|&need| self.services[need].wave).max().unwrap_or(0);
        match part {
            Some((service, own)) => self.provide_from_part(row, service, &needs, own.or(doubt), wave),
            None => {
                self.risk(row, doubt, Could::STALL);
                if let Some(state) = self.seen_stalled(row) {
                    return self.conclude(row, state);
                }
                self.progress[row].turn = self.claims.next_turn();
                self.start(row, wave, resumed.flatten());
            }
        }
    }

    /// Lets the plugins that could not be read provide what is still missing. Says whether that was anything.
    fn hope(&mut self) -> bool {
        let is_waited_for = |id: &ServiceId| {
            let was_missing = |&at: &usize| {
                let name = &*self.services[*id].name;
                matches!(self.seen(self.waiters[at].row), Some(Seen::Pending(all)) if all.iter().any(|it| it == name))
            };
            self.services[*id].presence == Presence::Down
                && self.waiting_for.get(id).is_some_and(|waiters| !waiters.iter().any(was_missing))
        };
        let hoped = |id: ServiceId| {
            let Service { name, realm, .. } = &self.services[id];
            let could_provide = |doubt: &&Rc<Doubt>| match doubt.row {
                Some(row) => {
                    let preset = self.plan.rows[row].preset;
                    (preset.is_none() || (preset == self.scope && *realm != Realm::Root))
                        && self.plan.realm(row, name) == *realm
                        && self.rows[row].needs.iter().all(|need| need.service != id)
                }
                None => *realm == Realm::Root,
            };
            Some((
                id,
                self.open
                    .iter()
                    .take(limits::OPEN_PLUGINS)
                    .find(could_provide)
                    .filter(|_| *realm != Realm::Void)?
                    .clone(),
            ))
        };
        let hoped: Vec<_> = (0..self.services.len())
            .filter(|_| !self.open.is_empty())
            .filter(is_waited_for)
            .filter_map(hoped)
            .collect();
        for (id, doubt) in &hoped {
            let wave = doubt.row.and_then(|row| self.rows[row].wave).map_or(0, |wave| wave + 1);
            self.raise(*id, Presence::Maybe(doubt.clone()), None, wave);
        }
        !hoped.is_empty()
    }

    /// Notes that, because of `doubt`, the row may also come to these ends.
    pub fn risk(&mut self, row: RowId, doubt: Option<Rc<Doubt>>, could: Could) {
        let Some(doubt) = doubt else { return };
        // A row that was created is not off, and one that runs has not stalled.
        let is_ruled_out = match self.seen(row) {
            Some(Seen::Active) => true,
            Some(Seen::Pending(_) | Seen::Failed(_) | Seen::Threw(_)) => could == Could::BE_OFF,
            _ => false,
        };
        if is_ruled_out {
            return self.rows[row].is_observed = true;
        }
        let risk = self.progress[row].risk.get_or_insert(Uncertain { doubt, could, condition: None });
        risk.could = risk.could | could;
    }

    /// Gives the row the state that it has unless one of its risks comes true.
    pub fn conclude(&mut self, row: RowId, state: State) {
        self.rows[row].state = match self.progress[row].risk.clone() {
            Some(risk) => State::Unknown(Uncertain { could: risk.could | state.could(), ..risk }),
            None => state,
        };
    }

    fn list_offers(&mut self) {
        self.services.iter_mut().for_each(|service| service.offered_by.clear());
        for (id, row) in self.rows.iter().enumerate() {
            row.offers.iter().for_each(|&service| self.services[service].offered_by.push(id));
        }
    }
}
