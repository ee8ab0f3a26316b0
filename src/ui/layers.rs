//! The left column: the layer stack in order, other files that matter, and what was opened.

use dsh_whatif::compose::{LayerId, LayerKind};
use dsh_whatif::files::path;
use dsh_whatif::inspect::{LayerReport, LayerState};
use dsh_whatif::workspace::{InputView, View};
use leptos::prelude::*;

use crate::dialog::Dialog;
use crate::open::Pickers;
use crate::state::State;
use crate::tone::{Tone, word};
use crate::widgets::{button, prose, sign};

/// Inline style that gives a layer the hue that it has everywhere.
pub fn hue(LayerId(layer): LayerId) -> String {
    format!("--hue: {}", (215 + layer * 137) % 360)
}

pub fn title(layer: &LayerReport) -> String {
    match layer.kind {
        LayerKind::Profile => "Profile patch".into(),
        LayerKind::Home => "Home patch".into(),
        LayerKind::Overlay => format!("--patch {}", path::name(&layer.name)),
        LayerKind::Launcher => "DSH’s launcher".into(),
        _ => layer.name.trim_start_matches("@deepseek-ai/").into(),
    }
}

#[component]
pub fn Layers() -> impl IntoView {
    let state = State::get();
    let layers = state.part(|view| view.report.layers.clone());
    let inputs = state.part(|view| view.setup.inputs.clone());
    let mentioned = state.part(mentioned_files);
    let others = Memo::new(move |_| {
        let mut files = mentioned.get();
        files.extend(state.drafts.files.read().keys().cloned());
        files.sort();
        files.dedup();
        files.retain(|file| {
            layers.read().iter().all(|layer| !layer.files.contains(file) && layer.name != *file)
        });
        files
    });
    view! {
        <nav class="layers" aria-label="Layers and files">
            <h2>"Layers " <span class="muted">"later ones win"</span></h2>
            <ol>{move || layers.get().into_iter().enumerate().map(|(at, it)| layer(state, LayerId(at), it)).collect_view()}</ol>
            <h2>"Other files"</h2>
            {move || others.get().into_iter().map(|file| file_button(state, file.clone(), file)).collect_view()}
            <h2>"Opened"</h2>
            <ul>{move || inputs.get().into_iter().map(|it| input(state, it)).collect_view()}</ul>
            <div class="actions">
                <Pickers class="" folder_label="Add a folder" files_label="Add files" />
                {button("", "Paste", move || state.dialog.set(Some(Dialog::Paste)))}
                {button("", "Read again", move || state.refresh())}
            </div>
        </nav>
    }
}

/// The profile's manifest, and every file that a finding is in.
fn mentioned_files(view: &View) -> Vec<String> {
    let manifest = format!("profiles/{}/package.json", view.setup.profile);
    view.report.findings.iter().map(|finding| finding.file.clone()).chain([manifest]).collect()
}

fn layer(state: State, id: LayerId, layer: LayerReport) -> impl IntoView {
    let trouble = match layer.state {
        LayerState::Applied | LayerState::Absent => None,
        LayerState::Skipped => Some(Tone::Warn),
        LayerState::Failed => Some(Tone::Bad),
        LayerState::NotLoaded => Some(Tone::Unknown),
    };
    let kind = match (layer.kind, layer.state) {
        (_, LayerState::Absent) => "no file yet",
        (LayerKind::Shipped, _) => "comes with DSH",
        (LayerKind::Bundle, _) => "bundle",
        (LayerKind::Dump, _) => "from the dump",
        _ => "",
    };
    let files = if layer.kind.is_own() { vec![layer.name.clone()] } else { layer.files.clone() };
    let inner = format!("{}/", layer.name);
    let file = |file: String| {
        let label = if layer.kind.is_own() {
            path::name(&file)
        } else {
            file.split_once(&inner).map_or(&*file, |it| it.1)
        };
        file_button(state, file.clone(), label.to_owned())
    };
    view! {
        <li style=hue(id) class:dim=layer.state != LayerState::Applied>
            <b>{title(&layer)}</b> " "
            {match trouble {
                Some(tone) => view! { <span class="chip">{sign(tone)} {word(layer.state)}</span> }.into_any(),
                None => view! { <span class="muted">{kind}</span> }.into_any(),
            }}
            {files.into_iter().map(file).collect_view()}
        </li>
    }
}

fn file_button(state: State, file: String, label: String) -> AnyView {
    let file = StoredValue::new(file);
    let is_open = move || state.selection.file.read().as_ref() == Some(&file.read_value());
    let is_edited = Memo::new(move |_| state.drafts.files.read().contains_key(&*file.read_value()));
    view! {
        <button
            class="file"
            title=file.get_value()
            aria-current=move || is_open().then_some("true")
            on:click=move |_| state.selection.go_to(&file.get_value(), 1)
        >
            {label}
            {move || is_edited.get().then(|| view! { <span class="edited">"edited"</span> })}
        </button>
    }
    .into_any()
}

fn input(state: State, InputView { id, name, role }: InputView) -> impl IntoView {
    view! {
        <li class="input">
            <span>
                <code>{name.clone()}</code> " "
                <span class="muted">{role.map_or_else(|_| "not used".into_any(), |role| prose(&role))}</span>
            </span>
            <button class="quiet" aria-label=format!("Close {name}") on:click=move |_| state.close(id)>"✕"</button>
        </li>
    }
}
