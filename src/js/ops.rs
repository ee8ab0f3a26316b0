//! JavaScript's operators on data of which parts may be unknown.

use std::cmp::Ordering;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Data, Schema, Types, Unknown, Verdict, library, validate};
use crate::limits;

/// A computation that has no effect besides its value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op {
    Get,
    /// `a ? b : c`, which [`Term`](super::Term) works out itself.
    Choose,
    Not,
    Nullish,
    TypeOf,
    List,
    /// An object from keys and values in turn.
    Map,
    /// A template.
    Concat,
    Same,
    Alike,
    Less,
    LessOrSame,
    Greater,
    GreaterOrSame,
    In,
    InstanceOf,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Bits(Rc<str>),
    /// A function of the standard library, such as `Number`, or with a leading dot a method of the first operand.
    Library(Rc<str>),
    /// What a schema makes of a value.
    Validated(Rc<Schema>),
}

impl Op {
    pub(super) fn binary(sign: &str) -> Self {
        match sign {
            "===" => Self::Same,
            "==" => Self::Alike,
            "<" => Self::Less,
            "<=" => Self::LessOrSame,
            ">" => Self::Greater,
            ">=" => Self::GreaterOrSame,
            "in" => Self::In,
            "instanceof" => Self::InstanceOf,
            "+" => Self::Add,
            "-" => Self::Subtract,
            "*" => Self::Multiply,
            "/" => Self::Divide,
            "%" => Self::Remainder,
            "**" => Self::Power,
            _ => Self::Bits(sign.into()),
        }
    }

    /// The types that it can give for operands of these types.
    pub(super) fn types(&self, operands: &[Types]) -> Types {
        match self {
            Self::Get | Self::Validated(_) => Types::ANY,
            Self::Choose => operands[1] | operands[2],
            Self::List => Types::LIST,
            Self::Map => Types::OBJECT,
            Self::TypeOf | Self::Concat => Types::TEXT,
            Self::Add if operands.contains(&Types::TEXT) => Types::TEXT,
            Self::Add if operands.iter().all(|it| *it == Types::NUMBER) => Types::NUMBER,
            Self::Add => Types::TEXT | Types::NUMBER,
            Self::Subtract
            | Self::Multiply
            | Self::Divide
            | Self::Remainder
            | Self::Power
            | Self::Bits(_) => Types::NUMBER,
            Self::Library(name) => library::types(name, operands).unwrap_or(Types::ANY),
            _ => Types::BOOL,
        }
    }

    pub(super) fn apply(&self, operands: &[Data]) -> Data {
        if let Some(value) = self.exactly(operands) {
            return value;
        }
        let reason = operands.iter().find_map(Data::first_unknown).map(|it| it.reason.clone());
        let reason = reason.unwrap_or_else(|| "it is computed in a way that is not read".into());
        if let Some(value) = self.on_each_option(operands, &reason) {
            return value;
        }
        let types = self.types(&operands.iter().map(Data::types).collect::<Vec<_>>());
        let has_text = |it: &Data| it.types() == Types::TEXT && it.truthy() == Some(true);
        let truthy = matches!(self, Self::Concat | Self::Add) && operands.iter().any(has_text);
        Data::Unknown(Box::new(Unknown { truthy, ..Unknown::new(types, reason) }))
    }

    /// Tries each value of the one operand that is unknown, if its values can be listed.
    fn on_each_option(&self, operands: &[Data], reason: &Rc<str>) -> Option<Data> {
        let index = operands.iter().position(|it| matches!(it, Data::Unknown(_)))?;
        let Data::Unknown(unknown) = &operands[index] else { return None };
        let results = unknown.one_of.iter().map(|option| {
            self.exactly(&[&operands[..index], std::slice::from_ref(option), &operands[index + 1..]].concat())
        });
        let test = Data::unknown(Types::BOOL, reason.clone());
        results.collect::<Option<Vec<_>>>()?.into_iter().reduce(|a, b| Data::either(&test, a, b))
    }

    fn exactly(&self, operands: &[Data]) -> Option<Data> {
        let flag = |flag: Option<bool>| flag.map(Data::Bool);
        match (self, operands) {
            (Self::List, _) => Some(Data::List(operands.to_vec())),
            (Self::Map, _) => {
                Some(Data::map(operands.chunks(2).map(|it| (it[0].to_js_string(), it[1].clone()))))
            }
            (Self::Concat, _) => concat(operands),
            (Self::Library(name), _) => library::call(name, operands),
            (Self::Validated(schema), [value]) => {
                let validation = validate(schema, value);
                (!matches!(validation.verdict, Verdict::Invalid(_))).then_some(validation.config)
            }
            (Self::Not, [value]) => flag(value.truthy().map(|truthy| !truthy)),
            (Self::Nullish, [value]) => flag(value.types().is(Types::NULLISH)),
            (Self::TypeOf, [value]) => value.types().type_of().map(Data::from),
            (Self::Get, [object, key]) => object.field(key),
            (Self::Same, [a, b]) => flag(a.same(b)),
            (Self::Alike, [a, b]) => flag(alike(a, b)),
            (Self::In, [key, object @ Data::Map(_)]) => flag(Some(object.get(&key.text()?).is_some())),
            (Self::Add, [a, b]) if (a.types() | b.types()).overlaps(Types::TEXT | Types::REFERENCE) => {
                concat(operands)
            }
            (Self::Less, [a, b]) => flag(Some(order(a, b)?.is_some_and(Ordering::is_lt))),
            (Self::LessOrSame, [a, b]) => flag(Some(order(a, b)?.is_some_and(Ordering::is_le))),
            (Self::Greater, [a, b]) => flag(Some(order(a, b)?.is_some_and(Ordering::is_gt))),
            (Self::GreaterOrSame, [a, b]) => flag(Some(order(a, b)?.is_some_and(Ordering::is_ge))),
            (_, [a, b]) => self.arithmetic(a.number()?, b.number()?).map(Data::Number),
            _ => None,
        }
    }

