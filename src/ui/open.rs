//! The ways in: drop anywhere, pick, paste.

use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::{ev, html};

use crate::glue;
use crate::state::State;
use crate::tone::Tone;

fn open_when_picked(state: State, picked: js_sys::Promise) {
    spawn_local(async move {
        match glue::settled(picked).await {
            Ok(all) => state.open(js_sys::Array::from(&all)),
            Err(error) => state.tell(Tone::Bad, format!("Could not open it: {error}")),
        }
    });
}

/// Makes the whole window take a drop.
#[component]
pub fn DropTarget() -> impl IntoView {
    let (state, is_over) = (State::get(), RwSignal::new(false));
    let files =
        |event: &ev::DragEvent| event.data_transfer().filter(|it| it.types().includes(&"Files".into(), 0));
    window_event_listener(ev::dragover, move |event| {
        if files(&event).is_some() {
            event.prevent_default();
            is_over.set(true);
        }
    });
    window_event_listener(ev::drop, move |event| {
        is_over.set(false);
        if let Some(transfer) = files(&event) {
            event.prevent_default();
            open_when_picked(state, glue::dropped(&transfer));
        }
    });
    view! {
        <div class="drop-cover" hidden=move || !is_over.get() on:dragleave=move |_| is_over.set(false)>
            "Drop to open. Nothing is uploaded."
        </div>
    }
}

/// A button for a folder and one for files.
#[component]
pub fn Pickers(folder_label: &'static str, files_label: &'static str, class: &'static str) -> impl IntoView {
    let state = State::get();
    let (folder, files) = (NodeRef::<html::Input>::new(), NodeRef::<html::Input>::new());
    let on_chosen = move |event: ev::Event| state.open(glue::chosen(&event_target(&event)));
    let pick_folder = move |_| {
        if let Some(input) = folder.get() {
            open_when_picked(state, glue::pick_folder(&input));
        }
    };
    folder.on_load(|input| input.set_webkitdirectory(true));
    view! {
        <button class=class on:click=pick_folder>{folder_label}</button>
        <button on:click=move |_| _ = files.get().map(|input| input.click())>{files_label}</button>
        <input type="file" hidden data-testid="open-folder" node_ref=folder on:change=on_chosen />
        <input type="file" hidden multiple data-testid="open-files" node_ref=files on:change=on_chosen />
    }
}

#[component]
pub fn PasteBox() -> impl IntoView {
    let (state, text) = (State::get(), RwSignal::new(String::new()));
    let inspect = move |event: ev::SubmitEvent| {
        event.prevent_default();
        state.open([text.get().into()]);
        state.dialog.set(None);
    };
    view! {
        <form class="paste" on:submit=inspect>
            <textarea
                data-testid="paste"
                aria-label="Text to inspect"
                spellcheck="false"
                placeholder="A cordis.patch.yml, a package.json, an error that DSH printed, or the output of dsh --dump-config"
                bind:value=text
            ></textarea>
            <button class="primary" disabled=move || text.read().trim().is_empty()>"Inspect"</button>
        </form>
    }
}
