//! Agents come, change their preset, and go.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::creation::{Call, Creation};
use super::process::{Agent, Process};
use super::{Course, Fault, Joins, Refusal, Request};
use crate::inspect::Session;
use crate::js::Registry;

/// The answer to a call that creates an agent, or switches its preset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Called {
    pub outcome: Answered,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(flatten)]
    pub course: Option<Course>,
    /// What a second creation with the same id would give.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub same_id_again: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answered {
    Created,
    Switched,
    Refused,
    Unknown,
}

impl Answered {
    pub fn word(self) -> &'static str {
        ["created", "switched", "refused", "unknown"][self as usize]
    }
}

impl From<Refusal> for Called {
    fn from(Refusal { code, message }: Refusal) -> Self {
        Self { outcome: Answered::Refused, code, message: Some(message), course: None, same_id_again: None }
    }
}

impl Process {
    fn agent(&self, name: &str) -> Result<usize, Refusal> {
        self.agents
            .iter()
            .position(|agent| agent.name == name)
            .ok_or(format!("no agent `{name}` is live").into())
    }

    /// `stored` are the ids of the sessions on disk.
    pub fn create(
        &mut self,
        session: &Session,
        request: &Request,
        stored: &mut BTreeSet<String>,
    ) -> Result<Called, Refusal> {
        let mut agent = Agent {
            name: request.agent.clone(),
            preset: None,
            generation: None,
            remains: None,
            given: Vec::new(),
        };
        match &request.joins {
            Joins::Parent(parent) => {
                let held = self.presets.held(&self.agents[self.agent(parent)?]);
                (agent.preset, agent.generation) = held.map(|it| (it.preset.clone(), it.number)).unzip();
            }
            Joins::Preset(id) if self.host.boot.provider_of("agentPresets").is_some() => {
                agent.preset = Some(self.resolve(session, id.as_deref())?)
            }
            _ => {}
        }
        let factory = self.host.layer().made(Registry::AgentFactory).next().map(|it| it.doubt());
        let call = Call {
            agent: &request.agent,
            fault: request.fault,
            has_factory: factory.is_some(),
            is_id_taken: stored.contains(&request.agent) || self.agent(&request.agent).is_ok(),
            awaits_listeners: session.release.rules.awaits_announcement,
        };
        let mut doubt = factory.flatten();
        let creation = Creation::run(&call, || {
            let Some(id) = &agent.preset else { return Ok("it joins no preset".into()) };
            if agent.generation.is_none() {
                let generation = self.join(session, id)?;
                agent.generation = Some(generation.number);
                doubt = doubt.take().or(generation.mounted.doubt().map(str::to_owned));
            }
            Ok(format!("it joins generation {} of `{id}`", agent.generation.unwrap_or_default()))
        });
        if creation.is_stored && self.host.boot.provider_of("sessionPersistence").is_some() {
            stored.insert(agent.name.clone());
        }
        agent.given = self.gifts(&agent);
        self.agents.extend(creation.course.agent_listed.then_some(agent));
        if creation.struck == Some(Fault::FactoryUnload) && call.has_factory {
            self.restart_factory(session);
        }
        let is_taken = stored.contains(&request.agent) || self.agent(&request.agent).is_ok();
        let again =
            if is_taken { format!("session \"{}\" already exists", request.agent) } else { "created".into() };
        let called = self.answer(Answered::Created, creation.result, doubt);
        let is_listed = self.agent(&request.agent).is_ok();
        let course = Course { agent_listed: is_listed, session_listed: is_listed, ..creation.course };
        Ok(Called { course: Some(course), same_id_again: call.has_factory.then_some(again), ..called })
    }

    /// Before its first turn, an agent may take another preset. If that fails, it keeps the one it has.
    pub fn switch(&mut self, session: &Session, name: &str, preset: &str) -> Result<Called, Refusal> {
        let at = self.agent(name)?;
        self.host.boot.provider_of("agentPresets").ok_or("the profile has no presets".to_owned())?;
        let id = self.resolve(session, Some(preset))?;
        let generation = self.join(session, &id)?;
        let (number, doubt) = (generation.number, generation.mounted.doubt().map(str::to_owned));
        (self.agents[at].preset, self.agents[at].generation) = (Some(id), Some(number));
        self.release(session);
        Ok(self.answer(Answered::Switched, Ok(()), doubt))
    }

    pub fn dispose(&mut self, session: &Session, name: &str) -> Result<(), Refusal> {
        self.agents.remove(self.agent(name)?);
        self.release(session);
        Ok(())
    }

    fn answer(&mut self, success: Answered, result: Result<(), Refusal>, doubt: Option<String>) -> Called {
        let outcome = match result {
            Err(refusal) => return refusal.into(),
            Ok(()) if doubt.is_some() => Answered::Unknown,
            Ok(()) => success,
        };
        self.doubt = self.doubt.take().or(doubt.clone());
        Called { outcome, code: None, message: doubt, course: None, same_id_again: None }
    }
}
