//! The boot as a picture: rows and services in columns, from providers on the left to what needs them.

mod layout;
mod mermaid;
mod picture;
mod select;
mod svg;
mod what_if;

use serde::{Deserialize, Serialize};

use crate::compose::LayerId;
use crate::inspect::RowState;
pub use picture::{Arrow, Picture, Shape, ShapeKind};
pub use what_if::{WhatIf, replacements, suppose};

/// What to draw.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub focus: Option<Focus>,
    /// `None` picks the problem if there is one and no focus, and else the neighbourhood.
    pub scope: Option<Scope>,
    pub trace: Option<Trace>,
    pub search: String,
    /// Only the rows that this layer inserts or changes.
    pub layer: Option<LayerId>,
    pub state: Option<RowState>,
    pub fold: Option<Fold>,
    /// Shows activation as it stands once this wave has started.
    pub wave: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Focus {
    Row(String),
    Service(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// The root causes and their nearest victims.
    Problem,
    /// The focus, with what it needs and what needs it directly.
    Near,
    Whole,
}

/// The paths to light up from the focus.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trace {
    /// All that it needs or, if it is pending, all that it waits for.
    Needs,
    NeededBy,
}

/// What to draw as one box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fold {
    Bundle,
    Group,
}
