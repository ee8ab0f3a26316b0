//! The interpreter's values, and their conversion to and from terms.

use std::rc::Rc;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::Machine;
use super::calls::Closure;
use super::classes::Constructor;
use super::cordis::Context;
use super::lists::Items;
use super::scopes::Slot;
use crate::js::modules::Source;
use crate::js::ops::Op;
use crate::js::syntax::Name;
use crate::js::{Data, Plugin, Schema, Term, Types};
use crate::limits;
use crate::yaml::Value;

#[derive(Clone)]
pub enum Val {
    /// A primitive, a part of the config, or something unknown. A symbol is a text that starts with `@@`.
    Term(Term),
    Object(usize),
    Choice(Rc<Choice>),
    /// Something of Node's or Cordis's, by its dotted path. Unless it is modelled, that is all that is known.
    Builtin(Name),
    /// A modelled method with its receiver.
    Method(Rc<(Val, Name)>),
    Context(Rc<Context>),
    /// A service or a part of one, by its dotted path.
    Service(Name),
    Schema(Rc<Schema>),
    /// A row's mapping or a part of it, which is not copied until it has to be.
    Written(Value),
    /// No value: that of an optional chain that was cut short, or of a declaration.
    Skipped,
}

pub struct Choice {
    pub test: Term,
    pub then: Val,
    pub otherwise: Val,
    size: usize,
}

pub struct Object {
    pub born: u32,
    pub shape: Shape,
    pub fields: IndexMap<Name, Slot, FixedState>,
    pub prototype: Option<Val>,
    /// Terms whose fields it has too, the last one first. An opaque one means that it may have any field.
    pub spread: Vec<Term>,
    /// Where it is written, if it is a list literal.
    pub written_at: Option<(Rc<Source>, u32)>,
}

#[derive(Clone)]
pub enum Shape {
    Plain,
    List(Items),
    Set(Items),
    Map(Items),
    Function(Rc<Closure>),
    Class(Rc<Constructor>),
    /// A function, its `this` and its first arguments.
    Bound(Rc<[Val]>),
    /// A function or a class of the installation, of which only its summary is at hand.
    Shipped(Rc<Plugin>),
    Promise(Val),
    Regex(Name, Name),
    /// A module's exports.
    Namespace,
    /// One of `loader.entries()`, by position if the rows are known.
    Row(Option<usize>),
}

impl<T: Into<Term>> From<T> for Val {
    fn from(term: T) -> Self {
        Self::Term(term.into())
    }
}

impl Val {
    pub const UNDEFINED: Self = Self::Term(Term::Known(Data::Undefined));

    pub fn unknown(types: Types, reason: impl Into<Name>) -> Self {
        Self::Term(Term::opaque(types, reason))
    }

    pub fn number(number: usize) -> Self {
        Data::Number(number as f64).into()
    }

    pub fn method(receiver: Self, name: &str) -> Self {
        Self::Method(Rc::new((receiver, name.into())))
    }

    pub fn known(&self) -> Option<&Data> {
        if let Self::Term(Term::Known(data)) = self { Some(data) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        self.known()?.as_text()
    }

    pub fn is_undefined(&self) -> bool {
        self.known() == Some(&Data::Undefined)
    }

    /// `test ? then : otherwise`.
    pub fn either(test: &Term, then: Self, otherwise: Self) -> Self {
        let size = |value: &Self| if let Self::Choice(choice) = value { choice.size } else { 1 };
        match (test.truthy(), then, otherwise) {
            (Some(true), value, _) | (Some(false), _, value) => value,
            (_, Self::Term(a), Self::Term(b)) => test.choose(a, b).into(),
            (_, Self::Object(a), Self::Object(b)) if a == b => Self::Object(a),
            (_, Self::Skipped, Self::Skipped) => Self::Skipped,
            (_, Self::Context(a), Self::Context(b)) if Rc::ptr_eq(&a, &b) => Self::Context(a),
            (_, then, otherwise) => match size(&then) + size(&otherwise) {
                size @ ..=limits::JS_CHOICES => {
                    Self::Choice(Rc::new(Choice { test: test.clone(), then, otherwise, size }))
                }
                _ => Self::unknown(Types::ANY, "it is one of too many values"),
            },
        }
    }
}

/// The argument at `index`.
pub fn nth(arguments: &[Val], index: usize) -> &Val {
    arguments.get(index).unwrap_or(const { &Val::UNDEFINED })
}

impl Machine<'_> {
    pub(super) fn allocate(&mut self, shape: Shape) -> usize {
        let born = self.tick();
        self.objects.push(Object {
            born,
            shape,
            fields: IndexMap::default(),
            prototype: None,
            spread: Vec::new(),
            written_at: None,
        });
        self.objects.len() - 1
    }

    pub(super) fn make(&mut self, shape: Shape) -> Val {
        Val::Object(self.allocate(shape))
    }

    pub(super) fn object<K: Into<Name>>(&mut self, fields: impl IntoIterator<Item = (K, Val)>) -> usize {
        let id = self.allocate(Shape::Plain);
        self.objects[id]
            .fields
            .extend(fields.into_iter().map(|(key, value)| (key.into(), Slot::Value(value))));
        id
    }

