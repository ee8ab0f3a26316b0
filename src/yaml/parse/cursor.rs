//! A position in YAML text that knows its line's indentation.

use crate::yaml::{Error, Problem};

pub type Result<T> = std::result::Result<T, Error>;

/// What [`Cursor::peek`] gives at the end. The text itself never holds it.
pub const END: u8 = 0;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    /// Where the current line starts, which also tells lines apart.
    pub line: usize,
    pub indent: isize,
    /// The first tab skipped on this line. Block collections cannot start after one.
    pub tab: Option<usize>,
}

pub fn is_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub fn is_space(byte: u8) -> bool {
    is_blank(byte) || is_break(byte)
}

pub fn is_flow_mark(byte: u8) -> bool {
    matches!(byte, b',' | b'[' | b']' | b'{' | b'}')
}

pub fn error_at(offset: usize, reason: impl Into<String>) -> Error {
    Error { problem: Problem::Syntax, reason: reason.into(), offset }
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let start = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let mut cursor = Self { text, at: start, line: start, indent: 0, tab: None };
        cursor.indent = cursor.take_while(|byte| byte == b' ').len() as isize;
        cursor
    }

    pub fn peek(&self) -> u8 {
        self.ahead(0)
    }

    pub fn ahead(&self, distance: usize) -> u8 {
        self.text.as_bytes().get(self.at + distance).copied().unwrap_or(END)
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        self.at += usize::from(found);
        found
    }

    /// Whether `mark` stands here as an indicator, which takes white space after it.
    pub fn at_indicator(&self, mark: u8) -> bool {
        self.peek() == mark && is_space(self.ahead(1))
    }

    /// Whether `---` or `...` starts the line here.
    pub fn at_document_mark(&self) -> bool {
        self.at == self.line
            && matches!(&self.text.as_bytes()[self.at..], [b'-', b'-', b'-', next, ..] | [b'.', b'.', b'.', next, ..] if is_space(*next))
    }

    pub fn column(&self) -> isize {
        self.text[self.line..self.at].chars().map(char::len_utf16).sum::<usize>() as isize
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.text.as_bytes()[start..].iter().take_while(|&&byte| wanted(byte)).count();
        &self.text[start..self.at]
    }

    pub fn rest_of_line(&mut self) -> &'a str {
        let rest = &self.text[self.at..];
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Steps over one line break, if there is one.
    pub fn eat_break(&mut self) -> bool {
        if !(self.eat(b'\r') | self.eat(b'\n')) {
            return false;
        }
        (self.line, self.tab) = (self.at, None);
        true
    }

    /// Skips white space and comments. Returns the number of line breaks.
    pub fn skip(&mut self) -> usize {
        self.skip_space(true)
    }

    /// Skips white space inside a scalar, where `#` is text. Returns the number of line breaks.
    pub fn skip_within_scalar(&mut self) -> usize {
        self.skip_space(false)
    }

    fn skip_space(&mut self, comments: bool) -> usize {
        let mut breaks = 0;
        loop {
            match self.peek() {
                b' ' => self.at += 1,
                b'\t' => {
                    self.tab.get_or_insert(self.at);
                    self.at += 1;
                }
                b'#' if comments => _ = self.rest_of_line(),
                _ if self.eat_break() => {
                    breaks += 1;
                    self.indent = self.take_while(|byte| byte == b' ').len() as isize;
                }
                _ => return breaks,
            }
        }
    }

    pub fn fail<T>(&self, reason: impl Into<String>) -> Result<T> {
        Err(error_at(self.at, reason))
    }

    pub fn refuse<T>(&self, problem: Problem, reason: impl Into<String>) -> Result<T> {
        Err(Error { problem, reason: reason.into(), offset: self.at })
    }
}
