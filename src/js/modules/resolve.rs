//! Node's resolution of a specifier, for `import` and for `require`. Errors are in Node's words.

use std::rc::Rc;

use percent_encoding::percent_decode_str;

use super::reader::{Manifest, Reader};
use super::{Package, ShippedPackage, exports};
use crate::files::Kind;
use crate::files::path::{self, Platform};
use crate::js::syntax::Name;
use crate::js::{Failure, FailureKind, Loading};
use crate::yaml::Value;

const BUILTINS: &str = "assert async_hooks buffer child_process cluster console constants crypto dgram \
    diagnostics_channel dns domain events fs http http2 https inspector module net os path perf_hooks process punycode \
    querystring readline repl stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads \
    zlib assert/strict dns/promises fs/promises inspector/promises path/posix path/win32 readline/promises \
    stream/consumers stream/promises stream/web timers/promises util/types";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mode {
    Import,
    Require,
}

pub enum Target {
    /// By its real path.
    File(String),
    Builtin(Name),
    /// A package of the installation, and what follows its name.
    Shipped(Rc<ShippedPackage>, String),
}

/// `node:<name>`, if `specifier` names one of Node's own modules.
pub fn builtin_module(specifier: &str) -> Option<Name> {
    let bare = || BUILTINS.split(' ').find(|name| *name == specifier);
    specifier.strip_prefix("node:").or_else(bare).map(|name| format!("node:{name}").into())
}

/// The package that a bare specifier asks for.
pub fn package_name(specifier: &str) -> Option<&str> {
    let is_bare = !specifier.starts_with(['.', '/', '\\', '#']) && !specifier.contains(':');
    let end = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    is_bare.then(|| end.map_or(specifier, |(end, _)| &specifier[..end]))
}

pub fn fails(kind: FailureKind, subject: &str, message: String) -> Loading {
    Loading::Fails(Failure { kind, subject: subject.into(), message, place: None })
}

/// One specifier in one file.
#[derive(Clone, Copy)]
struct Request<'a> {
    specifier: &'a str,
    /// The importing file, or a folder with a closing `/`.
    importer: &'a str,
    mode: Mode,
}

impl Request<'_> {
    fn folder(&self) -> &str {
        self.importer.strip_suffix('/').unwrap_or_else(|| path::parent(self.importer))
    }

    fn fails(&self, kind: FailureKind, what: &str) -> Loading {
        let message = match (self.mode, kind) {
            (Mode::Require, FailureKind::MissingFile | FailureKind::MissingPackage) => {
                format!("Cannot find module '{}'", self.specifier)
            }
            _ => format!("{what} imported from {}", self.importer),
        };
        fails(kind, self.specifier, message)
    }
}

