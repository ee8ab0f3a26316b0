//! Who sees what: for an agent of each preset, every tool, prompt section, skill and service, with the reason.

mod reasons;
mod scopes;
mod services;
mod skills;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use scopes::{PrivateService, RealmReport, RootReport};

use crate::boot::{Mount, MountState, State};
use crate::compose::{Place, RowId};
use crate::explain::{Context, Stage};
use crate::inspect::{FindingReport, Inspection, LinkReport, Location, Outcome};
use crate::js::Registry;
use crate::scope::{Gap, Kind, Library, Shelf, Sight, Tier};

/// What readers most often take a scope for.
pub const NO_SANDBOX: &str = "a scope decides what an agent sees, and how long that lives. It is no sandbox: \
    every plugin runs in DSH's one process, with your rights";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Agents {
    pub schema: u32,
    pub dsh: String,
    pub profile: String,
    pub outcome: Outcome,
    /// What the answer rests on, as in `check`.
    pub caveats: Vec<String>,
    pub host: Scope,
    /// One for each preset or, in a profile without presets, one for any agent.
    pub agents: Vec<Agent>,
    pub lines: Vec<Line>,
    /// The MCP servers whose tools are unknown.
    pub unlisted_servers: Vec<String>,
    /// Those of `check` that are about presets, realms, skills and what agents get.
    pub findings: Vec<FindingReport>,
}

/// The host's scope, or a preset generation's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scope {
    pub active_rows: usize,
    pub realms: Vec<RealmReport>,
    /// Lowest rank first, which is the order of precedence.
    pub skill_roots: Vec<RootReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Agent {
    pub preset: Option<String>,
    pub is_default: bool,
    /// `ready`, `waiting`, `broken` or `unknown`.
    pub state: String,
    /// Why no such agent can be created.
    pub problem: Option<String>,
    /// Where the preset is declared.
    pub declared: Option<Location>,
    pub scope: Scope,
    /// The tools and sections in the agent's own scope.
    pub own: Vec<String>,
    /// Its sections in prompt order.
    pub prompt: Vec<String>,
    pub unknown: Vec<Gap>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub kind: Kind,
    pub name: String,
    /// One for each of the agents.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub sees: Sees,
    /// The scope that it comes from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layer: Option<Tier>,
    pub why: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<LinkReport>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sees {
    Yes,
    /// It is listed, and does not reach the model: an empty section, or a skill that the model is not told of.
    Idle,
    No,
    Unknown,
}

/// One agent's way through the scopes.
struct Viewer<'a> {
    cx: Context<'a>,
    mount: Option<&'a Mount>,
    problem: Option<String>,
    sight: Sight<'a>,
    /// The host's, then the preset's.
    shelves: Vec<Shelf>,
}

