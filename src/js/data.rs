//! A JavaScript value of which any part may be unknown.

use std::ops::{BitAnd, BitOr, Sub};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::limits;
use crate::yaml::{Value, number_text};

/// What an expression gives, a config holds or a module exports.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Data {
    #[default]
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    Text(Rc<str>),
    List(Vec<Data>),
    Map(Vec<(Rc<str>, Data)>),
    Unknown(Box<Unknown>),
}

/// A value that files do not settle, with what is known of it all the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unknown {
    /// A clause such as "`TOKEN` is not stated". It never holds a variable's value.
    pub reason: Rc<str>,
    pub types: Types,
    /// Every value that it can have, or empty if they cannot be listed.
    pub one_of: Vec<Data>,
    /// The fields that are known, if it is an object that may have others.
    pub fields: Vec<(Rc<str>, Data)>,
    /// Whether it is known to be truthy, as a text that is not empty is.
    pub truthy: bool,
}

impl Unknown {
    pub fn new(types: Types, reason: impl Into<Rc<str>>) -> Self {
        Self { reason: reason.into(), types, one_of: Vec::new(), fields: Vec::new(), truthy: false }
    }

    pub fn truthy(&self) -> Option<bool> {
        if self.truthy || self.types.within(Types::REFERENCE) {
            return Some(true);
        }
        let first = self.one_of.first()?.truthy()?;
        self.one_of.iter().all(|option| option.truthy() == Some(first)).then_some(first)
    }
}

/// A set of JavaScript types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Types(u8);

impl Types {
    pub const NONE: Self = Self(0);
    pub const UNDEFINED: Self = Self(1);
    pub const NULL: Self = Self(2);
    pub const BOOL: Self = Self(4);
    pub const NUMBER: Self = Self(8);
    pub const TEXT: Self = Self(16);
    pub const LIST: Self = Self(32);
    pub const OBJECT: Self = Self(64);
    pub const FUNCTION: Self = Self(128);
    pub const ANY: Self = Self(255);
    pub const NULLISH: Self = Self(1 | 2);
    /// The types that are compared by identity, and are always truthy.
    pub const REFERENCE: Self = Self(32 | 64 | 128);

