//! Services, routes and names that only one row can have: the second row to register one fails.
//!
//! Rows start concurrently. Which is second is known if it waits for the first, or if both run the same code.

use std::rc::Rc;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::carried::joint;
use super::run::Run;
use super::start::tests;
use super::surroundings::Surroundings;
use super::{Claim, Could, Doubt, DoubtKind, Failure, Holder, Presence, Service, ServiceId, State};
use crate::compose::{Nesting, RowId};
use crate::js::{Detail, Given, Plugin, Registry};

/// Rows that register the same thing in no known order. All but the first of them fail.
#[derive(Clone, Debug)]
pub struct Race {
    pub claim: Claim,
    pub rows: Vec<RowId>,
    /// Whether two of them surely get that far, so that one surely fails.
    pub is_certain: bool,
}

#[derive(Default)]
pub(super) struct Claims {
    /// The first row to make each claim, and whether it surely does.
    holders: HashMap<Claim, (RowId, bool)>,
    /// The rows in each race, and how many of them have surely come to it in this pass.
    races: IndexMap<Claim, (Vec<RowId>, usize), FixedState>,
    racing: HashSet<(RowId, usize)>,
    /// The first row to start each of DSH's own modules, by preset and file.
    modules: HashMap<(Option<RowId>, String), RowId>,
    pub has_new_races: bool,
    turns: usize,
}

impl Claims {
    pub fn again(mut self) -> Self {
        self.races.values_mut().for_each(|(_, sure)| *sure = 0);
        Self { races: self.races, racing: self.racing, ..Self::default() }
    }

    pub fn next_turn(&mut self) -> usize {
        self.turns += 1;
        self.turns
    }

    fn enter(&mut self, claim: &Claim, rows: [RowId; 2]) {
        let race = self.races.entry(claim.clone());
        let index = race.index();
        let (entered, _) = race.or_default();
        for row in rows.into_iter().filter(|&row| self.racing.insert((row, index))) {
            entered.push(row);
            self.has_new_races = true;
        }
    }
}

