//! JSON as a Gene receives it, as answers are compared, and as people save it.

use serde::de::DeserializeOwned;
use serde_json::Value;
use sha2::{Digest, Sha256};

/// The bytes that a Gene receives: compact, with keys in bytewise order. Fuel depends on them.
pub fn wire(mut value: Value) -> Vec<u8> {
    value.sort_all_objects();
    serde_json::to_vec(&value).unwrap_or_default()
}

/// One form for all ways to write a value: keys in order, and `1` for `1.0`.
pub fn normal(value: &Value) -> Value {
    fn plain(value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(plain).collect(),
            Value::Object(map) => map.iter().map(|(key, value)| (key.clone(), plain(value))).collect(),
            Value::Number(number) if number.is_f64() => {
                let whole = number.as_f64().filter(|it| it.fract() == 0.0);
                let whole = whole.and_then(|it| serde_json::Number::from_i128(it as i128));
                Value::Number(whole.unwrap_or_else(|| number.clone()))
            }
            other => other.clone(),
        }
    }
    let mut value = plain(value);
    value.sort_all_objects();
    value
}

pub fn pretty(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

/// The same for values that are equal as JSON.
pub fn digest(value: &impl serde::Serialize) -> String {
    sha256(normal(&serde_json::to_value(value).unwrap_or_default()).to_string().as_bytes())
}

/// UTF-8, or what a byte order mark announces.
pub fn text(name: &str, bytes: &[u8]) -> Result<String, String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(format!("`{name}` is not UTF-8 text; save it as UTF-8")),
    }
}

pub fn read<T: DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T, String> {
    serde_json::from_str(&text(name, bytes)?).map_err(|error| format!("`{name}` cannot be read: {error}"))
}

/// Refuses a stored thing that a later release wrote, which this one would read only in part.
pub fn check_format(stored: &Value, what: &str, newest: u64) -> Result<(), String> {
    match stored["format"].as_u64() {
        Some(format) if (1..=newest).contains(&format) => Ok(()),
        Some(format) => Err(format!("this {what} has format {format}, which takes a newer dsh-whatif")),
        None => Err(format!("this is not a {what}: it has no `format`")),
    }
}
