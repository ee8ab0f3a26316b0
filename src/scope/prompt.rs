//! The sections of an agent's prompt, in order.

use super::{Seen, Sight};
use crate::js::{Data, Detail, Registry};

/// What a presentation other than `native` adds to its scope, with each section's place in the prompt.
const OF_PRESENTATION: [(&str, f64); 2] = [("tools:ptc-only", 800.0), ("tools:sdk", 5000.0)];

pub struct Section<'a> {
    pub name: &'a str,
    pub seen: Seen<'a>,
    pub order: f64,
    /// An empty one adds no text. `None` if that is decided while DSH runs.
    pub is_empty: Option<bool>,
}

impl<'a> Sight<'a> {
    pub(super) fn assemble(&mut self) {
        let merged = self.merge(Registry::Section).into_iter();
        self.sections = merged.map(|(name, seen)| self.section(name, seen)).collect();
        self.add_presentation();
        let shares =
            |it: &Section| it.seen.offer.detail(Detail::SharesText).is_some() && it.is_empty == Some(false);
        self.sections.iter_mut().filter(|it| shares(it)).skip(1).for_each(|it| it.is_empty = Some(true));
        self.sections.sort_by(|a, b| a.order.total_cmp(&b.order).then(a.name.cmp(b.name)));
        let is_complete = |it: &Section| {
            it.seen.offer.detail(Detail::Complete).map_or(Some(false), |flag| match flag {
                Data::Unknown(_) => None,
                flag => Some(*flag == Data::Bool(true)).filter(|is| !is || it.seen.doubt.is_none()),
            })
        };
        self.complete =
            self.sections.iter().filter(|it| is_complete(it) == Some(true)).map(|it| it.seen.offer).collect();
        if !self.complete.is_empty() {
            self.sections.retain(|it| is_complete(it) == Some(true));
        } else if let Some(name) = self.sections.iter().find(|it| is_complete(it).is_none()).map(|it| it.name)
        {
            for section in self.sections.iter_mut().filter(|it| it.name != name) {
                section.seen.doubt.get_or_insert_with(|| format!("`{name}` may be the whole prompt"));
            }
        }
    }

    fn section(&self, name: &'a str, mut seen: Seen<'a>) -> Section<'a> {
        let order = match seen.offer.detail(Detail::Order) {
            Some(Data::Number(order)) => *order,
            _ => {
                seen.doubt.get_or_insert_with(|| "its place in the prompt is computed".into());
                f64::INFINITY
            }
        };
        let is_empty = match seen.offer.text(Detail::ShownWith).map(|tool| self.tools.get(tool)) {
            Some(None) => Some(true),
            Some(Some(tool)) if tool.doubt.is_some() => None,
            _ => seen.offer.detail(Detail::Empty).and_then(Data::truthy),
        };
        Section { name, seen, order, is_empty }
    }

    /// The nearest scope that is not `native` has these sections, and the agent's own mode decides their text.
    fn add_presentation(&mut self) {
        let modes = self.made(Registry::Presentation).filter(|mode| mode.name != "native");
        let (Some(offer), Some(mode)) = (modes.max_by_key(|mode| mode.tier()), self.presentation) else {
            return;
        };
        for ((name, order), is_empty) in
            OF_PRESENTATION.into_iter().zip([mode.name != "ptc", mode.name == "native"])
        {
            self.sections.retain(|section| section.name != name);
            let seen = Seen { offer, tier: offer.tier(), doubt: offer.doubt(), hides: Vec::new() };
            self.sections.push(Section { name, seen, order, is_empty: Some(is_empty) });
        }
    }
}
