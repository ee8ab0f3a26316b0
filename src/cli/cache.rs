//! Keeps the catalog of an installed DSH between runs, for as long as the install's files stay the same.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::Error;
use super::locate::{self, Located};
use crate::files::path;
use crate::release::Catalog;

/// The catalog of the DSH at `path`, kept in the folder `cache`.
pub fn installed_catalog(path: &Path, cache: &Path) -> Result<Catalog, Error> {
    catalog_in(&locate::find(Some(path))?, Some(cache.into()))
}

pub fn catalog(install: &Located) -> Result<Catalog, Error> {
    catalog_in(install, folder())
}

fn catalog_in(install: &Located, folder: Option<PathBuf>) -> Result<Catalog, Error> {
    let file = folder.map(|folder| folder.join(format!("{:016x}.catalog", hash(install.path()))));
    let cached = file.as_ref().and_then(|file| {
        let bytes = fs::read(file).ok()?;
        let (stored, rest) = bytes.split_first_chunk()?;
        Catalog::from_bytes(rest).filter(|catalog| stamp(install, catalog) == *stored)
    });
    if let Some(catalog) = cached {
        return Ok(catalog);
    }
    let catalog = install.read()?;
    if let Some(file) = file {
        // Without a cache the next run is only slower.
        _ = write(&file, &[&stamp(install, &catalog), &catalog.to_bytes()[..]].concat());
    }
    Ok(catalog)
}

fn folder() -> Option<PathBuf> {
    env::var_os("DSH_WHATIF_CACHE").map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("dsh-whatif")))
}

/// A hash of this build, and of the size and time of what the catalog was read from.
fn stamp(install: &Located, catalog: &Catalog) -> [u8; 8] {
    let mut watched = vec![install.path().to_owned()];
    if let Located::Npm(launcher) = install {
        // People edit shipped patch files in place, and install bundles beside DSH.
        watched.extend(
            path::module_folders(launcher)
                .flat_map(|modules| [path::join(&modules, "@deepseek-ai"), modules]),
        );
        watched.extend(
            catalog
                .bundles
                .values()
                .flat_map(|bundle| bundle.files.keys().map(|file| path::join(&bundle.folder, file))),
        );
        watched.push(path::join(launcher, "package.json"));
    }
    let states: Vec<_> = watched
        .iter()
        .map(|path| fs::metadata(path).map(|found| (found.len(), found.modified().ok())).ok())
        .collect();
    hash((crate::BUILD_ID, states)).to_le_bytes()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Writes all of the file or none of it, since other runs may be reading.
fn write(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    let mut temporary = tempfile::NamedTempFile::new_in(folder)?;
    temporary.write_all(bytes)?;
    temporary.persist(file)?;
    Ok(())
}
