//! The layers of one agent, merged.

use std::collections::BTreeMap;

use super::{Gap, Kind, Layer, Offer, Section, Tier};
use crate::js::{Data, Detail, Registry};

pub(super) const RUN_CODE: &str = "run_code";

/// The tools and the prompt of an agent, which are the same for all agents of one preset generation.
pub struct Sight<'a> {
    pub host: Layer<'a>,
    pub preset: Option<Layer<'a>>,
    remains: Option<Layer<'a>>,
    pub tools: BTreeMap<&'a str, Seen<'a>>,
    /// The tools that a `tools.restrict` takes away, each with that filter.
    pub filtered: Vec<(&'a str, Offer<'a>)>,
    /// What sets how the tools are offered to the model. Its name is the mode.
    pub presentation: Option<Offer<'a>>,
    /// In prompt order.
    pub sections: Vec<Section<'a>>,
    /// The sections that are the whole prompt. With more than one, no prompt can be made.
    pub complete: Vec<Offer<'a>>,
    pub gaps: Vec<Gap>,
}

/// The registration that an agent sees under one name.
#[derive(Clone)]
pub struct Seen<'a> {
    pub offer: Offer<'a>,
    pub tier: Tier,
    /// Why the agent may see another, or none.
    pub doubt: Option<String>,
    /// Those of farther scopes, nearest first.
    pub hides: Vec<Offer<'a>>,
}

impl<'a> Sight<'a> {
    pub fn of(host: Layer<'a>, preset: Option<Layer<'a>>) -> Self {
        Self::with_remains(host, preset, None)
    }

    /// `remains` is a generation that was destroyed under the agent. What it put in the agent's own scope stays.
    pub fn with_remains(host: Layer<'a>, preset: Option<Layer<'a>>, remains: Option<Layer<'a>>) -> Self {
        let (tools, filtered, sections, complete, gaps) = Default::default();
        let mut sight =
            Self { host, preset, remains, tools, filtered, presentation: None, sections, complete, gaps };
        sight.gaps = sight.layers().flat_map(Layer::gaps).collect();
        sight.presentation = sight.made(Registry::Presentation).max_by_key(Offer::tier);
        sight.tools = sight.merge(Registry::Tool);
        sight.restrict();
        if let Some(offer) = sight.presentation.filter(|mode| mode.name != "native") {
            let seen = Seen { offer, tier: Tier::Synthetic, doubt: offer.doubt(), hides: Vec::new() };
            sight.tools.insert(RUN_CODE, seen);
        }
        sight.assemble();
        sight
    }

    /// Farthest first.
    pub fn layers(&self) -> impl Iterator<Item = Layer<'a>> + use<'a> {
        [self.host].into_iter().chain(self.preset)
    }

    /// The only tool that the model is offered, if the others are reached through that.
    pub fn offered(&self) -> Option<&'static str> {
        self.presentation.is_some_and(|mode| mode.name == "ptc").then_some(RUN_CODE)
    }

    /// The subagent provider that a tool cannot do without, if no row registers it.
    pub fn lacking(&self, offer: &Offer<'a>) -> Option<&'a str> {
        let wanted = offer.text(Detail::Provider).filter(|_| offer.registered.registry == Registry::Tool)?;
        self.made(Registry::SubagentProvider).all(|it| it.name != wanted).then_some(wanted)
    }

    pub(super) fn made(&self, registry: Registry) -> impl Iterator<Item = Offer<'a>> + use<'a> {
        let left = self.remains.into_iter().flat_map(move |layer| layer.made(registry));
        self.layers()
            .flat_map(move |layer| layer.made(registry))
            .chain(left.filter(|it| it.tier() == Tier::Agent))
    }

    pub(super) fn merge(&self, registry: Registry) -> BTreeMap<&'a str, Seen<'a>> {
        let mut offers: Vec<_> = self.made(registry).filter(|it| self.lacking(it).is_none()).collect();
        offers.sort_by_cached_key(|offer| (std::cmp::Reverse(offer.tier()), offer.doubt().is_some()));
        let mut merged = BTreeMap::<_, Seen>::new();
        for offer in offers {
            let first = || Seen { offer, tier: offer.tier(), doubt: self.doubt(&offer), hides: Vec::new() };
            let seen = merged.entry(offer.name).or_insert_with(first);
            if seen.hides.last().map_or(seen.tier, Offer::tier) != offer.tier() {
                seen.hides.push(offer);
            }
        }
        merged
    }

    fn doubt(&self, offer: &Offer<'a>) -> Option<String> {
        let provider = || {
            let wanted = offer.text(Detail::Provider)?;
            self.made(Registry::SubagentProvider).filter(|it| it.name == wanted).map(|it| it.doubt()).min()?
        };
        offer.doubt().or_else(provider)
    }

    /// A filter spares the agent's own tools.
    fn restrict(&mut self) {
        for filter in self.made(Registry::Restriction) {
            let lists = |detail, name: &str| match filter.detail(detail) {
                None | Some(Data::Undefined) => Ok(None),
                Some(list) if let Some(unknown) = list.first_unknown() => Err(unknown.reason.to_string()),
                Some(list) => Ok(Some(matches!(list, Data::List(names) if names.contains(&name.into())))),
            };
            self.tools.retain(|name, seen| {
                let doubt = match (lists(Detail::Allow, name), lists(Detail::Deny, name), filter.doubt()) {
                    _ if seen.tier == Tier::Agent => return true,
                    (Ok(None | Some(true)), Ok(None | Some(false)), _) => return true,
                    (Ok(_), Ok(_), None) => {
                        self.filtered.push((name, filter));
                        return false;
                    }
                    (Err(reason), ..) | (_, Err(reason), _) | (.., Some(reason)) => reason,
                };
                seen.doubt.get_or_insert(format!("`{}` may filter it out: {doubt}", filter.label()));
                true
            });
        }
    }

    /// All that is unknown: the gaps, and each tool or section that is in doubt.
    pub fn unknowns(&self) -> Vec<Gap> {
        let tools = self.tools.iter().map(|(name, seen)| (Kind::Tool, *name, seen));
        let sections = self.sections.iter().map(|it| (Kind::Section, it.name, &it.seen));
        let doubtful = tools.chain(sections).filter_map(|(kind, name, seen)| {
            Some(Gap { kind: Some(kind), name: Some(name.into()), reason: seen.doubt.clone()? })
        });
        self.gaps.iter().cloned().chain(doubtful).collect()
    }
}
