//! The page: Leptos components around a worker that holds the workspace. No DSH rules here.

mod agents;
mod answer;
mod audit;
mod dialog;
mod drafts;
mod editor;
mod evidence;
mod examples;
mod genes;
mod glue;
mod graph;
mod header;
mod layers;
mod merge;
mod open;
mod selection;
mod start;
mod state;
mod timeline;
mod tone;
mod upgrade;
mod widgets;

use leptos::prelude::*;

use selection::Tab;
use state::State;

#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    mount_to_body(App);
}

#[component]
fn App() -> impl IntoView {
    let state = State::new();
    provide_context(state);
    let is_loaded = Memo::new(move |_| state.view.read().is_some());
    view! {
        <open::DropTarget />
        <Show when=move || !state.selection.is_genes.get() fallback=genes::Genes>
            <Show when=move || is_loaded.get() fallback=start::Start>
                <header::Header />
                <answer::Answer />
                <Workbench />
            </Show>
        </Show>
        <dialog::Dialogs />
        <widgets::Notices />
    }
}

#[component]
fn Workbench() -> impl IntoView {
    let selection = State::get().selection;
    let tab = Memo::new(move |_| selection.tab.get());
    let is_wide = RwSignal::new(false);
    // The graph fits itself to its room when that changes.
    let widen = move |_| {
        is_wide.update(|is| *is = !*is);
        request_animation_frame(|| {
            _ = web_sys::Event::new("resize").and_then(|it| window().dispatch_event(&it))
        });
    };
    let button = move |own: Tab| {
        view! {
            <button
                role="tab"
                data-testid=format!("tab-{}", own.name())
                aria-selected=move || (tab.get() == own).to_string()
                on:click=move |_| selection.navigate(|| selection.tab.set(own))
            >
                {own.title()}
            </button>
        }
    };
    view! {
        <main class="workbench" class:wide=is_wide data-tab=move || tab.get().name()>
            <layers::Layers />
            <editor::EditorPane />
            <section class="views" aria-label="Views">
                <div class="bar tabs">
                    <div role="tablist">{Tab::ALL.map(button)}</div>
                    <button class="quiet widen" on:click=widen>
                        {move || if is_wide.get() { "Show the editor" } else { "Widen" }}
                    </button>
                </div>
                {move || match tab.get() {
                    Tab::Merge => merge::Merge().into_any(),
                    Tab::Graph => graph::Graph().into_any(),
                    Tab::Agents => agents::Agents().into_any(),
                    Tab::Timeline => timeline::Timeline().into_any(),
                    Tab::Evidence => evidence::Evidence().into_any(),
                    Tab::Audit => audit::Audit().into_any(),
                    Tab::Upgrade => upgrade::Upgrade().into_any(),
                }}
            </section>
        </main>
    }
}
