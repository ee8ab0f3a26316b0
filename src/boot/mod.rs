//! Rows into states: which start, which wait or fail and why, and whether DSH starts. Runs no plugin.
//!
//! A row is created, waits for its services, starts, and then provides its own. Whatever the files do not
//! settle is a [`Doubt`], which spreads along the same paths and no further.

mod carried;
mod cause;
mod claim;
mod condition;
mod create;
mod environment;
mod launcher;
mod mcp;
mod observed;
mod outcome;
mod packages;
mod plan;
mod preset;
mod registered;
mod run;
mod service;
mod start;
mod state;
mod surroundings;
mod switch;
mod watch;
mod words;

use std::rc::Rc;

pub use carried::{Carried, Kept, Load, Outside, Part, Update};
pub use cause::{Cause, CauseId, Root};
pub use claim::Race;
pub use environment::{Assignment, Environment};
pub use mcp::{ToolNames, public_name};
pub use observed::{Observed, Seen, Sighting, locate, module_key};
pub use outcome::{Halt, Outcome};
pub use packages::Finder;
pub use preset::{Breakage, Mount, MountState};
pub use registered::{Made, Registered};
pub use service::{Edge, Graph, Node, Presence, Realm, Service, ServiceId};
pub use state::{
    Absence, Claim, Could, Doubt, DoubtKind, Expression, Failure, Holder, Need, Off, RowBoot, State,
    Uncertain,
};

pub use watch::Watch;

use crate::compose::{Composition, Loader};
use crate::js::Modules;
use plan::Plan;
use run::Run;

/// One launch of DSH once its tree has settled.
pub struct Boot {
    pub outcome: Outcome,
    /// What would settle an unknown outcome, such as "starts if `TOKEN` is set".
    pub condition: Option<String>,
    /// The variables that DSH's own rows read, that nobody stated, and that are taken to be unset or valid.
    pub assumed: Vec<String>,
    /// One for each of the composition's rows, by the same [`RowId`](crate::compose::RowId).
    pub rows: Vec<RowBoot>,
    pub services: Vec<Service>,
    /// Why rows fail or wait. Each is one thing to mend.
    pub causes: Vec<Cause>,
    pub races: Vec<Race>,
    pub presets: Vec<Mount>,
    pub environment: Rc<Environment>,
}

pub fn boot(loader: Loader, composition: &Composition, modules: &Modules, observed: &Observed) -> Boot {
    reload(loader, composition, modules, observed, &Carried::default())
}

/// The same in a process that is running already.
pub fn reload(
    loader: Loader,
    composition: &Composition,
    modules: &Modules,
    observed: &Observed,
    carried: &Carried,
) -> Boot {
    let plan = Plan::new(loader, composition, modules, observed, carried);
    let mut boot = Run::settle(&plan, &[]).into_boot();
    condition::add(&plan, &mut boot);
    boot
}
