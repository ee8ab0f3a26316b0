//! Preset generations. Agents keep the one that they joined, and share its plugins.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Refusal;
use super::mounted::{Mounted, loader};
use super::process::{Agent, Disk, Process};
use crate::boot::{Breakage, Carried, Failure, Load, MountState, Outside, Part, State, Update};
use crate::compose::{Composition, LayerKind, Nesting, RowId, compose};
use crate::explain::listed;
use crate::files::path;
use crate::inspect::Session;
use crate::js::{self, FailureKind};
use crate::release::PACKED_ROOT;

#[derive(Clone, Default)]
pub struct Presets {
    /// Those that an agent can ask for, by id.
    pub declared: BTreeMap<String, Declared>,
    /// Those that are mounted, oldest first.
    pub generations: Vec<Generation>,
    /// The last generation of each id.
    counts: BTreeMap<String, u32>,
}

#[derive(Clone)]
pub struct Declared {
    composition: Rc<Composition>,
    row: RowId,
    /// The start of its row or, for a folder, how often its file has been saved.
    stamp: Load,
    /// Why it has no generation.
    pub broken: Option<String>,
}

#[derive(Clone)]
pub struct Generation {
    pub preset: String,
    pub number: u32,
    /// Whether new agents join it.
    pub is_current: bool,
    pub mounted: Mounted,
    stamp: Load,
    /// What it was last started or brought up to date beside.
    outside: Rc<Outside>,
}

impl Presets {
    pub fn destroy(&mut self) {
        (self.declared, self.generations) = Default::default();
    }

    pub fn current(&self, id: &str) -> Option<&Generation> {
        self.generations.iter().find(|it| it.is_current && it.preset == id)
    }

    pub fn find(&self, id: &str, number: u32) -> Option<&Generation> {
        self.generations.iter().find(|it| it.number == number && it.preset == id)
    }

    pub fn held(&self, agent: &Agent) -> Option<&Generation> {
        self.find(agent.preset.as_ref()?, agent.generation?)
    }

    fn retire(&mut self, id: &str) {
        self.generations.iter_mut().filter(|it| it.preset == id).for_each(|it| it.is_current = false);
    }
}

impl Mounted {
    fn mount_state(&self) -> &MountState {
        self.boot.presets.first().map_or(&MountState::Undeclared, |mount| &mount.state)
    }

    /// Why no agent can join it.
    pub fn problem(&self) -> Option<String> {
        self.boot.problem(&self.composition.rows, self.mount_state())
    }

    /// Why it may refuse agents after all.
    pub fn doubt(&self) -> Option<&str> {
        if let MountState::Unknown(doubt) = self.mount_state() { Some(&doubt.reason) } else { None }
    }

    /// Whether a look at its file, without starting anything, shows that it is broken.
    fn is_plainly_broken(&self) -> bool {
        let is_unresolved = |&row: &RowId| {
            matches!(&self.boot.rows[row].state, State::Failed(Failure::Import(js::Failure { kind, place: None, .. }))
                if matches!(kind, FailureKind::MissingPackage | FailureKind::MissingFile))
        };
        match self.mount_state() {
            MountState::Broken(Breakage::Failed(row)) if Some(*row) == self.preset => true,
            MountState::Broken(Breakage::Shape(row)) => {
                !self.composition.rows[*row].name.as_deref().is_some_and(|it| !it.is_empty())
                    || self.composition.rows[*row].nesting == Nesting::Group
            }
            _ => self.rows.values().any(is_unresolved),
        }
    }
}