    pub(super) fn shape(&self, value: &Val) -> Option<&Shape> {
        if let Val::Object(id) = value { Some(&self.objects[*id].shape) } else { None }
    }

    /// The term as a value: known lists and mappings become objects, which can be changed.
    pub(super) fn adopt(&mut self, term: Term) -> Val {
        self.steps += 1;
        match term {
            Term::Known(Data::List(items)) => {
                let items: Vec<_> = items.into_iter().map(|item| self.adopt(item.into())).collect();
                self.list(items)
            }
            Term::Known(Data::Map(fields)) => {
                let fields: Vec<_> =
                    fields.into_iter().map(|(key, value)| (key, self.adopt(value.into()))).collect();
                Val::Object(self.object(fields))
            }
            Term::Known(Data::Text(ref text)) => {
                self.steps += text.len() / limits::NODE_BYTES;
                term.into()
            }
            _ => term.into(),
        }
    }

    /// The value as a term that says nothing of an object but its type.
    pub(super) fn outline(&self, value: &Val) -> Term {
        let types = match value {
            Val::Term(term) => return term.clone(),
            Val::Choice(it) => return it.test.choose(self.outline(&it.then), self.outline(&it.otherwise)),
            Val::Skipped => return Data::Undefined.into(),
            Val::Builtin(path) => {
                return Term::opaque(super::builtins::types(path), format!("it reads `{path}`"));
            }
            Val::Service(path) if path.contains('.') => {
                return Term::opaque(Types::ANY, format!("it reads `ctx.{path}`"));
            }
            Val::Written(Value::List(_)) => Types::LIST,
            Val::Context(_) | Val::Service(_) | Val::Written(_) => Types::OBJECT,
            Val::Method(_) | Val::Schema(_) => Types::FUNCTION,
            Val::Object(id) => match self.objects[*id].shape {
                Shape::List(_) => Types::LIST,
                Shape::Function(_) | Shape::Class(_) | Shape::Bound(_) | Shape::Shipped(_) => Types::FUNCTION,
                _ => Types::OBJECT,
            },
        };
        Term::opaque(types, "it is an object that is made at run time")
    }

    /// The value as a test.
    pub(super) fn truth(&self, value: &Val) -> Term {
        match value {
            Val::Choice(it) => it.test.select(self.truth(&it.then), self.truth(&it.otherwise)),
            Val::Object(_) => true.into(),
            _ => self.outline(value).as_test(),
        }
    }

    pub(super) fn is_nullish(&self, value: &Val) -> Term {
        match value {
            Val::Choice(it) => it.test.select(self.is_nullish(&it.then), self.is_nullish(&it.otherwise)),
            Val::Object(_) => false.into(),
            _ => Term::of(Op::Nullish, vec![self.outline(value)]),
        }
    }

    /// `a === b`.
    pub(super) fn is_same(&self, a: &Val, b: &Val) -> Term {
        match (a, b) {
            (Val::Choice(it), other) | (other, Val::Choice(it)) => {
                it.test.select(self.is_same(&it.then, other), self.is_same(&it.otherwise, other))
            }
            (Val::Object(a), Val::Object(b)) => (a == b).into(),
            (Val::Term(Term::Known(a)), Val::Term(Term::Known(b))) => (a == b).into(),
            (known @ Val::Term(Term::Known(_)), other) | (other, known) => {
                Term::of(Op::Same, vec![self.outline(other), self.outline(known)])
            }
        }
    }

    /// The value as a term, with all that its lists and plain objects hold.
    pub(super) fn term(&mut self, value: &Val) -> Term {
        self.term_inside(value, &mut Vec::new())
    }

    fn term_inside(&mut self, value: &Val, holders: &mut Vec<usize>) -> Term {
        self.steps += 1;
        let id = match value {
            Val::Choice(it) => {
                return it
                    .test
                    .choose(self.term_inside(&it.then, holders), self.term_inside(&it.otherwise, holders));
            }
            Val::Written(written) => return Data::from(written).into(),
            Val::Object(id)
                if !holders.contains(id) && holders.len() < limits::JS_DATA_DEPTH && !self.is_spent() =>
            {
                *id
            }
            _ => return self.outline(value),
        };
        let object = &self.objects[id];
        let (op, parts) = match &object.shape {
            Shape::List(items) => (Op::List, items.exact()),
            Shape::Plain if object.prototype.is_none() => {
                let pairs = self.own_fields(value);
                (
                    Op::Map,
                    pairs.map(|pairs| {
                        pairs.into_iter().flat_map(|(key, value)| [Data::Text(key).into(), value]).collect()
                    }),
                )
            }
            _ => (Op::Map, None),
        };
        let Some(parts) = parts else { return self.outline(value) };
        holders.push(id);
        let parts = parts.iter().map(|part| self.term_inside(part, holders)).collect();
        holders.pop();
        Term::of(op, parts)
    }
}
