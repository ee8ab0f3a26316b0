//! The registrations of one scope: the host's, or those of one preset.

use serde::{Deserialize, Serialize};

use crate::boot::{Boot, Made, Realm, Registered, RowBoot};
use crate::compose::{Composition, Loader, RowId};
use crate::js::{Data, Detail, Registry};

#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub composition: &'a Composition,
    pub boot: &'a Boot,
    /// The row that declares the preset. `None` for the host.
    pub preset: Option<RowId>,
}

/// One registration of a row that runs, or may.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub layer: Layer<'a>,
    pub row: RowId,
    pub name: &'a str,
    pub registered: &'a Registered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Tool,
    Section,
    Skill,
    Service,
}

/// The scopes that an agent looks through. Of equal names, the last wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Host,
    Preset,
    Agent,
    /// No plugin registers it: the tool registry adds it.
    Synthetic,
}

/// Something that the files do not settle about what an agent sees.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Gap {
    /// `None` if it can be of any kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    /// `None` if even that is unknown. A `*` at its end stands for any text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub reason: String,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        ["tool", "prompt section", "skill", "service"][self as usize]
    }

    pub fn of(registry: Registry) -> Option<Self> {
        match registry {
            Registry::Tool => Some(Self::Tool),
            Registry::Section => Some(Self::Section),
            Registry::Skill => Some(Self::Skill),
            _ => None,
        }
    }
}

impl Tier {
    pub fn word(self) -> &'static str {
        ["host", "preset", "agent", "synthetic"][self as usize]
    }
}

impl Gap {
    /// Whether it leaves open that an agent sees this.
    pub fn covers(&self, kind: Kind, name: &str) -> bool {
        let fits = |own: &String| own.strip_suffix('*').map_or(own == name, |start| name.starts_with(start));
        self.kind.is_none_or(|own| own == kind) && self.name.as_ref().is_none_or(fits)
    }
}

impl<'a> Layer<'a> {
    pub fn rows(self) -> impl Iterator<Item = RowId> {
        let rows = &self.composition.rows;
        let first = self.preset.map_or(0, |preset| preset + 1);
        let end = self.preset.map_or(rows.count(), |preset| first + rows.below(preset).count());
        (first..end).filter(move |&row| rows[row].preset == self.preset)
    }

    pub fn tier(self) -> Tier {
        if self.preset.is_some() { Tier::Preset } else { Tier::Host }
    }

    /// Those whose names are known, made or not.
    pub fn offers(self) -> impl Iterator<Item = Offer<'a>> {
        self.rows().flat_map(move |row| {
            self.boot.rows[row].registered.iter().filter_map(move |registered| {
                Some(Offer { layer: self, row, name: registered.name.as_deref().ok()?, registered })
            })
        })
    }

    /// Those in one registry that are made, or may be.
    pub fn made(self, registry: Registry) -> impl Iterator<Item = Offer<'a>> {
        self.offers().filter(move |offer| offer.registered.registry == registry && offer.is_made())
    }

    /// The row that provides a service of the root realm.
    pub fn provider(self, service: &str) -> Option<RowId> {
        self.boot.provider_of(service)
    }

    /// The preset that an agent gets if it names none.
    pub fn default_preset(self, loader: Loader) -> Option<String> {
        let config = self.boot.rows[self.provider("agentPresets")?].config.as_ref()?;
        let saved = || {
            let settings = loader.document(&loader.launch.in_home("settings.yaml")).ok()?;
            Some(settings.yaml().ok()?.value.get("agent-presets")?.get("default")?.as_text()?.to_owned())
        };
        let set = || ["selectedDefault", "default"].into_iter().find_map(|key| config.get(key)?.as_text());
        (!loader.release.rules.imports_settings).then(saved).flatten().or_else(|| set().map(Into::into))
    }

    /// What its rows may register besides their offers.
    pub(super) fn gaps(self) -> Vec<Gap> {
        let mut gaps = Vec::new();
        for row in self.rows().filter(|&row| self.boot.rows[row].state.could().start) {
            let RowBoot { module, registered, .. } = &self.boot.rows[row];
            let label = self.composition.rows[row].label();
            let mut gap = |kind, name, reason: String| gaps.push(Gap { kind, name, reason });
            match module.as_ref().map(|module| module.plugin()) {
                Some(None) => gap(None, None, format!("the code of `{label}` could not be read")),
                Some(Some(plugin)) if let Some(reason) = &plugin.effects.more_for_agents => {
                    gap(None, None, format!("`{label}`: {reason}"))
                }
                _ => {}
            }
            for it in registered.iter().filter(|it| matches!(it.made, Made::Yes | Made::Unknown(_))) {
                let is = |detail| it.detail(detail) == Some(&Data::Bool(true));
                match (it.registry, &it.name) {
                    (Registry::McpServer, Ok(server)) if !is(Detail::Listed) => gap(
                        Some(Kind::Tool),
                        Some(format!("mcp__{server}__*")),
                        format!(
                            "the tools of the MCP server `{server}` are unknown without its answer to `tools/list`"
                        ),
                    ),
                    (Registry::SkillProvider, _) if !is(Detail::Listed) && !is(Detail::ReadsFolders) => {
                        gap(Some(Kind::Skill), None, format!("`{label}` lists its skills while it runs"))
                    }
                    (registry, Err(reason)) if registry != Registry::SubagentProvider => gap(
                        Kind::of(registry).or(Some(Kind::Tool)),
                        None,
                        format!("`{label}` computes the name of a {}: {reason}", registry.noun()),
                    ),
                    _ => {}
                }
            }
        }
        gaps
    }
}

impl<'a> Offer<'a> {
    pub fn detail(&self, detail: Detail) -> Option<&'a Data> {
        self.registered.detail(detail)
    }

    pub fn text(&self, detail: Detail) -> Option<&'a str> {
        self.detail(detail)?.as_text()
    }

    pub fn label(&self) -> &'a str {
        self.layer.composition.rows[self.row].label()
    }

    pub fn tier(&self) -> Tier {
        if self.detail(Detail::PerAgent).is_some() { Tier::Agent } else { self.layer.tier() }
    }

    /// Whether it is made, or may be, in the registry that agents use.
    pub fn is_made(&self) -> bool {
        matches!(self.registered.made, Made::Yes | Made::Unknown(_)) && !self.is_private()
    }

    /// Whether it goes to a copy of its registry that only a realm has.
    pub fn is_private(&self) -> bool {
        let (own, services) = (&self.layer.boot.rows[self.row], &self.layer.boot.services);
        let mut used = own.needs.iter().map(|need| &need.service).chain(&own.uses).map(|&id| &services[id]);
        used.any(|it| it.realm != Realm::Root && *it.name == *self.registered.registry.keeper())
    }

    /// Why it may not be made.
    pub fn doubt(&self) -> Option<String> {
        let of_row = self.layer.boot.rows[self.row].state.doubt().map(|doubt| &doubt.reason);
        let own = if let Made::Unknown(reason) = &self.registered.made { Some(reason) } else { None };
        of_row.or(own).map(|reason| format!("`{}` may not register it: {reason}", self.label()))
    }
}
