//! This machine's files as a source.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::files::path::Platform;
use crate::files::{Content, Kind, Sight, Source, is_credentials};

pub struct Disk;

pub const PLATFORM: Platform = cfg_select! {
    windows => { Platform::Win32 }
    target_os = "macos" => { Platform::Darwin }
    _ => { Platform::Linux }
};

/// A native path as the library writes paths.
pub fn normalised(path: &Path) -> io::Result<String> {
    Ok(PLATFORM.resolve("/", &std::path::absolute(path)?.to_string_lossy()))
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidInput)
}

impl Source for Disk {
    fn read(&self, path: &str) -> Content {
        let is_link_to_keys = || fs::read_link(path).is_ok() && is_credentials(&self.real_path(path));
        match fs::metadata(path) {
            Err(error) if is_absent(&error) => Content::Absent,
            Err(error) => Content::Refused(error.to_string()),
            Ok(metadata) if !metadata.is_file() => Content::Refused("it is not a regular file".into()),
            Ok(_) if is_link_to_keys() => Content::credentials(),
            Ok(metadata) => Content::sized(metadata.len(), || Ok(fs::read(path)?.into())),
        }
    }

    fn kind(&self, path: &str) -> Kind {
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => Kind::Folder,
            Ok(_) => Kind::File,
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Kind::Unread,
            Err(_) => Kind::Absent,
        }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
            .collect()
    }

    fn real_path(&self, path: &str) -> String {
        dunce::canonicalize(path).and_then(|real| normalised(&real)).unwrap_or_else(|_| path.to_owned())
    }

    fn sight(&self) -> Sight {
        Sight::Whole
    }
}
