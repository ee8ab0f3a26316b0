//! The way from a document's root to one of its nodes. Unlike a span, it outlasts edits elsewhere.

use std::rc::Rc;

use crate::yaml::{Node, Span, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Hop {
    Key(Rc<str>),
    Item(usize),
}

impl From<&str> for Hop {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

/// The route through these keys.
pub fn route(keys: &[impl AsRef<str>]) -> Vec<Hop> {
    keys.iter().map(|key| key.as_ref().into()).collect()
}

impl Value {
    pub fn hop(&self, hop: &Hop) -> Option<&Node> {
        match hop {
            Hop::Key(key) => self.field(key).map(|field| &field.node),
            Hop::Item(at) => self.as_list()?.get(*at),
        }
    }

    pub fn at(&self, route: &[Hop]) -> Option<&Value> {
        route.iter().try_fold(self, |value, hop| Some(&value.hop(hop)?.value))
    }

    /// A copy with `value` at `route`. Missing keys are added, and whatever else stands in the way is replaced.
    pub fn with(&self, route: &[Hop], value: Value) -> Value {
        let Some((hop, rest)) = route.split_first() else { return value };
        let inner = self.hop(hop).map_or(&Value::Null, |node| &node.value).with(rest, value);
        match hop {
            Hop::Key(key) => {
                let mut map = self.as_plain_map().cloned().unwrap_or_default();
                map.insert(key.clone(), inner.into());
                map.into()
            }
            Hop::Item(at) => {
                let mut items = self.as_list().unwrap_or_default().to_vec();
                items.splice((*at).min(items.len())..(at + 1).min(items.len()), [inner.into()]);
                Value::List(Rc::new(items))
            }
        }
    }
}

impl Node {
    pub fn at(&self, route: &[Hop]) -> Option<&Node> {
        route.iter().try_fold(self, |node, hop| node.value.hop(hop))
    }

    /// Its pairs or items as they stand in the text, each with its whole span. An alias has none of its own.
    pub fn parts(&self) -> Vec<(Hop, Span, &Node)> {
        let pairs = self.value.as_map().into_iter().flatten();
        let items = self.value.as_list().unwrap_or_default().iter().enumerate();
        let mut parts: Vec<_> = pairs
            .map(|(key, field)| (Hop::Key(key.clone()), field.span(), &field.node))
            .chain(items.map(|(at, item)| (Hop::Item(at), item.span, item)))
            .filter(|(_, span, _)| span.end > 0 && self.span.contains(*span))
            .collect();
        parts.sort_by_key(|(_, span, _)| span.start);
        parts
    }

    /// The route to the innermost pair or item that holds `span`.
    pub fn route_to(&self, span: Span) -> Vec<Hop> {
        let (mut node, mut route) = (self, Vec::new());
        while let Some((hop, _, inner)) = node.parts().into_iter().find(|part| part.1.contains(span)) {
            route.push(hop);
            node = inner;
        }
        route
    }
}
