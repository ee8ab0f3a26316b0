//! What a module's code says about the plugin in it. Plain data, which the catalog and the CLI's cache store.

use std::borrow::Cow;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Data, Given, Schema, Term};

/// What happens when a row names a module.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModuleFacts {
    /// The file that is imported. `None` if the name leads to none, or if that is unknown.
    pub file: Option<String>,
    /// The package that the name asks for, or the nearest one above the file.
    pub package: Option<PackageFacts>,
    pub loading: Loading,
    /// Read even if the module does not load.
    pub export: Exported,
    /// The packages that the module and its package's files import statically, each specifier once.
    pub imports: Vec<Import>,
    /// The files outside DSH that Node loads for it, and keeps whatever is saved later.
    pub code: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackageFacts {
    pub name: Option<String>,
    pub version: Option<String>,
    /// Where its `package.json` is.
    pub folder: String,
    /// Whether it is part of DSH, and so was read from the catalog.
    pub shipped: bool,
    /// Whether it also has code for the browser (`dsh.client`), which is not checked.
    pub browser_half: bool,
}

/// Whether a module and its static imports load. A throw at the top level of a file is not looked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Loading {
    Loads,
    Fails(Failure),
    Unknown(String),
}

/// Why an import surely fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    /// The specifier, or the export, that is at fault.
    pub subject: String,
    /// In Node's words, except for a syntax error.
    pub message: String,
    /// The import or the syntax error. `None` if the row's own `name` is at fault.
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FailureKind {
    MissingPackage,
    MissingFile,
    /// The package's `exports` or `imports` does not list the subpath.
    NotExported,
    MissingExport,
    Syntax,
    /// Node does not load such a file: a folder, an unknown extension, TypeScript under `node_modules`.
    Unsupported,
}

/// One static import of a package.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Import {
    pub specifier: String,
    pub place: Place,
    /// The file that it leads to. `None` if the catalog answers for it, or if it was not resolved.
    pub file: Option<String>,
}

/// What DSH's loader finds in a module: its default export if it has one, and else the module itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exported {
    Plugin(Box<Plugin>),
    /// Neither a function nor an object with `apply`.
    NoPlugin,
    Unknown(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plugin {
    /// What Cordis calls it in messages.
    pub name: Option<String>,
    pub place: Place,
    /// The services that hold the row back. None of these has conditions.
    pub inject: Facts<String>,
    /// Its `Config`. `None` if it surely has none.
    pub schema: Option<Schema>,
    /// Named exports such as `inject` and `Config` that the loader ignores because there is a default export.
    pub ignored_exports: Vec<String>,
    pub effects: Effects,
}

/// What a plugin does when it starts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effects {
    /// The services that it provides, if it starts without throwing.
    pub provides: Facts<Term>,
    /// The services that a `ctx.inject(…)` or a child plugin waits for. They do not hold the row back.
    pub nested_injects: Facts<Term>,
    /// Its tools, prompt sections, routes, commands and providers.
    pub registers: Facts<Registration>,
    /// The errors that a config or a launch can be seen to cause, in the order of the code. A plugin can also
    /// throw for reasons that no file shows.
    pub throws: Vec<Fact<Throw>>,
    /// Why it may give agents more tools, prompt sections or skills than `registers` lists.
    pub more_for_agents: Option<String>,
}

/// A list of facts that knows whether it is whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Facts<T> {
    pub known: Vec<Fact<T>>,
    /// Why there may be more. `None` if the list is complete.
    pub more: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact<T> {
    pub value: T,
    pub place: Place,
    /// It is so when all of these hold.
    pub when: Vec<Condition>,
}

/// A line of a file. In the catalog the file is `<package>/<path in it>`. A stated fact has no file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub file: Rc<str>,
    pub line: u32,
}

/// What must be so for a fact to hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Condition {
    /// A nested `ctx.inject` or a child plugin waits for the service of this name.
    Service(Term),
    /// This is truthy.
    Test(Term),
}

/// A name that a plugin takes in one of DSH's registries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Registration {
    pub registry: Registry,
    /// For a route its path, and empty for the fallback route.
    pub name: Term,
    /// Of two for one detail, the first counts.
    pub details: Vec<(Detail, Term)>,
}

