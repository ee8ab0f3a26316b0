//! What the page and the JS API keep between questions: the inputs that the user has opened, unsaved edits and
//! settings. Does no I/O: what it lacks comes back as [`Want`]s, and the driver fetches those and asks again.

mod detect;
mod drawing;
mod input;
mod layout;
mod playing;
mod query;
mod settings;
mod view;

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::compose::{Cause, Composition};
use crate::evidence::Evidence;
use crate::files::{Files, Need};
use crate::inspect::Session;
use crate::release::{Catalog, Release, Version, nearest_pinned};
use crate::timeline::Timeline;
pub use detect::{Basis, Detected};
pub use drawing::Drawing;
pub use input::{Input, InputId};
use layout::Layout;
pub use playing::{Play, Playing};
pub use query::{Opened, Query};
pub use settings::{Settings, absolute};
pub use view::{Focus, InputView, Mark, Setup, View};

#[derive(Default)]
pub struct Workspace {
    inputs: BTreeMap<InputId, Input>,
    /// Unsaved edits, by the name that reports give the file.
    drafts: BTreeMap<String, Rc<[u8]>>,
    settings: Settings,
    catalogs: BTreeMap<Version, Rc<Catalog>>,
    /// `None` once an input or a setting has changed.
    loaded: Option<Loaded>,
}

/// The inputs in their places.
struct Loaded {
    layout: Layout,
    setup: Setup,
    /// Its files have the drafts on top.
    session: Session,
    /// Whether anything was opened that DSH reads.
    has_files: bool,
    evidence: Vec<(String, Rc<Evidence>)>,
    /// The files as they last were with every layer parsing.
    last_good: Option<Files>,
    timeline: Option<Timeline>,
}

/// Something to fetch before a question can be answered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Want {
    Catalog {
        catalog: Version,
    },
    Entry {
        input: InputId,
        #[serde(flatten)]
        need: Need,
    },
}

impl Workspace {
    /// Adds an input, or replaces the one with this id.
    pub fn open(&mut self, id: InputId, input: Input) {
        self.inputs.insert(id, input);
        self.loaded = None;
    }

    pub fn close(&mut self, id: InputId) {
        self.inputs.remove(&id);
        self.loaded = None;
    }

    pub fn input(&self, id: InputId) -> Option<&Input> {
        self.inputs.get(&id)
    }

    pub fn set(&mut self, settings: Settings) {
        if self.settings != settings {
            (self.settings, self.loaded) = (settings, None);
        }
    }

    /// Puts `bytes` in place of a file, or with `None` goes back to the file as it was opened.
    pub fn draft(&mut self, file: &str, bytes: Option<Rc<[u8]>>) {
        match bytes {
            Some(bytes) => self.drafts.insert(file.to_owned(), bytes),
            None => self.drafts.remove(file),
        };
    }

    pub fn add_catalog(&mut self, catalog: Rc<Catalog>) {
        self.catalogs.insert(catalog.version.clone(), catalog);
    }

    /// Runs `question` on the files as they stand. Its answer counts only if it lacked nothing.
    fn with_loaded<T>(&mut self, question: impl FnOnce(&mut Loaded) -> T) -> Result<T, Vec<Want>> {
        let mut loaded = match self.loaded.take() {
            Some(loaded) => loaded,
            None => self.load()?,
        };
        loaded.has_files |= !self.drafts.is_empty();
        let Loaded { layout, session, .. } = &mut loaded;
        session.files = layout.files.clone();
        for (file, bytes) in &self.drafts {
            session.files.write(&session.launch.path_of(file), bytes.clone());
        }
        let answer = question(self.loaded.insert(loaded));
        let wants = self.wants();
        // Steps that were played on files that had not arrived have to be played again.
        self.loaded.iter_mut().filter(|_| wants.is_err()).for_each(|loaded| loaded.timeline = None);
        wants.map(|()| answer)
    }

    fn wants(&self) -> Result<(), Vec<Want>> {
        let of = |(&input, opened): (&InputId, &Input)| {
            opened.take_needs().into_iter().map(move |need| Want::Entry { input, need })
        };
        let wants: Vec<_> = self.inputs.iter().flat_map(of).collect();
        if wants.is_empty() { Ok(()) } else { Err(wants) }
    }

    /// The catalog of `version`, or the nearest that the site has.
    fn catalog(&self, version: &Version) -> Result<Rc<Catalog>, Vec<Want>> {
        let catalog = nearest_pinned(version);
        self.catalogs.get(&catalog).cloned().ok_or_else(|| vec![Want::Catalog { catalog }])
    }

    fn load(&mut self) -> Result<Loaded, Vec<Want>> {
        self.inputs.values_mut().for_each(Input::recognise);
        self.wants()?;
        let contents = layout::Contents::of(&self.inputs, &self.settings);
        let version = detect::version(&contents, &self.settings);
        self.wants()?;
        let catalog = match contents.install.clone().filter(|own| own.version == version.value) {
            Some(own) => own,
            None => self.catalog(&version.value)?,
        };
        let profiles = contents.profiles(&catalog);
        let profile = self.settings.profile.clone().unwrap_or_else(|| detect::profile(&contents, &catalog));
        let platform = detect::platform(&contents, &self.settings, &profile);
        let mut launch = self.settings.launch(&profile, platform.value);
        let layout = Layout::of(&self.inputs, &contents, &mut launch);
        self.wants()?;
        let setup =
            Setup { inputs: layout.inputs.clone(), profiles, profile, version: version.clone(), platform };
        let release =
            Release { is_guess: version.basis == Basis::Guess, ..Release::borrowing(version.value, catalog) };
        let mut session =
            Session { reveal: self.settings.reveal, ..Session::new(layout.files.clone(), release, launch) };
        let has_files = self.inputs.values().any(Input::has_files);
        // An error about somebody's files says nothing of the stock profile, which is shown in their place.
        let evidence = contents.evidence.iter().map(|(_, evidence)| &**evidence);
        let lists = self.settings.tool_lists();
        session.observe(
            evidence.filter(|evidence| has_files || !matches!(evidence, Evidence::Log(_))).chain(&lists),
        );
        self.wants()?;
        Ok(Loaded {
            layout,
            setup,
            session,
            has_files,
            evidence: contents.evidence,
            last_good: None,
            timeline: None,
        })
    }
}

/// Whether a file is in a state that it passes through while somebody types.
fn is_half_typed(composition: &Composition) -> bool {
    let layers = composition.stack.layers.iter().filter_map(|layer| layer.status.fault());
    layers.chain(&composition.stack.profile.fault).chain(&composition.tree.fault).any(|fault| {
        use Cause::*;
        matches!(
            fault.cause,
            Syntax(_) | NotJson(_) | NotAList | EntryNotAMapping(_) | InsertNotAList | NullRow
        )
    })
}
