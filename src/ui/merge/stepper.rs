//! Stepping through the layers, and what each one changed.

use dsh_whatif::compose::LayerId;
use dsh_whatif::inspect::{RowDiff, StepView};
use leptos::prelude::*;

use crate::layers::title;
use crate::state::State;
use crate::tone::{counted, word};
use crate::widgets::{diff, row_link};

#[component]
pub fn Stepper() -> impl IntoView {
    let state = State::get();
    let step = state.selection.step;
    let titles = state.part(|view| view.report.layers.iter().map(title).collect::<Vec<_>>());
    // The position after the last layer is the final tree.
    let end = move || titles.read().len();
    let position = move || step.get().map_or(end(), |layer| layer.0.min(end()));
    let go = move |to: usize| step.set((to < end()).then_some(LayerId(to)));
    let label = move || match titles.read().get(position()) {
        Some(title) => format!("After {title}"),
        None => "Final tree, all layers".into(),
    };
    view! {
        <div class="bar stepper">
            <button class="small" aria-label="Previous layer" disabled=move || position() == 0 on:click=move |_| go(position() - 1)>"◀"</button>
            <input
                type="range"
                aria-label="Layer"
                min="0"
                max=end
                prop:value=position
                on:input=move |event| go(event_target_value(&event).parse().unwrap_or(0))
            />
            <button class="small" aria-label="Next layer" disabled=move || position() == end() on:click=move |_| go(position() + 1)>"▶"</button>
            <b data-testid="step">{label}</b>
        </div>
    }
}

#[component]
pub fn Diffs(tree: RwSignal<Option<StepView>>) -> impl IntoView {
    /// A base bundle adds some hundred rows, whose diffs are drawn only when opened.
    const OPEN: usize = 8;
    let state = State::get();
    let diffs = Memo::new(move |_| tree.read().as_ref().map(|tree| tree.diffs.clone()).unwrap_or_default());
    let one = |found: RowDiff, starts_open: bool| {
        let is_open = RwSignal::new(starts_open);
        view! {
            <details open=starts_open on:toggle=move |_| is_open.set(true)>
                <summary>{row_link(&found.address)} " " <span class="muted">{word(found.change)}</span></summary>
                {move || is_open.get().then(|| diff(&found.lines))}
            </details>
        }
    };
    let heading = move || match diffs.read().len() {
        0 => "This layer changes nothing".into(),
        count => format!("This layer touches {}", counted(count, "row")),
    };
    view! {
        <Show when=move || state.selection.step.read().is_some()>
            <section class="diffs" data-testid="diffs">
                <h2>{heading}</h2>
                {move || {
                    let starts_open = diffs.read().len() <= OPEN;
                    diffs.get().into_iter().map(|found| one(found, starts_open)).collect_view()
                }}
            </section>
        </Show>
    }
}
