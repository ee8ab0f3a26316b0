//! One thing that a user wrote, as rules see it.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Context;
use crate::compose::{Layer, Outcome, Patch, RowId, Written};

#[derive(Clone)]
pub struct Edit<'a> {
    pub layer: &'a Layer,
    pub patch: &'a Patch,
    pub part: Part,
    pub written: Written,
    /// The row that it makes or changes. A skipped entry has none, nor has an entry that inserts.
    pub row: Option<Written>,
    /// For a key, its path from the row: `["config", "port"]`.
    pub keys: Vec<Rc<str>>,
    /// Whether it is, or is part of, a row that this patch brings.
    pub is_new: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// A whole file, or a line of a manifest.
    File,
    /// An item of a patch file.
    Entry,
    /// A row that an entry brings.
    Row,
    Key,
}

impl Edit<'_> {
    /// The key's path, as `why` takes it.
    pub fn path(&self) -> String {
        self.keys.join(".")
    }

    /// Whether it is this key of a row, and nothing deeper.
    pub fn is_key(&self, key: &str) -> bool {
        matches!(&self.keys[..], [only] if &**only == key)
    }

    /// Whether it is a key with no keys in it.
    pub fn is_leaf(&self) -> bool {
        self.part == Part::Key && self.written.value.as_plain_map().is_none_or(|map| map.is_empty())
    }

    /// Whether it is the entry that changes a row, or the row itself as it is inserted.
    pub fn is_whole_row(&self) -> bool {
        self.part != Part::Key && self.row.is_some()
    }

    /// Its row in the final tree, unless that has left it.
    pub fn row_id(&self, cx: &Context) -> Option<RowId> {
        cx.rows().of(self.row.as_ref()?)
    }

    /// The value that its top-level key had before this patch.
    pub fn previous(&self, cx: &Context) -> Option<Written> {
        cx.tree().get(self.row.as_ref().filter(|_| !self.is_new)?, self.keys.first()?, self.written.step)
    }

    /// The write of its top-level key that wins in the end, if that is a later patch's.
    pub fn successor(&self, cx: &Context) -> Option<Written> {
        cx.tree()
            .patched(self.row.as_ref()?, self.keys.first()?)
            .last()
            .filter(|last| last.step > self.written.step)
            .cloned()
    }

    /// What stands at this key's path within `top`, a value of its top-level key.
    pub fn within(&self, top: &Written) -> Option<Written> {
        self.keys.iter().skip(1).try_fold(top.clone(), |outer, key| outer.child(key))
    }

    /// Whether `other` held the same data as this edit, when the later of the two was written.
    pub fn equals(&self, cx: &Context, other: &Written) -> bool {
        cx.tree().value(other, self.written.step.max(other.step)) == self.written.value
    }

    /// Whether a key only repeats its earlier value, as the siblings of a changed `config` key must.
    pub fn is_restated(&self, cx: &Context) -> bool {
        self.previous(cx).and_then(|top| self.within(&top)).is_some_and(|before| self.equals(cx, &before))
    }

    /// Its parts, each of which gets a verdict of its own.
    pub(super) fn parts(&self, cx: &Context) -> Vec<Self> {
        let new_row = |written: Written| Self {
            part: Part::Row,
            row: Some(written.clone()),
            written,
            keys: Vec::new(),
            is_new: true,
            ..*self
        };
        let key = |(key, written): (&Rc<str>, Written)| {
            let keys = self.keys.iter().chain([key]).cloned().collect();
            Self { part: Part::Key, written, keys, row: self.row.clone(), ..*self }
        };
        let keys_but = |skipped: &'static [&str]| {
            self.written.children().filter(move |(key, _)| !skipped.contains(&&***key)).map(key)
        };
        match (self.part, &self.patch.outcome) {
            (Part::Entry, Outcome::Inserted { .. }) => {
                let rows = self
                    .written
                    .child("insert")
                    .into_iter()
                    .flat_map(|list| list.items().collect::<Vec<_>>());
                rows.map(new_row).chain(keys_but(&["id", "insert"])).collect()
            }
            (Part::Entry, _) => keys_but(&["id", "name", "insert"]).collect(),
            (Part::Row, _) => keys_but(&["id", "name"]).collect(),
            _ if self.written.value.as_plain_map().is_some() => keys_but(&[]).collect(),
            _ if self.holds_rows(cx) => self.written.items().map(new_row).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it is a list whose items became rows of the final tree.
    fn holds_rows(&self, cx: &Context) -> bool {
        &*self.keys[0] == "config"
            && self.written.items().next().is_some_and(|first| cx.rows().of(&first).is_some())
    }
}
