//! A frame in a few words, for the terminal and the page alike.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Activated, Answered, Frame, Reloaded};
use crate::inspect::Outcome;

/// How a step went.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Good,
    /// Nothing happened.
    Idle,
    /// It went through, but not all is as it seems.
    Amiss,
    Bad,
    Unknown,
}

impl Frame {
    /// With its outcome's name.
    pub fn verdict(&self) -> (Verdict, &'static str) {
        let called = self.create.as_ref().or(self.switch.as_ref()).map(|called| called.outcome);
        match (self.boot.as_ref().map(|boot| boot.outcome), self.reload.as_ref().map(|it| it.outcome), called)
        {
            (Some(Outcome::Started), ..) => (Verdict::Good, "started"),
            (Some(Outcome::Failed), ..) => (Verdict::Bad, "failed"),
            (Some(Outcome::Unknown), ..)
            | (_, Some(Reloaded::Unknown), _)
            | (.., Some(Answered::Unknown)) => (Verdict::Unknown, "unknown"),
            (_, Some(reload), _) => {
                let verdict = match (reload, self.save.map(|save| save.activated)) {
                    (Reloaded::Rejected | Reloaded::Partial, _) => Verdict::Bad,
                    (_, Some(Activated::No | Activated::Partly)) => Verdict::Amiss,
                    _ if !self.traps.is_empty() => Verdict::Amiss,
                    (_, Some(Activated::NothingToChange)) => Verdict::Idle,
                    _ => Verdict::Good,
                };
                (verdict, reload.word())
            }
            (.., Some(Answered::Refused)) => (Verdict::Bad, "refused"),
            (.., Some(answer)) => (Verdict::Good, answer.word()),
            _ => (Verdict::Good, "done"),
        }
    }

    /// Why it had its outcome.
    pub fn message(&self) -> Option<&str> {
        let of_call = self.create.iter().chain(&self.switch).map(|called| &called.message);
        let all = self
            .boot
            .iter()
            .map(|boot| &boot.message)
            .chain(self.reload.iter().map(|reload| &reload.message));
        all.chain(of_call).find_map(Option::as_deref)
    }

    /// The rows that changed, under what became of them.
    pub fn row_changes(&self) -> BTreeMap<&str, Vec<&str>> {
        let mut changes = BTreeMap::<_, Vec<_>>::new();
        for (key, row) in &self.rows {
            changes.entry(if row.restarted { "restarted" } else { &*row.state }).or_default().push(&**key);
        }
        changes
    }
}
