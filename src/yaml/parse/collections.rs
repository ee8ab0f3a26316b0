//! Lists and mappings, in block and in flow style.

use std::rc::Rc;

use super::Parser;
use super::cursor::{Result, error_at, is_blank, is_space};
use super::node::{Content, Position, Shape};
use crate::yaml::{Field, Map, Node, Span, Value};

/// What stood where a block mapping could start.
pub enum Block {
    Mapping(Content),
    /// The first "key" had no colon, so it is the whole node.
    Lone(Content),
}

impl Block {
    pub fn into_inner(self) -> Content {
        let (Self::Mapping(content) | Self::Lone(content)) = self;
        content
    }
}

fn sequence(items: Vec<Node>, end: usize) -> Content {
    Content { value: Value::List(Rc::new(items)), shape: Some(Shape::Sequence), end }
}

fn mapping(map: Map, end: usize) -> Content {
    Content { value: map.into(), shape: Some(Shape::Mapping), end }
}

fn null_at(at: usize) -> Node {
    Node { value: Value::Null, span: Span { start: at, end: at } }
}

impl Parser<'_> {
    pub(super) fn block_sequence(&mut self) -> Result<Option<Content>> {
        if self.cursor.tab.is_some() || !self.cursor.at_indicator(b'-') {
            return Ok(None);
        }
        let indent = self.cursor.column();
        let mut items = Vec::new();
        while !self.at_end() {
            self.refuse_tabs()?;
            if !self.cursor.at_indicator(b'-') {
                break;
            }
            self.cursor.at += 1;
            let after_dash = self.cursor.at;
            if self.cursor.skip() > 0 && self.cursor.indent <= indent {
                items.push(null_at(after_dash));
                continue;
            }
            let line = self.cursor.line;
            items.push(self.node_or_null(indent, Position::Item)?);
            self.cursor.skip();
            if !self.continues(line, indent, "sequence")? {
                break;
            }
        }
        let end = items.last().map_or(self.cursor.at, |item| item.span.end);
        Ok(Some(sequence(items, end)))
    }

    /// A block mapping that starts here. Keys go on over lines indented by at least `key_indent`.
    pub(super) fn block_mapping(&mut self, key_indent: isize) -> Result<Option<Block>> {
        let indent = self.cursor.column();
        let mut map = Map::default();
        let mut end = self.cursor.at;
        // A `? key` that still waits for its `:`.
        let mut open_key: Option<Node> = None;
        // Where DSH points if a key turns out to be a duplicate.
        let mut key_at = end;
        while !self.at_end() {
            if open_key.is_none() {
                self.refuse_tabs()?;
            }
            let line = self.cursor.line;
            let (key, position) = if self.cursor.at_indicator(b'?') {
                self.close(&mut map, open_key.take(), key_at)?;
                self.cursor.at += 1;
                key_at = self.cursor.at;
                (None, Position::Open)
            } else if self.cursor.at_indicator(b':') {
                let Some(key) = open_key.take() else {
                    return self.cursor.fail(
                        "incomplete explicit mapping pair; a key node is missed; or followed by a non-tabulated empty line",
                    );
                };
                self.cursor.at += 1;
                (Some(key), Position::Open)
            } else {
                key_at = self.cursor.at;
                let Some((key, shape)) = self.node(key_indent, Position::Key)? else { break };
                if let Err(reason) = self.colon(line)? {
                    if !map.is_empty() || open_key.is_some() {
                        return self.cursor.fail(reason);
                    }
                    return Ok(Some(Block::Lone(Content { value: key.value, shape, end: key.span.end })));
                }
                self.close(&mut map, open_key.take(), key_at)?;
                (Some(key), Position::Value)
            };
            let node = self.node_or_null(indent, position)?;
            end = node.span.end;
            match key {
                Some(key) => self.store(&mut map, key, node, key_at)?,
                None => open_key = Some(node),
            }
            self.cursor.skip();
            if !self.continues(line, indent, "mapping")? {
                break;
            }
        }
        self.close(&mut map, open_key, key_at)?;
        Ok((!map.is_empty()).then(|| Block::Mapping(mapping(map, end))))
    }

    /// Steps over the colon after a key that began on `line`, or says why there is none.
    fn colon(&mut self, line: usize) -> Result<std::result::Result<(), &'static str>> {
        if self.cursor.line != line {
            return Ok(Err("can not read a block mapping entry; a multiline key may not be an implicit key"));
        }
        self.cursor.take_while(is_blank);
        if !self.cursor.eat(b':') {
            return Ok(Err("can not read an implicit mapping pair; a colon is missed"));
        }
        if !is_space(self.cursor.peek()) {
            let reason =
                "a whitespace character is expected after the key-value separator within a block mapping";
            return self.cursor.fail(reason);
        }
        Ok(Ok(()))
    }

    /// Whether another entry may follow the one that began on `line`.
    fn continues(&self, line: usize, indent: isize, of: &str) -> Result<bool> {
        if (self.cursor.line == line || self.cursor.indent > indent) && !self.at_end() {
            return self.cursor.fail(format!("bad indentation of a {of} entry"));
        }
        Ok(self.cursor.indent >= indent)
    }

    fn refuse_tabs(&self) -> Result<()> {
        self.cursor
            .tab
            .map_or(Ok(()), |tab| Err(error_at(tab, "tab characters must not be used in indentation")))
    }

    pub(super) fn flow_collection(&mut self, indent: isize) -> Result<Content> {
        let closer = if self.cursor.peek() == b'[' { b']' } else { b'}' };
        self.cursor.at += 1;
        let (mut items, mut map) = (Vec::new(), Map::default());
        let mut after_comma = true;
        while !self.at_end() {
            self.cursor.skip();
            if self.cursor.eat(closer) {
                return Ok(if closer == b']' {
                    sequence(items, self.cursor.at)
                } else {
                    mapping(map, self.cursor.at)
                });
            } else if !after_comma {
                return self.cursor.fail("missed comma between flow collection entries");
            } else if self.cursor.peek() == b',' {
                return self.cursor.fail("expected the node content, but found ','");
            }
            let is_explicit = self.cursor.at_indicator(b'?') && self.cursor.eat(b'?');
            self.cursor.skip();
            let (line, key_at) = (self.cursor.line, self.cursor.at);
            let key = self.node_or_null(indent, Position::InFlow)?;
            self.cursor.skip();
            let has_value = (is_explicit || self.cursor.line == line) && self.cursor.eat(b':');
            self.cursor.skip();
            let node =
                if has_value { self.node_or_null(indent, Position::InFlow)? } else { null_at(key.span.end) };
            if closer == b'}' {
                self.store(&mut map, key, node, key_at)?;
            } else if is_explicit || has_value {
                let (mut pair, span) = (Map::default(), Span { start: key.span.start, end: node.span.end });
                self.store(&mut pair, key, node, key_at)?;
                items.push(Node { value: pair.into(), span });
            } else {
                items.push(key);
            }
            self.cursor.skip();
            after_comma = self.cursor.eat(b',');
        }
        self.cursor.fail("unexpected end of the stream within a flow collection")
    }

    /// Stores a `? key` that got no value.
    fn close(&self, map: &mut Map, key: Option<Node>, key_at: usize) -> Result<()> {
        key.map_or(Ok(()), |key| self.store(map, key.clone(), null_at(key.span.end), key_at))
    }

    fn store(&self, map: &mut Map, key: Node, node: Node, key_at: usize) -> Result<()> {
        let name = match key.value {
            Value::Text(text) => text,
            Value::List(items) if items.iter().any(|item| item.value.as_list().is_some()) => {
                return self.cursor.fail("nested arrays are not supported inside keys");
            }
            other => other.to_js_string().into(),
        };
        match map.insert(name, Field { key_span: key.span, node }) {
            Some(_) => Err(error_at(key_at, "duplicated mapping key")),
            None => Ok(()),
        }
    }
}
