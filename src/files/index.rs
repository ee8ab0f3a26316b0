//! A source whose paths are all known in advance: an archive, an executable's assets, memory.

use std::collections::BTreeMap;
use std::ops::Bound;

use super::{Content, Kind, Sight, Source, path};
use crate::limits;

/// Where the bytes of an [`Index`] are kept.
pub trait Store {
    /// What finds one file's bytes.
    type Handle;

    fn fetch(&self, handle: &Self::Handle) -> Content;
}

/// Files and links by path. Folders are implied by what they hold.
pub struct Index<S: Store> {
    store: S,
    files: BTreeMap<String, S::Handle>,
    /// Where each link leads, or `None` if that is outside this tree.
    links: BTreeMap<String, Option<String>>,
    sight: Sight,
}

impl<S: Store> Index<S> {
    pub fn new(store: S) -> Self {
        Self { store, files: BTreeMap::new(), links: BTreeMap::new(), sight: Sight::Copy }
    }

    /// Marks the tree as an excerpt: what it lacks may still exist.
    pub fn partial(self) -> Self {
        Self { sight: Sight::Partial, ..self }
    }

    /// Adds a file under a name as archives spell it. A name that leaves the tree is ignored.
    pub fn add_file(&mut self, name: &str, handle: S::Handle) {
        if let Some(path) = path::inside("/", name) {
            self.files.insert(path, handle);
        }
    }

    /// Adds a link. An absolute `target` is on the machine that made the archive, so it is unread.
    pub fn add_link(&mut self, name: &str, target: &str) {
        if let Some(path) = path::inside("/", name) {
            let relative = !path::Platform::Win32.is_absolute(target);
            let target = relative.then(|| path::inside(path::parent(&path), target)).flatten();
            self.links.insert(path, target);
        }
    }

    /// Adds a link whose `target` is a path of this tree.
    pub fn add_inner_link(&mut self, name: &str, target: &str) {
        if let Some(path) = path::inside("/", name) {
            self.links.insert(path, path::inside("/", target));
        }
    }

    /// The path with links followed, or `None` if one leaves the tree or they loop.
    fn follow(&self, path: &str) -> Option<String> {
        let mut path = path.trim_end_matches('/').to_owned();
        if self.links.is_empty() {
            return Some(path);
        }
        for _ in 0..limits::LINK_HOPS {
            let mut ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
            let Some((end, target)) = ends.find_map(|end| Some((end, self.links.get(&path[..end])?))) else {
                return Some(path);
            };
            path = format!("{}{}", target.as_ref()?.trim_end_matches('/'), &path[end..]);
        }
        None
    }
}

/// The distinct names directly below `folder`, found without visiting what lies deeper.
fn children<'a, T>(paths: &'a BTreeMap<String, T>, folder: &str) -> impl Iterator<Item = &'a str> {
    let prefix = format!("{folder}/");
    let mut from = Bound::Included(prefix.clone());
    std::iter::from_fn(move || {
        let (path, _) = paths.range((from.clone(), Bound::Unbounded)).next()?;
        let rest = path.strip_prefix(&prefix)?;
        let name = rest.split('/').next()?;
        // `0` follows `/`, so this bound skips the whole subfolder.
        from = if name == rest {
            Bound::Excluded(path.clone())
        } else {
            Bound::Included(format!("{prefix}{name}0"))
        };
        Some(name)
    })
}

impl<S: Store> Source for Index<S> {
    fn read(&self, path: &str) -> Content {
        let Some(path) = self.follow(path) else { return Content::Unread };
        self.files.get(&path).map_or(Content::Absent, |handle| self.store.fetch(handle))
    }

    fn kind(&self, path: &str) -> Kind {
        match self.follow(path) {
            None => Kind::Unread,
            Some(path) if self.files.contains_key(&path) => Kind::File,
            Some(path) => match children(&self.files, &path).chain(children(&self.links, &path)).next() {
                Some(_) => Kind::Folder,
                None => Kind::Absent,
            },
        }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let Some(folder) = self.follow(folder) else { return Vec::new() };
        children(&self.files, &folder).chain(children(&self.links, &folder)).map(str::to_owned).collect()
    }

    fn real_path(&self, path: &str) -> String {
        self.follow(path).unwrap_or_else(|| path.to_owned())
    }

    fn sight(&self) -> Sight {
        self.sight
    }
}

#[cfg(test)]
mod tests {
    use super::super::Memory;
    use super::*;

    #[test]
    fn lists_each_child_once() {
        let tree = Memory::of([("a/x/1", ""), ("a/x/2", ""), ("a/x.yml", ""), ("a/x0", ""), ("a-b", "")]);
        assert_eq!(tree.list("/a"), ["x.yml", "x", "x0"]);
        assert_eq!(tree.list("/"), ["a-b", "a"]);
    }

    #[test]
    fn follows_links_that_stay_inside() {
        let mut tree = Memory::of([("store/p/package.json", "{}"), ("../escape", "")]);
        tree.add_link("node_modules/p", "../store/p");
        tree.add_link("node_modules/out", "../../elsewhere");
        tree.add_link("node_modules/drive", "C:\\src\\p");
        tree.add_link("loop", "loop/x");
        assert_eq!(tree.real_path("/node_modules/p/package.json"), "/store/p/package.json");
        assert_eq!(tree.kind("/node_modules/p"), Kind::Folder);
        for path in ["/node_modules/out/package.json", "/node_modules/drive/package.json", "/loop/y"] {
            assert_eq!(tree.read(path), Content::Unread, "{path}");
        }
        assert_eq!(tree.kind("/escape"), Kind::Absent);
    }
}
