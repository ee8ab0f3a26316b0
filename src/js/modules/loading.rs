//! Whether a module loads: its syntax, and its static imports at any depth. Libraries are found but not entered.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashSet;

use super::reader::{Reader, Source, memo};
use super::resolve::{Mode, Target, fails, package_name};
use crate::files::path;
use crate::js::syntax::{Name, Request};
use crate::js::{Failure, FailureKind, Import, Loading};

/// What one file's own text shows.
#[derive(Default)]
pub struct Checked {
    /// All that keeps it from surely loading.
    problems: Vec<Loading>,
    /// The files to check next, each with whether it belongs to the same package.
    next: Vec<(Name, bool)>,
    imports: Vec<Import>,
}

impl Reader<'_> {
    /// Whether `file` loads, and the packages that its own package's files import.
    pub(super) fn loading(&self, file: &str) -> (Loading, Vec<Import>) {
        let mut verdict = refusal(file, false).unwrap_or(Loading::Loads);
        let (mut imports, mut met) = (Vec::new(), HashSet::default());
        let (mut stack, mut visited) = (vec![(Name::from(file), true)], HashSet::default());
        while let Some((file, is_own)) = stack.pop() {
            if !visited.insert(file.clone()) {
                continue;
            }
            let checked = memo(&self.checked, file.clone(), || Rc::new(self.check(&file)));
            for problem in &checked.problems {
                if let (Loading::Loads, _) | (Loading::Unknown(_), Loading::Fails(_)) = (&verdict, problem) {
                    verdict = problem.clone();
                }
            }
            imports.extend(
                checked.imports.iter().filter(|it| is_own && met.insert(it.specifier.clone())).cloned(),
            );
            stack.extend(checked.next.iter().rev().map(|(file, is_near)| (file.clone(), is_own && *is_near)));
        }
        (verdict, imports)
    }

    fn check(&self, file: &str) -> Checked {
        let source = match self.source(file) {
            Ok(source) => source,
            Err(problem) => return Checked { problems: vec![problem], ..Checked::default() },
        };
        let mut checked = Checked::default();
        let placed = |problem, at| match problem {
            Loading::Fails(failure) => Loading::Fails(Failure { place: Some(source.place(at)), ..failure }),
            other => other,
        };
        if let Some((what, at)) = source.program.uncompiled {
            let message = format!("{what} has to be compiled: Node only strips types");
            checked.problems.push(placed(fails(FailureKind::Syntax, file, message), at));
        }
        for request in &source.program.requests {
            let problem = self.follow(&source, request, &mut checked).err();
            checked.problems.extend(problem.map(|problem| placed(problem, request.at)));
        }
        checked
    }

    fn follow(&self, source: &Source, request: &Request, checked: &mut Checked) -> Result<(), Loading> {
        let (specifier, mode) =
            (&*request.specifier, if source.program.is_module { Mode::Import } else { Mode::Require });
        let target = self.resolve(specifier, &source.path, mode);
        let is_bare = package_name(specifier).is_some() || matches!(target, Ok(Target::Builtin(_)));
        if is_bare {
            let file = if let (Ok(Target::File(file)), false) = (&target, self.names_packages) {
                Some(file.clone())
            } else {
                None
            };
            checked.imports.push(Import {
                specifier: specifier.into(),
                place: source.place(request.at),
                file,
            });
        }
        match target? {
            Target::Builtin(_) => return Ok(()),
            Target::Shipped(package, subpath) => package.loads(&subpath)?,
            Target::File(file) => {
                refusal(&file, request.typed || mode == Mode::Require).map_or(Ok(()), Err)?;
                if !is_code(&file) || self.is_library(specifier, &file) {
                    return Ok(());
                }
                checked.next.push((file.into(), !is_bare));
            }
        }
        let exported = (!request.names.is_empty()).then(|| self.export_names(source, specifier)).flatten();
        match exported.and_then(|all| request.names.iter().find(|name| !all.contains(*name))) {
            Some(name) => {
                let message =
                    format!("The requested module '{specifier}' does not provide an export named '{name}'");
                Err(fails(FailureKind::MissingExport, name, message))
            }
            None => Ok(()),
        }
    }

    /// All that the module `specifier` exports, if that can be told.
    fn export_names(&self, from: &Source, specifier: &str) -> Option<BTreeSet<Name>> {
        match self.resolve(specifier, &from.path, Mode::Import).ok()? {
            Target::File(file) => self.names_in(&file),
            Target::Shipped(package, subpath) => {
                Some(package.exports(&subpath)?.iter().map(|it| it.0.clone()).collect())
            }
            Target::Builtin(_) => None,
        }
    }

    pub(super) fn names_in(&self, file: &str) -> Option<BTreeSet<Name>> {
        let (mut names, mut files, mut next) = (BTreeSet::new(), vec![file.to_owned()], 0);
        while let Some(file) = files.get(next) {
            let source = self.source(file).ok().filter(|source| source.program.is_module)?;
            names.extend(
                source.program.exports.keys().filter(|name| next == 0 || &***name != "default").cloned(),
            );
            for specifier in source.program.stars.iter().map(|star| &source.program.requests[*star].specifier)
            {
                match self.resolve(specifier, &source.path, Mode::Import).ok()? {
                    Target::File(file) if files.contains(&file) => {}
                    Target::File(file) if !self.is_library(specifier, &file) => files.push(file),
                    Target::Shipped(..) => names.extend(self.export_names(&source, specifier)?),
                    _ => return None,
                }
            }
            next += 1;
        }
        Some(names)
    }
}

fn extension(file: &str) -> &str {
    path::name(file).rfind('.').map_or("", |dot| &path::name(file)[dot..])
}

pub fn is_code(file: &str) -> bool {
    matches!(extension(file), "" | ".js" | ".mjs" | ".cjs" | ".ts" | ".mts" | ".cts")
}

/// Why Node does not load a file of this name. With `any_type`, the importer asks for more than code.
fn refusal(file: &str, any_type: bool) -> Option<Loading> {
    let message = match extension(file) {
        ".ts" | ".mts" | ".cts" if file.contains("/node_modules/") => {
            format!(
                "Stripping types is currently unsupported for files under node_modules, for \"{}\"",
                path::to_url(file)
            )
        }
        _ if any_type || is_code(file) => return None,
        ".wasm" => return Some(Loading::Unknown("a WebAssembly module is not read".into())),
        ".json" => format!("Module \"{}\" needs an import attribute of \"type: json\"", path::to_url(file)),
        other => format!("Unknown file extension \"{other}\" for {file}"),
    };
    Some(fails(FailureKind::Unsupported, file, message))
}
