//! Plain, quoted and block scalars as text. Typing them is left to the caller.

use std::borrow::Cow;

use super::cursor::{Cursor, END, Result, is_blank, is_break, is_flow_mark, is_space};
use crate::yaml::Problem;

/// A scalar's text, and the byte after its last visible character.
pub type Scalar<'a> = (Cow<'a, str>, usize);

/// One line break inside a scalar reads as a space; more read as one break fewer.
fn fold(text: &mut String, breaks: usize) {
    match breaks {
        1 => text.push(' '),
        _ => text.extend(std::iter::repeat_n('\n', breaks.saturating_sub(1))),
    }
}

impl<'a> Cursor<'a> {
    /// An unquoted scalar, which goes on over lines indented by at least `indent`.
    pub fn plain(&mut self, indent: isize, in_flow: bool) -> Result<Option<Scalar<'a>>> {
        let closes = |byte: u8| is_space(byte) || (in_flow && is_flow_mark(byte));
        let first = self.peek();
        let reserved = is_space(first) || is_flow_mark(first) || b"#&*!|>'\"%@`".contains(&first);
        if reserved || (matches!(first, b'?' | b'-') && closes(self.ahead(1))) {
            return Ok(None);
        }
        let mut earlier = String::new();
        let (mut start, mut end, mut breaks) = (self.at, self.at, 0);
        loop {
            let byte = self.peek();
            match byte {
                END => break,
                b':' if closes(self.ahead(1)) => break,
                b'#' if is_space(self.text.as_bytes()[self.at - 1]) => break,
                b'-' | b'.' if self.at_document_mark() => break,
                _ if in_flow && is_flow_mark(byte) => break,
                _ if is_break(byte) => {
                    let before = *self;
                    breaks = self.skip_within_scalar();
                    if self.indent < indent {
                        *self = Cursor { at: end, tab: self.tab, ..before };
                        break;
                    }
                    continue;
                }
                _ => {}
            }
            if breaks > 0 {
                earlier.push_str(self.printable(start, end)?);
                fold(&mut earlier, std::mem::take(&mut breaks));
                start = self.at;
            }
            self.at += 1;
            if !is_blank(byte) {
                end = self.at;
            }
        }
        let last = self.printable(start, end)?;
        let text = if earlier.is_empty() { Cow::Borrowed(last) } else { Cow::Owned(earlier + last) };
        Ok((!text.is_empty()).then_some((text, end)))
    }

    /// A scalar in single or double quotes.
    pub fn quoted(&mut self) -> Result<Option<Scalar<'a>>> {
        let quote = self.peek();
        let style = match quote {
            b'\'' => "single",
            b'"' => "double",
            _ => return Ok(None),
        };
        self.at += 1;
        let mut text = String::new();
        loop {
            if self.at_document_mark() {
                return self.fail(format!("unexpected end of the document within a {style} quoted scalar"));
            }
            let run =
                self.take_while(|byte| byte != quote && !is_break(byte) && (byte != b'\\' || quote != b'"'));
            if run.bytes().any(|byte| byte < b' ' && byte != b'\t') {
                return self.fail("expected valid JSON character");
            }
            text.push_str(if is_break(self.peek()) { run.trim_end_matches([' ', '\t']) } else { run });
            if self.peek() == END {
                return self.fail(format!("unexpected end of the stream within a {style} quoted scalar"));
            } else if self.eat(b'\\') {
                self.escape(&mut text)?;
            } else if !self.eat(quote) {
                fold(&mut text, self.skip_within_scalar());
            } else if quote == b'\'' && self.eat(quote) {
                text.push('\'');
            } else {
                return Ok(Some((text.into(), self.at)));
            }
        }
    }

    /// What follows a backslash in double quotes.
    fn escape(&mut self, text: &mut String) -> Result<()> {
        let letter = self.peek();
        let character = match letter {
            b'\n' | b'\r' => {
                self.skip_within_scalar();
                return Ok(());
            }
            b'x' | b'u' | b'U' => {
                text.push(self.numbered_character()?);
                return Ok(());
            }
            b'0' => '\0',
            b'a' => '\x07',
            b'b' => '\x08',
            b't' => '\t',
            b'n' => '\n',
            b'v' => '\x0b',
            b'f' => '\x0c',
            b'r' => '\r',
            b'e' => '\x1b',
            b'N' => '\u{85}',
            b'_' => '\u{a0}',
            b'L' => '\u{2028}',
            b'P' => '\u{2029}',
            b'\t' | b' ' | b'"' | b'/' | b'\\' => letter.into(),
            _ => return self.fail("unknown escape sequence"),
        };
        text.push(character);
        self.at += 1;
        Ok(())
    }

    /// `x41`, `u4e2d`, `U0001f600`, or a surrogate pair written as two escapes.
    fn numbered_character(&mut self) -> Result<char> {
        let code = self.hex_escape()?;
        let mut character = char::from_u32(code);
        if (0xD800..0xDC00).contains(&code) && self.ahead(1) == b'u' && self.eat(b'\\') {
            let units = [code as u16, self.hex_escape()? as u16];
            character = char::decode_utf16(units).next().and_then(|decoded| decoded.ok());
        }
        character
            .map_or_else(|| self.refuse(Problem::Limit, "this escape is not a whole Unicode character"), Ok)
    }

    fn hex_escape(&mut self) -> Result<u32> {
        let digits = match self.peek() {
            b'x' => 2,
            b'u' => 4,
            _ => 8,
        };
        let mut code = 0;
        for _ in 0..digits {
            self.at += 1;
            let Some(digit) = char::from(self.peek()).to_digit(16) else {
                return self.fail("expected hexadecimal character");
            };
            code = code << 4 | digit;
        }
        self.at += 1;
        Ok(code)
    }

    /// A `|` or `>` scalar whose lines are indented by at least `least`.
    pub fn block(&mut self, least: isize) -> Result<Option<Scalar<'a>>> {
        let folded = self.peek() == b'>';
        if !self.eat(b'>') && !self.eat(b'|') {
            return Ok(None);
        }
        let (chomping, mut fixed) = self.block_header(least)?;
        let mut end = self.at;
        if !self.take_while(is_blank).is_empty() && self.peek() == b'#' {
            self.rest_of_line();
        }
        let mut text = String::new();
        let mut margin = fixed.unwrap_or(least);
        let mut empty_lines = 0;
        // Whether the last line of text was indented further than the margin; `None` before the first.
        let mut inset: Option<bool> = None;
        while self.peek() != END {
            if !self.eat_break() {
                return self.fail("a line break is expected");
            }
            self.indent = 0;
            while fixed.is_none_or(|margin| self.indent < margin) && self.eat(b' ') {
                self.indent += 1;
            }
            margin = margin.max(self.indent);
            if is_break(self.peek()) {
                empty_lines += 1;
                continue;
            }
            if fixed.is_none() && margin == 0 {
                return self.fail("missing indentation for block scalar");
            }
            let breaks = std::mem::take(&mut empty_lines) + usize::from(inset.is_some());
            if self.indent < margin {
                let kept = match chomping {
                    Some(b'+') => breaks,
                    Some(_) => 0,
                    None => usize::from(inset.is_some()),
                };
                text.push_str(&"\n".repeat(kept));
                break;
            }
            let is_inset = is_blank(self.peek());
            if folded && inset == Some(false) && !is_inset {
                fold(&mut text, breaks);
            } else {
                text.push_str(&"\n".repeat(breaks));
            }
            (inset, fixed) = (Some(is_inset), Some(margin));
            let start = self.at;
            self.rest_of_line();
            end = self.at;
            text.push_str(self.printable(start, end)?);
        }
        Ok(Some((text.into(), end)))
    }

    /// The chomping mark and the explicit margin, in either order.
    fn block_header(&mut self, least: isize) -> Result<(Option<u8>, Option<isize>)> {
        let (mut chomping, mut margin) = (None, None);
        loop {
            match self.peek() {
                b'+' | b'-' if chomping.is_some() => {
                    return self.fail("repeat of a chomping mode identifier");
                }
                mark @ (b'+' | b'-') => chomping = Some(mark),
                b'0' => {
                    return self.fail(
                        "bad explicit indentation width of a block scalar; it cannot be less than one",
                    );
                }
                b'1'..=b'9' if margin.is_some() => {
                    return self.fail("repeat of an indentation width identifier");
                }
                digit @ b'1'..=b'9' => margin = Some(least + isize::from(digit - b'1')),
                _ => return Ok((chomping, margin)),
            }
            self.at += 1;
        }
    }

    fn printable(&self, start: usize, end: usize) -> Result<&'a str> {
        let text = &self.text[start..end];
        let banned = |c: char| {
            (c.is_control() && !matches!(c, '\t' | '\u{85}')) || matches!(c, '\u{fffe}' | '\u{ffff}')
        };
        if text.contains(banned) {
            self.fail("the stream contains non-printable characters")
        } else {
            Ok(text)
        }
    }
}
