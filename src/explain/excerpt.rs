//! A file's text without its secrets: one line to quote beside a finding, or all of it to pass on.

use crate::compose::Document;
use crate::secrets::{self, MASK};
use crate::yaml::Value;

/// The text of a line. Unless `reveal` is set, its secrets are hidden.
pub fn excerpt(document: &Document, line: u32, reveal: bool) -> String {
    let (text, range) = (&document.text, document.lines().range(&document.text, line));
    if reveal {
        return text[range].to_owned();
    }
    if document.name.ends_with(".env") {
        return assignment(&text[range]);
    }
    let Some(scalars) = document.scalars() else { return outline(&text[range]) };
    let (mut out, mut done) = (String::new(), range.start);
    for (span, _) in scalars.secrets_in(range.clone()) {
        out.extend([&text[done..span.start.max(done)], MASK]);
        done = span.end.min(range.end).max(done);
    }
    secrets::mask_text(&(out + &text[done..range.end])).into_owned()
}

/// The whole text with its secrets hidden. A file that parses still does, and keeps its comments.
pub fn masked_text(document: &Document) -> String {
    let (text, name) = (&document.text, &document.name);
    let by_line = |mask: fn(&str) -> String| {
        let ended =
            text.split_inclusive('\n').map(|line| line.split_at(line.trim_end_matches(['\r', '\n']).len()));
        ended.map(|(line, end)| mask(line) + end).collect()
    };
    let is_data = [".yml", ".yaml", ".json"].iter().any(|end| name.ends_with(end));
    match document.scalars().filter(|_| is_data) {
        _ if name.ends_with(".env") => by_line(assignment),
        None if is_data => by_line(outline),
        None => secrets::mask_text(text).into_owned(),
        Some(scalars) => {
            let (mut out, mut done) = (String::new(), 0);
            // An alias repeats a value that has been written already.
            for (span, value) in scalars.secrets_in(0..text.len()) {
                let Some(before) = text.get(done..span.start) else { continue };
                let spelt = value.expression().map_or_else(
                    || value.to_json(),
                    |source| format!("!!js {}", Value::from(source).to_json()),
                );
                out.extend([secrets::mask_text(before), spelt.into()]);
                done = span.start + text[span.start..span.end].trim_end().len();
            }
            out + &secrets::mask_text(&text[done..])
        }
    }
}

/// In a file that does not parse, nothing tells which values are secret. Only a row's own keys keep theirs.
fn outline(line: &str) -> String {
    let body = line.trim_start_matches(|c: char| c.is_whitespace() || c == '-');
    let (key, rest) = body.split_at(body.find([':', '：']).unwrap_or(0));
    let value = rest.trim_start_matches([':', '：', ' ']);
    if matches!(key, "id" | "name" | "disabled" | "group") || !value.contains(char::is_alphanumeric) {
        return secrets::mask_text(line).into_owned();
    }
    format!("{}{MASK}", secrets::mask_text(&line[..line.len() - value.len()]))
}

/// Every value of a `.env` file is secret, and one may span lines.
fn assignment(line: &str) -> String {
    let is_name = |name: &str| {
        name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || "_# \u{feff}".contains(c))
    };
    match line.split_once('=') {
        Some((name, _)) if is_name(name.trim_start_matches("export ")) => format!("{name}={MASK}"),
        _ if line.trim().is_empty() => String::new(),
        _ => MASK.into(),
    }
}
