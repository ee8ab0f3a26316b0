//! An installed DSH as files, whether it came from npm, an executable or a wheel.

use std::io::{self, BufReader, Cursor, Read, Seek};
use std::rc::Rc;

use super::executable;
use crate::files::{Files, Kind, path};
use crate::limits;
use crate::yaml::Value;

const LAUNCHER: &str = "@deepseek-ai/dsh";

pub struct Install {
    pub files: Files,
    /// The real folder of the launcher's package, where DSH's own search for packages starts.
    pub launcher: String,
}

#[derive(Debug, thiserror::Error)]
pub enum InstallError {
    #[error("it holds no `{LAUNCHER}` package")]
    NotDsh,
    #[error("{0} is missing or unreadable")]
    Incomplete(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Install {
    /// The npm install that `folder` is, holds or lies in.
    pub fn find(files: &Files, folder: &str) -> Result<Self, InstallError> {
        path::ancestors(folder).find_map(|folder| Self::at(files, folder)).ok_or(InstallError::NotDsh)
    }

    /// The npm install that `folder` is or holds: the package, a `node_modules`, a project or a global prefix.
    pub fn at(files: &Files, folder: &str) -> Option<Self> {
        let holders = ["", "node_modules", "lib/node_modules"];
        let packages = holders.map(|holder| path::join(folder, &format!("{holder}/{LAUNCHER}")));
        let is_launcher = |package: &&str| {
            manifest(files, package).is_some_and(|manifest| manifest.get("name") == Some(&LAUNCHER.into()))
        };
        let launcher = packages.iter().map(String::as_str).chain([folder]).find(is_launcher)?;
        Some(Self { launcher: files.real_path(launcher), files: files.clone() })
    }

    /// The runtime executable that upstream's Python wheels hold.
    pub fn from_executable(reader: impl Read + Seek + 'static) -> Result<Self, InstallError> {
        let (packed, entry) = executable::unpack(reader)?.ok_or(InstallError::NotDsh)?;
        let mut files = Files::default();
        files.mount(executable::ROOT, Rc::new(packed), "/");
        Self::find(&files, path::parent(&entry))
    }

    pub fn from_wheel(reader: impl Read + Seek) -> Result<Self, InstallError> {
        Self::from_executable(Cursor::new(largest_entry(reader)?))
    }

    /// The folder of the package that Node finds under `name` from the launcher.
    pub fn package(&self, name: &str) -> Option<String> {
        let mut folders = path::module_folders(&self.launcher).map(|modules| path::join(&modules, name));
        folders.find(|folder| self.files.kind(&path::join(folder, "package.json")) == Kind::File)
    }

    pub fn manifest(&self, package: &str) -> Option<Value> {
        manifest(&self.files, package)
    }
}

fn manifest(files: &Files, package: &str) -> Option<Value> {
    Value::from_json(&files.read(&path::join(package, "package.json")).text()?).ok()
}

/// The executable is by far the largest file of a wheel, whatever the platform calls it.
fn largest_entry(wheel: impl Read + Seek) -> io::Result<Vec<u8>> {
    let mut archive = zip::ZipArchive::new(BufReader::new(wheel))?;
    let sizes =
        (0..archive.len()).filter_map(|index| Some((archive.by_index_raw(index).ok()?.size(), index)));
    let (size, index) = sizes.max().unwrap_or_default();
    if size > limits::RUNTIME_BYTES {
        let limit = limits::RUNTIME_BYTES >> 20;
        return Err(io::Error::other(format!("its executable is larger than the limit of {limit} MiB")));
    }
    let mut bytes = vec![0; size as usize];
    archive.by_index(index)?.read_exact(&mut bytes)?;
    Ok(bytes)
}
