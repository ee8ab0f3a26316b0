//! A scenario as users write, save and load it.

use serde::{Deserialize, Serialize};

use super::{Fault, Point};
use crate::compose::Document;
use crate::explain::masked_text;
use crate::files::path::{self, Platform};
use crate::limits;

/// The version of the stored form. A scenario that states none has the first.
const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    #[serde(default = "first_format")]
    format: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub story: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Spelt", into = "Spelt")]
pub enum Step {
    /// Saves a file, by its path in the home. Without a text it removes the file.
    Save {
        file: String,
        text: Option<String>,
    },
    Create(Request),
    Switch {
        agent: String,
        preset: String,
    },
    Dispose(String),
    Restart,
}

/// A call that creates an agent.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub agent: String,
    pub joins: Joins,
    pub fault: Option<(Fault, Point)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Joins {
    /// This preset, or the default one.
    Preset(Option<String>),
    /// The very generation of this agent.
    Parent(String),
    Nothing,
}

/// A step's keys.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a step such as `restart: true`")]
struct Spelt {
    #[serde(skip_serializing_if = "Option::is_none")]
    write: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remove: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    create_agent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    switch_agent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dispose_agent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    preset: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    bare: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<Fault>,
    #[serde(skip_serializing_if = "Option::is_none")]
    point: Option<Point>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    restart: bool,
}

fn first_format() -> u32 {
    1
}

impl Scenario {
    pub fn new(profile: &str, steps: Vec<Step>) -> Self {
        Self { format: FORMAT, story: None, profile: Some(profile.into()), steps }
    }

    /// Reads JSON or YAML, in UTF-8 or with the BOM of another encoding.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        if bytes.len() as u64 > limits::FILE_BYTES {
            return Err(format!("it is larger than the limit of {} MiB", limits::FILE_BYTES >> 20));
        }
        let (text, _, false) = encoding_rs::UTF_8.decode(bytes) else {
            return Err("it is not saved as UTF-8".into());
        };
        let scenario: Self = match serde_json::from_str::<serde::de::IgnoredAny>(&text) {
            Ok(_) => serde_json::from_str(&text).map_err(|error| error.to_string())?,
            Err(_) => serde_yaml::from_str(&text).map_err(|error| error.to_string())?,
        };
        match scenario {
            Self { format, .. } if format > FORMAT => {
                Err(format!("it has format {format}, and needs a later release of dsh-whatif"))
            }
            Self { steps, .. } if steps.len() > limits::STEPS => {
                Err(format!("it has more than the limit of {} steps", limits::STEPS))
            }
            _ => Ok(scenario),
        }
    }

    /// With the secrets in the texts that it saves hidden.
    pub fn masked(&self) -> Self {
        let mut masked = self.clone();
        for step in &mut masked.steps {
            if let Step::Save { file, text: Some(text) } = step {
                *text = masked_text(&Document::new(file, file, std::mem::take(text)));
            }
        }
        masked
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    pub fn to_yaml(&self) -> String {
        serde_yaml::to_string(self).unwrap_or_default()
    }
}

impl TryFrom<Spelt> for Step {
    type Error = String;

    fn try_from(mut keys: Spelt) -> Result<Self, String> {
        let inside =
            |file: String| match path::inside("/", &file).filter(|_| !Platform::Win32.is_absolute(&file)) {
                Some(path) if path.len() > 1 => Ok(path[1..].to_owned()),
                _ => Err(format!("`{file}` is no file below the DSH home")),
            };
        let step = if let Some(file) = keys.write.take() {
            Self::Save { file: inside(file)?, text: Some(keys.text.take().ok_or("`write` needs a `text`")?) }
        } else if let Some(file) = keys.remove.take() {
            Self::Save { file: inside(file)?, text: None }
        } else if let Some(agent) = keys.create_agent.take() {
            Self::Create(Request { agent, joins: keys.joins()?, fault: keys.fault()? })
        } else if let Some(agent) = keys.switch_agent.take() {
            Self::Switch { agent, preset: keys.preset.take().ok_or("`switchAgent` needs a `preset`")? }
        } else if let Some(agent) = keys.dispose_agent.take() {
            Self::Dispose(agent)
        } else if std::mem::take(&mut keys.restart) {
            Self::Restart
        } else {
            return Err("a step needs `write`, `remove`, `createAgent`, `switchAgent`, `disposeAgent` or `restart: true`".into());
        };
        let rest = serde_json::to_value(keys).unwrap_or_default();
        match rest.as_object().and_then(|rest| rest.keys().next()) {
            Some(key) => Err(format!("`{key}` does not go with the other keys of its step")),
            None => Ok(step),
        }
    }
}

impl Spelt {
    fn joins(&mut self) -> Result<Joins, String> {
        match (self.preset.take(), self.parent.take(), std::mem::take(&mut self.bare)) {
            (preset, None, false) => Ok(Joins::Preset(preset)),
            (None, Some(parent), false) => Ok(Joins::Parent(parent)),
            (None, None, true) => Ok(Joins::Nothing),
            _ => Err("give only one of `preset`, `parent` and `bare`".into()),
        }
    }

    fn fault(&mut self) -> Result<Option<(Fault, Point)>, String> {
        match (self.fault.take().unwrap_or(Fault::None), self.point.take().unwrap_or(Point::Never)) {
            (Fault::None, Point::Never) => Ok(None),
            (Fault::None, _) | (_, Point::Never) => Err("`fault` and `point` go together".into()),
            (fault, point) if fault.can_strike(point) => Ok(Some((fault, point))),
            (_, point) => {
                Err(format!("no code of the caller's runs at `{}`, so none can throw there", point.word()))
            }
        }
    }
}

impl From<Step> for Spelt {
    fn from(step: Step) -> Self {
        let none = Self::default();
        match step {
            Step::Save { file, text: None } => Self { remove: Some(file), ..none },
            Step::Save { file, text } => Self { write: Some(file), text, ..none },
            Step::Create(Request { agent, joins, fault }) => {
                let (fault, point) = fault.unzip();
                let keys = Self { create_agent: Some(agent), fault, point, ..none };
                match joins {
                    Joins::Preset(preset) => Self { preset, ..keys },
                    Joins::Parent(parent) => Self { parent: Some(parent), ..keys },
                    Joins::Nothing => Self { bare: true, ..keys },
                }
            }
            Step::Switch { agent, preset } => {
                Self { switch_agent: Some(agent), preset: Some(preset), ..none }
            }
            Step::Dispose(agent) => Self { dispose_agent: Some(agent), ..none },
            Step::Restart => Self { restart: true, ..none },
        }
    }
}

impl std::fmt::Display for Step {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Save { file, text } => {
                write!(f, "{} `{file}`", if text.is_some() { "save" } else { "remove" })
            }
            Self::Create(Request { agent, joins, fault }) => {
                match joins {
                    Joins::Preset(Some(preset)) => write!(f, "create `{agent}` on `{preset}`"),
                    Joins::Preset(None) => write!(f, "create `{agent}`"),
                    Joins::Parent(parent) => write!(f, "create `{agent}` as a child of `{parent}`"),
                    Joins::Nothing => write!(f, "create `{agent}` without a preset"),
                }?;
                fault
                    .map_or(Ok(()), |(fault, point)| write!(f, ", with {} at {}", fault.word(), point.word()))
            }
            Self::Switch { agent, preset } => write!(f, "switch `{agent}` to `{preset}`"),
            Self::Dispose(agent) => write!(f, "dispose `{agent}`"),
            Self::Restart => f.write_str("restart DSH"),
        }
    }
}
