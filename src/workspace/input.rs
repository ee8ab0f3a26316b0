//! One thing that the user dropped, picked or pasted, and what it turns out to be.

use std::io::{self, Read, Seek};
use std::rc::Rc;

use crate::evidence::Evidence;
use crate::files::archive::Format;
use crate::files::{Content, Files, Kind, Need, Remote, Source, is_credentials};
use crate::inspect::{Found, recognise};
use crate::release::{Catalog, Install, InstallError};

/// Chosen by whoever opens the input. Inputs are placed in the order of their ids.
pub type InputId = u32;

pub struct Input {
    pub(super) name: String,
    pub(super) body: Body,
    /// Set for a folder, whose entries arrive as they are asked for.
    remote: Option<Rc<Remote>>,
}

pub(super) enum Body {
    /// A folder or an archive that has not been looked into yet.
    Unopened(Rc<dyn Source>),
    Tree {
        source: Rc<dyn Source>,
        root: String,
        found: Found,
    },
    Install(Rc<Catalog>),
    /// A file on its own.
    File(Rc<[u8]>),
    Evidence(Rc<Evidence>),
    /// It cannot be used, for this reason.
    Unusable(String),
}

impl Input {
    /// A folder in a browser. Its entries have paths that start with `/name`.
    pub fn folder(name: &str) -> Self {
        let remote = Rc::new(Remote::default());
        remote.supply_listing("/", vec![name.to_owned()]);
        remote.supply_kind(&format!("/{name}"), Kind::Folder);
        Self { name: name.into(), body: Body::Unopened(remote.clone()), remote: Some(remote) }
    }

    /// A whole home, at the root of `source`.
    pub fn home(source: Rc<dyn Source>) -> Self {
        Self {
            name: "home".into(),
            body: Body::Tree { source, root: "/".into(), found: Found::Home },
            remote: None,
        }
    }

    /// An archive, DSH's wheel or executable, or a single file.
    pub fn file(name: &str, size: u64, mut reader: impl Read + Seek + 'static) -> Self {
        let body = if is_credentials(name) {
            Body::of(name, Content::credentials())
        } else if let Some(format) = Format::of(name) {
            format.open(reader).map_or_else(
                |error| Body::Unusable(format!("it cannot be unpacked: {error}")),
                Body::Unopened,
            )
        } else if name.ends_with(".whl") {
            Body::install(Install::from_wheel(reader))
        } else if name.starts_with("deepseek-harness-sdk-runtime") {
            Body::install(Install::from_executable(reader))
        } else {
            Body::of(
                name,
                Content::sized(size, || {
                    let mut bytes = Vec::new();
                    reader.read_to_end(&mut bytes)?;
                    io::Result::Ok(bytes.into())
                }),
            )
        };
        Self { name: name.into(), body, remote: None }
    }

    /// Text from the clipboard, which is named for what it looks like.
    pub fn pasted(text: &str) -> Self {
        let is_manifest = text.trim_start_matches('\u{feff}').trim_start().starts_with('{');
        let body = Body::of("", Content::sized(text.len() as u64, || Ok(text.as_bytes().into())));
        let name = match body {
            Body::File(_) if is_manifest => "package.json",
            Body::File(_) => "pasted.yml",
            _ => "pasted text",
        };
        Self { name: name.into(), body, remote: None }
    }

    /// Where the driver delivers what was wanted of a folder.
    pub fn remote(&self) -> Option<&Remote> {
        self.remote.as_deref()
    }

    pub(super) fn has_files(&self) -> bool {
        matches!(self.body, Body::Tree { .. } | Body::File(_))
    }

    pub(super) fn take_needs(&self) -> Vec<Need> {
        self.remote().map(Remote::take_needs).unwrap_or_default()
    }

    /// Looks into a folder or an archive. A folder stays unopened while it has needs.
    pub(super) fn recognise(&mut self) {
        let Body::Unopened(source) = &self.body else { return };
        let files = Files::of(source.clone());
        let is_settled = || !self.remote().is_some_and(Remote::has_needs);
        let body = match recognise(&files) {
            _ if !is_settled() => return,
            Some((root, Found::Install)) => Body::install(Install::find(&files, &root)),
            Some((root, found)) => Body::Tree { source: source.clone(), root, found },
            None => Body::Unusable("it holds no DSH home, profile, bundle or installation".into()),
        };
        if is_settled() {
            self.body = body;
        }
    }
}

impl Body {
    fn install(install: Result<Install, InstallError>) -> Self {
        match install.and_then(|install| Catalog::read(&install)) {
            Ok(catalog) => Self::Install(Rc::new(catalog)),
            Err(error) => Self::Unusable(format!("it cannot be read as an installation of DSH: {error}")),
        }
    }

    fn of(name: &str, content: Content) -> Self {
        let Content::Bytes(bytes) = content else {
            let reason = if let Content::Refused(reason) = content { reason } else { "it is unread".into() };
            return Self::Unusable(reason);
        };
        Evidence::recognise(name, &bytes)
            .map_or(Self::File(bytes), |evidence| Self::Evidence(Rc::new(evidence)))
    }
}
