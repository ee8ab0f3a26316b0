//! Services, each a name in a realm, and the graph that they make with the rows.

use std::rc::Rc;

use petgraph::graph::{DiGraph, NodeIndex};

use super::{Boot, Could, Doubt, Holder, Load};
use crate::compose::{RowId, Rows};
use crate::yaml::Value;

/// A position in [`Boot::services`].
pub type ServiceId = usize;

#[derive(Clone, Debug)]
pub struct Service {
    pub name: Rc<str>,
    pub realm: Realm,
    pub presence: Presence,
    /// Who provides it, or may. Of two rows in a race, this is the first.
    pub provider: Option<Holder>,
    /// Every row that would provide it if it ran.
    pub offered_by: Vec<RowId>,
    /// The services that its provider waits for before providing it, though the provider itself has started.
    pub gates: Vec<ServiceId>,
    /// The first wave whose rows can use it.
    pub wave: u32,
    /// Changes whenever it is provided anew.
    pub load: Load,
}

impl Service {
    /// The row that provides it, or may.
    pub fn row(&self) -> Option<RowId> {
        if let Some(Holder::Row(row)) = self.provider { Some(row) } else { None }
    }

    pub(super) fn new(name: Rc<str>, realm: Realm) -> Self {
        Self {
            name,
            realm,
            presence: Presence::Down,
            provider: None,
            offered_by: Vec::new(),
            gates: Vec::new(),
            wave: 0,
            load: 0,
        }
    }
}

/// Where a service can be seen. There is no fallback from one realm to another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Realm {
    Root,
    /// `isolate: {name: true}` on this row, which shares it with the rows that it holds.
    Private(RowId),
    /// `isolate: {name: label}`, shared by all rows with that label.
    Shared(Rc<str>),
    /// `isolate: {name: false}`, which hides the root's service and leaves nothing to find.
    Void,
}

impl Realm {
    /// The realm that a value in the `isolate` of `row` stands for.
    pub fn of(row: RowId, value: &Value) -> Self {
        match value {
            Value::Bool(true) => Self::Private(row),
            label if label.is_truthy() => Self::Shared(label.to_js_string().into()),
            _ => Self::Void,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Presence {
    Up,
    Maybe(Rc<Doubt>),
    Down,
}

impl Presence {
    pub fn doubt(&self) -> Option<&Rc<Doubt>> {
        if let Self::Maybe(doubt) = self { Some(doubt) } else { None }
    }

    /// As counts: whether it is not up, and whether it is down.
    pub(super) fn lacks(&self) -> [usize; 2] {
        [*self != Self::Up, *self == Self::Down].map(usize::from)
    }
}

/// Edges run the way that activation does: from provider to service to consumer.
pub type Graph = DiGraph<Node, Edge>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Row(RowId),
    Service(ServiceId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    /// From a row to a service that it provides, or would if it ran.
    Offers,
    /// From a service to a row that cannot start without it.
    Needs,
    /// From a service to a row of which only a part waits for it.
    Uses,
    /// From a group, an include or a preset to one of its rows.
    Holds,
}

impl Boot {
    /// All rows and services, whatever their state. [`Boot::index_of`] finds a node in it.
    pub fn graph(&self, rows: &Rows) -> Graph {
        let mut graph = Graph::new();
        for node in (0..self.rows.len()).map(Node::Row).chain((0..self.services.len()).map(Node::Service)) {
            graph.add_node(node);
        }
        let service = |id: ServiceId| self.index_of(Node::Service(id));
        for (id, row) in self.rows.iter().enumerate() {
            let own = NodeIndex::new(id);
            let holds = rows[id].parent.map(|parent| (NodeIndex::new(parent), own, Edge::Holds));
            let offers = row.offers.iter().map(|&id| (own, service(id), Edge::Offers));
            let needs = row.needs.iter().map(|need| (service(need.service), own, Edge::Needs));
            let uses = row.uses.iter().map(|&id| (service(id), own, Edge::Uses));
            for (from, to, edge) in offers.chain(needs).chain(uses).chain(holds) {
                graph.add_edge(from, to, edge);
            }
        }
        graph
    }

    pub fn index_of(&self, node: Node) -> NodeIndex {
        NodeIndex::new(match node {
            Node::Row(row) => row,
            Node::Service(service) => self.rows.len() + service,
        })
    }

    /// The services that `row` needs and that are not surely there.
    pub fn missing(&self, row: RowId) -> impl Iterator<Item = ServiceId> {
        let needs = self.rows[row].needs.iter().map(|need| need.service);
        needs.filter(|&service| self.services[service].presence != Presence::Up)
    }

    /// How its cause reaches a waiting row: each row on the way with the service that it waits for, `row` last.
    pub fn chain(&self, row: RowId) -> Vec<(RowId, ServiceId)> {
        let step = |row: RowId| Some((row, self.rows[row].via?));
        let root = self.rows[row].cause.map_or(&[][..], |cause| &self.causes[cause].services);
        let before = |&(later, service): &(RowId, ServiceId)| {
            if root.contains(&service) {
                return None;
            }
            let Service { offered_by, gates, .. } = &self.services[service];
            let mut providers =
                offered_by.iter().chain(gates.iter().flat_map(|&gate| &self.services[gate].offered_by));
            providers.find_map(|&it| {
                step(it).filter(|_| it != later && self.rows[it].cause == self.rows[row].cause)
            })
        };
        let mut seen = foldhash::HashSet::default();
        let mut chain: Vec<_> =
            std::iter::successors(step(row), before).take_while(|(row, _)| seen.insert(*row)).collect();
        chain.reverse();
        chain
    }

    /// The row that provides a service of the root realm, or may.
    pub fn provider_of(&self, name: &str) -> Option<RowId> {
        self.services.iter().find(|it| *it.name == *name && it.realm == Realm::Root)?.row()
    }

    /// The rows that are on and that wait for a service, as a whole or in part.
    pub fn consumers(&self, id: ServiceId) -> impl Iterator<Item = RowId> {
        (0..self.rows.len()).filter(move |&row| {
            let own = &self.rows[row];
            own.state.could() != Could::BE_OFF
                && (own.uses.contains(&id) || own.needs.iter().any(|need| need.service == id))
        })
    }

    /// The services that `row` surely provides.
    pub fn provided(&self, row: RowId) -> impl Iterator<Item = ServiceId> {
        self.rows[row].offers.iter().copied().filter(move |&service| {
            let Service { presence, provider, .. } = &self.services[service];
            *presence == Presence::Up && *provider == Some(Holder::Row(row))
        })
    }
}