impl Run<'_> {
    /// Registers all that a starting row claims, each with whether it surely does.
    pub fn claim(&mut self, row: RowId, claims: Vec<(Claim, bool)>) -> Result<(), Failure> {
        let is_sure = self.progress[row].risk.is_none();
        for (claim, is_made) in &claims {
            let Some((by, is_held)) = self.holder(claim).filter(|(by, _)| *by != Holder::Row(row)) else {
                continue;
            };
            let waits_for_it = self.rows[row].needs.iter().any(|need| *claim == Claim::Service(need.service));
            match by {
                _ if *is_made
                    && (waits_for_it
                        || self.follows(row, &[], Some(by))
                        || (is_held && self.is_second(row, by))) =>
                {
                    return Err(Failure::Taken { claim: claim.clone(), by });
                }
                Holder::Row(rival) => self.claims.enter(claim, [rival, row]),
                Holder::Launcher => {}
            }
        }
        for (claim, is_made) in claims {
            if let Some((index, _, (rows, sure))) = self.claims.races.get_full_mut(&claim) {
                let is_in = self.claims.racing.contains(&(row, index));
                if let Some(rival) = rows.iter().copied().find(|&other| other != row && is_in) {
                    *sure += usize::from(is_sure && is_made);
                    let [own, other] = [row, rival].map(|row| self.plan.rows[row].label());
                    let reason = format!(
                        "`{own}` and `{other}` both register {}, and the slower fails",
                        claim.describe(&self.services)
                    );
                    let doubt = Doubt::new(row, DoubtKind::Race { claim: claim.clone(), rival }, reason);
                    self.risk(row, Some(doubt), Could::STALL);
                }
            }
            self.claims.holders.entry(claim).or_insert((row, is_sure && is_made));
        }
        self.check_twice(row);
        Ok(())
    }

    /// A nested part provides `service`. If that is taken, the part fails and its row does not.
    pub fn provide_from_part(
        &mut self,
        row: RowId,
        service: ServiceId,
        gates: &[ServiceId],
        doubt: Option<Rc<Doubt>>,
        wave: u32,
    ) {
        let claim = Claim::Service(service);
        let doubt = doubt.or_else(|| self.rows[row].state.doubt().cloned());
        match self.holder(&claim) {
            Some((by, _)) if gates.contains(&service) || self.follows(row, gates, Some(by)) => return,
            Some((Holder::Row(rival), _))
                if rival != row && self.services[service].gates.len() == gates.len() =>
            {
                self.claims.enter(&claim, [rival, row])
            }
            _ => _ = self.claims.holders.entry(claim).or_insert((row, false)),
        }
        let wave = wave.max(self.rows[row].wave.map_or(0, |wave| wave + 1));
        self.raise(service, doubt.map_or(Presence::Up, Presence::Maybe), Some(Holder::Row(row)), wave);
        if self.services[service].provider == Some(Holder::Row(row)) {
            let loads = gates.iter().map(|&gate| self.services[gate].load);
            self.services[service].load = joint(loads.chain([self.rows[row].load]));
        }
    }

    /// Whether `row` races for `service` with rivals who race for nothing else, so that the winner provides it.
    pub fn is_won_by_someone(&self, row: RowId, service: ServiceId) -> bool {
        let Some((rows, _)) = self.claims.races.get(&Claim::Service(service)) else { return false };
        let is_entered = |(index, _): &(usize, _)| self.claims.racing.contains(&(row, *index));
        self.claims
            .races
            .values()
            .enumerate()
            .filter(is_entered)
            .all(|(_, (others, _))| others.len() == rows.len())
    }

    pub fn release(&mut self, service: ServiceId) {
        self.claims.holders.remove(&Claim::Service(service));
        (self.services[service].presence, self.services[service].provider) = (Presence::Down, None);
    }

    pub fn races(&self) -> Vec<Race> {
        let race = |(claim, (rows, sure)): (&Claim, &(Vec<RowId>, usize))| Race {
            claim: claim.clone(),
            rows: rows.clone(),
            is_certain: *sure > 1,
        };
        self.claims.races.iter().map(race).collect()
    }

    fn holder(&self, claim: &Claim) -> Option<(Holder, bool)> {
        match claim {
            Claim::Service(id) if self.services[*id].provider == Some(Holder::Launcher) => {
                Some((Holder::Launcher, true))
            }
            _ if self.plan.carried.outside.names.contains(claim) => Some((Holder::Launcher, true)),
            _ => self.claims.holders.get(claim).map(|&(row, is_sure)| (Holder::Row(row), is_sure)),
        }
    }

    /// Whether `row`, or its part that waits for `gates`, can start only after `first` has.
    pub fn follows(&self, row: RowId, gates: &[ServiceId], first: Option<Holder>) -> bool {
        let Some(Holder::Row(first)) = first else { return first.is_some() };
        let provider = |service: ServiceId| self.services[service].row();
        let mut stack: Vec<_> = gates.iter().copied().filter_map(provider).chain([row]).collect();
        let mut seen = HashSet::default();
        while let Some(next) = stack.pop() {
            if next == first && next != row {
                return true;
            }
            if self.progress[next].turn > self.progress[first].turn && seen.insert(next) {
                stack.extend(self.rows[next].needs.iter().filter_map(|need| provider(need.service)));
                stack.extend(self.plan.rows[next].parent);
            }
        }
        false
    }

    /// Whether `row` comes after `first` though it does not wait for it. Presets are mounted on top of the host,
    /// a row that ran before a reload is there first, two rows of one module start in the order of their creation, and a row of DSH's own that waits for nothing
    /// is up before one at the end of a chain.
    fn is_second(&self, row: RowId, first: Holder) -> bool {
        let Holder::Row(first) = first else { return true };
        let (rows, own, other) = (self.plan.rows, &self.rows[row], &self.rows[first]);
        let turn = |row: RowId| self.plan.planned[row].turn;
        let is_created_later = (rows[first].parent == rows[row].parent && turn(first) < turn(row))
            || (rows[first].parent.is_none() && rows[row].parent.is_some());
        let waits_as_long =
            other.needs.iter().all(|need| own.needs.iter().any(|it| it.service == need.service));
        let is_far_ahead = other.is_shipped && other.wave == Some(0) && own.wave > Some(1);
        (rows[row].preset.is_some() && rows[first].preset.is_none())
            || is_far_ahead
            || (other.goes_on && !own.goes_on)
            || (rows[row].name == rows[first].name && is_created_later && waits_as_long)
    }

    /// A row of DSH's own counts on DSH's own services. A plugin that takes one from a row that is still on was
    /// hardly written to stand in for it.
    pub fn usurped_need(&self, row: RowId) -> Option<Rc<Doubt>> {
        let is_displaced = |&other: &RowId| {
            self.rows[other].is_shipped
                && !matches!(self.rows[other].state, State::Disabled(_) | State::Absent(_))
        };
        self.rows[row].needs.iter().filter(|_| self.rows[row].is_shipped).find_map(|need| {
            let Service { name, provider, offered_by, .. } = &self.services[need.service];
            let holder = if let Some(Holder::Row(row)) = provider { Some(row) } else { None };
            let racers =
                self.claims.races.get(&Claim::Service(need.service)).into_iter().flat_map(|(rows, _)| rows);
            let stranger = holder.into_iter().chain(racers).find(|&&other| !self.rows[other].is_shipped)?;
            offered_by.iter().any(is_displaced).then(|| {
                let [own, other] = [row, *stranger].map(|row| self.plan.rows[row].label());
                let reason = format!(
                    "`{other}` vies with DSH's own row for `{name}`, and may lack what `{own}` calls"
                );
                Doubt::new(row, DoubtKind::Code, reason)
            })
        })
    }

    /// DSH's own plugins register in more places than we read, and few of them can be mounted twice.
    fn check_twice(&mut self, row: RowId) {
        let (plan, own) = (self.plan, &self.plan.rows[row]);
        let Some(module) = plan.planned[row].module.as_ref().filter(|_| plan.is_shipped(row)) else { return };
        let (Some(file), Some(plugin)) = (&module.file, module.plugin()) else { return };
        let first = *self.claims.modules.entry((own.preset, file.clone())).or_insert(row);
        let is_meant_to = own.nesting == Nesting::Preset
            || plugin.effects.registers.values().any(|it| it.name.literal().is_none())
            || [row, first].iter().all(|&row| plan.composition.is_stock(&plan.rows[row].object));
        let shares = |need: &super::Need| self.rows[first].needs.iter().any(|it| it.service == need.service);
        let is_plain = self.rows[row].offers.is_empty()
            && (self.rows[row].needs.iter().any(shares) || !self.rows[row].uses.is_empty());
        if first != row && !is_meant_to && is_plain {
            let reason = format!(
                "it mounts the same module as `{}`, which may not allow that",
                plan.rows[first].label()
            );
            self.risk(row, Some(Doubt::new(row, DoubtKind::Twice(first), reason)), Could::STALL);
        }
    }
}

