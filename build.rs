//! Names this build by its sources. A cached catalog is valid only for the build that made it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    // The page's components are a crate of their own, and have no part in a catalog.
    let library = entries(Path::new("src"))?.into_iter().filter(|entry| !entry.ends_with("ui"));
    for input in library.chain(["Cargo.lock".into()]) {
        println!("cargo::rerun-if-changed={}", input.display());
        hash(&input, &mut hasher)?;
    }
    println!("cargo::rustc-env=BUILD_ID={:016x}", hasher.finish());
    Ok(())
}

fn hash(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        return fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    entries(path)?.iter().try_for_each(|entry| hash(entry, hasher))
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    Ok(entries)
}
