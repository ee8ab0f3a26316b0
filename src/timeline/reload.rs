//! What a running DSH does when a file that it watches is saved.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::changes::{Change, Changes};
use super::mounted::{Mounted, Shape, loader};
use super::process::{Disk, Inputs, Process};
use crate::boot::{Absence, Carried, Failure, Outside, Part, State, Update};
use crate::compose::{Composition, Fault, compose};
use crate::explain::listed;
use crate::files::{Files, path};
use crate::inspect::Session;
use crate::js::Data;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reload {
    pub outcome: Reloaded,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The errors that DSH only logs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub logged: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reloaded {
    /// DSH reports success.
    Applied,
    /// The new tree is in force, and DSH reports a failed row.
    Partial,
    /// The earlier tree stays.
    Rejected,
    /// The watched files are as the last good reload found them.
    Skipped,
    Unwatched,
    NotRunning,
    Unknown,
}

impl Reloaded {
    pub fn word(self) -> &'static str {
        ["applied", "partial", "rejected", "skipped", "unwatched", "not running", "unknown"][self as usize]
    }

    pub(super) fn because(self, message: impl Into<Option<String>>) -> Reload {
        Reload { outcome: self, message: message.into(), logged: Vec::new() }
    }
}

impl Process {
    /// `file` was saved.
    pub fn notice(&mut self, session: &Session, disk: &Disk, file: &str) -> Reload {
        let reload = match self.watch.covers(file) {
            true => self.reload(session, disk, file),
            false => self.pass_over(file),
        };
        self.list_folders(session, disk);
        if reload.outcome == Reloaded::Unknown {
            self.doubt = self.doubt.take().or(reload.message.clone());
        }
        reload
    }

    fn pass_over(&self, file: &str) -> Reload {
        let config =
            self.host.boot.provider_of("hmr").and_then(|row| self.host.boot.rows[row].config.as_ref());
        match config.and_then(|config| config.get("root")) {
            Some(Data::List(roots)) if !roots.is_empty() && self.frozen.contains(file) => Reloaded::Unknown
                .because("`hmr` watches folders of its own `root`, which is not simulated".to_owned()),
            _ => Reloaded::Unwatched.because(self.watch.off.map(str::to_owned)),
        }
    }

    fn reload(&mut self, session: &Session, disk: &Disk, file: &str) -> Reload {
        let by_row = session.release.rules.reloads_by_row;
        let replaced = self.replaceable(session, disk);
        let mut files = self.reread(disk, |_| true);
        replaced.iter().for_each(|code| files.follow(&disk.files, code));
        let composition = Rc::new(compose(&loader(session, &files)));
        let inputs = inputs(&composition, &files, &self.watch.patch_files);
        let bundles = self.reloaded.as_ref().map_or(&self.started_bundles, |last| &last.bundles);
        let is_idle = self.reloaded.as_ref() == Some(&inputs)
            || (self.watch.manifest.as_deref() == Some(file) && inputs.bundles == *bundles);
        if by_row && is_idle && composition.stack.profile.fault.is_none() {
            return Reloaded::Skipped
                .because("the patch files and the bundle list are as they were".to_owned());
        }
        if let Some(fault) = composition.refusals().next() {
            return Reloaded::Rejected.because(unreadable(fault));
        }
        self.frozen.retain(|file| !replaced.contains(file));
        let changes = Changes::between(self, &composition, &replaced, session);
        let doubt = self.watch.doubt.clone().or_else(|| changes.doubt.clone());
        let reload = match by_row {
            true => self.apply_each(session, files, composition, &changes),
            false => self.apply_all(session, files, composition, &changes),
        };
        if reload.outcome == Reloaded::Applied {
            self.reloaded = Some(inputs);
        }
        doubt.map_or(reload, |doubt| Reloaded::Unknown.because(doubt))
    }

