//! JSON Schemas as Rotifer checks them (draft 7, formats unchecked), and a first input made from one.

use jsonschema::{Draft, Validator};
use serde_json::{Value, json};

/// How many values a starter has at most, and how long a text in it is.
const STARTER_SIZE: u64 = 1000;
const STARTER_DEPTH: usize = 16;

pub enum Schema {
    /// It allows everything.
    Open,
    Checked(Validator),
    Broken(String),
}

pub struct Contract {
    pub input: Schema,
    pub output: Schema,
}

impl Contract {
    pub fn of(phenotype: &Value) -> Self {
        Self { input: Schema::of(&phenotype["inputSchema"]), output: Schema::of(&phenotype["outputSchema"]) }
    }
}

impl Schema {
    pub fn of(schema: &Value) -> Self {
        if matches!(schema, Value::Null | Value::Bool(true)) || *schema == json!({}) {
            return Self::Open;
        }
        let options = jsonschema::options().with_draft(Draft::Draft7).should_validate_formats(false);
        options.build(schema).map_or_else(|error| Self::Broken(error.to_string()), Self::Checked)
    }

    /// The first way in which `value` does not fit.
    pub fn fault(&self, value: &Value) -> Option<String> {
        let Self::Checked(validator) = self else { return None };
        let error = validator.validate(value).err()?;
        let place = Some(error.instance_path().to_string()).filter(|it| !it.is_empty());
        Some(format!(
            "{}{}",
            error.masked_with("it"),
            place.map(|it| format!(" at `{it}`")).unwrap_or_default()
        ))
    }

    pub fn warning(&self, what: &str, value: &Value) -> Option<String> {
        match self {
            Self::Broken(cause) => {
                Some(format!("{what} is not checked, as its schema cannot be read: {cause}"))
            }
            _ => Some(format!("{what} does not fit its schema: {}", self.fault(value)?)),
        }
    }
}

/// A value to start from: the schema's own examples and defaults, and else the plainest that its bounds allow.
pub fn starter(schema: &Value) -> Value {
    Starter { root: schema, room: STARTER_SIZE }.value(schema, STARTER_DEPTH)
}

struct Starter<'a> {
    root: &'a Value,
    room: u64,
}

impl<'a> Starter<'a> {
    fn value(&mut self, schema: &'a Value, depth: usize) -> Value {
        let (Some(room), Some(depth)) = (self.room.checked_sub(1), depth.checked_sub(1)) else {
            return Value::Null;
        };
        self.room = room;
        let stated =
            ["/const", "/examples/0", "/default", "/enum/0"].iter().find_map(|it| schema.pointer(it));
        if let Some(value) = stated {
            return value.clone();
        }
        let referenced = schema["$ref"].as_str().and_then(|it| self.root.pointer(it.strip_prefix('#')?));
        let variant = ["/oneOf/0", "/anyOf/0", "/allOf/0"].iter().find_map(|it| schema.pointer(it));
        let kind = schema["type"].as_str().or(schema["type"][0].as_str());
        if let Some(inner) = referenced.or(variant.filter(|_| kind.is_none())) {
            return self.value(inner, depth);
        }
        let count = |key: &str| schema[key].as_u64().map(|it| it.min(STARTER_SIZE) as usize);
        let length = |least: &str, usual: usize, most: &str| {
            usual.max(count(least).unwrap_or(0)).min(count(most).unwrap_or(usize::MAX))
        };
        match kind.unwrap_or("object") {
            "string" => {
                "text".chars().cycle().take(length("minLength", 4, "maxLength")).collect::<String>().into()
            }
            "integer" | "number" => number(schema),
            "boolean" => false.into(),
            "array" => {
                let item = |at| self.value(schema["items"].get(at).unwrap_or(&schema["items"]), depth);
                (0..length("minItems", 1, "maxItems")).map(item).collect()
            }
            "object" => {
                let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
                let mut keys: Vec<_> = required.collect();
                if keys.is_empty() && depth == STARTER_DEPTH - 1 {
                    keys.extend(
                        schema["properties"]
                            .as_object()
                            .into_iter()
                            .flat_map(|it| it.keys().map(String::as_str)),
                    );
                }
                keys.into_iter().map(|key| (key, self.value(&schema["properties"][key], depth))).collect()
            }
            _ => Value::Null,
        }
    }
}

fn number(schema: &Value) -> Value {
    let bound = |key: &str| schema[key].as_f64();
    let step = bound("multipleOf").unwrap_or(1.0);
    let least = bound("minimum")
        .map(|it| (it / step).ceil())
        .or(bound("exclusiveMinimum").map(|it| (it / step).floor() + 1.0));
    let most = bound("maximum")
        .map(|it| (it / step).floor())
        .or(bound("exclusiveMaximum").map(|it| (it / step).ceil() - 1.0));
    let value = match (least, most) {
        // No whole step lies between the bounds.
        (Some(least), Some(most)) if least > most => {
            let ends = ["minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"];
            ends.into_iter().filter_map(bound).sum::<f64>() / 2.0
        }
        _ => 1_f64.max(least.unwrap_or(1.0)).min(most.unwrap_or(f64::MAX)) * step,
    };
    super::json::normal(&value.into())
}
