//! The Merge view: the tree after any layer, and for one row the cascade of each key.

mod cascade;
mod plugin;
mod stepper;
mod tree;
mod viewport;

use dsh_whatif::inspect::StepView;
use dsh_whatif::workspace::Query;
use leptos::prelude::*;

use crate::state::State;
use crate::tone::Tone;
use crate::widgets::sign;

#[component]
pub fn Merge() -> impl IntoView {
    let state = State::get();
    let is_stale = state.part(|view| view.is_stale);
    let tree = state.watch::<StepView>(move || Some(Query::Tree(state.selection.step.get())));
    view! {
        <div class="merge" class:stale=is_stale>
            <Show when=move || is_stale.get()>
                <p class="stale-note" data-testid="stale">
                    {sign(Tone::Warn)} "Stale: a file does not parse, so this is the last good result."
                </p>
            </Show>
            <stepper::Stepper />
            <tree::Tree tree />
            <div class="detail">
                <cascade::Cascade />
                <plugin::Plugin />
                <stepper::Diffs tree />
            </div>
        </div>
    }
}
