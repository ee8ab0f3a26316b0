//! The functions and methods of JavaScript's standard library that compute data from data.
//!
//! A method's name has a leading dot, and its first argument is the receiver. `None` means unknown.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{Data, Types, texts};
use crate::files::path::Platform;
use crate::limits;
use crate::yaml::Value;

pub const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// What `encodeURIComponent` escapes.
const COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'!')
    .remove(b'~')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');

/// What `name` gives, or `None` if it is not one of these functions.
pub fn types(name: &str, arguments: &[Types]) -> Option<Types> {
    let receiver = arguments.first().map_or(Types::ANY, |it| *it - Types::NULLISH);
    Some(match name {
        "Boolean"
        | "Array.isArray"
        | "isNaN"
        | "isFinite"
        | "Number.isNaN"
        | "Number.isFinite"
        | "Number.isInteger"
        | "Number.isSafeInteger"
        | "Object.hasOwn"
        | ".includes"
        | ".startsWith"
        | ".endsWith"
        | "path.isAbsolute"
        | "RegExp.test" => Types::BOOL,
        "Number" | "parseInt" | "parseFloat" | "Number.parseInt" | "Number.parseFloat" | "Math.min"
        | "Math.max" | "Math.floor" | "Math.ceil" | "Math.round" | "Math.trunc" | "Math.abs" | ".indexOf"
        | ".lastIndexOf" => Types::NUMBER,
        "String" | "encodeURIComponent" | "decodeURIComponent" | ".toString" | ".trim" | ".trimStart"
        | ".trimEnd" | ".toLowerCase" | ".toUpperCase" | ".substring" | ".charAt" | ".padStart"
        | ".padEnd" | ".repeat" | ".replace" | ".replaceAll" | ".join" | "RegExp.replace" => Types::TEXT,
        "JSON.stringify" => Types::TEXT | Types::UNDEFINED,
        "Object.keys" | "Object.values" | "Object.entries" | ".split" | "RegExp.split" => Types::LIST,
        "RegExp.match" => Types::LIST | Types::NULL,
        ".slice" | ".concat" if receiver == Types::TEXT => Types::TEXT,
        ".slice" | ".concat" => Types::TEXT | Types::LIST,
        "JSON.parse" | ".at" => Types::ANY,
        _ => return None,
    })
}

/// Whether values of these types get `key` from their prototype.
pub fn is_inherited(types: Types, key: &str) -> bool {
    let of_objects = ["constructor", "toString", "valueOf", "hasOwnProperty", "__proto__"].contains(&key);
    let of_lists = ["map", "filter", "forEach", "some", "every", "find", "push"].contains(&key);
    let of_both = || self::types(&format!(".{key}"), &[]).is_some();
    of_objects
        || (types == Types::LIST && of_lists)
        || (types.overlaps(Types::TEXT | Types::LIST) && of_both())
}