impl Reader<'_> {
    pub(super) fn require_resolve(&self, specifier: &str, folder: &str) -> Option<Option<String>> {
        match self.resolve(specifier, &format!("{}/", folder.trim_end_matches('/')), Mode::Require) {
            Ok(Target::File(file)) => Some(Some(file)),
            Ok(Target::Builtin(_)) => Some(Some(specifier.into())),
            Ok(Target::Shipped(package, subpath)) => package.file(&subpath),
            Err(Loading::Fails(_)) => Some(None),
            Err(_) => None,
        }
    }

    pub(super) fn resolve(&self, specifier: &str, importer: &str, mode: Mode) -> Result<Target, Loading> {
        let request = Request { specifier, importer, mode };
        if let Some(name) = builtin_module(specifier) {
            return Ok(Target::Builtin(name));
        }
        if let Some(name) = package_name(specifier) {
            return self.in_package(name, &specifier[name.len()..], request);
        }
        let is_relative = matches!(specifier.split(['/', '\\']).next(), Some("." | ".." | ""));
        let file = match path::from_url(specifier) {
            Some(file) if mode == Mode::Import => file,
            _ if specifier.starts_with('#') => return self.private(request),
            _ if mode == Mode::Require => Platform::Win32.resolve(request.folder(), specifier),
            _ if is_relative => {
                let relative = specifier.split(['?', '#']).next().unwrap_or_default();
                Platform::Win32.resolve(request.folder(), &percent_decode_str(relative).decode_utf8_lossy())
            }
            _ if specifier.starts_with("data:") => {
                return Err(Loading::Unknown("a `data:` URL is not read".into()));
            }
            _ if let Some((scheme, _)) = specifier.split_once(':') => {
                let message = "Only URLs with a scheme in: file, data, and node are supported by the default ESM loader";
                let message = format!("{message}. Received protocol '{}:'", scheme.to_lowercase());
                return Err(fails(FailureKind::Unsupported, specifier, message));
            }
            _ => {
                return Err(
                    request.fails(FailureKind::MissingPackage, &format!("Invalid module \"{specifier}\""))
                );
            }
        };
        self.at_path(&file, request)
    }

    fn in_package(&self, name: &str, subpath: &str, request: Request) -> Result<Target, Loading> {
        let has_exports =
            |manifest: &Rc<Manifest>| manifest.json.get("exports").is_some_and(Value::is_truthy);
        let own = self
            .scope(request.folder())
            .ok()
            .flatten()
            .filter(|it| it.text("name") == Some(name) && has_exports(it));
        let folder = match own
            .map_or_else(|| self.package(name, request.folder()), |it| Package::Folder(it.folder.clone()))
        {
            Package::Folder(folder) => folder,
            Package::Shipped(package) => return Ok(Target::Shipped(package, subpath.into())),
            Package::Unknown(reason) => return Err(Loading::Unknown(reason)),
            Package::Missing => {
                return Err(
                    request.fails(FailureKind::MissingPackage, &format!("Cannot find package '{name}'"))
                );
            }
        };
        let manifest = self.manifest(&folder)?;
        if let Some(table) =
            manifest.as_ref().filter(|it| has_exports(it)).and_then(|it| it.json.get("exports"))
        {
            let (key, file) = (format!(".{subpath}"), path::join(&folder, "package.json"));
            let what = match exports::exported(table, &key, request.mode) {
                Some(target) if target.starts_with("./") && !target.contains("/../") => {
                    return self.exactly(&path::join(&folder, &target), request);
                }
                Some(target) => {
                    format!("Invalid \"exports\" target \"{target}\" defined in the package config {file}")
                }
                None if subpath.is_empty() => format!("No \"exports\" main defined in {file}"),
                None => format!("Package subpath '{key}' is not defined by \"exports\" in {file}"),
            };
            return Err(request.fails(FailureKind::NotExported, &what));
        }
        if !subpath.is_empty() {
            return self.at_path(&path::join(&folder, subpath), request);
        }
        let main =
            path::join(&folder, manifest.as_ref().and_then(|it| it.text("main")).unwrap_or("index.js"));
        let missing = || request.fails(FailureKind::MissingFile, &format!("Cannot find package '{main}'"));
        self.main_of(&folder)?.ok_or_else(missing)
    }

    /// A specifier that starts with `#`.
    fn private(&self, request: Request) -> Result<Target, Loading> {
        let scope = self.scope(request.folder())?;
        let target = scope
            .as_ref()
            .and_then(|it| exports::look_up(it.json.get("imports")?, request.specifier, request.mode));
        match scope.zip(target) {
            Some((scope, target)) if target.starts_with("./") => {
                self.exactly(&path::join(&scope.folder, &target), request)
            }
            Some((_, target)) if package_name(&target).is_some() => {
                self.resolve(&target, request.importer, request.mode)
            }
            _ => {
                let what = format!("Package import specifier \"{}\" is not defined", request.specifier);
                Err(request.fails(FailureKind::NotExported, &what))
            }
        }
    }

    /// Only `require` adds extensions and looks into folders.
    fn at_path(&self, file: &str, request: Request) -> Result<Target, Loading> {
        if request.mode == Mode::Import {
            return self.exactly(file, request);
        }
        match self.first_file(with_extensions(file))? {
            None if self.kind(file) == Kind::Folder => self.main_of(file)?,
            found => found,
        }
        .ok_or_else(|| request.fails(FailureKind::MissingFile, ""))
    }

    fn exactly(&self, file: &str, request: Request) -> Result<Target, Loading> {
        self.first_file([file.to_owned()])?.ok_or_else(|| match self.kind(file) {
            Kind::Folder => {
                let what = format!("Directory import '{file}' is not supported resolving ES modules");
                request.fails(FailureKind::Unsupported, &what)
            }
            _ => request.fails(FailureKind::MissingFile, &format!("Cannot find module '{file}'")),
        })
    }

    /// The entry of a folder that has no `exports`.
    fn main_of(&self, folder: &str) -> Result<Option<Target>, Loading> {
        let index = |folder: &str| with_extensions(&path::join(folder, "index")).into_iter().skip(1);
        let main = self.manifest(folder)?.and_then(|it| Some(path::join(folder, it.text("main")?)));
        let named = main.iter().flat_map(|main| with_extensions(main).into_iter().chain(index(main)));
        self.first_file(named.chain(index(folder)))
    }

    fn first_file(&self, candidates: impl IntoIterator<Item = String>) -> Result<Option<Target>, Loading> {
        for file in candidates {
            match self.kind(&file) {
                Kind::File => return Ok(Some(Target::File(self.real_path(&file)))),
                Kind::Unread => return Err(Loading::Unknown(format!("`{file}` was not loaded"))),
                Kind::Folder | Kind::Absent => {}
            }
        }
        Ok(None)
    }
}

fn with_extensions(file: &str) -> [String; 4] {
    ["", ".js", ".json", ".node"].map(|extension| format!("{file}{extension}"))
}
