//! Which row and key a place in a file belongs to.

use super::Cursor;
use crate::compose::{Outcome, Place, RowId, Written};
use crate::explain::{Context, Shape};
use crate::files::Content;
use crate::inspect::Session;
use crate::yaml::{Hop, Node, Span, editor_text};

/// A file as the editor has it, and a byte of that text.
pub struct Text {
    pub path: String,
    pub text: String,
    pub at: usize,
}

impl Text {
    pub fn of(session: &Session, cursor: &Cursor) -> Option<Self> {
        let path = session.launch.path_of(&cursor.file);
        let Content::Bytes(bytes) = session.files.read(&path) else { return None };
        let text = editor_text(&bytes);
        let at = byte_at(&text, cursor.offset);
        Some(Self { path, text, at })
    }

    /// A copy of `session` in which the file is `text`, so that its spans are the editor's.
    pub fn session_with(&self, session: &Session, text: &str) -> Session {
        let mut session = session.clone();
        session.files.write(&self.path, text.as_bytes());
        session
    }

    /// A byte of the text as the editor counts it.
    pub fn units(&self, at: usize) -> usize {
        self.text[..at].encode_utf16().count()
    }
}

fn byte_at(text: &str, offset: usize) -> usize {
    let mut units = 0;
    let mut is_past = |c: char| {
        units += c.len_utf16();
        units > offset
    };
    text.char_indices().find(|(_, c)| is_past(*c)).map_or(text.len(), |(at, _)| at)
}

pub struct Site {
    /// The row that the entry changes, or that is written here.
    pub row: Option<RowId>,
    /// Whether it is within a row as inserted, and not directly within an entry.
    pub is_new: bool,
    /// The entry or row as written, and the way from there.
    pub holder: Written,
    pub path: Vec<Hop>,
    /// The pair or item at the end of that way.
    pub place: Place,
}

impl Site {
    pub fn at(cx: &Context, file: &str, at: usize) -> Option<Self> {
        let span = Span { start: at, end: at };
        let holds =
            |written: &Written| written.span.contains(span) && cx.place(written).document.name == file;
        let patch = cx.tree().patches.iter().find(|patch| holds(&patch.entry))?;
        let (row, holder, is_new) =
            match (cx.rows().iter().filter(|(_, row)| holds(&row.object)).last(), &patch.outcome) {
                (Some((id, row)), _) => (Some(id), row.object.clone(), true),
                (None, Outcome::Updated { row }) => (cx.rows().of(row), patch.entry.clone(), false),
                (None, _) => (None, patch.entry.clone(), false),
            };
        let mut node = Node { value: holder.value.clone(), span: holder.span };
        let (path, mut place) = (node.route_to(span), cx.place(&holder));
        for hop in &path {
            let (_, span, inner) = node.parts().into_iter().find(|(other, ..)| other == hop)?;
            (place.span, node) = (span, inner.clone());
        }
        Some(Self { row, is_new, holder, path, place })
    }

    /// What the plugin declares at `path` of the row, if that is within `config`.
    pub fn shape<'a>(&self, cx: &Context<'a>, path: &[Hop]) -> Option<Shape<'a>> {
        Some(cx.shape(self.row?, path.strip_prefix(&["config".into()])?))
    }
}
