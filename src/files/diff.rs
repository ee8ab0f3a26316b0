//! The difference of two texts, for showing.

use similar::{ChangeTag, TextDiff};

/// A line under its sign: `+`, `-`, a space, or `…` for lines left out.
pub type DiffLine = (char, String);

/// The lines that differ, with a few around them.
pub fn diff(before: &str, after: &str) -> Vec<DiffLine> {
    let diff = TextDiff::from_lines(before, after);
    let mut lines = Vec::new();
    for group in diff.grouped_ops(3) {
        if group.first().is_some_and(|first| first.old_range().start > 0) {
            lines.push(('…', String::new()));
        }
        lines.extend(group.iter().flat_map(|op| diff.iter_changes(op)).map(|change| {
            let sign = match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            (sign, change.value().trim_end_matches(['\r', '\n']).to_owned())
        }));
    }
    lines
}
