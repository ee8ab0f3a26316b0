//! One running DSH: its host, its preset generations and its agents.

use std::collections::{BTreeMap, BTreeSet};

use super::mounted::{Mounted, Shape, loader};
use super::presets::Presets;
use crate::boot::{Load, Outcome, Watch};
use crate::compose::{Included, LayerKind};
use crate::files::{Files, path};
use crate::inspect::Session;
use crate::js::Registry;
use crate::scope::{Kind, Tier};

#[derive(Clone)]
pub struct Process {
    /// The files as it has read them.
    pub files: Files,
    /// Those that it does not read again.
    pub frozen: BTreeSet<String>,
    pub host: Mounted,
    /// What each host row was last started or updated as, where the tree has moved on since.
    pub stale: BTreeMap<String, Shape>,
    pub watch: Watch,
    /// The watched files as the last reload that succeeded found them.
    pub reloaded: Option<Inputs>,
    pub started_bundles: Vec<String>,
    pub presets: Presets,
    pub agents: Vec<Agent>,
    /// What the files leave open about a step so far. All later answers suppose that it went well.
    pub doubt: Option<String>,
    serial: u64,
}

#[derive(Clone, PartialEq)]
pub struct Inputs {
    pub bundles: Vec<String>,
    pub patches: [Option<String>; 2],
}

#[derive(Clone)]
pub struct Agent {
    pub name: String,
    pub preset: Option<String>,
    /// The generation of that preset. It may have been destroyed under the agent.
    pub generation: Option<u32>,
    /// That generation, once it is destroyed. What it gave this agent alone stays.
    pub remains: Option<Mounted>,
    /// What plugins other than DSH's own gave this agent alone when it was announced.
    pub given: Vec<Given>,
}

/// A tool or a section, with the start of the row that registered it.
pub type Given = (Kind, String, Load);

/// The files of a scenario: those on disk, with how often each has been saved.
#[derive(Clone)]
pub struct Disk {
    pub files: Files,
    pub saves: BTreeMap<String, u32>,
}

impl Process {
    /// DSH on what is on disk, once its `host` has started.
    pub fn start(session: &Session, disk: &Disk, host: Mounted) -> Self {
        let (files, launch) = (disk.files.clone(), &session.launch);
        let watch = Watch::of(loader(session, &files), &host.composition, &host.boot);
        let doubt =
            if let Outcome::Unknown(doubt) = &host.boot.outcome { Some(doubt.reason.clone()) } else { None };
        let mut frozen: BTreeSet<_> = launch.patches.iter().cloned().collect();
        frozen.extend(launch.cwd.iter().chain([&launch.home]).map(|folder| path::join(folder, ".env")));
        if !session.release.rules.reloads_by_row {
            let bundles =
                host.composition.stack.layers.iter().filter(|layer| layer.kind == LayerKind::Bundle);
            frozen.extend(
                bundles.flat_map(|it| it.documents.iter().chain(&it.manifest)).map(|it| it.path.clone()),
            );
            frozen.insert(launch.in_profile("package.json"));
        }
        let (stale, presets, agents) = Default::default();
        let started_bundles = super::reload::bundles(&host.composition);
        let mut process = Self {
            started_bundles,
            files,
            frozen,
            host,
            stale,
            watch,
            reloaded: None,
            presets,
            agents,
            doubt,
            serial: 0,
        };
        process.settle(session, process.host.clone());
        process.list_folders(session, disk);
        process
    }

    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    /// Its files, with the saves that it can still read and that `is_read` lets through.
    pub fn reread(&self, disk: &Disk, is_read: impl Fn(&str) -> bool) -> Files {
        let mut files = self.files.clone();
        let saved = disk.saves.keys().filter(|path| !self.frozen.contains(*path) && is_read(path));
        saved.for_each(|path| files.follow(&disk.files, path));
        files
    }

    /// The start of the row that builds agents.
    pub fn factory(&self) -> Option<Load> {
        self.host.layer().made(Registry::AgentFactory).next().map(|it| self.host.boot.rows[it.row].load)
    }

    /// What plugins other than DSH's own would give this agent alone if it were announced now.
    pub fn gifts(&self, agent: &Agent) -> Vec<Given> {
        let layers =
            self.presets.held(agent).map(|it| it.mounted.layer()).into_iter().chain([self.host.layer()]);
        let own =
            layers.flat_map(|layer| layer.offers()).filter(|it| it.tier() == Tier::Agent && it.is_made());
        let foreign = own.map(|it| (it, &it.layer.boot.rows[it.row])).filter(|(_, row)| !row.is_shipped);
        foreign
            .filter_map(|(it, row)| Some((Kind::of(it.registered.registry)?, it.name.into(), row.load)))
            .collect()
    }

    /// Makes `host` the running one. Agents last as long as their factory, and generations as their registry.
    pub fn settle(&mut self, session: &Session, host: Mounted) {
        let (factory, before) = (self.factory(), std::mem::replace(&mut self.host, host));
        if self.factory() != factory {
            self.agents.clear();
        }
        if self.host.load_of("agentPresets") != before.load_of("agentPresets") {
            for agent in &mut self.agents {
                agent.remains =
                    self.presets.held(agent).map(|it| it.mounted.clone()).or(agent.remains.take());
            }
            self.presets.destroy();
        }
        if self.host.load_of("hmr") != before.load_of("hmr") {
            self.reloaded = None;
        }
        if session.release.rules.reloads_by_row {
            self.watch = Watch::of(loader(session, &self.files), &self.host.composition, &self.host.boot);
        }
        let (composition, host) = (&self.host.composition, &self.host);
        let includes = host.rows.values().filter(|&&row| host.boot.rows[row].state.could().start);
        let included =
            includes.filter_map(|&row| match composition.tree.included(&composition.rows[row])? {
                Included::Rows { path, .. } => Some(path),
                _ => None,
            });
        self.frozen.extend(host.code().chain(included).cloned());
        self.follow_host(session);
    }
}