    /// The code that was saved since it was loaded, and that only rows of the host use.
    pub fn replaceable(&self, session: &Session, disk: &Disk) -> Vec<String> {
        let profile = self.files.real_path(&session.launch.profile_folder());
        let is_held = |file: &String| {
            self.presets.generations.iter().any(|it| it.mounted.code().any(|code| code == file))
        };
        let is_code = |file: &String| session.release.rules.replaces_code && crate::js::is_code(file);
        let saved = disk.saves.keys().filter(|file| self.frozen.contains(*file) && is_code(file));
        let own = saved.filter(|file| path::below(file, &profile).is_some() && !is_held(file));
        own.filter(|file| disk.files.read(file) != self.files.read(file)).cloned().collect()
    }

    fn restart_host(
        &mut self,
        session: &Session,
        files: &Files,
        tree: Rc<Composition>,
        mut carried: Carried,
    ) -> Mounted {
        (carried.serial, carried.part) = (self.next_serial(), Part::Host);
        Mounted::start(session, files, tree, &carried)
    }

    /// Each row is handled alone, and nothing is rolled back.
    fn apply_each(
        &mut self,
        session: &Session,
        files: Files,
        tree: Rc<Composition>,
        changes: &Changes,
    ) -> Reload {
        let host = self.restart_host(session, &files, tree, changes.carried(&self.host));
        let (mut failures, mut logged, mut doubt, mut stale) =
            (Vec::new(), Vec::new(), None, BTreeMap::new());
        for (key, &row) in host.rows.iter() {
            let (own, change) = (&host.boot.rows[row], changes.of(row));
            let before = self.host.rows.get(key).map(|&old| (old, &self.host.boot.rows[old]));
            let is_as_before = before
                .is_some_and(|(_, old)| old.load == own.load && old.state.word() == own.state.word())
                && change.is_some_and(|change| change.is_same);
            match &own.state {
                State::Failed(_) if !is_as_before => {
                    failures.push(format!("`{key}` {}", host.boot.clause(&host.composition.rows, row)))
                }
                State::Unknown(it) if it.could.stall && !is_as_before => {
                    doubt = Some(it.doubt.reason.clone())
                }
                _ => {}
            }
            if change.is_some_and(|change| change.update != Update::None) {
                logged
                    .extend(own.refusal.iter().map(|why| format!("`{key}` keeps its earlier config: {why}")));
            }
            let is_kept =
                change.is_some_and(|change| change.keeps_plugin) && !matches!(own.state, State::Disabled(_));
            if let Some((old, _)) = before.filter(|_| is_kept) {
                let (was, now) = (self.running_shape(key, old), Shape::of(&host.composition, row));
                let runs = Shape {
                    config: if own.refusal.is_some() { was.config } else { now.config.clone() },
                    ..was
                };
                stale.extend((runs != now).then(|| (key.clone(), runs)));
            }
        }
        (self.files, self.stale) = (files, stale);
        self.settle(session, host);
        match (failures.is_empty(), doubt) {
            (false, _) => Reloaded::Partial.because(failures.join("; ")),
            (_, Some(doubt)) => Reloaded::Unknown.because(doubt),
            _ => Reload { logged, ..Reloaded::Applied.because(None) },
        }
    }

    /// What a host row was last started or updated as.
    pub fn running_shape(&self, key: &str, row: usize) -> Shape {
        self.stale.get(key).cloned().unwrap_or_else(|| Shape::of(&self.host.composition, row))
    }

