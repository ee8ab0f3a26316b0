//! A running DSH over time: saves, reloads, restarts and agents. It changes no real file.

mod agent_view;
mod agents;
mod changes;
mod creation;
mod mounted;
mod presets;
mod process;
mod reload;
mod scenario;
mod sides;
mod snapshot;
mod summary;
mod trace;
mod traps;
mod world;

use std::rc::Rc;

pub use agents::{Answered, Called};
pub use creation::{Course, Fault, Point, Refusal, Stage};
pub use reload::{Reload, Reloaded};
pub use scenario::{Joins, Request, Scenario, Step};
pub use sides::{Activated, Saved, Side, Sides};
pub use summary::Verdict;
pub use trace::{AgentFrame, Frame, PresetFrame, RowFrame, SectionFrame, SkillFrame, Started, Trace};
pub use traps::Trap;

use crate::inspect::Session;
use world::World;

/// The releases whose reloads and agents the tests play.
const PLAYED: [&str; 2] = ["0.2.1-rc.2", "0.1.5-rc.1"];

/// The steps that were played on one session. Playing others repeats only those from the first that differs.
pub struct Timeline {
    session: Session,
    caveats: Vec<String>,
    steps: Vec<Step>,
    /// One more than the steps: the first start comes before them.
    states: Vec<(World, Rc<Frame>)>,
}

impl Timeline {
    pub fn new(session: Session) -> Self {
        let (world, frame) = World::begin(&session);
        let (mut caveats, version) = (session.inspect().caveats(), session.release.version.to_string());
        caveats.extend((!PLAYED.contains(&&*version)).then(|| {
            format!(
                "reloads and agents are checked against runs of {}, and not of {version}",
                PLAYED.join(" and ")
            )
        }));
        Self { session, caveats, steps: Vec::new(), states: vec![(world, Rc::new(frame))] }
    }

    pub fn play(&mut self, steps: &[Step]) {
        let same = self.steps.iter().zip(steps).take_while(|(played, step)| played == step).count();
        self.steps.truncate(same);
        self.states.truncate(same + 1);
        for step in &steps[same..] {
            let (world, frame) = self.after(step);
            self.steps.push(step.clone());
            self.states.push((world, Rc::new(frame)));
        }
    }

    /// The frame that one more step would give.
    pub fn preview(&self, step: &Step) -> Frame {
        self.after(step).1
    }

    fn after(&self, step: &Step) -> (World, Frame) {
        let (world, frame) = self.states[self.steps.len()].0.after(&self.session, step);
        (world, Frame { step: self.states.len(), ..frame })
    }

    /// The text of a file after the last step, by its path in the home.
    pub fn text(&self, file: &str) -> Option<String> {
        self.states[self.steps.len()].0.disk.files.read(&self.session.launch.in_home(file)).text()
    }

    pub fn trace(&self) -> Trace {
        let frames = self.states.iter().map(|(_, frame)| frame.clone()).collect();
        Trace { version: self.session.release.version.to_string(), caveats: self.caveats.clone(), frames }
    }
}

pub fn simulate(session: Session, steps: &[Step]) -> Trace {
    let mut timeline = Timeline::new(session);
    timeline.play(steps);
    timeline.trace()
}
