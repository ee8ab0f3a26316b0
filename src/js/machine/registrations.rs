//! What a plugin enters in DSH's registries: for its whole scope, or for each agent as that is announced.

use std::rc::Rc;

use super::Machine;
use super::cordis::Context;
use super::flow::Guard;
use super::value::{Shape, Val, nth};
use crate::js::{Data, Detail, Registration, Registry, Term, Types};
use crate::limits;

/// Each service method that takes a name, and the field of its argument that holds the name.
const REGISTRIES: [(&str, Registry, &str); 16] = [
    ("agents.setFactory", Registry::AgentFactory, ""),
    ("tools.register", Registry::Tool, "name"),
    ("tools.presentAs", Registry::Presentation, ""),
    ("tools.restrict", Registry::Restriction, ""),
    ("systemPrompt.section", Registry::Section, "name"),
    ("commands.register", Registry::Command, "name"),
    ("webServer.register", Registry::ExactRoute, "path"),
    ("webServer.registerUpgrade", Registry::UpgradeRoute, "path"),
    ("webServer.registerFallback", Registry::FallbackRoute, ""),
    ("skills.register", Registry::Skill, "name"),
    ("skills.registerProvider", Registry::SkillProvider, "name"),
    ("subagents.registerProvider", Registry::SubagentProvider, "name"),
    ("llm.registerAdapter", Registry::ModelProvider, ""),
    ("web.registerSearchProvider", Registry::SearchProvider, "id"),
    ("web.registerFetchProvider", Registry::FetchProvider, "id"),
    ("terminals.registerBackend", Registry::TerminalBackend, "type"),
];

/// Starts the path of a service that is reached through an agent's own `ctx`.
pub const OF_AGENT: &str = "agent.ctx.";

/// The rank of a skill that is registered in code.
const RUNTIME_RANK: usize = 250;

#[derive(Default)]
pub struct Registering {
    /// The listeners for `agent/created`, each with what holds where it is added.
    listeners: Vec<(Val, Vec<Guard>)>,
    /// While a section's text is read: whether the agent sees every tool, and the first that is asked for.
    tools: Option<(bool, Option<Term>)>,
}

pub fn is_registry(path: &str) -> bool {
    REGISTRIES.iter().any(|(method, ..)| *method == path)
}

