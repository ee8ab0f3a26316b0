//! Brings what the user wrote into a file that DSH reads.

use crate::compose::Place;
use crate::explain::Mender;
use crate::files::Lines;
use crate::yaml::Value;

/// The lines from `start` to the end of its file, as they are.
fn entries_from(mender: &mut Mender, start: &Place) -> Option<(String, String)> {
    let text = mender.draft(&start.document.path)?.text();
    let (head, entries) = text.split_at(Lines::new(text).range(text, start.line()).start);
    Some((head.into(), entries.into()))
}

/// Appends the entries from `start` on to the patch file `target`.
pub(super) fn copy_entries(mender: &mut Mender, start: &Place, target: &str) -> Option<()> {
    let (_, entries) = entries_from(mender, start)?;
    let draft = mender.draft(target)?;
    let (root, end) = (draft.root()?, draft.line_end());
    let is_empty = root.value == Value::list([]);
    let lines = entries.lines().filter(|line| line.trim_end() != "[]");
    draft.rewrite(|text| {
        let kept = if is_empty {
            [&text[..root.span.start], text[root.span.end..].trim_start()].concat()
        } else {
            text.into()
        };
        let gap = if kept.trim_start_matches('\u{feff}').is_empty() || kept.ends_with(['\n', '\r']) {
            ""
        } else {
            end
        };
        Some(kept + gap + &lines.flat_map(|line| [line, end]).collect::<String>())
    })
}

pub(super) fn move_entries(mender: &mut Mender, start: &Place, target: &str) -> Option<()> {
    copy_entries(mender, start, target)?;
    let (head, _) = entries_from(mender, start)?;
    let draft = mender.draft(&start.document.path)?;
    let empty_list = if head.lines().any(|line| line.starts_with("[]")) {
        String::new()
    } else {
        format!("[]{}", draft.line_end())
    };
    draft.rewrite(|_| Some(head + &empty_list))
}