impl Process {
    /// Brings the presets in line with a host that has changed.
    pub fn follow_host(&mut self, session: &Session) {
        if !session.release.rules.presets_are_rows {
            return self.refresh(session);
        }
        let (composition, boot) = (self.host.composition.clone(), self.host.boot.clone());
        let is_declared = |&row: &RowId| {
            composition.rows[row].nesting == Nesting::Preset && boot.rows[row].state.could().start
        };
        let id = |row: RowId| boot.rows[row].config.as_ref()?.get("id")?.as_text().map(str::to_owned);
        let rows = (0..composition.rows.count()).filter(is_declared);
        let rows: Vec<_> = rows.filter_map(|row| Some((id(row)?, row, boot.rows[row].load))).collect();
        let goes_on = |id: &String, stamp| rows.iter().any(|(other, _, load)| other == id && *load == stamp);
        let gone: Vec<_> = self.presets.declared.extract_if(.., |id, it| !goes_on(id, it.stamp)).collect();
        gone.iter().for_each(|(id, _)| self.presets.retire(id));
        self.release(session);
        for (id, row, stamp) in rows {
            if !self.presets.declared.contains_key(&id) {
                let mut declared = Declared { composition: composition.clone(), row, stamp, broken: None };
                declared.broken = self.mount(session, &id, &declared).err();
                self.presets.declared.insert(id, declared);
            }
        }
    }

    /// Lists the preset folders, in releases that have them. Nothing watches those, and each look reads them anew.
    pub fn list_folders(&mut self, session: &Session, disk: &Disk) {
        if session.release.rules.presets_are_rows {
            return;
        }
        self.files = self.reread(disk, |file| self.watch.patch_files.iter().all(|it| it != file));
        let composition = Rc::new(compose(&loader(session, &self.files)));
        let has_registry = self.host.boot.provider_of("agentPresets").is_some();
        let folders = (0..composition.rows.count())
            .filter(|&row| has_registry && composition.rows.is_preset_folder(row));
        let declare = |row| {
            let file = &composition.tree.place(&composition.rows[row].object).document.path;
            let stamp = disk.saves.get(file).copied().unwrap_or_default().into();
            let mut declared = Declared { composition: composition.clone(), row, stamp, broken: None };
            let trial = self.try_mount(session, &declared, 0).0;
            declared.broken = trial.problem().filter(|_| trial.is_plainly_broken());
            (composition.preset_id(row), declared)
        };
        self.presets.declared = folders.map(declare).collect();
    }

    /// Lets go of each retired generation that no agent holds, and updates the others.
    pub fn release(&mut self, session: &Session) {
        let is_held = |it: &Generation| {
            self.agents
                .iter()
                .any(|agent| agent.generation == Some(it.number) && agent.preset.as_ref() == Some(&it.preset))
        };
        if session.release.rules.presets_are_rows {
            let generations = std::mem::take(&mut self.presets.generations);
            self.presets.generations =
                generations.into_iter().filter(|it| it.is_current || is_held(it)).collect();
        }
        self.refresh(session);
    }

    /// A generation's rows stop and start with the host's services.
    fn refresh(&mut self, session: &Session) {
        for at in 0..self.presets.generations.len() {
            let outside = self.outside(at);
            if *self.presets.generations[at].outside == outside {
                continue;
            }
            let (serial, generation) = (self.next_serial(), &mut self.presets.generations[at]);
            let old = &generation.mounted;
            let kept =
                old.rows.values().filter_map(|&row| Some((row, old.boot.kept(row, Update::None)?))).collect();
            let carried =
                Carried { serial, part: old.preset.map_or(Part::Host, Part::Preset), kept, outside };
            generation.mounted = Mounted::start(session, &self.files, old.composition.clone(), &carried);
            generation.outside = Rc::new(carried.outside);
        }
    }

    /// What the host and the first `generations` hold.
    fn outside(&self, generations: usize) -> Outside {
        let mut outside = Outside::default();
        self.host.add_to(&mut outside);
        let open = outside.open.clone();
        self.presets.generations.iter().take(generations).for_each(|it| it.mounted.add_to(&mut outside));
        Outside { open, ..outside }
    }

