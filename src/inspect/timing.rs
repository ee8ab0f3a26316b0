//! When an edit takes hold if it is saved while DSH runs.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::Inspection;
use crate::boot::{Outcome, Watch};
use crate::compose::{Nesting, RowId};
use crate::explain::{Effect, Part, Verdict};
use crate::js::{Kind, Registry};

/// Rows whose settings an agent takes when it is created.
const READ_FOR_SESSIONS: [&str; 3] = ["agent-default-model", "agent-preset-registry", "agent-presets"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TakesHold {
    AtOnce,
    NewSessions,
    Restart,
}

/// What all edits' timing rests on.
pub struct Timing {
    watch: Watch,
    /// The rows whose restart takes the agent loop, or every preset generation, with it.
    vital: HashSet<RowId>,
}

impl TakesHold {
    pub fn words(self, ends_agents: bool) -> String {
        let when = ["at once", "for new sessions", "after a restart"][self as usize];
        format!(
            "takes hold {when}{}",
            if ends_agents { "; live agents end, or lose their preset" } else { "" }
        )
    }
}

impl Inspection<'_> {
    pub(super) fn timing(&self) -> &Timing {
        self.timing.get_or_init(|| {
            let boot = &self.boot;
            let factory = self.context().layer(None).made(Registry::AgentFactory).map(|offer| offer.row);
            let mut next: Vec<_> = factory.chain(boot.provider_of("agentPresets")).collect();
            let mut vital = HashSet::default();
            while let Some(row) = next.pop() {
                if vital.insert(row) {
                    next.extend(
                        boot.rows[row].needs.iter().filter_map(|need| boot.services[need.service].row()),
                    );
                }
            }
            Timing { watch: Watch::of(self.session.loader(), &self.composition, boot), vital }
        })
    }

    /// With whether live agents end or lose their preset. `None` for an edit that has no effect, or may have none.
    pub(super) fn takes_hold(&self, verdict: &Verdict) -> Option<(TakesHold, bool)> {
        let (Timing { watch, vital }, rows) = (self.timing(), &self.composition.rows);
        if verdict.effect != Effect::Effective
            || matches!(self.boot.outcome, Outcome::Failed(_))
            || watch.doubt.is_some()
        {
            return None;
        }
        let (rules, key) = (&self.session.release.rules, verdict.keys.first().map(|key| &**key));
        let row = verdict.row;
        let is_in_preset =
            row.is_some_and(|row| rows[row].preset.is_some() || rows[row].nesting == Nesting::Preset);
        if !watch.covers(&verdict.place.document.path)
            || (rules.reloads_by_row && key == Some("inject") && !is_in_preset)
        {
            return Some((TakesHold::Restart, false));
        }
        let is_default = row.and_then(|row| rows[row].id.as_deref()).is_some_and(|id| {
            READ_FOR_SESSIONS.contains(&id)
                || (id == "permission" && verdict.keys.last().is_some_and(|key| &**key == "defaultPreset"))
        });
        let ends_agents = row.is_some_and(|row| match key {
            Some("config") | None if verdict.part != Part::Row && vital.contains(&row) => {
                self.restarts(row, verdict)
            }
            _ => false,
        });
        Some((
            if is_in_preset || is_default { TakesHold::NewSessions } else { TakesHold::AtOnce },
            ends_agents,
        ))
    }

    /// Whether the edit's `config` differs from the one below it in a field that is not applied in place.
    fn restarts(&self, row: RowId, verdict: &Verdict) -> bool {
        let (tree, object) = (&self.composition.tree, &self.composition.rows[row].object);
        let history = tree.history(object, "config", crate::compose::END);
        let Some((last, earlier)) = history.split_last() else { return false };
        let schema = self.boot.rows[row].module.as_ref().and_then(|module| module.plugin()?.schema.as_ref());
        let schema = schema
            .filter(|it| self.session.release.rules.updates_in_place && matches!(it.kind, Kind::Object(_)));
        tree.place(last).document.path == verdict.place.document.path
            && !crate::js::differ_in_place(earlier.last().map(|it| &it.value), Some(&last.value), schema)
    }
}
