//! What a rule is: its name, its page in the manual, and its checks.

use serde::{Deserialize, Serialize};

use super::edit::Edit;
use super::{Context, Diagnosis, Finding};

pub struct Rule {
    /// Stable: scripts match on it.
    pub name: &'static str,
    /// Where it stops an edit, unless a diagnosis names another stage.
    pub stage: Stage,
    /// What it finds and why that hurts, in Markdown.
    pub doc: &'static str,
    pub example: Example,
    /// Looks at one edit. The first rule to deny it effect gives the verdict.
    pub(super) judge: Option<fn(&Context, &Edit) -> Option<Diagnosis>>,
    /// Looks at the files and the tree as a whole.
    pub(super) find: Option<fn(&Context) -> Vec<Finding>>,
}

/// What an edit has to get through to take effect, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Read,
    Parse,
    Match,
    Merge,
    Schema,
    Active,
    Visible,
}

impl Stage {
    pub const ALL: [Self; 7] =
        [Self::Read, Self::Parse, Self::Match, Self::Merge, Self::Schema, Self::Active, Self::Visible];

    /// What is true of an edit that got through.
    pub fn label(self) -> &'static str {
        match self {
            Self::Read => "file read",
            Self::Parse => "parsed as meant",
            Self::Match => "matched a row",
            Self::Merge => "won the merge",
            Self::Schema => "accepted by the schema",
            Self::Active => "plugin active",
            Self::Visible => "reaches the agent",
        }
    }
}

/// One file with which a rule fires, and the same file mended. Paths are from the profile's folder.
#[derive(Clone, Copy)]
pub struct Example {
    pub profile: &'static str,
    /// The DSH version, unless it is the default one.
    pub dsh: Option<&'static str>,
    pub env: &'static [(&'static str, &'static str)],
    /// What DSH printed.
    pub log: Option<&'static str>,
    /// Other files that both versions need.
    pub others: &'static [(&'static str, &'static str)],
    /// Each is a path and its text.
    pub failing: (&'static str, &'static str),
    pub mended: (&'static str, &'static str),
}

impl Example {
    /// Two versions of the profile's patch file.
    pub const fn new(profile: &'static str, failing: &'static str, mended: &'static str) -> Self {
        const FILE: &str = "cordis.patch.yml";
        Self {
            profile,
            dsh: None,
            env: &[],
            log: None,
            others: &[],
            failing: (FILE, failing),
            mended: (FILE, mended),
        }
    }

    /// They are versions of another file.
    pub const fn in_file(self, file: &'static str) -> Self {
        Self { mended: (file, self.mended.1), ..self.failing_in(file) }
    }

    /// The failing text stands in another file than the mended one.
    pub const fn failing_in(self, file: &'static str) -> Self {
        Self { failing: (file, self.failing.1), ..self }
    }

    pub const fn beside(self, others: &'static [(&'static str, &'static str)]) -> Self {
        Self { others, ..self }
    }

    pub const fn env(self, env: &'static [(&'static str, &'static str)]) -> Self {
        Self { env, ..self }
    }

    pub const fn log(self, log: &'static str) -> Self {
        Self { log: Some(log), ..self }
    }

    pub const fn on(self, dsh: &'static str) -> Self {
        Self { dsh: Some(dsh), ..self }
    }
}
