//! Looks at files for one question, notes all that it saw, and parses each content once.

use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::rc::Rc;

use foldhash::HashMap;

use super::loading::{Checked, is_code};
use super::resolve::{Mode, Target, fails, package_name};
use super::{Package, ShippedExport, World};
use crate::files::{Content, Kind, path};
use crate::js::machine::Machine;
use crate::js::syntax::{Dialect, Name, ParseError, Program};
use crate::js::{Data, Exported, Failure, FailureKind, Loading, ModuleFacts, PackageFacts, Place};
use crate::limits;
use crate::yaml::Value;

pub struct Reader<'a> {
    world: World<'a>,
    parsed: &'a Parsed,
    seen: Seen,
    /// Whether places name a file by its package, as in a catalog, and not by its path.
    pub names_packages: bool,
    manifests: Memo<String, Result<Option<Rc<Manifest>>, Loading>>,
    links: Memo<(Name, Name, Mode), Linked>,
    pub(super) checked: Memo<Name, Rc<Checked>>,
}

pub(super) type Memo<K, V> = RefCell<HashMap<K, V>>;

/// Every answer that the files gave.
#[derive(Default)]
pub struct Seen {
    kinds: Memo<String, Kind>,
    contents: Memo<String, Content>,
    real_paths: Memo<String, String>,
    packages: Memo<(String, String), Package>,
}

/// The last parse of each file, with what it was made from.
#[derive(Default)]
pub struct Parsed {
    files: Memo<String, (Content, Dialect, Parse)>,
    count: Cell<usize>,
}

type Parse = Result<Rc<Source>, Loading>;

/// A parsed file.
pub struct Source {
    pub path: Name,
    pub program: Program,
    label: Name,
}

pub struct Manifest {
    pub folder: String,
    pub json: Value,
    /// Whether nothing in it speaks of DSH or Cordis. The code of such a package is not read.
    pub is_library: bool,
}

/// What an import leads to, for the interpreter.
#[derive(Clone)]
pub enum Linked {
    Source(Rc<Source>),
    Json(Data),
    /// A module of Node's, Cordis or schemastery, all of which are modelled.
    Builtin(Name),
    /// A module of the installation by its name, with its exports.
    Shipped(Name, Rc<[(Name, ShippedExport)]>),
    Unread(Name),
}

pub(super) fn memo<K: Eq + Hash, V: Clone>(memo: &Memo<K, V>, key: K, make: impl FnOnce() -> V) -> V {
    let known = memo.borrow().get(&key).cloned();
    known.unwrap_or_else(|| {
        let value = make();
        memo.borrow_mut().insert(key, value.clone());
        value
    })
}

fn is_same(a: &Content, b: &Content) -> bool {
    matches!((a, b), (Content::Bytes(a), Content::Bytes(b)) if Rc::ptr_eq(a, b)) || a == b
}

impl Seen {
    pub fn still_holds(&self, World { files, packages }: World) -> bool {
        self.packages.borrow().iter().all(|((name, folder), seen)| packages.find(name, folder) == *seen)
            && self.kinds.borrow().iter().all(|(path, seen)| files.kind(path) == *seen)
            && self.real_paths.borrow().iter().all(|(path, seen)| files.real_path(path) == *seen)
            && self.contents.borrow().iter().all(|(path, seen)| is_same(&files.read(path), seen))
    }
}

impl Parsed {
    pub fn count(&self) -> usize {
        self.count.get()
    }
}

impl Source {
    pub fn place(&self, at: u32) -> Place {
        Place { file: self.label.clone(), line: self.program.lines.line(at as usize) }
    }
}

