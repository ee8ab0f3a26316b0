//! What a rule's fixes do to the files. Nothing here says whether a fix works: `crate::fix` finds that out.

mod guard;
mod rows;
mod simple;
mod text;

pub use rows::leaves;
pub use simple::{commenting_out, removing, renaming, replacing, switching, unlisting};
pub use text::{quoted, split_comment, split_indent, with_plain_colon};

use std::rc::Rc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Context;
use crate::compose::{ObjectId, Place, Written};
use crate::files::Content;
use crate::yaml::{Draft, Fragment, Hop, Value, route};

/// How much a fix assumes about what the user meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// The files leave no doubt.
    Safe,
    /// The likeliest reading of a line. It is applied only when that line is asked for.
    Guess,
    /// One of several ways out, or one that gives something up. The user picks.
    Choice,
}

/// A fix that has not been made or tried yet, and so costs nothing while the user types.
#[derive(Clone)]
pub struct Candidate {
    pub grade: Grade,
    /// What it does, as a command.
    pub title: String,
    pub(super) make: Rc<Make>,
}

type Make = dyn Fn(&mut Mender) -> Option<()>;

impl Candidate {
    /// Its changes to the files that `cx` was read from, if they can be made.
    pub fn make<'a>(&self, cx: Context<'a>) -> Option<Mender<'a>> {
        let mut mender = Mender::new(cx);
        (self.make)(&mut mender).map(|()| mender)
    }
}

/// The files as one fix changes them. Places are always those of the unchanged files.
pub struct Mender<'a> {
    pub cx: Context<'a>,
    /// Whether entries may be left without their row on purpose, to be there when it comes back.
    pub keeps_settings: bool,
    /// Whether it adds rows of its own making, so that any fault in them is its own.
    pub adds_rows: bool,
    drafts: IndexMap<String, Draft>,
    /// The entries that were added to the profile's patch file, by the row that each changes.
    added: Vec<(ObjectId, usize)>,
}

/// A node of a file that is being edited.
pub type Spot<'a> = (&'a mut Draft, Vec<Hop>);

impl<'a> Mender<'a> {
    pub fn new(cx: Context<'a>) -> Self {
        Self { cx, keeps_settings: false, adds_rows: false, drafts: IndexMap::new(), added: Vec::new() }
    }

    /// Each file that was opened, with its new bytes.
    pub fn files(&self) -> impl Iterator<Item = (&str, Vec<u8>)> {
        self.drafts.iter().map(|(path, draft)| (path.as_str(), draft.bytes()))
    }

    /// A file to edit, empty if it is new. `None` if it cannot be read, or is not the user's to change.
    pub fn draft(&mut self, path: &str) -> Option<&mut Draft> {
        if !self.drafts.contains_key(path) {
            let bytes = match self.cx.loader.files.read(path) {
                _ if guard::is_foreign(&self.cx, path) => return None,
                Content::Bytes(bytes) => bytes,
                Content::Absent => Rc::from([]),
                Content::Unread | Content::Refused(_) => return None,
            };
            self.drafts.insert(path.to_owned(), Draft::new(&bytes, path.ends_with(".json")));
        }
        self.drafts.get_mut(path)
    }

    /// Adds a file where there is none.
    pub fn create(&mut self, path: &str, bytes: &[u8]) -> Option<()> {
        *self.draft(path).filter(|draft| draft.text().is_empty())? = Draft::new(bytes, false);
        Some(())
    }

    pub fn profile_patch(&mut self) -> Option<&mut Draft> {
        self.draft(&self.cx.loader.launch.in_profile("cordis.patch.yml"))
    }

    pub fn at(&mut self, place: &Place) -> Option<Spot<'_>> {
        let route = place.document.yaml().ok()?.route_to(place.span);
        Some((self.draft(&place.document.path)?, route))
    }

    /// Where a value stands, if that is in one of the user's own layers.
    pub fn spot(&mut self, written: &Written) -> Option<Spot<'_>> {
        let cx = self.cx;
        let place = cx.kind_of(written).is_own().then(|| cx.place(written))?;
        let (draft, mut route) = self.at(&place)?;
        // A mapping with one key covers the same text as that key does.
        let outer = route.split_last().and_then(|(_, outer)| place.document.yaml().ok()?.value.at(outer));
        route.pop_if(|_| {
            outer.is_some_and(|it| it.identity().is_some() && it.identity() == written.value.identity())
        });
        Some((draft, route))
    }

    pub fn replace(&mut self, written: &Written, new: impl Into<Fragment>) -> Option<()> {
        let (draft, route) = self.spot(written)?;
        draft.set(&route, new)
    }

    /// Sets a key within a mapping.
    pub fn set(&mut self, map: &Written, keys: &[impl AsRef<str>], new: impl Into<Fragment>) -> Option<()> {
        let (draft, outer) = self.spot(map)?;
        draft.set(&[outer, route(keys)].concat(), new)
    }

    pub fn rename(&mut self, written: &Written, key: &str) -> Option<()> {
        let (draft, route) = self.spot(written)?;
        draft.rename(&route, key)
    }

    /// Removes a key, a row or an entry, and with it an entry that would be left with nothing to do.
    pub fn remove(&mut self, written: &Written) -> Option<()> {
        let is_in_entry = self.cx.tree().patches[written.step].entry.file == written.file;
        let (draft, mut route) = self.spot(written)?;
        let root = draft.root()?.value;
        // An emptied `config` would still replace the one below it.
        let is_alone =
            |outer: &[Hop]| root.at(outer).and_then(Value::as_map).is_some_and(|map| map.len() == 1);
        while route.len() > 2
            && matches!(route[route.len() - 2], Hop::Key(_))
            && is_alone(&route[..route.len() - 1])
        {
            route.pop();
        }
        draft.remove(&route)?;
        let entry =
            draft.root()?.value.at(route.get(..1)?).cloned().filter(|_| is_in_entry && route.len() > 1);
        let is_idle = |entry: Value| {
            let has_rows = entry.get("insert").and_then(Value::as_list).is_some_and(|rows| !rows.is_empty());
            let mut keys = entry.as_map().into_iter().flat_map(|map| map.keys());
            !has_rows && keys.all(|key| matches!(&**key, "id" | "name" | "insert"))
        };
        if entry.is_some_and(is_idle) { draft.remove(&route[..1]) } else { Some(()) }
    }

    /// A value with its spelling and comments, if it is the user's, to be put elsewhere.
    pub fn copy(&mut self, written: &Written) -> Fragment {
        let spelt = self.spot(written).and_then(|(draft, route)| draft.copy(&route));
        spelt.unwrap_or_else(|| written.value.clone().into())
    }

    /// Takes a bundle off the profile's list. It stays installed, and the entries for its rows stay.
    pub fn unlist(&mut self, name: &str) -> Option<()> {
        self.keeps_settings = true;
        let (draft, list) = self.bundle_list()?;
        let names = draft.root()?.value.at(&list)?.clone();
        let listed = names.as_list()?.iter().enumerate().rev().filter(|(_, item)| item.value == name.into());
        listed.map(|(at, _)| draft.remove(&[&list[..], &[Hop::Item(at)]].concat())).collect()
    }

    /// The profile's `dsh.profile.bundles`.
    pub fn bundle_list(&mut self) -> Option<Spot<'_>> {
        let profile = &self.cx.composition.stack.profile;
        let draft = self.draft(&profile.manifest.path).filter(|_| !profile.is_stock)?;
        Some((draft, route(&["dsh", "profile", "bundles"])))
    }
}
