//! The open file's name, and the ways to keep or drop an edit of it.

use dsh_whatif::workspace::Opened;
use dsh_whatif::yaml::editor_text;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::state::State;
use crate::widgets::button;

#[component]
pub fn Toolbar(opened: RwSignal<Option<Opened>>) -> impl IntoView {
    let state = State::get();
    let name =
        Memo::new(move |_| opened.read().as_ref().map(|opened| opened.name.clone()).unwrap_or_default());
    let is_edited = Memo::new(move |_| state.drafts.files.read().contains_key(&*name.read()));
    let is_locked = move || opened.read().as_ref().is_some_and(|opened| opened.locked.is_some());
    let can_save = move || {
        let origin = opened.read().as_ref().and_then(|opened| opened.origin.clone());
        origin.is_some_and(|(input, _)| state.client().can_save(input))
    };
    let save = move || {
        if let Some(opened) = opened.get() {
            spawn_local(async move { _ = state.save(opened).await });
        }
    };
    let copy = move || state.copy(&editor_text(&state.drafts.bytes(&name.get()).unwrap_or_default()));
    let discard = move || {
        let question = format!("Drop your unsaved changes to {}?", name.get());
        if window().confirm_with_message(&question).unwrap_or(false) {
            state.discard(&name.get());
        }
    };
    view! {
        <div class="bar">
            <code class="file-name" title=name><bdi>{name}</bdi></code>
            <Show when=is_locked><span class="muted">"read-only"</span></Show>
            <Show when=move || !state.drafts.applied.read().is_empty()>
                {button("small", "Undo fix", move || spawn_local(async move { _ = state.undo().await }))}
            </Show>
            <Show when=move || is_edited.get()>
                {move || can_save().then(|| button("small primary", "Save", save))}
                {button("small", "Download", move || state.download(&name.get()))}
                {button("small", "Copy", copy)}
                {button("small quiet", "Discard", discard)}
            </Show>
        </div>
    }
}
