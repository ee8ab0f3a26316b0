//! What holds for each row whatever the others do: its module, its admission, and its rivals for its id.

use std::rc::Rc;

use foldhash::HashMap;

use super::{Carried, Environment, Finder, Observed, Off, Part, Realm, Seen, locate, module_key};
use crate::compose::{Composition, END, LayerKind, Loader, Nesting, RowId, Rows, Written, compatibility};
use crate::files::path;
use crate::js::{Loading, ModuleFacts, Modules, World, package_name};
use crate::release::VersionCheck;
use crate::yaml::{Value, key_rank};

pub(super) struct Plan<'a> {
    pub loader: Loader<'a>,
    pub composition: &'a Composition,
    pub rows: &'a Rows,
    pub finder: Finder<'a>,
    pub carried: &'a Carried,
    pub observed: &'a Observed,
    pub environment: Rc<Environment>,
    pub planned: Vec<Planned>,
    /// The rows of the top level.
    pub top: Vec<RowId>,
}

#[derive(Default)]
pub(super) struct Planned {
    pub module: Option<Rc<ModuleFacts>>,
    pub children: Vec<RowId>,
    pub isolate: Option<Value>,
    /// The last row of the same list with the same id, if that is another.
    pub replaced_by: Option<RowId>,
    /// The rows of one list are created in the order of this.
    pub turn: Turn,
    /// A row with the same id in another list of the same tree.
    pub namesake: Option<RowId>,
    /// Why DSH's version check switches it off.
    pub denied: Option<Off>,
    pub seen: Option<Seen>,
}

/// DSH keeps a list's rows in an object by id. So whole numbers come first and rows without an id last, and a
/// repeated id keeps its first place.
type Turn = (u64, RowId);

impl<'a> Plan<'a> {
    pub fn new(
        loader: Loader<'a>,
        composition: &'a Composition,
        modules: &Modules,
        observed: &'a Observed,
        carried: &'a Carried,
    ) -> Self {
        let (rows, finder) = (&composition.rows, Finder::new(loader, composition));
        let environment = Rc::new(Environment::read(&loader));
        let mut plan = Self {
            loader,
            composition,
            rows,
            finder,
            carried,
            observed,
            environment,
            planned: Vec::new(),
            top: Vec::new(),
        };
        let mut imported = HashMap::default();
        for (id, row) in rows.iter() {
            let is_built_in = |name: &str| {
                name.starts_with("cordis:") || row.is_group_plugin() || row.nesting == Nesting::Include
            };
            let is_wanted = match carried.part {
                Part::All => true,
                Part::Host => row.preset.is_none(),
                Part::Preset(preset) => row.preset == Some(preset),
            };
            let module = row.name.as_ref().filter(|name| is_wanted && !is_built_in(name)).map(|name| {
                if let Some(module) = carried.kept.get(&id).and_then(|kept| kept.module.clone()) {
                    return module;
                }
                let key = (name.clone(), plan.import_folder(id));
                let facts = imported
                    .entry(key)
                    .or_insert_with_key(|(name, folder)| plan.import(modules, name, folder));
                match observed.schemas.get(module_key(name)) {
                    Some(schema) => plan.with_stated(id, &Rc::new(facts.with_schema(schema.as_ref()))),
                    None => plan.with_stated(id, facts),
                }
            });
            let isolate = plan.get(id, "isolate").map(|isolate| isolate.value);
            plan.planned.push(Planned { module, isolate, ..Planned::default() });
            row.parent.map_or(&mut plan.top, |parent| &mut plan.planned[parent].children).push(id);
        }
        for (sighting, row) in observed.rows.iter().zip(locate(&observed.rows, composition)) {
            let is_same = |&row: &RowId| {
                let now = rows[row].name.as_deref().map(module_key);
                sighting.module.as_deref().is_none_or(|module| Some(module_key(module)) == now)
            };
            if let Some(row) = row.filter(is_same) {
                plan.planned[row].seen = Some(sighting.seen.clone());
            }
        }
        plan.match_ids();
        plan.order_lists();
        if loader.release.rules.version_check != VersionCheck::None {
            plan.admit();
        }
        plan
    }