    /// All or nothing. New rows start before removed ones stop.
    fn apply_all(
        &mut self,
        session: &Session,
        files: Files,
        tree: Rc<Composition>,
        changes: &Changes,
    ) -> Reload {
        let mut outside = Outside::default();
        outside.add(&self.host.boot, changes.removed.iter().copied());
        let trial = self.restart_host(
            session,
            &files,
            tree.clone(),
            Carried { outside, ..changes.carried(&self.host) },
        );
        let twins = tree
            .rows
            .iter()
            .filter(|(row, _)| matches!(trial.boot.rows[*row].state, State::Absent(Absence::Replaced(_))));
        let twins: Vec<_> = twins.map(|(_, row)| row.label()).collect();
        if !twins.is_empty() {
            return Reloaded::Rejected.because(format!("two rows have the id {}", listed(&twins)));
        }
        let started = || {
            trial.rows.iter().filter(|(_, row)| changes.of(**row).is_none_or(|change| !change.keeps_plugin))
        };
        let failure = started().find(|(_, row)| matches!(trial.boot.rows[**row].state, State::Failed(_)));
        if let Some((key, &row)) = failure {
            self.roll_back(session, &trial, changes);
            return Reloaded::Rejected.because(format!("`{key}` {}", trial.boot.clause(&tree.rows, row)));
        }
        let risky =
            started().map(|(_, &row)| &trial.boot.rows[row].state).filter(|state| state.could().stall);
        let doubt = risky.filter_map(State::doubt).next().map(|doubt| doubt.reason.clone());
        let host = match changes.removed.is_empty() {
            true => trial.clone(),
            false => self.restart_host(session, &files, tree, changes.carried(&self.host)),
        };
        self.files = files;
        self.settle(session, host);
        doubt.map_or(Reloaded::Applied.because(None), |doubt| Reloaded::Unknown.because(doubt))
    }

    /// The rows that the save had changed or stopped start again as they were, and with them their dependants.
    fn roll_back(&mut self, session: &Session, trial: &Mounted, changes: &Changes) {
        self.frozen.extend(trial.code().cloned());
        let is_untouched = |key: &String| {
            trial.rows.get(key).is_none_or(|&row| match &trial.boot.rows[row].state {
                State::Failed(Failure::Import(_)) => true,
                State::Disabled(_) => false,
                _ => changes.of(row).is_some_and(|Change { keeps_plugin, .. }| *keeps_plugin),
            })
        };
        let untouched = self.host.rows.iter().filter(|(key, _)| is_untouched(key));
        let kept =
            untouched.filter_map(|(_, &row)| Some((row, self.host.boot.kept(row, Update::None)?))).collect();
        let (files, tree) = (self.files.clone(), self.host.composition.clone());
        let host = self.restart_host(session, &files, tree, Carried { kept, ..Carried::default() });
        self.settle(session, host);
    }

    /// The agent loop is switched off, and on again.
    pub fn restart_factory(&mut self, session: &Session) {
        let others =
            self.host.rows.values().filter(|&&row| Some(self.host.boot.rows[row].load) != self.factory());
        let kept = others.filter_map(|&row| Some((row, self.host.boot.kept(row, Update::None)?))).collect();
        let (files, tree) = (self.files.clone(), self.host.composition.clone());
        let host = self.restart_host(session, &files, tree, Carried { kept, ..Carried::default() });
        self.stale.retain(|key, _| host.rows.get(key).is_some_and(|&row| host.boot.rows[row].goes_on));
        self.settle(session, host);
    }
}

pub(super) fn bundles(composition: &Composition) -> Vec<String> {
    composition.stack.profile.bundles.iter().map(|(name, _)| name.clone()).collect()
}

fn inputs(composition: &Composition, files: &Files, watched: &[String; 2]) -> Inputs {
    Inputs { bundles: bundles(composition), patches: watched.each_ref().map(|file| files.read(file).text()) }
}

/// It quotes nothing of the file, which can hold secrets.
fn unreadable(fault: &Fault) -> String {
    use crate::compose::Cause;
    let what = match &fault.cause {
        Cause::Syntax(_) | Cause::NotJson(_) => "does not parse",
        Cause::NotAList => "holds no list of patches",
        _ => "cannot be used",
    };
    format!("`{}` {what}, so the last good tree runs on", fault.place)
}
