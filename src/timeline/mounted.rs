//! A composed tree together with what runs of it: the host, or one generation of a preset.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::boot::{Boot, Carried, Failure, Outside, State, reload};
use crate::compose::{Composition, END, Loader, Nesting, RowId};
use crate::files::Files;
use crate::inspect::Session;
use crate::scope::Layer;
use crate::yaml::Value;

#[derive(Clone)]
pub struct Mounted {
    pub composition: Rc<Composition>,
    pub boot: Rc<Boot>,
    pub preset: Option<RowId>,
    /// The rows that DSH has created, by a name that stays from one reload to the next.
    pub rows: Rc<BTreeMap<String, RowId>>,
}

/// The keys of a row that decide what it runs as.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub name: Option<Rc<str>>,
    pub inject: Option<Value>,
    /// `None` for a group too, whose rows speak for themselves.
    pub config: Option<Value>,
}

/// A session's reading of other files than its own.
pub fn loader<'a>(session: &'a Session, files: &'a Files) -> Loader<'a> {
    Loader { files, ..session.loader() }
}

impl Mounted {
    pub fn start(session: &Session, files: &Files, composition: Rc<Composition>, carried: &Carried) -> Self {
        let boot = reload(loader(session, files), &composition, &session.modules, &session.observed, carried);
        let preset = if let crate::boot::Part::Preset(row) = carried.part { Some(row) } else { None };
        let created = Layer { composition: &composition, boot: &boot, preset }.rows();
        let created = created.filter(|&row| !matches!(boot.rows[row].state, State::Absent(_)));
        let mut rows = BTreeMap::new();
        for row in created {
            let mut key = key(&composition, row, preset);
            while rows.contains_key(&key) {
                key.push('\'');
            }
            rows.insert(key, row);
        }
        Self { composition, boot: Rc::new(boot), preset, rows: Rc::new(rows) }
    }

    pub fn layer(&self) -> Layer<'_> {
        Layer { composition: &self.composition, boot: &self.boot, preset: self.preset }
    }

    pub fn state(&self, key: &str) -> Option<&State> {
        Some(&self.boot.rows[*self.rows.get(key)?].state)
    }

    /// The start of the row that provides this service, or 0.
    pub fn load_of(&self, service: &str) -> u64 {
        self.boot.provider_of(service).map_or(0, |row| self.boot.rows[row].load)
    }

    pub fn add_to(&self, outside: &mut Outside) {
        outside.add(&self.boot, self.rows.values().copied());
    }

    /// The files of code that its rows have loaded.
    pub fn code(&self) -> impl Iterator<Item = &String> {
        let rows = self.rows.values().map(|&row| &self.boot.rows[row]);
        let imported =
            rows.filter(|row| !matches!(row.state, State::Disabled(_) | State::Failed(Failure::Import(_))));
        imported.flat_map(|row| row.module.iter().flat_map(|module| &module.code))
    }
}

/// Its id, after that of its include if another list has the id too. A row without one goes by `~` and its module.
pub fn key(composition: &Composition, row: RowId, preset: Option<RowId>) -> String {
    let own = &composition.rows[row];
    let mut namesakes =
        own.id.iter().flat_map(|id| composition.rows.with_id(id)).map(|&it| &composition.rows[it]);
    let is_shared = namesakes.any(|other| other.preset == preset && other.owner != own.owner);
    let outer = own
        .owner
        .filter(|&owner| is_shared && Some(owner) != preset)
        .map(|owner| key(composition, owner, preset) + "/");
    let id = own.id.as_deref().map_or_else(|| format!("~{}", own.label()), str::to_owned);
    outer.unwrap_or_default() + &id
}

pub fn get(composition: &Composition, row: RowId, key: &str) -> Option<Value> {
    let tree = &composition.tree;
    tree.get(&composition.rows[row].object, key, END).map(|written| tree.value(&written, END))
}

impl Shape {
    pub fn of(composition: &Composition, row: RowId) -> Self {
        let own = &composition.rows[row];
        Self {
            name: own.name.clone(),
            inject: get(composition, row, "inject").filter(|inject| !inject.is_null()),
            config: (own.nesting != Nesting::Group).then(|| get(composition, row, "config")).flatten(),
        }
    }
}
