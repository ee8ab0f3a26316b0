//! One line of a file, to quote beside a finding.

use crate::compose::Document;
use crate::secrets::{self, MASK};

/// The text of a line. Unless `reveal` is set, its secrets are hidden.
pub fn excerpt(document: &Document, line: u32, reveal: bool) -> String {
    let range = document.lines().range(&document.text, line);
    let text = &document.text[range.clone()];
    if reveal {
        return text.to_owned();
    }
    let Ok(root) = document.yaml() else { return outline(text) };
    let (mut out, mut done) = (String::new(), range.start);
    for span in secrets::secret_spans(root)
        .into_iter()
        .filter(|span| span.start < range.end && range.start < span.end)
    {
        out.extend([&document.text[done..span.start.max(done)], MASK]);
        done = span.end.min(range.end).max(done);
    }
    secrets::mask_text(&(out + &document.text[done..range.end])).into_owned()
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