/// What else decides who sees a registration, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Detail {
    /// It is made for each agent, in that agent's own scope.
    PerAgent,
    /// A section's place in the prompt, whether it is the whole prompt, and whether it has no text.
    Order,
    Complete,
    Empty,
    /// The tool without which a section has no text.
    ShownWith,
    /// Several sections share one text. It stands in that of the first, by name, whose tool the agent sees.
    SharesText,
    /// The provider that a skill comes from, or that a subagent tool cannot do without.
    Provider,
    /// A skill's.
    Rank,
    Source,
    Folder,
    /// Whether all of a skill provider's skills are registrations too.
    Listed,
    /// The skill provider reads the folders that its config names.
    ReadsFolders,
    /// A restriction's lists of tools.
    Allow,
    Deny,
}

/// Those that [are exclusive](Registry::is_exclusive) refuse a name that is taken in the same scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Registry {
    Tool,
    Section,
    Command,
    ExactRoute,
    PrefixRoute,
    UpgradeRoute,
    FallbackRoute,
    SkillProvider,
    SubagentProvider,
    ModelProvider,
    SearchProvider,
    FetchProvider,
    McpServer,
    TerminalBackend,
    Skill,
    /// How a scope offers its tools to the model. The name is the mode.
    Presentation,
    /// A filter on the tools that a scope sees. It has no name.
    Restriction,
    /// What builds agents. There is one at most, and it has no name.
    AgentFactory,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Throw {
    /// Such as `TypeError`. Empty if what is thrown is no `Error`.
    pub name: Rc<str>,
    /// It can quote the config, secrets included.
    pub message: Term,
}

/// What a user says of a module whose code cannot be read. It replaces only what is unknown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StatedFacts {
    pub inject: Option<Vec<String>>,
    pub provides: Option<Vec<String>>,
}

impl Registry {
    /// Whether it has a say in which agents there can be, or in what they see.
    pub fn concerns_agents(self) -> bool {
        use Registry::*;
        !self.is_exclusive()
            || matches!(self, Tool | Section | SkillProvider | SubagentProvider | McpServer | AgentFactory)
    }

    pub fn is_exclusive(self) -> bool {
        !matches!(self, Self::Skill | Self::Presentation | Self::Restriction)
    }
}

impl Registration {
    pub fn detail(&self, detail: Detail) -> Option<&Term> {
        self.details.iter().find(|(known, _)| *known == detail).map(|(_, term)| term)
    }

    /// The same registration by a plugin that passes `config` on.
    pub(super) fn with_config(&self, config: &Term) -> Self {
        let details = self.details.iter().map(|(detail, term)| (*detail, term.with_config(config))).collect();
        Self { registry: self.registry, name: self.name.with_config(config), details }
    }
}

impl ModuleFacts {
    /// A module of which nothing is known, for this reason.
    pub fn unknown(reason: &str) -> Self {
        let (loading, export) = (Loading::Unknown(reason.into()), Exported::Unknown(reason.into()));
        Self { file: None, package: None, loading, export, imports: Vec::new(), code: Vec::new() }
    }

    pub fn plugin(&self) -> Option<&Plugin> {
        if let Exported::Plugin(plugin) = &self.export { Some(plugin) } else { None }
    }

    /// These facts with the user's word for what is unknown. To state anything is to state that the module
    /// loads and takes its config.
    pub fn with_stated(&self, stated: &StatedFacts) -> Self {
        let mut facts = self.clone();
        if let Loading::Unknown(_) = facts.loading {
            facts.loading = Loading::Loads;
        }
        if let Exported::Unknown(reason) = &facts.export {
            let mut plugin = Plugin::default();
            plugin.inject.open(reason);
            plugin.effects.open(reason);
            plugin.effects.more_for_agents = Some(reason.clone());
            facts.export = Exported::Plugin(Box::new(plugin));
        }
        if let Exported::Plugin(plugin) = &mut facts.export {
            plugin.schema.take_if(|schema| matches!(schema.kind, super::Kind::Unknown(_)));
            if let Some(names) = &stated.inject {
                plugin.inject.settle(names.iter().cloned());
            }
            if let Some(names) = &stated.provides {
                plugin.effects.provides.settle(names.iter().map(|name| name.as_str().into()));
            }
        }
        facts
    }

