//! A plugin's `ctx`, and the record of what is done with it.

use std::rc::Rc;

use super::Machine;
use super::builtins::{below, is_among};
use super::flow::Guarding;
use super::hurry::Hurry;
use super::lists::Items;
use super::registrations::{OF_AGENT, Registering, is_registry};
use super::scopes::Slot;
use super::value::{Shape, Val, nth};
use crate::js::syntax::Name;
use crate::js::{Condition, Data, Effects, Fact, Facts, Plugin, Term, Throw, Types};

/// The members that every `ctx` has, or that the timer adds, other than those that are modelled as methods.
pub const OWN_MEMBERS: &str = "fiber runtime logger events registry reflect root baseUrl constructor on once emit \
    parallel serial bail waterfall set accessor mixin provide inject plugin effect isolate extend intercept setTimeout \
    setInterval timeout interval throttle debounce then prototype toString";

/// The hidden field in which a service keeps its name.
const SERVICE_NAME: &str = "@@service";

#[derive(Clone, Default)]
pub struct Context {
    /// Whether it may have members that the plugin did not inject.
    derived: bool,
    /// The services that stay private if they are provided through it.
    isolated: Vec<Name>,
    /// Whether what is registered through it is for one agent alone.
    is_agents: bool,
}

impl Context {
    pub fn of_agent() -> Self {
        Self { derived: true, isolated: Vec::new(), is_agents: true }
    }
}

#[derive(Default)]
pub struct Record {
    pub effects: Effects,
    /// The services that the plugin injects, if all are known.
    pub injects: Option<Vec<String>>,
    pub has_schema: bool,
    /// Above zero where an error does not fail the row.
    pub quiet: usize,
    /// Whether other code may have run since the start, and changed what this code sees.
    pub has_waited: bool,
    /// Whether the plugin has written to its config, so that tests of the config may mislead.
    pub changed_config: bool,
    /// Whether a callback is being read that nothing shows to be called at the start.
    pub is_in_callback: bool,
    pub hurry: Hurry,
    pub registering: Registering,
}

