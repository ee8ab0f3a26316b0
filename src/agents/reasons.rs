//! Why an agent sees a tool or a prompt section, or does not.

use super::{Cell, Sees, Viewer};
use crate::boot::{Made, Off, State};
use crate::compose::RowId;
use crate::explain::listed;
use crate::inspect::{LinkReport, Location};
use crate::scope::{Kind, Offer, Seen, Tier};

impl<'a> Viewer<'a> {
    pub(super) fn registration(&self, kind: Kind, name: &str, all: &[Self]) -> Cell {
        if let Some(seen) = self.seen(kind, name) {
            return self.present(kind, name, seen);
        }
        let stopped = |as_shipped: bool| {
            let mut rows =
                self.sight.layers().flat_map(|layer| layer.rows()).filter(|&row| self.is_stopped(row));
            let would = |&row: &RowId| {
                self.is_off_as_shipped(row) == as_shipped
                    && self.written_names(row).any(|it| it == (kind, name))
            };
            rows.by_ref().filter(would).last().map(|row| self.stopped(row))
        };
        let reason = (self.withheld(kind, name))
            .or_else(|| stopped(false))
            .or_else(|| self.elsewhere(kind, name, all))
            .or_else(|| stopped(true));
        self.or_unknown(kind, name, reason.unwrap_or_else(|| Cell::new(Sees::No, "no row registers it")))
    }

    /// `absent`, unless something that the files do not settle may give it after all.
    pub(super) fn or_unknown(&self, kind: Kind, name: &str, absent: Cell) -> Cell {
        let mut gaps = self.sight.gaps.iter().chain(self.shelves.iter().flat_map(|shelf| &shelf.gaps));
        match gaps.find(|gap| gap.covers(kind, name)) {
            Some(gap) => {
                Cell { sees: Sees::Unknown, why: format!("{}. But {}", absent.why, gap.reason), ..absent }
            }
            None => absent,
        }
    }

    fn seen(&self, kind: Kind, name: &str) -> Option<&Seen<'a>> {
        match kind {
            Kind::Tool => self.sight.tools.get(name),
            _ => self.sight.sections.iter().find(|section| section.name == name).map(|section| &section.seen),
        }
    }

    fn present(&self, kind: Kind, name: &str, seen: &Seen) -> Cell {
        let who = self.who(seen.offer.row);
        let mut why = match seen.tier {
            Tier::Synthetic => format!("{who} sets the mode `{}`, which adds it", seen.offer.name),
            Tier::Agent => format!("{who} registers it for each agent"),
            _ => format!("{who} registers it"),
        };
        why.extend(seen.hides.iter().map(|lost| format!(", and so hides that of {}", self.who(lost.row))));
        let section = self.sight.sections.iter().find(|it| kind == Kind::Section && it.name == name);
        let (sees, more) = match (&seen.doubt, section.map(|it| it.is_empty), self.sight.offered()) {
            (Some(doubt), ..) => (Sees::Unknown, format!(", but {doubt}")),
            (_, Some(Some(true)), _) => (Sees::Idle, ". It has no text in a new session".into()),
            (_, Some(None), _) => (Sees::Yes, ". Its text is decided while DSH runs".into()),
            (_, None, Some(only)) if only != name => {
                (Sees::Yes, format!(". The model reaches it through `{only}`"))
            }
            _ => (Sees::Yes, String::new()),
        };
        let cell =
            self.with_origin(Cell { layer: Some(seen.tier), ..Cell::new(sees, why + &more) }, &seen.offer);
        seen.hides.iter().fold(cell, |cell, lost| cell.link("hidden", &self.place(lost.row)))
    }

    fn with_origin(&self, cell: Cell, offer: &Offer) -> Cell {
        let (mut cell, code) = (cell.link("the row", &self.place(offer.row)), &offer.registered.place);
        let location = Location { file: self.cx.loader.launch.name_of(&code.file), line: code.line };
        cell.links.extend((code.line > 0).then(|| LinkReport { label: "its code".into(), location }));
        cell
    }

    /// A row of its own scopes runs and has it, but it does not get through.
    fn withheld(&self, kind: Kind, name: &str) -> Option<Cell> {
        if let Some((_, filter)) =
            self.sight.filtered.iter().find(|(tool, _)| kind == Kind::Tool && *tool == name)
        {
            return Some(self.with_origin(
                Cell::new(Sees::No, format!("{} filters it out", self.who(filter.row))),
                filter,
            ));
        }
        let offers = self.sight.layers().flat_map(|layer| layer.offers());
        let offers = offers.filter(|it| it.name == name && Kind::of(it.registered.registry) == Some(kind));
        let offer = offers.max_by_key(|it| (it.is_made(), it.layer.tier()))?;
        let (who, keeper) = (self.who(offer.row), offer.registered.registry.keeper());
        let config = self.cx.last(&self.cx.rows()[offer.row].object, "config");
        let (why, place) =
            match (&offer.registered.made, self.sight.lacking(&offer), self.sight.complete.first()) {
                (Made::Waits(service), ..) => {
                    (format!("{who} registers it only once `{service}` is there"), None)
                }
                (Made::Skipped(keys), ..) if keys.is_empty() => {
                    (format!("{who} does not register it in this launch"), None)
                }
                (Made::Skipped(keys), ..) => {
                    let key =
                        config.as_ref().and_then(|config| keys.iter().find_map(|key| config.child(key)));
                    let keys = Vec::from_iter(keys.iter().collect::<std::collections::BTreeSet<_>>());
                    (
                        format!("{who} leaves it out, going by {} in its config", listed(&keys)),
                        key.map(|key| ("the setting", self.cx.place(&key))),
                    )
                }
                _ if offer.is_private() => {
                    (format!("{who} registers it with a private `{keeper}`, which agents do not use"), None)
                }
                (_, Some(provider), _) => {
                    (format!("{who} needs the subagent provider `{provider}` for it, and none runs"), None)
                }
                (.., whole) => {
                    let whole = whole?;
                    (
                        format!("`{}`, from {}, is the whole prompt", whole.name, self.who(whole.row)),
                        Some(("the whole prompt", self.place(whole.row))),
                    )
                }
            };
        let cell =
            place.iter().fold(Cell::new(Sees::No, why), |cell, (label, place)| cell.link(*label, place));
        Some(self.with_origin(cell, &offer))
    }

    pub(super) fn stopped(&self, row: RowId) -> Cell {
        let why = format!("{} has it, but {}", self.who(row), self.cx.boot.clause(self.cx.rows(), row));
        let cell = match &self.cx.boot.rows[row].state {
            State::Disabled(Off::Switch { written, .. }) => {
                Cell::new(Sees::No, why).link("switched off", &self.cx.place(written))
            }
            _ => Cell::new(Sees::No, why),
        };
        cell.link("the row", &self.place(row))
    }

    fn elsewhere(&self, kind: Kind, name: &str, all: &[Self]) -> Option<Cell> {
        let holders: Vec<_> =
            all.iter().filter_map(|other| Some((&other.mount?.id, other.seen(kind, name)?.offer))).collect();
        let ids: Vec<_> = holders.iter().map(|(id, _)| id).collect();
        let has_shell =
            kind == Kind::Tool && ["bash", "pwsh"].iter().any(|tool| self.sight.tools.contains_key(tool));
        let why = format!(
            "it is registered only in {}, and a preset reaches only its own agents{}",
            listed(&ids),
            if has_shell { ". That is no sandbox: this agent has a shell" } else { "" }
        );
        Some(self.with_origin(Cell::new(Sees::No, why), &holders.first()?.1))
    }
}
