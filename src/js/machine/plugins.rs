//! What a module's exports are to DSH's loader, and how Cordis starts a plugin.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Machine;
use super::classes::INJECTED_METHODS;
use super::cordis::{Context, Record};
use super::flow::Guarding;
use super::value::{Shape, Val};
use crate::js::modules::{ShippedExport, Source};
use crate::js::syntax::{Function, Name, Pattern};
use crate::js::{Effects, Exported, Fact, Facts, Kind, Place, Plugin, Schema, Term, Types};
use crate::limits;

impl Machine<'_> {
    /// The plugin that the loader finds in a module.
    pub fn plugin_in(&mut self, source: &Rc<Source>) -> Exported {
        let module = self.namespace(source);
        let mut plugin = self.default_export(&module);
        let marker = self.get(&plugin, "__esModule");
        if self.truth(&marker).truthy() == Some(true) {
            plugin = self.default_export(&plugin);
        }
        let callback = match self.callback(&plugin) {
            Ok(Some(callback)) => callback,
            Ok(None) => return Exported::NoPlugin,
            Err(reason) => return Exported::Unknown(format!("its export is not known: {reason}")),
        };
        let mut facts = self.summary(&plugin, &callback, false);
        for name in ["inject", "Config", "apply"]
            .into_iter()
            .filter(|name| source.program.exports.contains_key(*name))
        {
            let seen = self.get(&plugin, name);
            let is_ignored = seen.is_undefined() && source.program.exports.contains_key("default");
            facts.ignored_exports.extend(is_ignored.then(|| name.into()));
        }
        Exported::Plugin(Box::new(facts))
    }

    /// What other code needs to know of each of a module's exports. Its `plugin` has been read already.
    pub fn exports_of(
        &mut self,
        source: &Rc<Source>,
        names: BTreeSet<Name>,
        plugin: Option<&Plugin>,
    ) -> Vec<(Name, ShippedExport)> {
        let module = self.namespace(source);
        let loaded = self.default_export(&module);
        let callback = self.callback(&loaded).ok().flatten().unwrap_or(Val::UNDEFINED);
        let mut export = |name: &Name| {
            let value = self.get(&module, name);
            let is_plugin = self.is_same(&value, &callback).truthy() == Some(true);
            match (&value, self.shape(&value)) {
                (Val::Schema(schema), _) => ShippedExport::Schema(schema.clone()),
                (_, Some(Shape::Function(_) | Shape::Class(_)))
                    if let Some(plugin) = plugin.filter(|_| is_plugin) =>
                {
                    ShippedExport::Callable(Rc::new(plugin.clone()))
                }
                (_, Some(Shape::Function(_) | Shape::Class(_))) => {
                    ShippedExport::Callable(Rc::new(self.summary(&value, &value, true)))
                }
                _ => ShippedExport::Data(self.data(&value)),
            }
        };
        names.into_iter().map(|name| (name.clone(), export(&name))).collect()
    }

    fn default_export(&mut self, module: &Val) -> Val {
        let default = self.get(module, "default");
        Val::either(&self.is_nullish(&default), module.clone(), default)
    }

    /// The function or the class that starts a plugin, or why that is unknown.
    fn callback(&mut self, plugin: &Val) -> Result<Option<Val>, Name> {
        let is_function = |this: &Self, value: &Val| match (value, this.outline(value)) {
            (Val::Object(_) | Val::Term(Term::Known(_)), outline) => Ok(outline.types() == Types::FUNCTION),
            (_, outline) => Err(outline.reason()),
        };
        if is_function(self, plugin)? {
            return Ok(Some(plugin.clone()));
        }
        let apply = self.get(plugin, "apply");
        Ok(is_function(self, &apply)?.then_some(apply))
    }

    /// With `as_library`, the callback is what another plugin may call, and only matters if it takes a `ctx`.
    fn summary(&mut self, plugin: &Val, callback: &Val, as_library: bool) -> Plugin {
        let name = self.get(plugin, "name").text().filter(|name| *name != "apply").map(str::to_owned);
        let place = self.place_of(callback);
        let inject = self.inject_of(plugin, &place);
        let schema = self.schema_of(plugin).map(Rc::unwrap_or_clone);
        let injects = (inject.more.is_none() && !as_library).then(|| inject.values().cloned().collect());
        self.record =
            Record { injects, has_schema: schema.is_some(), quiet: as_library.into(), ..Record::default() };
        self.record.hurry.from = Some(self.steps + limits::JS_THOROUGH_STEPS);
        if !as_library || self.takes_context(callback) {
            let context = Val::Context(Context::default().into());
            if !as_library && schema.as_ref().is_some_and(|it| !it.default.is_nullish()) {
                self.assume(&self.is_same(&Term::Config.into(), &Val::UNDEFINED).negated(), Guarding::Given);
                self.assume(&self.is_nullish(&Term::Config.into()).negated(), Guarding::Given);
            }
            if self
                .within(limits::JS_PLUGIN_STEPS, |this| this.start(callback, &context, Term::Config.into()))
                .is_none()
            {
                self.record.effects.open("the code is too long to follow");
            }
        }
        if !as_library {
            self.announce_agent();
            let is_shipped = self.reads_catalog();
            let (unread, effects) = (self.unread_registration(), &mut self.record.effects);
            let unfollowed = effects.registers.more.clone().filter(|_| !is_shipped);
            effects.more_for_agents = effects.more_for_agents.take().or(unread).or(unfollowed);
        }
        self.flow = Default::default();
        let mut effects = std::mem::take(&mut self.record).effects;
        effects.tidy();
        Plugin { name, place, inject, schema, ignored_exports: Vec::new(), effects }
    }

    fn takes_context(&self, callback: &Val) -> bool {
        let says_so = |function: &Function| match function.parameters.first() {
            Some(Pattern::Name(name)) => {
                ["ctx", "Ctx", "context", "Context"].iter().any(|end| name.ends_with(end))
            }
            _ => false,
        };
        match self.shape(callback) {
            Some(Shape::Function(closure)) => says_so(&closure.function),
            Some(Shape::Class(it)) => {
                it.class.constructor.as_deref().map_or(it.class.base.is_some(), says_so)
            }
            _ => false,
        }
    }

    fn place_of(&self, callback: &Val) -> Place {
        let (source, at) = match self.shape(callback) {
            Some(Shape::Function(closure)) => (&closure.source, closure.function.at),
            Some(Shape::Class(it)) => (&it.source, it.class.at),
            Some(Shape::Shipped(summary)) => return summary.place.clone(),
            _ => (&None, 0),
        };
        source.as_ref().map_or_else(Place::default, |source| source.place(at))
    }

    fn written_at(&self, value: &Val) -> Option<Place> {
        let Val::Object(id) = value else { return None };
        self.objects[*id].written_at.as_ref().map(|(source, at)| source.place(*at))
    }

    fn inject_of(&mut self, plugin: &Val, fallback: &Place) -> Facts<String> {
        let inject = self.get(plugin, "inject");
        let place = self.written_at(&inject).unwrap_or_else(|| fallback.clone());
        let (names, mut facts) = (self.service_names(&inject), Facts::default());
        for item in &names.known {
            match (item.value.key(), item.when.truthy()) {
                (Some(name), _) if facts.values().any(|known| *known == *name) => {}
                (Some(name), Some(true)) => {
                    facts.known.push(Fact { value: name.to_string(), place: place.clone(), when: Vec::new() })
                }
                (Some(_), _) => facts.open(&format!("`inject` is computed: {}", item.when.reason())),
                (None, _) => {
                    facts.open(&format!("`inject` is computed: {}", self.outline(&item.value).reason()))
                }
            }
        }
        names
            .rest
            .inspect(|rest| facts.open(&format!("`inject` is computed: {}", self.outline(rest).reason())));
        facts
    }

    fn schema_of(&mut self, plugin: &Val) -> Option<Rc<Schema>> {
        match self.get(plugin, "Config") {
            Val::Schema(schema) => Some(schema),
            config if self.truth(&config).truthy() == Some(false) => None,
            config => {
                let reason = format!(
                    "`Config` is not read as a schemastery schema: {}",
                    self.outline(&config).reason()
                );
                Some(Rc::new(Kind::Unknown(reason.into()).into()))
            }
        }
    }

    /// `ctx.plugin(plugin, config)`.
    pub(super) fn start_child(&mut self, plugin: &Val, context: &Val, config: &Val) -> Val {
        let Ok(Some(callback)) = self.callback(plugin) else {
            return self.unknown_call(&self.outline(plugin), std::slice::from_ref(context));
        };
        let inject = self.get(plugin, "inject");
        let config = self.schema_of(plugin).map_or(config.clone(), |schema| self.validated(&schema, config));
        self.wait_for(&inject, context, &mut |this| this.start(&callback, context, config.clone()))
    }

    fn start(&mut self, callback: &Val, context: &Val, config: Val) -> Val {
        let arguments = [context.clone(), config];
        if !matches!(self.shape(callback), Some(Shape::Class(_))) {
            return self.call(
                callback,
                &Val::unknown(Types::OBJECT, "it is the plugin's `this`"),
                &arguments,
            );
        }
        let instance = self.construct(callback, &arguments);
        if let hooks @ Val::Object(_) = self.get(&instance, INJECTED_METHODS) {
            for hook in self.items(&hooks).as_arguments() {
                let (service, method) = (self.get(&hook, "0"), self.get(&hook, "1"));
                let (inject, method) = (self.list(vec![service]), self.member(&instance, &method));
                self.wait_for(&inject, context, &mut |this| this.call(&method, &instance, &[]));
            }
        }
        match self.get(&instance, "@@init") {
            init @ Val::Object(_) => self.call(&init, &instance, &[]),
            _ => Val::UNDEFINED,
        }
    }
}

impl Effects {
    /// Drops each fact that another one makes idle, by saying the same under fewer conditions.
    fn tidy(&mut self) {
        fn tidy<T: PartialEq>(facts: &mut Facts<T>) {
            if facts.known.len() > limits::JS_FACTS {
                facts.known.truncate(limits::JS_FACTS);
                facts.open("there are too many to list");
            }
            let covers =
                |a: &Fact<T>, b: &Fact<T>| a.value == b.value && a.when.iter().all(|it| b.when.contains(it));
            for fact in std::mem::take(&mut facts.known) {
                if !facts.known.iter().any(|kept| covers(kept, &fact)) {
                    facts.known.retain(|kept| !covers(&fact, kept));
                    facts.known.push(fact);
                }
            }
        }
        tidy(&mut self.provides);
        tidy(&mut self.nested_injects);
        tidy(&mut self.registers);
    }
}