pub fn call(name: &str, arguments: &[Data]) -> Option<Data> {
    let first = arguments.first().unwrap_or(&Data::Undefined);
    let second = arguments.get(1).unwrap_or(&Data::Undefined);
    let number = |test: fn(f64) -> bool| match first {
        Data::Number(number) => Some(Data::Bool(test(*number))),
        _ => (!first.types().overlaps(Types::NUMBER)).then_some(Data::Bool(false)),
    };
    let math = |function: fn(f64) -> f64| Some(Data::Number(function(first.number()?)));
    let fold = |start: f64, function: fn(f64, f64) -> f64| {
        let step = |all: f64, it: f64| if all.is_nan() || it.is_nan() { f64::NAN } else { function(all, it) };
        arguments.iter().try_fold(start, |all, it| Some(step(all, it.number()?))).map(Data::Number)
    };
    match (name, first) {
        ("Boolean", _) => first.truthy().map(Data::Bool),
        ("String" | "Number", _) if arguments.is_empty() => call(name, &["".into()]),
        ("String", _) => Some(first.text()?.as_str().into()),
        (".toString", _) if arguments.len() == 1 => call("String", arguments),
        ("Array.isArray", _) => first.types().is(Types::LIST).map(Data::Bool),
        ("path.isAbsolute", Data::Text(path)) => {
            Some(Data::Bool(Platform::named(second.as_text()?)?.is_absolute(path)))
        }
        ("isNaN", _) => Some(Data::Bool(first.number()?.is_nan())),
        ("isFinite", _) => Some(Data::Bool(first.number()?.is_finite())),
        ("Number.isNaN", _) => number(f64::is_nan),
        ("Number.isFinite", _) => number(f64::is_finite),
        ("Number.isInteger", _) => number(|it| it.fract() == 0.0),
        ("Number.isSafeInteger", _) => number(|it| it.fract() == 0.0 && it.abs() <= MAX_SAFE_INTEGER),
        ("Number", _) => math(|it| it),
        ("Math.floor", _) => math(f64::floor),
        ("Math.ceil", _) => math(f64::ceil),
        ("Math.trunc", _) => math(f64::trunc),
        ("Math.abs", _) => math(f64::abs),
        ("Math.round", _) => math(|it| if it - it.floor() >= 0.5 { it.ceil() } else { it.floor() }),
        ("Math.min", _) => fold(f64::INFINITY, f64::min),
        ("Math.max", _) => fold(f64::NEG_INFINITY, f64::max),
        ("parseInt" | "Number.parseInt", _) => {
            Some(Data::Number(parse_int(&first.text()?, second.number()?)))
        }
        ("parseFloat" | "Number.parseFloat", _) => parse_float(&first.text()?).map(Data::Number),
        ("encodeURIComponent", _) => {
            Some(utf8_percent_encode(&first.text()?, COMPONENT).to_string().as_str().into())
        }
        ("decodeURIComponent", _) => decode(&first.text()?).map(|text| text.as_str().into()),
        ("JSON.parse", _) if arguments.len() == 1 => Some((&Value::from_json(&first.text()?).ok()?).into()),
        ("JSON.stringify", Data::Undefined) => Some(Data::Undefined),
        ("JSON.stringify", _) if arguments.len() == 1 => {
            first.text().map(|_| first.to_json().as_str().into())
        }
        ("Object.hasOwn", Data::Map(_)) => Some(Data::Bool(first.get(&second.text()?).is_some())),
        ("Object.keys" | "Object.values" | "Object.entries", Data::Map(fields)) => {
            let item = |(key, value): &(std::rc::Rc<str>, Data)| match name {
                "Object.keys" => Data::Text(key.clone()),
                "Object.values" => value.clone(),
                _ => Data::List(vec![Data::Text(key.clone()), value.clone()]),
            };
            Some(Data::List(fields.iter().map(item).collect()))
        }
        (_, Data::Text(text)) => texts::method(text, name, &arguments[1..]),
        (_, Data::List(items)) => list_method(items, name, &arguments[1..]),
        _ => None,
    }
}

/// The error that a call with known arguments surely throws, as its name and message.
pub fn error(name: &str, arguments: &[Data]) -> Option<(&'static str, String)> {
    let text = || arguments.first().unwrap_or(&Data::Undefined).text();
    match name {
        "JSON.parse" => {
            let text = text()?;
            let is_invalid = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_err();
            is_invalid.then(|| ("SyntaxError", "the text is not valid JSON".into()))
        }
        "decodeURIComponent" => decode(&text()?).is_none().then(|| ("URIError", "URI malformed".into())),
        "Object.keys" | "Object.values" | "Object.entries" if arguments.first()?.is_nullish() => {
            Some(("TypeError", "Cannot convert undefined or null to object".into()))
        }
        _ => None,
    }
}

