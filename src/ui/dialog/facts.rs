//! The form for what a plugin's code does not tell.

use dsh_whatif::js::StatedFacts;
use leptos::ev;
use leptos::prelude::*;

use crate::state::State;

pub fn facts(row: String) -> AnyView {
    let state = State::get();
    let now = state.settings.read_untracked().facts.get(&row).cloned().unwrap_or_default();
    let text = |names: Option<Vec<String>>| RwSignal::new(names.unwrap_or_default().join(", "));
    let (needs, provides) = (text(now.inject), text(now.provides));
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let names = |text: RwSignal<String>| {
            Some(
                text.read()
                    .split([',', '，', '、', ' '])
                    .filter(|name| !name.is_empty())
                    .map(str::to_owned)
                    .collect(),
            )
        };
        let facts = StatedFacts { inject: names(needs), provides: names(provides) };
        state.set(|settings| _ = settings.facts.insert(row.clone(), facts));
        state.dialog.set(None);
    };
    view! {
        <form on:submit=submit>
            <p class="muted">"Name the services, with commas between. An empty field means none. This replaces only what could not be read."</p>
            <label class="field">"It needs" <input type="text" spellcheck="false" placeholder="tools, llm" bind:value=needs /></label>
            <label class="field">"It provides" <input type="text" spellcheck="false" bind:value=provides /></label>
            <button class="primary">"Use these"</button>
        </form>
    }
    .into_any()
}
