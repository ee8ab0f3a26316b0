//! Modules: where Node finds them, whether they load, and the facts of the plugins in them.

mod agent_exceptions;
mod exceptions;
mod exports;
mod loading;
mod reader;
mod resolve;
mod shipped;

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::ModuleFacts;
use crate::files::{Files, Kind, path};
pub use loading::is_code;
pub use reader::{Linked, Reader, Source};
pub use resolve::{Mode, builtin_module, package_name};
pub use shipped::{ShippedExport, ShippedPackage, read_shipped};

/// Decides where a package's name leads, which DSH does in its own way.
pub trait Packages {
    /// The package `name` as imported by a file in `folder`, a real path.
    fn find(&self, name: &str, folder: &str) -> Package;
}

#[derive(Clone, Debug, PartialEq)]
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

/// Node's own search, with nothing supplied by DSH.
impl Packages for Files {
    fn find(&self, name: &str, folder: &str) -> Package {
        Package::search(self, name, path::module_folders(folder).filter(|modules| self.covers(modules)))
    }
}

/// All that an import can reach.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub files: &'a Files,
    pub packages: &'a dyn Packages,
}

impl World<'_> {
    /// The answer to [`Host::resolve`](crate::js::Host::resolve).
    pub fn require_resolve(self, specifier: &str, folder: &str) -> Option<Option<String>> {
        Reader::new(self, &reader::Parsed::default()).require_resolve(specifier, folder)
    }
}

/// Reads modules. Keep it between edits: it reads again only what changed.
#[derive(Default)]
pub struct Modules {
    parsed: reader::Parsed,
    /// By name and folder.
    answers: RefCell<HashMap<(String, String), Answer>>,
}

/// A module's facts, and all that was looked at to find them.
type Answer = (Rc<ModuleFacts>, reader::Seen);

impl Modules {
    /// What a row's `name` (a package, a relative or absolute path, a `file:` URL) gives when imported from `folder`.
    pub fn import(&self, world: World, name: &str, folder: &str) -> Rc<ModuleFacts> {
        if let Some(package) = package_name(name)
            && let Package::Shipped(shipped) = world.packages.find(package, folder)
        {
            return shipped.facts(&name[package.len()..]);
        }
        let key = (name.to_owned(), folder.to_owned());
        if let Some((facts, _)) = self.answers.borrow().get(&key).filter(|(_, seen)| seen.still_holds(world))
        {
            return facts.clone();
        }
        let reader = Reader::new(world, &self.parsed);
        let facts = Rc::new(reader.facts(name, folder));
        self.answers.borrow_mut().insert(key, (facts.clone(), reader.into_seen()));
        facts
    }

    /// How many times a file has been parsed.
    pub fn parses(&self) -> usize {
        self.parsed.count()
    }
}
