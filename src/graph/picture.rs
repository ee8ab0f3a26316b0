//! The selected nodes as boxes and arrows, folded where asked.

use foldhash::{HashMap, HashSet};
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use serde::{Deserialize, Serialize};

use super::select::{Selection, select};
use super::{Fold, Question, Scope};
use crate::boot::{Edge, Holder, Node, Presence, Realm};
use crate::compose::{LayerId, Nesting, RowId};
use crate::inspect::{Inspection, RowState};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Picture {
    pub scope: Scope,
    pub nodes: Vec<Shape>,
    pub edges: Vec<Arrow>,
    /// How many rows of the scope were left out to keep it readable.
    pub omitted: usize,
    /// How many waves activation takes.
    pub waves: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Shape {
    pub kind: ShapeKind,
    /// A row's or a group's address, a service's name, or a layer's position.
    pub name: String,
    pub label: String,
    /// A row's module, or who provides a service.
    pub detail: String,
    /// A service is `active` while it is there, and `pending` if it never is.
    pub state: RowState,
    pub wave: Option<u32>,
    #[serde(skip)]
    pub is_focus: bool,
    #[serde(skip)]
    pub is_lit: bool,
    /// It is off the traced path, or its wave has not come yet.
    #[serde(skip)]
    pub is_faint: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ShapeKind {
    Row,
    Service,
    Layer,
    Group,
}

/// From provider to service, or from service to consumer, by positions in [`Picture::nodes`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    /// `offers`, `needs`, `uses` (only a part of the row waits) or `holds` (from a group to its row).
    pub kind: &'static str,
}

/// What stands for a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stand {
    Itself(NodeIndex),
    Layer(LayerId),
    Group(RowId),
}

