//! The methods of JavaScript's strings, which count in UTF-16 units. `None` means unknown.

use super::{Data, library, regex};
use crate::limits;

pub fn is_space(char: char) -> bool {
    char == '\u{feff}' || (char.is_whitespace() && char != '\u{85}')
}

/// A method as [`library::call`] names it. Those named `RegExp.…` take a source and flags, then the rest.
pub fn method(text: &str, name: &str, arguments: &[Data]) -> Option<Data> {
    let argument = |index: usize| arguments.get(index).unwrap_or(&Data::Undefined);
    let position = |at: Option<usize>| at.map_or(-1.0, |at| text[..at].encode_utf16().count() as f64);
    Some(match (name, arguments.len()) {
        (".includes", 1) => Data::Bool(text.contains(&argument(0).text()?)),
        (".startsWith", 1) => Data::Bool(text.starts_with(&argument(0).text()?)),
        (".endsWith", 1) => Data::Bool(text.ends_with(&argument(0).text()?)),
        (".indexOf", 1) => Data::Number(position(text.find(&argument(0).text()?))),
        (".lastIndexOf", 1) => Data::Number(position(text.rfind(&argument(0).text()?))),
        (".split", 1) => match argument(0).as_text()? {
            "" => Data::List(text.encode_utf16().map(|unit| units(&[unit])).collect::<Option<_>>()?),
            separator => Data::List(text.split(separator).map(Data::from).collect()),
        },
        (".slice" | ".substring" | ".at" | ".charAt", _) => part(text, name, arguments)?,
        _ if name.starts_with("RegExp.") => {
            with_regex(text, name, argument(0).as_text()?, argument(1).as_text()?, argument(2))?
        }
        _ => {
            rewritten(text, name, arguments).filter(|it| it.len() <= limits::JS_VALUE_BYTES)?.as_str().into()
        }
    })
}

fn units(units: &[u16]) -> Option<Data> {
    String::from_utf16(units).ok().map(|text| text.as_str().into())
}

fn part(text: &str, name: &str, arguments: &[Data]) -> Option<Data> {
    let all: Vec<_> = text.encode_utf16().collect();
    let first = arguments.first().unwrap_or(&Data::Undefined);
    let range = match name {
        ".slice" => library::range(all.len(), arguments)?,
        ".substring" => {
            let bound = |given: &Data| given.number().map(|at| (at as usize).min(all.len()));
            let end =
                arguments.get(1).filter(|end| **end != Data::Undefined).map_or(Some(all.len()), bound)?;
            bound(first)?.min(end)..bound(first)?.max(end)
        }
        _ => match library::index(all.len(), first)? {
            Some(at) if name == ".at" || first.number()? as i64 >= 0 => at..at + 1,
            _ if name == ".at" => return Some(Data::Undefined),
            _ => 0..0,
        },
    };
    units(&all[range])
}

fn rewritten(text: &str, name: &str, arguments: &[Data]) -> Option<String> {
    let fits = |count: usize, text: &str| count.saturating_mul(text.len()) <= limits::JS_VALUE_BYTES;
    Some(match (name, arguments) {
        (".trim", _) => text.trim_matches(is_space).into(),
        (".trimStart", _) => text.trim_start_matches(is_space).into(),
        (".trimEnd", _) => text.trim_end_matches(is_space).into(),
        (".toLowerCase", _) => text.to_lowercase(),
        (".toUpperCase", _) => text.to_uppercase(),
        (".concat", _) => text.to_owned() + &arguments.iter().map(Data::text).collect::<Option<String>>()?,
        (".repeat", [Data::Number(count)]) if *count >= 0.0 && fits(*count as usize, text) => {
            text.repeat(*count as usize)
        }
        (".replace" | ".replaceAll", [Data::Text(old), Data::Text(new)]) if !new.contains('$') => {
            let count = if name == ".replace" { 1 } else { text.matches(&**old).count() };
            fits(count, new).then(|| text.replacen(&**old, new, count))?
        }
        (".padStart" | ".padEnd", [Data::Number(length), rest @ ..]) => {
            let filler = rest.first().map_or(Some(" "), Data::as_text).filter(|it| it.is_ascii())?;
            let missing = (*length as usize).saturating_sub(text.encode_utf16().count());
            let padding: String =
                fits(missing, " ").then(|| filler.chars().cycle().take(missing).collect())?;
            if name == ".padStart" { padding + text } else { text.to_owned() + &padding }
        }
        _ => return None,
    })
}

fn with_regex(text: &str, name: &str, source: &str, flags: &str, extra: &Data) -> Option<Data> {
    let regex = regex::compile(source, flags, text)?;
    let global = flags.contains('g');
    let found = |found: Option<regex_lite::Match>| found.map_or(Data::Undefined, |it| it.as_str().into());
    let is_plain = || regex.find_iter(text).all(|it| !it.is_empty());
    // Each match searches the rest of the text again.
    if text.len() > limits::REGEX_WORK.isqrt() && name != "RegExp.test" {
        return None;
    }
    Some(match name {
        "RegExp.test" => Data::Bool(regex.is_match(text)),
        "RegExp.match" => match regex.captures(text) {
            None => Data::Null,
            Some(_) if global => {
                Data::List(is_plain().then(|| regex.find_iter(text).map(Some).map(found).collect())?)
            }
            Some(_) if source.contains("(?<") => return None,
            Some(groups) => Data::List(groups.iter().map(found).collect()),
        },
        "RegExp.split" if regex.captures_len() == 1 && *extra == Data::Undefined && is_plain() => {
            Data::List(regex.split(text).map(Data::from).collect())
        }
        "RegExp.replace" if !global || is_plain() => {
            let replacement = replacement(extra.as_text()?, regex.captures_len())?;
            let fits = replacement.len().saturating_mul(text.len()) <= limits::JS_VALUE_BYTES;
            fits.then(|| (*regex.replacen(text, usize::from(!global), &replacement)).into())?
        }
        _ => return None,
    })
}

/// JavaScript's `$1`, `$&` and `$$` as the engine writes them.
fn replacement(text: &str, groups: usize) -> Option<String> {
    let (mut out, mut chars) = (String::new(), text.chars());
    while let Some(char) = chars.next() {
        match if char == '$' { chars.next()? } else { '\0' } {
            '\0' if char != '$' => out.push(char),
            '$' => out.push_str("$$"),
            '&' => out.push_str("${0}"),
            digit @ '1'..='9' if groups < 10 && (digit as usize - '0' as usize) < groups => {
                out.push_str(&format!("${{{digit}}}"));
            }
            _ => return None,
        }
    }
    Some(out)
}
