//! What is left of a computation in plugin code once all is worked out but the config and the launch.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::ops::Op;
use super::{Data, Host, Types, Unknown};
use crate::limits;

/// A name or a test, which may rest on a row's config and on the launch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Term {
    Known(Data),
    /// One value that the code does not settle. Clones are the same value.
    Opaque(Rc<Unknown>),
    /// The row's validated config.
    Config,
    Platform,
    /// An environment variable.
    Variable(Rc<str>),
    /// Whether `ctx.get(name)` gives a service when the plugin starts.
    Present(Rc<str>),
    /// Whether `ctx.<name>` may be read.
    Injected(Rc<str>),
    /// The place in the prompt that DSH keeps for the section of this name.
    SectionOrder(Rc<str>),
    /// Any one item of a list in the config. The number tells one loop over it from another.
    Item(u32, Rc<Term>),
    Operation(Rc<Operation>),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Operation {
    pub op: Op,
    pub operands: Vec<Term>,
    size: usize,
    types: Types,
}

/// What settles a [`Term`]: a row's validated config, and its surroundings once the tree has settled.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub config: &'a Data,
    pub host: &'a dyn Host,
}

impl From<&str> for Term {
    fn from(text: &str) -> Self {
        Self::Known(text.into())
    }
}

impl From<bool> for Term {
    fn from(flag: bool) -> Self {
        Self::Known(Data::Bool(flag))
    }
}

impl From<Data> for Term {
    fn from(data: Data) -> Self {
        match data {
            Data::Unknown(unknown) => Self::Opaque(unknown.into()),
            known => Self::Known(known),
        }
    }
}

impl Term {
    /// The text, if nothing has a say in it.
    pub fn literal(&self) -> Option<&str> {
        if let Self::Known(data) = self { data.as_text() } else { None }
    }

    /// The text that it comes to, or why that is unknown.
    pub fn text(&self, given: Given) -> Result<String, String> {
        let value = self.value(given);
        value
            .first_unknown()
            .map_or_else(|| Ok(value.to_js_string()), |unknown| Err(unknown.reason.to_string()))
    }

    /// What is known of its value whatever the config and the launch.
    pub fn outline(&self) -> Data {
        match self {
            Self::Known(data) => data.clone(),
            Self::Opaque(unknown) => Data::Unknown(Box::new((**unknown).clone())),
            _ => Data::unknown(self.types(), self.reason()),
        }
    }

    /// The environment variables that it reads.
    pub fn variables(&self) -> Vec<&str> {
        match self {
            Self::Variable(name) => vec![name],
            Self::Operation(it) => it.operands.iter().flat_map(Self::variables).collect(),
            _ => Vec::new(),
        }
    }

    /// The config keys that it reads, each as its path with dots.
    pub fn settings(&self) -> Vec<String> {
        match (self.setting(), self) {
            (Some(path), _) if !path.is_empty() => vec![path.join(".")],
            (_, Self::Operation(it)) => it.operands.iter().flat_map(Self::settings).collect(),
            (_, Self::Item(_, list)) => list.settings(),
            _ => Vec::new(),
        }
    }

    /// Its path, if it is just a part of the config.
    pub(super) fn setting(&self) -> Option<Vec<&str>> {
        match (self, self.operands_of(&Op::Get)) {
            (Self::Config, _) => Some(Vec::new()),
            (_, Some([object, key])) => Some([object.setting()?, vec![key.literal()?]].concat()),
            _ => None,
        }
    }

    pub(super) fn opaque(types: Types, reason: impl Into<Rc<str>>) -> Self {
        Data::unknown(types, reason).into()
    }