    fn arithmetic(&self, a: f64, b: f64) -> Option<f64> {
        let bits = |number: f64| number.trunc().rem_euclid(4_294_967_296.0) as u32;
        Some(match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => a % b,
            Self::Power if b.is_finite() => a.powf(b),
            Self::Bits(sign) => match &**sign {
                "&" => f64::from((bits(a) & bits(b)) as i32),
                "|" => f64::from((bits(a) | bits(b)) as i32),
                "^" => f64::from((bits(a) ^ bits(b)) as i32),
                "<<" => f64::from(bits(a).wrapping_shl(bits(b)) as i32),
                ">>" => f64::from((bits(a) as i32).wrapping_shr(bits(b))),
                _ => f64::from(bits(a).wrapping_shr(bits(b))),
            },
            _ => return None,
        })
    }
}

fn concat(parts: &[Data]) -> Option<Data> {
    let mut text = String::new();
    for part in parts {
        text += &part.text().filter(|part| text.len() + part.len() <= limits::JS_VALUE_BYTES)?;
    }
    Some(text.as_str().into())
}

/// `a == b`.
fn alike(a: &Data, b: &Data) -> Option<bool> {
    match (a, b) {
        (nullish, other) | (other, nullish) if nullish.is_nullish() => other.types().is(Types::NULLISH),
        _ if a.types() == b.types() => a.same(b),
        _ if (a.types() | b.types()).overlaps(Types::REFERENCE) => None,
        _ => Some(a.number()? == b.number()?),
    }
}

/// How two values compare, which they do not if one is no number.
fn order(a: &Data, b: &Data) -> Option<Option<Ordering>> {
    match (a, b) {
        (Data::Text(a), Data::Text(b)) => Some(Some(a.encode_utf16().cmp(b.encode_utf16()))),
        _ if (a.types() | b.types()).overlaps(Types::REFERENCE) => None,
        _ => Some(a.number()?.partial_cmp(&b.number()?)),
    }
}

impl Types {
    /// Whether a value of these types is of one of the `others`, if that is sure.
    pub(super) fn is(self, others: Self) -> Option<bool> {
        if self.within(others) { Some(true) } else { (!self.overlaps(others)).then_some(false) }
    }

    pub(super) fn type_of(self) -> Option<&'static str> {
        let names = [
            (Self::UNDEFINED, "undefined"),
            (Self::BOOL, "boolean"),
            (Self::NUMBER, "number"),
            (Self::TEXT, "string"),
            (Self::FUNCTION, "function"),
            (Self::NULL | Self::LIST | Self::OBJECT, "object"),
        ];
        names.into_iter().find(|(types, _)| self.within(*types)).map(|(_, name)| name)
    }
}

impl Data {
    /// `String(self)`, if it is known.
    pub(super) fn text(&self) -> Option<String> {
        self.first_unknown().is_none().then(|| self.to_js_string())
    }

    /// `Number(self)`, if it is known.
    pub(super) fn number(&self) -> Option<f64> {
        Some(match self {
            Self::Undefined => f64::NAN,
            Self::Null => 0.0,
            Self::Bool(flag) => f64::from(u8::from(*flag)),
            Self::Number(number) => *number,
            _ => library::parse_number(&self.text()?),
        })
    }

    /// `self === other`. Data does not keep the identity of objects.
    pub(super) fn same(&self, other: &Self) -> Option<bool> {
        let shared = self.types() & other.types();
        match (self, other) {
            _ if shared == Types::NONE => Some(false),
            (Self::Unknown(_), _) | (_, Self::Unknown(_)) => {
                self.truthy().zip(other.truthy()).filter(|(a, b)| a != b).map(|_| false)
            }
            _ => (!shared.overlaps(Types::REFERENCE)).then(|| self == other),
        }
    }

    /// `self[key]`, if it is known. Nothing has no fields, where JavaScript would throw.
    pub(super) fn field(&self, key: &Self) -> Option<Self> {
        let key = key.text()?;
        let index = key.parse::<usize>().ok();
        Some(match self {
            Self::Unknown(_) => self.get(&key)?.clone(),
            Self::Map(_) if self.get(&key).is_some() => self.get(&key)?.clone(),
            Self::List(items) if key == "length" => Self::Number(items.len() as f64),
            Self::Text(text) if key == "length" => Self::Number(text.encode_utf16().count() as f64),
            Self::List(items) if index.is_some() => items.get(index?).cloned().unwrap_or_default(),
            Self::Text(_) if index.is_some() => {
                library::call(".at", &[self.clone(), Self::Number(index? as f64)])?
            }
            _ if library::is_inherited(self.types(), &key) => return None,
            _ => Self::Undefined,
        })
    }
}