    pub fn overlaps(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    pub fn within(self, other: Self) -> bool {
        self - other == Self::NONE
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Types {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Types {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl From<&str> for Data {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<&Value> for Data {
    /// An expression stays the mapping that it is; [`evaluate_config`](super::evaluate_config) evaluates it.
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => Self::Number(*number),
            Value::Text(text) => Self::Text(text.clone()),
            Value::List(items) => Self::List(items.iter().map(|item| (&item.value).into()).collect()),
            Value::Map(map) => {
                Self::map(map.iter().map(|(key, field)| (key.clone(), (&field.node.value).into())))
            }
        }
    }
}

impl Data {
    pub fn map<K: Into<Rc<str>>>(pairs: impl IntoIterator<Item = (K, Data)>) -> Self {
        Self::Map(pairs.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    /// Some value of one of these types.
    pub fn unknown(types: Types, reason: impl Into<Rc<str>>) -> Self {
        Self::Unknown(Box::new(Unknown::new(types, reason)))
    }

    /// An object that has these fields, and whose other fields are unknown: a service, typically.
    pub fn object_with<K: Into<Rc<str>>>(
        fields: impl IntoIterator<Item = (K, Data)>,
        reason: impl Into<Rc<str>>,
    ) -> Self {
        let fields = fields.into_iter().map(|(key, value)| (key.into(), value)).collect();
        Self::Unknown(Box::new(Unknown { fields, ..Unknown::new(Types::OBJECT, reason) }))
    }

    /// One of two values, as an unknown `test` decides.
    pub(super) fn either(test: &Data, a: Data, b: Data) -> Self {
        if a == b && a.first_unknown().is_none() {
            return a;
        }
        let options = |data: &Data| match data {
            Self::Unknown(unknown) => Some(unknown.one_of.clone()).filter(|all| !all.is_empty()),
            known => Some(vec![known.clone()]),
        };
        let one_of = options(&a).zip(options(&b)).map(|(a, b)| [a, b].concat());
        Self::Unknown(Box::new(Unknown {
            one_of: one_of.filter(|all| all.len() <= limits::JS_CHOICES).unwrap_or_default(),
            truthy: a.truthy() == Some(true) && b.truthy() == Some(true),
            ..Unknown::new(
                a.types() | b.types(),
                test.first_unknown().map_or("".into(), |it| it.reason.clone()),
            )
        }))
    }

    pub fn types(&self) -> Types {
        match self {
            Self::Undefined => Types::UNDEFINED,
            Self::Null => Types::NULL,
            Self::Bool(_) => Types::BOOL,
            Self::Number(_) => Types::NUMBER,
            Self::Text(_) => Types::TEXT,
            Self::List(_) => Types::LIST,
            Self::Map(_) => Types::OBJECT,
            Self::Unknown(unknown) => unknown.types,
        }
    }

    pub fn is_nullish(&self) -> bool {
        matches!(self, Self::Undefined | Self::Null)
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// A field that is known to be there.
    pub fn get(&self, key: &str) -> Option<&Data> {
        let fields = match self {
            Self::Map(fields) => fields,
            Self::Unknown(unknown) => &unknown.fields,
            _ => return None,
        };
        fields.iter().find(|(name, _)| **name == *key).map(|(_, value)| value)
    }

    /// JavaScript's truthiness, or `None` if it could be either.
    pub fn truthy(&self) -> Option<bool> {
        Some(match self {
            Self::Undefined | Self::Null => false,
            Self::Bool(flag) => *flag,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::Text(text) => !text.is_empty(),
            Self::List(_) | Self::Map(_) => true,
            Self::Unknown(unknown) => unknown.truthy()?,
        })
    }

    /// The first part that is unknown, at any depth.
    pub fn first_unknown(&self) -> Option<&Unknown> {
        match self {
            Self::List(items) => items.iter().find_map(Self::first_unknown),
            Self::Map(fields) => fields.iter().find_map(|(_, value)| value.first_unknown()),
            Self::Unknown(unknown) => Some(unknown),
            _ => None,
        }
    }

    /// The value as YAML holds it, or `None` if it is `undefined` or has an unknown part.
    /// As in JSON, an `undefined` field is left out and an `undefined` item is null.
    pub fn to_value(&self) -> Option<Value> {
        let item = |item: &Data| if item.is_nullish() { Some(Value::Null) } else { item.to_value() };
        Some(match self {
            Self::Undefined | Self::Unknown(_) => return None,
            Self::Null => Value::Null,
            Self::Bool(flag) => Value::Bool(*flag),
            Self::Number(number) => Value::Number(*number),
            Self::Text(text) => Value::Text(text.clone()),
            Self::List(items) => Value::list(items.iter().map(item).collect::<Option<Vec<_>>>()?),
            Self::Map(fields) => {
                let defined = fields.iter().filter(|(_, value)| *value != Self::Undefined);
                let pairs = defined.map(|(key, value)| Some((key.clone(), value.to_value()?)));
                Value::map(pairs.collect::<Option<Vec<_>>>()?)
            }
        })
    }

    /// JavaScript's `String(value)`, with `…` for what is unknown.
    pub fn to_js_string(&self) -> String {
        match self {
            Self::Undefined => "undefined".into(),
            Self::Null => "null".into(),
            Self::Bool(flag) => flag.to_string(),
            Self::Number(number) => number_text(*number),
            Self::Text(text) => text.to_string(),
            Self::List(items) => {
                let text = |item: &Data| if item.is_nullish() { String::new() } else { item.to_js_string() };
                items.iter().map(text).collect::<Vec<_>>().join(",")
            }
            Self::Map(_) => "[object Object]".into(),
            Self::Unknown(_) => "…".into(),
        }
    }

    /// JavaScript's `JSON.stringify(value)`, with `…` for what is unknown.
    pub fn to_json(&self) -> String {
        let quote = |text: &str| serde_json::Value::from(text).to_string();
        match self {
            Self::Number(number) if !number.is_finite() => "null".into(),
            Self::Text(text) => quote(text),
            Self::List(items) => {
                let text = |item: &Data| if item.is_nullish() { "null".into() } else { item.to_json() };
                format!("[{}]", items.iter().map(text).collect::<Vec<_>>().join(","))
            }
            Self::Map(fields) => {
                let defined = fields.iter().filter(|(_, value)| *value != Self::Undefined);
                let pairs = defined.map(|(key, value)| format!("{}:{}", quote(key), value.to_json()));
                format!("{{{}}}", pairs.collect::<Vec<_>>().join(","))
            }
            _ => self.to_js_string(),
        }
    }
}
