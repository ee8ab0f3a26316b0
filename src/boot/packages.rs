//! Where DSH finds a package that a row or a plugin names.
//!
//! Inside the profiles' folder it looks in the profile, then in its own installation, then among what the
//! installed bundles depend on. Elsewhere only Node's own search applies, except that linked packages get their peers.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;

use foldhash::HashMap;

use crate::compose::{Composition, LayerKind, Loader, Status};
use crate::files::{Kind, Sight, path};
use crate::js::{Package, Packages};
use crate::yaml::Value;

pub struct Finder<'a> {
    loader: Loader<'a>,
    composition: &'a Composition,
    /// The profile's folder, as the launch spells it and with its links followed.
    profile: [String; 2],
    bundle_dependencies: OnceCell<HashMap<String, String>>,
    linked: OnceCell<Vec<String>>,
    /// Whether each `node_modules` or scope folder may exist. One look spares one for each of DSH's packages.
    holders: RefCell<HashMap<String, bool>>,
    manifests: RefCell<HashMap<String, Value>>,
}

impl Packages for Finder<'_> {
    fn find(&self, name: &str, folder: &str) -> Package {
        let found =
            match self.profile.iter().find(|profile| path::below(folder, path::parent(profile)).is_some()) {
                Some(profile) => self.among_profiles(name, folder, profile),
                None => path::module_folders(folder).find_map(|modules| {
                    self.lent(name, folder, path::parent(&modules)).or_else(|| self.within(&modules, name))
                }),
            };
        found.unwrap_or_else(|| self.doubt(name, folder).map_or(Package::Missing, Package::Unknown))
    }
}

impl<'a> Finder<'a> {
    pub fn new(loader: Loader<'a>, composition: &'a Composition) -> Self {
        let folder = loader.launch.profile_folder();
        Self {
            loader,
            composition,
            profile: [loader.files.real_path(&folder), folder],
            bundle_dependencies: OnceCell::new(),
            linked: OnceCell::new(),
            holders: RefCell::default(),
            manifests: RefCell::default(),
        }
    }

    /// The `package.json` in `folder`, or null.
    pub fn manifest(&self, folder: &str) -> Value {
        let read =
            || Value::from_json(&self.loader.files.read(&path::join(folder, "package.json")).text()?).ok();
        self.manifests.borrow_mut().entry(folder.into()).or_insert_with(|| read().unwrap_or_default()).clone()
    }

    /// Whether the manifest in `folder` has `name` in this table.
    pub fn lists(&self, folder: &str, table: &str, name: &str) -> bool {
        self.manifest(folder).get(table).is_some_and(|table| table.get(name).is_some())
    }

    /// Whether `folder` lies in a package that the profile links to, outside the profiles' folder.
    pub fn is_linked(&self, folder: &str) -> bool {
        let files = self.loader.files;
        let roots = self.linked.get_or_init(|| {
            let below =
                |folder: String| files.list(&folder).into_iter().map(move |name| path::join(&folder, &name));
            let packages = below(path::join(&self.profile[0], "node_modules"))
                .flat_map(|it| if path::name(&it).starts_with('@') { below(it).collect() } else { vec![it] });
            let is_outside = |real: &String| path::below(real, path::parent(&self.profile[0])).is_none();
            packages.map(|package| files.real_path(&package)).filter(is_outside).collect()
        });
        roots.iter().any(|root| path::below(folder, root).is_some())
    }

    fn among_profiles(&self, name: &str, folder: &str, profile: &str) -> Option<Package> {
        let profiles = path::parent(profile);
        let is_local =
            |modules: &String| path::below(path::parent(modules), profiles).is_some_and(|it| !it.is_empty());
        let search = |modules: String| self.within(&modules, name);
        let local = path::module_folders(folder).take_while(is_local).find_map(search);
        local.or_else(|| self.supplied(name)).or_else(|| path::module_folders(profiles).find_map(search))
    }

    /// What DSH supplies to an importer in a linked package, if the package in `holder` has it as a peer.
    fn lent(&self, name: &str, folder: &str, holder: &str) -> Option<Package> {
        let lends = self.loader.release.rules.lends_peers
            && self.is_linked(folder)
            && self.lists(holder, "peerDependencies", name);
        lends.then(|| self.supplied(name))?
    }

    fn supplied(&self, name: &str) -> Option<Package> {
        let shipped = self.loader.release.catalog.packages.get(name).cloned().map(Package::Shipped);
        let of_bundles = || self.bundle_dependencies.get_or_init(|| self.closure()).get(name).cloned();
        shipped.or_else(|| of_bundles().map(Package::Folder))
    }

    fn within(&self, modules: &str, name: &str) -> Option<Package> {
        let files = self.loader.files;
        let holder =
            name.split_once('/').map_or_else(|| modules.into(), |(scope, _)| format!("{modules}/{scope}"));
        let may_exist = |holder: &String| files.covers(holder) && files.kind(holder) != Kind::Absent;
        if !*self.holders.borrow_mut().entry(holder).or_insert_with_key(may_exist) {
            return None;
        }
        Some(Package::search(files, name, [modules.to_owned()]))
            .filter(|found| !matches!(found, Package::Missing))
    }

    /// The folders of all that the installed bundles depend on, nearest first, and that DSH does not ship.
    fn closure(&self) -> HashMap<String, String> {
        let (files, shipped) = (self.loader.files, &self.loader.release.catalog.packages);
        let layers = self.composition.stack.layers.iter();
        let bundles =
            layers.filter(|layer| layer.kind == LayerKind::Bundle && matches!(layer.status, Status::Applied));
        let mut found = HashMap::default();
        for manifest in bundles.filter_map(|layer| layer.manifest.as_ref()) {
            let mut queue = VecDeque::from([files.real_path(path::parent(&manifest.path))]);
            while let Some(folder) = queue.pop_front() {
                let json = self.manifest(&folder);
                let tables =
                    ["dependencies", "peerDependencies"].into_iter().filter_map(|it| json.get(it)?.as_map());
                for name in
                    tables.flat_map(|table| table.keys()).filter(|name| !shipped.contains_key(&***name))
                {
                    let search =
                        || path::module_folders(&folder).find_map(|modules| self.within(&modules, name));
                    if let Some(Package::Folder(package)) =
                        (!found.contains_key(&**name)).then(search).flatten()
                    {
                        queue.push_back(files.real_path(&package));
                        found.insert(name.to_string(), package);
                    }
                }
            }
        }
        found
    }

    /// Why a package that is nowhere to be seen may be there all the same.
    fn doubt(&self, name: &str, folder: &str) -> Option<String> {
        let Loader { files, release, dump, .. } = self.loader;
        if release.is_borrowed()
            && name.starts_with("@deepseek-ai/")
            && !release.catalog.packages.contains_key(name)
        {
            return Some(format!(
                "DSH {} may ship `{name}`, which {} does not",
                release.version, release.catalog.version
            ));
        }
        let sight = files.sight(folder);
        let may_be_linked = |holder: &str| {
            let manifest = self.manifest(holder);
            let spec = manifest.get("dependencies").and_then(|all| all.get(name)?.as_text());
            spec.is_some_and(|spec| sight == Sight::Partial || spec.starts_with("link:"))
        };
        let mut holders = path::ancestors(folder).filter(|holder| files.covers(holder));
        let is_hidden = sight != Sight::Whole && (dump.is_some() || holders.any(may_be_linked));
        (is_hidden || self.composition.unseen_layers().any(|(_, layer)| !layer.kind.is_own()))
            .then(|| format!("the package `{name}` was not loaded"))
    }
}
