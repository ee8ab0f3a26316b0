//! The layers of one launch, lowest first. A fault in one layer does not hide the others.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::patch_file::PatchFile;
use super::profile::read_manifest;
use super::{Cause, Document, Documents, Fault, Launch, PastedDump, Place, Profile};
use crate::files::{Content, Files, Kind};
use crate::release::{Release, VersionCheck};
use crate::yaml::Value;

/// Everything that one composition reads.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub files: &'a Files,
    pub release: &'a Release,
    pub launch: &'a Launch,
    pub documents: &'a Documents,
    /// The user's own dump, whose rows stand in for every bundle.
    pub dump: Option<&'a PastedDump>,
}

pub struct Stack {
    pub profile: Profile,
    /// The profile's `compatibility.json`, or null.
    pub exemptions: Value,
    /// Why that file grants nothing. DSH goes on without it.
    pub exemptions_fault: Option<Fault>,
    pub layers: Vec<Layer>,
}

/// A layer's position in its stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LayerId(pub usize);

pub struct Layer {
    pub kind: LayerKind,
    /// A bundle's package name, or a file's path.
    pub label: String,
    pub status: Status,
    /// The patch files that were read, sound or not.
    pub documents: Vec<Rc<Document>>,
    /// For a bundle: its `package.json`, and its line in the profile's.
    pub manifest: Option<Rc<Document>>,
    pub listed: Option<Place>,
    /// What DSH applies. Empty unless the status is `Applied`.
    pub(super) files: Vec<PatchFile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LayerKind {
    /// A bundle that comes with DSH.
    Shipped,
    /// A bundle that the user installed.
    Bundle,
    /// Rows of a pasted dump.
    Dump,
    Profile,
    Home,
    /// A `--patch` file.
    Overlay,
    /// What the launcher adds at boot, and leaves out of dumps.
    Launcher,
}

#[derive(Debug)]
pub enum Status {
    Applied,
    /// An optional file that is not there.
    Absent,
    /// DSH goes on without it.
    Skipped(Fault),
    /// DSH stops here.
    Fatal(Fault),
    /// We could not read it, though DSH may.
    Unseen(Fault),
}

impl Status {
    pub(super) fn of(fault: Fault, is_skipped: bool) -> Self {
        let is_cycle =
            matches!(&fault.cause, Cause::Syntax(error) if error.problem == crate::yaml::Problem::Cycle);
        match fault.is_certain() {
            false => Self::Unseen(fault),
            // A cycle overflows the stack after DSH has admitted the bundle.
            true if is_skipped && !is_cycle => Self::Skipped(fault),
            true => Self::Fatal(fault),
        }
    }

    pub fn fault(&self) -> Option<&Fault> {
        match self {
            Self::Applied | Self::Absent => None,
            Self::Skipped(fault) | Self::Fatal(fault) | Self::Unseen(fault) => Some(fault),
        }
    }
}

impl LayerKind {
    /// Whether the user writes this layer by hand.
    pub fn is_own(self) -> bool {
        matches!(self, Self::Profile | Self::Home | Self::Overlay)
    }
}

impl Layer {
    pub(super) fn new(kind: LayerKind, label: &str) -> Self {
        let (label, status) = (label.to_owned(), Status::Applied);
        Self { kind, label, status, documents: Vec::new(), manifest: None, listed: None, files: Vec::new() }
    }
}

impl Loader<'_> {
    pub(super) fn stack(&self) -> Stack {
        let mut profile = self.profile();
        let (exemptions, exemptions_fault) = match self.exemptions() {
            Ok(exemptions) => (exemptions, None),
            Err(fault) => {
                (Value::Null, Some(fault).filter(|fault| !matches!(fault.cause, Cause::FileMissing)))
            }
        };
        let mut own = vec![
            self.own_layer(LayerKind::Profile, &self.launch.in_profile("cordis.patch.yml")),
            self.own_layer(LayerKind::Home, &self.launch.in_home("cordis.patch.yml")),
        ];
        own.extend(self.launch.patches.iter().map(|path| self.own_layer(LayerKind::Overlay, path)));
        let mut layers = match self.dump {
            Some(dump) => dump.layers(&own),
            None => profile
                .bundles
                .iter()
                .map(|(name, listed)| self.bundle(&profile, name, listed, &exemptions))
                .collect(),
        };
        for name in &self.launch.trial_bundles {
            if layers.iter().all(|layer| layer.label != *name) {
                let path = self.launch.in_profile(&format!("node_modules/{name}/package.json"));
                let manifest = self.document(&path).unwrap_or_else(|fault| fault.place.document);
                let listed = manifest.place_of(&["name"]);
                layers.push(self.bundle(&profile, name, &listed, &exemptions));
                profile.bundles.push((name.clone(), listed));
            }
        }
        layers.retain(|layer| self.launch.omitted_bundle.as_ref() != Some(&layer.label));
        layers.extend(own);
        Stack { profile, exemptions, exemptions_fault, layers }
    }

    fn exemptions(&self) -> Result<Value, Fault> {
        if self.release.rules.version_check == VersionCheck::None {
            return Ok(Value::Null);
        }
        read_manifest(&self.document(&self.launch.in_profile("compatibility.json"))?)
    }

    fn own_layer(&self, kind: LayerKind, path: &str) -> Layer {
        let mut layer = Layer::new(kind, path);
        match self.patch_file(self.document(path), &mut layer.documents) {
            Ok(file) => layer.files.push(file),
            Err(Fault { cause: Cause::FileMissing, .. }) if kind != LayerKind::Overlay => {
                layer.status = Status::Absent
            }
            Err(fault) => layer.status = Status::of(fault, false),
        }
        layer
    }

    /// Reads one of the user's files.
    pub fn document(&self, path: &str) -> Result<Rc<Document>, Fault> {
        let cause = match self.files.read(path) {
            Content::Bytes(bytes) => {
                return Ok(self.documents.open(&self.launch.name_of(path), path, &bytes));
            }
            Content::Absent | Content::Refused(_) if self.files.kind(path) == Kind::Folder => {
                Cause::IsAFolder
            }
            Content::Absent => Cause::FileMissing,
            Content::Unread => Cause::NotLoaded,
            Content::Refused(reason) => Cause::Refused(reason),
        };
        Err(self.fault_in(path, cause))
    }

    pub(super) fn fault_in(&self, path: &str, cause: Cause) -> Fault {
        Fault { cause, place: self.blank(path).place_at(0) }
    }

    /// Stands for a file that has no content to show.
    pub(super) fn blank(&self, path: &str) -> Rc<Document> {
        Document::new(&self.launch.name_of(path), path, String::new())
    }
}