impl Surroundings<'_> {
    /// The names that the plugin surely takes as it starts. A nested part's do not decide the row's state.
    pub fn names(&self, plugin: &Plugin, given: Given) -> Vec<Claim> {
        let (plan, row) = (self.run.plan, self.row);
        let direct = plugin.effects.registers.known.iter().filter(|fact| {
            let is_per_agent = fact.value.detail(Detail::PerAgent).map(|it| it.value(given).truthy());
            fact.services().next().is_none()
                && fact.value.registry.is_exclusive()
                && is_per_agent.is_none_or(|it| it == Some(false))
        });
        let names = direct.filter(|fact| tests(fact, given) == Ok(true)).filter_map(|fact| {
            let registry = fact.value.registry;
            let (_, keeper, is_scoped) = about(registry);
            let scope = (plan.rows[row].preset.filter(|_| is_scoped), plan.realm(row, keeper));
            Some(Claim::Name { registry, name: fact.value.name.text(given).ok()?.into(), scope })
        });
        let preset = given
            .config
            .get("id")
            .and_then(|id| id.as_text())
            .filter(|_| plan.rows[row].nesting == Nesting::Preset);
        names.chain(preset.map(|id| Claim::Preset(id.into()))).collect()
    }
}

impl Claim {
    /// Such as "the service `llm`".
    pub fn describe(&self, services: &[Service]) -> String {
        match self {
            Self::Service(id) => format!("the service `{}`", services[*id].name),
            Self::Name { registry: Registry::FallbackRoute, .. } => "the fallback route".into(),
            Self::Name { registry: Registry::AgentFactory, .. } => "the agent factory".into(),
            Self::Name { registry, name, .. } => {
                format!("the {} `{}`", registry.noun(), crate::secrets::mask_text(name))
            }
            Self::Preset(id) => format!("the preset `{id}`"),
        }
    }
}

impl Registry {
    /// What it holds, such as "tool".
    pub fn noun(self) -> &'static str {
        about(self).0
    }

    /// The service that keeps it.
    pub fn keeper(self) -> &'static str {
        about(self).1
    }
}

/// What a registry holds, the service that keeps it, and whether each preset has names of its own in it.
fn about(registry: Registry) -> (&'static str, &'static str, bool) {
    match registry {
        Registry::Tool => ("tool", "tools", true),
        Registry::Presentation => ("tool presentation", "tools", true),
        Registry::Restriction => ("tool filter", "tools", true),
        Registry::AgentFactory => ("agent factory", "agents", false),
        Registry::Skill => ("skill", "skills", true),
        Registry::Section => ("prompt section", "systemPrompt", true),
        Registry::Command => ("command", "commands", true),
        Registry::SkillProvider => ("skill provider", "skills", true),
        Registry::McpServer => ("MCP server", "tools", true),
        Registry::ExactRoute | Registry::PrefixRoute | Registry::UpgradeRoute | Registry::FallbackRoute => {
            ("route", "webServer", false)
        }
        Registry::SubagentProvider => ("subagent provider", "subagents", false),
        Registry::ModelProvider => ("model provider", "llm", false),
        Registry::SearchProvider => ("search provider", "web", false),
        Registry::FetchProvider => ("fetch provider", "web", false),
        Registry::TerminalBackend => ("terminal backend", "terminals", false),
    }
}
