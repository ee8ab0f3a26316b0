//! Skill folders as DSH lists them: one level deep, each read once.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::{Flaw, Header};
use crate::compose::{Loader, Place};
use crate::files::{Content, Kind, path};
use crate::limits;

const FILE: &str = "SKILL.md";

pub struct Library<'a> {
    pub loader: Loader<'a>,
    listings: RefCell<HashMap<(String, bool), Rc<Listing>>>,
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<Rc<SkillFile>>,
    pub strays: Vec<Stray>,
    /// Why there may be more.
    pub gap: Option<String>,
}

pub struct SkillFile {
    /// Where its flaw is, or its start.
    pub place: Place,
    /// The folder that its resources are in.
    pub folder: String,
    pub header: Result<Header, Flaw>,
}

/// A skill file where DSH does not look.
#[derive(Clone)]
pub struct Stray {
    pub file: Rc<SkillFile>,
    /// Where DSH would find it.
    pub home: String,
}

impl<'a> Library<'a> {
    pub fn new(loader: Loader<'a>) -> Self {
        Self { loader, listings: RefCell::default() }
    }

    /// Through the `fs` service, a reader skips a BOM and refuses what is not UTF-8. Without, it does neither.
    pub fn list(&self, root: &str, through_fs: bool) -> Rc<Listing> {
        let mut listings = self.listings.borrow_mut();
        listings
            .entry((root.into(), through_fs))
            .or_insert_with(|| Rc::new(self.scan(root, through_fs)))
            .clone()
    }

    fn scan(&self, root: &str, through_fs: bool) -> Listing {
        let (files, mut listing) = (self.loader.files, Listing::default());
        let unread = |path: &str| Some(format!("`{}` was not loaded", self.loader.launch.name_of(path)));
        let mut names = match files.kind(root) {
            Kind::Folder => files.list(root),
            Kind::Unread => return Listing { gap: unread(root), ..listing },
            Kind::File | Kind::Absent => return listing,
        };
        if names.len() > limits::SKILLS {
            listing.gap =
                Some(format!("only the first {} entries of a skill folder are read", limits::SKILLS));
        }
        names.sort_by_cached_key(|name| collated(name));
        for name in names.iter().take(limits::SKILLS) {
            let entry = path::join(root, name);
            let file = match files.kind(&entry) {
                Kind::Folder => path::join(&entry, FILE),
                Kind::File if name.ends_with(".md") => entry.clone(),
                Kind::Unread => {
                    listing.gap = unread(&entry);
                    continue;
                }
                _ => continue,
            };
            match self.open(&file, through_fs) {
                Some(found) => listing.files.push(found),
                None if name.starts_with('.') => {}
                None => listing.strays.extend(self.strays(&entry, through_fs)),
            }
        }
        listing
    }

    /// In a folder without a skill file: one under another spelling, and those one level further down.
    fn strays(&self, folder: &str, through_fs: bool) -> Vec<Stray> {
        let stray = |name: String| {
            let entry = path::join(folder, &name);
            let (file, home) = match name.to_ascii_lowercase().starts_with("skill.md") {
                true => (entry, folder.to_owned()),
                false if self.loader.files.kind(&entry) == Kind::Folder => {
                    (path::join(&entry, FILE), path::join(path::parent(folder), &name))
                }
                false => return None,
            };
            Some(Stray { file: self.open(&file, through_fs)?, home: path::join(&home, FILE) })
        };
        self.loader.files.list(folder).into_iter().take(limits::SKILLS).filter_map(stray).collect()
    }

    /// `None` if there is no such file.
    pub fn open(&self, file: &str, through_fs: bool) -> Option<Rc<SkillFile>> {
        let Loader { files, launch, documents, .. } = self.loader;
        let (bytes, flaw) = match files.read(file) {
            Content::Absent => return None,
            Content::Refused(_) if files.kind(file) == Kind::Folder => return None,
            Content::Unread => (Rc::default(), Some(Flaw::Unread("it was not loaded".into()))),
            Content::Refused(reason) => (Rc::default(), Some(Flaw::Unread(reason))),
            Content::Bytes(bytes) => {
                let flaw = match through_fs {
                    true => (bytes.contains(&0) || str::from_utf8(&bytes).is_err()).then_some(Flaw::NotText),
                    false => bytes.starts_with("\u{feff}".as_bytes()).then_some(Flaw::Bom),
                };
                (bytes, flaw)
            }
        };
        let document = documents.open(&launch.name_of(file), file, &bytes);
        let header = flaw.map_or_else(|| Header::read(&document.text), |flaw| Err((flaw, 0)));
        let place = document.place_at(header.as_ref().err().map_or(0, |(_, offset)| *offset));
        Some(Rc::new(SkillFile {
            place,
            folder: path::parent(file).into(),
            header: header.map_err(|(flaw, _)| flaw),
        }))
    }
}

/// A name's place under `localeCompare`: punctuation, digits, then letters, whose case only breaks a tie.
fn collated(name: &str) -> (Vec<u32>, Vec<bool>) {
    let weight = |c: char| " _-,;:!?.".find(c).map_or(16 + u32::from(c.to_ascii_lowercase()), |at| at as u32);
    (name.chars().map(weight).collect(), name.chars().map(char::is_uppercase).collect())
}
