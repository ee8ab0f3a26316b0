//! Finds the DSH that the user runs, from whatever part of it they name.

use std::fs::File;
use std::path::Path;
use std::rc::Rc;

use super::Error;
use super::disk::{self, Disk};
use crate::files::{Files, Kind, path};
use crate::release::{Catalog, Install, InstallError};

/// A DSH on disk, not yet read.
pub enum Located {
    /// The folder of the launcher's package.
    Npm(String),
    Executable(String),
    Wheel(String),
}

/// Opens the DSH at `path`.
pub fn open_install(path: &Path) -> Result<Install, Error> {
    find(Some(path))?.open()
}

pub fn find(given: Option<&Path>) -> Result<Located, Error> {
    let path = match given {
        Some(path) => path.to_owned(),
        None => which::which("dsh").map_err(|_| {
            Error::Message("there is no `dsh` on PATH; name an npm install, the runtime executable or its wheel with `--dsh`".into())
        })?,
    };
    let files = Files::of(Rc::new(Disk));
    let real = files.real_path(&disk::normalised(&path)?);
    let found = match files.kind(&real) {
        Kind::File if real.ends_with(".whl") => Some(Located::Wheel(real)),
        Kind::File => match files.read(&real).text() {
            Some(script) => from_script(&files, &real, &script),
            None => Some(Located::Executable(real)),
        },
        Kind::Folder => python_runtime(&files, &real).or_else(|| npm(Install::at(&files, &real))),
        _ => return Err(Error::Message(format!("`{}` does not exist", path.display()))),
    };
    found.ok_or_else(|| {
        Error::Message(format!(
            "`{}` is not an npm install of DSH, its runtime executable or its wheel; name one with `--dsh`",
            path.display()
        ))
    })
}

fn npm(install: Option<Install>) -> Option<Located> {
    install.map(|install| Located::Npm(install.launcher))
}

/// The install behind a `dsh` command: pip's script, a package manager's shim, or the launcher's own code.
fn from_script(files: &Files, file: &str, script: &str) -> Option<Located> {
    let folder = path::parent(file);
    if script.contains("deepseek_harness_runtime") {
        return python_runtime(files, path::parent(folder));
    }
    let shim_target = script.split('"').map(|word| word.replace('\\', "/")).find_map(|word| {
        let relative = ["$basedir/", "%~dp0/", "%dp0%/"]
            .iter()
            .find_map(|prefix| word.strip_prefix(prefix))
            .unwrap_or(&word);
        Some(disk::PLATFORM.resolve(folder, relative.strip_suffix("/lib/bin.js")?))
    });
    let holder = shim_target.unwrap_or_else(|| path::parent(folder).to_owned());
    npm(Install::at(files, &holder))
}

/// The executable in a Python environment, a `site-packages` or an unpacked wheel.
fn python_runtime(files: &Files, root: &str) -> Option<Located> {
    let versions = files.list(&path::join(root, "lib"));
    let libraries = versions
        .iter()
        .flat_map(|python| ["site", "dist"].map(|kind| format!("lib/{python}/{kind}-packages")));
    let holders =
        ["", "..", "site-packages", "Lib/site-packages", "lib/python/site-packages"].map(String::from);
    holders.into_iter().chain(libraries).find_map(|holder| {
        let folder = path::join(root, &format!("{holder}/deepseek_harness_runtime/runtime"));
        // Its helpers have the same name with a suffix.
        let name = files
            .list(&folder)
            .into_iter()
            .filter(|name| name.starts_with("deepseek-harness-"))
            .min_by_key(String::len)?;
        Some(Located::Executable(path::join(&folder, &name)))
    })
}

impl Located {
    pub fn path(&self) -> &str {
        let (Self::Npm(path) | Self::Executable(path) | Self::Wheel(path)) = self;
        path
    }

    fn open(&self) -> Result<Install, Error> {
        let opened = match self {
            Self::Npm(folder) => Ok(Install { files: Files::of(Rc::new(Disk)), launcher: folder.clone() }),
            Self::Executable(file) => Install::from_executable(File::open(file)?),
            Self::Wheel(file) => Install::from_wheel(File::open(file)?),
        };
        opened.map_err(|error| self.unreadable(error))
    }

    pub fn read(&self) -> Result<Catalog, Error> {
        Catalog::read(&self.open()?).map_err(|error| self.unreadable(error))
    }

    fn unreadable(&self, error: InstallError) -> Error {
        Error::Message(format!("cannot read DSH from `{}`: {error}", self.path()))
    }
}