/// `asked` are names to answer for even if no row offers them.
pub fn agents(inspection: &Inspection, asked: &[String]) -> Agents {
    let (cx, session) = (inspection.context(), inspection.session);
    let library = Library::new(cx.loader);
    let mut mounts: Vec<_> =
        cx.boot.presets.iter().filter(|it| !matches!(it.state, MountState::Undeclared)).map(Some).collect();
    mounts.extend(mounts.is_empty().then_some(None));
    let viewers: Vec<_> = mounts.into_iter().map(|mount| Viewer::new(cx, mount, &library)).collect();
    let mut names: BTreeSet<_> = viewers.iter().flat_map(Viewer::names).collect();
    let unoffered: Vec<_> =
        asked.iter().filter(|name| names.iter().all(|(_, known)| known != *name)).collect();
    names.extend(unoffered.into_iter().map(|name| (Kind::Tool, name.clone())));
    let skills: Vec<_> = viewers.iter().map(|viewer| Shelf::merge(viewer.shelves.iter())).collect();
    let line = |(kind, name): (Kind, String)| {
        let cell = |(viewer, skills): (&Viewer, &std::collections::BTreeMap<_, Vec<_>>)| match (
            &viewer.problem,
            kind,
        ) {
            (Some(problem), _) => viewer.refused(problem),
            (_, Kind::Service) => viewer.service(&name),
            (_, Kind::Skill) => viewer.skill(&name, skills.get(&*name).map_or(&[], Vec::as_slice), &viewers),
            _ => viewer.registration(kind, &name, &viewers),
        };
        Line { cells: viewers.iter().zip(&skills).map(cell).collect(), kind, name }
    };
    let (default, host) = (cx.layer(None).default_preset(cx.loader), &viewers[0]);
    let gaps = viewers.iter().flat_map(|viewer| &viewer.sight.gaps);
    let servers = gaps.filter_map(|gap| gap.name.as_ref()?.strip_prefix("mcp__")?.strip_suffix("__*"));
    let concerns_agents = |it: &&crate::explain::Finding| {
        let in_preset =
            |row: &RowId| cx.rows()[*row].preset.is_some() || cx.boot.presets.iter().any(|it| it.row == *row);
        it.diagnosis.rule.stage == Stage::Visible
            || it.diagnosis.rule.name.starts_with("skill-")
            || it.row.iter().chain(&it.diagnosis.victims).any(in_preset)
    };
    Agents {
        schema: 1,
        dsh: session.release.version.to_string(),
        profile: session.launch.profile.clone(),
        outcome: (&cx.boot.outcome).into(),
        caveats: inspection.caveats(),
        host: Scope::of(&cx, None, host.shelves.first()),
        agents: viewers.iter().map(|viewer| viewer.agent(default.as_deref())).collect(),
        unlisted_servers: servers.collect::<BTreeSet<_>>().into_iter().map(Into::into).collect(),
        lines: names.into_iter().map(line).collect(),
        findings: inspection
            .explanation
            .findings
            .iter()
            .filter(concerns_agents)
            .map(|it| inspection.finding_report(it))
            .collect(),
    }
}

impl Agent {
    pub fn title(&self) -> &str {
        self.preset.as_deref().unwrap_or("any agent")
    }
}

impl Line {
    /// Whether these agents differ in it.
    pub fn differs(&self, agents: &[usize]) -> bool {
        let mut cells = agents.iter().map(|&at| (self.cells[at].sees, self.cells[at].layer));
        cells.next().is_some_and(|first| cells.any(|cell| cell != first))
    }
}

impl Cell {
    fn new(sees: Sees, why: impl Into<String>) -> Self {
        Self { sees, layer: None, why: why.into(), links: Vec::new() }
    }

    fn link(mut self, label: impl Into<String>, place: &Place) -> Self {
        self.links.push(LinkReport { label: label.into(), location: place.into() });
        self
    }

    /// A word for a table.
    pub fn word(&self) -> &'static str {
        match (self.sees, self.layer) {
            (Sees::Yes, Some(Tier::Synthetic)) => "built in",
            (Sees::Yes, layer) => layer.map_or("yes", Tier::word),
            (Sees::Idle, _) => "idle",
            (Sees::No, _) => "no",
            (Sees::Unknown, _) => "unknown",
        }
    }
}

impl<'a> Viewer<'a> {
    fn new(cx: Context<'a>, mount: Option<&'a Mount>, library: &Library) -> Self {
        let sight = Sight::of(cx.layer(None), mount.map(|mount| cx.layer(Some(mount.row))));
        let has_factory = sight.host.made(Registry::AgentFactory).next().is_some();
        let problem = mount.and_then(|mount| cx.boot.problem(cx.rows(), &mount.state));
        let problem = problem.or((!has_factory).then(|| "no agent loop runs".into()));
        let layers = sight.layers().filter(|_| cx.boot.provider_of("skills").is_some());
        let shelves = layers.map(|layer| Shelf::of(layer, sight.host, library)).collect();
        Self { cx, mount, problem, sight, shelves }
    }

