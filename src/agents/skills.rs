//! Why an agent gets a skill, or does not.

use super::{Cell, Sees, Viewer};
use crate::explain::listed;
use crate::files::path;
use crate::scope::{Kind, Shelf, Skill, SkillFile};

/// Its skills, and the files that are meant to be one.
pub fn names(shelf: &Shelf) -> impl Iterator<Item = String> {
    let lost = shelf.dropped.iter().chain(shelf.strays.iter().map(|stray| &stray.file));
    shelf.skills.iter().map(|skill| skill.name.clone()).chain(lost.map(|file| name_of(file)))
}

/// A file without a usable name goes by that of its folder.
fn name_of(file: &SkillFile) -> String {
    match (&file.header, path::name(&file.place.document.path)) {
        (Ok(header), _) => header.name.clone(),
        (_, "SKILL.md") => path::name(&file.folder).into(),
        (_, flat) => flat.trim_end_matches(".md").into(),
    }
}

impl Viewer<'_> {
    /// `found` are those of this name in its scopes, the winner first.
    pub(super) fn skill(&self, name: &str, found: &[&Skill], all: &[Self]) -> Cell {
        let Some((winner, losers)) = found.split_first() else { return self.lost_skill(name, all) };
        let mut why = format!("{} lists it, as `{}`", self.who(winner.row), winner.source);
        let losers: Vec<_> = losers.iter().filter(|loser| !loser.is_same(winner)).collect();
        why.extend(losers.iter().map(|loser| format!(". It shadows another: {}", winner.beats(loser))));
        let (sees, more) = match &winner.doubt {
            Some(doubt) => (Sees::Unknown, format!(", but {doubt}")),
            None if !self.sight.tools.contains_key("skill") => {
                (Sees::Idle, ". The model cannot use it: the agent has no `skill` tool".into())
            }
            None if !winner.is_for_model() => {
                (Sees::Idle, ". The model is not told of it: it has `disable-model-invocation`".into())
            }
            None => (Sees::Yes, String::new()),
        };
        let files =
            [("the skill", winner)].into_iter().chain(losers.into_iter().map(|loser| ("shadowed", loser)));
        let cell = Cell { layer: Some(winner.tier), ..Cell::new(sees, why + &more) };
        let cell = files
            .filter_map(|(label, it)| Some((label, it.file.as_ref()?)))
            .fold(cell, |cell, (label, file)| cell.link(label, &file.place));
        cell.link("its reader", &self.place(winner.row))
    }

    fn lost_skill(&self, name: &str, all: &[Self]) -> Cell {
        let is_it = |file: &SkillFile| name_of(file) == name;
        let shelves = || all.iter().flat_map(|viewer| &viewer.shelves);
        let has_it = |other: &&Self| {
            other.shelves.iter().flat_map(|shelf| &shelf.skills).any(|skill| skill.name == name)
        };
        let holders: Vec<_> = all.iter().filter(has_it).filter_map(|other| Some(&other.mount?.id)).collect();
        if let Some(file) = shelves()
            .flat_map(|shelf| &shelf.skills)
            .find(|skill| skill.name == name)
            .map(|skill| &skill.file)
        {
            let own = match self.shelves.iter().flat_map(|shelf| &shelf.skipped).next() {
                Some(provider) => format!(
                    "DSH skips the reader `{provider}`, which cannot list a folder inside its executable"
                ),
                None if self.shelves.iter().all(|shelf| shelf.roots.is_empty()) => {
                    "no row in its scopes reads skill folders".into()
                }
                None => "no reader in its scopes looks in that folder".into(),
            };
            let cell = Cell::new(Sees::No, format!("{own}; agents of {} have it", listed(&holders)));
            return self.or_unknown(
                Kind::Skill,
                name,
                file.iter().fold(cell, |cell, file| cell.link("the skill", &file.place)),
            );
        }
        let dropped = shelves().flat_map(|shelf| &shelf.dropped).find(|file| is_it(file));
        match dropped.or_else(|| {
            shelves().flat_map(|shelf| &shelf.strays).map(|stray| &stray.file).find(|file| is_it(file))
        }) {
            Some(file) => {
                let why = file.header.as_ref().map_or_else(
                    |flaw| format!("DSH drops the file: {flaw}"),
                    |_| "the file lies where DSH does not look".into(),
                );
                Cell::new(Sees::No, why).link("the file", &file.place)
            }
            None => self.registration(Kind::Skill, name, &[]),
        }
    }
}
