//! What rules have to say, and where.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Candidate, Grade, Mender, Part, Rule, Stage};
use crate::compose::{Place, RowId};

/// One rule's account of one edit or file.
#[derive(Clone)]
pub struct Diagnosis {
    pub rule: &'static Rule,
    /// Which of the rule's cases this is.
    pub reason: &'static str,
    pub stage: Stage,
    pub effect: Effect,
    /// `None` if there is nothing to mend, so that it is a verdict and no finding.
    pub severity: Option<Severity>,
    /// A few words to stand beside the line.
    pub label: String,
    /// The fact: lower case, the user's own text in backticks, no final period.
    pub message: String,
    /// What to do about it, as a command. It needs no terminal.
    pub help: Option<String>,
    /// The same for a terminal.
    pub command: Option<String>,
    pub links: Vec<Link>,
    /// The rows that wait, or are unknown, because of it. Nearest first.
    pub victims: Vec<RowId>,
    /// Likeliest first.
    pub fixes: Vec<Candidate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Effective,
    NoEffect,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// DSH does not start.
    Error,
    /// DSH starts, but not as the files say.
    Warning,
    Note,
}

/// Another place that takes part.
#[derive(Clone)]
pub struct Link {
    pub label: String,
    pub place: Place,
}

pub struct Finding {
    pub place: Place,
    pub row: Option<RowId>,
    pub diagnosis: Rc<Diagnosis>,
    /// Whole files and lines that get this as their verdict.
    pub voids: Vec<Place>,
}

/// What came of one stretch of a file.
pub struct Verdict {
    pub place: Place,
    pub part: Part,
    pub row: Option<RowId>,
    /// For a key, its path from the row.
    pub keys: Vec<Rc<str>>,
    pub effect: Effect,
    /// It has effect, but something in it has none.
    pub is_partial: bool,
    /// Nothing stops the edit itself, and `diagnosis` is the problem that it causes.
    pub does_harm: bool,
    /// `None` if it simply takes effect.
    pub diagnosis: Option<Rc<Diagnosis>>,
}

impl Verdict {
    /// The verdict of a whole file, or of a line in a manifest.
    pub(super) fn of_file(place: Place, diagnosis: Option<Rc<Diagnosis>>) -> Self {
        let effect = diagnosis.as_ref().map_or(Effect::Effective, |diagnosis| diagnosis.effect);
        Self {
            place,
            part: Part::File,
            row: None,
            keys: Vec::new(),
            effect,
            is_partial: false,
            does_harm: false,
            diagnosis,
        }
    }
}

impl Rule {
    /// A warning that an edit has no effect. The other methods of [`Diagnosis`] adjust it.
    pub fn says(
        &'static self,
        reason: &'static str,
        label: impl Into<String>,
        message: impl Into<String>,
    ) -> Diagnosis {
        Diagnosis {
            rule: self,
            reason,
            stage: self.stage,
            effect: Effect::NoEffect,
            severity: Some(Severity::Warning),
            label: label.into(),
            message: message.into(),
            help: None,
            command: None,
            links: Vec::new(),
            victims: Vec::new(),
            fixes: Vec::new(),
        }
    }
}

impl Diagnosis {
    pub fn effect(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    pub fn severity(self, severity: impl Into<Option<Severity>>) -> Self {
        Self { severity: severity.into(), ..self }
    }

    /// Keeps the verdict, and drops the finding if the state of things was chosen on purpose.
    pub fn quiet_if(self, is_intended: bool) -> Self {
        Self { severity: self.severity.filter(|_| !is_intended), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn stage(self, stage: Stage) -> Self {
        Self { stage, ..self }
    }

    pub fn command(self, command: impl Into<Option<String>>) -> Self {
        Self { command: command.into(), ..self }
    }

    /// Adds a fix. `make` runs only when fixes are asked for, and returns `None` if it does not apply.
    pub fn fix(
        mut self,
        grade: Grade,
        title: impl Into<String>,
        make: impl Fn(&mut Mender) -> Option<()> + 'static,
    ) -> Self {
        self.fixes.push(Candidate { grade, title: title.into(), make: Rc::new(make) });
        self
    }

    pub fn link(mut self, label: impl Into<String>, place: Place) -> Self {
        self.links.push(Link { label: label.into(), place });
        self
    }

    pub fn at(self, place: Place) -> Finding {
        Finding { place, row: None, diagnosis: Rc::new(self), voids: Vec::new() }
    }
}
