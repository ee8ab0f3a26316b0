//! The merged tree with its whole history, readable as it stood after any patch.
//!
//! DSH changes the objects that it parsed in place, so a row that YAML aliases is changed everywhere
//! at once. Here the parsed nodes stay as written, and each change is filed under the object's identity.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::apply::{IdKey, Patch};
use super::{Document, Fault, Included, LayerId, Place};
use crate::files::path::Platform;
use crate::release::RuleSet;
use crate::yaml::{Field, Map, Node, Span, Value};

/// A patch's position among all patches. "At a step" means just before that patch is applied.
pub type Step = usize;

/// The step after the last patch.
pub const END: Step = usize::MAX;

/// One application of one file. A bundle listed twice is read twice, and shares no objects with itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(pub(super) usize);

/// The identity of a list or mapping.
pub type ObjectId = (FileId, usize);

/// A value as some patch wrote it.
#[derive(Clone, Debug)]
pub struct Written {
    pub file: FileId,
    pub step: Step,
    pub value: Value,
    /// The value and, if it has one, its key.
    pub span: Span,
}

pub struct Tree {
    pub patches: Vec<Patch>,
    /// Why the patches could not all be applied. The tree is then empty.
    pub fault: Option<Fault>,
    pub(super) rules: RuleSet,
    pub(super) platform: Platform,
    pub(super) documents: Vec<Rc<Document>>,
    pub(super) top: Vec<Written>,
    pub(super) index: HashMap<IdKey, Written>,
    /// The keys that patches set on each row, oldest first.
    pub(super) sets: HashMap<ObjectId, IndexMap<Rc<str>, Vec<Written>, FixedState>>,
    /// The rows that patches appended to each list.
    pub(super) appends: HashMap<ObjectId, Vec<Written>>,
    /// The `file:` URLs that replaced paths in `name`.
    pub(super) anchored: HashMap<ObjectId, Value>,
    /// What each include row mounts.
    pub(super) included: HashMap<ObjectId, Included>,
    /// The files of the user's own preset folders.
    pub(super) own_presets: foldhash::HashSet<FileId>,
    /// For each top-level row, the layers that changed anything in it.
    pub(super) touched: Vec<BTreeSet<LayerId>>,
    /// Values visited so far, counted toward [`limits::EXPANDED_BYTES`].
    pub(super) spent: usize,
}

impl Written {
    pub fn id(&self) -> Option<ObjectId> {
        Some((self.file, self.value.identity()?))
    }

    /// A key of this mapping as written, whatever later patches did to it.
    pub fn child(&self, key: &str) -> Option<Written> {
        self.value.field(key).map(|field| self.with_field(field))
    }

    /// The keys of this mapping as written.
    pub fn children(&self) -> impl Iterator<Item = (&Rc<str>, Written)> {
        self.value.as_map().into_iter().flatten().map(|(key, field)| (key, self.with_field(field)))
    }

    /// The items of this list as written.
    pub fn items(&self) -> impl Iterator<Item = Written> {
        let items = self.value.as_list().unwrap_or_default().iter();
        items.map(|node| Written { value: node.value.clone(), span: node.span, ..*self })
    }

    fn with_field(&self, field: &Field) -> Written {
        Written { value: field.node.value.clone(), span: field.span(), ..*self }
    }
}

impl Tree {
    pub(super) fn new(rules: RuleSet, platform: Platform) -> Self {
        Self {
            patches: Vec::new(),
            fault: None,
            rules,
            platform,
            documents: Vec::new(),
            top: Vec::new(),
            index: HashMap::default(),
            sets: HashMap::default(),
            appends: HashMap::default(),
            anchored: HashMap::default(),
            included: HashMap::default(),
            own_presets: Default::default(),
            touched: Vec::new(),
            spent: 0,
        }
    }

    pub fn place(&self, written: &Written) -> Place {
        self.documents[written.file.0].place(written.span)
    }

    /// The step just after `layer`'s last patch.
    pub fn end_of(&self, layer: LayerId) -> Step {
        self.patches.partition_point(|patch| patch.layer <= layer)
    }

    /// The top-level rows.
    pub fn top(&self, at: Step) -> &[Written] {
        before(&self.top, at)
    }

    /// The value that `object` has under `key`.
    pub fn get(&self, object: &Written, key: &str, at: Step) -> Option<Written> {
        before(self.patched(object, key), at).last().cloned().or_else(|| self.original(object, key))
    }

    /// The value that `object` was written with under `key`.
    pub fn original(&self, object: &Written, key: &str) -> Option<Written> {
        let written = object.child(key)?;
        match object.id().filter(|_| key == "name").and_then(|id| self.anchored.get(&id)) {
            Some(url) => Some(Written { value: url.clone(), ..written }),
            None => Some(written),
        }
    }

    /// The values that patches gave `object` under `key`, oldest first.
    pub fn patched(&self, object: &Written, key: &str) -> &[Written] {
        object.id().and_then(|id| self.sets.get(&id)?.get(key)).map_or(&[], Vec::as_slice)
    }

    /// Every value that `object` has had under `key`, oldest first.
    pub fn history(&self, object: &Written, key: &str, at: Step) -> Vec<Written> {
        self.original(object, key)
            .into_iter()
            .chain(before(self.patched(object, key), at).iter().cloned())
            .collect()
    }

    /// The keys of `object`: a replaced one keeps its place, and a new one goes last.
    pub fn keys(&self, object: &Written, at: Step) -> Vec<Rc<str>> {
        let set = object.id().and_then(|id| self.sets.get(&id)).into_iter().flatten();
        let added = set.filter(|(key, writes)| writes[0].step < at && object.value.get(key).is_none());
        object
            .value
            .as_map()
            .into_iter()
            .flat_map(Map::keys)
            .chain(added.map(|(key, _)| key))
            .cloned()
            .collect()
    }

    /// The items of `list`, with those that patches inserted.
    pub fn items(&self, list: &Written, at: Step) -> Vec<Written> {
        let appended =
            list.id().and_then(|id| self.appends.get(&id)).map_or(&[][..], |rows| before(rows, at));
        list.items().chain(appended.iter().cloned()).collect()
    }

    /// `written` as plain data, with every change to it or within it.
    pub fn value(&self, written: &Written, at: Step) -> Value {
        if !self.is_changed(written.file, &written.value) {
            return written.value.clone();
        }
        match written.value {
            Value::List(_) => Value::list(self.items(written, at).iter().map(|item| self.value(item, at))),
            _ => Value::map(self.keys(written, at).into_iter().filter_map(|key| {
                let value = self.value(&self.get(written, &key, at)?, at);
                Some((key, value))
            })),
        }
    }

    fn is_changed(&self, file: FileId, value: &Value) -> bool {
        let Some(id) = value.identity().map(|identity| (file, identity)) else { return false };
        let within = |node: &Node| self.is_changed(file, &node.value);
        match value {
            Value::List(items) => self.appends.contains_key(&id) || items.iter().any(within),
            Value::Map(map) => {
                self.sets.contains_key(&id)
                    || self.anchored.contains_key(&id)
                    || map.values().any(|field| within(&field.node))
            }
            _ => false,
        }
    }
}

/// Those of `writes`, which are in order, that were made before `at`.
fn before(writes: &[Written], at: Step) -> &[Written] {
    &writes[..writes.partition_point(|write| write.step < at)]
}
