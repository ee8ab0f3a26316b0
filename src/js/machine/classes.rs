//! Classes, their construction, and the decorators that say what they inject.

use std::rc::Rc;

use super::Machine;
use super::calls::Closure;
use super::scopes::Slot;
use super::value::{Shape, Val, nth};
use crate::js::modules::Source;
use crate::js::syntax::{Class, Role};
use crate::js::{Data, Term, Types};

pub struct Constructor {
    pub class: Rc<Class>,
    pub source: Option<Rc<Source>>,
    base: Option<Val>,
    /// Where its methods and instance fields are read.
    pub scope: usize,
    /// The key of each instance field, and its place among the members.
    fields: Vec<(Val, usize)>,
}

/// The hidden field of a prototype that lists its methods with `@Inject`, each as `[service, method name]`.
pub const INJECTED_METHODS: &str = "@@injected methods";

/// Whether this is one of the functions that TypeScript and esbuild compile decorators to.
pub fn is_decorating_helper(name: &str) -> bool {
    let name = name.split('$').next().unwrap_or(name);
    matches!(name, "__esDecorate" | "__decorate" | "__decorateClass" | "__runInitializers")
}

impl Machine<'_> {
    pub(super) fn class(&mut self, class: &Rc<Class>, outer: usize) -> Val {
        let base = class.base.as_ref().map(|base| self.eval(base, outer));
        let id = self.allocate(Shape::Plain);
        let (value, prototype) = (Val::Object(id), self.object([("constructor", Val::Object(id))]));
        let (statics, scope) = (self.scope(Some(outer)), self.scope(Some(outer)));
        self.define(id, &"prototype".into(), Slot::Value(Val::Object(prototype)));
        self.declare(statics, "this", value.clone());
        if let Some(name) = &class.name {
            self.define(id, &"name".into(), Slot::Value(Data::Text(name.clone()).into()));
            self.declare(statics, name.clone(), value.clone());
            self.declare(scope, name.clone(), value.clone());
        }
        if let Some(base) = &base {
            let inherited = self.get(base, "prototype");
            self.declare(statics, "super", base.clone());
            self.declare(scope, "super", inherited.clone());
            (self.objects[id].prototype, self.objects[prototype].prototype) =
                (Some(base.clone()), Some(inherited));
        }
        let keys: Vec<_> = class.members.iter().map(|member| self.eval(&member.key, outer)).collect();
        let mut fields = Vec::new();
        for (index, (member, key)) in class.members.iter().zip(&keys).enumerate() {
            let (holder, scope) = if member.is_static { (id, statics) } else { (prototype, scope) };
            let slot = match member.role {
                Role::Method => Slot::Value(self.eval(&member.value, scope)),
                Role::Getter => Slot::Getter(self.eval(&member.value, scope)),
                _ => {
                    fields.extend((!member.is_static).then(|| (key.clone(), index)));
                    continue;
                }
            };
            // A member whose key is unknown is taken to have a symbol for it.
            key.key().map(|key| self.objects[holder].fields.insert(key, slot));
        }
        let constructor =
            Constructor { class: class.clone(), source: self.source.clone(), base, scope, fields };
        self.objects[id].shape = Shape::Class(Rc::new(constructor));
        for (member, key) in class.members.iter().zip(&keys).filter(|(member, _)| member.is_static) {
            match (member.role, self.eval(&member.value, statics)) {
                (Role::Field, field) => self.define(id, key, Slot::Value(field)),
                (Role::Block, block) => _ = self.call(&block, &value, &[]),
                _ => {}
            }
        }
        let decorators: Vec<_> =
            class.decorators.iter().map(|decorator| self.eval(decorator, outer)).collect();
        self.decorate(&value, None, &decorators);
        value
    }

    /// `new class(...arguments)`.
    pub(super) fn construct(&mut self, class: &Val, arguments: &[Val]) -> Val {
        match class {
            Val::Builtin(path) if &**path != "cordis.Service" => {
                return self.construct_builtin(path, arguments);
            }
            Val::Schema(_) => return self.call(class, &Val::UNDEFINED, arguments),
            _ => {}
        }
        let id = self.allocate(Shape::Plain);
        self.objects[id].prototype = Some(self.get(class, "prototype"));
        match self.initialise(class, id, arguments) {
            returned @ Val::Object(_) => returned,
            _ => Val::Object(id),
        }
    }

    /// Runs the constructor of `class` on the object `id`, and gives what it returns.
    fn initialise(&mut self, class: &Val, id: usize, arguments: &[Val]) -> Val {
        self.step(|this| match (class, this.shape(class).cloned()) {
            (_, Some(Shape::Class(it))) => {
                let Some(function) = &it.class.constructor else { return this.inherit(&it, id, arguments) };
                if it.base.is_none() {
                    this.inherit(&it, id, arguments);
                }
                let scope = this.scope(Some(it.scope));
                this.declare(scope, "super()", class.clone());
                let closure = Closure { function: function.clone(), scope, source: it.source.clone() };
                this.enter(&closure, &Val::Object(id), arguments)
            }
            (Val::Builtin(path), _) if &**path == "cordis.Service" => this.start_service(id, arguments),
            (Val::Builtin(path), _) => this.initialise_builtin(path, id, arguments),
            (_, shape) => {
                if matches!(shape, Some(Shape::Shipped(_)) | None)
                    && matches!(nth(arguments, 0), Val::Context(_))
                {
                    this.define(id, &"ctx".into(), Slot::Value(arguments[0].clone()));
                }
                this.call(class, &Val::Object(id), arguments)
            }
        })
    }

    pub(super) fn call_super(&mut self, arguments: &[Val], scope: usize) -> Val {
        let (class, this) = (self.variable(scope, "super()"), self.variable(scope, "this"));
        match (self.shape(&class).cloned(), this) {
            (Some(Shape::Class(it)), Val::Object(id)) => self.inherit(&it, id, arguments),
            _ => Val::UNDEFINED,
        }
    }

    /// Runs the base's constructor, and then sets the class's own fields.
    fn inherit(&mut self, it: &Constructor, id: usize, arguments: &[Val]) -> Val {
        if let Some(base) = &it.base {
            self.initialise(base, id, arguments);
        }
        let scope = self.scope(Some(it.scope));
        self.declare(scope, "this", Val::Object(id));
        self.inside(it.source.clone(), |this| {
            for (key, index) in &it.fields {
                let value = this.eval(&it.class.members[*index].value, scope);
                key.key().map(|key| this.objects[id].fields.insert(key, Slot::Value(value)));
            }
        });
        Val::UNDEFINED
    }

    /// `value instanceof class`.
    pub(super) fn is_instance(&mut self, value: &Val, class: &Val) -> Term {
        let unknown = self.doubt("it depends on the class of a value");
        let (wanted, mut holder) = (self.get(class, "prototype"), value.clone());
        if let Val::Term(term) = value {
            return if term.types().overlaps(Types::REFERENCE) { unknown } else { false.into() };
        }
        while let (Val::Object(id), false) = (&holder, self.is_spent()) {
            self.steps += 1;
            holder = match (&self.objects[*id].prototype, &wanted) {
                (Some(Val::Object(a)), Val::Object(b)) if a == b => return true.into(),
                (Some(Val::Builtin(a)), Val::Builtin(b)) if a == b => return true.into(),
                (Some(prototype), _) => prototype.clone(),
                (None, Val::Object(_)) => return false.into(),
                (None, _) => break,
            };
        }
        unknown
    }

    pub(super) fn decorating_helper(&mut self, name: &str, arguments: &[Val]) -> Val {
        let argument = |index| nth(arguments, index);
        if name.starts_with("__runInitializers") {
            return argument(2).clone();
        }
        let (target, member, decorators) = match name.starts_with("__esDecorate") {
            false => (argument(1).clone(), argument(2).clone(), argument(0)),
            true if self.get(argument(3), "kind").text() == Some("class") => {
                (self.get(argument(1), "value"), Val::UNDEFINED, argument(2))
            }
            true => (self.get(argument(0), "prototype"), self.get(argument(3), "name"), argument(2)),
        };
        let decorators = self.items(decorators).as_arguments();
        self.decorate(&target, Some(&member).filter(|it| !it.is_undefined()), &decorators);
        target
    }

    /// Applies `@Inject`. Any other decorator is taken to leave a member as it is.
    fn decorate(&mut self, target: &Val, member: Option<&Val>, decorators: &[Val]) {
        let Val::Object(id) = target else { return };
        for decorator in decorators.iter().rev() {
            let service = match decorator {
                Val::Method(it) if &*it.1 == "cordis.Inject" => it.0.clone(),
                _ if member.is_some() => continue,
                _ => {
                    let context = Val::Object(self.object([("kind", "class".into())]));
                    self.call(decorator, &Val::UNDEFINED, &[target.clone(), context]);
                    continue;
                }
            };
            let key = if member.is_some() { INJECTED_METHODS } else { "inject" };
            let before = self.get(target, key);
            let mut all = self.service_names(&before);
            all.push(
                true.into(),
                member.map_or(service.clone(), |member| self.list(vec![service, member.clone()])),
            );
            let all = self.make(Shape::List(all));
            self.define(*id, &key.into(), Slot::Value(all));
        }
    }
}