    fn agent(&self, default: Option<&str>) -> Agent {
        let sections = self.sight.sections.iter().map(|section| (section.name, &section.seen));
        let seen = self.sight.tools.iter().map(|(name, seen)| (*name, seen)).chain(sections.clone());
        let gaps = self.sight.gaps.iter().chain(self.shelves.iter().flat_map(|shelf| &shelf.gaps));
        Agent {
            preset: self.mount.map(|mount| mount.id.clone()),
            is_default: self.mount.is_some_and(|mount| Some(&*mount.id) == default),
            state: self.mount.map_or("ready", |mount| mount.state.word()).into(),
            problem: self.problem.clone(),
            declared: self.mount.map(|mount| (&self.place(mount.row)).into()),
            scope: self
                .mount
                .map(|mount| Scope::of(&self.cx, Some(mount.row), self.shelves.get(1)))
                .unwrap_or_default(),
            own: seen.filter(|(_, seen)| seen.tier == Tier::Agent).map(|(name, _)| name.into()).collect(),
            prompt: sections.map(|(name, _)| name.into()).collect(),
            unknown: gaps.cloned().collect::<BTreeSet<_>>().into_iter().collect(),
        }
    }

    /// All that it sees, and all that it would if a row ran that DSH's own layers do not switch off.
    fn names(&self) -> Vec<(Kind, String)> {
        let tools = self.sight.tools.keys().copied().chain(self.sight.filtered.iter().map(|(name, _)| *name));
        let mut names: Vec<_> = tools.map(|name| (Kind::Tool, name.to_owned())).collect();
        names.extend(self.sight.sections.iter().map(|section| (Kind::Section, section.name.into())));
        for layer in self.sight.layers() {
            let made = layer
                .offers()
                .filter(|it| it.is_made() && self.sight.lacking(it).is_none() || self.is_users(it.row));
            names.extend(made.filter_map(|it| Some((Kind::of(it.registered.registry)?, it.name.into()))));
            let stopped = layer.rows().filter(|&row| self.is_stopped(row) && !self.is_off_as_shipped(row));
            names.extend(
                stopped.flat_map(|row| self.written_names(row)).map(|(kind, name)| (kind, name.into())),
            );
            let services = layer
                .rows()
                .flat_map(|row| &self.cx.boot.rows[row].offers)
                .map(|&id| &self.cx.boot.services[id]);
            names.extend(
                services.filter(|it| it.provider.is_some()).map(|it| (Kind::Service, it.name.to_string())),
            );
        }
        names.extend(self.shelves.iter().flat_map(skills::names).map(|name| (Kind::Skill, name)));
        names
    }

    fn is_stopped(&self, row: RowId) -> bool {
        !self.cx.boot.rows[row].state.could().start
    }

    fn is_users(&self, row: RowId) -> bool {
        let object = &self.cx.rows()[row].object;
        !self.cx.composition.is_stock(&self.cx.last(object, "config").unwrap_or_else(|| object.clone()))
    }

    fn is_off_as_shipped(&self, row: RowId) -> bool {
        use crate::boot::Off;
        matches!(&self.cx.boot.rows[row].state, State::Disabled(Off::Switch { written, .. }) if self.cx.composition.is_stock(written))
    }

    /// The names that the code of a row's plugin spells out.
    fn written_names(&self, row: RowId) -> impl Iterator<Item = (Kind, &'a str)> + use<'a> {
        let plugin = self.cx.boot.rows[row].module.as_ref().and_then(|module| module.plugin());
        let all = plugin.into_iter().flat_map(|plugin| plugin.effects.registers.values());
        all.filter_map(|it| Some((Kind::of(it.registry)?, it.name.literal()?)))
    }

    fn place(&self, row: RowId) -> Place {
        self.cx.place(&self.cx.rows()[row].object)
    }

    /// Such as "`tool-web` in the preset `standard`".
    fn who(&self, row: RowId) -> String {
        let own = &self.cx.rows()[row];
        let scope = own
            .preset
            .map_or("the host".into(), |it| format!("the preset `{}`", self.cx.composition.preset_id(it)));
        format!("`{}` in {scope}", own.label())
    }

    fn refused(&self, problem: &str) -> Cell {
        let cell = Cell::new(Sees::No, format!("no such agent can be created: {problem}"));
        let culprit = self.mount.and_then(|mount| mount.state.culprit());
        culprit.iter().fold(cell, |cell, &row| cell.link("the row", &self.place(row)))
    }
}
