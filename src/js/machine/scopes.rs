//! Variables, and the patterns that bind them.

use std::rc::Rc;

use foldhash::HashMap;

use super::Machine;
use super::value::Val;
use crate::js::modules::Source;
use crate::js::syntax::{Expr, Name, Pattern};
use crate::js::{Data, Types};

pub struct Scope {
    pub born: u32,
    pub parent: Option<usize>,
    pub variables: HashMap<Name, Slot>,
}

/// What a variable or a field holds.
#[derive(Clone)]
pub enum Slot {
    Value(Val),
    Getter(Val),
    /// A module's top-level value, which is read when it is first needed.
    Lazy(Rc<Expr>, Option<Rc<Source>>),
    /// An export of another module, or without a name all of it.
    Import(Rc<Source>, usize, Option<Name>),
    /// An exported variable of this scope.
    Variable(usize, Name),
}

/// How a pattern's names come by their values.
#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    Declare,
    Assign,
}

impl Machine<'_> {
    pub(super) fn scope(&mut self, parent: Option<usize>) -> usize {
        let born = self.tick();
        self.scopes.push(Scope { born, parent, variables: HashMap::default() });
        self.scopes.len() - 1
    }

    pub(super) fn declare(&mut self, scope: usize, name: impl Into<Name>, value: Val) {
        self.scopes[scope].variables.insert(name.into(), Slot::Value(value));
    }

    pub(super) fn holder(&self, scope: usize, name: &str) -> Option<usize> {
        let mut chain = std::iter::successors(Some(scope), |scope| self.scopes[*scope].parent);
        chain.find(|scope| self.scopes[*scope].variables.contains_key(name))
    }

    pub(super) fn variable(&mut self, scope: usize, name: &str) -> Val {
        let Some(scope) = self.holder(scope, name) else { return self.global(name) };
        let value = match self.scopes[scope].variables[name].clone() {
            Slot::Lazy(expr, source) => {
                self.declare(scope, name, Val::unknown(Types::ANY, "it is defined by itself"));
                let value = self.at_top_level(source, |this| this.named(&expr, name, scope));
                self.declare(scope, name, value.clone());
                value
            }
            slot => self.read_slot(slot, &Val::UNDEFINED),
        };
        self.simplified(value)
    }

    pub(super) fn read_slot(&mut self, slot: Slot, receiver: &Val) -> Val {
        match slot {
            Slot::Value(value) => value,
            Slot::Getter(getter) => self.call(&getter, receiver, &[]),
            Slot::Variable(scope, name) => self.step(|this| this.variable(scope, &name)),
            Slot::Import(source, request, name) => self.step(|this| {
                let module = this.import(&source, &source.program.requests[request].specifier);
                name.map_or(module.clone(), |name| this.get(&module, &name))
            }),
            Slot::Lazy(..) => Val::UNDEFINED,
        }
    }

    pub(super) fn assign(&mut self, scope: usize, name: &Name, value: Val) {
        let Some(scope) = self.holder(scope, name) else {
            self.acts(|| format!("it sets the global `{name}`"));
            let outermost = std::iter::successors(Some(scope), |scope| self.scopes[*scope].parent).last();
            return self.declare(outermost.unwrap_or(scope), name.clone(), value);
        };
        let value = self.overwritten(self.scopes[scope].born, value, |this| this.variable(scope, name));
        self.declare(scope, name.clone(), value);
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Val, scope: usize, how: Binding) {
        if self.flow.ended.is_some() {
            return;
        }
        match pattern {
            Pattern::Name(name) if how == Binding::Declare => self.declare(scope, name.clone(), value),
            Pattern::Name(name) => self.assign(scope, name, value),
            Pattern::Member(member) => {
                let (object, key) = (self.eval(&member.object, scope), self.eval(&member.key, scope));
                self.set(&object, &key, value);
            }
            Pattern::Default(inner, default) => {
                let is_missing = self.is_same(&value, &Val::UNDEFINED);
                let value = self.branch(&is_missing, &mut |this, missing| match missing {
                    true => this.eval(default, scope),
                    false => value.clone(),
                });
                self.bind(inner, value, scope, how);
            }
            Pattern::List(items, rest) => {
                let list = if let Val::Term(_) = value { value } else { self.list_of(&value) };
                for (index, item) in items.iter().enumerate() {
                    let value = self.member(&list, &Val::number(index));
                    self.bind(item, value, scope, how);
                }
                if let Some(rest) = rest {
                    let value = self.call_method(&list, "slice", &[Val::number(items.len())]);
                    self.bind(rest, value, scope, how);
                }
            }
            Pattern::Object(pairs, rest) => self.destructure(pairs, rest.as_deref(), &value, scope, how),
            Pattern::Hole => {}
        }
    }

    fn destructure(
        &mut self,
        pairs: &[(Expr, Pattern)],
        rest: Option<&Pattern>,
        value: &Val,
        scope: usize,
        how: Binding,
    ) {
        let mut taken = Vec::new();
        for (key, pattern) in pairs {
            let key = self.eval(key, scope);
            let field = self.member(value, &key);
            self.bind(pattern, field, scope, how);
            taken.extend(key.known().map(Data::to_js_string));
        }
        let Some(rest) = rest else { return };
        let copy = self.object::<Name>([]);
        self.copy_fields(copy, value);
        for key in taken {
            self.delete(&Val::Object(copy), &key.as_str().into());
        }
        self.bind(rest, Val::Object(copy), scope, how);
    }
}
