//! Disk, composed tree and running rows side by side, and the three answers for a save that follow from them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::mounted::{Mounted, Shape};
use super::process::Process;
use super::snapshot::state_word;
use super::world::World;
use super::{Frame, Reloaded};
use crate::boot::{Outcome, State};
use crate::compose::{Nesting, RowId};
use crate::files::path;
use crate::inspect::Session;
use crate::secrets;
use crate::yaml::{self, Value};

/// One row of the host. A side is `None` where the row is not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sides {
    pub row: String,
    /// What the next start would make of the files.
    pub disk: Option<Side>,
    pub tree: Option<Side>,
    pub running: Option<Side>,
    pub tree_lags: bool,
    pub running_lags: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    /// In the tree, a row is only `enabled` or `disabled`.
    pub state: String,
    /// Its module, `inject` and `config`, as YAML. Empty where all sides and the step before agree on them.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Saved {
    /// Whether the file on disk is now another.
    pub saved: bool,
    pub activated: Activated,
    /// Whether a restart would bring in something that is on disk and is not running.
    pub restart_required: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Activated {
    Yes,
    NewSessions,
    Partly,
    No,
    NothingToChange,
    Unknown,
}

impl Activated {
    pub fn words(self) -> &'static str {
        ["yes", "for new sessions", "partly", "no", "nothing to change", "unknown"][self as usize]
    }
}

/// A row as one side has it.
#[derive(Clone, PartialEq)]
struct Aspect {
    shape: Shape,
    is_on: bool,
}

fn aspects(tree: &Mounted) -> BTreeMap<&str, Aspect> {
    let aspect = |row: RowId| Aspect {
        shape: Shape::of(&tree.composition, row),
        is_on: !matches!(tree.boot.rows[row].state, State::Disabled(_)),
    };
    tree.rows.iter().map(|(key, &row)| (key.as_str(), aspect(row))).collect()
}

/// One world's three sides.
struct Comparison<'a> {
    world: &'a World,
    disk: BTreeMap<&'a str, Aspect>,
    tree: BTreeMap<&'a str, Aspect>,
}

impl<'a> Comparison<'a> {
    fn of(world: &'a World) -> Self {
        let tree = world.process.as_ref().map(|process| aspects(&process.host)).unwrap_or_default();
        Self { world, disk: aspects(&world.next), tree }
    }

    fn running(&self, key: &str) -> Option<Aspect> {
        let (own, stale) = (self.tree.get(key)?, self.world.process.as_ref()?.stale.get(key));
        Some(Aspect { shape: stale.unwrap_or(&own.shape).clone(), ..*own })
    }

    /// Whether it runs code that has been saved over since.
    fn has_old_code(&self, key: &str) -> bool {
        let Some(process) = &self.world.process else { return false };
        let module = process.host.rows.get(key).and_then(|&row| process.host.boot.rows[row].module.as_ref());
        module.is_some_and(|module| module.code.iter().any(|file| self.world.is_outdated(file)))
    }

    /// The rows on disk or, if no start would get as far as making any, those of the tree.
    fn wanted(&self) -> &BTreeMap<&'a str, Aspect> {
        if self.disk.is_empty() { &self.tree } else { &self.disk }
    }

    fn is_in_force(&self, key: &str) -> bool {
        self.wanted().get(key) == self.running(key).as_ref() && !self.has_old_code(key)
    }

    /// The id of the preset that a row of the tree declares.
    fn preset(&self, key: &str) -> Option<String> {
        let host = &self.world.process.as_ref()?.host;
        let row =
            *host.rows.get(key).filter(|&&row| host.composition.rows[row].nesting == Nesting::Preset)?;
        Some(host.composition.preset_id(row))
    }

    fn keys(&self) -> BTreeSet<&'a str> {
        self.disk.keys().chain(self.tree.keys()).copied().collect()
    }

    /// The rows that a save of `file` has changed on disk, or has brought into force.
    fn changed(&self, before: &Self, file: &str) -> BTreeSet<&'a str> {
        let next = &self.world.next;
        let reads = |key: &str| {
            let module = next.rows.get(key).and_then(|&row| next.boot.rows[row].module.as_ref());
            module.is_some_and(|module| module.code.iter().any(|code| code == file))
        };
        let has_caught_up =
            |key| before.world.process.is_some() && !before.is_in_force(key) && self.is_in_force(key);
        let keys = self.keys().into_iter().chain(before.keys());
        keys.filter(|key| {
            before.wanted().get(key) != self.wanted().get(key) || reads(key) || has_caught_up(key)
        })
        .collect()
    }
}

impl World {
    /// Fills in the sides of the rows that the step changed or that lag and, for a save of `file`, its answers.
    pub fn compare(&self, session: &Session, before: &Self, file: Option<&str>, frame: &mut Frame) {
        let (now, was) = (Comparison::of(self), Comparison::of(before));
        let changed = file.map(|file| now.changed(&was, file)).unwrap_or_default();
        let is_comparable = self.process.is_some() && !now.disk.is_empty();
        let lagging: BTreeSet<_> =
            now.keys().into_iter().filter(|key| is_comparable && !now.is_in_force(key)).collect();
        let stale = self.process.iter().flat_map(|process| process.stale.keys()).map(String::as_str);
        let shown: BTreeSet<_> = changed.iter().chain(&lagging).copied().chain(stale).collect();
        frame.sides =
            shown.into_iter().map(|key| self.sides(session, &now, was.disk.get(key), key)).collect();
        let Some(file) = file else { return };
        let would_start = |key: &&str| !matches!(self.next.state(key), Some(State::Failed(_)));
        let is_unread = self.is_outdated(file);
        frame.save = Some(Saved {
            saved: self.disk.files.read(file) != before.disk.files.read(file),
            activated: self.activated(session, [&was, &now], &changed, file, frame),
            restart_required: self.process.is_some()
                && !matches!(self.next.boot.outcome, Outcome::Failed(_))
                && (lagging.iter().any(would_start) || is_unread || self.is_stuck(session)),
        });
    }

