//! The values that DSH's YAML yields, with JavaScript's meaning.

use std::rc::Rc;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::number_text;

/// `!!js text` is the mapping `{__jsExpr: text}`, and any mapping with this key is an expression.
pub const EXPRESSION_KEY: &str = "__jsExpr";

/// A value and where it was written.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub value: Value,
    pub span: Span,
}

/// Cloning is cheap and keeps identity: an alias is a clone of its anchor's value.
#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(Rc<str>),
    List(Rc<Vec<Node>>),
    Map(Rc<Map>),
}

pub type Map = IndexMap<Rc<str>, Field, FixedState>;

/// One pair of a mapping.
#[derive(Clone, Debug, Default)]
pub struct Field {
    pub key_span: Span,
    pub node: Node,
}

/// A range of bytes in a file's text. Values that no file holds have the empty default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

impl Field {
    /// From the key's start to the value's end.
    pub fn span(&self) -> Span {
        Span { start: self.key_span.start, end: self.node.span.end.max(self.key_span.end) }
    }
}

impl From<Value> for Node {
    fn from(value: Value) -> Self {
        Self { value, span: Span::default() }
    }
}

impl From<Value> for Field {
    fn from(value: Value) -> Self {
        Self { key_span: Span::default(), node: value.into() }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Map> for Value {
    /// Orders the keys as a JavaScript object does: array indexes first, then the rest as they came.
    fn from(mut map: Map) -> Self {
        if map.keys().any(|key| key_rank(key) != u32::MAX) {
            map.sort_by_cached_key(|key, _| key_rank(key));
        }
        Self::Map(Rc::new(map))
    }
}

impl Value {
    /// A mapping of values that no file holds.
    pub fn map<K: Into<Rc<str>>>(pairs: impl IntoIterator<Item = (K, Value)>) -> Self {
        pairs.into_iter().map(|(key, value)| (key.into(), Field::from(value))).collect::<Map>().into()
    }

    /// A list of values that no file holds.
    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Self::List(Rc::new(items.into_iter().map(Node::from).collect()))
    }

    /// A `!!js` expression.
    pub fn computed(source: &str) -> Self {
        Self::map([(EXPRESSION_KEY, source.into())])
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    pub fn field(&self, key: &str) -> Option<&Field> {
        self.as_map()?.get(key)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.field(key).map(|field| &field.node.value)
    }

    /// The source text, if this is a `!!js` expression.
    pub fn expression(&self) -> Option<&str> {
        self.get(EXPRESSION_KEY)?.as_text()
    }

    /// The pairs, if this is a mapping and not an expression.
    pub fn as_plain_map(&self) -> Option<&Map> {
        self.as_map().filter(|map| !map.contains_key(EXPRESSION_KEY))
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// JavaScript's truthiness: `no`, `'false'`, `[]` and `{}` are all true.
    pub fn is_truthy(&self) -> bool {
        match self {
            Self::Null => false,
            Self::Bool(flag) => *flag,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::Text(text) => !text.is_empty(),
            Self::List(_) | Self::Map(_) => true,
        }
    }

    /// What tells a list or mapping from an equal one, and is shared by its aliases.
    pub fn identity(&self) -> Option<usize> {
        match self {
            Self::List(items) => Some(Rc::as_ptr(items).addr()),
            Self::Map(map) => Some(Rc::as_ptr(map).addr()),
            _ => None,
        }
    }

    /// JavaScript's `String(value)`.
    pub fn to_js_string(&self) -> String {
        match self {
            Self::Null => "null".into(),
            Self::Bool(flag) => flag.to_string(),
            Self::Number(number) => number_text(*number),
            Self::Text(text) => text.to_string(),
            Self::List(items) => {
                let text = |item: &Node| {
                    if item.value.is_null() { String::new() } else { item.value.to_js_string() }
                };
                items.iter().map(text).collect::<Vec<_>>().join(",")
            }
            Self::Map(_) => "[object Object]".into(),
        }
    }
}

/// The same data, wherever it was written and whatever the order of keys.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b || (a.is_nan() && b.is_nan()),
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => {
                Rc::ptr_eq(a, b) || a.iter().map(|item| &item.value).eq(b.iter().map(|item| &item.value))
            }
            (Self::Map(a), Self::Map(b)) => {
                let in_other = |(key, field): (&Rc<str>, &Field)| other.get(key) == Some(&field.node.value);
                Rc::ptr_eq(a, b) || (a.len() == b.len() && a.iter().all(in_other))
            }
            _ => false,
        }
    }
}

/// Where JavaScript puts a key in an object: whole numbers by their value, and all others last, at `u32::MAX`.
pub fn key_rank(key: &str) -> u32 {
    let canonical = key.starts_with(|first| matches!(first, '1'..='9')) || key == "0";
    canonical.then(|| key.parse().ok()).flatten().unwrap_or(u32::MAX)
}
