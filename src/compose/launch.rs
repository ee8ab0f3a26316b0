//! How DSH is started: everything that decides the result and is not in a file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::files::path::{self, Platform};
use crate::js::StatedFacts;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    pub home: String,
    pub profile: String,
    /// The `--patch` files, in order.
    pub patches: Vec<String>,
    /// Bundles to try, as if the profile listed them last.
    pub trial_bundles: Vec<String>,
    /// A bundle to do without, as if the profile did not list it.
    pub omitted_bundle: Option<String>,
    /// The app's own arguments.
    pub args: Vec<String>,
    pub platform: Platform,
    /// The working directory and the user's home folder, where they are known.
    pub cwd: Option<String>,
    pub user_home: Option<String>,
    pub env: Env,
    /// What the user says of plugins whose code cannot be read, by row id or module name.
    #[serde(default)]
    pub facts: BTreeMap<String, StatedFacts>,
}

/// The launching process's variables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Env {
    /// Each is set to a text, or known to be unset.
    pub stated: BTreeMap<String, Option<String>>,
    /// Whether all others are unset. Otherwise they are unknown.
    pub is_complete: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variable<'a> {
    Set(&'a str),
    Unset,
    Unknown,
}

impl Env {
    pub fn get(&self, name: &str) -> Variable<'_> {
        match self.stated.get(name) {
            Some(Some(value)) => Variable::Set(value),
            None if !self.is_complete => Variable::Unknown,
            _ => Variable::Unset,
        }
    }
}

impl Launch {
    /// Stands for the home where its real path is not known, as in a browser.
    pub const UNKNOWN_HOME: &str = "/$DSH_HOME";

    /// A launch of which nothing is known but the profile.
    pub fn of(profile: &str) -> Self {
        Self {
            home: Self::UNKNOWN_HOME.into(),
            profile: profile.into(),
            patches: Vec::new(),
            trial_bundles: Vec::new(),
            omitted_bundle: None,
            args: Vec::new(),
            platform: Platform::default(),
            cwd: None,
            user_home: None,
            env: Env::default(),
            facts: BTreeMap::new(),
        }
    }

    pub fn profile_folder(&self) -> String {
        format!("{}/{}", self.in_home("profiles"), self.profile)
    }

    pub fn in_home(&self, relative: &str) -> String {
        path::join(&self.home, relative)
    }

    pub fn in_profile(&self, relative: &str) -> String {
        path::join(&self.profile_folder(), relative)
    }

    /// A path as reports name it: relative to the home if it lies there.
    pub fn name_of(&self, file: &str) -> String {
        path::below(file, &self.home).map_or(file, |rest| rest.trim_start_matches('/')).to_owned()
    }

    /// The inverse of [`Launch::name_of`].
    pub fn path_of(&self, name: &str) -> String {
        self.platform.resolve(&self.home, name)
    }
}
