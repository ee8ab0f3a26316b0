//! A value on its way into a document, with the text that it had where it came from.

use crate::yaml::write::flow;
use crate::yaml::{Value, parse, write};

#[derive(Clone, Debug)]
pub struct Fragment {
    pub value: Value,
    /// Its own spelling and comments, from column 0 and with LF line ends.
    source: Option<Source>,
}

#[derive(Clone, Debug)]
enum Source {
    /// A list or mapping in block style.
    Block(String),
    Line(String),
}

impl From<Value> for Fragment {
    fn from(value: Value) -> Self {
        Self { value, source: None }
    }
}

impl Fragment {
    /// Keeps `text` as the spelling of `value`, if it means the same out of its context.
    pub(super) fn spelt(value: Value, text: String, is_block: bool) -> Self {
        let is_movable =
            (is_block || !text.contains('\n')) && parse(&text).is_ok_and(|read| read.value == value);
        let source = if is_block { Source::Block(text) } else { Source::Line(text) };
        Self { value, source: is_movable.then_some(source) }
    }

    /// The mapping that holds just this, under `key`.
    pub fn under(self, key: &str) -> Self {
        let text = flow(&key.into()) + ":" + &self.after_key();
        Self { value: Value::map([(key, self.value)]), source: Some(Source::Block(text)) }
    }

    /// The list that holds just this.
    pub fn listed(self) -> Self {
        let text = format!("-{}", self.after_dash());
        Self { value: Value::list([self.value]), source: Some(Source::Block(text)) }
    }

    /// As a document of its own.
    pub(super) fn alone(&self) -> String {
        match &self.source {
            Some(Source::Block(text) | Source::Line(text)) => text.clone(),
            None => write(&self.value),
        }
    }

    /// What follows the colon of a key in column 0.
    pub(super) fn after_key(&self) -> String {
        match &self.source {
            Some(Source::Block(text)) => indented(&format!("\n{text}"), 2),
            Some(Source::Line(text)) => format!(" {text}"),
            None => write(&Value::map([("k", self.value.clone())])).split_off("k:".len()),
        }
    }

    /// What follows a dash in column 0.
    pub(super) fn after_dash(&self) -> String {
        match &self.source {
            Some(Source::Block(text) | Source::Line(text)) => indented(&format!(" {text}"), 2),
            None => write(&Value::list([self.value.clone()])).split_off("-".len()),
        }
    }
}

/// `text` with every line but the first moved to the right. Empty lines stay empty.
pub(super) fn indented(text: &str, by: usize) -> String {
    let shift = |(at, line): (usize, &str)| {
        format!("{:by$}{line}", "", by = if at == 0 || line.is_empty() { 0 } else { by })
    };
    text.split('\n').enumerate().map(shift).collect::<Vec<_>>().join("\n")
}
