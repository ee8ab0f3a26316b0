//! What DSH holds after each step, as `simulate --format json` prints it. `docs/timeline.md` describes each field.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Called, Reload, Saved, Sides, Trap};
use crate::inspect::Outcome;
use crate::scope::{Gap, Tier};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub version: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<String>,
    /// The first follows the first boot.
    pub frames: Vec<Rc<Frame>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Frame {
    pub step: usize,
    pub action: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boot: Option<Started>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reload: Option<Reload>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub save: Option<Saved>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub create: Option<Called>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub switch: Option<Called>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub traps: Vec<Trap>,
    /// What became of agents and generations, in words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What this frame supposes to have gone well.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// Only those that differ from the frame before.
    pub rows: BTreeMap<String, RowFrame>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sides: Vec<Sides>,
    pub presets: Option<BTreeMap<String, PresetFrame>>,
    pub global_tools: Option<Vec<String>>,
    pub agents: BTreeMap<String, Arc<AgentFrame>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Started {
    pub outcome: Outcome,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RowFrame {
    /// `active`, `pending`, `failed`, `not-imported`, `disabled`, `removed` or `unknown`.
    pub state: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// The config in the composed tree, and the one that the plugin runs with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declared: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<Json>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub restarted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PresetFrame {
    /// The generation that new agents join, and all that are mounted.
    pub current: Option<u32>,
    pub live: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub broken: Option<String>,
    /// It is no longer declared, and agents still hold it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AgentFrame {
    pub preset: Option<String>,
    pub generation: Option<u32>,
    pub tools: BTreeMap<String, Tier>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offered: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sections: Option<Vec<SectionFrame>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt_error: Option<String>,
    pub skills: Option<BTreeMap<String, SkillFrame>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skill_log: Vec<String>,
    /// What it may see besides.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unknown: Vec<Gap>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SectionFrame {
    pub name: String,
    pub layer: Tier,
    /// `null` if its text is decided while DSH runs.
    #[serde(default = "has_text", skip_serializing_if = "is_filled")]
    pub empty: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SkillFrame {
    pub provider: String,
    pub source: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dir: Option<String>,
}

fn has_text() -> Option<bool> {
    Some(false)
}

fn is_filled(empty: &Option<bool>) -> bool {
    *empty == has_text()
}
