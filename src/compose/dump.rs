//! What `dsh --dump-config` prints.

use super::{
    Composition, END, Fault, Launch, LayerId, LayerKind, Miss, Outcome, Patch, Status, Step, Written,
};
use crate::yaml::{self, Value};

#[derive(Debug, Default)]
pub struct Dump {
    pub stdout: String,
    /// Warnings, then any error, without Node's stack trace.
    pub stderr: String,
    pub failed: bool,
}

/// The dump, or the fault that keeps us from knowing it.
pub fn dump<'a>(composition: &'a Composition, launch: &Launch) -> Result<Dump, &'a Fault> {
    let Composition { stack, tree, .. } = composition;
    let mut dump = Dump::default();
    let refusal = composition.refusals().next();
    // DSH reports skipped bundles once the profile has loaded, its own patch file included.
    let is_loaded =
        !stack.layers.iter().any(|layer| layer.kind == LayerKind::Profile && layer.status.fault().is_some());
    for layer in stack.layers.iter().filter(|_| is_loaded) {
        if let Status::Skipped(fault) = &layer.status {
            let name = Value::from(layer.label.as_str()).to_json();
            dump.stderr += &format!("dsh: skipping profile bundle {name}: {}\n", fault.as_dsh_prints(launch));
        }
    }
    if let Some(fault) = refusal {
        let is_in_merge = tree.fault.as_ref().is_some_and(|in_merge| std::ptr::eq(in_merge, fault));
        let words = fault.as_merge_prints().filter(|_| is_in_merge).map(str::to_owned);
        dump.stderr += &(words.unwrap_or_else(|| fault.as_dsh_prints(launch)) + "\n");
        return Ok(Dump { failed: true, ..dump });
    }
    let unseen = composition.unseen_layers().filter_map(|(_, layer)| layer.status.fault());
    if let Some(fault) = stack.profile.fault.iter().chain(unseen).chain(&tree.fault).next() {
        return Err(fault);
    }

    let label = |LayerId(id)| match &stack.layers[id] {
        layer if layer.kind.is_own() => launch.platform.display(&layer.label),
        layer => layer.label.clone(),
    };
    let end = composition.dumped_step();
    for patch in tree.patches.iter().take(end) {
        if let Some(warning) = composition.warning(patch) {
            dump.stderr += &format!("dsh: [{}] {warning}\n", label(patch.layer));
        }
    }
    let heading = |(position, row): (usize, &Written)| {
        let changers = composition.changers(position).filter(|&layer| tree.end_of(layer) <= end);
        let (origin, changers) =
            (label(tree.patches[row.step].layer), changers.map(label).collect::<Vec<_>>());
        let heading = if changers.is_empty() {
            origin
        } else {
            format!("{origin}, patched by {}", changers.join(", "))
        };
        (heading, tree.value(row, end))
    };
    let rows: Vec<(String, Value)> = tree.top(end).iter().enumerate().map(heading).collect();
    for run in rows.chunk_by(|a, b| a.0 == b.0) {
        let text = yaml::write(&Value::list(run.iter().map(|(_, row)| row.clone())));
        dump.stdout += &format!("# == {}\n{}\n", run[0].0, text.trim_end_matches(is_js_space));
    }
    if rows.is_empty() {
        dump.stdout.push('\n');
    }
    Ok(dump)
}

fn is_js_space(c: char) -> bool {
    c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}')
}

impl Composition {
    /// The step at which a dump shows the tree: before the launcher's own patches.
    pub fn dumped_step(&self) -> Step {
        let is_launchers = |patch: &Patch| self.stack.layers[patch.layer.0].kind == LayerKind::Launcher;
        self.tree.patches.iter().position(is_launchers).unwrap_or(END)
    }

    /// The layers after its own that left the top-level row at `position` with another JSON text.
    fn changers(&self, position: usize) -> impl Iterator<Item = LayerId> {
        let (tree, row) = (&self.tree, &self.tree.top[position]);
        let after = |layer: LayerId| tree.value(row, tree.end_of(layer)).to_json();
        let origin = tree.patches[row.step].layer;
        tree.touched[position]
            .iter()
            .copied()
            .filter(move |&layer| layer > origin && after(layer) != after(LayerId(layer.0 - 1)))
    }

    fn warning(&self, patch: &Patch) -> Option<String> {
        let Outcome::Skipped(miss) = &patch.outcome else { return None };
        let get = |object: &Written, key: &str| self.tree.get(object, key, patch.entry.step);
        let json = |object: &Written, key: &str| {
            get(object, key).map_or("undefined".into(), |found| found.value.to_json())
        };
        let id = json(&patch.entry, "id");
        let is_insert = get(&patch.entry, "insert").is_some_and(|insert| insert.value.is_truthy());
        Some(match miss {
            Miss::NoId => "patch: id is required for non-insert patches".into(),
            Miss::UnknownId if is_insert => format!("patch insert: entry {id} not found"),
            Miss::UnknownId => format!("patch: entry {id} not found"),
            Miss::NotAGroup { .. } => format!("patch insert: entry {id} is not a group"),
            Miss::NameMismatch { row } => {
                let (expected, got) = (json(row, "name"), json(&patch.entry, "name"));
                format!("patch: name mismatch for {id} (expected {expected}, got {got}), skipping")
            }
        })
    }
}
