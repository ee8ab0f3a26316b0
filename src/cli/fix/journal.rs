//! What `undo` needs: one private file for each applied fix, kept in the home until it is undone.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::store::{Swap, put, swap_all};
use crate::cli::{Error, PLATFORM};
use crate::fix::Fix;

const FOLDER: &str = ".dsh-whatif-undo";

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub titles: Vec<String>,
    pub swaps: Vec<Swap>,
    /// The folders that the fix created, innermost first.
    folders: Vec<String>,
}

/// The number of the newest record.
fn newest(home: &str) -> Option<u64> {
    let entries = fs::read_dir(Path::new(home).join(FOLDER)).ok()?;
    entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.strip_suffix(".json")?.parse().ok()).max()
}

fn path_of(home: &str, number: u64) -> PathBuf {
    Path::new(home).join(FOLDER).join(format!("{number}.json"))
}

fn discard(record: &Path) {
    _ = fs::remove_file(record);
    _ = record.parent().map(fs::remove_dir);
}

/// Writes a fix. Its record comes first, so that no file changes without a way back.
pub fn apply(home: &str, fix: &Fix) -> Result<(), Error> {
    let mut record = Record {
        titles: fix.moves.iter().map(|made| made.title.clone()).collect(),
        swaps: Vec::new(),
        folders: Vec::new(),
    };
    for change in &fix.changes {
        record.swaps.push(Swap {
            file: change.file.clone(),
            from: change.before.clone(),
            to: Some(change.after.clone()),
        });
        let folders = Path::new(&change.file).ancestors().skip(1).filter_map(Path::to_str);
        record
            .folders
            .extend(folders.filter(|folder| !Path::new(home).join(folder).exists()).map(str::to_owned));
    }
    let path = path_of(home, newest(home).map_or(1, |newest| newest.saturating_add(1)));
    let bytes = serde_json::to_vec(&record).map_err(std::io::Error::from)?;
    put(&path, Some(&bytes))
        .map_err(|error| Error::Message(format!("cannot write `{}`: {error}", path.display())))?;
    swap_all(home, &record.swaps, "it was inspected").inspect_err(|_| discard(&path))
}

/// Takes back the newest fix, if there is one.
pub fn undo(home: &str) -> Result<Option<Record>, Error> {
    let Some(path) = newest(home).map(|number| path_of(home, number)) else { return Ok(None) };
    let record: Record = serde_json::from_slice(&fs::read(&path)?).map_err(|_| {
        Error::Message(format!("the record `{}` is damaged; delete it to reach earlier ones", path.display()))
    })?;
    // A fix that was cut short, or partly taken back by hand, has files that need nothing.
    let is_due = |swap: &&Swap| fs::read(PLATFORM.resolve(home, &swap.file)).ok() != swap.from;
    swap_all(home, &record.swaps.iter().filter(is_due).map(Swap::reversed).collect::<Vec<_>>(), "the fix")?;
    discard(&path);
    for folder in &record.folders {
        _ = fs::remove_dir(Path::new(home).join(folder));
    }
    Ok(Some(record))
}