    /// `op` on `operands`, worked out as far as it can be.
    pub(super) fn of(op: Op, mut operands: Vec<Term>) -> Self {
        if op == Op::Alike && matches!(&operands[1], Self::Known(data) if data.is_nullish()) {
            return Self::of(Op::Nullish, vec![operands.swap_remove(0)]);
        }
        let settled = operands.iter().all(|it| matches!(it, Self::Known(_)));
        let opaque = operands.iter().any(|it| matches!(it, Self::Opaque(_)));
        // A test keeps its parts, since it tells about them. So does what holds its parts unchanged.
        let is_test = matches!(op, Op::Not | Op::Nullish | Op::Same | Op::TypeOf);
        let keeps_parts = is_test || matches!(op, Op::Choose | Op::List | Op::Map);
        if op != Op::Choose && (settled || is_test || (opaque && !keeps_parts)) {
            let value = op.apply(&operands.iter().map(Self::outline).collect::<Vec<_>>());
            if settled || !is_test || value.first_unknown().is_none() {
                return value.into();
            }
        }
        let types = op.types(&operands.iter().map(Self::types).collect::<Vec<_>>());
        let size = 1 + operands.iter().map(Self::size).sum::<usize>();
        if size > limits::JS_TERM_SIZE {
            return Self::opaque(types, "it is computed in too many steps");
        }
        Self::Operation(Rc::new(Operation { op, operands, size, types }))
    }

    /// `self ? then : otherwise`.
    pub(super) fn choose(&self, then: Self, otherwise: Self) -> Self {
        match self.truthy() {
            Some(false) => otherwise,
            None if !then.same(&otherwise) => Self::of(Op::Choose, vec![self.clone(), then, otherwise]),
            _ => then,
        }
    }

    /// A term that is truthy when this one is, and may be smaller.
    pub(super) fn as_test(&self) -> Self {
        match self.operands_of(&Op::Choose) {
            Some([test, a, b]) if a.same(test) => test.as_test().select(true.into(), b.as_test()),
            Some([test, a, b]) if b.same(test) => test.as_test().select(a.as_test(), false.into()),
            Some([test, a, b]) => test.select(a.as_test(), b.as_test()),
            _ => self.clone(),
        }
    }

    /// As a test: both this and `other`.
    pub(super) fn and(&self, other: Self) -> Self {
        self.select(other, false.into())
    }

    /// The simplest tests that together say that this one gives `holds`.
    pub(super) fn split(&self, holds: bool, tests: &mut Vec<Self>) {
        // Whether an arm, when it is taken, surely gives the opposite.
        let rules_out = |arm: &Self, taken: bool, test: &Self| {
            arm.truthy().or(arm.same(test).then_some(taken)) == Some(!holds)
        };
        match (self.operands_of(&Op::Not), self.operands_of(&Op::Choose)) {
            (Some([inner]), _) => inner.split(!holds, tests),
            (_, Some([test, a, b])) if rules_out(b, false, test) || rules_out(a, true, test) => {
                let taken = rules_out(b, false, test);
                test.split(taken, tests);
                if taken { a } else { b }.split(holds, tests);
            }
            _ if self.truthy() == Some(holds) => {}
            _ => tests.push(if holds { self.clone() } else { self.negated() }),
        }
    }

    /// As a test, its opposite.
    pub(super) fn negated(&self) -> Self {
        match self.operands_of(&Op::Not) {
            Some([inner]) => inner.clone(),
            _ => Self::of(Op::Not, vec![self.clone()]),
        }
    }

    /// As a test: `then` if this one holds, and else `otherwise`.
    pub(super) fn select(&self, then: Self, otherwise: Self) -> Self {
        match (self.truthy(), then.truthy(), otherwise.truthy()) {
            (Some(holds), ..) => {
                if holds {
                    then
                } else {
                    otherwise
                }
            }
            (_, Some(true), Some(false)) => self.clone(),
            (_, Some(false), Some(true)) => self.negated(),
            (_, Some(a), Some(_)) => a.into(),
            _ if then.same(&otherwise) => then,
            _ if self.same(&then) => self.select(true.into(), otherwise),
            _ if self.same(&otherwise) => self.select(then, false.into()),
            _ => Self::of(Op::Choose, vec![self.clone(), then, otherwise]),
        }
    }

