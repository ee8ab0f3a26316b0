//! Replaces several files at once: all of them or none, and only if they are as we last saw them.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::lock::Lock;
use crate::cli::Error;
use crate::files::path;
use crate::limits;

/// One file's bytes before and after. `None` is no file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Swap {
    /// Its name in reports, so that the record holds when the home is moved.
    pub file: String,
    pub from: Option<Vec<u8>>,
    pub to: Option<Vec<u8>>,
}

impl Swap {
    pub fn reversed(&self) -> Self {
        Self { file: self.file.clone(), from: self.to.clone(), to: self.from.clone() }
    }
}

/// Makes `swaps` under DSH's locks. `since` names the moment after which the files must not have changed.
pub fn swap_all(home: &str, swaps: &[Swap], since: &str) -> Result<(), Error> {
    let paths: Vec<_> = swaps.iter().map(|swap| crate::cli::PLATFORM.resolve(home, &swap.file)).collect();
    let guarded: BTreeSet<_> = paths.iter().flat_map(|file| guarded_files(home, file)).collect();
    let _locks = guarded.iter().map(|file| Lock::take(file)).collect::<Result<Vec<_>, _>>()?;
    let failed =
        |swap: &Swap, error: io::Error| Error::Message(format!("cannot write `{}`: {error}", swap.file));
    for (swap, file) in swaps.iter().zip(&paths) {
        if read(file).map_err(|error| failed(swap, error))? != swap.from {
            return Err(Error::Message(format!(
                "`{}` has changed since {since}, so nothing was written",
                swap.file
            )));
        }
    }
    for (done, (swap, file)) in swaps.iter().zip(&paths).enumerate() {
        if let Err(error) = put(file.as_ref(), swap.to.as_deref()) {
            for (swap, file) in swaps[..done].iter().zip(&paths) {
                put(file.as_ref(), swap.from.as_deref()).map_err(|error| failed(swap, error))?;
            }
            return Err(failed(swap, error));
        }
    }
    Ok(())
}

/// The files whose locks guard `file`. DSH edits a profile's patch file under the lock of its manifest.
fn guarded_files(home: &str, file: &str) -> Vec<String> {
    let folder = path::parent(file);
    match Path::new(folder).is_dir() {
        true if path::parent(folder) == path::join(home, "profiles") => {
            vec![file.into(), path::join(folder, "package.json")]
        }
        true => vec![file.into()],
        false => Vec::new(),
    }
}

fn read(file: &str) -> io::Result<Option<Vec<u8>>> {
    match fs::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// Replaces the file that `path` leads to in one step, keeping its mode and owner. A new file is private.
pub fn put(path: &Path, bytes: Option<&[u8]>) -> io::Result<()> {
    let path = behind_links(path);
    let (Some(bytes), Some(folder)) = (bytes, path.parent()) else { return fs::remove_file(path) };
    fs::create_dir_all(folder)?;
    let mut staged = NamedTempFile::new_in(folder)?;
    staged.write_all(bytes)?;
    if let Ok(old) = fs::metadata(&path) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only root would otherwise take one.
            _ = fchown(staged.as_file(), Some(old.uid()), Some(old.gid()));
        }
        staged.as_file().set_permissions(old.permissions())?;
    }
    staged.as_file().sync_all()?;
    staged.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Unlike `canonicalize`, this also follows a link whose target does not exist yet.
fn behind_links(path: &Path) -> PathBuf {
    let follow = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(limits::LINK_HOPS).last().unwrap_or_default()
}