impl Inspection<'_> {
    pub fn picture(&self, question: &Question) -> Picture {
        let selection = select(self, question);
        let Selection { graph, shown, lit, .. } = &selection;
        let mut positions = HashMap::default();
        let mut members: Vec<(Stand, Vec<NodeIndex>)> = Vec::new();
        let mut position_of = HashMap::default();
        for &node in shown {
            let stand = self.stand(&selection, node, question.fold);
            let position = *positions.entry(stand).or_insert_with(|| {
                members.push((stand, Vec::new()));
                members.len() - 1
            });
            members[position].1.push(node);
            position_of.insert(node, position);
        }
        let shape = |(stand, members): &(Stand, Vec<NodeIndex>)| {
            let mut shape = self.shape(&selection, *stand, members);
            shape.is_focus = selection.focus.is_some_and(|focus| members.contains(&focus));
            shape.is_lit = members.iter().any(|node| lit.contains(node));
            shape.is_faint = !lit.is_empty() && !shape.is_lit;
            if let Some(now) = question.wave {
                shape.is_lit = shape.wave == Some(now);
                shape.is_faint = shape.wave.is_none_or(|wave| wave > now);
            }
            shape
        };
        let mut seen = HashSet::default();
        let edges = graph.edge_references().filter_map(|edge| {
            let (&from, &to) = (position_of.get(&edge.source())?, position_of.get(&edge.target())?);
            let kind = match edge.weight() {
                Edge::Offers => "offers",
                Edge::Needs => "needs",
                Edge::Uses => "uses",
                Edge::Holds => "holds",
            };
            (from != to && seen.insert((from, to))).then_some(Arrow { from, to, kind })
        });
        Picture {
            scope: selection.scope,
            edges: edges.collect(),
            nodes: members.iter().map(shape).collect(),
            omitted: selection.omitted,
            waves: self.boot.rows.iter().filter_map(|row| row.wave).max().map_or(0, |last| last + 1),
        }
    }

    /// The focus is never folded away. A service goes into a fold that has all of its rows.
    fn stand(&self, selection: &Selection, node: NodeIndex, fold: Option<Fold>) -> Stand {
        let (rows, own) = (&self.composition.rows, Stand::Itself(node));
        match (selection.graph[node], fold.filter(|_| selection.focus != Some(node))) {
            (_, None) => own,
            (Node::Row(row), Some(Fold::Bundle)) => {
                Stand::Layer(self.composition.tree.patches[rows[row].object.step].layer)
            }
            (Node::Row(row), Some(Fold::Group)) => {
                let holders = [row].into_iter().chain(rows.ancestors(row));
                holders
                    .filter(|&holder| rows[holder].nesting != Nesting::None)
                    .last()
                    .map_or(own, Stand::Group)
            }
            (Node::Service(_), fold) => {
                let rows =
                    selection.graph.neighbors_undirected(node).filter(|row| selection.shown.contains(row));
                let mut stands = rows.map(|row| self.stand(selection, row, fold));
                let first = stands.next().filter(|first| !matches!(first, Stand::Itself(_)));
                first.filter(|first| stands.all(|other| other == *first)).unwrap_or(own)
            }
        }
    }

    fn shape(&self, selection: &Selection, stand: Stand, members: &[NodeIndex]) -> Shape {
        let rows = &self.composition.rows;
        let shape = |kind, name: String, label: String, detail: String, state, wave| Shape {
            kind,
            name,
            label,
            detail,
            state,
            wave,
            is_focus: false,
            is_lit: false,
            is_faint: false,
        };
        let fold = |kind, name: String, title: &str| {
            let inside: Vec<_> =
                members.iter().map(|node| node.index()).filter(|&row| row < rows.count()).collect();
            let worst = [RowState::Failed, RowState::Pending, RowState::Unknown, RowState::Active];
            let state =
                worst.into_iter().find(|&state| inside.iter().any(|&row| self.row_state(row) == state));
            let wave = inside.iter().filter_map(|&row| self.boot.rows[row].wave).min();
            let label = format!("{} ({})", title.trim_start_matches("@deepseek-ai/"), inside.len());
            shape(
                kind,
                name,
                label,
                format!("{} rows", inside.len()),
                state.unwrap_or(RowState::Disabled),
                wave,
            )
        };
        let node = match stand {
            Stand::Itself(node) => selection.graph[node],
            Stand::Group(row) => return fold(ShapeKind::Group, rows.address(row), rows[row].label()),
            Stand::Layer(LayerId(layer)) => {
                let title = self.session.launch.name_of(&self.composition.stack.layers[layer].label);
                return fold(ShapeKind::Layer, layer.to_string(), &title);
            }
        };
        match node {
            Node::Row(row) => {
                let module =
                    crate::secrets::mask_text(rows[row].name.as_deref().unwrap_or_default()).into_owned();
                let label = rows[row].id.as_deref().map_or_else(|| module.clone(), str::to_owned);
                shape(
                    ShapeKind::Row,
                    rows.address(row),
                    label,
                    module,
                    self.row_state(row),
                    self.boot.rows[row].wave,
                )
            }
            Node::Service(id) => {
                let service = &self.boot.services[id];
                let (state, detail) = match (&service.presence, service.provider) {
                    (Presence::Up, Some(Holder::Row(row))) => {
                        (RowState::Active, format!("provided by {}", rows[row].label()))
                    }
                    (Presence::Up, _) => (RowState::Active, "provided by DSH's launcher".into()),
                    (Presence::Maybe(doubt), _) => (RowState::Unknown, doubt.reason.clone()),
                    (Presence::Down, _) => (RowState::Pending, "nothing that runs provides it".into()),
                };
                let isolated = if service.realm == Realm::Root { "" } else { " (isolated)" };
                let wave = (state != RowState::Pending).then(|| service.wave.saturating_sub(1));
                shape(
                    ShapeKind::Service,
                    service.name.to_string(),
                    format!("{}{isolated}", service.name),
                    detail,
                    state,
                    wave,
                )
            }
        }
    }
}