    /// The test that all of `tests` hold.
    pub(super) fn all<'a>(tests: impl DoubleEndedIterator<Item = &'a Term>) -> Self {
        tests.rfold(true.into(), |rest, test| test.select(rest, false.into()))
    }

    pub(super) fn truthy(&self) -> Option<bool> {
        match self {
            Self::Known(data) => data.truthy(),
            Self::Opaque(unknown) => unknown.truthy(),
            _ => self.types().within(Types::REFERENCE).then_some(true),
        }
    }

    pub(super) fn operands_of(&self, op: &Op) -> Option<&[Term]> {
        match self {
            Self::Operation(it) if it.op == *op => Some(&it.operands),
            _ => None,
        }
    }

    /// Whether both surely have one value. Two unknowns that only look alike do not.
    pub(super) fn same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Opaque(a), Self::Opaque(b)) => Rc::ptr_eq(a, b),
            (Self::Operation(a), Self::Operation(b)) => {
                let alike = || a.size == b.size && a.op == b.op && a.operands.len() == b.operands.len();
                Rc::ptr_eq(a, b) || (alike() && a.operands.iter().zip(&b.operands).all(|(a, b)| a.same(b)))
            }
            _ => self == other,
        }
    }

    /// The first part that neither a config nor a launch can settle.
    pub(super) fn first_opaque(&self) -> Option<&Unknown> {
        match self {
            Self::Opaque(unknown) => Some(unknown),
            Self::Known(data) => data.first_unknown(),
            Self::Operation(it) => it.operands.iter().find_map(Self::first_opaque),
            _ => None,
        }
    }

    /// Whether it can have a known value, as it does where a choice passes over what is opaque.
    pub(super) fn may_be_settled(&self) -> bool {
        match (self, self.operands_of(&Op::Choose)) {
            (_, Some([test, then, otherwise])) => {
                test.may_be_settled() && (then.may_be_settled() || otherwise.may_be_settled())
            }
            (Self::Operation(it), _) => it.operands.iter().all(Self::may_be_settled),
            _ => self.first_opaque().is_none(),
        }
    }

    /// Why it is not known outright.
    pub(super) fn reason(&self) -> Rc<str> {
        self.first_opaque()
            .map_or_else(|| "it is computed from the config or the launch".into(), |it| it.reason.clone())
    }

    /// The same computation on another config.
    pub(super) fn with_config(&self, config: &Term) -> Self {
        self.replace(&Self::Config, config)
    }

    pub(super) fn replace(&self, leaf: &Term, new: &Term) -> Self {
        match self {
            Self::Operation(it) => {
                Self::of(it.op.clone(), it.operands.iter().map(|it| it.replace(leaf, new)).collect())
            }
            _ if self == leaf => new.clone(),
            Self::Item(round, list) => Self::Item(*round, list.replace(leaf, new).into()),
            _ => self.clone(),
        }
    }

    pub(super) fn length(&self) -> Self {
        Self::of(Op::Get, vec![self.clone(), "length".into()])
    }

    /// The first [`Term::Item`] in it, with its list.
    pub(super) fn item(&self) -> Option<(&Term, &Term)> {
        match self {
            Self::Item(_, list) => Some((self, list)),
            Self::Operation(it) => it.operands.iter().find_map(Self::item),
            _ => None,
        }
    }

    pub(super) fn types(&self) -> Types {
        match self {
            Self::Known(data) => data.types(),
            Self::Opaque(unknown) => unknown.types,
            Self::Config | Self::Item(..) => Types::ANY,
            Self::Platform => Types::TEXT,
            Self::SectionOrder(_) => Types::NUMBER | Types::UNDEFINED,
            Self::Variable(_) => Types::TEXT | Types::UNDEFINED,
            Self::Present(_) | Self::Injected(_) => Types::BOOL,
            Self::Operation(it) => it.types,
        }
    }

    fn size(&self) -> usize {
        if let Self::Operation(it) = self { it.size } else { 1 }
    }
}

/// A name as people would write it, such as `tool:<toolName>`.
impl std::fmt::Display for Term {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Known(data) => data.to_js_string().fmt(out),
            Self::Config => "the config".fmt(out),
            Self::Platform => "the platform".fmt(out),
            Self::Variable(name) | Self::Present(name) | Self::Injected(name) => write!(out, "`{name}`"),
            Self::Operation(it) if it.op == Op::Concat => {
                it.operands.iter().try_for_each(|part| part.fmt(out))
            }
            _ => write!(out, "<{}>", self.settings().first().map_or("…", String::as_str)),
        }
    }
}
