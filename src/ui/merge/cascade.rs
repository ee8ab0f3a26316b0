//! One row's keys, as in a browser's Styles pane: the winner first, the losers struck through.

use dsh_whatif::inspect::{self, KeyCascade, Standing, Write};
use leptos::prelude::*;

use crate::dialog::Dialog;
use crate::layers::hue;
use crate::state::State;
use crate::tone::{Tone, word};
use crate::widgets::{button, place_link, sentence, sign, state_chip};

#[component]
pub fn Cascade() -> impl IntoView {
    let state = State::get();
    let cascade = state.part(|view| view.cascade.clone());
    let nothing = move || match (state.selection.row.get(), state.selection.step.get()) {
        (Some(row), _) => Some(sentence("muted", &format!("there is no row `{row}` at this point."))),
        (None, None) => Some(sentence("muted", "select a row to see where each of its values comes from.")),
        (None, Some(_)) => None,
    };
    move || cascade.get().map(|cascade| row(state, &cascade)).or_else(nothing)
}

fn row(state: State, cascade: &inspect::Cascade) -> AnyView {
    let set = |label: &str, key: &str, value: &str| {
        let dialog = Dialog::Set { row: cascade.row.clone(), key: key.into(), value: value.into() };
        button("small quiet", label, move || state.dialog.set(Some(dialog.clone())))
    };
    let key = |key: &KeyCascade| {
        let current = key.writes.first().map_or("", |write| &write.value);
        let lost = key.lost_to.as_ref().map(|place| {
            view! { <p class="lost">{sign(Tone::Warn)} <span>"Lost: " {place_link(&place.file, place.line)} " replaces the whole " <code>"config"</code></span></p> }
        });
        view! {
            <div class="key">
                <div class="heading"><code>{key.key.clone()}</code> {set("Change…", &key.key, current)}</div>
                {lost}
                {key.writes.iter().map(write).collect_view()}
            </div>
        }
    };
    let patched = (!cascade.patched_by.is_empty()).then(|| {
        sentence(
            "muted",
            &format!("the dump says that it was changed by `{}`.", cascade.patched_by.join("`, `")),
        )
    });
    view! {
        <section class="cascade" data-testid="cascade">
            <div class="heading">
                <h2><code>{cascade.row.clone()}</code></h2>
                {state_chip(cascade.state)}
                {set("Set a key…", "config.", "")}
            </div>
            <p class="about">
                <code>{cascade.name.clone()}</code>
                <span>"inserted at " {place_link(&cascade.inserted.file, cascade.inserted.line)}</span>
            </p>
            {patched}
            {cascade.keys.iter().map(key).collect_view()}
            {cascade.keys.is_empty().then(|| sentence("muted", "no layer sets a key on this row."))}
        </section>
    }
    .into_any()
}

fn write(write: &Write) -> AnyView {
    let value = write.value.clone();
    view! {
        <div class="write" style=hue(write.layer)>
            <span class="layer-dot">{write.layer.0 + 1}</span>
            <pre>{if write.standing == Standing::Wins { value.into_any() } else { view! { <s>{value}</s> }.into_any() }}</pre>
            <span class="origin">{word(write.standing)} " " {place_link(&write.location.file, write.location.line)}</span>
        </div>
    }
    .into_any()
}
