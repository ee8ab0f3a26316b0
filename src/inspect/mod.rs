//! The stages in order. The page, the JS API and the CLI only fetch files and render what this returns.

mod boot;
mod cascade;
mod contents;
mod contrast;
mod plugin;
mod report;
mod steps;
mod timing;
mod why;

pub use boot::{Alternative, ExpressionReport, PresetReport, RowReport, RowState};
pub use cascade::{Cascade, KeyCascade, Standing, Write};
pub use contents::{Found, find_home, recognise};
pub use contrast::{Consequences, StateChange};
pub use plugin::{PluginDetail, ServiceFact};
pub use report::{EditReport, FindingReport, LayerReport, LayerState, LinkReport, Location, Outcome, Report};
pub use steps::{Change, RowDiff, StepView, TreeRow};
pub use timing::TakesHold;
pub use why::{Answer, Target, WhyError};

use std::cell::OnceCell;
use std::rc::Rc;

use crate::boot::{Boot, Observed, boot};
use crate::compose::{Composition, Documents, Launch, Loader, PastedDump, compose};
use crate::explain::{Context, Explanation, explain};
use crate::files::Files;
use crate::js::Modules;
use crate::release::Release;

/// Everything that one inspection reads. Keep it between edits: it parses only the files that changed.
#[derive(Clone)]
pub struct Session {
    pub files: Files,
    pub release: Release,
    pub launch: Launch,
    pub dump: Option<PastedDump>,
    pub observed: Rc<Observed>,
    /// Whether output may hold secrets.
    pub reveal: bool,
    pub documents: Documents,
    pub modules: Rc<Modules>,
}

/// The result of all stages.
pub struct Inspection<'a> {
    pub session: &'a Session,
    pub composition: Composition,
    pub boot: Boot,
    pub explanation: Explanation,
    timing: OnceCell<timing::Timing>,
}

impl Session {
    pub fn new(files: Files, release: Release, launch: Launch) -> Self {
        Self {
            files,
            release,
            launch,
            dump: None,
            observed: Rc::default(),
            reveal: false,
            documents: Documents::default(),
            modules: Rc::default(),
        }
    }

    pub fn loader(&self) -> Loader<'_> {
        let Self { files, release, launch, dump, documents, .. } = self;
        Loader { files, release, launch, documents, dump: dump.as_ref() }
    }

    pub fn inspect(&self) -> Inspection<'_> {
        let composition = compose(&self.loader());
        let mut inspection = Inspection {
            session: self,
            boot: boot(self.loader(), &composition, &self.modules, &self.observed),
            composition,
            explanation: Explanation::default(),
            timing: OnceCell::new(),
        };
        inspection.explanation = explain(&inspection.context());
        inspection
    }
}

impl Inspection<'_> {
    pub fn context(&self) -> Context<'_> {
        Context {
            loader: self.session.loader(),
            composition: &self.composition,
            boot: &self.boot,
            settings: None,
            shelves: &[],
            reveal: self.session.reveal,
        }
    }
}
