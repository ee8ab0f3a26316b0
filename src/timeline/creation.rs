//! The creation of one agent, stage by stage. Nothing is visible before the commit, and a failure undoes all.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    None,
    Cancel,
    Throw,
    /// The plugin that asked for the agent unloads.
    OwnerUnload,
    /// The agent loop unloads, and is started again afterwards.
    FactoryUnload,
}

/// Where a fault strikes, in the order of a creation.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Point {
    Before,
    Storing,
    Setup,
    Commit,
    SessionCreated,
    AgentCreated,
    Live,
    Never,
}

/// What a creation went through, and what it left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Course {
    /// What a caller and a listener would note, in order.
    pub events: Vec<String>,
    pub stages: Vec<Stage>,
    pub agent_listed: bool,
    pub session_listed: bool,
}

/// One stage, and what exists once it is over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stage {
    /// `factory`, `session`, `scope`, `setup`, `publish`, `fault` or `clean-up`.
    pub stage: String,
    pub what: String,
    pub scope: bool,
    pub session_listed: bool,
    pub agent_listed: bool,
}

/// Why a call is rejected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    pub message: String,
}

/// The process as a creation finds it.
pub(super) struct Call<'a> {
    pub agent: &'a str,
    pub fault: Option<(Fault, Point)>,
    pub has_factory: bool,
    pub is_id_taken: bool,
    /// Whether an unload during the announcements still rejects the call.
    pub awaits_listeners: bool,
}

pub(super) struct Creation {
    pub course: Course,
    pub result: Result<(), Refusal>,
    /// The fault, if the creation got as far as its point.
    pub struck: Option<Fault>,
    /// An announced session is stored, and keeps its id.
    pub is_stored: bool,
    has_scope: bool,
    is_agent_announced: bool,
}

impl Fault {
    pub const ALL: [Self; 4] = [Self::Cancel, Self::Throw, Self::OwnerUnload, Self::FactoryUnload];

    pub fn word(self) -> &'static str {
        ["none", "cancel", "throw", "owner-unload", "factory-unload"][self as usize]
    }

    /// Only the caller's own code can throw.
    pub fn can_strike(self, point: Point) -> bool {
        self != Self::Throw || (Point::Setup..=Point::AgentCreated).contains(&point)
    }

    fn is_unload(self) -> bool {
        matches!(self, Self::OwnerUnload | Self::FactoryUnload)
    }
}

impl Point {
    pub const ALL: [Self; 7] = [
        Self::Before,
        Self::Storing,
        Self::Setup,
        Self::Commit,
        Self::SessionCreated,
        Self::AgentCreated,
        Self::Live,
    ];

    pub fn word(self) -> &'static str {
        ["before", "storing", "setup", "commit", "session-created", "agent-created", "live", "never"]
            [self as usize]
    }
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self { code: None, message }
    }
}

impl Creation {
    /// `join` is the caller's setup, in which the agent joins its preset. It says what it did.
    pub fn run(call: &Call, join: impl FnOnce() -> Result<String, Refusal>) -> Self {
        let course = Course::default();
        let mut this = Self {
            course,
            result: Ok(()),
            struck: None,
            is_stored: false,
            has_scope: false,
            is_agent_announced: false,
        };
        this.result = this.build(call, join);
        let is_ended = |this: &Self| this.result.is_err() || this.struck.is_some_and(Fault::is_unload);
        if is_ended(&this) {
            this.dispose_scope();
        }
        if this.result.is_ok() {
            this.pass("publish", Some("returned"), "the caller gets the agent");
            this.reach(call, Point::Live);
        }
        if is_ended(&this) {
            this.dispose_scope();
            this.unlist();
        }
        this
    }

