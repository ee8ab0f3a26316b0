//! Why a YAML text could not be read, and how DSH words that.

use crate::files::Lines;

#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub problem: Problem,
    /// For a syntax error this is DSH's exact wording, so that users can match it with their log.
    pub reason: String,
    /// The byte that the error points at.
    pub offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Problem {
    /// DSH rejects the text and names a place.
    Syntax,
    /// DSH rejects the text and names no place.
    SecondDocument,
    /// An alias inside its own anchor. DSH overflows its stack on the result.
    Cycle,
    /// The text is past one of our limits. DSH may well accept it.
    Limit,
}

impl Error {
    /// The exception as DSH prints it, source excerpt included.
    pub fn as_dsh_prints(&self, text: &str) -> String {
        if self.problem != Problem::Syntax {
            return format!("YAMLException: {}", self.reason);
        }
        let text = super::parse::terminated(text);
        let lines = Lines::new(&text);
        let (line, column) = (lines.line(self.offset), lines.column(&text, self.offset));
        let (place, excerpt) = if text.contains('\0') {
            // As in a UTF-16 file. DSH has counted no lines yet, and shows each null byte as a line's end.
            let position =
                text[..self.offset].encode_utf16().count() + usize::from(!text.starts_with('\u{feff}'));
            let shown = text[..text.len() - 1].replace("\r\n", "\n").replace(['\r', '\0'], "\n");
            (format!("1:{position}"), excerpt(&shown, line, 1, column))
        } else {
            (format!("{line}:{column}"), excerpt(&text, line, line, column))
        };
        format!("YAMLException: {} ({place})\n\n{excerpt}", self.reason)
    }
}

/// Three lines before `line` and two after, numbered so that it is `label`, and cut to a window around `column`.
fn excerpt(text: &str, line: u32, label: u32, column: u32) -> String {
    const GAP: usize = " ... ".len();
    let lines = Lines::new(text);
    let last = (lines.count() - 1).min(line + 2).max(line);
    let digits = (label + 1).min(lines.count() - 1).to_string().len();
    let reach = (75 - digits) / 2 - 1;
    let column = column as usize - 1;
    let (lead, from) = if column > reach { (" ... ", column - reach + GAP) } else { ("", 0) };
    let mut out = Vec::new();
    for number in line.saturating_sub(3).max(1)..=last {
        let units: Vec<u16> = text[lines.range(text, number)].encode_utf16().collect();
        let cut = units.len() > column + reach;
        let (trail, to) = if cut { (" ...", column + reach - (GAP - 1)) } else { ("", units.len()) };
        let shown = String::from_utf16_lossy(units.get(from..to).unwrap_or_default()).replace('\t', "→");
        let label = i64::from(number + label) - i64::from(line);
        out.push(format!(" {label:>digits$} | {lead}{shown}{trail}"));
        if number == line {
            out.push(format!("{}^", "-".repeat(digits + 4 + column - from + lead.len())));
        }
    }
    out.join("\n")
}
