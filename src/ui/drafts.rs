//! Edits that are not on disk yet: typing, applying a fix, undoing it, saving.

use std::collections::BTreeMap;

use dsh_whatif::files::path;
use dsh_whatif::fix::Fix;
use dsh_whatif::workspace::{Opened, Query};
use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;

use crate::glue;
use crate::state::State;
use crate::tone::Tone;

#[derive(Clone, Copy)]
pub struct Drafts {
    pub files: RwSignal<BTreeMap<String, Draft>>,
    /// The fixes that can be undone, oldest first.
    pub applied: RwSignal<Vec<Fix>>,
    /// Fires when a draft changes by other means than typing, so that the editor has to follow.
    pub replaced: Trigger,
}

#[derive(Clone)]
pub struct Draft {
    /// What was on disk when editing began.
    original: Option<Vec<u8>>,
    pub bytes: Vec<u8>,
    /// Whether these bytes have left the page, as a download.
    is_kept: bool,
}

impl Drafts {
    pub fn new() -> Self {
        let drafts =
            Self { files: RwSignal::default(), applied: RwSignal::default(), replaced: Trigger::new() };
        let warn = move |event: &web_sys::Event| {
            if drafts.files.read_untracked().values().any(|draft| !draft.is_kept) {
                event.prevent_default();
            }
        };
        EventListener::new_with_options(
            &window(),
            "beforeunload",
            EventListenerOptions::enable_prevent_default(),
            warn,
        )
        .forget();
        drafts
    }

    pub fn bytes(self, file: &str) -> Option<Vec<u8>> {
        self.files.read_untracked().get(file).map(|draft| draft.bytes.clone())
    }
}

impl State {
    /// Changes a file in the page. `on_disk` counts only if the file has no draft yet.
    pub fn edit(self, file: &str, on_disk: Option<&[u8]>, bytes: Option<Vec<u8>>) {
        let mut files = self.drafts.files.write();
        let original = files.remove(file).map_or_else(|| on_disk.map(<[u8]>::to_vec), |draft| draft.original);
        // DSH refuses an empty patch file and accepts none at all, so emptying a new file takes it away again.
        let bytes = bytes.filter(|bytes| bytes != original.as_deref().unwrap_or_default());
        self.client().draft(file, bytes.clone());
        files.extend(bytes.map(|bytes| (file.to_owned(), Draft { original, bytes, is_kept: false })));
    }

    pub fn discard(self, file: &str) {
        self.edit(file, None, None);
        self.drafts.applied.write().retain(|fix| fix.changes.iter().all(|change| change.file != file));
        self.drafts.replaced.notify();
    }

    pub fn apply(self, fix: Fix) {
        for change in fix.changes.iter().rev() {
            self.edit(&change.file, change.before.as_deref(), Some(change.after.clone()));
        }
        if let Some(change) = fix.changes.first() {
            let before = change.before.iter().flatten();
            let same = before.zip(&change.after).take_while(|(old, new)| old == new);
            self.selection.go_to(&change.file, 1 + same.filter(|(byte, _)| **byte == b'\n').count() as u32);
        }
        self.drafts.applied.write().push(fix);
        self.drafts.replaced.notify();
        self.tell(Tone::Good, "Applied in the page. Save, download or copy the file to keep it.");
    }

    /// Takes back the last fix, unless one of its files has changed since.
    pub async fn undo(self) -> Option<()> {
        let fix = self.drafts.applied.read_untracked().last().cloned()?;
        let mut on_disk = Vec::new();
        for change in &fix.changes {
            let opened: Opened = self.ask(&Query::File(change.file.clone())).await?;
            if self.drafts.bytes(&change.file).as_ref().or(opened.bytes.as_ref()) != Some(&change.after) {
                self.tell(Tone::Warn, format!("Not undone: `{}` has changed since the fix", change.file));
                return None;
            }
            on_disk.push(opened.bytes);
        }
        for (change, on_disk) in fix.changes.into_iter().zip(on_disk) {
            // A page cannot take back a file that it has saved, but a list without entries does the same.
            let before = change.before.or_else(|| on_disk.as_ref().map(|_| b"[]\n".into()));
            self.edit(&change.file, on_disk.as_deref(), before);
        }
        self.drafts.applied.write().pop();
        self.drafts.replaced.notify();
        self.tell(Tone::Good, "Undone in the page");
        Some(())
    }

    pub async fn save(self, opened: Opened) -> Option<()> {
        let (file, (input, path)) = (&opened.name, opened.origin?);
        let Draft { original, bytes, .. } = self.drafts.files.read_untracked().get(file).cloned()?;
        if let Err(error) = glue::settled(self.client().save(input, &path, original, bytes.clone())).await {
            self.tell(Tone::Bad, format!("`{file}` was not saved: {error}. Your edit is still here."));
            return None;
        }
        // The user may have typed on while the browser asked for permission.
        let typed = self.drafts.files.write().remove(file).map(|draft| draft.bytes);
        self.edit(file, Some(&bytes), typed);
        self.refresh();
        self.tell(Tone::Good, format!("Saved `{file}`"));
        Some(())
    }

    pub fn download(self, file: &str) {
        if let Some(draft) = self.drafts.files.write().get_mut(file) {
            glue::download(path::name(file), &draft.bytes);
            draft.is_kept = true;
        }
    }
}