    fn build(&mut self, call: &Call, join: impl FnOnce() -> Result<String, Refusal>) -> Result<(), Refusal> {
        self.reach(call, Point::Before);
        if !call.has_factory || self.struck == Some(Fault::FactoryUnload) {
            self.reach(call, Point::Storing);
            return Err("no agent factory registered (load an agent-loop plugin)".to_owned().into());
        }
        self.pass("factory", None, "the agent loop takes the call");
        self.reach(call, Point::Storing);
        if call.is_id_taken {
            return Err(format!("session \"{}\" already exists", call.agent).into());
        }
        self.pass("session", None, "a session is prepared and its storage opened");
        self.check(call)?;
        self.has_scope = true;
        self.pass("scope", Some("setup"), "the agent and its scope are built");
        self.pass("setup", None, &join()?);
        self.reach(call, Point::Setup);
        self.check(call)?;
        self.pass("setup", Some("commit"), "the setup is committed");
        self.reach(call, Point::Commit);
        self.check(call)?;
        (self.course.session_listed, self.course.agent_listed, self.is_stored) = (true, true, true);
        self.pass("publish", Some("session/created"), "both are listed, and the session is announced");
        self.reach(call, Point::SessionCreated);
        // An unload takes effect a moment later than a cancel does.
        if !self.struck.is_some_and(Fault::is_unload) {
            self.check(call)?;
        }
        self.is_agent_announced = true;
        self.pass(
            "publish",
            Some("agent/created"),
            "the agent is announced, and gets its own tools and sections",
        );
        self.reach(call, Point::AgentCreated);
        if call.awaits_listeners || !self.struck.is_some_and(Fault::is_unload) {
            self.check(call)
        } else {
            Ok(())
        }
    }

    fn reach(&mut self, call: &Call, here: Point) {
        let Some((fault, _)) = call.fault.filter(|(_, point)| *point == here) else { return };
        self.struck = Some(fault);
        let what = match fault {
            Fault::Cancel if here == Point::Live => "the caller cancels, which a live agent ignores",
            Fault::Cancel => "the caller cancels",
            Fault::OwnerUnload => "the plugin that asked for the agent unloads",
            Fault::FactoryUnload => "the agent loop unloads",
            Fault::Throw | Fault::None => "the caller's code throws",
        };
        self.pass("fault", None, what);
    }

    fn check(&self, call: &Call) -> Result<(), Refusal> {
        Err(Refusal::from(match self.struck {
            None | Some(Fault::None) => return Ok(()),
            Some(Fault::Cancel) => "cancelled by caller".into(),
            Some(Fault::Throw) => "injected failure".into(),
            Some(Fault::FactoryUnload) => "agent loop is not active".into(),
            Some(Fault::OwnerUnload) if !self.has_scope => "cannot create effect on inactive context".into(),
            Some(Fault::OwnerUnload) => {
                format!("agent \"{}\" setup aborted: owner disposed during setup", call.agent)
            }
        }))
    }

    fn dispose_scope(&mut self) {
        if std::mem::take(&mut self.has_scope) {
            let what = "the agent is stopped and its scope disposed, which lets go of its preset";
            self.pass("clean-up", Some("scope-disposed"), what);
        }
    }

    fn unlist(&mut self) {
        if std::mem::take(&mut self.course.agent_listed) {
            self.pass(
                "clean-up",
                self.is_agent_announced.then_some("agent/disposed"),
                "the agent is unlisted",
            );
        }
        if std::mem::take(&mut self.course.session_listed) {
            self.pass(
                "clean-up",
                Some("session/disposed"),
                "the session is unlisted; it stays stored, with its id",
            );
        }
    }

    fn pass(&mut self, stage: &str, event: Option<&str>, what: &str) {
        let Course { events, stages, agent_listed, session_listed } = &mut self.course;
        events.extend(event.map(Into::into));
        let (scope, session_listed, agent_listed) = (self.has_scope, *session_listed, *agent_listed);
        stages.push(Stage { stage: stage.into(), what: what.into(), scope, session_listed, agent_listed });
    }
}
