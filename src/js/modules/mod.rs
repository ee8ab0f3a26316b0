//! Modules.

use super::ModuleFacts;
use crate::files::{Files, Kind, path};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// Decides where a package's name leads, which DSH does in its own way.
pub trait Packages {
    /// The package `name` as imported by a file in `folder`, a real path.
    fn find(&self, name: &str, folder: &str) -> Package;
}

#[derive(Clone, Debug)]
pub enum Package {
    Folder(String),
    Shipped(Rc<ShippedPackage>),
    Missing,
    /// It cannot be told, for this reason.
    Unknown(String),
}

impl Package {
    /// The first of these `node_modules` folders that has `name`. An unread one before it makes that unknown.
    pub fn search(files: &Files, name: &str, folders: impl IntoIterator<Item = String>) -> Self {
        for folder in folders.into_iter().map(|modules| path::join(&modules, name)) {
            match files.kind(&folder) {
                Kind::Folder => return Self::Folder(folder),
                Kind::Unread => return Self::Unknown(format!("`{folder}` was not loaded")),
                Kind::File | Kind::Absent => {}
            }
        }
        Self::Missing
    }
}

/// A package of the installation.
#[derive(Debug, Serialize, Deserialize)]
pub struct ShippedPackage {
    pub name: String,
    pub version: Option<String>,
    pub folder: String,
}

/// All that an import can reach.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub files: &'a Files,
    pub packages: &'a dyn Packages,
}

impl World<'_> {
    /// The answer to [`Host::resolve`](crate::js::Host::resolve).
    pub fn require_resolve(self, _specifier: &str, _folder: &str) -> Option<Option<String>> {
        None
    }
}

/// Reads modules. Keep it between edits: it reads again only what changed.
#[derive(Default)]
pub struct Modules {}

impl Modules {
    /// What a row's `name` (a package, a relative or absolute path, a `file:` URL) gives when imported from `folder`.
    pub fn import(&self, _world: World, _name: &str, _folder: &str) -> Rc<ModuleFacts> {
        Rc::new(ModuleFacts::unknown("modules are not read yet"))
    }
}
