//! The real DSH releases that `./dev test` installs.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Mutex;

use dsh_whatif::cli;
use dsh_whatif::release::{Catalog, Install, Release};

use super::in_repository;

/// One pinned release, by its version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dsh(pub &'static str);

impl Dsh {
    pub const V021: Self = Self("0.2.1-rc.2");
    pub const V015: Self = Self("0.1.5-rc.1");
    pub const V012: Self = Self("0.1.2-rc.1");
    pub const V010: Self = Self("0.1.0-rc.8");

    /// The releases that `tests/cases` are written for.
    pub const MAIN: [Self; 2] = [Self::V021, Self::V015];

    /// Every release of `releases.txt`.
    pub fn all() -> impl Iterator<Item = Self> {
        let lines = include_str!("../../releases.txt").lines().filter(|line| !line.starts_with('#'));
        lines.filter_map(|line| line.split(' ').next()).map(Self)
    }

    /// What to pass as `--dsh`: an unpacked wheel or a pnpm project.
    pub fn folder(self) -> PathBuf {
        let folder = in_repository(".cache/dsh").join(self.0);
        dunce::canonicalize(folder)
            .unwrap_or_else(|_| panic!("DSH {self} is not installed: run `./dev test`"))
    }

    /// The command that starts it.
    pub fn command(self) -> Vec<PathBuf> {
        match self.folder().join("deepseek_harness_runtime/runtime").read_dir() {
            Ok(entries) => {
                let files = entries.map(|entry| entry.unwrap().path());
                let programs = files.filter(|file| {
                    file.file_name().unwrap().to_string_lossy().starts_with("deepseek-harness-")
                });
                vec![programs.min_by_key(|file| file.as_os_str().len()).unwrap()]
            }
            Err(_) => {
                vec![
                    which::which("node").unwrap(),
                    self.folder().join("node_modules/@deepseek-ai/dsh/lib/bin.js"),
                ]
            }
        }
    }

    /// Its files, as our reader sees them.
    pub fn install(self) -> Install {
        cli::open_install(&self.folder()).unwrap()
    }

    /// The release with its catalog, which is read once for each build.
    pub fn release(self) -> Release {
        Release::of(Rc::new(Catalog::from_bytes(self.catalog_bytes()).unwrap()))
    }

    /// A catalog cache for the CLI that holds this release.
    pub fn warm_cache(self) -> &'static Path {
        self.catalog_bytes();
        cache_folder()
    }

    fn catalog_bytes(self) -> &'static [u8] {
        static READ: Mutex<BTreeMap<Dsh, &[u8]>> = Mutex::new(BTreeMap::new());
        let folder = self.folder();
        let read = || &*cli::installed_catalog(&folder, cache_folder()).unwrap().to_bytes().leak();
        READ.lock().unwrap().entry(self).or_insert_with(read)
    }
}

fn cache_folder() -> &'static Path {
    Path::new(concat!(env!("CARGO_TARGET_TMPDIR"), "/catalogs"))
}

impl fmt::Display for Dsh {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }
}
