//! Modules: their top level, their exports, and what their imports lead to.

use std::rc::Rc;

use super::Machine;
use super::node::some_text;
use super::scopes::Slot;
use super::value::{Shape, Val};
use crate::js::modules::{Linked, Mode, ShippedExport, Source};
use crate::js::syntax::{Export, Expr, Name, Pattern, Statement};
use crate::js::{Data, Types};
use crate::limits;

impl Machine<'_> {
    /// Reads code that ran when its module loaded, whatever is being read now.
    pub(super) fn at_top_level(
        &mut self,
        source: Option<Rc<Source>>,
        read: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        let outer = (std::mem::take(&mut self.flow), std::mem::take(&mut self.record));
        let (objects, scopes, steps) = (self.objects.len(), self.scopes.len(), self.steps);
        let value = self.inside(source, |this| this.within(limits::JS_VALUE_STEPS, read));
        let value = value.filter(|_| self.flow.ended.is_none());
        // It is older than any condition that holds now, and costs the current task nothing.
        self.objects[objects..].iter_mut().for_each(|object| object.born = 0);
        self.scopes[scopes..].iter_mut().for_each(|scope| scope.born = 0);
        self.deadline = (self.deadline + self.steps - steps).min(limits::JS_MODULE_STEPS);
        (self.flow, self.record) = outer;
        value
            .unwrap_or_else(|| Val::unknown(Types::ANY, "a top-level value is too long to follow, or throws"))
    }

    /// `import * as module from specifier`.
    pub(super) fn import(&mut self, from: &Source, specifier: &str) -> Val {
        let module = match self.reader.map(|reader| reader.link(from, specifier, Mode::Import)) {
            Some(Linked::Source(source)) => self.namespace(&source),
            Some(Linked::Json(data)) => self.adopt(Data::map([("default", data)]).into()),
            linked => self.foreign(linked),
        };
        if specifier != "@deepseek-ai/dsh-tools" {
            return module;
        }
        // `defineTool` keeps a tool's name, and the rest of it is a long way to compile its parameters.
        let id = self.object([("defineTool", Val::Builtin("Object.freeze".into()))]);
        self.objects[id].prototype = Some(module);
        Val::Object(id)
    }

    pub(super) fn import_later(&mut self, specifier: &Val) -> Val {
        self.acts(|| "it imports a module".into());
        self.hazard();
        let module = match self.source.clone().zip(specifier.text()) {
            Some((from, specifier)) => self.import(&from, specifier),
            None => Val::unknown(Types::OBJECT, self.located("a module with a computed name is imported")),
        };
        self.make(Shape::Promise(module))
    }

    pub(super) fn require(&mut self, specifier: &Val) -> Option<Val> {
        self.hazard();
        Some(match self.reader?.link(self.source.as_ref()?, specifier.text()?, Mode::Require) {
            Linked::Source(source) => self.exports(&source),
            Linked::Json(data) => self.adopt(data.into()),
            linked => self.foreign(Some(linked)),
        })
    }

    fn foreign(&mut self, linked: Option<Linked>) -> Val {
        match linked {
            Some(Linked::Builtin(name)) => Val::Builtin(name),
            Some(Linked::Shipped(name, exports)) => {
                if let Some(id) = self.modules.get(&name) {
                    return Val::Object(*id);
                }
                let fields: Vec<_> =
                    exports.iter().map(|(key, export)| (key.clone(), self.shipped(key, export))).collect();
                let id = self.object(fields);
                self.modules.insert(name, id);
                Val::Object(id)
            }
            Some(Linked::Unread(reason)) => Val::unknown(Types::OBJECT, reason),
            _ => Val::unknown(Types::OBJECT, "a module is not read"),
        }
    }

    fn shipped(&mut self, name: &str, export: &ShippedExport) -> Val {
        let summary = match export {
            ShippedExport::Data(data) => return self.adopt(data.clone().into()),
            ShippedExport::Schema(schema) => return Val::Schema(schema.clone()),
            ShippedExport::Callable(summary) => summary,
        };
        let unknown = Val::unknown(Types::OBJECT, format!("it comes from DSH's `{name}`"));
        let inject = match &summary.inject.more {
            Some(reason) => Val::unknown(Types::ANY, reason.as_str()),
            None => self.list(summary.inject.values().map(|name| name.as_str().into()).collect()),
        };
        let schema = summary.schema.clone().map_or(Val::UNDEFINED, |schema| Val::Schema(Rc::new(schema)));
        let id = self.object([
            ("name", name.into()),
            ("inject", inject),
            ("Config", schema),
            ("prototype", unknown.clone()),
        ]);
        self.define(id, &"__esModule".into(), Slot::Value(Val::UNDEFINED));
        (self.objects[id].shape, self.objects[id].prototype) =
            (Shape::Shipped(summary.clone()), Some(unknown));
        Val::Object(id)
    }

    /// The module as an `import` sees it.
    pub(super) fn namespace(&mut self, source: &Rc<Source>) -> Val {
        let exports = self.exports(source);
        if source.program.is_module {
            return exports;
        }
        let id = self.object([("default", exports.clone())]);
        self.objects[id].prototype = Some(exports);
        Val::Object(id)
    }

    fn exports(&mut self, source: &Rc<Source>) -> Val {
        if !self.modules.contains_key(&source.path) {
            self.step(|this| this.at_top_level(Some(source.clone()), |this| this.load(source)));
        }
        match self.modules.get(&source.path).copied().map(Val::Object) {
            Some(namespace) if source.program.is_module => namespace,
            Some(module) => self.get(&module, "exports"),
            None => Val::unknown(Types::OBJECT, "the imports are nested too deeply to follow"),
        }
    }

    fn load(&mut self, source: &Rc<Source>) -> Val {
        self.sources.push(source.clone());
        let (program, scope) = (&source.program, self.scope(None));
        let id = self.allocate(if program.is_module { Shape::Namespace } else { Shape::Plain });
        self.modules.insert(source.path.clone(), id);
        program.hoisted.iter().for_each(|name| self.declare(scope, name.clone(), Val::UNDEFINED));
        if program.is_module {
            self.link(source, id, scope);
        } else {
            let exports = self.make(Shape::Plain);
            self.set(&Val::Object(id), &"exports".into(), exports.clone());
            for (name, value) in
                [("module", Val::Object(id)), ("exports", exports.clone()), ("this", exports)]
            {
                self.declare(scope, name, value);
            }
        }
        for statement in &program.body {
            match statement {
                Statement::Declare(it)
                    if let (Pattern::Name(name), true) = (&it.pattern, can_wait(&it.value)) =>
                {
                    let lazy = Slot::Lazy(it.value.clone(), Some(source.clone()));
                    self.scopes[scope].variables.insert(name.clone(), lazy);
                }
                _ => {
                    _ = self.at_top_level(Some(source.clone()), |this| {
                        this.run(std::slice::from_ref(statement), scope)
                    })
                }
            }
        }
        Val::UNDEFINED
    }

    fn link(&mut self, source: &Rc<Source>, namespace: usize, scope: usize) {
        let program = &source.program;
        let meta = self.object([("url", some_text("it depends on where the plugin is installed"))]);
        self.open(meta, "it reads `import.meta`");
        self.declare(scope, "import.meta", Val::Object(meta));
        let import =
            |request: &usize, name: &Option<Name>| Slot::Import(source.clone(), *request, name.clone());
        let imports =
            program.imports.iter().map(|(local, request, name)| (local.clone(), import(request, name)));
        self.scopes[scope].variables.extend(imports);
        self.objects[namespace].fields.extend(program.exports.iter().map(|(name, export)| match export {
            Export::Local(local) => (name.clone(), Slot::Variable(scope, local.clone())),
            Export::From(request, other) => (name.clone(), import(request, other)),
        }));
        let stars =
            program.stars.iter().map(|request| (format!("@@star{request}").into(), import(request, &None)));
        self.objects[namespace].fields.extend(stars);
        // A prototype marks its fields as not all listed.
        self.objects[namespace].prototype = program.stars.first().map(|_| Val::UNDEFINED);
    }

    /// An export that a module may have through `export *`.
    pub(super) fn starred(&mut self, id: usize, key: &str) -> Val {
        if key == "default" || self.objects[id].prototype.take().is_none() {
            return Val::UNDEFINED;
        }
        // Without its prototype, a module that is reached again through a cycle gives nothing.
        let stars: Vec<_> =
            self.objects[id].fields.keys().filter(|key| key.starts_with("@@star")).cloned().collect();
        let mut found = Val::UNDEFINED;
        for star in stars {
            let module = self.get(&Val::Object(id), &star);
            match self.get(&module, key) {
                value if value.is_undefined() => {}
                value @ Val::Term(crate::js::Term::Opaque(_)) => found = value,
                value => {
                    found = value;
                    break;
                }
            }
        }
        self.objects[id].prototype = Some(Val::UNDEFINED);
        found
    }
}

/// Whether reading this initial value later, or never, is taken to make no difference.
fn can_wait(value: &Expr) -> bool {
    matches!(
        value,
        Expr::Call(_)
            | Expr::Class(_)
            | Expr::Function(_)
            | Expr::Object(_)
            | Expr::List(..)
            | Expr::Member(_)
    )
}
