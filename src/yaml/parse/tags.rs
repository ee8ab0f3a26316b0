//! Directives and tags: how they are written, and what the eight known tags do.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;

use super::cursor::{Cursor, END, Result, is_blank, is_break, is_flow_mark, is_space};
use super::node::Shape;
use crate::yaml::{EXPRESSION_KEY, Map, Value, scalar};

const CORE: &str = "tag:yaml.org,2002:";

/// The prefixes that `%TAG` directives gave to handles.
pub type Handles<'a> = BTreeMap<&'a str, String>;

impl<'a> Cursor<'a> {
    /// Reads the directives before a document. Returns `None` if there are none.
    pub fn directives(&mut self) -> Result<Option<Handles<'a>>> {
        let (mut handles, mut has_version) = (None, false);
        loop {
            self.skip();
            if self.indent > 0 || !self.eat(b'%') {
                return Ok(handles);
            }
            let handles = handles.get_or_insert_with(Handles::new);
            let name = self.take_while(|byte| !is_space(byte));
            if name.is_empty() {
                return self.fail("directive name must not be less than one character in length");
            }
            let mut arguments = Vec::new();
            loop {
                self.take_while(is_blank);
                if self.peek() == b'#' || is_break(self.peek()) {
                    break;
                }
                arguments.push(self.take_while(|byte| !is_space(byte)));
            }
            self.rest_of_line();
            self.eat_break();
            let checked = match name {
                "YAML" if std::mem::replace(&mut has_version, true) => {
                    Err("duplication of %YAML directive".into())
                }
                "YAML" => check_version(&arguments).map_err(String::from),
                "TAG" => declare_handle(handles, &arguments),
                _ => Ok(()),
            };
            checked.or_else(|reason| self.fail(reason))?;
        }
    }

    /// Reads the tag that starts here, and returns its full name.
    pub fn tag(&mut self, handles: &Handles) -> Result<String> {
        let start = self.at;
        self.at += 1;
        if self.eat(b'<') {
            // The first character is never the closing one.
            let name_start = self.at;
            self.at += self.text[self.at..].chars().next().map_or(0, char::len_utf8);
            self.take_while(|byte| byte != b'>');
            if self.peek() == END {
                return self.fail("unexpected end of the stream within a verbatim tag");
            }
            self.at += 1;
            return self.decoded(&self.text[name_start..self.at - 1]);
        }
        let in_name = |byte: u8| !is_space(byte) && byte != b'!';
        let (mut handle, mut name) = ("!", self.take_while(in_name));
        if self.peek() == b'!' {
            handle = &self.text[start..=self.at];
            if !is_handle(handle) {
                return self.fail("named tag handle cannot contain such characters");
            }
            self.at += 1;
            name = self.take_while(in_name);
            if self.peek() == b'!' {
                return self.fail("tag suffix cannot contain exclamation marks");
            }
        }
        if name.bytes().any(is_flow_mark) {
            return self.fail("tag suffix cannot contain flow indicator characters");
        }
        let name = self.decoded(name)?;
        match (handles.get(handle), handle) {
            (Some(prefix), _) => Ok(format!("{prefix}{name}")),
            (None, "!") => Ok(format!("!{name}")),
            (None, "!!") => Ok(format!("{CORE}{name}")),
            (None, _) => self.fail(format!("undeclared tag handle \"{handle}\"")),
        }
    }

    fn decoded(&self, name: &str) -> Result<String> {
        if !name.is_empty() && !is_uri(name) {
            return self.fail(format!("tag name cannot contain such characters: {name}"));
        }
        decode(name).map_or_else(|| self.fail(format!("tag name is malformed: {name}")), Ok)
    }
}