impl Machine<'_> {
    pub(super) fn context_member(&mut self, context: &Rc<Context>, key: &str) -> Val {
        let this = Val::Context(context.clone());
        match key {
            _ if self.launch.is_some() => self.row_context_member(key),
            "get" | "provide" | "inject" | "plugin" | "effect" | "isolate" | "extend" | "intercept" => {
                Val::method(this, key)
            }
            "reflect" | "registry" | "root" => {
                Val::Context(Rc::new(Context { derived: true, ..Context::clone(context) }))
            }
            "then" => Val::UNDEFINED,
            _ if is_among(OWN_MEMBERS, key) || key.starts_with(['@', '_']) => Val::Service(below("ctx", key)),
            _ if context.is_agents => Val::Service(format!("{OF_AGENT}{key}").into()),
            _ if context.derived => Val::Service(key.into()),
            _ => {
                self.require_injected(key);
                Val::Service(key.into())
            }
        }
    }

    fn require_injected(&mut self, name: &str) {
        let is_own = self.record.effects.provides.values().any(|it| it.literal().is_none_or(|it| it == name));
        if !is_own && self.record.injects.as_ref().is_some_and(|injects| !injects.iter().any(|it| it == name))
        {
            let message = format!("cannot get property \"{name}\" without inject");
            self.may_fail(&Term::Injected(name.into()).negated(), "Error", &message);
        }
    }

    /// A plugin without a schema gets its config as written, which may be nothing.
    pub(super) fn missing_setting(
        &mut self,
        term: &Term,
        is_nullish: &Term,
        message: impl FnOnce() -> String,
    ) {
        if term.setting().is_some() && !self.record.has_schema {
            self.may_fail(is_nullish, "TypeError", &message());
        } else {
            self.hazard();
        }
    }

    fn may_fail(&mut self, test: &Term, kind: &str, message: &str) {
        self.when(test, &mut |this| _ = this.throw_error(kind, message));
    }

    pub(super) fn context_method(&mut self, context: &Rc<Context>, name: &str, arguments: &[Val]) -> Val {
        let (first, this) = (nth(arguments, 0), Val::Context(context.clone()));
        match name {
            _ if self.launch.is_some() => return self.row_service(first),
            "get" => {
                let Some(name) = first.text() else {
                    return Val::unknown(Types::ANY, self.located("it reads a service"));
                };
                // No agent is made without these two.
                let injected = self.record.injects.iter().flatten().any(|it| it == name)
                    || (context.is_agents && matches!(name, "tools" | "systemPrompt"));
                let test = if injected { true.into() } else { Term::Present(name.into()) };
                let prefix = if context.is_agents { OF_AGENT } else { "" };
                return Val::either(&test, Val::Service(format!("{prefix}{name}").into()), Val::UNDEFINED);
            }
            "provide" => self.provide(&this, first, nth(arguments, 2)),
            "effect" => _ = self.call(first, &Val::UNDEFINED, &[]),
            "inject" => {
                return self.wait_for(first, &this, &mut |me| {
                    me.call(nth(arguments, 1), &Val::UNDEFINED, std::slice::from_ref(&this))
                });
            }
            "plugin" => {
                return self.each(first, &mut |me, plugin| me.start_child(plugin, &this, nth(arguments, 1)));
            }
            _ => {
                let mut derived = Context { derived: true, ..Context::clone(context) };
                derived.isolated.extend(first.key().filter(|_| name == "isolate"));
                return Val::Context(Rc::new(derived));
            }
        }
        Val::Service("ctx.dispose".into())
    }

    /// Reads code that runs once the services in `inject` are there, and gives its fiber.
    pub(super) fn wait_for(
        &mut self,
        inject: &Val,
        context: &Val,
        read: &mut dyn FnMut(&mut Self) -> Val,
    ) -> Val {
        let names = self.service_names(inject);
        self.detached(|this| {
            let doubtful = names.rest.iter().map(|rest| (rest, true.into()));
            for (name, when) in names.known.iter().map(|it| (&it.value, it.when.clone())).chain(doubtful) {
                let name = this.term(name);
                let name = if when.truthy() == Some(true) { name } else { when.choose(name, true.into()) };
                this.note(name.clone(), |effects| &mut effects.nested_injects);
                let test = name
                    .literal()
                    .map_or_else(|| this.doubt("it waits for a service"), |it| Term::Present(it.into()));
                this.assume(&test, Guarding::Waits(name));
            }
            read(this)
        });
        let fiber = self.object([("ctx", context.clone())]);
        self.objects[fiber].prototype = Some(Val::Service("ctx.fiber".into()));
        Val::Object(fiber)
    }

    /// The names in an `inject`: a list, or the keys of an object.
    pub(super) fn service_names(&mut self, inject: &Val) -> Items {
        let names = self.each(inject, &mut |this, inject| match this.shape(inject) {
            Some(Shape::List(_)) => inject.clone(),
            _ if this.truth(inject).truthy() == Some(false) => this.list(Vec::new()),
            // Cordis takes the keys of a text too.
            _ if let Some(text) = inject.text() => {
                this.list((0..text.encode_utf16().count()).map(|at| at.to_string().as_str().into()).collect())
            }
            None => inject.clone(),
            Some(_) => this.builtin("Object.keys", std::slice::from_ref(inject)),
        });
        self.items(&names)
    }

    /// The constructor of Cordis's `Service`.
    pub(super) fn start_service(&mut self, id: usize, arguments: &[Val]) -> Val {
        let (this, context) = (Val::Object(id), nth(arguments, 0));
        let name = match nth(arguments, 1) {
            name if name.is_undefined() => {
                let class = self.get(&this, "constructor");
                self.get(&class, "provide")
            }
            name => name.clone(),
        };
        for (key, value) in [("ctx", context), ("name", &name), (SERVICE_NAME, &name)] {
            self.define(id, &key.into(), Slot::Value(value.clone()));
        }
        let check = self.get(&this, "@@check");
        self.each(context, &mut |this, context| {
            this.provide(context, &name, &check);
            Val::UNDEFINED
        })
    }

    fn provide(&mut self, context: &Val, name: &Val, check: &Val) {
        let name = self.term(name);
        let test = match context {
            Val::Context(it) if it.isolated.iter().any(|it| Some(&**it) == name.literal()) => return,
            Val::Context(_) if self.shape(check).is_none() => true.into(),
            Val::Context(_) => self.doubt("the service decides for itself when it is ready"),
            _ => self.doubt("it is provided through a `ctx` that is not known"),
        };
        if let Some(unknown) = name.first_opaque() {
            let reason = self.located(&format!("the name of a service is not known: {}", unknown.reason));
            return self.record.effects.provides.open(&reason);
        }
        self.when(&test, &mut |this| this.note(name.clone(), |effects| &mut effects.provides));
    }

    /// A value that is not known may be a `ctx` all the same.
    pub(super) fn method_of_unknown(&mut self, receiver: &Term, name: &str, arguments: &[Val]) {
        match (name, nth(arguments, 0)) {
            ("provide", service) if service.text().is_some() => {
                self.provide(&receiver.clone().into(), service, &Val::UNDEFINED)
            }
            ("plugin", Val::Object(_)) => {
                let reason = self.located("a plugin is started through a `ctx` that is not known");
                self.record.effects.open(&reason);
            }
            _ => {}
        }
    }

    /// The registry that a service calls when it registers with itself.
    pub(super) fn own_registry(&mut self, object: &Val, key: &str) -> Option<Val> {
        let Val::Object(id) = object else { return None };
        let Slot::Value(name) = self.objects[*id].fields.get(SERVICE_NAME)? else { return None };
        let path = below(name.text()?, key);
        is_registry(&path).then_some(Val::Service(path))
    }

    pub(super) fn service_call(&mut self, path: &str, arguments: &[Val]) -> Val {
        if let Some(result) = self.registry_call(path, arguments) {
            return result;
        }
        self.hazard();
        arguments.iter().for_each(|argument| self.hand_over(argument, false));
        match path {
            // Calling a method on the result reaches no other code than the service's.
            "ctx.logger" => Val::Service(below(path, "named")),
            _ => Val::unknown(
                Types::ANY,
                self.located(&format!("it calls `ctx.{}`", path.trim_start_matches("ctx."))),
            ),
        }
    }

    pub(super) fn note<T>(&mut self, value: T, list: fn(&mut Effects) -> &mut Facts<T>) {
        if self.flow.ended.is_none() {
            let fact = Fact { value, place: self.place(), when: self.conditions() };
            list(&mut self.record.effects).known.push(fact);
        }
    }

    /// The name and the message of what is thrown.
    pub(super) fn error_parts(&mut self, thrown: &Val) -> (Name, Term) {
        let Val::Object(_) = thrown else { return ("".into(), self.term(thrown)) };
        let (name, message) = (self.get(thrown, "name"), self.get(thrown, "message"));
        (name.text().unwrap_or_default().into(), self.term(&message))
    }

    /// Notes an error that nothing catches, if a config and a launch can tell whether it is thrown.
    pub(super) fn note_throw(&mut self, thrown: &Val) {
        let when = self.conditions();
        if self.launch.is_some() {
            let reason = when.last().map(|(Condition::Test(it) | Condition::Service(it))| self.reason(it));
            return self.may_throw(|| reason.as_deref().unwrap_or("it throws").into());
        }
        let (name, message) = self.error_parts(thrown);
        let fact = Fact { value: Throw { name, message }, place: self.place(), when };
        self.keep_throw(fact);
    }

    fn keep_throw(&mut self, fact: Fact<Throw>) {
        let Record { effects, quiet, has_waited, changed_config, .. } = &mut self.record;
        let is_sure = fact.may_be_settled() && !*changed_config && !(*has_waited && fact.when.is_empty());
        if *quiet == 0 && is_sure && !effects.throws.iter().any(|earlier| earlier.when == fact.when) {
            effects.throws.push(fact);
        }
    }

    /// Does what a function or a class of the installation does when it is given `ctx` and a config.
    pub(super) fn replay(&mut self, summary: &Plugin, arguments: &[Val]) -> Val {
        let config = self.term(nth(arguments, 1));
        let here = self.conditions();
        let conditions = |when: &[Condition]| {
            let moved = when.iter().map(|condition| match condition {
                Condition::Service(name) => Condition::Service(name.with_config(&config)),
                Condition::Test(test) => Condition::Test(test.with_config(&config)),
            });
            here.iter().cloned().chain(moved).collect::<Vec<_>>()
        };
        fn merge<T>(ours: &mut Facts<T>, theirs: &Facts<T>, moved: impl Fn(&Fact<T>) -> (T, Vec<Condition>)) {
            for fact in &theirs.known {
                let (value, when) = moved(fact);
                ours.known.push(Fact { value, place: fact.place.clone(), when });
            }
            theirs.more.as_deref().inspect(|reason| ours.open(reason));
        }
        let (ours, theirs) = (&mut self.record.effects, &summary.effects);
        let name = |fact: &Fact<Term>| (fact.value.with_config(&config), conditions(&fact.when));
        merge(&mut ours.provides, &theirs.provides, name);
        merge(&mut ours.nested_injects, &theirs.nested_injects, name);
        merge(&mut ours.registers, &theirs.registers, |fact| {
            (fact.value.with_config(&config), conditions(&fact.when))
        });
        ours.more_for_agents = ours.more_for_agents.take().or_else(|| theirs.more_for_agents.clone());
        arguments.iter().for_each(|argument| self.hand_over(argument, false));
        self.hazard();
        Data::unknown(Types::ANY, self.located("it comes from a package of DSH")).into()
    }
}
