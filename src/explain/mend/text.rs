//! Edits of files that do not parse, and of what only the text shows.

use super::Mender;
use crate::compose::Place;
use crate::files::Lines;
use crate::yaml::Draft;

impl Mender<'_> {
    pub fn rewrite(&mut self, path: &str, edit: impl FnOnce(&str) -> Option<String>) -> Option<()> {
        self.draft(path)?.rewrite(edit)
    }

    /// Replaces each line of the file at `place` for which `edit`, given its number, has a new text.
    ///
    /// A line that becomes empty is deleted. Fails if no line changes.
    pub fn edit_lines(&mut self, place: &Place, edit: impl Fn(u32, &str) -> Option<String>) -> Option<()> {
        let end = self.draft(&place.document.path)?.line_end();
        self.rewrite(&place.document.path, |text| {
            let (lines, mut out, mut done) = (Lines::new(text), String::new(), 0);
            for line in 1..=lines.count() {
                let range = lines.range(text, line);
                if let Some(new) = edit(line, &text[range.clone()]) {
                    out.extend([&text[done..range.start], &new.replace('\n', end)]);
                    done = if new.is_empty() { lines.range(text, line + 1).start } else { range.end };
                }
            }
            Some(out + &text[done..]).filter(|new| new != text)
        })
    }

    pub fn edit_line(
        &mut self,
        place: &Place,
        line: u32,
        edit: impl Fn(&str) -> Option<String>,
    ) -> Option<()> {
        self.edit_lines(place, |at, text| if at == line { edit(text) } else { None })
    }

    /// Saves a file that is in UTF-16, or starts with a BOM, as plain UTF-8.
    pub fn save_as_utf8(&mut self, path: &str) -> Option<()> {
        let draft = self.draft(path)?;
        let bytes = draft.bytes();
        let from_utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
            let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
            String::from_utf16(&units).ok().map(String::into_bytes)
        };
        let plain = match &bytes[..] {
            [0xef, 0xbb, 0xbf, rest @ ..] => rest.to_vec(),
            [0xff, 0xfe, rest @ ..] | rest @ [_, 0, ..] => from_utf16(rest, u16::from_le_bytes)?,
            [0xfe, 0xff, rest @ ..] | rest @ [0, ..] => from_utf16(rest, u16::from_be_bytes)?,
            _ => return None,
        };
        *draft = Draft::new(&plain, false);
        Some(())
    }
}

/// A line's indentation, and the rest.
pub fn split_indent(line: &str) -> (&str, &str) {
    line.split_at(line.len() - line.trim_start().len())
}

/// A line up to its comment, and the comment with the spaces before it.
pub fn split_comment(line: &str) -> (&str, &str) {
    line.split_at(line[..line.find(" #").unwrap_or(line.len())].trim_end().len())
}

/// `text` in YAML's single quotes.
pub fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// A `key:value` or `key：value` line with a proper colon, and a space after its dash.
pub fn with_plain_colon(line: &str) -> Option<String> {
    let (indent, body) = split_indent(line);
    let (dash, body) = body.strip_prefix('-').map_or(("", body), |rest| ("- ", rest.trim_start()));
    let (key, value) = body.split_once([':', '：'])?;
    let is_key = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let mended = format!("{indent}{dash}{key}: {}", value.trim_start()).trim_end().to_owned();
    let is_sound = body[key.len()..].starts_with(": ") || body[key.len()..] == *":";
    let has_gap = dash.is_empty() || line[indent.len()..].starts_with("- ");
    (is_key && !value.starts_with(['/', '\\']) && !(is_sound && has_gap)).then_some(mended)
}
