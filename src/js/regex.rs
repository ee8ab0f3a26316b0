//! JavaScript's regular expressions on an engine that takes linear time, so that no pattern can hang.
//!
//! What that engine lacks (lookaround, backreferences, Unicode classes) is unknown.

use regex_lite::{Regex, RegexBuilder};

const SPACE: &str = r"\t-\r \xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}";

/// The matcher for `/source/flags`, if it is sure to treat `text` as JavaScript does.
pub fn compile(source: &str, flags: &str, text: &str) -> Option<Regex> {
    let has = |flag| flags.contains(flag);
    let astral = |text: &str| text.chars().any(|char| char.len_utf16() > 1);
    let folds_beyond_ascii =
        has('i') && !text.is_ascii() && (has('u') || !source.is_ascii() || source.contains("\\u"));
    let other_line_ends = has('m') && text.contains(['\r', '\u{2028}', '\u{2029}']);
    let splits_pairs = !has('u') && (astral(text) || astral(source));
    let too_long = source.len().saturating_mul(text.len()) > crate::limits::REGEX_WORK;
    if has('y') || has('v') || folds_beyond_ascii || other_line_ends || splits_pairs || too_long {
        return None;
    }
    let pattern = translate(source, has('s'))?;
    RegexBuilder::new(&pattern)
        .case_insensitive(has('i'))
        .multi_line(has('m'))
        .size_limit(1 << 16)
        .build()
        .ok()
}

fn translate(source: &str, dot_all: bool) -> Option<String> {
    let mut out = String::new();
    let mut chars = source.chars().peekable();
    let mut in_class = false;
    while let Some(char) = chars.next() {
        match char {
            '\\' => match chars.next()? {
                's' if in_class => out.push_str(SPACE),
                's' => out.push_str(&format!("[{SPACE}]")),
                'S' if !in_class => out.push_str(&format!("[^{SPACE}]")),
                // The union of `\s` and `\S` is everything in both dialects.
                'S' if out.ends_with(SPACE) => out.push_str(r"\s\S"),
                'b' | 'B' if in_class => return None,
                escape @ ('d' | 'D' | 'w' | 'W' | 'b' | 'B' | 'n' | 'r' | 't' | 'f' | 'v' | 'x' | 'u') => {
                    out.extend(['\\', escape]);
                }
                other if other.is_ascii_alphanumeric() => return None,
                other => out.push_str(&format!(r"\x{{{:X}}}", u32::from(other))),
            },
            '[' if !in_class => {
                in_class = true;
                out.push('[');
                out.extend(chars.next_if_eq(&'^'));
                if chars.peek() == Some(&']') {
                    return None;
                }
            }
            ']' if in_class => {
                in_class = false;
                out.push(']');
            }
            '[' | '&' | '~' if in_class => out.extend(['\\', char]),
            '.' if !in_class => out.push_str(if dot_all { r"[\s\S]" } else { r"[^\n\r\x{2028}\x{2029}]" }),
            other => out.push(other),
        }
    }
    Some(out)
}
