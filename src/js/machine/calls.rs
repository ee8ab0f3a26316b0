//! Calls: of functions that are read, of modelled methods, and of what cannot be followed.

use std::rc::Rc;

use super::Machine;
use super::flow::{Ending, Jump};
use super::scopes::{Binding, Slot};
use super::value::{Shape, Val, nth};
use crate::js::modules::Source;
use crate::js::syntax::{Call, Expr, Function};
use crate::js::{Term, Types};
use crate::limits;

pub struct Closure {
    pub function: Rc<Function>,
    pub scope: usize,
    pub source: Option<Rc<Source>>,
}

impl Machine<'_> {
    pub(super) fn closure(&mut self, function: &Rc<Function>, scope: usize) -> Val {
        let own_name = function.name.as_ref().filter(|_| function.binds_name);
        let scope = if own_name.is_some() { self.scope(Some(scope)) } else { scope };
        let closure = Closure { function: function.clone(), scope, source: self.source.clone() };
        let id = self.allocate(Shape::Function(Rc::new(closure)));
        self.objects[id]
            .fields
            .extend(function.name.as_deref().map(|name| ("name".into(), Slot::Value(name.into()))));
        if let Some(name) = own_name {
            self.declare(scope, name.clone(), Val::Object(id));
        }
        Val::Object(id)
    }

    /// With `awaited`, the failure of an async function is the caller's.
    pub(super) fn call_expression(&mut self, it: &Call, scope: usize, awaited: bool) -> Val {
        let member = match &it.callee {
            Expr::Name(name) if &**name == "super" => {
                let arguments = self.arguments(it, scope);
                return self.call_super(&arguments, scope);
            }
            Expr::Name(name) if super::classes::is_decorating_helper(name) => {
                let arguments = self.arguments(it, scope);
                return self.decorating_helper(name, &arguments);
            }
            Expr::Member(member) if !it.new => member,
            callee => {
                let callee = self.eval(callee, scope);
                return self.finish_call(it, &callee, &Val::UNDEFINED, scope, awaited);
            }
        };
        let object = self.eval(&member.object, scope);
        self.chained(&object, member.optional, &mut |this, object| {
            let key = this.eval(&member.key, scope);
            this.at = it.at;
            let callee = match key.key() {
                Some(key) => this.method_of(object, &key),
                None => this.member(object, &key),
            };
            let is_super = matches!(&member.object, Expr::Name(name) if &**name == "super");
            let receiver = if is_super { this.variable(scope, "this") } else { object.clone() };
            this.finish_call(it, &callee, &receiver, scope, awaited)
        })
    }

    fn finish_call(&mut self, it: &Call, callee: &Val, receiver: &Val, scope: usize, awaited: bool) -> Val {
        self.chained(callee, it.optional, &mut |this, callee| {
            let arguments = this.arguments(it, scope);
            match this.shape(callee) {
                _ if it.new => this.construct(callee, &arguments),
                Some(Shape::Function(closure)) if closure.function.is_async && !awaited => {
                    let value = this.detached(|this| this.call(callee, receiver, &arguments));
                    value.unwrap_or_else(|| {
                        Val::unknown(Types::OBJECT, this.located("it is a promise that fails"))
                    })
                }
                _ => this.call(callee, receiver, &arguments),
            }
        })
    }

    fn arguments(&mut self, it: &Call, scope: usize) -> Vec<Val> {
        let arguments = self.spread_out(&it.arguments, scope).as_arguments();
        self.at = it.at;
        arguments
    }

    fn method_of(&mut self, object: &Val, key: &str) -> Val {
        match object {
            Val::Term(term) => {
                self.dereference(term, key);
                Val::method(object.clone(), key)
            }
            _ => self.own_registry(object, key).unwrap_or_else(|| self.get(object, key)),
        }
    }

    pub(super) fn call_method(&mut self, object: &Val, key: &str, arguments: &[Val]) -> Val {
        self.each(object, &mut |this, object| {
            let callee = this.method_of(object, key);
            this.call(&callee, object, arguments)
        })
    }

    pub(super) fn call(&mut self, callee: &Val, receiver: &Val, arguments: &[Val]) -> Val {
        self.step(|this| match (callee, this.shape(callee)) {
            (Val::Choice(_), _) => {
                this.each(callee, &mut |this, callee| this.call(callee, receiver, arguments))
            }
            (_, Some(Shape::Function(closure))) => {
                this.enter_in_time(callee, &closure.clone(), receiver, arguments)
            }
            (_, Some(Shape::Bound(parts))) => {
                let parts = parts.clone();
                this.call(&parts[0], &parts[1], &[&parts[2..], arguments].concat())
            }
            (_, Some(Shape::Shipped(summary))) => this.replay(&summary.clone(), arguments),
            (Val::Builtin(path), _) => this.builtin(path, arguments),
            (Val::Service(path), _) => this.service_call(path, arguments),
            (Val::Schema(schema), _) => this.validated(schema, nth(arguments, 0)),
            (Val::Method(method), _) => this.modelled_method(&method.0, &method.1, arguments),
            _ => this.unknown_call(&this.outline(callee), arguments),
        })
    }

    fn modelled_method(&mut self, receiver: &Val, name: &str, arguments: &[Val]) -> Val {
        match (receiver, self.shape(receiver), name) {
            (Val::Term(term), ..) => self.term_method(term, name, arguments),
            (Val::Context(context), ..) => self.context_method(context, name, arguments),
            (Val::Schema(schema), ..) => self.schema_method(schema, name, arguments),
            (Val::Object(id), Some(Shape::List(_)), _) => self.list_method(*id, name, arguments),
            (Val::Object(id), Some(Shape::Set(_) | Shape::Map(_)), _) => {
                self.table_method(*id, name, arguments)
            }
            (_, Some(Shape::Promise(_)), _) => self.promise_method(receiver, name, arguments),
            (_, Some(Shape::Regex(..)), _) => self.regex_method(receiver, name, nth(arguments, 0)),
            (_, Some(Shape::Row(_)), _) => self.evaluate_in_row(nth(arguments, 0)),
            (_, _, "hasOwnProperty") => self.has(receiver, nth(arguments, 0), true).into(),
            (_, _, "call") => self.call(receiver, nth(arguments, 0), arguments.get(1..).unwrap_or_default()),
            (_, _, "apply") => {
                let rest = arguments.get(1).map_or(Vec::new(), |list| self.items(list).as_arguments());
                self.call(receiver, nth(arguments, 0), &rest)
            }
            _ => {
                let bound = [receiver, nth(arguments, 0)].into_iter().chain(arguments.iter().skip(1));
                self.make(Shape::Bound(bound.cloned().collect()))
            }
        }
    }

    pub(super) fn enter(&mut self, closure: &Closure, receiver: &Val, arguments: &[Val]) -> Val {
        let function = &closure.function;
        let address = Rc::as_ptr(function) as usize;
        // A recursion under a test that is not settled would not end, and has shown what it does already.
        // A helper that is given functions may be met again with others, so it gets a second round.
        let is_helper = arguments.iter().any(|it| matches!(self.shape(it), Some(Shape::Function(_))));
        let earlier = self.flow.calls.iter().filter(|(called, _)| *called == address).nth(is_helper.into());
        if earlier.is_some_and(|(_, time)| self.reached(*time).truthy().is_none()) {
            return Val::unknown(Types::ANY, self.located("it is computed by a recursion"));
        }
        let (mark, scope) = (self.mark(), self.scope(Some(closure.scope)));
        function.hoisted.iter().for_each(|name| self.declare(scope, name.clone(), Val::UNDEFINED));
        self.steps += function.hoisted.len();
        if !function.is_arrow {
            let all = self.list(arguments.to_vec());
            self.declare(scope, "arguments", all);
            self.declare(scope, "this", receiver.clone());
        }
        self.flow.calls.push((address, mark.time));
        self.inside(closure.source.clone(), |this| {
            this.at = function.at;
            for (index, pattern) in function.parameters.iter().enumerate() {
                this.bind(pattern, nth(arguments, index).clone(), scope, Binding::Declare);
            }
            if let Some(rest) = &function.rest {
                let list = this.list(arguments.iter().skip(function.parameters.len()).cloned().collect());
                this.bind(rest, list, scope, Binding::Declare);
            }
            this.run(&function.body, scope);
        });
        self.flow.calls.pop();
        let value = self.arrive(mark, |jump| *jump == Jump::Return);
        self.forget(mark);
        match (function.is_generator, function.is_async) {
            (true, _) => Val::unknown(Types::OBJECT, self.located("it comes from a generator")),
            (_, true) => self.promise(&value),
            _ => value,
        }
    }

    /// Reads code whose failure is not the current function's. Gives `None` if it surely fails.
    pub(super) fn detached(&mut self, read: impl FnOnce(&mut Self) -> Val) -> Option<Val> {
        if self.flow.ended.is_some() {
            return None;
        }
        let (mark, tries) = (self.mark(), std::mem::take(&mut self.flow.tries));
        self.record.quiet += 1;
        let value = read(self);
        self.record.quiet -= 1;
        self.forget(mark);
        self.flow.tries = tries;
        self.flow.ended.take().is_none().then_some(value)
    }

    pub(super) fn throw(&mut self, value: Val) -> Val {
        if self.flow.ended.is_none() {
            if !self.hazard() {
                self.note_throw(&value);
            }
            (self.flow.thrown, self.flow.ended) = (Some(value), Some(Ending::Threw));
        }
        Val::UNDEFINED
    }

    /// A call of `callee`, whose code is not at hand.
    pub(super) fn unknown_call(&mut self, callee: &Term, arguments: &[Val]) -> Val {
        if arguments.iter().any(|argument| self.holds_context(argument)) {
            let reason = format!("`ctx` is handed to code that is not read: {}", callee.reason());
            self.record.effects.open(&self.located(&reason));
        }
        self.acts(|| "it calls a function that is not known".into());
        self.unread_call(&callee.reason(), arguments)
    }

    /// A call that may throw, may call its arguments and may change them, but provides nothing itself.
    pub(super) fn unread_call(&mut self, reason: &str, arguments: &[Val]) -> Val {
        self.may_throw(|| reason.into());
        arguments.iter().for_each(|argument| self.hand_over(argument, true));
        Val::unknown(Types::ANY, reason)
    }

    fn holds_context(&self, value: &Val) -> bool {
        let is_context = |slot: &Slot| matches!(slot, Slot::Value(Val::Context(_)));
        match value {
            Val::Choice(it) => self.holds_context(&it.then) || self.holds_context(&it.otherwise),
            Val::Object(id) => {
                self.objects[*id].prototype.is_none() && self.objects[*id].fields.values().any(is_context)
            }
            _ => matches!(value, Val::Context(_)),
        }
    }

    /// Gives a value to code that is not read. Unless that `may_call` it at the start, a function is for later.
    pub(super) fn hand_over(&mut self, value: &Val, may_call: bool) {
        let Val::Object(id) = value else { return };
        match self.objects[*id].shape.clone() {
            Shape::Function(closure) => {
                let function = &closure.function;
                if function.says_provide || self.launch.is_some() || (may_call && !self.record.is_in_callback)
                {
                    self.maybe_call(value, function);
                }
                for name in &function.assigns {
                    let unknown = Val::unknown(Types::ANY, self.located("it is set in a callback"));
                    self.holder(closure.scope, name)
                        .inspect(|scope| self.declare(*scope, name.clone(), unknown));
                }
            }
            Shape::Plain if may_call && self.objects[*id].fields.is_empty() => {
                self.open(*id, "other code may fill it")
            }
            Shape::List(items) if may_call && items.known.is_empty() => self.scramble(*id),
            _ => {}
        }
    }

    /// Reads the beginning of a callback that may or may not be called, or all of one that may provide.
    fn maybe_call(&mut self, callback: &Val, function: &Function) {
        let argument = |_| Val::unknown(Types::ANY, self.located("it is given to a callback"));
        let arguments: Vec<_> = (0..=function.parameters.len()).map(argument).collect();
        let outer = std::mem::replace(&mut self.record.is_in_callback, !function.says_provide);
        let steps = if function.says_provide { limits::JS_VALUE_STEPS } else { limits::JS_CALLBACK_STEPS };
        self.within(steps, |this| {
            this.detached(|this| {
                let read = &mut |this: &mut Self| _ = this.call(callback, nth(&arguments, 0), &arguments);
                this.repeatedly("it depends on whether a callback is called", read);
                Val::UNDEFINED
            })
        });
        self.record.is_in_callback = outer;
    }
}