    /// Whether a row or a preset has failed over something that a fresh start would not meet.
    fn is_stuck(&self, session: &Session) -> bool {
        let Some(process) = &self.process else { return false };
        let would_run = |key: &String| matches!(self.next.state(key), Some(State::Active));
        let broken: Vec<_> = process.presets.declared.iter().filter(|(_, it)| it.broken.is_some()).collect();
        let fresh = || Process::start(session, &self.disk, self.next.clone());
        process
            .host
            .rows
            .keys()
            .any(|key| matches!(process.host.state(key), Some(State::Failed(_))) && would_run(key))
            || (!broken.is_empty()
                && Some(fresh())
                    .is_some_and(|fresh| broken.iter().any(|(id, _)| fresh.presets.current(id).is_some())))
    }

    /// Whether the running DSH has read `file` for good, and it has been saved over since.
    pub fn is_outdated(&self, file: &str) -> bool {
        let is_saved =
            |process: &&Process| process.frozen.contains(file) && self.disk.saves.contains_key(file);
        self.process
            .as_ref()
            .filter(is_saved)
            .is_some_and(|it| it.files.read(file) != self.disk.files.read(file))
    }

    fn is_read_for_sessions(&self, file: &str) -> bool {
        let rows = &self.next.composition.rows;
        let mut folders = (0..rows.count()).filter(|&row| rows.is_preset_folder(row));
        folders.any(|row| self.next.composition.tree.place(&rows[row].object).document.path == file)
    }

    fn activated(
        &self,
        session: &Session,
        [was, now]: [&Comparison; 2],
        changed: &BTreeSet<&str>,
        file: &str,
        frame: &Frame,
    ) -> Activated {
        let (Some(process), Some(reload)) = (&self.process, &frame.reload) else { return Activated::No };
        let preset = |key: &str| now.preset(key).or_else(|| was.preset(key));
        let is_broken = |id: &str| {
            frame.presets.as_ref().and_then(|all| all.get(id)).is_some_and(|it| it.broken.is_some())
        };
        let works = |key: &str| {
            now.is_in_force(key)
                && !process.host.state(key).is_some_and(State::is_stalled)
                && !now.preset(key).is_some_and(|id| is_broken(&id))
        };
        match changed.iter().filter(|key| works(key)).count() {
            _ if reload.outcome == Reloaded::Unknown => Activated::Unknown,
            _ if reload.outcome == Reloaded::Rejected || self.is_outdated(file) => Activated::No,
            _ if self.is_read_for_sessions(file) && is_broken(path::name(path::parent(file))) => {
                Activated::No
            }
            _ if self.is_read_for_sessions(file) => Activated::NewSessions,
            _ if now.disk.is_empty() && reload.outcome == Reloaded::Unwatched => Activated::No,
            _ if changed.is_empty() => self.activated_skill(session, file),
            0 => Activated::No,
            some if some < changed.len() => Activated::Partly,
            _ if changed.iter().all(|key| preset(key).is_some()) => Activated::NewSessions,
            _ => Activated::Yes,
        }
    }

    fn sides(&self, session: &Session, now: &Comparison, earlier: Option<&Aspect>, key: &str) -> Sides {
        let (disk, tree, running) = (now.disk.get(key), now.tree.get(key), now.running(key));
        let all = [disk, tree, running.as_ref(), earlier];
        let text = |aspect: &Aspect| {
            let field = |name: &'static str, get: fn(&Shape) -> Option<Value>| {
                let is_same =
                    all.iter().all(|other| other.is_some_and(|it| get(&it.shape) == get(&aspect.shape)));
                get(&aspect.shape).filter(|_| !is_same).map(|value| (name, value))
            };
            let fields = [
                field("name", |it| it.name.as_deref().map(|name| crate::boot::module_key(name).into())),
                field("inject", |it| it.inject.clone()),
                field("config", |it| it.config.clone()),
            ];
            let value = Value::map(fields.into_iter().flatten());
            let value = if session.reveal { value } else { secrets::mask_value(&[""; 0], &value) };
            if value.as_map().is_some_and(|map| map.is_empty()) { String::new() } else { yaml::write(&value) }
        };
        let side = |aspect: Option<&Aspect>, state: Option<&str>| {
            Some(Side { state: state?.into(), text: text(aspect?) })
        };
        let has_old_code = now.has_old_code(key);
        let mut runs =
            side(running.as_ref(), self.process.as_ref().and_then(|it| it.host.state(key)).map(state_word));
        runs.iter_mut().filter(|_| has_old_code).for_each(|side| side.text += "# on its earlier code\n");
        Sides {
            row: key.into(),
            disk: side(disk, self.next.state(key).map(state_word)),
            tree: side(tree, tree.map(|it| if it.is_on { "enabled" } else { "disabled" })),
            running: runs,
            tree_lags: self.process.is_some() && disk != tree,
            running_lags: tree != running.as_ref() || has_old_code,
        }
    }
}