    fn try_mount(&self, session: &Session, declared: &Declared, serial: u64) -> (Mounted, Outside) {
        let outside = self.outside(usize::MAX);
        let carried = Carried { serial, part: Part::Preset(declared.row), outside, ..Carried::default() };
        (Mounted::start(session, &self.files, declared.composition.clone(), &carried), carried.outside)
    }

    /// A failed mount takes no number. A row that merely waits is fatal only where presets are folders.
    fn mount(&mut self, session: &Session, id: &str, declared: &Declared) -> Result<(), String> {
        let serial = self.next_serial();
        let (mounted, outside) = self.try_mount(session, declared, serial);
        self.frozen.extend(mounted.code().cloned());
        let may_wait =
            session.release.rules.presets_are_rows && matches!(mounted.mount_state(), MountState::Waiting(_));
        if let Some(problem) = mounted.problem().filter(|_| !may_wait) {
            return Err(problem);
        }
        self.doubt = self
            .doubt
            .take()
            .or(mounted.doubt().map(|why| format!("the preset `{id}` may be broken: {why}")));
        let number = *self.presets.counts.entry(id.into()).and_modify(|count| *count += 1).or_insert(1);
        let (preset, stamp, outside) = (id.to_owned(), declared.stamp, Rc::new(outside));
        self.presets.generations.push(Generation {
            preset,
            number,
            is_current: true,
            mounted,
            stamp,
            outside,
        });
        Ok(())
    }

    /// Why the list of presets shows this one as broken.
    pub fn broken(&self, session: &Session, id: &str) -> Option<String> {
        let mounted = self.presets.current(id).filter(|_| session.release.rules.presets_are_rows);
        self.presets.declared.get(id)?.broken.clone().or_else(|| mounted?.mounted.problem())
    }

    /// The id of the preset that is asked for, or of the default one.
    pub fn resolve(&self, session: &Session, wanted: Option<&str>) -> Result<String, Refusal> {
        let default = || self.host.layer().default_preset(loader(session, &self.files));
        let id = wanted.map(str::to_owned).or_else(default).unwrap_or_default();
        if self.lists_packed_folders(session) {
            return Err("this executable cannot list its own presets: set `includeShippedRoot: false`"
                .to_owned()
                .into());
        }
        if self.presets.declared.contains_key(&id) {
            return Ok(id);
        }
        let known = Vec::from_iter(self.presets.declared.keys());
        let known = if known.is_empty() { "none".into() } else { listed(&known) };
        Err(Refusal {
            code: Some("agent-preset/not-found".into()),
            message: format!("no preset is named `{id}`; there are {known}"),
        })
    }

    fn lists_packed_folders(&self, session: &Session) -> bool {
        let registry = self
            .host
            .boot
            .provider_of("agentPresets")
            .and_then(|row| self.host.boot.rows[row].module.as_ref());
        let package = registry.and_then(|module| module.package.as_ref());
        let is_shipped =
            |it: &Declared| it.composition.kind_of(&it.composition.rows[it.row].object) != LayerKind::Home;
        !session.release.rules.presets_are_rows
            && package.is_some_and(|package| path::below(&package.folder, PACKED_ROOT).is_some())
            && self.presets.declared.values().any(is_shipped)
    }

    /// The generation that an agent joins now.
    pub fn join(&mut self, session: &Session, id: &str) -> Result<&Generation, Refusal> {
        let invalid = |problem| Refusal {
            code: Some("agent-preset/invalid".into()),
            message: format!("the preset `{id}` is broken: {problem}"),
        };
        self.broken(session, id).map_or(Ok(()), |problem| Err(invalid(problem)))?;
        let is_outdated =
            |it: &&Declared| self.presets.current(id).is_none_or(|current| current.stamp != it.stamp);
        if let Some(declared) = self.presets.declared.get(id).filter(is_outdated).cloned() {
            self.presets.retire(id);
            self.mount(session, id, &declared).map_err(invalid)?;
        }
        self.presets.current(id).ok_or_else(|| invalid("it is not declared".into()))
    }
}
