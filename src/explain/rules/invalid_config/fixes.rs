//! The conversions that a person expects, and that the schema does not make.

use super::super::string_not_boolean::meant_flag;
use crate::compose::{RowId, Written};
use crate::explain::mend::{removing, replacing};
use crate::explain::{Context, Diagnosis, Grade, Shape, closest};
use crate::js::{Kind, Step};
use crate::yaml::{self, Hop, Value};

pub(super) fn route_of(path: &[Step]) -> Vec<Hop> {
    let hop = |step: &Step| match step {
        Step::Key(key) => key.as_str().into(),
        Step::Index(index) => Hop::Item(*index),
    };
    path.iter().map(hop).collect()
}

/// Adds the fixes for `written`, the refused value at `path` of a row's config.
pub(super) fn with_fixes(
    cx: &Context,
    mut diagnosis: Diagnosis,
    row: RowId,
    path: &[Step],
    written: &Written,
) -> Diagnosis {
    let keys: Vec<_> = path.iter().map(Step::to_string).collect();
    let shape = cx.shape(row, &route_of(path));
    let key = keys.last().map_or("config", String::as_str);
    let new_values = match written.value.expression() {
        Some(source) => conversions(&shape, source),
        None => readings(&shape, key, &written.value, spelling(cx, written)),
    };
    for (grade, new) in new_values {
        diagnosis = diagnosis.fix(grade, format!("write {}", cx.show(&keys, &new)), replacing(written, new));
    }
    let expected = shape.first().map(|_| format!("give `{key}` a value of the type `{}`", shape.type_text()));
    Diagnosis { help: diagnosis.help.take().or(expected), ..diagnosis }.fix(
        Grade::Choice,
        format!("delete `{key}`"),
        removing(written),
    )
}

/// A scalar as it was typed: `1.10` and `007` are not what their numbers print as.
fn spelling(cx: &Context, written: &Written) -> String {
    let place = cx.place(written);
    let last_word =
        place.document.text[place.span.start..place.span.end].rsplit(' ').next().unwrap_or_default();
    if yaml::parse(last_word).is_ok_and(|read| read.value == written.value) {
        last_word.into()
    } else {
        written.value.to_js_string()
    }
}

/// What `value` may have been meant as, for each type that the schema takes.
fn readings(shape: &Shape, key: &str, value: &Value, spelt: String) -> Vec<(Grade, Value)> {
    let mut found = Vec::new();
    for schema in shape.branches() {
        found.extend(match (&schema.kind, value) {
            (Kind::Number, Value::Text(text)) => {
                quantity(key, text).map(|(grade, number)| (grade, Value::Number(number)))
            }
            (Kind::Number, Value::Number(number)) => {
                let whole = schema.step.map_or(*number, |step| (number / step).round() * step);
                let bounded = whole.max(schema.min.unwrap_or(f64::MIN)).min(schema.max.unwrap_or(f64::MAX));
                Some((Grade::Choice, Value::Number(bounded)))
            }
            (Kind::Bool, Value::Text(_) | Value::Number(_)) => {
                meant_flag(value).map(|flag| (Grade::Safe, Value::Bool(flag)))
            }
            (Kind::Text, Value::Number(_) | Value::Bool(_)) => Some((Grade::Safe, spelt.as_str().into())),
            (Kind::Text | Kind::Number, Value::List(items)) if items.len() == 1 => {
                Some((Grade::Guess, items[0].value.clone()))
            }
            (Kind::List(_), Value::Text(text)) if key == "args" => {
                Some((Grade::Guess, Value::list(text.split_whitespace().map(Value::from))))
            }
            (Kind::List(_), Value::Text(_) | Value::Number(_) | Value::Map(_)) => {
                Some((Grade::Guess, Value::list([value.clone()])))
            }
            (Kind::Object(_) | Kind::Dict { .. }, Value::List(items)) => {
                as_pairs(items).map(|map| (Grade::Guess, map))
            }
            _ => None,
        });
    }
    let choices = shape.choices();
    let near = closest(&spelt, choices.iter().filter_map(Value::as_text))
        .or_else(|| closest(value.as_text()?, choices.iter().filter_map(Value::as_text)));
    found.extend(near.map(|near| (Grade::Guess, near.into())));
    found.extend(
        choices
            .iter()
            .filter(|choice| choice.as_text().is_some())
            .map(|choice| (Grade::Choice, choice.clone())),
    );
    found
}

/// A number in quotes, with separators, or with a unit that the key's name makes sense of.
fn quantity(key: &str, text: &str) -> Option<(Grade, f64)> {
    let text = text.trim().replace('_', "").to_lowercase();
    let (digits, unit) = text.split_at(text.find(|c: char| c.is_alphabetic()).unwrap_or(text.len()));
    let number: f64 = digits.trim().parse().ok()?;
    let (is_time, base) = (key.ends_with("Ms"), if key.ends_with("Bytes") { 1024f64 } else { 1000.0 });
    let factor = match unit {
        "" => return Some((Grade::Safe, number)),
        "ms" if is_time => 1.0,
        "s" | "sec" if is_time => 1e3,
        "m" | "min" if is_time => 6e4,
        "h" if is_time => 3.6e6,
        "k" => base,
        "m" => base * base,
        "b" | "kb" | "kib" | "mb" | "mib" | "gb" | "gib" if key.ends_with("Bytes") => {
            base.powi("bkmg".find(&unit[..1])? as i32)
        }
        _ => return None,
    };
    Some((Grade::Guess, number * factor))
}

/// A mapping that was written as a list, of `key: value` or of `KEY=value`.
fn as_pairs(items: &[yaml::Node]) -> Option<Value> {
    let pairs = |item: &yaml::Node| match (item.value.as_plain_map(), item.value.as_text()) {
        (Some(map), _) => {
            Some(map.iter().map(|(key, field)| (key.clone(), field.node.value.clone())).collect::<Vec<_>>())
        }
        (_, text) => text?.split_once('=').map(|(key, value)| vec![(key.into(), value.into())]),
    };
    Some(Value::map(items.iter().map(pairs).collect::<Option<Vec<_>>>()?.concat()))
}

/// A variable is text, or `undefined`.
fn conversions(shape: &Shape, source: &str) -> Vec<(Grade, Value)> {
    let converted = shape.branches().into_iter().flat_map(|schema| match schema.kind {
        Kind::Number => vec![(Grade::Guess, format!("Number({source})"))],
        Kind::Bool => vec![(Grade::Guess, super::super::expression_outcome::as_flag(source))],
        Kind::Text => vec![(Grade::Choice, format!("String(({source}) ?? '')"))],
        Kind::List(_) => vec![(Grade::Guess, format!("[{source}]"))],
        _ => Vec::new(),
    });
    converted.map(|(grade, source)| (grade, Value::computed(&source))).collect()
}
