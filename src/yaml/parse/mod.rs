//! Text to nodes. `tests/suite/libraries.rs` holds this reader against the one in DSH, errors included.

mod collections;
mod cursor;
mod node;
mod scalars;
mod tags;

use std::borrow::Cow;

use foldhash::HashMap;

use super::{Error, Node, Problem, Value};
use cursor::{Cursor, Result, error_at};
use node::Position;

/// Reads one YAML document. An empty one is null.
pub fn parse(text: &str) -> Result<Node> {
    if let Some(offset) = text.find('\0') {
        return Err(error_at(offset, "null byte is not allowed in input"));
    }
    let text = terminated(text);
    let mut parser = Parser {
        cursor: Cursor::new(&text),
        handles: tags::Handles::new(),
        anchors: HashMap::default(),
        depth: 0,
        deepest: 0,
        size: 0,
    };
    let first = parser.document()?;
    let offset = parser.cursor.at;
    if parser.at_end() {
        return Ok(first);
    }
    // A syntax error in a later document is reported before the number of documents.
    while !parser.at_end() {
        parser.document()?;
    }
    let reason = "expected a single document in the stream, but found more".into();
    Err(Error { problem: Problem::SecondDocument, reason, offset })
}

/// The text with a line break at its end, which DSH adds before reading.
pub(super) fn terminated(text: &str) -> Cow<'_, str> {
    if text.ends_with(['\n', '\r']) { text.into() } else { format!("{text}\n").into() }
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    handles: tags::Handles<'a>,
    /// `None` while the anchor's own collection is being read.
    anchors: HashMap<&'a str, Option<Anchored>>,
    depth: usize,
    /// The greatest depth within the current node, aliases expanded.
    deepest: usize,
    /// The size so far, aliases expanded.
    size: usize,
}

#[derive(Clone)]
struct Anchored {
    value: Value,
    size: usize,
    height: usize,
}

impl Parser<'_> {
    fn at_end(&self) -> bool {
        self.cursor.peek() == cursor::END
    }

    fn document(&mut self) -> Result<Node> {
        self.anchors.clear();
        let handles = self.cursor.directives()?;
        if self.cursor.indent == 0 && self.cursor.text[self.cursor.at..].starts_with("---") {
            self.cursor.at += 3;
            self.cursor.skip();
        } else if handles.is_some() {
            return self.cursor.fail("directives end mark is expected");
        }
        self.handles = handles.unwrap_or_default();
        let node = self.node_or_null(self.cursor.indent - 1, Position::Open)?;
        self.cursor.skip();
        if self.cursor.at_document_mark() {
            if self.cursor.peek() == b'.' {
                self.cursor.at += 3;
                self.cursor.skip();
            }
        } else if !self.at_end() {
            return self.cursor.fail("end of the stream or a document separator is expected");
        }
        Ok(node)
    }
}
