//! From a wall of waiting rows back to the few things that they wait because of.

use std::collections::VecDeque;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::run::Run;
use super::{Absence, Doubt, Off, Presence, ServiceId, State};
use crate::compose::RowId;

/// A position in [`Boot::causes`](super::Boot::causes).
pub type CauseId = usize;

#[derive(Clone, Debug)]
pub struct Cause {
    pub root: Root,
    /// The services that are missing because of it directly.
    pub services: Vec<ServiceId>,
    /// The rows that wait because of it, nearest first. One that waits for two reasons is with the nearer,
    /// unless it needs one of `services` itself.
    pub victims: Vec<RowId>,
    /// A required row that does not start because of it.
    pub stops: Option<RowId>,
    /// The plugin that may provide `services` after all, since its code could not be read.
    pub unless: Option<Rc<Doubt>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    Failed(RowId),
    /// This row provides the services, or holds a row that does, and is disabled.
    Off(RowId),
    /// The provider is never created: a later row has its id, or the row around it mounts nothing.
    Absent(RowId),
    /// This row provides the services in another realm.
    Isolated(RowId),
    /// No row provides them. This row is the first to need them.
    Unprovided(RowId),
    /// Each of these rows waits for the next, and the last for the first.
    Cycle(Vec<RowId>),
}

