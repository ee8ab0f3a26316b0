//! One scope's part of the tree: its realms and its skill folders.

use serde::{Deserialize, Serialize};

use super::Scope;
use crate::boot::{Realm, State};
use crate::compose::RowId;
use crate::explain::Context;
use crate::files::path;
use crate::inspect::Location;
use crate::scope::{Root, Shelf};

/// A row with `isolate`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RealmReport {
    pub row: String,
    pub place: Location,
    pub services: Vec<PrivateService>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrivateService {
    pub name: String,
    /// The name under which other rows share the realm.
    pub label: Option<String>,
    pub provider: Option<String>,
    pub consumers: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RootReport {
    pub provider: String,
    pub source: String,
    pub rank: u32,
    /// `None` if the launch does not tell.
    pub folder: Option<String>,
    pub skills: usize,
}

impl Scope {
    pub(super) fn of(cx: &Context, preset: Option<RowId>, shelf: Option<&Shelf>) -> Self {
        let active: Vec<_> =
            cx.layer(preset).rows().filter(|&row| matches!(cx.boot.rows[row].state, State::Active)).collect();
        let mut skill_roots: Vec<_> =
            shelf.iter().flat_map(|shelf| shelf.roots.iter().map(|it| root(cx, shelf, it))).collect();
        skill_roots.sort_by_key(|root| root.rank);
        Self {
            active_rows: active.len(),
            realms: active.iter().filter_map(|&row| realm(cx, row)).collect(),
            skill_roots,
        }
    }
}

fn root(cx: &Context, shelf: &Shelf, root: &Root) -> RootReport {
    let folder = root.path.as_ref().ok();
    let is_there = |inner: &String| folder.is_some_and(|folder| path::below(inner, folder).is_some());
    let skills = shelf
        .skills
        .iter()
        .filter(|it| it.row == root.row && it.rank == root.rank && it.folder.as_ref().is_some_and(is_there));
    RootReport {
        provider: root.provider.clone(),
        source: root.source.into(),
        rank: root.rank,
        folder: folder.map(|folder| cx.loader.launch.name_of(folder)),
        skills: skills.count(),
    }
}

fn realm(cx: &Context, row: RowId) -> Option<RealmReport> {
    let isolate = cx.last(&cx.rows()[row].object, "isolate")?;
    let label = |row: RowId| cx.rows()[row].label().to_owned();
    let services = isolate.children().map(|(name, entry)| {
        let realm = Realm::of(row, &entry.value);
        let id = cx.boot.services.iter().position(|it| it.name == *name && it.realm == realm);
        PrivateService {
            name: name.to_string(),
            label: if let Realm::Shared(label) = &realm { Some(label.to_string()) } else { None },
            provider: id.and_then(|id| cx.boot.services[id].row()).map(label),
            consumers: id.into_iter().flat_map(|id| cx.boot.consumers(id)).map(label).collect(),
        }
    });
    Some(RealmReport { row: label(row), place: (&cx.place(&isolate)).into(), services: services.collect() })
}
