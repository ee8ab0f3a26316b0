//! Which rows and services a question is about.

use std::collections::BTreeSet;

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::{Focus, Question, Scope, Trace};
use crate::boot::{Edge, Graph, Node, Presence, Root, State};
use crate::compose::{Nesting, RowId};
use crate::inspect::Inspection;
use crate::limits;

/// Rows drawn around one node or behind one cause. More would shrink the labels past reading.
const NEAREST: usize = 16;

pub type Nodes = BTreeSet<NodeIndex>;

pub struct Selection {
    pub graph: Graph,
    pub scope: Scope,
    pub focus: Option<NodeIndex>,
    pub shown: Nodes,
    /// The traced paths, or the matches of the search.
    pub lit: Nodes,
    /// How many rows the scope has that are not shown.
    pub omitted: usize,
}

struct Selector<'a> {
    inspection: &'a Inspection<'a>,
    graph: &'a Graph,
    /// The one preset whose rows are drawn.
    preset: Option<RowId>,
    omitted: Nodes,
}

pub fn select(inspection: &Inspection, question: &Question) -> Selection {
    let (rows, boot) = (&inspection.composition.rows, &inspection.boot);
    let graph = boot.graph(rows);
    let focus = match &question.focus {
        Some(Focus::Row(address)) => rows.at(address).map(Node::Row),
        Some(Focus::Service(name)) => {
            boot.services.iter().position(|it| *it.name == **name).map(Node::Service)
        }
        None => None,
    };
    let preset = match focus {
        Some(Node::Row(row)) => rows[row].preset.or((rows[row].nesting == Nesting::Preset).then_some(row)),
        _ => None,
    };
    let mut selector = Selector { inspection, graph: &graph, preset, omitted: Nodes::new() };
    let needle = question.search.trim().to_lowercase();
    let is_filtered = question.layer.is_some() || question.state.is_some();
    let problem = selector.problem();
    let scope = match question.scope {
        Some(Scope::Problem) if problem.is_empty() => Scope::Near,
        Some(scope) => scope,
        None if is_filtered => Scope::Whole,
        None if focus.is_none() && !problem.is_empty() => Scope::Problem,
        None => Scope::Near,
    };
    if scope != Scope::Problem {
        selector.omitted.clear();
    }
    let focus = focus.map(|node| boot.index_of(node));
    let focus =
        focus.or_else(|| selector.busiest_row().filter(|_| scope == Scope::Near && needle.is_empty()));
    let mut lit =
        focus.zip(question.trace).map(|(focus, trace)| selector.trace(focus, trace)).unwrap_or_default();
    let mut shown = match scope {
        Scope::Problem => problem,
        Scope::Near => focus.map(|focus| selector.near(focus)).unwrap_or_default(),
        Scope::Whole => selector.whole(),
    };
    if !needle.is_empty() {
        lit = selector.matches(&needle);
        if scope != Scope::Whole {
            selector.omitted.clear();
            shown = lit.iter().flat_map(|&node| selector.around(node)).collect();
        }
    }
    shown.extend(&lit);
    if is_filtered {
        shown = selector.filter(&shown, question);
    }
    let mut omitted = selector.omitted;
    omitted.extend(shown.iter().skip(limits::GRAPH_NODES));
    shown = shown.into_iter().take(limits::GRAPH_NODES).collect();
    let omitted = omitted.difference(&shown).filter(|&&node| matches!(graph[node], Node::Row(_))).count();
    Selection { graph, scope, focus, shown, lit, omitted }
}