impl Machine<'_> {
    /// Notes what a call of a service's method registers. Gives its result, where that is modelled.
    pub(super) fn registry_call(&mut self, path: &str, arguments: &[Val]) -> Option<Val> {
        let (first, method) = (nth(arguments, 0), path.trim_start_matches(OF_AGENT));
        if let Some((_, registry, key)) = REGISTRIES.iter().find(|(known, ..)| *known == method) {
            self.registered_at.extend(self.source.as_ref().map(|source| (source.path.clone(), self.at)));
            let shared = Vec::from_iter((method != path).then(|| (Detail::PerAgent, true.into())));
            self.detached(|this| {
                this.each(first, &mut |this, it| this.register(*registry, key, it, &shared))
            });
        }
        match (method, first.text()) {
            ("systemPrompt.getSectionOrder", Some(name)) => {
                return Some(Term::SectionOrder(name.into()).into());
            }
            ("ctx.on", Some("agent/created")) => {
                self.record.registering.listeners.push((nth(arguments, 1).clone(), self.flow.guards.clone()))
            }
            ("tools.get", _) => {
                let name = self.term(first);
                let (is_seen, asked) = self.record.registering.tools.as_mut()?;
                asked.get_or_insert(name);
                return Some(if *is_seen { self.make(Shape::Plain) } else { Val::UNDEFINED });
            }
            _ => {}
        }
        None
    }

    fn register(&mut self, registry: Registry, key: &str, subject: &Val, shared: &[(Detail, Term)]) -> Val {
        let note = |this: &mut Self, registry, name: &Val, own: Vec<(Detail, Term)>| {
            let (name, details) = (this.term(name), [shared, &own].concat());
            this.note(Registration { registry, name, details }, |effects| &mut effects.registers);
        };
        match registry {
            Registry::FallbackRoute | Registry::AgentFactory => note(self, registry, &"".into(), Vec::new()),
            Registry::Presentation => note(self, registry, subject, Vec::new()),
            Registry::Restriction => {
                let details = self.details(subject, [(Detail::Allow, "allow"), (Detail::Deny, "deny")]);
                note(self, registry, &"".into(), details)
            }
            Registry::ModelProvider => {
                let names = self.items(subject);
                self.visit(&names, &mut |this, name, _| note(this, registry, name, Vec::new()));
            }
            Registry::Section => {
                let mut details =
                    self.details(subject, [(Detail::Order, "order"), (Detail::Complete, "complete")]);
                details.extend(self.emptiness(subject));
                let name = self.get(subject, key);
                note(self, registry, &name, details);
            }
            Registry::Skill => {
                let (name, mut details) = (self.get(subject, key), self.skill_details(subject));
                details.insert(0, (Detail::Rank, Data::Number(RUNTIME_RANK as f64).into()));
                note(self, registry, &name, details);
            }
            Registry::SkillProvider => {
                let provider = match self.shape(subject) {
                    Some(Shape::Function(_)) => {
                        self.call(subject, &Val::UNDEFINED, &[Val::Service("skills.control".into())])
                    }
                    _ => subject.clone(),
                };
                let (name, skills) = (self.get(&provider, key), self.listed_skills(&provider));
                note(self, registry, &name, vec![(Detail::Listed, skills.is_some().into())]);
                for skill in skills.unwrap_or_default() {
                    let (name, details) = (self.get(&skill, key), self.skill_details(&skill));
                    note(self, Registry::Skill, &name, details);
                }
            }
            Registry::ExactRoute => {
                let (kind, path) = (self.get(subject, "kind"), self.get(subject, key));
                self.branch(&self.is_same(&kind, &"exact".into()), &mut |this, exact| {
                    note(this, if exact { registry } else { Registry::PrefixRoute }, &path, Vec::new());
                    Val::UNDEFINED
                });
            }
            _ => {
                let name = self.get(subject, key);
                note(self, registry, &name, Vec::new());
            }
        }
        Val::UNDEFINED
    }

    fn details<const N: usize>(&mut self, subject: &Val, keys: [(Detail, &str); N]) -> Vec<(Detail, Term)> {
        let mut read = |(detail, key)| {
            let value = self.get(subject, key);
            (!value.is_undefined()).then(|| (detail, self.term(&value)))
        };
        keys.into_iter().filter_map(&mut read).collect()
    }

    fn skill_details(&mut self, skill: &Val) -> Vec<(Detail, Term)> {
        let keys = [(Detail::Rank, "rank"), (Detail::Source, "source"), (Detail::Provider, "provider")];
        let (mut details, base) = (self.details(skill, keys), self.get(skill, "resourceBase"));
        if self.shape(&base).is_some() {
            details.extend(self.details(&base, [(Detail::Folder, "path")]));
        }
        details
    }

    /// Reads a call that DSH makes later, for its result alone.
    fn peek(&mut self, read: impl FnOnce(&mut Self) -> Val) -> Option<Val> {
        let effects = std::mem::take(&mut self.record.effects);
        let (has_waited, was_in_callback) = (self.record.has_waited, self.record.is_in_callback);
        self.record.is_in_callback = true;
        let value = self.within(limits::JS_CALLBACK_STEPS, |this| this.detached(read)).flatten();
        (self.record.effects, self.record.has_waited) = (effects, has_waited);
        self.record.is_in_callback = was_in_callback;
        value
    }

    /// A provider's skills, if its code spells them out. An empty list is one that other code fills.
    fn listed_skills(&mut self, provider: &Val) -> Option<Vec<Val>> {
        let options = Val::unknown(Types::OBJECT, "it depends on the session");
        let list = self.peek(|this| {
            let promise = this.call_method(provider, "list", &[options]);
            this.resolved(&promise)
        })?;
        let Shape::List(items) = self.shape(&list)? else { return None };
        items.exact().filter(|all| !all.is_empty())
    }

    /// Whether a section has no text, and the tool without which it has none.
    fn emptiness(&mut self, section: &Val) -> Vec<(Detail, Term)> {
        let text = self.get(section, "text");
        let Some(Shape::Function(closure)) = self.shape(&text) else {
            return vec![(Detail::Empty, self.truth(&text).negated())];
        };
        let unknown = Term::opaque(Types::BOOL, self.located("its text is computed for each request"));
        // What the function reads may change while DSH runs. For DSH's own, the tests show that it does not.
        if !closure.function.mentions.is_empty() && !self.reads_catalog() {
            return vec![(Detail::Empty, unknown)];
        }
        let mut read = |is_seen: bool| {
            let fields = ["agent", "scope"].map(|key| (key, Val::unknown(Types::OBJECT, "it is the agent")));
            let context = Val::Object(self.object(fields));
            self.record.registering.tools = Some((is_seen, None));
            let value = self.peek(|this| this.call(&text, &Val::UNDEFINED, &[context]));
            let is_empty = value.map_or(unknown.clone(), |value| self.truth(&value).negated());
            (is_empty, self.record.registering.tools.take().and_then(|(_, asked)| asked))
        };
        match [true, false].map(&mut read) {
            [(is_empty, None), _] => vec![(Detail::Empty, is_empty)],
            [(is_empty, Some(tool)), (without, _)] if without.truthy() == Some(true) => {
                vec![(Detail::Empty, is_empty), (Detail::ShownWith, tool)]
            }
            _ => vec![(Detail::Empty, unknown)],
        }
    }

    /// Tells the plugin's listeners of one agent. Only what they register is kept.
    pub(super) fn announce_agent(&mut self) {
        let listeners = std::mem::take(&mut self.record.registering.listeners);
        if self.reads_catalog() && self.unread_registration().is_none() {
            return;
        }
        let before = self.record.effects.clone();
        for (listener, guards) in listeners {
            (self.flow, self.record.hurry) = Default::default();
            self.flow.guards = guards;
            let agent = self.object([("ctx", Val::Context(Rc::new(Context::of_agent())))]);
            self.open(agent, "it depends on the agent");
            let event = Val::Object(self.object([("agent", Val::Object(agent))]));
            self.within(limits::JS_VALUE_STEPS, |this| {
                this.detached(|this| this.call(&listener, &Val::UNDEFINED, &[event]))
            });
        }
        let after = std::mem::replace(&mut self.record.effects, before);
        self.record.effects.registers.known = after.registers.known;
    }

    /// Why the plugin may give agents more than was noted: its files register somewhere that was not reached.
    pub(super) fn unread_registration(&self) -> Option<String> {
        let first = self.sources.first()?;
        let package =
            |path: &str| path.rfind("/node_modules/").map(|at| path[at..].split('/').take(4).collect());
        let own: Option<String> = package(&first.path);
        // In a catalog, the packages that a plugin imports are read along with it.
        let sources = self.sources.iter().filter(|it| !self.reads_catalog() || package(&it.path) == own);
        sources.into_iter().find_map(|source| {
            let is_unread = |at: &&u32| !self.registered_at.contains(&(source.path.clone(), **at));
            let place = source.place(*source.program.registrations.iter().find(is_unread)?);
            let file = crate::files::path::name(&place.file);
            Some(format!("it may register more while it runs ({file}:{})", place.line))
        })
    }
}
