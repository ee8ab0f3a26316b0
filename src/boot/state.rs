//! What becomes of one row.

use std::rc::Rc;

use super::{CauseId, Load, Realm, Registered, Seen, ServiceId};
use crate::compose::compatibility::Incompatibility;
use crate::compose::{RowId, Written};
use crate::js::{self, Data, Evaluation, Invalid, ModuleFacts, Registry, Step, Thrown};
use crate::yaml::Value;

/// One row once the tree has settled.
#[derive(Clone, Debug, Default)]
pub struct RowBoot {
    pub state: State,
    /// What its module's code says. `None` for a built-in module, and for a row that names none.
    pub module: Option<Rc<ModuleFacts>>,
    /// Whether the module is DSH's own.
    pub is_shipped: bool,
    /// What a real run showed of it.
    pub seen: Option<Seen>,
    /// Whether `state` is the one that was seen, and the files alone leave it unknown.
    pub is_observed: bool,
    /// The services that hold it back: its plugin's first, then those of its own `inject`.
    pub needs: Vec<Need>,
    /// The services that parts of it wait for, without holding it back.
    pub uses: Vec<ServiceId>,
    /// The services that it provides, or would if it ran. [`Service::provider`](super::Service) tells which.
    pub offers: Vec<ServiceId>,
    /// When it starts, or may: 0 if it needs no other row, else one more than the last that it needs.
    pub wave: Option<u32>,
    /// The `!!js` expressions that DSH gets to evaluate: `disabled`, then those in `config`.
    pub expressions: Vec<Expression>,
    /// What the plugin receives, defaults included. `None` if DSH does not get that far. It can hold secrets.
    pub config: Option<Data>,
    /// The keys of `config` that the plugin's schema does not declare.
    pub unknown_keys: Vec<Vec<Step>>,
    /// The fault that it is, or that it waits because of.
    pub cause: Option<CauseId>,
    /// The missing service through which `cause` reaches it.
    pub via: Option<ServiceId>,
    /// Its own `inject`.
    pub inject: Option<Value>,
    /// The names that it takes as it starts, and why it may provide more than `offers`.
    pub names: Vec<Claim>,
    pub open: Option<String>,
    pub registered: Vec<Registered>,
    /// This start of its plugin, or 0 if there is none, and the starts of all that it rests on.
    pub load: Load,
    pub epoch: Load,
    /// Whether it started before this reload.
    pub goes_on: bool,
    /// Why it runs on an earlier config than the tree has for it.
    pub refusal: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub enum State {
    Active,
    /// It waits for the [`needs`](RowBoot::needs) that are not up.
    #[default]
    Pending,
    Failed(Failure),
    Disabled(Off),
    /// DSH never creates it, and leaves it out of its reports.
    Absent(Absence),
    Unknown(Uncertain),
}

#[derive(Clone, Debug)]
pub struct Need {
    pub service: ServiceId,
    /// Where the plugin's code asks for it. `None` if the row's own `inject` does, or the user stated it.
    pub place: Option<js::Place>,
}

/// One `!!js` expression, evaluated.
#[derive(Clone, Debug)]
pub struct Expression {
    /// Its path from the row: `disabled`, or `config` and what follows.
    pub path: Vec<Step>,
    pub written: Written,
    /// The value, which can hold secrets, and what it depends on.
    pub evaluation: Evaluation,
}

#[derive(Clone, Debug)]
pub enum Off {
    /// The `disabled` of this row, which is the row itself or one that holds it, is truthy.
    Switch { row: RowId, written: Written },
    /// DSH's version check refuses the package of this row: the row itself, or one in the file that it includes.
    Incompatible { row: RowId, found: Incompatibility },
    /// DSH's version check cannot be made, for this reason: the row has no `name`, typically.
    Unverifiable { row: RowId, reason: String },
    /// Its `inject` is neither a list nor a mapping, and the row switches itself off.
    MalformedInject,
}

#[derive(Clone, Debug)]
pub enum Failure {
    Import(js::Failure),
    /// The module exports no plugin, the `cordis:` name is unknown, or there is no name.
    NoPlugin,
    /// An expression throws. Its path starts at the row.
    Expression(Thrown),
    /// `disabled` was truthy when DSH created the row, and is no longer when DSH checks on it.
    NeverStarted,
    InvalidConfig(Invalid),
    /// The value of this key has a type that the release refuses, or that its built-in module cannot use.
    InvalidRow {
        key: &'static str,
        expected: &'static str,
    },
    /// It is a text, a number or a switch. That stops DSH, whatever its rules.
    NotARow,
    /// The plugin's own code refuses its config or the launch. The message can hold secrets.
    Throws {
        message: Data,
        place: js::Place,
    },
    /// The app refuses its command line, for this reason. That stops DSH, whatever its rules.
    Arguments(String),
    /// The file that it includes cannot be mounted, for this reason.
    Include(String),
    /// It failed so before a reload or in a real run, which the files neither show nor rule out.
    Observed(String),
    /// Another row has registered the same name first.
    Taken {
        claim: Claim,
        by: Holder,
    },
}

/// Something that only one row can register.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Claim {
    Service(ServiceId),
    Name {
        registry: Registry,
        name: Rc<str>,
        /// The preset whose own names it is among, and the realm of the service that keeps them.
        scope: (Option<RowId>, Realm),
    },
    Preset(Rc<str>),
}