    /// These facts once DSH has imported the module and found this `Config`, or none.
    pub fn with_schema(&self, schema: Option<&Schema>) -> Self {
        let is_read = |schema: &Schema| !matches!(schema.kind, super::Kind::Unknown(_));
        let is_known = self.plugin().is_some_and(|plugin| plugin.schema.as_ref().is_none_or(is_read));
        let mut facts = self.with_stated(&StatedFacts::default());
        if let (Exported::Plugin(plugin), false) = (&mut facts.export, is_known) {
            plugin.schema = schema.cloned();
        }
        facts
    }
}

impl<T> Fact<T> {
    /// Whether all of its conditions hold, or why that is unknown.
    pub fn holds(&self, given: Given) -> Result<bool, String> {
        let mut verdict = Ok(true);
        for condition in &self.when {
            let value = match condition {
                Condition::Test(test) => test.value(given),
                Condition::Service(name) => match name.value(given) {
                    Data::Text(name) => given.host.service(&name),
                    other => other,
                },
            };
            match (value.truthy(), value.first_unknown()) {
                (Some(false), _) => return Ok(false),
                (None, Some(unknown)) if verdict.is_ok() => verdict = Err(unknown.reason.to_string()),
                _ => {}
            }
        }
        verdict
    }

    /// The services that it waits for.
    pub fn services(&self) -> impl Iterator<Item = &Term> {
        self.when.iter().filter_map(|it| if let Condition::Service(name) = it { Some(name) } else { None })
    }

    /// Why no config and no launch may be enough to say whether it holds.
    pub fn doubt(&self) -> Option<&str> {
        let mut terms = self.when.iter().map(|(Condition::Service(term) | Condition::Test(term))| term);
        terms.find_map(Term::first_opaque).map(|unknown| &*unknown.reason)
    }

    /// Whether some config and launch may settle all of its conditions.
    pub fn may_be_settled(&self) -> bool {
        // What is said of an item after its loop is said of all items, which no single one settles.
        let is_inside = |(_, list): (&Term, &Term)| self.when.contains(&Condition::Test(list.length()));
        let mut terms = self.when.iter().map(|(Condition::Service(term) | Condition::Test(term))| term);
        terms.all(|term| term.may_be_settled() && term.item().is_none_or(is_inside))
    }
}

impl Fact<Throw> {
    /// The same for each item of the config's list that a loop around it goes through. Otherwise just itself.
    pub fn rounds(&self, given: Given) -> Vec<Cow<'_, Self>> {
        let mut tests = self.when.iter().map(|(Condition::Service(term) | Condition::Test(term))| term);
        let Some((item, Data::List(values))) =
            tests.find_map(Term::item).map(|(item, list)| (item, list.value(given)))
        else {
            return vec![Cow::Borrowed(self)];
        };
        let round = |value: Data| {
            let value = value.into();
            let when = self.when.iter().map(|condition| match condition {
                Condition::Test(test) => Condition::Test(test.replace(item, &value)),
                service => service.clone(),
            });
            let throw = Throw { message: self.value.message.replace(item, &value), ..self.value.clone() };
            Cow::Owned(Self { value: throw, place: self.place.clone(), when: when.collect() })
        };
        values.into_iter().map(round).collect()
    }
}

impl<T> Default for Facts<T> {
    fn default() -> Self {
        Self { known: Vec::new(), more: None }
    }
}

impl<T> Facts<T> {
    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.known.iter().map(|fact| &fact.value)
    }

    /// Notes that there may be more. The first reason stays.
    pub fn open(&mut self, reason: &str) {
        self.more.get_or_insert_with(|| reason.to_owned());
    }

    /// Takes `values` for whatever is in doubt.
    fn settle(&mut self, values: impl Iterator<Item = T>)
    where
        T: PartialEq,
    {
        if self.more.take().is_none() && self.known.iter().all(|fact| fact.doubt().is_none()) {
            return;
        }
        self.known.retain(|fact| fact.doubt().is_none());
        for value in values {
            if self.values().all(|known| *known != value) {
                self.known.push(Fact { value, place: Place::default(), when: Vec::new() });
            }
        }
    }
}

impl Effects {
    /// Notes that every list may have more.
    pub fn open(&mut self, reason: &str) {
        self.nested_injects.open(reason);
        self.provides.open(reason);
        self.registers.open(reason);
    }
}
