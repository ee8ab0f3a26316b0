//! The packages of an installation as a catalog keeps them: facts in place of code, each decoded when it is needed.

use std::cell::OnceCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::loading::is_code;
use super::reader::{Manifest, Parsed, Reader};
use super::resolve::{Mode, fails};
use super::{Package, Packages, World, exceptions, exports};
use crate::files::{Files, Kind, path};
use crate::js::machine::Machine;
use crate::js::syntax::Name;
use crate::js::{Data, Exported, FailureKind, Loading, ModuleFacts, PackageFacts, Plugin, Schema};

/// The subpaths of a package's browser half and of its generated wire types, which are large.
const NO_PLUGINS: [&str; 3] = ["./client", "./remote", "./typert"];

/// A package of the installation.
#[derive(Debug, Serialize, Deserialize)]
pub struct ShippedPackage {
    pub name: String,
    pub version: Option<String>,
    pub folder: String,
    contents: Lazy<Contents>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Contents {
    /// By what follows the package's name in a specifier.
    modules: BTreeMap<String, ShippedModule>,
    /// The keys of `exports` that were not read, with or without a `*`. `None` if any subpath may exist.
    unread: Option<Vec<String>>,
}

#[derive(Debug, Serialize, Deserialize)]
struct ShippedModule {
    /// From the package's folder.
    file: String,
    facts: Rc<ModuleFacts>,
    exports: Lazy<Option<Exports>>,
}

type Exports = Rc<[(Name, ShippedExport)]>;

/// What a plugin that imports it needs to know of one export.
#[derive(Debug, Serialize, Deserialize)]
pub enum ShippedExport {
    Data(Data),
    Schema(Rc<Schema>),
    /// A function or a class, with what it does when it is given a `ctx` and a config.
    Callable(Rc<Plugin>),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
struct Lazy<T> {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    #[serde(skip)]
    value: OnceCell<T>,
}

impl<T: Default + Serialize + DeserializeOwned> Lazy<T> {
    fn new(value: &T) -> Self {
        Self { bytes: postcard::to_vec(value).unwrap_or_default(), value: OnceCell::new() }
    }

    fn decode(&self) -> T {
        postcard::from_bytes(&self.bytes).unwrap_or_default()
    }

    fn get(&self) -> &T {
        self.value.get_or_init(|| self.decode())
    }
}

/// A catalog holds each package once.
impl PartialEq for ShippedPackage {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl ShippedPackage {
    /// The specifier and the facts of each module that was read.
    pub fn modules(&self) -> impl Iterator<Item = (String, &Rc<ModuleFacts>)> {
        self.contents
            .get()
            .modules
            .iter()
            .map(|(subpath, module)| (format!("{}{subpath}", self.name), &module.facts))
    }

    /// `subpath` is what follows the package's name in a specifier.
    pub fn facts(&self, subpath: &str) -> Rc<ModuleFacts> {
        self.contents.get().modules.get(subpath).map(|module| module.facts.clone()).unwrap_or_else(|| {
            let unknown = ModuleFacts::unknown(&format!("the code of `{}{subpath}` is not read", self.name));
            Rc::new(ModuleFacts { loading: self.loads(subpath).err().unwrap_or(unknown.loading), ..unknown })
        })
    }

    pub(super) fn exports(&self, subpath: &str) -> Option<Rc<[(Name, ShippedExport)]>> {
        self.contents.get().modules.get(subpath)?.exports.get().clone()
    }

    pub(super) fn loads(&self, subpath: &str) -> Result<(), Loading> {
        let (contents, key) = (self.contents.get(), format!(".{subpath}"));
        let matches = |pattern: &String| *pattern == key || exports::starred(pattern, &key).is_some();
        match contents.modules.get(subpath).map(|module| &module.facts.loading) {
            Some(Loading::Loads) => Ok(()),
            Some(problem) => Err(problem.clone()),
            None if contents.unread.as_ref().is_none_or(|keys| keys.iter().any(matches)) => Ok(()),
            None => {
                let message = format!(
                    "Package subpath '{key}' is not defined by \"exports\" in {}/package.json",
                    self.folder
                );
                Err(fails(FailureKind::NotExported, &format!("{}{subpath}", self.name), message))
            }
        }
    }

    /// The file for a subpath, or `Some(None)` if there surely is none.
    pub(super) fn file(&self, subpath: &str) -> Option<Option<String>> {
        match self.contents.get().modules.get(subpath) {
            Some(module) => Some(Some(path::join(&self.folder, &module.file))),
            None if self.loads(subpath).is_err() => Some(None),
            None => (subpath == "/package.json").then(|| Some(path::join(&self.folder, subpath))),
        }
    }