impl Manifest {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.json.get(key)?.as_text()
    }

    pub fn facts(&self) -> PackageFacts {
        PackageFacts {
            name: self.text("name").map(str::to_owned),
            version: self.text("version").map(str::to_owned),
            folder: self.folder.clone(),
            shipped: false,
            browser_half: self.json.get("dsh").is_some_and(|dsh| dsh.get("client").is_some()),
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(world: World<'a>, parsed: &'a Parsed) -> Self {
        let (manifests, links, checked) = Default::default();
        Self { world, parsed, seen: Seen::default(), names_packages: false, manifests, links, checked }
    }

    pub fn into_seen(self) -> Seen {
        self.seen
    }

    pub(super) fn kind(&self, path: &str) -> Kind {
        memo(&self.seen.kinds, path.into(), || self.world.files.kind(path))
    }

    pub(super) fn real_path(&self, path: &str) -> String {
        memo(&self.seen.real_paths, path.into(), || self.world.files.real_path(path))
    }

    pub(super) fn package(&self, name: &str, folder: &str) -> Package {
        memo(&self.seen.packages, (name.into(), folder.into()), || self.world.packages.find(name, folder))
    }

    fn content(&self, path: &str) -> Result<Content, Loading> {
        match memo(&self.seen.contents, path.into(), || self.world.files.read(path)) {
            Content::Unread => Err(Loading::Unknown(format!("`{path}` was not loaded"))),
            Content::Refused(reason) => Err(Loading::Unknown(format!("`{path}` is not read: {reason}"))),
            content => Ok(content),
        }
    }

    /// The `package.json` in `folder`, if there is one.
    pub(super) fn manifest(&self, folder: &str) -> Result<Option<Rc<Manifest>>, Loading> {
        memo(&self.manifests, folder.into(), || {
            let file = path::join(folder, "package.json");
            let Some(text) = self.content(&file)?.text() else { return Ok(None) };
            let invalid = |_| fails(FailureKind::Syntax, &file, format!("Invalid package config {file}"));
            let json = Value::from_json(text.trim_start_matches('\u{feff}')).map_err(invalid)?;
            let is_library = !["cordis", "dsh", "deepseek"].iter().any(|word| text.contains(word));
            Ok(Some(Rc::new(Manifest { folder: folder.into(), json, is_library })))
        })
    }

    /// The nearest `package.json` above a file in `folder`, as far as files were loaded.
    pub(super) fn scope(&self, folder: &str) -> Result<Option<Rc<Manifest>>, Loading> {
        let is_inside =
            |folder: &&str| path::name(folder) != "node_modules" && self.world.files.covers(folder);
        path::ancestors(folder)
            .take_while(is_inside)
            .find_map(|folder| self.manifest(folder).transpose())
            .transpose()
    }

    /// A file of code, by its real path.
    pub(super) fn source(&self, file: &str) -> Result<Rc<Source>, Loading> {
        let extension = path::name(file).rsplit_once('.').map_or("", |(_, extension)| extension);
        let scope = self.scope(path::parent(file))?;
        let module = match (extension, scope.as_ref().and_then(|it| it.text("type"))) {
            ("mjs" | "mts", _) => Some(true),
            ("cjs" | "cts", _) | (_, Some("commonjs")) => Some(false),
            (_, kind) => (kind == Some("module")).then_some(true),
        };
        let dialect =
            Dialect { typescript: extension.ends_with("ts"), module, may_return: module != Some(true) };
        let content = self.content(file)?;
        let mut files = self.parsed.files.borrow_mut();
        if let Some((_, _, source)) = files.get(file).filter(|it| it.1 == dialect && is_same(&it.0, &content))
        {
            return source.clone();
        }
        let in_package =
            |it: Rc<Manifest>| Some(format!("{}{}", it.text("name")?, path::below(file, &it.folder)?));
        let label =
            scope.filter(|_| self.names_packages).and_then(in_package).map_or(file.into(), Name::from);
        let source = match Program::parse(&content.text().unwrap_or_default(), dialect) {
            Ok(program) => Ok(Rc::new(Source { path: file.into(), program, label })),
            Err(ParseError::Syntax { message, line }) => {
                let place = Some(Place { file: label, line });
                Err(Loading::Fails(Failure {
                    kind: FailureKind::Syntax,
                    subject: file.into(),
                    message,
                    place,
                }))
            }
            Err(ParseError::TooDeep) => Err(Loading::Unknown(format!(
                "`{file}` nests deeper than the limit of {} levels",
                limits::JS_NESTING
            ))),
        };
        self.parsed.count.set(self.parsed.count() + 1);
        files.insert(file.into(), (content, dialect, source.clone()));
        source
    }

    /// Whether `specifier` leads out of its importer's package, to a `file` that is not read.
    pub(super) fn is_library(&self, specifier: &str, file: &str) -> bool {
        let scope = || self.scope(path::parent(file)).ok().flatten();
        package_name(specifier).is_some()
            && scope().is_some_and(|it| it.is_library || modelled(it.text("name")).is_some())
    }

    pub fn link(&self, from: &Source, specifier: &str, mode: Mode) -> Linked {
        memo(&self.links, (from.path.clone(), specifier.into(), mode), || {
            let unread = |why: &str| Linked::Unread(format!("`{specifier}` {why}").into());
            if let Some(name) = modelled(Some(specifier)) {
                return Linked::Builtin(name.into());
            }
            match self.resolve(specifier, &from.path, mode) {
                Ok(Target::Builtin(name)) => Linked::Builtin(name),
                Ok(Target::Shipped(package, subpath)) => match package.exports(&subpath) {
                    Some(exports) => Linked::Shipped(specifier.into(), exports),
                    None => unread("is not read"),
                },
                Ok(Target::File(file)) if file.ends_with(".json") => {
                    let json = self.content(&file).ok().and_then(|it| Value::from_json(&it.text()?).ok());
                    json.map_or_else(|| unread("is not valid JSON"), |json| Linked::Json((&json).into()))
                }
                Ok(Target::File(file)) if self.is_library(specifier, &file) => {
                    let scope = self.scope(path::parent(&file)).ok().flatten();
                    modelled(scope.as_ref().and_then(|it| it.text("name"))).map_or_else(
                        || unread("is a library, which is not read"),
                        |name| Linked::Builtin(name.into()),
                    )
                }
                Ok(Target::File(file)) => {
                    self.source(&file).map_or_else(|_| unread("cannot be read"), Linked::Source)
                }
                Err(_) => unread("was not found"),
            }
        })
    }

    /// The facts of the module that a row in `folder` names.
    pub fn facts(&self, name: &str, folder: &str) -> ModuleFacts {
        let importer = format!("{}/", folder.trim_end_matches('/'));
        let mut facts = ModuleFacts::unknown("it does not load");
        let named = package_name(name).map(|package| self.package(package, folder));
        if let Some(Package::Folder(package)) = named {
            facts.package = self.manifest(&self.real_path(&package)).ok().flatten().map(|it| it.facts());
        }
        match self.resolve(name, &importer, Mode::Import) {
            Ok(Target::File(file)) => self.describe(file, &mut facts),
            Ok(Target::Shipped(package, subpath)) => return ModuleFacts::clone(&package.facts(&subpath)),
            Ok(Target::Builtin(_)) => (facts.loading, facts.export) = (Loading::Loads, Exported::NoPlugin),
            Err(loading) => facts.loading = loading,
        }
        if let (Loading::Unknown(reason), Exported::Unknown(_)) = (&facts.loading, &facts.export) {
            facts.export = Exported::Unknown(reason.clone());
        }
        facts
    }

    fn describe(&self, file: String, facts: &mut ModuleFacts) {
        let scope = self.scope(path::parent(&file)).ok().flatten();
        facts.package = facts.package.take().or(scope.map(|it| it.facts()));
        (facts.loading, facts.imports) = self.loading(&file);
        if let Ok(source) = self.source(&file) {
            facts.export = Machine::new(Some(self)).plugin_in(&source);
        }
        facts.file = Some(file);
        let read = self.seen.contents.borrow();
        let is_there = |(_, content): &(_, &Content)| matches!(content, Content::Bytes(_));
        facts.code =
            read.iter().filter(is_there).map(|(path, _)| path).filter(|it| is_code(it)).cloned().collect();
        facts.code.sort();
    }
}

/// The builtin that stands for a package.
fn modelled(package: Option<&str>) -> Option<&'static str> {
    let name = package?.trim_start_matches("@deepseek-ai/");
    ["cordis", "schemastery"].into_iter().find(|it| *it == name)
}
