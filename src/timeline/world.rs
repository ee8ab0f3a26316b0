//! The disk and the DSH that runs on it, from one step to the next.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::mounted::{Mounted, loader};
use super::process::{Disk, Process};
use super::snapshot::changed_rows;
use super::trace::Started;
use super::{Activated, Called, Frame, Refusal, Reloaded, Step};
use crate::boot::{Carried, Outcome, Part};
use crate::compose::compose;
use crate::explain::listed;
use crate::inspect::Session;
use crate::scope::{Library, Shelf};

#[derive(Clone)]
pub struct World {
    pub disk: Disk,
    /// The host that the next start would make.
    pub next: Mounted,
    pub process: Option<Process>,
    /// The ids of the stored sessions.
    sessions: BTreeSet<String>,
}

impl World {
    /// DSH's first start, on the session's files.
    pub fn begin(session: &Session) -> (Self, Frame) {
        let disk = Disk { files: session.files.clone(), saves: Default::default() };
        let stopped =
            Self { next: next_host(session, &disk), disk, process: None, sessions: BTreeSet::new() };
        let (world, frame) = stopped.after(session, &Step::Restart);
        (world, Frame { action: "start DSH".into(), ..frame })
    }

    pub fn after(&self, session: &Session, step: &Step) -> (Self, Frame) {
        let (mut world, mut frame) = (self.clone(), Frame { action: step.to_string(), ..Frame::default() });
        let saved =
            if let Step::Save { file, .. } = step { Some(session.launch.in_home(file)) } else { None };
        world.take(session, step, &mut frame);
        let [before, after] =
            [self, &world].map(|it| it.process.as_ref().map(Process::running).unwrap_or_default());
        frame.rows = changed_rows(session, &before, &after, *step != Step::Restart);
        world.process.as_ref().inspect(|process| process.describe(session, &world.disk, &mut frame));
        world.compare(session, self, saved.as_deref(), &mut frame);
        frame.traps = saved.map(|file| world.traps(session, self, &file, &frame)).unwrap_or_default();
        frame.notes.extend(world.notes(self, step));
        (world, frame)
    }

    fn take(&mut self, session: &Session, step: &Step, frame: &mut Frame) {
        let running = self.process.as_mut().ok_or(Refusal::from("DSH is not running".to_owned()));
        match step {
            Step::Restart => frame.boot = Some(self.restart(session)),
            Step::Save { file, text } => {
                let file = session.launch.in_home(file);
                match text {
                    Some(text) => self.disk.files.write(&file, text.as_bytes()),
                    None => self.disk.files.remove(&file),
                }
                *self.disk.saves.entry(file.clone()).or_default() += 1;
                frame.reload =
                    Some(running.map_or(Reloaded::NotRunning.because(None), |it| {
                        it.notice(session, &self.disk, &file)
                    }));
                self.next = next_host(session, &self.disk);
            }
            Step::Create(request) => {
                frame.create = Some(
                    running
                        .and_then(|it| it.create(session, request, &mut self.sessions))
                        .unwrap_or_else(Called::from),
                )
            }
            Step::Switch { agent, preset } => {
                frame.switch = Some(
                    running.and_then(|it| it.switch(session, agent, preset)).unwrap_or_else(Called::from),
                )
            }
            Step::Dispose(agent) => frame
                .notes
                .extend(running.and_then(|it| it.dispose(session, agent)).err().map(|it| it.message)),
        }
    }

    fn restart(&mut self, session: &Session) -> Started {
        let outcome = &self.next.boot.outcome;
        self.process = (!matches!(outcome, Outcome::Failed(_)))
            .then(|| Process::start(session, &self.disk, self.next.clone()));
        let message = self.process.as_ref().map_or_else(|| Some(self.halt(session)), |it| it.doubt.clone());
        Started { outcome: outcome.into(), message }
    }

    /// What stops a start on the files as they are.
    pub fn halt(&self, session: &Session) -> String {
        let session = Session { files: self.disk.files.clone(), ..session.clone() };
        let findings = session.inspect().explanation.findings;
        findings.first().map_or_else(String::new, |finding| {
            format!(
                "{} ({})",
                finding.diagnosis.message.trim_end_matches("; DSH does not start"),
                finding.place
            )
        })
    }

    /// Whether a save that changes no row is of a skill, which has a watcher of its own.
    pub fn activated_skill(&self, session: &Session, file: &str) -> Activated {
        let Some(process) = self.process.as_ref().filter(|_| file.ends_with(".md")) else {
            return Activated::NothingToChange;
        };
        let library = Library::new(loader(session, &self.disk.files));
        let layers = process
            .presets
            .generations
            .iter()
            .map(|it| &it.mounted)
            .chain([&process.host])
            .map(Mounted::layer);
        let shelves: Vec<_> = layers.map(|layer| Shelf::of(layer, process.host.layer(), &library)).collect();
        let mut roots =
            shelves.iter().flat_map(|shelf| &shelf.roots).filter_map(|root| root.path.as_ref().ok());
        let mut listed =
            shelves.iter().flat_map(|shelf| &shelf.skills).filter_map(|skill| skill.file.as_ref());
        match roots.any(|root| crate::files::path::below(file, root).is_some()) {
            false => Activated::NothingToChange,
            _ if self.disk.files.read(file).text().is_none()
                || listed.any(|it| it.place.document.path == file) =>
            {
                Activated::Yes
            }
            _ => Activated::No,
        }
    }

    /// The agents that ended unasked, and the generations that came, were retired or were released.
    fn notes(&self, before: &Self, step: &Step) -> Vec<String> {
        let Some(was) = &before.process else { return Vec::new() };
        let now = self.process.as_ref().filter(|_| *step != Step::Restart);
        let is_gone = |name: &&String| now.is_none_or(|now| now.agents.iter().all(|it| it.name != **name));
        let ended = was.agents.iter().map(|agent| &agent.name).filter(is_gone);
        let ended: Vec<_> = ended.filter(|name| *step != Step::Dispose((*name).clone())).collect();
        let mut notes = Vec::from_iter((!ended.is_empty()).then(|| format!("this ends {}", listed(&ended))));
        let Some(now) = now else { return notes };
        for old in &was.presets.generations {
            let holders = now
                .agents
                .iter()
                .filter(|it| it.preset.as_ref() == Some(&old.preset) && it.generation == Some(old.number));
            let holders: Vec<_> = holders.map(|agent| &agent.name).collect();
            let fate = match (now.presets.find(&old.preset, old.number), holders.is_empty()) {
                (None, true) => "is released".into(),
                (None, false) => format!("is destroyed under {}", listed(&holders)),
                (Some(new), _) if new.is_current || !old.is_current => continue,
                (_, true) => "is retired, and stays mounted".into(),
                (_, false) => format!("is retired, and stays for {}", listed(&holders)),
            };
            notes.push(format!("generation {} of `{}` {fate}", old.number, old.preset));
        }
        let mounted =
            now.presets.generations.iter().filter(|it| was.presets.find(&it.preset, it.number).is_none());
        notes.extend(mounted.map(|it| format!("generation {} of `{}` is mounted", it.number, it.preset)));
        notes
    }
}

fn next_host(session: &Session, disk: &Disk) -> Mounted {
    let composition = Rc::new(compose(&loader(session, &disk.files)));
    Mounted::start(session, &disk.files, composition, &Carried { part: Part::Host, ..Carried::default() })
}
