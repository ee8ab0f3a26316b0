//! Files that are already in memory.

use super::{Content, Index, Source, Store, path};

/// A tree that holds each file's content.
pub type Memory = Index<Held>;

/// The store of a [`Memory`].
pub struct Held;

impl Store for Held {
    type Handle = Content;

    fn fetch(&self, content: &Content) -> Content {
        content.clone()
    }
}

impl Memory {
    pub fn empty() -> Self {
        Self::new(Held)
    }

    pub fn of(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Self {
        let mut memory = Self::empty();
        for (name, bytes) in files {
            let bytes = bytes.as_ref();
            memory.add_file(name.as_ref(), Content::sized(bytes.len() as u64, || Ok(bytes.into())));
        }
        memory
    }

    /// Adds a hard link: the same content as the earlier file `original`, at a place of its own.
    pub fn add_copy(&mut self, name: &str, original: &str) {
        self.add_file(name, self.read(&path::join("/", original)));
    }
}
