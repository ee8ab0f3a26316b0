//! What the user says about the launch. Whatever they leave open is detected, or unknown.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::compose::{Env, Launch};
use crate::evidence::Evidence;
use crate::files::path::Platform;
use crate::js::StatedFacts;
use crate::release::Version;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub profile: Option<String>,
    pub version: Option<Version>,
    pub platform: Option<Platform>,
    /// The platform of the browser, which DSH's is taken to be unless the files say otherwise.
    pub browser_platform: Platform,
    /// `--patch` files, by their paths from the home. Patch files that were opened on their own follow them.
    pub patches: Vec<String>,
    pub args: Vec<String>,
    pub env: Env,
    /// Absolute paths on the machine that runs DSH, spelt as they are there.
    pub home: Option<String>,
    pub cwd: Option<String>,
    pub user_home: Option<String>,
    /// What plugins with unreadable code need and provide, by row id or module name.
    pub facts: BTreeMap<String, StatedFacts>,
    /// What MCP servers answered to `tools/list`, by their names.
    pub tool_lists: BTreeMap<String, String>,
    pub reveal: bool,
}

impl Settings {
    pub(super) fn home(&self) -> String {
        self.home.as_deref().and_then(absolute).unwrap_or_else(|| Launch::UNKNOWN_HOME.into())
    }

    pub(super) fn tool_lists(&self) -> Vec<Evidence> {
        let list = |(server, text): (&String, &String)| match Evidence::recognise("", text.as_bytes())? {
            Evidence::Tools(tools) => Some(Evidence::Tools(tools.of(Some(server)))),
            _ => None,
        };
        self.tool_lists.iter().filter_map(list).collect()
    }

    pub(super) fn launch(&self, profile: &str, platform: Platform) -> Launch {
        let home = self.home();
        Launch {
            patches: self.patches.iter().map(|file| platform.resolve(&home, file)).collect(),
            args: self.args.clone(),
            env: self.env.clone(),
            cwd: self.cwd.as_deref().and_then(absolute),
            user_home: self.user_home.as_deref().and_then(absolute),
            facts: self.facts.clone(),
            platform,
            home,
            ..Launch::of(profile)
        }
    }
}

/// A stated path, normalised. One that is not absolute says nothing.
pub fn absolute(path: &str) -> Option<String> {
    let path = path.trim().trim_matches('"');
    let platform = if path.starts_with('/') { Platform::Linux } else { Platform::Win32 };
    platform.is_absolute(path).then(|| platform.resolve("/", path))
}