fn list_method(items: &[Data], name: &str, arguments: &[Data]) -> Option<Data> {
    let first = arguments.first().unwrap_or(&Data::Undefined);
    match name {
        ".includes" | ".indexOf" if arguments.len() > 1 => None,
        ".includes" if items.iter().any(|item| item.same(first) == Some(true)) => Some(Data::Bool(true)),
        ".includes" => items.iter().all(|item| item.same(first) == Some(false)).then_some(Data::Bool(false)),
        ".indexOf" => match items.iter().position(|item| item.same(first) != Some(false)) {
            Some(index) => items[index].same(first).map(|_| Data::Number(index as f64)),
            None => Some(Data::Number(-1.0)),
        },
        ".slice" => Some(Data::List(items[range(items.len(), arguments)?].to_vec())),
        ".at" => Some(index(items.len(), first)?.map_or(Data::Undefined, |index| items[index].clone())),
        ".join" => {
            let separator = if *first == Data::Undefined { ",".into() } else { first.text()? };
            let parts = items.iter().map(|it| if it.is_nullish() { Some(String::new()) } else { it.text() });
            let parts = parts.collect::<Option<Vec<_>>>()?;
            let fits = parts.len().saturating_mul(separator.len()) <= limits::JS_VALUE_BYTES;
            fits.then(|| parts.join(&separator).as_str().into())
        }
        _ => None,
    }
}

/// What `slice(start, end)` takes of `length` items.
pub fn range(length: usize, arguments: &[Data]) -> Option<std::ops::Range<usize>> {
    let bound = |index: usize, default: usize| match arguments.get(index) {
        None | Some(Data::Undefined) => Some(default),
        Some(given) => {
            given.number().map(f64::trunc).map(|at| if at < 0.0 { at + length as f64 } else { at } as usize)
        }
    };
    let start = bound(0, 0)?.min(length);
    Some(start..bound(1, length)?.clamp(start, length))
}

/// What `at(position)` takes of `length` items, if anything.
pub fn index(length: usize, position: &Data) -> Option<Option<usize>> {
    let at = position.number()? as i64;
    Some(usize::try_from(if at < 0 { at + length as i64 } else { at }).ok().filter(|at| *at < length))
}

fn decode(text: &str) -> Option<String> {
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    let decoded = percent_decode_str(text).decode_utf8().ok()?;
    text.split('%').skip(1).all(is_escape).then(|| decoded.into_owned())
}

/// `Number(text)`.
pub fn parse_number(text: &str) -> f64 {
    let text = text.trim_matches(texts::is_space);
    let radix = match text.get(..2) {
        Some("0x" | "0X") => 16,
        Some("0o" | "0O") => 8,
        Some("0b" | "0B") => 2,
        _ if text.is_empty() => return 0.0,
        _ => return decimal(text).unwrap_or(f64::NAN),
    };
    if text[2..].chars().all(|digit| digit.is_digit(radix)) { digits(&text[2..], radix) } else { f64::NAN }
}

fn decimal(text: &str) -> Option<f64> {
    let is_numeral = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    (is_numeral || text.trim_start_matches(['+', '-']) == "Infinity").then(|| text.parse().ok())?
}

fn parse_float(text: &str) -> Option<f64> {
    const LONGEST: usize = 400;
    let text = text.trim_start_matches(texts::is_space);
    let longest = || (1..=text.len()).rev().find_map(|end| decimal(text.get(..end)?)).unwrap_or(f64::NAN);
    (text.len() <= LONGEST).then(longest)
}

fn parse_int(text: &str, radix: f64) -> f64 {
    let text = text.trim_start_matches(texts::is_space);
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let hex = unsigned.strip_prefix("0x").or(unsigned.strip_prefix("0X"));
    let value = match (radix as i64, hex) {
        (0 | 16, Some(rest)) => digits(rest, 16),
        (0, None) => digits(unsigned, 10),
        (radix @ 2..=36, _) => digits(unsigned, radix as u32),
        _ => f64::NAN,
    };
    if text.starts_with('-') { -value } else { value }
}

/// The value of the leading digits.
fn digits(text: &str, radix: u32) -> f64 {
    let digits = text.chars().map_while(|digit| digit.to_digit(radix)).map(f64::from);
    digits.reduce(|value, digit| value * f64::from(radix) + digit).unwrap_or(f64::NAN)
}
