//! What a save does that DSH does not report.

use serde::{Deserialize, Serialize};

use super::mounted::Shape;
use super::process::Process;
use super::world::World;
use super::{Frame, Reloaded};
use crate::boot::Outcome;
use crate::explain::listed;
use crate::inspect::Session;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trap {
    /// Stable: scripts match on it.
    pub kind: String,
    pub message: String,
}

impl World {
    pub fn traps(&self, session: &Session, before: &Self, file: &str, frame: &Frame) -> Vec<Trap> {
        let mut traps = Vec::new();
        let mut warn = |kind: &str, message: String| traps.push(Trap { kind: kind.into(), message });
        if matches!(self.next.boot.outcome, Outcome::Failed(_)) {
            let still = if self.process.is_some() { "DSH runs on, but its" } else { "the" };
            warn("stops-next-boot", format!("{still} next start fails: {}", self.halt(session)));
        }
        let (Some(now), Some(was)) = (&self.process, &before.process) else { return traps };
        let is_success = frame.reload.as_ref().is_some_and(|reload| reload.outcome == Reloaded::Applied);
        let lead = if is_success { "the reload reports success, but " } else { "" };
        for (key, runs) in now.stale.iter().filter(|(key, _)| frame.sides.iter().any(|it| it.row == **key)) {
            let Some(&row) = now.host.rows.get(key) else { continue };
            let declared = Shape::of(&now.host.composition, row);
            if let Some(why) = &now.host.boot.rows[row].refusal {
                warn(
                    "old-config",
                    format!(
                        "{lead}`{key}` keeps running on its earlier config, and fails when it next starts: {why}"
                    ),
                );
            }
            if (&declared.name, &declared.inject) != (&runs.name, &runs.inject) {
                let what = if declared.name == runs.name { "`inject`" } else { "module" };
                warn(
                    "old-module",
                    format!(
                        "{lead}`{key}` keeps its earlier {what} until it is switched off and on, or DSH restarts"
                    ),
                );
            }
        }
        if self.is_outdated(file) {
            let until = match now.replaceable(session, &self.disk).iter().any(|code| code == file)
                && now.watch.off.is_none()
            {
                true => "a patch file is saved with a change",
                false => "it restarts",
            };
            warn(
                "read-once",
                format!(
                    "DSH goes on with what it has read of `{}` until {until}",
                    session.launch.name_of(file)
                ),
            );
        }
        if was.factory().is_some() && now.factory() != was.factory() {
            let what = if now.factory().is_some() { "restarts" } else { "stops" };
            warn("ends-agents", format!("the agent loop {what}, which ends every live agent{}", names(was)));
        } else if let Some(loss) = loss(now, was) {
            warn(loss.0, loss.1.into());
        }
        let is_newly_broken =
            |id: &&String| now.broken(session, id).is_some() && was.broken(session, id).is_none();
        for id in now.presets.declared.keys().filter(is_newly_broken) {
            let problem = now.broken(session, id).unwrap_or_default();
            warn("breaks-preset", format!("{lead}no new agent can use the preset `{id}`: {problem}"));
        }
        traps
    }
}

fn names(process: &Process) -> String {
    let names: Vec<_> = process.agents.iter().map(|agent| &agent.name).collect();
    if names.is_empty() { String::new() } else { format!(": {}", listed(&names)) }
}

/// What agents lose although their loop runs on.
fn loss(now: &Process, was: &Process) -> Option<(&'static str, &'static str)> {
    let restarts =
        |service| was.host.load_of(service) != 0 && now.host.load_of(service) != was.host.load_of(service);
    if restarts("agentPresets") {
        return Some((
            "strips-agents",
            "the preset registry restarts, and every live agent is left with only the host's tools",
        ));
    }
    restarts("sessionController").then_some((
        "ends-agents",
        "the session controller restarts, which ends the agents that the web app has made",
    ))
}
