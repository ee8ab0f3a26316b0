//! The smallest change that gives a row's key a value, in the layer where it wins.

use super::{Mender, Spot};
use crate::compose::{END, LayerKind, Nesting, Outcome, RowId, Written};
use crate::yaml::{Fragment, Hop, Value, route};

impl Mender<'_> {
    /// Gives the key at `keys` of a row this value, and keeps all others.
    pub fn assign(&mut self, row: RowId, keys: &[impl AsRef<str>], new: impl Into<Fragment>) -> Option<()> {
        let (draft, route) = self.open(row, &route(keys))?;
        draft.set(&route, new)
    }

    pub fn switch(&mut self, row: RowId, is_on: bool) -> Option<()> {
        self.assign(row, &["disabled"], Value::Bool(!is_on))
    }

    /// Adds a row at the end of the profile's patch file.
    pub fn insert(&mut self, row: impl Into<Fragment>) -> Option<()> {
        self.adds_rows = true;
        self.profile_patch()?.push(&[], row.into().listed().under("insert"))
    }

    /// Makes the changes of `written`, which is a row's `keys` or a whole entry, on `row`. Its other keys stay.
    pub fn merge_into(&mut self, row: RowId, keys: &[&str], written: &Written) -> Option<()> {
        leaves(keys, written).into_iter().try_for_each(|(keys, leaf)| {
            let new = self.copy(&leaf);
            self.assign(row, &keys, new)
        })
    }

    /// Where a change at `path` of a row decides its value.
    ///
    /// That is the winning write if it is the user's. Otherwise an entry in the profile's file restates the
    /// top-level key, since a patch replaces it whole.
    pub fn open(&mut self, row: RowId, path: &[Hop]) -> Option<Spot<'_>> {
        let cx = self.cx;
        let (tree, object) = (cx.tree(), &cx.rows()[row].object);
        let Hop::Key(top) = path.first()? else { return None };
        let history = tree.history(object, top, END);
        let winner = history.iter().rfind(|write| cx.kind_of(write) != LayerKind::Launcher);
        let is_computed = |length| winner?.value.at(&path[1..length])?.expression();
        if (1..path.len()).find_map(is_computed).is_some() {
            return None;
        }
        let holder = match winner.filter(|write| write.step > object.step) {
            Some(write) => &tree.patches[write.step].entry,
            None => object,
        };
        let is_reachable = cx.rows()[row].id.as_ref().and_then(|id| tree.indexed(id)?.id()) == object.id();
        let is_included =
            cx.rows()[row].owner.is_some_and(|owner| cx.rows()[owner].nesting == Nesting::Include);
        let (draft, outer) = if is_included {
            self.at(&cx.place(holder))?
        } else if self.spot(holder).is_some() {
            self.spot(holder)?
        } else if is_reachable {
            let old = winner.filter(|_| path.len() > 1).map(|write| tree.value(write, END));
            let (draft, entry) = self.entry_for(row, holder)?;
            let key = [&entry[..], &path[..1]].concat();
            if let Some(old) = old.filter(|_| draft.root().is_some_and(|root| root.at(&key).is_none())) {
                draft.set(&key, old)?;
            }
            (draft, entry)
        } else {
            return self.open_through_parent(row, path);
        };
        let route = [&outer, path].concat();
        draft.unshare(&route)?;
        Some((draft, route))
    }

    /// A row that no patch reaches is changed as part of its parent's `config`.
    fn open_through_parent(&mut self, row: RowId, path: &[Hop]) -> Option<Spot<'_>> {
        let rows = self.cx.rows();
        let parent = rows[row].parent.filter(|&parent| !rows.is_preset_folder(parent))?;
        let position =
            rows.iter().filter(|(other, sibling)| sibling.parent == Some(parent) && *other < row).count();
        let list: &[&str] =
            if rows[parent].nesting == Nesting::Preset { &["config", "plugins"] } else { &["config"] };
        self.open(parent, &[&route(list)[..], &[Hop::Item(position)], path].concat())
    }

    /// The user's last entry for a row that comes after `beaten`, or else a new one in the profile's file.
    fn entry_for(&mut self, row: RowId, beaten: &Written) -> Option<Spot<'_>> {
        let cx = self.cx;
        let object = &cx.rows()[row].object;
        let existing = cx.tree().patches[beaten.step..].iter().rfind(|patch| {
            matches!(&patch.outcome, Outcome::Updated { row } if row.id() == object.id())
                && cx.kind_of(&patch.entry) == LayerKind::Profile
        });
        if let Some(patch) = existing {
            return self.spot(&patch.entry);
        }
        let id = object.id()?;
        if !self.added.iter().any(|(added, _)| *added == id) {
            let draft = self.profile_patch()?;
            draft.push(&[], Value::map([("id", object.value.get("id")?.clone())]))?;
            let position = draft.root()?.value.as_list()?.len() - 1;
            self.added.push((id, position));
        }
        let position = self.added.iter().find(|(added, _)| *added == id)?.1;
        Some((self.profile_patch()?, vec![Hop::Item(position)]))
    }
}

/// The single values that `written`, a row's `keys` or a whole entry, sets. Only `config` is looked into.
pub fn leaves(keys: &[&str], written: &Written) -> Vec<(Vec<String>, Written)> {
    if keys.first().is_some_and(|top| *top != "config") || written.value.as_plain_map().is_none() {
        return vec![(keys.iter().map(|key| key.to_string()).collect(), written.clone())];
    }
    let parts = written.children().filter(|(key, _)| !keys.is_empty() || !matches!(&***key, "id" | "name"));
    parts.flat_map(|(key, part)| leaves(&[keys, &[key]].concat(), &part)).collect()
}
