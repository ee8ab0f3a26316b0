//! How far an edit gets through DSH's stages.

use serde::{Deserialize, Serialize};

use super::{Context, Effect, Part, Stage, Verdict};
use crate::boot::State;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    pub stage: Stage,
    pub result: Passing,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Passing {
    Passed,
    Stopped,
    Unknown,
}

impl Verdict {
    /// The stages that bear on this edit, in order, up to the one that stops it.
    pub fn trail(&self, cx: &Context) -> Vec<Passage> {
        let decisive =
            self.diagnosis.as_ref().filter(|_| self.effect != Effect::Effective).map(|found| found.stage);
        let result = |stage| match Some(stage) == decisive {
            true if self.effect == Effect::NoEffect => Some(Passing::Stopped),
            true => Some(Passing::Unknown),
            false => self.passing(cx, stage),
        };
        let reached = Stage::ALL.into_iter().filter(|stage| decisive.is_none_or(|last| *stage <= last));
        reached.filter_map(|stage| Some(Passage { stage, result: result(stage)? })).collect()
    }

    /// `None` if the stage does not bear on it.
    fn passing(&self, cx: &Context, stage: Stage) -> Option<Passing> {
        let known = |is_known| Some(if is_known { Passing::Passed } else { Passing::Unknown });
        match stage {
            Stage::Read | Stage::Parse => known(true),
            _ if self.part == Part::File => None,
            Stage::Match | Stage::Merge => known(true),
            _ => {
                let (row, boot) = self.row.map(|row| (row, &cx.boot.rows[row]))?;
                match (stage, &boot.state) {
                    // A row that is off is neither validated nor started, and switching it off is the edit's effect.
                    (_, State::Disabled(_)) => None,
                    (Stage::Schema, _) if self.keys.first().is_some_and(|top| &**top != "config") => None,
                    (Stage::Schema, state) => {
                        let has_none = boot.module.as_ref().is_none_or(|module| {
                            module.plugin().is_some_and(|plugin| plugin.schema.is_none())
                        });
                        let is_checked = cx.shape(row, &[]).first().is_some()
                            && (boot.config.is_some() || matches!(state, State::Active));
                        known(is_checked).filter(|_| !has_none)
                    }
                    (Stage::Active, state) => known(matches!(state, State::Active)),
                    _ => known(true),
                }
            }
        }
    }
}
