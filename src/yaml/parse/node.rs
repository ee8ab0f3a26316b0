//! One node: its tag and anchor, and the choice of what kind of content follows.

use std::cmp::Ordering;

use super::cursor::{Cursor, Result, is_flow_mark, is_space};
use super::scalars::Scalar;
use super::{Anchored, Parser, tags};
use crate::limits;
use crate::yaml::{Node, Problem, Span, Value, scalar};

/// Where a node stands, which decides the forms it may take.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    /// Inside `[]` or `{}`.
    InFlow,
    /// Where a block mapping's key is expected.
    Key,
    /// After `-`.
    Item,
    /// After `key:`, where no collection may start on the same line.
    Value,
    /// A document, or either half of a `?` pair.
    Open,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Scalar,
    Sequence,
    Mapping,
}

/// What was read, before its tag is applied.
pub struct Content {
    pub value: Value,
    /// `None` for an alias.
    pub shape: Option<Shape>,
    pub end: usize,
}

#[derive(Default)]
struct Properties<'a> {
    tag: Option<String>,
    anchor: Option<&'a str>,
    /// Where the first one starts.
    start: Option<Cursor<'a>>,
    end: usize,
}

impl Content {
    fn scalar((text, end): Scalar) -> Self {
        Self { value: text.as_ref().into(), shape: Some(Shape::Scalar), end }
    }
}

impl<'a> Parser<'a> {
    /// Reads a node that may be empty.
    pub(super) fn node_or_null(&mut self, parent: isize, position: Position) -> Result<Node> {
        let span = Span { start: self.cursor.at, end: self.cursor.at };
        Ok(self.node(parent, position)?.map_or(Node { value: Value::Null, span }, |(node, _)| node))
    }

    /// Reads a node inside a collection indented by `parent`. Returns `None` if none starts here.
    pub(super) fn node(
        &mut self,
        parent: isize,
        position: Position,
    ) -> Result<Option<(Node, Option<Shape>)>> {
        if self.depth >= limits::YAML_DEPTH {
            return self.cursor.fail(format!("nesting exceeded maxDepth ({})", limits::YAML_DEPTH));
        }
        self.depth += 1;
        let outer_deepest = std::mem::replace(&mut self.deepest, self.depth);
        let size_before = self.size;

        let mut on_new_line = matches!(position, Position::Value | Position::Open) && self.cursor.skip() > 0;
        let start = self.cursor.at;
        let mut properties = Properties::default();
        let content = self.content(parent, position, &mut on_new_line, &mut properties)?;
        let is_present = content.is_some() || properties.tag.is_some() || properties.anchor.is_some();
        let Content { mut value, shape, end } =
            content.unwrap_or(Content { value: Value::Null, shape: None, end: properties.end });
        self.grow(limits::NODE_BYTES + value.as_text().map_or(0, str::len))?;
        if let Some(tag) = &properties.tag {
            value = tags::apply(tag, shape, value).or_else(|reason| self.cursor.fail(reason))?;
        }
        if let Some(name) = properties.anchor {
            let (size, height) = (self.size - size_before, self.deepest - self.depth);
            self.anchors.insert(name, Some(Anchored { value: value.clone(), size, height }));
        }

        self.deepest = self.deepest.max(outer_deepest);
        self.depth -= 1;
        Ok(is_present.then_some((Node { value, span: Span { start, end } }, shape)))
    }

    fn content(
        &mut self,
        parent: isize,
        position: Position,
        on_new_line: &mut bool,
        properties: &mut Properties<'a>,
    ) -> Result<Option<Content>> {
        let in_block = !matches!(position, Position::InFlow | Position::Key);
        let mut reach = if *on_new_line { self.cursor.indent.cmp(&parent) } else { Ordering::Greater };
        let mut ends_line = true;
        if reach == Ordering::Greater {
            while self.property(properties, *on_new_line)? {
                ends_line = self.cursor.skip() > 0;
                if ends_line {
                    (*on_new_line, reach) = (true, self.cursor.indent.cmp(&parent));
                }
            }
        }
        let may_open_block = in_block && ends_line && (*on_new_line || position != Position::Value);
        let indent = if in_block { parent + 1 } else { parent };
        match reach {
            Ordering::Greater => {}
            // A mapping's value may be a list at the mapping's own indentation.
            Ordering::Equal if may_open_block && position != Position::Item => {
                self.reserve(properties.anchor);
                return self.block_sequence();
            }
            _ => return Ok(None),
        }

        if may_open_block {
            self.reserve(properties.anchor);
            if let Some(list) = self.block_sequence()? {
                return Ok(Some(list));
            }
            if self.cursor.tab.is_none() && !self.at_end() {
                match self.block_mapping(indent)? {
                    Some(content) => return Ok(Some(content.into_inner())),
                    // DSH's reader forgets the tag and anchor when it finds no key on the next line.
                    None => (properties.tag, properties.anchor) = (None, None),
                }
            }
        }
        if matches!(self.cursor.peek(), b'[' | b'{') {
            self.reserve(properties.anchor);
            return self.flow_collection(indent).map(Some);
        }
        if in_block
            && !may_open_block
            && let Some(mapping) = self.mapping_from_properties(properties, indent)?
        {
            return Ok(Some(mapping));
        }
        if in_block && let Some(scalar) = self.cursor.block(indent)? {
            return Ok(Some(Content::scalar(scalar)));
        }
        if let Some(scalar) = self.cursor.quoted()? {
            return Ok(Some(Content::scalar(scalar)));
        }
        if self.cursor.eat(b'*') {
            return self.alias(properties).map(Some);
        }
        Ok(self.cursor.plain(indent, position == Position::InFlow)?.map(|(text, end)| {
            match properties.tag.is_none().then(|| scalar::typed(&text)).flatten() {
                Some(value) => Content { value, shape: Some(Shape::Scalar), end },
                None => Content::scalar((text, end)),
            }
        }))
    }

