//! What a disk, an archive and a browser's folder have in common.

use std::io;
use std::rc::Rc;

use crate::limits;

/// A read-only tree of files.
pub trait Source {
    fn read(&self, path: &str) -> Content;

    fn kind(&self, path: &str) -> Kind;

    /// The names in a folder, in any order.
    fn list(&self, folder: &str) -> Vec<String>;

    /// `path` with its links followed.
    fn real_path(&self, path: &str) -> String {
        path.to_owned()
    }

    fn sight(&self) -> Sight;
}

/// How far "absent" can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sight {
    /// The disk itself.
    Whole,
    /// A copy of a folder, which may have left behind what the folder linked to.
    Copy,
    /// Things can exist that it does not show, as a browser does not show links.
    Partial,
}

/// The answer to reading a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Bytes(Rc<[u8]>),
    Absent,
    /// It may exist, but was not loaded. Never report this as missing.
    Unread,
    /// It exists, but we cannot or will not read it, for this reason.
    Refused(String),
}

/// What stands at a path, links followed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    File,
    Folder,
    Absent,
    Unread,
}

impl Content {
    /// The answer for DSH's key store.
    pub fn credentials() -> Self {
        Self::Refused("it holds DSH's stored keys, which dsh-whatif never reads".into())
    }

    /// Reads a file of `size` bytes, unless that is past the limit.
    pub fn sized(size: u64, read: impl FnOnce() -> io::Result<Rc<[u8]>>) -> Self {
        if size > limits::FILE_BYTES {
            return Self::Refused(format!("it is larger than the limit of {} MiB", limits::FILE_BYTES >> 20));
        }
        read().map_or_else(|error| Self::Refused(error.to_string()), Self::Bytes)
    }

    /// The text as Node decodes it for DSH: UTF-8, with U+FFFD for anything else, and any BOM kept.
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Bytes(bytes) => Some(String::from_utf8_lossy(bytes).into_owned()),
            _ => None,
        }
    }
}
