//! The user's files as one tree, whatever they came from. Does no I/O of its own.
//!
//! Paths are absolute and normalised, with `/` on every platform (see [`path`]).

pub mod archive;
mod diff;
mod index;
mod lines;
mod memory;
pub mod path;
mod remote;
mod source;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use diff::{DiffLine, diff};
pub use index::{Index, Store};
pub use lines::Lines;
pub use memory::Memory;
pub use remote::{Need, Remote};
pub use source::{Content, Kind, Sight, Source};

/// Sources mounted at paths, with the user's unsaved edits on top.
#[derive(Clone, Default)]
pub struct Files {
    /// Deepest first, so the first match is the most specific.
    mounts: Vec<Mount>,
    /// `None` for a file that is removed.
    edits: BTreeMap<String, Option<Rc<[u8]>>>,
}

#[derive(Clone)]
struct Mount {
    at: String,
    source: Rc<dyn Source>,
    /// The folder of `source` that appears at `at`.
    root: String,
}

/// Whether `path` is DSH's key store or a copy of it, which nothing here ever reads.
pub fn is_credentials(path: &str) -> bool {
    path::name(path).to_ascii_lowercase().starts_with(".credentials.")
}

impl Files {
    /// A tree that is just `source`.
    pub fn of(source: Rc<dyn Source>) -> Self {
        let mut files = Self::default();
        files.mount("", source, "");
        files
    }

    /// Makes the folder `root` of `source` appear at `at`. An empty path stands for the whole tree.
    pub fn mount(&mut self, at: &str, source: Rc<dyn Source>, root: &str) {
        let (at, root) = (at.trim_end_matches('/').to_owned(), root.trim_end_matches('/').to_owned());
        self.mounts.retain(|mount| mount.at != at);
        self.mounts.push(Mount { at, source, root });
        self.mounts.sort_by_key(|mount| std::cmp::Reverse(mount.at.len()));
    }

    /// Replaces or adds one file, in memory only.
    pub fn write(&mut self, path: &str, bytes: impl Into<Rc<[u8]>>) {
        self.edits.insert(path.to_owned(), Some(bytes.into()));
    }

    /// Removes one file, in memory only.
    pub fn remove(&mut self, path: &str) {
        self.edits.insert(path.to_owned(), None);
    }

    /// Gives `path` the edit that it has in `other`, a tree with the same mounts.
    pub fn follow(&mut self, other: &Self, path: &str) {
        self.edits.extend(other.edits.get(path).map(|edit| (path.to_owned(), edit.clone())));
    }

    /// Undoes [`Files::write`].
    pub fn revert(&mut self, path: &str) {
        self.edits.remove(path);
    }

    pub fn read(&self, path: &str) -> Content {
        if is_credentials(path) {
            return Content::credentials();
        }
        match self.edits.get(path) {
            Some(None) => Content::Absent,
            Some(Some(bytes)) => Content::sized(bytes.len() as u64, || Ok(bytes.clone())),
            None => self.locate(path).map_or(Content::Unread, |(mount, inner)| mount.source.read(&inner)),
        }
    }

    pub fn kind(&self, path: &str) -> Kind {
        if let Some(edit) = self.edits.get(path) {
            return if edit.is_some() { Kind::File } else { Kind::Absent };
        }
        match self.locate(path).map_or(Kind::Unread, |(mount, inner)| mount.source.kind(&inner)) {
            Kind::Absent | Kind::Unread if self.added_below(path).next().is_some() => Kind::Folder,
            kind => kind,
        }
    }

    /// The names in a folder, sorted. Empty if it is absent or unread.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let mut names = self.locate(folder).map_or(Vec::new(), |(mount, inner)| mount.source.list(&inner));
        names.extend(self.added_below(folder).map(str::to_owned));
        names
            .retain(|name| self.edits.is_empty() || self.edits.get(&path::join(folder, name)) != Some(&None));
        names.sort();
        names.dedup();
        names
    }

    /// `path` with its links followed, as Node does before it resolves a module's imports.
    pub fn real_path(&self, path: &str) -> String {
        let real = self.locate(path).and_then(|(mount, inner)| {
            let real = mount.source.real_path(&inner);
            Some(format!("{}{}", mount.at, path::below(&real, &mount.root)?))
        });
        real.unwrap_or_else(|| path.to_owned())
    }

    /// Whether anything was loaded that could hold `path`. Elsewhere every path is unread.
    pub fn covers(&self, path: &str) -> bool {
        self.locate(path).is_some()
    }

    /// How far it can be trusted that something is absent at `path`.
    pub fn sight(&self, path: &str) -> Sight {
        self.locate(path).map_or(Sight::Partial, |(mount, _)| mount.source.sight())
    }

    fn locate(&self, path: &str) -> Option<(&Mount, String)> {
        self.mounts.iter().find_map(|mount| {
            let rest = path::below(path, &mount.at)?;
            Some((mount, format!("{}{rest}", mount.root)))
        })
    }

    /// The names that edits and mounts add to `folder`.
    fn added_below<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        let paths = self
            .edits
            .iter()
            .filter(|(_, edit)| edit.is_some())
            .map(|(path, _)| path)
            .chain(self.mounts.iter().map(|mount| &mount.at));
        paths.filter_map(move |path| path::below(path, folder)?.split('/').nth(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(files: &Files, path: &str) -> Option<String> {
        files.read(path).text()
    }

    #[test]
    fn the_deepest_mount_wins_and_edits_beat_mounts() {
        let mut files = Files::default();
        files.mount("/h", Rc::new(Memory::of([("top/a", "outer"), ("top/m/b", "hidden")])), "/top");
        files.mount("/h/m", Rc::new(Memory::of([("b", "inner")])), "/");
        assert_eq!(text(&files, "/h/a").as_deref(), Some("outer"));
        assert_eq!(text(&files, "/h/m/b").as_deref(), Some("inner"));
        files.write("/h/a", *b"edited");
        files.write("/h/new/c", *b"");
        assert_eq!(text(&files, "/h/a").as_deref(), Some("edited"));
        assert_eq!(files.list("/h"), ["a", "m", "new"]);
        assert_eq!(files.kind("/h/new"), Kind::Folder);
        files.revert("/h/a");
        assert_eq!(text(&files, "/h/a").as_deref(), Some("outer"));
    }

    #[test]
    fn what_was_not_loaded_is_unread_and_not_absent() {
        let mut files = Files::default();
        files.mount("/h", Rc::new(Memory::of([("a", "")])), "/");
        assert_eq!(files.read("/h/b"), Content::Absent);
        assert_eq!(files.read("/home/b"), Content::Unread);
    }

    #[test]
    fn stored_keys_are_never_read() {
        let files =
            Files::of(Rc::new(Memory::of([(".credentials.yaml", "k"), (".Credentials.YAML.bak", "k")])));
        assert!(matches!(files.read("/.credentials.yaml"), Content::Refused(_)));
        assert!(matches!(files.read("/.Credentials.YAML.bak"), Content::Refused(_)));
    }
}