/// What a missing service hangs on.
#[derive(Clone)]
enum Source {
    Root(Root),
    /// A row that waits itself.
    Row(RowId),
    /// A service that a nested part of the provider waits for.
    Gate(RowId, ServiceId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stuck {
    Row(RowId),
    Service(ServiceId),
}

#[derive(Default)]
struct Tracing {
    causes: Vec<Cause>,
    by_root: HashMap<Root, CauseId>,
    sources: HashMap<ServiceId, Source>,
    /// What hangs on each.
    below: HashMap<Stuck, Vec<Stuck>>,
    blamed: HashMap<Stuck, CauseId>,
}

impl Run<'_> {
    /// Finds the causes, and notes on each stalled row which one reaches it.
    pub fn trace(&mut self) -> Vec<Cause> {
        let (mut tracing, mut queue) = (Tracing::default(), VecDeque::new());
        let rows_in = |test: fn(&State) -> bool| -> Vec<_> {
            (0..self.rows.len()).filter(|&row| test(&self.rows[row].state)).collect()
        };
        let pending = rows_in(|state| matches!(state, State::Pending));
        for row in rows_in(|state| matches!(state, State::Failed(_))) {
            self.rows[row].cause = Some(tracing.cause(Root::Failed(row)));
        }
        let mut offered = HashMap::default();
        for service in self.services.iter().rev().filter(|_| !pending.is_empty()) {
            let runs =
                |row: &&RowId| !matches!(self.rows[**row].state, State::Disabled(_) | State::Absent(_));
            offered.extend(service.offered_by.iter().find(runs).map(|&row| (service.name.clone(), row)));
        }
        for &row in &pending {
            let mut wanted: Vec<_> = self.lacking(row).map(|service| (Stuck::Row(row), service)).collect();
            wanted.reverse();
            while let Some((waiter, service)) = wanted.pop() {
                let stuck = Stuck::Service(service);
                tracing.below.entry(stuck).or_default().push(waiter);
                if tracing.sources.contains_key(&service) {
                    continue;
                }
                let elsewhere = offered.get(&self.services[service].name).copied();
                let source = self.source(service, row, elsewhere);
                match source.clone() {
                    Source::Root(root) => {
                        let cause = tracing.cause(root);
                        tracing.causes[cause].services.push(service);
                        queue.push_back((stuck, cause, None));
                    }
                    Source::Row(provider) => {
                        tracing.below.entry(Stuck::Row(provider)).or_default().push(stuck)
                    }
                    Source::Gate(_, gate) => wanted.push((stuck, gate)),
                }
                tracing.sources.insert(service, source);
            }
        }
        self.spread(&mut tracing, queue);
        for &row in &pending {
            if let Some(cycle) = self.rows[row].cause.is_none().then(|| self.cycle(&tracing, row)).flatten() {
                let (rows, services): (Vec<_>, Vec<_>) = cycle.into_iter().unzip();
                let cause = tracing.cause(Root::Cycle(rows));
                tracing.causes[cause].services = services.clone();
                self.spread(
                    &mut tracing,
                    services.into_iter().map(|id| (Stuck::Service(id), cause, None)).collect(),
                );
            }
        }
        self.add_direct_victims(&mut tracing);
        self.mark_fatal(&mut tracing);
        tracing.causes
    }

    fn lacking(&self, row: RowId) -> impl Iterator<Item = ServiceId> {
        self.rows[row]
            .needs
            .iter()
            .map(|need| need.service)
            .filter(|&id| self.services[id].presence == Presence::Down)
    }

    fn source(&self, id: ServiceId, waiter: RowId, elsewhere: Option<RowId>) -> Source {
        let (service, rows) = (&self.services[id], self.plan.rows);
        let is_in_sight =
            |row: &RowId| rows[*row].preset.is_none_or(|preset| rows[waiter].preset == Some(preset));
        let gate = service.gates.iter().copied().find(|&gate| self.services[gate].presence == Presence::Down);
        // The provider that comes closest to running explains most, and then the one that was changed last.
        let ranked = service.offered_by.iter().copied().filter(is_in_sight).filter_map(|mut row| {
            while let State::Absent(Absence::NotMounted(parent)) = self.rows[row].state {
                if self.rows[parent].state.could().start {
                    break;
                }
                row = parent;
            }
            Some(match &self.rows[row].state {
                State::Failed(_) => ((3, 0), Source::Root(Root::Failed(row))),
                State::Pending => ((if row == waiter { 0 } else { 2 }, 0), Source::Row(row)),
                State::Disabled(Off::Switch { row, written }) => {
                    ((1, written.step), Source::Root(Root::Off(*row)))
                }
                State::Disabled(_) => ((2, 0), Source::Root(Root::Off(row))),
                State::Absent(_) => ((1, rows[row].object.step), Source::Root(Root::Absent(row))),
                State::Active | State::Unknown(_) => ((2, 0), Source::Gate(row, gate?)),
            })
        });
        let best = ranked.max_by_key(|(rank, _)| *rank);
        let elsewhere = elsewhere.filter(|row| !service.offered_by.contains(row) || !is_in_sight(row));
        match (best, elsewhere) {
            (_, Some(row)) if service.realm == super::Realm::Void => Source::Root(Root::Isolated(row)),
            (Some((_, source)), _) => source,
            (None, Some(row)) => Source::Root(Root::Isolated(row)),
            (None, None) => Source::Root(Root::Unprovided(waiter)),
        }
    }

    /// Blames all that hangs on the queued, each on the nearest cause.
    fn spread(&mut self, tracing: &mut Tracing, mut queue: VecDeque<(Stuck, CauseId, Option<ServiceId>)>) {
        while let Some((stuck, cause, via)) = queue.pop_front() {
            if tracing.blamed.contains_key(&stuck) {
                continue;
            }
            tracing.blamed.insert(stuck, cause);
            let through = match stuck {
                Stuck::Service(service) => Some(service),
                Stuck::Row(row) => {
                    (self.rows[row].cause, self.rows[row].via) = (Some(cause), via);
                    tracing.causes[cause].victims.push(row);
                    None
                }
            };
            queue.extend(tracing.below.get(&stuck).into_iter().flatten().map(|&next| (next, cause, through)));
        }
    }

    /// The cycle that `row` is in or waits behind: each of its rows with the service that it waits for.
    fn cycle(&self, tracing: &Tracing, mut row: RowId) -> Option<Vec<(RowId, ServiceId)>> {
        let (mut path, mut seen) = (Vec::new(), HashMap::default());
        let mut service = self.lacking(row).next()?;
        loop {
            if let Some(start) = seen.insert(service, path.len()) {
                path[start] = (row, service);
                return Some(path.split_off(start));
            }
            path.push((row, service));
            (row, service) = match tracing.sources.get(&service)? {
                Source::Row(row) => (*row, self.lacking(*row).next()?),
                Source::Gate(row, gate) => (*row, *gate),
                Source::Root(_) => return None,
            };
        }
    }

    fn add_direct_victims(&self, tracing: &mut Tracing) {
        for (id, cause) in tracing.causes.iter_mut().enumerate() {
            let waiters =
                cause.services.iter().filter_map(|&service| tracing.below.get(&Stuck::Service(service)));
            let mut seen = HashSet::default();
            let others = waiters.flatten().filter_map(|waiter| match *waiter {
                Stuck::Row(row) if self.rows[row].cause != Some(id) && seen.insert(row) => Some(row),
                _ => None,
            });
            cause.victims.extend(others.collect::<Vec<_>>());
        }
    }

    /// Walks up from each required row that stalls, to every cause that it hangs on.
    fn mark_fatal(&self, tracing: &mut Tracing) {
        let mut seen = HashSet::default();
        for required in
            (0..self.rows.len()).filter(|&row| self.rows[row].cause.is_some() && self.is_required(row))
        {
            let mut stack = vec![Stuck::Row(required)];
            while let Some(stuck) = stack.pop() {
                let cause = match stuck {
                    _ if !seen.insert(stuck) => None,
                    Stuck::Row(row) => {
                        stack.extend(
                            self.lacking(row).filter(|_| self.rows[row].via.is_some()).map(Stuck::Service),
                        );
                        self.rows[row].cause
                    }
                    Stuck::Service(service) => {
                        stack.extend(tracing.sources.get(&service).and_then(|source| match *source {
                            Source::Row(row) => Some(Stuck::Row(row)),
                            Source::Gate(_, gate) => Some(Stuck::Service(gate)),
                            Source::Root(_) => None,
                        }));
                        tracing.blamed.get(&stuck).copied()
                    }
                };
                if let Some(cause) = cause {
                    tracing.causes[cause].stops.get_or_insert(required);
                }
            }
        }
    }
}

impl Tracing {
    fn cause(&mut self, root: Root) -> CauseId {
        *self.by_root.entry(root).or_insert_with_key(|root| {
            let (services, victims) = (Vec::new(), Vec::new());
            self.causes.push(Cause { root: root.clone(), services, victims, stops: None, unless: None });
            self.causes.len() - 1
        })
    }
}