    /// The package as a whole install has it at `folder`: a wheel's missing packages are no longer missed.
    pub fn moved_to(&self, folder: String) -> Self {
        let mut contents = self.contents.decode();
        for facts in contents.modules.values_mut().map(|module| Rc::make_mut(&mut module.facts)) {
            facts.loading = Loading::Loads;
            facts.package.iter_mut().for_each(|package| package.folder.clone_from(&folder));
        }
        Self {
            name: self.name.clone(),
            version: self.version.clone(),
            folder,
            contents: Lazy::new(&contents),
        }
    }
}

/// Node's search, and then any package of the installation: facts are read even if an import is out of reach.
struct Anywhere<'a>(&'a Files, &'a BTreeMap<String, Rc<Manifest>>);

impl Packages for Anywhere<'_> {
    fn find(&self, name: &str, folder: &str) -> Package {
        match (self.0.find(name, folder), self.1.get(name)) {
            (Package::Missing, Some(manifest)) => Package::Folder(manifest.folder.clone()),
            (found, _) => found,
        }
    }
}

/// The package in the folder `launcher` and all that it depends on. The nearest of a name wins.
pub fn read_shipped(files: &Files, launcher: &str) -> BTreeMap<String, Rc<ShippedPackage>> {
    let parsed = Parsed::default();
    let mut strict = Reader::new(World { files, packages: files }, &parsed);
    let manifests = dependencies(&strict, launcher);
    let anywhere = Anywhere(files, &manifests);
    let mut lenient = Reader::new(World { files, packages: &anywhere }, &parsed);
    (strict.names_packages, lenient.names_packages) = (true, true);
    let package = |(name, manifest): (&String, &Rc<Manifest>)| {
        let contents = Lazy::new(&contents(&strict, &lenient, name, manifest));
        let PackageFacts { version, folder, .. } = manifest.facts();
        (name.clone(), Rc::new(ShippedPackage { name: name.clone(), version, folder, contents }))
    };
    manifests.iter().map(package).collect()
}

fn dependencies(reader: &Reader, launcher: &str) -> BTreeMap<String, Rc<Manifest>> {
    let mut queue = VecDeque::from_iter(reader.manifest(launcher).ok().flatten());
    let mut found =
        BTreeMap::from_iter(queue.iter().filter_map(|it| Some((it.text("name")?.to_owned(), it.clone()))));
    while let Some(manifest) = queue.pop_front() {
        let tables =
            ["dependencies", "peerDependencies"].into_iter().filter_map(|it| manifest.json.get(it)?.as_map());
        for name in tables.flat_map(|table| table.keys()) {
            if !found.contains_key(&**name)
                && let Package::Folder(folder) = reader.package(name, &manifest.folder)
                && let Ok(Some(dependency)) = reader.manifest(&reader.real_path(&folder))
            {
                found.insert(name.to_string(), dependency.clone());
                queue.push_back(dependency);
            }
        }
    }
    found
}

fn contents(strict: &Reader, lenient: &Reader, name: &str, manifest: &Manifest) -> Contents {
    if manifest.is_library {
        return Contents::default();
    }
    let table = manifest.json.get("exports");
    let keys = table
        .and_then(|it| it.as_map())
        .into_iter()
        .flat_map(|it| it.keys())
        .filter(|key| key.starts_with("./"));
    let (mut modules, mut unread) = (BTreeMap::new(), Vec::new());
    for key in keys.map(|key| &**key).chain(["."]) {
        let main = || manifest.text("main").filter(|_| table.is_none()).map(str::to_owned);
        let Some(target) = table.and_then(|it| exports::exported(it, key, Mode::Import)).or_else(main) else {
            unread.extend(key.contains('*').then(|| key.to_owned()));
            continue;
        };
        let file = path::join(&manifest.folder, &target);
        if NO_PLUGINS.contains(&key) || !is_code(&file) || strict.kind(&file) != Kind::File {
            unread.push(key.into());
            continue;
        }
        let label = format!("{name}{}", path::join("/", &target));
        let mut facts = ModuleFacts { file: Some(label), ..ModuleFacts::unknown("its code cannot be read") };
        facts.package = Some(PackageFacts { shipped: true, ..manifest.facts() });
        (facts.loading, facts.imports) = strict.loading(&file);
        let exports = lenient.source(&file).ok().and_then(|source| {
            facts.export = Machine::new(Some(lenient)).plugin_in(&source);
            if let Exported::Plugin(plugin) = &mut facts.export {
                exceptions::apply(&format!("{name}{}", &key[1..]), plugin);
            }
            Some(
                Machine::new(Some(lenient))
                    .exports_of(&source, lenient.names_in(&file)?, facts.plugin())
                    .into(),
            )
        });
        modules.insert(
            key[1..].into(),
            ShippedModule { file: target, facts: Rc::new(facts), exports: Lazy::new(&exports) },
        );
    }
    Contents { modules, unread: table.map(|_| unread) }
}
