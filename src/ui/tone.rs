//! How good a thing is, as a colour and a sign. No state is shown by colour alone.

use dsh_whatif::explain::{Effect, Severity};
use dsh_whatif::inspect::{Outcome, RowState};

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Good,
    Warn,
    Bad,
    Unknown,
    Note,
    Off,
}

impl Tone {
    pub fn class(self) -> &'static str {
        ["good", "warn", "bad", "unknown", "note", "off"][self as usize]
    }

    pub fn sign(self) -> &'static str {
        ["✓", "!", "✕", "?", "i", "–"][self as usize]
    }

    pub fn of_verdict(effect: Effect, severity: Option<Severity>) -> Self {
        match (severity, effect) {
            (Some(severity @ (Severity::Error | Severity::Warning)), _) => severity.into(),
            (_, Effect::Effective) => Self::Good,
            (_, Effect::NoEffect) => Self::Off,
            (_, Effect::Unknown) => Self::Unknown,
        }
    }
}

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Bad,
            Severity::Warning => Self::Warn,
            Severity::Note => Self::Note,
        }
    }
}

impl From<RowState> for Tone {
    fn from(state: RowState) -> Self {
        match state {
            RowState::Active => Self::Good,
            RowState::Pending => Self::Warn,
            RowState::Failed => Self::Bad,
            RowState::Unknown => Self::Unknown,
            _ => Self::Off,
        }
    }
}

impl From<Outcome> for Tone {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Started => Self::Good,
            Outcome::Failed => Self::Bad,
            Outcome::Unknown => Self::Unknown,
        }
    }
}

/// A value's name in reports.
pub fn word(value: impl serde::Serialize) -> String {
    crate::state::json(&value).trim_matches('"').replace('-', " ")
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
