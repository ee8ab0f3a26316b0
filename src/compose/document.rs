//! Files as text with lines, each parsed once for as long as its content stays the same.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use crate::files::Lines;
use crate::secrets::Scalars;
use crate::yaml::{self, Node, Span, Value};

#[derive(Debug)]
pub struct Document {
    /// How reports name it: its path in the home, or its package and its path there if DSH ships it.
    pub name: String,
    /// Where DSH reads it.
    pub path: String,
    pub text: String,
    lines: OnceCell<Lines>,
    yaml: OnceCell<Result<Node, yaml::Error>>,
    json: OnceCell<serde_json::Result<Value>>,
    scalars: OnceCell<Scalars>,
}

/// A stretch of a document.
#[derive(Clone, Debug)]
pub struct Place {
    pub document: Rc<Document>,
    pub span: Span,
}

/// The documents seen so far, by name.
#[derive(Clone, Default)]
pub struct Documents(RefCell<HashMap<String, Rc<Document>>>);

impl Documents {
    /// The document with this content. Bytes that are not UTF-8 read as U+FFFD, as they do in DSH.
    pub fn open(&self, name: &str, path: &str, bytes: &[u8]) -> Rc<Document> {
        let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
        if let Some(known) = self.get(name).filter(|known| known.text == text && known.path == path) {
            return known;
        }
        let document = Document::new(name, path, text.into_owned());
        self.0.borrow_mut().insert(name.to_owned(), document.clone());
        document
    }

    /// The document that was last opened under `name`.
    pub fn get(&self, name: &str) -> Option<Rc<Document>> {
        self.0.borrow().get(name).cloned()
    }
}

impl Document {
    pub fn new(name: &str, path: &str, text: String) -> Rc<Self> {
        Rc::new(Self {
            name: name.into(),
            path: path.into(),
            text,
            lines: OnceCell::new(),
            yaml: OnceCell::new(),
            json: OnceCell::new(),
            scalars: OnceCell::new(),
        })
    }

    pub fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(&self.text))
    }

    /// The text of a line, from 1, without its end.
    pub fn line(&self, line: u32) -> &str {
        &self.text[self.lines().range(&self.text, line)]
    }

    pub fn yaml(&self) -> Result<&Node, &yaml::Error> {
        self.yaml.get_or_init(|| yaml::parse(&self.text)).as_ref()
    }

    pub fn json(&self) -> Result<&Value, &serde_json::Error> {
        self.json.get_or_init(|| Value::from_json(&self.text)).as_ref()
    }

    /// `None` if it does not parse.
    pub fn scalars(&self) -> Option<&Scalars> {
        self.yaml().ok().map(|root| self.scalars.get_or_init(|| Scalars::of(root)))
    }

    pub fn place(self: &Rc<Self>, span: Span) -> Place {
        Place { document: self.clone(), span }
    }

    pub fn place_at(self: &Rc<Self>, offset: usize) -> Place {
        self.place(Span { start: offset, end: offset })
    }

    /// The deepest key of `keys` that the document has. JSON reads as YAML, so this serves manifests too.
    pub fn place_of(self: &Rc<Self>, keys: &[&str]) -> Place {
        let (mut node, mut span) = (self.yaml().ok(), Span::default());
        for key in keys {
            let Some(field) = node.and_then(|node| node.value.field(key)) else { break };
            (node, span) = (Some(&field.node), field.span());
        }
        self.place(span)
    }
}

impl Place {
    pub fn line(&self) -> u32 {
        self.document.lines().line(self.span.start)
    }

    pub fn end_line(&self) -> u32 {
        self.document.lines().line(self.span.end.saturating_sub(1).max(self.span.start))
    }

    pub fn column(&self) -> u32 {
        self.document.lines().column(&self.document.text, self.span.start)
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}", self.document.name, self.line())
    }
}
