//! Loading a scenario, and downloading the recorded one.

use dsh_whatif::timeline::Scenario;
use dsh_whatif::workspace::Query;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::glue;
use crate::state::State;
use crate::tone::Tone;
use crate::widgets::button;

#[component]
pub fn Files() -> impl IntoView {
    let (state, input) = (State::get(), NodeRef::<leptos::html::Input>::new());
    let chosen = move |_| {
        if let Some(file) = input.get().and_then(|input| glue::chosen(&input).iter().next()) {
            spawn_local(async move { _ = load(state, file.into()).await });
        }
    };
    let download = move |label, as_yaml| {
        button("small", label, move || spawn_local(async move { _ = save(state, as_yaml).await }))
    };
    view! {
        {button("small", "Load…", move || _ = input.get().map(|input| input.click()))}
        <input type="file" hidden accept=".json,.yml,.yaml" data-testid="open-scenario" node_ref=input on:change=chosen />
        {move || (!state.recording.steps.read().is_empty()).then(|| [download("Get JSON", false), download("Get YAML", true)])}
    }
}

async fn load(state: State, file: web_sys::File) -> Option<()> {
    // One byte past the limit is enough to be refused.
    let start = file.slice_with_f64_and_f64(0.0, dsh_whatif::limits::FILE_BYTES as f64 + 1.0).ok()?;
    let bytes = glue::settled(start.array_buffer()).await.map(|it| js_sys::Uint8Array::new(&it).to_vec());
    let read = match bytes {
        Ok(bytes) => state.ask::<Result<Scenario, String>>(&Query::Scenario(bytes)).await?,
        Err(error) => Err(error),
    };
    let scenario =
        read.map_err(|why| state.tell(Tone::Bad, format!("`{}` is no scenario: {why}", file.name()))).ok()?;
    let is_empty = state.recording.steps.read_untracked().is_empty();
    if is_empty || window().confirm_with_message("Replace the recorded steps?").unwrap_or(false) {
        state.set(|settings| settings.profile = scenario.profile.or(settings.profile.take()));
        state.recording.replace(scenario.steps);
    }
    Some(())
}

async fn save(state: State, as_yaml: bool) -> Option<()> {
    let (text, is_masked): (String, bool) =
        state.ask(&Query::Export(state.recording.steps.get_untracked(), as_yaml)).await?;
    glue::download(if as_yaml { "scenario.yml" } else { "scenario.json" }, text.as_bytes());
    if is_masked {
        state.tell(
            Tone::Note,
            "What may be secret is masked in the download. Tick “Show secrets” to keep it.",
        );
    }
    Some(())
}