fn check_version(arguments: &[&str]) -> std::result::Result<(), &'static str> {
    let [version] = arguments else { return Err("YAML directive accepts exactly one argument") };
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match version.split_once('.').filter(|(major, minor)| is_number(major) && is_number(minor)) {
        Some((major, _)) if major.trim_start_matches('0') == "1" => Ok(()),
        Some(_) => Err("unacceptable YAML version of the document"),
        None => Err("ill-formed argument of the YAML directive"),
    }
}

fn declare_handle<'a>(handles: &mut Handles<'a>, arguments: &[&'a str]) -> std::result::Result<(), String> {
    let &[handle, prefix] = arguments else {
        return Err("TAG directive accepts exactly two arguments".into());
    };
    if !is_handle(handle) {
        Err("ill-formed tag handle (first argument) of the TAG directive".into())
    } else if handles.contains_key(handle) {
        Err(format!("there is a previously declared suffix for \"{handle}\" tag handle"))
    } else if !is_uri(prefix) {
        Err("ill-formed tag prefix (second argument) of the TAG directive".into())
    } else {
        handles.insert(handle, decode(prefix).ok_or_else(|| format!("tag prefix is malformed: {prefix}"))?);
        Ok(())
    }
}

fn is_handle(text: &str) -> bool {
    let word = text.strip_prefix('!').and_then(|rest| rest.strip_suffix('!'));
    text == "!"
        || word.is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-'))
}

/// The first character may be nearly anything.
fn is_uri(text: &str) -> bool {
    let allowed = |c: char| c.is_ascii_alphanumeric() || "-#;/?:@&=+$,_.!~*'()[]%".contains(c);
    let mut rest = text.chars();
    let first_is_fine = rest.next().is_some_and(|first| first.len_utf16() == 1 && !",[]{}".contains(first));
    first_is_fine && has_whole_escapes(rest.as_str()) && rest.all(allowed)
}

fn has_whole_escapes(text: &str) -> bool {
    text.split('%').skip(1).all(|after| after.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2)
}

fn decode(text: &str) -> Option<String> {
    percent_decode_str(text).decode_utf8().ok().filter(|_| has_whole_escapes(text)).map(String::from)
}

/// Applies an explicit tag to what was read. `shape` is `None` for an empty node or an alias.
pub fn apply(tag: &str, shape: Option<Shape>, value: Value) -> std::result::Result<Value, String> {
    match tag {
        "!" => return Ok(value),
        "?" => return Ok(value.as_text().and_then(scalar::typed).unwrap_or(value)),
        _ => {}
    }
    let name = tag.strip_prefix(CORE).unwrap_or_default();
    let wanted = match name {
        "str" | "null" | "bool" | "int" | "float" | "js" => Some(Shape::Scalar),
        "seq" => Some(Shape::Sequence),
        "map" => Some(Shape::Mapping),
        _ => None,
    };
    let Some(wanted) = wanted.filter(|&wanted| shape.is_none_or(|shape| shape == wanted)) else {
        return Err(format!("unknown tag !<{tag}>"));
    };
    if shape.is_none() && !value.is_null() {
        let wanted = format!("{wanted:?}").to_lowercase();
        return Err(format!(
            "unacceptable node kind for !<{tag}> tag; it should be \"{wanted}\", not \"null\""
        ));
    }
    let tagged = match (name, &value) {
        ("str", Value::Null) => Some("".into()),
        ("seq", Value::Null) => Some(Value::list([])),
        ("map", Value::Null) => Some(Map::default().into()),
        ("str" | "seq" | "map", _) | ("null", Value::Null) => Some(value),
        ("js", Value::Text(_)) => Some(Value::map([(EXPRESSION_KEY, value)])),
        ("null", Value::Text(text)) => scalar::null(text),
        ("bool", Value::Text(text)) => scalar::boolean(text),
        ("int", Value::Text(text)) => scalar::integer(text),
        ("float", Value::Text(text)) => scalar::float(text),
        _ => None,
    };
    tagged.ok_or_else(|| format!("cannot resolve a node with !<{tag}> explicit tag"))
}
