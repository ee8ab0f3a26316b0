//! Values to and from JSON, as JavaScript converts them.

use std::fmt::Write;

use super::{Value, number_text};

impl Value {
    /// JavaScript's `JSON.stringify`.
    pub fn to_json(&self) -> String {
        let mut out = String::new();
        self.write_json(&mut out);
        out
    }

    fn write_json(&self, out: &mut String) {
        let quoted = |text: &str| serde_json::Value::from(text);
        let comma = |index: usize| if index == 0 { "" } else { "," };
        match self {
            Self::Number(number) if number.is_finite() => out.push_str(&number_text(*number)),
            Self::Null | Self::Number(_) => out.push_str("null"),
            Self::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
            Self::Text(text) => _ = write!(out, "{}", quoted(text)),
            Self::List(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    out.push_str(comma(index));
                    item.value.write_json(out);
                }
                out.push(']');
            }
            Self::Map(map) => {
                out.push('{');
                for (index, (key, field)) in map.iter().enumerate() {
                    _ = write!(out, "{}{}:", comma(index), quoted(key));
                    field.node.value.write_json(out);
                }
                out.push('}');
            }
        }
    }

    /// JavaScript's `JSON.parse`. The values carry no spans.
    pub fn from_json(text: &str) -> serde_json::Result<Self> {
        serde_json::from_str::<serde_json::Value>(text).map(|json| Self::from(&json))
    }
}

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => Self::Number(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Self::list(items.iter().map(Self::from)),
            Json::Object(pairs) => Self::map(pairs.iter().map(|(key, value)| (key.as_str(), value.into()))),
        }
    }
}
