//! One row's keys, each with every value that it has had: the Styles pane of a configuration.

use std::rc::Rc;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::{Inspection, Location, RowState};
use crate::compose::{LayerId, LayerKind, Nesting, RowId, Rows, Step, Written};
use crate::yaml::{self, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cascade {
    pub row: String,
    pub name: Option<String>,
    pub state: RowState,
    pub inserted: Location,
    pub layer: LayerId,
    /// Layers that a pasted dump says changed the row, without saying how.
    pub patched_by: Vec<String>,
    pub keys: Vec<KeyCascade>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KeyCascade {
    /// The path from the row: `config.port`.
    pub key: String,
    /// Newest first.
    pub writes: Vec<Write>,
    /// The write of the whole `config` that dropped this key.
    pub lost_to: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Write {
    /// The value as YAML.
    pub value: String,
    #[serde(flatten)]
    pub location: Location,
    pub layer: LayerId,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Wins,
    Overridden,
    Lost,
}

impl Inspection<'_> {
    /// The cascade of one of `rows`, which are those at the step `at`.
    pub fn cascade(&self, rows: &Rows, row: RowId, at: Step) -> Cascade {
        let (tree, object) = (&self.composition.tree, &rows[row].object);
        let mut paths = IndexSet::new();
        for key in tree.keys(object, at).into_iter().filter(|key| !matches!(&**key, "id" | "name")) {
            let history = tree.history(object, &key, at);
            let is_split = |write: &Written| {
                &*key == "config" && write.value.as_plain_map().is_some_and(|map| !map.is_empty())
            };
            if !history.iter().all(is_split) {
                paths.insert(vec![key.clone()]);
            }
            for write in history.iter().rev().filter(|write| is_split(write)) {
                paths.extend(write.children().map(|(inner, _)| vec![key.clone(), inner.clone()]));
            }
        }
        let is_dumped = self.composition.layer_of(object).kind == LayerKind::Dump;
        let dump = self.session.dump.as_ref().filter(|_| is_dumped);
        Cascade {
            row: rows.address(row),
            name: rows[row].name.as_deref().map(str::to_owned),
            state: self.composition.rows.of(object).map_or(RowState::Unknown, |row| self.row_state(row)),
            inserted: (&tree.place(object)).into(),
            layer: tree.patches[object.step].layer,
            patched_by: dump.map(|dump| dump.patched_by(object).to_vec()).unwrap_or_default(),
            keys: paths.iter().map(|path| self.key_cascade(rows, row, path, at)).collect(),
        }
    }

    /// Every value that has stood at `path` of a row.
    pub(super) fn key_cascade(&self, rows: &Rows, row: RowId, path: &[Rc<str>], at: Step) -> KeyCascade {
        let tree = &self.composition.tree;
        let history = tree.history(&rows[row].object, &path[0], at);
        let within = |top: &Written| path[1..].iter().try_fold(top.clone(), |outer, key| outer.child(key));
        let found: Vec<_> = history.iter().map(within).collect();
        let newest = found.iter().rposition(Option::is_some);
        let dropper = newest.and_then(|newest| history.get(newest + 1));
        let writes = found.iter().enumerate().rev().filter_map(|(position, write)| {
            let write = write.as_ref()?;
            let standing = match (Some(position) == newest, dropper) {
                (true, None) => Standing::Wins,
                (true, Some(_)) => Standing::Lost,
                (false, _) => Standing::Overridden,
            };
            let value = self.shown(rows[row].nesting, path, &tree.value(write, at));
            Some(Write {
                value,
                location: (&tree.place(write)).into(),
                layer: tree.patches[write.step].layer,
                standing,
            })
        });
        KeyCascade {
            key: path.join("."),
            writes: writes.collect(),
            lost_to: dropper.map(|config| (&tree.place(config)).into()),
        }
    }

    /// A value as YAML. Rows within a row have cascades of their own, so only their ids are shown.
    fn shown(&self, nesting: Nesting, path: &[Rc<str>], value: &Value) -> String {
        const LONGEST_INLINE: usize = 60;
        let holds_rows = matches!(
            (nesting, &*path.join(".")),
            (Nesting::Group, "config") | (Nesting::Preset, "config.plugins")
        );
        if let Some(rows) = value.as_list().filter(|_| holds_rows) {
            return yaml::inline(&Value::list(
                rows.iter().map(|row| row.value.get("id").cloned().unwrap_or("(no id)".into())),
            ));
        }
        let value = self.context().safe(path, value);
        let inline = yaml::inline(&value);
        let is_one_line = value.expression().or(value.as_text()).is_some_and(|text| !text.contains('\n'));
        if is_one_line || inline.len() <= LONGEST_INLINE { inline } else { yaml::write(&value) }
    }
}