impl Selector<'_> {
    /// A preset's rows repeat the host's, so only those of the preset in focus are drawn.
    fn is_drawable(&self, node: NodeIndex) -> bool {
        match self.graph[node] {
            Node::Row(row) => {
                self.inspection.composition.rows[row].preset.is_none_or(|it| Some(it) == self.preset)
            }
            Node::Service(_) => true,
        }
    }

    fn neighbours(&self, node: NodeIndex, direction: Direction) -> Nodes {
        self.graph.neighbors_directed(node, direction).filter(|&other| self.is_drawable(other)).collect()
    }

    fn around(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        self.graph.neighbors_undirected(node).filter(|&other| self.is_drawable(other)).chain([node])
    }

    fn rows(&self) -> impl Iterator<Item = NodeIndex> {
        (0..self.inspection.boot.rows.len()).map(NodeIndex::new).filter(|&node| self.is_drawable(node))
    }

    fn busiest_row(&self) -> Option<NodeIndex> {
        let needs = |&node: &NodeIndex| {
            self.graph.edges_directed(node, Incoming).filter(|it| *it.weight() == Edge::Needs).count()
        };
        self.rows().max_by_key(needs)
    }

    /// Every row, and every service that one of them asks for.
    fn whole(&self) -> Nodes {
        self.rows().flat_map(|row| self.neighbours(row, Incoming).into_iter().chain([row])).collect()
    }

    fn near(&mut self, focus: NodeIndex) -> Nodes {
        let mut shown = Nodes::from([focus]);
        for direction in [Incoming, Outgoing] {
            for next in self.neighbours(focus, direction) {
                if matches!(self.graph[next], Node::Service(_)) {
                    let rows = self.neighbours(next, direction);
                    shown.extend(rows.iter().take(NEAREST).chain([&next]));
                    self.omitted.extend(rows);
                } else {
                    shown.insert(next);
                }
            }
        }
        shown
    }

    fn problem(&mut self) -> Nodes {
        let boot = &self.inspection.boot;
        let mut shown = Vec::new();
        for cause in &boot.causes {
            let roots = match &cause.root {
                Root::Cycle(rows) => &rows[..],
                Root::Failed(row)
                | Root::Off(row)
                | Root::Absent(row)
                | Root::Isolated(row)
                | Root::Unprovided(row) => std::slice::from_ref(row),
            };
            let victims = cause.victims.iter().copied().filter(|&row| self.is_drawable(NodeIndex::new(row)));
            let mut rows: Vec<_> = roots.iter().copied().chain(victims.take(NEAREST)).collect();
            // The required row that stops DSH is shown however far down it is, with the chain that leads to it.
            let upstream = |&row: &RowId| boot.services[boot.rows[row].via?].offered_by.first().copied();
            rows.extend(std::iter::successors(cause.stops, upstream).take(NEAREST));
            shown.extend(
                rows.iter()
                    .filter_map(|&row| boot.rows[row].via)
                    .chain(cause.services.clone())
                    .map(Node::Service),
            );
            shown.extend(rows.into_iter().map(Node::Row));
            let all =
                cause.victims.iter().map(|&row| NodeIndex::new(row)).filter(|&row| self.is_drawable(row));
            self.omitted.extend(all.collect::<Vec<_>>());
        }
        shown.into_iter().map(|node| boot.index_of(node)).collect()
    }

    fn trace(&self, focus: NodeIndex, trace: Trace) -> Nodes {
        let boot = &self.inspection.boot;
        let is_stuck = |node: NodeIndex| match self.graph[node] {
            Node::Row(row) => !matches!(boot.rows[row].state, State::Active),
            Node::Service(service) => boot.services[service].presence != Presence::Up,
        };
        let waits = |node: NodeIndex| match self.graph[node] {
            Node::Row(row) => matches!(boot.rows[row].state, State::Pending),
            Node::Service(_) => is_stuck(node),
        };
        let is_why = trace == Trace::Needs && waits(focus);
        let direction = if trace == Trace::Needs { Incoming } else { Outgoing };
        let (mut lit, mut stack) = (Nodes::from([focus]), vec![focus]);
        while let Some(node) = stack.pop() {
            for edge in self.graph.edges_directed(node, direction).filter(|edge| *edge.weight() != Edge::Uses)
            {
                let next = if direction == Incoming { edge.source() } else { edge.target() };
                let is_on_path = self.is_drawable(next) && (!is_why || (waits(node) && is_stuck(next)));
                if is_on_path && lit.insert(next) {
                    stack.push(next);
                }
            }
        }
        lit
    }

    fn matches(&self, needle: &str) -> Nodes {
        let (rows, boot) = (&self.inspection.composition.rows, &self.inspection.boot);
        let has = |text: &str| text.to_lowercase().contains(needle);
        let is_match = |&node: &NodeIndex| match self.graph[node] {
            Node::Row(row) => {
                self.is_drawable(node)
                    && [&rows[row].id, &rows[row].name].into_iter().flatten().any(|it| has(it))
            }
            Node::Service(service) => has(&boot.services[service].name) && self.around(node).count() > 1,
        };
        self.graph.node_indices().filter(is_match).collect()
    }

    /// The rows of `shown` that pass, and the services of `shown` that they touch.
    fn filter(&self, shown: &Nodes, question: &Question) -> Nodes {
        let inspection = self.inspection;
        let passes = |&&node: &&NodeIndex| match self.graph[node] {
            Node::Row(row) => {
                question.state.is_none_or(|state| inspection.row_state(row) == state)
                    && question.layer.is_none_or(|layer| {
                        inspection
                            .layers_of(&inspection.composition.rows[row].object, crate::compose::END)
                            .contains(&layer)
                    })
            }
            Node::Service(_) => false,
        };
        let is_kept = |row: NodeIndex, other: NodeIndex| {
            other == row || (shown.contains(&other) && matches!(self.graph[other], Node::Service(_)))
        };
        shown
            .iter()
            .filter(passes)
            .flat_map(|&row| self.around(row).filter(move |&other| is_kept(row, other)))
            .collect()
    }
}