    /// Reads one tag or anchor, if one starts here.
    fn property(&mut self, properties: &mut Properties<'a>, on_new_line: bool) -> Result<bool> {
        let before = self.cursor;
        let (is_repeat, what) = match before.peek() {
            b'!' => (properties.tag.is_some(), "a tag"),
            b'&' => (properties.anchor.is_some(), "an anchor"),
            _ => return Ok(false),
        };
        if is_repeat {
            // On a later line it belongs to the first key of a mapping.
            return if on_new_line {
                Ok(false)
            } else {
                before.fail(format!("duplication of {what} property"))
            };
        }
        if self.cursor.eat(b'&') {
            properties.anchor = Some(self.name("anchor")?);
        } else {
            properties.tag = Some(self.cursor.tag(&self.handles)?);
        }
        properties.start.get_or_insert(before);
        properties.end = self.cursor.at;
        Ok(true)
    }

    /// Tries the properties as those of a mapping's first key, even after `key:` on the same line.
    /// This is how `k: !!js a ? b : c` becomes a mapping and not an error.
    fn mapping_from_properties(
        &mut self,
        properties: &mut Properties<'a>,
        indent: isize,
    ) -> Result<Option<Content>> {
        let Some(start) = properties.start.filter(|start| start.tab.is_none()) else { return Ok(None) };
        if matches!(self.cursor.peek(), b'|' | b'>') {
            return Ok(None);
        }
        let (resume, size) = (std::mem::replace(&mut self.cursor, start), self.size);
        if let Some(super::collections::Block::Mapping(mapping)) = self.block_mapping(indent)? {
            (properties.tag, properties.anchor) = (None, None);
            return Ok(Some(mapping));
        }
        (self.cursor, self.size) = (resume, size);
        Ok(None)
    }

    fn name(&mut self, of: &str) -> Result<&'a str> {
        match self.cursor.take_while(|byte| !is_space(byte) && !is_flow_mark(byte)) {
            "" => self.cursor.fail(format!("name of an {of} node must contain at least one character")),
            name => Ok(name),
        }
    }

    /// Marks an anchor whose collection is still being read.
    fn reserve(&mut self, anchor: Option<&'a str>) {
        self.anchors.extend(anchor.map(|name| (name, None)));
    }

    fn alias(&mut self, properties: &Properties) -> Result<Content> {
        let name = self.name("alias")?;
        let Anchored { value, size, height } = match self.anchors.get(name) {
            Some(Some(anchored)) => anchored.clone(),
            Some(None) => {
                return self
                    .cursor
                    .refuse(Problem::Cycle, format!("alias \"{name}\" is inside its own anchor"));
            }
            None => return self.cursor.fail(format!("unidentified alias \"{name}\"")),
        };
        self.deepest = self.deepest.max(self.depth + height);
        if self.deepest > limits::EXPANDED_DEPTH {
            let reason = format!("aliases nest deeper than the limit of {} levels", limits::EXPANDED_DEPTH);
            return self.cursor.refuse(Problem::Limit, reason);
        }
        self.grow(size)?;
        let end = self.cursor.at;
        self.cursor.skip();
        if properties.tag.is_some() || properties.anchor.is_some() {
            return self.cursor.fail("alias node should not have any properties");
        }
        Ok(Content { value, shape: None, end })
    }

    fn grow(&mut self, size: usize) -> Result<()> {
        self.size += size;
        if self.size > limits::EXPANDED_BYTES {
            let reason = format!("the values expand past the limit of {} MiB", limits::EXPANDED_BYTES >> 20);
            return self.cursor.refuse(Problem::Limit, reason);
        }
        Ok(())
    }
}
