//! One file before and after a fix.

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp, capture_diff_slices, group_diff_ops};

use crate::compose::Document;
use crate::explain::excerpt;
use crate::files::Content;
use crate::files::DiffLine;
use crate::inspect::Session;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileChange {
    /// Its name in reports.
    pub file: String,
    /// Its path in the session's files.
    pub path: String,
    /// `None` if the fix creates it. Like `after`, these are the file's own bytes, secrets included.
    pub before: Option<Vec<u8>>,
    pub after: Vec<u8>,
    /// Secrets are masked unless the session reveals them. Each hunk starts with `…` and its line range.
    pub diff: Vec<DiffLine>,
}

impl FileChange {
    pub(super) fn between(old: &Session, new: &Session, path: &str) -> Option<Self> {
        let bytes = |session: &Session| match session.files.read(path) {
            Content::Bytes(bytes) => Some(bytes.to_vec()),
            _ => None,
        };
        let (before, after, file) = (bytes(old), bytes(new)?, new.launch.name_of(path));
        let document = |bytes: &[u8]| Document::new(&file, path, String::from_utf8_lossy(bytes).into_owned());
        let is_copy = before.is_none() && ![".yml", ".json"].iter().any(|end| path.ends_with(end));
        let diff = match is_copy {
            true => vec![('…', format!("a copy, {} bytes", after.len()))],
            false => diff(&document(before.as_deref().unwrap_or_default()), &document(&after), new.reveal),
        };
        (before.as_ref() != Some(&after)).then(|| Self { file, path: path.into(), before, after, diff })
    }
}

/// How the lines of one document became those of another. A BOM counts as part of the first line.
pub(super) fn line_changes(old: &Document, new: &Document) -> Vec<DiffOp> {
    fn lines(document: &Document) -> Vec<&str> {
        let range = |line| document.lines().range(&document.text, line);
        let text = |line| &document.text[if line == 1 { 0..range(1).end } else { range(line) }];
        let count = document.lines().count();
        (1..=count).map(text).take(count as usize - usize::from(text(count).is_empty())).collect()
    }
    capture_diff_slices(Algorithm::Myers, &lines(old), &lines(new))
}

fn diff(old: &Document, new: &Document, reveal: bool) -> Vec<DiffLine> {
    const CONTEXT: usize = 2;
    let show = |sign, document: &Document, at: usize| (sign, excerpt(document, at as u32 + 1, reveal));
    let mut lines = Vec::new();
    for hunk in group_diff_ops(line_changes(old, new), CONTEXT) {
        lines.push(('…', similar::udiff::UnifiedHunkHeader::new(&hunk).to_string()));
        for op in &hunk {
            if let DiffOp::Equal { .. } = op {
                lines.extend(op.new_range().map(|at| show(' ', new, at)));
            } else {
                lines.extend(op.old_range().map(|at| show('-', old, at)));
                lines.extend(op.new_range().map(|at| show('+', new, at)));
            }
        }
    }
    lines
}
