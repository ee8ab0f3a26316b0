//! Skills. Each scope picks its own winners by rank; then the nearer scope wins, whatever the ranks.

mod header;
mod library;
mod roots;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use header::{Flaw, Header, is_skill_name};
pub use library::{Library, SkillFile, Stray};
pub use roots::Root;

use super::{Gap, Kind, Layer, Offer, Tier};
use crate::compose::RowId;
use crate::files::path;
use crate::js::{Data, Detail, Registry};
use crate::release::PACKED_ROOT;

/// All that the providers of one scope list.
#[derive(Default)]
pub struct Shelf {
    pub roots: Vec<Root>,
    /// Of those with one name, the first wins.
    pub skills: Vec<Skill>,
    pub dropped: Vec<Rc<SkillFile>>,
    pub strays: Vec<Stray>,
    /// The providers that DSH passes over, with all their roots, because one lies inside its executable.
    pub skipped: Vec<String>,
    pub gaps: Vec<Gap>,
}

#[derive(Clone)]
pub struct Skill {
    pub name: String,
    pub provider: String,
    pub source: String,
    pub rank: u32,
    pub tier: Tier,
    /// The row of its provider.
    pub row: RowId,
    pub folder: Option<String>,
    /// `None` if a plugin's code holds it.
    pub file: Option<Rc<SkillFile>>,
    pub doubt: Option<String>,
}

impl Shelf {
    /// `host` is the layer whose services the readers use.
    pub fn of(layer: Layer, host: Layer, library: &Library) -> Self {
        let mut shelf = Self::default();
        let mut readers: Vec<_> = layer
            .made(Registry::SkillProvider)
            .filter(|it| it.detail(Detail::ReadsFolders).is_some())
            .collect();
        readers.sort_by_key(|reader| (!layer.boot.rows[reader.row].goes_on, reader.row));
        let has_fs = host.provider("fs").is_some();
        readers.iter().for_each(|reader| shelf.read(reader, library, has_fs));
        shelf.skills.extend(layer.made(Registry::Skill).map(|offer| in_code(&offer)));
        shelf.skills.sort_by_key(|skill| skill.rank);
        shelf
    }

    fn read(&mut self, reader: &Offer, library: &Library, has_fs: bool) {
        let roots = roots::of(reader, library.loader);
        let is_packed =
            |root: &Root| root.path.as_ref().is_ok_and(|it| path::below(it, PACKED_ROOT).is_some());
        if has_fs && roots.iter().any(|root| root.source == "custom" && is_packed(root)) {
            self.skipped.push(reader.name.into());
        } else {
            roots.iter().for_each(|root| self.list(root, reader, library, has_fs));
        }
        self.roots.extend(roots);
    }

    fn list(&mut self, root: &Root, reader: &Offer, library: &Library, has_fs: bool) {
        let mut gap = |reason: &str| {
            let reason = format!("the `{}` skills are unknown: {reason}", root.source);
            self.gaps.push(Gap { kind: Some(Kind::Skill), name: None, reason });
        };
        let listing = match &root.path {
            Ok(path) if path::below(path, PACKED_ROOT).is_some() => {
                return gap("they lie in DSH's executable");
            }
            Ok(path) => library.list(path, has_fs && root.source != "bundled"),
            Err(reason) => return gap(reason),
        };
        listing.gap.as_deref().map(&mut gap);
        self.strays.extend(listing.strays.iter().cloned());
        let is_system = |file: &SkillFile| root.source == "user-dsh" && path::name(&file.folder) == ".system";
        for file in listing.files.iter().filter(|file| !is_system(file)) {
            match &file.header {
                Ok(header) => self.skills.push(Skill {
                    name: header.name.clone(),
                    provider: root.provider.clone(),
                    source: root.source.into(),
                    rank: root.rank,
                    tier: reader.tier(),
                    row: root.row,
                    folder: Some(file.folder.clone()),
                    file: Some(file.clone()),
                    doubt: reader.doubt(),
                }),
                Err(Flaw::Unread(reason)) => gap(&format!("`{}`: {reason}", file.place.document.name)),
                Err(_) => self.dropped.push(file.clone()),
            }
        }
    }

    /// For each name, the skills of these scopes, given farthest first. The first of a name wins.
    pub fn merge<'a>(
        shelves: impl DoubleEndedIterator<Item = &'a Self>,
    ) -> BTreeMap<&'a str, Vec<&'a Skill>> {
        let mut merged = BTreeMap::<_, Vec<&Skill>>::new();
        for skill in shelves.rev().flat_map(|shelf| &shelf.skills) {
            merged.entry(&*skill.name).or_default().push(skill);
        }
        merged.values_mut().for_each(|all| all.sort_by_key(|skill| std::cmp::Reverse(skill.tier)));
        merged
    }
}

impl Skill {
    pub fn is_for_model(&self) -> bool {
        self.file.as_ref().is_none_or(|file| file.header.as_ref().is_ok_and(|header| header.is_for_model))
    }

    /// Whether two readers list one file.
    pub fn is_same(&self, other: &Self) -> bool {
        matches!((&self.file, &other.file), (Some(a), Some(b)) if a.place.document.path == b.place.document.path)
    }

    /// Why it wins over `other`, as a clause.
    pub fn beats(&self, other: &Self) -> String {
        match (self.tier != other.tier, self.rank < other.rank) {
            (true, _) => format!(
                "the {}'s scope beats the {}'s, whatever the ranks",
                self.tier.word(),
                other.tier.word()
            ),
            (_, true) => format!(
                "`{}` (rank {}) beats `{}` (rank {})",
                self.source, self.rank, other.source, other.rank
            ),
            _ => "of two with one rank, the one that is listed first wins".into(),
        }
    }
}

fn in_code(offer: &Offer) -> Skill {
    let rank =
        if let Some(Data::Number(rank)) = offer.detail(Detail::Rank) { Some(*rank as u32) } else { None };
    Skill {
        name: offer.name.into(),
        provider: offer.text(Detail::Provider).unwrap_or("runtime").into(),
        source: offer.text(Detail::Source).unwrap_or("runtime").into(),
        rank: rank.unwrap_or_default(),
        tier: offer.tier(),
        row: offer.row,
        folder: offer.text(Detail::Folder).map(Into::into),
        file: None,
        doubt: offer.doubt().or(rank.is_none().then(|| format!("`{}` computes its rank", offer.label()))),
    }
}
