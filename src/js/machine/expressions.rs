//! Expressions.

use super::Machine;
use super::lists::Items;
use super::scopes::{Binding, Slot};
use super::value::{Shape, Val};
use crate::js::ops::Op;
use crate::js::syntax::{Expr, Logic, Member, Pattern, Property, Role, Update};
use crate::js::{Data, Term, Types};

impl Machine<'_> {
    pub(super) fn eval(&mut self, expr: &Expr, scope: usize) -> Val {
        self.step(|this| match expr {
            Expr::Literal(data) => data.clone().into(),
            Expr::Name(name) => this.variable(scope, name),
            Expr::Member(it) => this.access(it, scope),
            Expr::Call(it) => this.call_expression(it, scope, false),
            Expr::Operator(op, operands) => this.operator(op, operands, scope),
            Expr::Logical(logic, operands) => this.logical(*logic, operands, scope),
            _ => this.compound(expr, scope),
        })
    }

    fn compound(&mut self, expr: &Expr, scope: usize) -> Val {
        match expr {
            Expr::Regex(source, flags) => self.make(Shape::Regex(source.clone(), flags.clone())),
            Expr::Conditional(parts) => {
                let test = self.test(&parts[0], scope);
                self.branch(&test, &mut |this, holds| this.eval(&parts[2 - usize::from(holds)], scope))
            }
            Expr::Sequence(parts) => parts.iter().fold(Val::UNDEFINED, |_, part| self.eval(part, scope)),
            Expr::List(parts, at) => {
                let items = self.spread_out(parts, scope);
                let id = self.allocate(Shape::List(items));
                self.objects[id].written_at = self.source.clone().map(|source| (source, *at));
                Val::Object(id)
            }
            Expr::Object(properties) => self.literal(properties, scope),
            Expr::Function(function) => self.closure(function, scope),
            Expr::Class(class) => self.class(class, scope),
            Expr::Chain(inner) => unskipped(&self.eval(inner, scope)),
            Expr::Update(it) => self.update(it, scope),
            _ => self.effectful(expr, scope),
        }
    }

    fn effectful(&mut self, expr: &Expr, scope: usize) -> Val {
        match expr {
            Expr::Assign(pattern, value) => {
                let value = self.eval(value, scope);
                self.bind(pattern, value.clone(), scope, Binding::Assign);
                value
            }
            Expr::Delete(it) => {
                let (object, key) = (self.eval(&it.object, scope), self.eval(&it.key, scope));
                self.delete(&object, &key);
                true.into()
            }
            Expr::Await(inner) => {
                let value = self.awaited(inner, scope);
                self.resolved(&value)
            }
            Expr::Import(specifier) => {
                let specifier = self.eval(specifier, scope);
                self.import_later(&specifier)
            }
            Expr::Other(what, parts) => {
                parts.iter().for_each(|part| _ = self.eval(part, scope));
                let reason = self.located(&format!("{what} is not read"));
                self.acts(|| reason.clone());
                self.may_throw(|| reason.clone());
                Val::unknown(Types::ANY, reason)
            }
            _ => Val::UNDEFINED,
        }
    }

    pub(super) fn test(&mut self, expr: &Expr, scope: usize) -> Term {
        let value = self.eval(expr, scope);
        self.truth(&value)
    }

    /// The value of a declaration, whose name a function or a class without one takes.
    pub(super) fn named(&mut self, expr: &Expr, name: &str, scope: usize) -> Val {
        let value = self.eval(expr, scope);
        if let (Expr::Function(_) | Expr::Class(_), Val::Object(id)) = (expr, &value) {
            self.objects[*id].fields.entry("name".into()).or_insert_with(|| Slot::Value(name.into()));
        }
        value
    }

    /// An expression whose failure, if it is a promise, is the current function's too.
    pub(super) fn awaited(&mut self, expr: &Expr, scope: usize) -> Val {
        match expr {
            Expr::Call(call) => self.step(|this| this.call_expression(call, scope, true)),
            _ => self.eval(expr, scope),
        }
    }

    /// `await value`.
    pub(super) fn resolved(&mut self, value: &Val) -> Val {
        self.each(value, &mut |this, value| match this.shape(value) {
            Some(Shape::Promise(inner)) => inner.clone(),
            _ => {
                this.record.has_waited = true;
                match value {
                    Val::Term(Term::Opaque(unknown)) => Val::unknown(Types::ANY, unknown.reason.clone()),
                    _ => value.clone(),
                }
            }
        })
    }

    pub(super) fn spread_out(&mut self, parts: &[Expr], scope: usize) -> Items {
        let mut items = Items::default();
        for part in parts {
            match part {
                Expr::Spread(inner) => {
                    let value = self.eval(inner, scope);
                    items.append(self.items(&value));
                }
                _ => items.push(true.into(), self.eval(part, scope)),
            }
        }
        items
    }

    fn literal(&mut self, properties: &[Property], scope: usize) -> Val {
        let id = self.allocate(Shape::Plain);
        for property in properties {
            let (key, value) = (self.eval(&property.key, scope), self.eval(&property.value, scope));
            match property.role {
                Role::Spread => self.copy_fields(id, &value),
                Role::Getter => self.define(id, &key, Slot::Getter(value)),
                _ => self.define(id, &key, Slot::Value(value)),
            }
        }
        Val::Object(id)
    }

    fn access(&mut self, it: &Member, scope: usize) -> Val {
        let object = self.eval(&it.object, scope);
        self.chained(&object, it.optional, &mut |this, object| {
            let key = this.eval(&it.key, scope);
            this.at = it.at;
            this.member(object, &key)
        })
    }

    /// Reads the next link of a chain, unless the chain is cut short at `value` or before.
    pub(super) fn chained(
        &mut self,
        value: &Val,
        optional: bool,
        link: &mut dyn FnMut(&mut Self, &Val) -> Val,
    ) -> Val {
        self.each(value, &mut |this, value| match value {
            Val::Skipped => Val::Skipped,
            // A plugin that asks whether a service has a method is taken to find it.
            Val::Service(_) => link(this, value),
            _ if optional => this.branch(&this.is_nullish(value), &mut |this, is_nullish| match is_nullish {
                true => Val::Skipped,
                false => link(this, value),
            }),
            _ => link(this, value),
        })
    }

    fn logical(&mut self, logic: Logic, [left, right]: &[Expr; 2], scope: usize) -> Val {
        let left = self.eval(left, scope);
        self.unless_settled(logic, &left, &mut |this| this.eval(right, scope))
    }

    fn unless_settled(&mut self, logic: Logic, left: &Val, right: &mut dyn FnMut(&mut Self) -> Val) -> Val {
        let test = if logic == Logic::Coalesce { self.is_nullish(left) } else { self.truth(left) };
        self.branch(&test, &mut |this, holds| match holds == (logic == Logic::Or) {
            true => this.simplified(left.clone()),
            false => right(this),
        })
    }

    fn operator(&mut self, op: &Op, operands: &[Expr], scope: usize) -> Val {
        if let (Op::TypeOf, [Expr::Name(name)]) = (op, operands)
            && self.holder(scope, name).is_none()
            && self.is_undeclared(name)
        {
            return "undefined".into();
        }
        let values: Vec<_> = operands.iter().map(|operand| self.eval(operand, scope)).collect();
        self.operate(op, &values)
    }

    pub(super) fn operate(&mut self, op: &Op, values: &[Val]) -> Val {
        let term = match (op, values) {
            (Op::Not, [value]) => Term::of(Op::Not, vec![self.truth(value)]),
            (Op::TypeOf, [value]) => Term::of(Op::TypeOf, vec![self.outline(value)]),
            (Op::Same, [a, b]) => self.is_same(a, b),
            (Op::Alike, [a, b]) if b.known().is_some_and(Data::is_nullish) => self.is_nullish(a),
            (Op::In, [key, object]) => self.has(object, key, false),
            (Op::InstanceOf, [value, class]) => {
                return self.each(value, &mut |this, it| this.is_instance(it, class).into());
            }
            _ => Term::of(op.clone(), values.iter().map(|value| self.term(value)).collect()),
        };
        self.adopt(term)
    }

    fn update(&mut self, it: &Update, scope: usize) -> Val {
        let (object, key, old) = match &it.target {
            Pattern::Member(member) => {
                let (object, key) = (self.eval(&member.object, scope), self.eval(&member.key, scope));
                let old = self.member(&object, &key);
                (object, key, old)
            }
            Pattern::Name(name) => (Val::Skipped, Val::Skipped, self.variable(scope, name)),
            _ => return Val::UNDEFINED,
        };
        let store = |this: &mut Self, value: Val| {
            match &it.target {
                Pattern::Name(name) => this.assign(scope, name, value.clone()),
                _ => this.set(&object, &key, value.clone()),
            }
            value
        };
        let new = match &it.operator {
            Ok(op) => {
                let operands = [old.clone(), self.eval(&it.value, scope)];
                let value = self.operate(op, &operands);
                store(self, value)
            }
            Err(logic) => self.unless_settled(*logic, &old, &mut |this| {
                let value = this.eval(&it.value, scope);
                store(this, value)
            }),
        };
        if it.gives_old { old } else { new }
    }
}

fn unskipped(value: &Val) -> Val {
    match value {
        Val::Skipped => Val::UNDEFINED,
        Val::Choice(it) => Val::either(&it.test, unskipped(&it.then), unskipped(&it.otherwise)),
        _ => value.clone(),
    }
}
