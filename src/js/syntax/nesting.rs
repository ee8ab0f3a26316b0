//! Measures how deeply code nests before it is parsed, since the parser recurses without a bound.
//!
//! Brackets nest, and so do chains without any, such as `!!!x`, `a = b = c` and `if (a) if (b) c`.

use crate::limits;

/// How many links of a chain cost as much stack as one bracket.
const BRACKET: usize = 4;

/// The words after which an expression or a statement nests.
const NESTING_WORDS: [&[u8]; 17] = [
    b"if",
    b"for",
    b"while",
    b"do",
    b"with",
    b"new",
    b"typeof",
    b"void",
    b"delete",
    b"await",
    b"yield",
    b"class",
    b"extends",
    b"keyof",
    b"readonly",
    b"infer",
    b"declare",
];

/// The other words after which `/` starts a regular expression, and which go on with the line before.
const LEADING_WORDS: [&[u8]; 7] = [b"else", b"in", b"of", b"instanceof", b"return", b"case", b"throw"];

pub fn is_too_deep(source: &str) -> bool {
    let mut scan =
        Scan { bytes: source.as_bytes(), at: 0, open: Vec::new(), floor: 0, depth: 0, last: Last::Operator };
    while scan.at < scan.bytes.len() && scan.depth <= limits::JS_NESTING * BRACKET {
        scan.token();
    }
    scan.at < scan.bytes.len()
}

struct Scan<'a> {
    bytes: &'a [u8],
    at: usize,
    /// For each open bracket: what it is, and `floor` outside it.
    open: Vec<(Bracket, usize)>,
    /// The depth just inside the innermost bracket.
    floor: usize,
    depth: usize,
    last: Last,
}

#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    Plain,
    /// The parentheses of `if`, `for` or `while`.
    Head,
    Template,
    /// A `<` that may open type arguments.
    Angle,
}

#[derive(Clone, Copy, PartialEq)]
enum Last {
    Operator,
    HeadWord,
    Dot,
    Value,
    /// `;` or `}`, which ends a statement unless `else` follows.
    End,
}

impl Scan<'_> {
    fn token(&mut self) {
        let byte = self.bytes[self.at];
        self.at += 1;
        let next = self.bytes.get(self.at).copied().unwrap_or(0);
        self.last = match byte {
            b' ' | b'\t' | b'\r' | b'\n' => return,
            b'/' if next == b'/' => return self.skip_past(b"\n"),
            b'/' if next == b'*' => {
                self.at += 1;
                return self.skip_past(b"*/");
            }
            b'/' if self.last != Last::Value => self.literal(b'/'),
            b'"' | b'\'' | b'`' => self.literal(byte),
            b'(' if self.last == Last::HeadWord => self.enter(Bracket::Head),
            b'(' | b'[' | b'{' => self.enter(Bracket::Plain),
            b'<' => self.enter(Bracket::Angle),
            b')' | b']' | b'}' => self.leave(byte),
            b'>' if self.in_angle() && self.bytes[..self.at - 1].last() != Some(&b'=') => {
                self.pop(Last::Operator)
            }
            b';' => Last::End,
            b',' => {
                self.depth = self.floor;
                Last::Operator
            }
            b'.' => Last::Dot,
            b'+' | b'-' if self.last == Last::Value && next == byte => {
                self.at += 1;
                Last::Value
            }
            _ if is_word(byte) => self.word(),
            _ => self.operator(byte, next),
        };
    }

    fn operator(&mut self, byte: u8, next: u8) -> Last {
        let compares = matches!((byte, next), (b'=' | b'!', b'='));
        if matches!(byte, b'&' | b'|') {
            self.close_angles();
        }
        let nests = match byte {
            _ if compares => false,
            b'+' | b'-' => self.last != Last::Value,
            b'*' => next == b'*',
            _ => matches!(byte, b'!' | b'~' | b'=' | b'?' | b':' | b'@'),
        };
        if compares {
            self.at += self.bytes[self.at..].iter().take(2).take_while(|byte| **byte == b'=').count();
        }
        self.depth += usize::from(nests);
        Last::Operator
    }

    fn word(&mut self) -> Last {
        let start = self.at - 1;
        self.at += self.bytes[self.at..].iter().take_while(|byte| is_word(**byte)).count();
        let word = &self.bytes[start..self.at];
        if self.last == Last::Dot {
            return Last::Value;
        }
        let goes_on = matches!(word, b"else" | b"in" | b"instanceof" | b"as" | b"satisfies" | b"extends");
        if matches!(self.last, Last::Value | Last::End) && !goes_on {
            self.close_angles();
            self.depth = self.floor;
        }
        let nests = NESTING_WORDS.contains(&word);
        self.depth += usize::from(nests);
        match word {
            b"if" | b"for" | b"while" | b"with" => Last::HeadWord,
            _ if nests || LEADING_WORDS.contains(&word) => Last::Operator,
            _ => Last::Value,
        }
    }

    /// Skips a string, a regular expression, or a template up to its next `${`.
    fn literal(&mut self, quote: u8) -> Last {
        let mut in_class = false;
        while let Some(&byte) = self.bytes.get(self.at) {
            self.at += 1;
            match byte {
                b'\\' => self.at += if self.bytes[self.at..].starts_with(b"\r\n") { 2 } else { 1 },
                b'\n' if quote != b'`' => break,
                b'[' | b']' if quote == b'/' => in_class = byte == b'[',
                b'$' if quote == b'`' && self.bytes.get(self.at) == Some(&b'{') => {
                    self.at += 1;
                    return self.enter(Bracket::Template);
                }
                _ if byte == quote && !in_class => break,
                _ => {}
            }
        }
        Last::Value
    }

    fn enter(&mut self, bracket: Bracket) -> Last {
        self.open.push((bracket, self.floor));
        self.depth += weight(bracket);
        self.floor = self.depth;
        Last::Operator
    }

    fn leave(&mut self, byte: u8) -> Last {
        self.close_angles();
        let bracket = self.open.last().map(|(bracket, _)| *bracket);
        self.pop(Last::Value);
        match bracket {
            Some(Bracket::Template) => self.literal(b'`'),
            Some(Bracket::Head) => Last::Operator,
            _ if byte == b'}' => Last::End,
            _ => Last::Value,
        }
    }

    fn pop(&mut self, last: Last) -> Last {
        if let Some((bracket, floor)) = self.open.pop() {
            (self.depth, self.floor) = (self.floor - weight(bracket), floor);
        }
        last
    }

    fn in_angle(&self) -> bool {
        matches!(self.open.last(), Some((Bracket::Angle, _)))
    }

    /// Forgets each `<` that has turned out to be a comparison.
    fn close_angles(&mut self) {
        while self.in_angle() {
            self.pop(Last::Operator);
        }
    }

    fn skip_past(&mut self, end: &[u8]) {
        let found = memchr::memmem::find(&self.bytes[self.at..], end);
        self.at = found.map_or(self.bytes.len(), |offset| self.at + offset + end.len());
    }
}

fn weight(bracket: Bracket) -> usize {
    if bracket == Bracket::Angle { BRACKET / 2 } else { BRACKET }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'#' | b'\\' | 0x80..)
}
