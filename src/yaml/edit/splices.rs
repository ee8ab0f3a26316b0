//! The text that an edit replaces, in block and in flow style.

use std::ops::Range;

use super::fragment::indented;
use super::layout::Layout;
use super::{Fragment, Hop};
use crate::yaml::write::flow;
use crate::yaml::{Node, Span, Value};

/// A range of the text, and what takes its place, with LF line ends.
pub type Splice = (Range<usize>, String);

#[derive(Clone, Copy)]
pub struct Splicer<'a> {
    pub layout: Layout<'a>,
    pub root: &'a Node,
    pub is_json: bool,
}

impl Splicer<'_> {
    pub fn flow(self, value: &Value) -> String {
        if self.is_json { value.to_json() } else { flow(value) }
    }

    pub fn replace(self, route: &[Hop], new: &Fragment) -> Option<Vec<Splice>> {
        let (layout, node) = (self.layout, self.root.at(route)?);
        let Some((hop, outer)) = route.split_last() else { return Some(vec![self.replace_root(new)]) };
        let (parent, (start, end)) = (self.root.at(outer)?, (node.span.start, layout.end(node.span)));
        let key_end =
            if let Hop::Key(key) = hop { Some(parent.value.field(key)?.key_span.end) } else { None };
        let anchor = layout.anchor(node).map(|anchor| format!(" {anchor}")).unwrap_or_default();
        if layout.is_within_flow(self.root, outer) || (layout.is_flow(node) && !node.parts().is_empty()) {
            let text = format!("{anchor} {}", self.flow(&new.value));
            return Some(vec![match key_end.filter(|_| start == end) {
                Some(key_end) => (key_end..end, format!(":{text}")),
                None => (start..end, text.trim_start().into()),
            }]);
        }
        let entry = layout.entries(parent).into_iter().find(|(other, _)| other == hop)?.1;
        let (head, text) = match key_end {
            Some(key_end) => (layout.skip(key_end) + 1, new.after_key()),
            // On the dash's own line an anchor would belong to the first key.
            None if !anchor.is_empty() => (entry.start + 1, new.after_key()),
            None => (entry.start + 1, new.after_dash()),
        };
        let text = indented(&(anchor + &text), layout.column(entry.start));
        let (first, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
        // A comment on the first line stays there.
        let (head_end, last_end) = (layout.line_end(head.min(end)), layout.line_end(end));
        Some(match start > head_end {
            true => vec![(head..head, first.into()), (head_end..last_end, rest.into())],
            false => vec![(head.min(end)..end, first.into()), (last_end..last_end, rest.into())],
        })
    }

    fn replace_root(self, new: &Fragment) -> Splice {
        let (layout, span) = (self.layout, self.root.span);
        let text = if self.is_json { self.flow(&new.value) } else { new.alone() };
        if span.start == span.end {
            let (end, is_open) = (layout.0.len(), layout.column(layout.0.len()) > 0);
            return (end..end, format!("{}{text}\n", if is_open { "\n" } else { "" }));
        }
        let lead = if layout.starts_line(span.start) { "" } else { "\n" };
        let column = if lead.is_empty() { layout.column(span.start) } else { 0 };
        (span.start..layout.end(span), format!("{lead}{}", indented(&text, column)))
    }

    /// Puts the one part of `new` at `position` among the parts of the collection at `route`, which has some.
    pub fn add(self, route: &[Hop], position: usize, new: &Fragment) -> Option<Vec<Splice>> {
        let layout = self.layout;
        let entries = layout.entries(self.root.at(route)?);
        let (last, next) = (entries.last()?.1, entries.get(position).map(|(_, span)| span.start));
        let column = layout.column(last.start);
        let new_line = format!("\n{:column$}", "");
        if !layout.is_within_flow(self.root, route) {
            let text = indented(&new.alone(), column);
            // After the earlier entry, so that a comment above the next one stays with it.
            return Some(vec![match position.checked_sub(1).and_then(|before| entries.get(before)) {
                Some((_, before)) => insertion(layout.line_end(before.end), new_line + &text),
                None => insertion(next?, text + &new_line),
            }]);
        }
        let text = match new.value.as_map().and_then(|map| map.first()) {
            Some((key, field)) => format!("{}: {}", self.flow(&(**key).into()), self.flow(&field.node.value)),
            None => self.flow(&new.value.as_list()?.first()?.value),
        };
        let gap = if layout.starts_line(last.start) { &new_line } else { " " };
        let line_end = layout.line_end(last.end);
        Some(match next {
            Some(next) => vec![insertion(next, format!("{text},{gap}"))],
            None if gap != " " && layout.0[last.end..line_end].trim_start().starts_with('#') => {
                vec![insertion(last.end, ",".into()), insertion(line_end, format!("{gap}{text}"))]
            }
            None => vec![insertion(last.end, format!(",{gap}{text}"))],
        })
    }

    /// Removes one of several parts of the collection at `route`.
    pub fn remove(self, route: &[Hop], hop: &Hop) -> Option<Vec<Splice>> {
        let layout = self.layout;
        let entries = layout.entries(self.root.at(route)?);
        let at = entries.iter().position(|(other, _)| other == hop)?;
        let Span { start, end } = entries[at].1;
        let next = entries.get(at + 1).map(|(_, span)| span.start);
        let is_bare = |range: &Range<usize>| !layout.0[range.clone()].contains('#');
        let range = if layout.is_within_flow(self.root, route) {
            let comma = Some(layout.skip(end)).filter(|&at| layout.0[at..].starts_with(','));
            let previous = at.checked_sub(1).map(|before| entries[before].1.end);
            match (next, previous) {
                (Some(next), _) if is_bare(&(end..next)) => start..next,
                (None, Some(previous)) if is_bare(&(previous..start)) => previous..end,
                _ => start..comma.map_or(end, |comma| comma + 1),
            }
        } else if layout.starts_line(start) {
            layout.line_start(start)..layout.next_line(end)
        } else {
            // It shares its line with a dash, which the next part moves up to unless a comment is in the way.
            start..next.filter(|&next| is_bare(&(layout.line_end(end)..next))).unwrap_or(layout.line_end(end))
        };
        Some(vec![(range, String::new())])
    }
}

fn insertion(at: usize, text: String) -> Splice {
    (at..at, text)
}
