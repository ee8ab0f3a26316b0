//! A plugin's `Config`, as schemastery builds it, and DSH's validation against it.

mod compound;
mod validate;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Data;
use crate::yaml::Value;
pub use validate::{Invalid, Validation, Verdict, validate};

/// What one value of a config must be.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    pub kind: Kind,
    pub required: bool,
    /// Stands in for null or absence. Objects and dictionaries have `{}`, and lists `[]`, unless they say otherwise.
    pub default: Data,
    /// Bounds on a number or on the length of a text or list.
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub step: Option<f64>,
    /// A regular expression's source and flags.
    pub pattern: Option<(Rc<str>, Rc<str>)>,
    pub description: Option<Rc<str>>,
    /// How forms show it, such as `secret`.
    pub role: Option<Rc<str>>,
    /// A change to it is applied without restarting the row.
    pub volatile: bool,
    /// An invalid value gives the default instead of an error.
    pub loose: bool,
    /// Why it may refuse more than it says here, as when a bound is computed at run time.
    pub unread_check: Option<Rc<str>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    #[default]
    Any,
    Never,
    Const(Data),
    Text,
    Number,
    Bool,
    Function,
    /// An instance of the class with this name, which YAML cannot write.
    Instance(Rc<str>),
    List(Rc<Schema>),
    Dict {
        values: Rc<Schema>,
        keys: Rc<Schema>,
    },
    Tuple(Vec<Rc<Schema>>),
    Object(Vec<(Rc<str>, Rc<Schema>)>),
    Union(Vec<Rc<Schema>>),
    Intersect(Vec<Rc<Schema>>),
    /// The inner schema, and then a function of the plugin's, which may change the value or throw.
    Transform(Rc<Schema>),
    /// An IP address of one interface.
    BindAddress,
    /// It could not be read, for this reason.
    Unknown(Rc<str>),
}

impl From<Kind> for Schema {
    fn from(kind: Kind) -> Self {
        let default = match kind {
            Kind::Object(_) | Kind::Dict { .. } => Data::Map(Vec::new()),
            Kind::List(_) | Kind::Tuple(_) => Data::List(Vec::new()),
            _ => Data::Undefined,
        };
        Self { kind, default, ..Self::default() }
    }
}

impl Schema {
    /// The fields that it declares, those of every branch of a union or intersection included.
    pub fn fields(&self) -> Vec<(&str, &Schema)> {
        match &self.kind {
            Kind::Object(fields) => fields.iter().map(|(key, field)| (&**key, &**field)).collect(),
            Kind::Union(list) | Kind::Intersect(list) => {
                list.iter().flat_map(|inner| inner.fields()).collect()
            }
            Kind::Transform(inner) => inner.fields(),
            _ => Vec::new(),
        }
    }

    /// The schemas directly inside it.
    pub fn children(&self) -> Vec<&Schema> {
        match &self.kind {
            Kind::Object(fields) => fields.iter().map(|(_, field)| &**field).collect(),
            Kind::Tuple(list) | Kind::Union(list) | Kind::Intersect(list) => {
                list.iter().map(Rc::as_ref).collect()
            }
            Kind::Dict { values, keys } => vec![values, keys],
            Kind::List(inner) | Kind::Transform(inner) => vec![inner],
            _ => Vec::new(),
        }
    }

    /// The type as schemastery writes it in messages, with `…` for what is unknown.
    pub fn type_text(&self) -> String {
        self.format(false)
    }

    fn format(&self, inline: bool) -> String {
        let join = |list: &[Rc<Schema>], inline, separator| {
            list.iter().map(|inner| inner.format(inline)).collect::<Vec<_>>().join(separator)
        };
        match &self.kind {
            Kind::Any => "any".into(),
            Kind::Never => "never".into(),
            Kind::Const(text @ Data::Text(_)) => text.to_json(),
            Kind::Const(value) if value.is_nullish() => "Schema<const>".into(),
            Kind::Const(value) => value.to_js_string(),
            Kind::Text | Kind::BindAddress => "string".into(),
            Kind::Number => "number".into(),
            Kind::Bool => "boolean".into(),
            Kind::Function => "function".into(),
            Kind::Instance(class) => class.to_string(),
            Kind::List(inner) => format!("{}[]", inner.format(true)),
            Kind::Dict { values, keys } => {
                format!("{{ [key: {}]: {} }}", keys.type_text(), values.type_text())
            }
            Kind::Tuple(list) => format!("[{}]", join(list, false, ", ")),
            Kind::Object(fields) if fields.is_empty() => "{}".into(),
            Kind::Object(fields) => {
                let field = |(key, field): &(Rc<str>, Rc<Schema>)| {
                    format!("{key}{}: {}", if field.required { "" } else { "?" }, field.type_text())
                };
                format!("{{ {} }}", fields.iter().map(field).collect::<Vec<_>>().join(", "))
            }
            Kind::Union(list) if inline => format!("({})", join(list, false, " | ")),
            Kind::Union(list) => join(list, false, " | "),
            Kind::Intersect(list) => join(list, true, " & "),
            Kind::Transform(inner) => inner.format(inline),
            Kind::Unknown(_) => "…".into(),
        }
    }
}

/// Whether two configs differ only in fields that change without a restart.
pub fn differ_in_place(a: Option<&Value>, b: Option<&Value>, schema: Option<&Schema>) -> bool {
    let fields = match schema {
        Some(schema) if schema.volatile => return true,
        Some(Schema { kind: Kind::Object(fields), .. }) => fields,
        _ => return a == b,
    };
    let empty = Value::map::<&str>([]);
    let [a, b] = [a, b].map(|value| value.filter(|value| !value.is_null()).unwrap_or(&empty));
    let (Some(left), Some(right)) = (a.as_plain_map(), b.as_plain_map()) else { return a == b };
    left.keys().chain(right.keys()).all(|key| {
        let field = fields.iter().find(|(name, _)| name == key).map(|(_, schema)| &**schema);
        differ_in_place(a.get(key), b.get(key), field)
    })
}