    pub fn world(&self) -> World<'_> {
        World { files: self.loader.files, packages: &self.finder }
    }

    /// The value that a row ends up with under `key`.
    pub fn get(&self, row: RowId, key: &str) -> Option<Written> {
        self.composition.tree.get(&self.rows[row].object, key, END)
    }

    pub fn has_group_flag(&self, row: RowId) -> bool {
        self.get(row, "group").is_some_and(|group| group.value.is_truthy())
    }

    pub fn is_shipped(&self, row: RowId) -> bool {
        let package = self.planned[row].module.as_ref().and_then(|module| module.package.as_ref());
        package.is_some_and(|package| package.shipped)
    }

    /// The folder of the row's `baseUrl`.
    pub fn base_folder(&self, row: RowId) -> String {
        let file = self.composition.tree.file_around(self.rows, row);
        file.map_or_else(|| self.loader.launch.profile_folder(), |file| path::parent(file).into())
    }

    /// The row, then the rows around it whose settings it inherits. A preset passes none on.
    pub fn lineage(&self, row: RowId) -> impl Iterator<Item = RowId> {
        let preset = self.rows[row].preset;
        [row].into_iter().chain(self.rows.ancestors(row).take_while(move |&outer| Some(outer) != preset))
    }

    pub fn realm(&self, row: RowId, service: &str) -> Realm {
        let realm = |row: RowId| Some(Realm::of(row, self.planned[row].isolate.as_ref()?.get(service)?));
        self.lineage(row).find_map(realm).unwrap_or(Realm::Root)
    }

    fn import_folder(&self, row: RowId) -> String {
        let layer = self.composition.layer_of(&self.rows[row].object);
        let bundle = layer.manifest.as_ref().filter(|_| self.loader.release.rules.prefers_bundle_packages);
        let name = self.rows[row].name.as_deref().and_then(package_name);
        match bundle.zip(name).map(|(manifest, name)| (path::parent(&manifest.path), name)) {
            Some((folder, name))
                if layer.kind == LayerKind::Bundle && self.finder.lists(folder, "dependencies", name) =>
            {
                self.loader.files.real_path(folder)
            }
            // No profile has this name, so the search passes over the profile's own copy.
            Some(_) if layer.kind == LayerKind::Shipped => {
                self.loader.launch.in_home("profiles/node_modules")
            }
            // A preset's folder has no packages of its own.
            _ if name.is_some() && self.rows[row].preset.is_some_and(|it| self.rows.is_preset_folder(it)) => {
                self.loader.launch.profile_folder()
            }
            _ => self.base_folder(row),
        }
    }

    fn import(&self, modules: &Modules, name: &str, folder: &str) -> Rc<ModuleFacts> {
        let facts = modules.import(self.world(), name, folder);
        let is_shipped = facts.package.as_ref().is_some_and(|package| package.shipped);
        // What the lender's install lacks says nothing about the user's.
        match &facts.loading {
            Loading::Fails(failure)
                if is_shipped && failure.place.is_some() && self.loader.release.is_borrowed() =>
            {
                Rc::new(ModuleFacts { loading: Loading::Loads, ..(*facts).clone() })
            }
            _ => facts,
        }
    }

    fn with_stated(&self, row: RowId, facts: &Rc<ModuleFacts>) -> Rc<ModuleFacts> {
        let keys = [&self.rows[row].id, &self.rows[row].name];
        let stated = keys.into_iter().find_map(|key| self.loader.launch.facts.get(key.as_deref()?));
        stated.map_or_else(|| facts.clone(), |stated| Rc::new(facts.with_stated(stated)))
    }

    fn match_ids(&mut self) {
        let with_ids: Vec<_> =
            self.rows.iter().filter_map(|(at, row)| Some((at, row, row.id.as_ref()?))).collect();
        let last: HashMap<_, _> = with_ids.iter().map(|&(at, row, id)| ((row.parent, id), at)).collect();
        let (mut first, mut exists) = (HashMap::default(), vec![true; self.planned.len()]);
        for &(at, row, id) in &with_ids {
            self.planned[at].replaced_by = Some(last[&(row.parent, id)]).filter(|&last| last != at);
        }
        for (at, row) in self.rows.iter() {
            let is_mounted = row.parent.is_none_or(|parent| {
                let can_mount =
                    self.rows[parent].is_group_plugin() || self.rows[parent].nesting != Nesting::Group;
                exists[parent] && can_mount && !self.is_plainly_off(parent)
            });
            exists[at] = is_mounted && self.planned[at].replaced_by.is_none();
            let Some(id) = row.id.as_ref().filter(|_| exists[at]) else { continue };
            let earlier = *first.entry((row.owner, id)).or_insert(at);
            if earlier != at {
                (self.planned[at].namesake, self.planned[earlier].namesake) = (Some(earlier), Some(at));
            }
        }
    }

    fn order_lists(&mut self) {
        let is_by_id = !self.loader.release.rules.rejects_duplicate_ids;
        let rank = |id: &str| key_rank(id).into();
        let mut turns: Vec<Turn> = self
            .rows
            .iter()
            .map(|(at, row)| (if is_by_id { row.id.as_deref().map_or(u64::MAX, rank) } else { 0 }, at))
            .collect();
        for (at, planned) in self.planned.iter_mut().enumerate() {
            if let Some(later) = planned.replaced_by {
                turns[later] = turns[later].min(turns[at]);
            }
            planned.turn = turns[at];
        }
        let lists = self.planned.iter_mut().map(|planned| &mut planned.children).chain([&mut self.top]);
        lists.for_each(|list| list.sort_by_key(|&row| turns[row]));
    }

    /// Whether a literal `disabled: true` stops DSH from looking at the row any further.
    pub fn is_plainly_off(&self, row: RowId) -> bool {
        self.get(row, "disabled").is_some_and(|switch| switch.value == Value::Bool(true))
            && !self.has_group_flag(row)
    }

    /// Children come first, since one refused row switches off the include that leads to it.
    fn admit(&mut self) {
        let mut within: HashMap<RowId, Off> = HashMap::default();
        for id in (0..self.planned.len()).rev() {
            let (row, own) = (&self.rows[id], self.denial(id));
            let Some(found) = own.clone().or_else(|| within.remove(&id)).filter(|_| !self.is_plainly_off(id))
            else {
                continue;
            };
            if own.is_some() || row.nesting == Nesting::Include {
                self.planned[id].denied = Some(found.clone());
            }
            within.extend(
                row.parent.filter(|&parent| Some(parent) != row.preset).map(|parent| (parent, found)),
            );
        }
    }

    fn denial(&self, row: RowId) -> Option<Off> {
        if self.rows[row].name.is_none()
            && !self.rows.is_preset_folder(row)
            && !self.loader.release.rules.checks_row_types
        {
            return Some(Off::Unverifiable { row, reason: "it has no `name`".into() });
        }
        let package =
            self.planned[row].module.as_ref()?.package.as_ref().filter(|package| !package.shipped)?;
        let (manifest, stack) = (self.finder.manifest(&package.folder), &self.composition.stack);
        match compatibility::check(&manifest, &stack.exemptions, self.loader.release) {
            Ok(found) => found.map(|found| Off::Incompatible { row, found }),
            Err(reason) => Some(Off::Unverifiable { row, reason }),
        }
    }
}
