//! The tree as it stands after one layer, and what that layer changed.

use serde::{Deserialize, Serialize};

use super::{Inspection, RowState};
use crate::compose::{END, LayerId, Rows, Step, Written};
use crate::files::{DiffLine, diff};
use crate::yaml::{self, Value};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StepView {
    pub rows: Vec<TreeRow>,
    /// Empty for the final tree.
    pub diffs: Vec<RowDiff>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TreeRow {
    pub address: String,
    pub label: String,
    pub name: Option<String>,
    pub depth: usize,
    /// Whether it lies inside a preset.
    pub in_preset: bool,
    /// Only the final tree boots.
    pub state: Option<RowState>,
    /// A real run settled that state.
    pub is_observed: bool,
    /// The layer that inserted it, then those that set a key on it.
    pub layers: Vec<LayerId>,
    pub change: Option<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Added,
    Changed,
}

/// What one layer did to one top-level row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowDiff {
    pub address: String,
    pub change: Change,
    pub lines: Vec<DiffLine>,
}

impl Inspection<'_> {
    /// The step at which the tree stands after `layer`, or after all layers.
    pub fn step_after(&self, layer: Option<LayerId>) -> Step {
        layer.map_or(END, |layer| self.composition.tree.end_of(layer))
    }

    /// `rows`, which are those after `layer`, with what that layer changed.
    pub fn step_view(&self, rows: &Rows, layer: Option<LayerId>) -> StepView {
        let (tree, at) = (&self.composition.tree, self.step_after(layer));
        let start =
            layer.map(|LayerId(layer)| layer.checked_sub(1).map_or(0, |before| tree.end_of(LayerId(before))));
        let mut view = StepView::default();
        for (id, row) in rows.iter() {
            let object = &row.object;
            let change = start.and_then(|start| match object.step >= start {
                true => Some(Change::Added),
                false => (tree.value(object, start) != tree.value(object, at)).then_some(Change::Changed),
            });
            if let Some((start, change)) = start.zip(change).filter(|_| row.parent.is_none()) {
                let before =
                    if change == Change::Added { String::new() } else { self.row_text(object, start) };
                let lines = diff(&before, &self.row_text(object, at));
                view.diffs.push(RowDiff { address: rows.address(id), change, lines });
            }
            view.rows.push(TreeRow {
                address: rows.address(id),
                label: row.label().to_owned(),
                name: row.name.as_deref().map(str::to_owned),
                depth: row.depth,
                in_preset: row.preset.is_some(),
                state: layer.is_none().then(|| self.row_state(id)),
                is_observed: layer.is_none() && self.is_observed(id),
                layers: self.layers_of(object, at),
                change,
            });
        }
        view
    }

    /// The layer that inserted a row, then those that set a key on it before the step `at`.
    pub fn layers_of(&self, object: &Written, at: Step) -> Vec<LayerId> {
        let tree = &self.composition.tree;
        let sets = tree.keys(object, at).into_iter().flat_map(|key| tree.patched(object, &key));
        let mut steps: Vec<_> =
            sets.map(|write| write.step).filter(|&step| step < at).chain([object.step]).collect();
        steps.sort_unstable();
        let mut layers: Vec<_> = steps.iter().map(|&step| tree.patches[step].layer).collect();
        layers.dedup();
        layers
    }

    fn row_text(&self, row: &Written, at: Step) -> String {
        let value = self.context().safe(&[""; 0], &self.composition.tree.value(row, at));
        yaml::write(&Value::list([value])) + "\n"
    }
}