/// Who has registered something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    /// The launcher or, in a reload, anything outside the rows that are started.
    Launcher,
    Row(RowId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Absence {
    /// DSH stops before it creates any row.
    NoTree,
    /// This later row has the same id.
    Replaced(RowId),
    /// This row, which holds it, does not mount its rows.
    NotMounted(RowId),
}

#[derive(Clone, Debug)]
pub struct Uncertain {
    pub doubt: Rc<Doubt>,
    pub could: Could,
    /// What would settle it, such as "active if `TOKEN` is set, failed if not".
    pub condition: Option<String>,
}

/// One thing that the files do not settle. Every row that depends on it shares it.
#[derive(Debug, PartialEq)]
pub struct Doubt {
    /// The row where it arises.
    pub row: Option<RowId>,
    pub kind: DoubtKind,
    /// A clause such as "`TOKEN` is not stated". It holds no secret.
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DoubtKind {
    /// An expression reads these variables, which nobody stated.
    Variables(Vec<String>),
    /// An expression cannot be evaluated for another reason.
    Expression,
    /// A plugin's code is not there to read, or does not tell.
    Code,
    /// A layer or an included file was not loaded.
    Files,
    /// The row and `rival` both register `claim`, and the slower one fails.
    Race { claim: Claim, rival: RowId },
    /// The row has the id of this row in another group, and DSH mixes the two up.
    SharedId(RowId),
    /// The files show no fault in the row, and its plugin threw in a real run.
    Threw,
    /// The app may not take its command line.
    Arguments,
    /// The row mounts the same module as this row, and the module may not allow that.
    Twice(RowId),
}

/// The ends that an unknown row can come to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Could {
    pub start: bool,
    /// Fail or wait.
    pub stall: bool,
    /// Be disabled or absent.
    pub be_off: bool,
}

impl Expression {
    /// Its path with dots, such as `config.port`.
    pub fn key(&self) -> String {
        self.path.iter().map(Step::to_string).collect::<Vec<_>>().join(".")
    }
}

impl Could {
    pub const START: Self = Self { start: true, stall: false, be_off: false };
    pub const STALL: Self = Self { start: false, stall: true, be_off: false };
    pub const BE_OFF: Self = Self { start: false, stall: false, be_off: true };
}

impl std::ops::BitOr for Could {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            start: self.start | other.start,
            stall: self.stall | other.stall,
            be_off: self.be_off | other.be_off,
        }
    }
}

impl Doubt {
    pub(super) fn new(row: impl Into<Option<RowId>>, kind: DoubtKind, reason: impl Into<String>) -> Rc<Self> {
        Rc::new(Self { row: row.into(), kind, reason: reason.into() })
    }
}

impl State {
    pub fn could(&self) -> Could {
        match self {
            Self::Active => Could::START,
            Self::Pending | Self::Failed(_) => Could::STALL,
            Self::Disabled(_) | Self::Absent(_) => Could::BE_OFF,
            Self::Unknown(uncertain) => uncertain.could,
        }
    }

    /// Whether it surely fails or waits.
    pub fn is_stalled(&self) -> bool {
        self.could() == Could::STALL
    }

    pub fn doubt(&self) -> Option<&Rc<Doubt>> {
        if let Self::Unknown(uncertain) = self { Some(&uncertain.doubt) } else { None }
    }

    /// The state's name in reports.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Pending => "pending",
            Self::Failed(_) => "failed",
            Self::Disabled(_) => "disabled",
            Self::Absent(_) => "absent",
            Self::Unknown(_) => "unknown",
        }
    }
}
