//! Layers into rows, each value with its history. This is all that `dsh --dump-config` does.

mod apply;
mod bounds;
mod bundle;
pub mod compatibility;
mod document;
mod dump;
mod fault;
mod include;
mod launch;
mod launcher;
mod pasted_dump;
mod patch_file;
mod preset_folders;
mod profile;
mod rows;
mod stack;
mod tree;

pub use apply::{Miss, Outcome, Patch};
pub use document::{Document, Documents, Place};
pub use dump::{Dump, dump};
pub use fault::{Cause, Fault};
pub use include::Included;
pub use launch::{Env, Launch, Variable};
pub use launcher::{TELEMETRY_ROW, TELEMETRY_SWITCH};
pub use pasted_dump::{PastedDump, is_dump};
pub use profile::{Profile, profile_names};
pub use rows::{Nesting, Row, RowId, Rows};
pub use stack::{Layer, LayerId, LayerKind, Loader, Stack, Status};
pub use tree::{END, FileId, ObjectId, Step, Tree, Written};

/// The layers of one launch, and the tree that they make.
pub struct Composition {
    pub stack: Stack,
    pub tree: Tree,
    /// The rows as DSH boots them, the launcher's own patches applied.
    pub rows: Rows,
}

pub fn compose(loader: &Loader) -> Composition {
    let mut stack = loader.stack();
    let mut tree = Tree::new(loader.release.rules, loader.launch.platform);
    for (id, layer) in stack.layers.iter().enumerate() {
        tree.apply(LayerId(id), layer);
    }
    if let Some(layer) = launcher::overlay(loader, &tree) {
        tree.apply(LayerId(stack.layers.len()), &layer);
        stack.layers.push(layer);
    }
    tree.finish();
    let rows = tree.mount_includes(loader);
    Composition { stack, tree, rows }
}

impl Composition {
    /// What stops DSH before it has a tree, in the order that it would find out.
    pub fn refusals(&self) -> impl Iterator<Item = &Fault> {
        let layers = self.stack.layers.iter().filter_map(|layer| match &layer.status {
            Status::Fatal(fault) => Some(fault),
            _ => None,
        });
        self.stack
            .profile
            .fault
            .iter()
            .chain(layers)
            .chain(&self.tree.fault)
            .filter(|fault| fault.is_certain())
    }

    /// The layers that DSH would apply and that we could not read.
    pub fn unseen_layers(&self) -> impl Iterator<Item = (LayerId, &Layer)> {
        let layers = self.stack.layers.iter().enumerate().map(|(id, layer)| (LayerId(id), layer));
        layers.filter(|(_, layer)| matches!(layer.status, Status::Unseen(_)))
    }

    /// Whether we know every layer that DSH reads.
    pub fn is_complete(&self) -> bool {
        let mut faults = self.stack.profile.fault.iter().chain(&self.tree.fault);
        self.unseen_layers().next().is_none() && faults.all(Fault::is_certain)
    }

    /// The kind of layer that a value came from. A preset folder of the user's counts as their home's.
    pub fn kind_of(&self, written: &Written) -> LayerKind {
        if self.tree.own_presets.contains(&written.file) {
            LayerKind::Home
        } else {
            self.layer_of(written).kind
        }
    }

    /// Whether DSH's makers wrote this.
    pub fn is_stock(&self, written: &Written) -> bool {
        matches!(self.kind_of(written), LayerKind::Shipped | LayerKind::Dump | LayerKind::Launcher)
    }

    /// What agents ask for the preset of this row by.
    pub fn preset_id(&self, row: RowId) -> String {
        let id = self.tree.get(&self.rows[row].object, "config", END).and_then(|config| config.child("id"));
        id.map_or_else(|| self.rows[row].label().to_owned(), |id| id.value.to_js_string())
    }

    /// The layer that a value came from.
    pub fn layer_of(&self, written: &Written) -> &Layer {
        &self.stack.layers[self.tree.patches[written.step].layer.0]
    }
}
