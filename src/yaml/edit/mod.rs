//! Edits that leave every other byte of a file alone: comments, spelling, BOM, line ends, text in GBK.

mod bytes;
mod fragment;
mod layout;
mod route;
mod splices;
#[cfg(test)]
mod tests;

pub use bytes::{editor_text, retype};
pub use fragment::Fragment;
pub use route::{Hop, route};

use super::{Node, Value, parse};
use layout::Layout;
use splices::{Splice, Splicer};

/// A YAML or JSON file that is being edited.
///
/// Each edit reads its own result back. If that is not what was asked for, it returns `None`.
#[derive(Clone)]
pub struct Draft {
    text: String,
    is_json: bool,
}

impl Draft {
    pub fn new(bytes: &[u8], is_json: bool) -> Self {
        Self { text: bytes::decode(bytes), is_json }
    }

    pub fn bytes(&self) -> Vec<u8> {
        bytes::encode(&self.text)
    }

    /// Bytes that are not UTF-8 read as private-use characters.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn root(&self) -> Option<Node> {
        parse(&self.text).ok()
    }

    pub fn line_end(&self) -> &'static str {
        bytes::line_end(self.text.as_bytes())
    }

    /// Edits the text itself, for a file that does not parse.
    pub fn rewrite(&mut self, edit: impl FnOnce(&str) -> Option<String>) -> Option<()> {
        self.text = edit(&self.text)?;
        Some(())
    }

    /// The node at `route`, with its comments.
    pub fn copy(&self, route: &[Hop]) -> Option<Fragment> {
        let (root, layout) = (self.root()?, Layout(&self.text));
        let node = root.at(route)?;
        let outer = route.split_last().map(|(_, outer)| outer);
        if outer.is_some_and(|outer| layout.is_within_flow(&root, outer)) || node.span.start == node.span.end
        {
            return Some(node.value.clone().into());
        }
        let is_block = !node.parts().is_empty() && !layout.is_flow(node);
        let start = if is_block { layout.content(node) } else { node.span.start };
        let (text, column) =
            (&self.text[start..layout.line_end(layout.end(node.span))], layout.column(start));
        let dedent =
            |line: &str| line[column.min(line.len() - line.trim_start_matches(' ').len())..].to_owned();
        let lines: Vec<_> = text.replace("\r\n", "\n").split(['\n', '\r']).map(dedent).collect();
        Some(Fragment::spelt(node.value.clone(), lines.join("\n"), is_block))
    }

    /// Gives `route` this value, and adds the keys on the way that are missing.
    pub fn set(&mut self, route: &[Hop], new: impl Into<Fragment>) -> Option<()> {
        let mut new = new.into();
        let wanted = new.value.clone();
        let root = self.expand_along(&route[..route.len().saturating_sub(1)])?;
        let is_open = |length: &usize| {
            root.value.at(&route[..length - 1]).is_some_and(|outer| outer.expression().is_none())
        };
        let known = (1..=route.len())
            .take_while(|length| is_open(length) && root.at(&route[..*length]).is_some())
            .count();
        for hop in route[known..].iter().rev() {
            let Hop::Key(key) = hop else { return None };
            new = new.under(key);
        }
        let (splicer, outer) = (self.splicer(&root), &route[..known]);
        let pairs = root.value.at(outer)?.as_plain_map().map_or(0, |map| map.len());
        let splices = match known < route.len() && pairs > 0 {
            true => splicer.add(outer, pairs, &new)?,
            false => splicer.replace(outer, &new)?,
        };
        self.apply(splices, |root| root.at(route) == Some(&wanted))
    }

    /// Puts a new item at `position` of the list at `route`, which is made if there is none.
    pub fn insert(&mut self, route: &[Hop], position: usize, new: impl Into<Fragment>) -> Option<()> {
        let (root, new) = (self.expand_along(route)?, new.into());
        let length = match root.value.at(route) {
            None | Some(Value::Null) => 0,
            Some(list) => list.as_list()?.len(),
        };
        if length == 0 {
            return self.set(route, new.listed());
        }
        let (position, wanted) = (position.min(length), new.value.clone());
        let splices = self.splicer(&root).add(route, position, &new.listed())?;
        self.apply(splices, |root| {
            let items = root.at(route).and_then(Value::as_list).unwrap_or_default();
            items.len() == length + 1 && items[position].value == wanted
        })
    }

    /// Appends an item to the list at `route`.
    pub fn push(&mut self, route: &[Hop], new: impl Into<Fragment>) -> Option<()> {
        self.insert(route, usize::MAX, new)
    }

    /// Removes a pair or an item. The last one leaves `{}` or `[]` behind.
    pub fn remove(&mut self, route: &[Hop]) -> Option<()> {
        let (hop, outer) = route.split_last()?;
        self.expand_along(outer)?;
        let root = self.expand_aliases_of(route, route.len())?;
        let count = |value: &Value| value.as_map().map(|map| map.len()).or(value.as_list().map(<[_]>::len));
        let before = root.at(route).and(count(root.value.at(outer)?))?;
        match hop {
            Hop::Key(_) if before == 1 => self.set(outer, Value::map::<&str>([])),
            Hop::Item(_) if before == 1 => self.set(outer, Value::list([])),
            _ => {
                let splices = self.splicer(&root).remove(outer, hop)?;
                self.apply(splices, |root| root.at(outer).and_then(count) == Some(before - 1))
            }
        }
    }

    /// Removes a pair or an item, to be put elsewhere.
    pub fn cut(&mut self, route: &[Hop]) -> Option<Fragment> {
        let fragment = self.copy(route)?;
        self.remove(route).map(|()| fragment)
    }

    pub fn rename(&mut self, route: &[Hop], key: &str) -> Option<()> {
        let (Hop::Key(old), outer) = route.split_last()? else { return None };
        let root = self.expand_along(outer)?;
        let field = root.value.at(outer)?.field(old)?;
        let splice = (field.key_span.start..field.key_span.end, self.splicer(&root).flow(&key.into()));
        self.apply(vec![splice], |root| {
            root.at(outer).and_then(|map| map.get(key)) == Some(&field.node.value)
        })
    }

    /// Writes out the aliases that would follow a change at `route`, so that it changes nothing else.
    pub fn unshare(&mut self, route: &[Hop]) -> Option<()> {
        self.expand_aliases_of(route, 0).map(drop)
    }

    /// Writes out the aliases of anchors within the node at `route`, or on the way to it from the depth `from`.
    fn expand_aliases_of(&mut self, route: &[Hop], from: usize) -> Option<Node> {
        let (root, layout) = (self.root()?, Layout(&self.text));
        let on_way = (from..=route.len()).filter_map(|length| layout.anchor(root.at(&route[..length])?));
        let within =
            root.at(route).map_or("", |node| layout.of(node.span)).split([' ', '\n', '\r', '[', ',']);
        let anchors: Vec<_> = on_way.chain(within).filter_map(|word| word.strip_prefix('&')).collect();
        let aliases = layout.aliases(&root).into_iter().filter(|(_, name)| anchors.contains(name));
        for alias in aliases.map(|(route, _)| route).collect::<Vec<_>>() {
            self.set(&alias, root.value.at(&alias)?.clone())?;
        }
        self.root()
    }

    /// Writes out the alias that `route` passes through or ends at, if there is one.
    fn expand_along(&mut self, route: &[Hop]) -> Option<Node> {
        let root = self.root()?;
        let is_alias =
            |length: &usize| root.at(&route[..*length]).is_some_and(|node| Layout(&self.text).is_alias(node));
        let Some(length) = (1..=route.len()).find(is_alias) else { return Some(root) };
        self.set(&route[..length], root.value.at(&route[..length])?.clone())?;
        self.root()
    }

    fn splicer<'a>(&'a self, root: &'a Node) -> Splicer<'a> {
        Splicer { layout: Layout(&self.text), root, is_json: self.is_json }
    }

    /// Makes the splices, which are in order, if the result reads as `is_right` wants it.
    fn apply(&mut self, splices: Vec<Splice>, is_right: impl FnOnce(&Value) -> bool) -> Option<()> {
        let mut text = self.text.clone();
        for (range, new) in splices.into_iter().rev() {
            text.replace_range(range, &new.replace('\n', self.line_end()));
        }
        is_right(&parse(&text).ok()?.value).then(|| self.text = text)
    }
}
