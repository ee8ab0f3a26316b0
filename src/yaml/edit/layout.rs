//! Where things stand in the text around the nodes: line ends, dashes, colons, brackets.

use crate::yaml::{Hop, Node, Span};

#[derive(Clone, Copy)]
pub struct Layout<'a>(pub &'a str);

impl<'a> Layout<'a> {
    pub fn line_start(self, at: usize) -> usize {
        let first = self.0.len() - self.0.trim_start_matches('\u{feff}').len();
        self.0[..at].rfind(['\n', '\r']).map_or(first.min(at), |before| before + 1)
    }

    pub fn line_end(self, at: usize) -> usize {
        self.0[at..].find(['\n', '\r']).map_or(self.0.len(), |length| at + length)
    }

    /// The start of the line after the one that holds `at`.
    pub fn next_line(self, at: usize) -> usize {
        let end = self.line_end(at);
        (end + if self.0[end..].starts_with("\r\n") { 2 } else { 1 }).min(self.0.len())
    }

    pub fn column(self, at: usize) -> usize {
        self.0[self.line_start(at)..at].chars().count()
    }

    pub fn starts_line(self, at: usize) -> bool {
        self.0[self.line_start(at)..at].trim().is_empty()
    }

    /// The next byte from `at` on that is neither white space nor in a comment.
    pub fn skip(self, mut at: usize) -> usize {
        loop {
            at = self.0.len() - self.0[at..].trim_start_matches([' ', '\t', '\r', '\n']).len();
            if !self.0[at..].starts_with('#') {
                return at;
            }
            at = self.line_end(at);
        }
    }

    /// Where a node ends, before any line breaks that a block scalar ends in.
    pub fn end(self, span: Span) -> usize {
        let text = &self.0[span.start..span.end.min(self.0.len())];
        span.start + text.trim_end_matches(['\r', '\n']).len()
    }

    pub fn of(self, span: Span) -> &'a str {
        &self.0[span.start..self.end(span)]
    }

    /// Where a collection starts, after its anchor and tag.
    pub fn content(self, node: &Node) -> usize {
        let first = node.parts().first().map_or(node.span.end, |(_, span, _)| span.start);
        let mut at = node.span.start;
        while at < first && self.0[at..].starts_with(['&', '!']) {
            at = self.skip(self.0[at..].find([' ', '\t', '\r', '\n']).map_or(self.0.len(), |end| at + end));
        }
        at.min(first)
    }

    /// The `&name` that a node starts with, unless that is its first key's.
    pub fn anchor(self, node: &Node) -> Option<&'a str> {
        let is_own = node.parts().first().is_none_or(|(_, span, _)| span.start > node.span.start);
        self.of(node.span).split_whitespace().next().filter(|word| is_own && word.starts_with('&'))
    }

    pub fn is_alias(self, node: &Node) -> bool {
        self.of(node.span).starts_with('*') && node.parts().is_empty()
    }

    /// Whether it is a collection in brackets.
    pub fn is_flow(self, node: &Node) -> bool {
        let at = self.content(node);
        self.0[at..].starts_with(['[', '{'])
            && node.parts().first().map_or(node.span.end, |(_, span, _)| span.start) > at
    }

    /// Whether the node at `route`, or one around it, is in brackets.
    pub fn is_within_flow(self, root: &Node, route: &[Hop]) -> bool {
        (0..=route.len()).filter_map(|length| root.at(&route[..length])).any(|node| self.is_flow(node))
    }

    /// The parts of a collection. An item of a block list starts at its dash.
    pub fn entries(self, node: &Node) -> Vec<(Hop, Span)> {
        let has_dashes = node.value.as_list().is_some() && !self.is_flow(node);
        let mut from = self.content(node);
        let entry = |(hop, span, _): (Hop, Span, &Node)| {
            let start = if has_dashes { self.skip(from) } else { span.start };
            from = self.end(span);
            (hop, Span { start, end: from })
        };
        node.parts().into_iter().map(entry).collect()
    }

    /// The aliases within `node`, each with its route from there.
    pub fn aliases(self, node: &Node) -> Vec<(Vec<Hop>, &'a str)> {
        if self.is_alias(node) {
            return vec![(Vec::new(), &self.of(node.span)[1..])];
        }
        let below = |(hop, _, inner): (Hop, Span, &Node)| {
            let found = self.aliases(inner).into_iter();
            found.map(move |(route, name)| ([vec![hop.clone()], route].concat(), name))
        };
        node.parts().into_iter().flat_map(below).collect()
    }
}
