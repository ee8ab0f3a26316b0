//! The searchable list of rows.

use dsh_whatif::compose::{LayerId, LayerKind};
use dsh_whatif::inspect::{StepView, TreeRow};
use leptos::ev;
use leptos::prelude::*;

use super::viewport::Viewport;
use crate::layers::hue;
use crate::state::{State, json};
use crate::tone::word;
use crate::widgets::{sentence, sign};

#[component]
pub fn Tree(tree: RwSignal<Option<StepView>>) -> impl IntoView {
    let state = State::get();
    let selection = state.selection;
    let (search, only_mine) = (RwSignal::new(String::new()), RwSignal::new(false));
    let rows = Memo::new(move |_| tree.read().as_ref().map(|tree| tree.rows.clone()).unwrap_or_default());
    let kinds = state.part(|view| view.report.layers.iter().map(|layer| layer.kind).collect::<Vec<_>>());
    // A preset's rows are listed while the preset or one of them is selected.
    let preset = Memo::new(move |_| {
        selection.row.read().as_ref().and_then(|row| row.split('/').next()).map(|id| format!("{id}/"))
    });
    let found = Memo::new(move |_| {
        let (needle, kinds, preset) = (search.read().trim().to_lowercase(), kinds.read(), preset.read());
        let is_mine = |layer: &LayerId| {
            kinds.get(layer.0).is_some_and(|kind| kind.is_own() || *kind == LayerKind::Bundle)
        };
        let matches = |row: &TreeRow| {
            let texts = [Some(row.address.clone()), row.name.clone(), row.state.map(word)];
            texts.iter().flatten().any(|text| text.to_lowercase().contains(&needle))
        };
        let is_unfolded =
            |row: &TreeRow| !row.in_preset || preset.as_ref().is_some_and(|it| row.address.starts_with(it));
        let is_listed = |row: &&TreeRow| {
            (!only_mine.get() || row.layers.iter().any(is_mine))
                && if needle.is_empty() { is_unfolded(row) } else { matches(row) }
        };
        rows.read().iter().filter(is_listed).cloned().collect::<Vec<_>>()
    });
    let chosen = Selector::new(move || selection.row.get());
    let position = Memo::new(move |_| {
        found.read().iter().position(|row| Some(&row.address) == selection.row.read().as_ref())
    });
    let viewport = Viewport::new(Signal::derive(move || found.read().len()), position);
    let shown = move || viewport.range().zip(found.read()[viewport.range()].to_vec()).collect::<Vec<_>>();
    let on_key = move |event: ev::KeyboardEvent| {
        let (found, at) = (found.read(), position.get());
        let next = match event.key().as_str() {
            "ArrowDown" => at.map_or(0, |at| at + 1),
            "ArrowUp" => at.unwrap_or(0).saturating_sub(1),
            _ => return,
        };
        event.prevent_default();
        if let Some(row) = found.get(next) {
            selection.row.set(Some(row.address.clone()));
        }
    };
    let item = move |(at, row): (usize, TreeRow)| {
        let (chosen, own, address) = (chosen.clone(), Some(row.address.clone()), row.address.clone());
        view! {
            <li
                role="option"
                aria-posinset=at + 1
                aria-setsize=move || found.read().len()
                aria-selected=move || chosen.selected(&own).to_string()
                style=format!("--depth: {}", row.depth)
                title=row.state.map(word)
                on:click=move |_| selection.choose_row(&address)
            >
                {row.state.map(|state| sign(state.into()))}
                <code>{row.label}</code>
                <span class="module">{row.name.map(|name| name.trim_start_matches("@deepseek-ai/").to_owned())}</span>
                {row.is_observed.then(|| view! { <span class="edited">"observed"</span> })}
                {row.change.map(|change| view! { <span class="edited">{word(change)}</span> })}
                {row.layers.into_iter().map(|layer| view! { <span class="layer-dot" style=hue(layer)>{layer.0 + 1}</span> }).collect_view()}
            </li>
        }
    };
    view! {
        <div class="bar">
            <input type="search" placeholder="Search ids, modules, states" aria-label="Search rows" bind:value=search on:keydown=on_key />
            <label class="check"><input type="checkbox" bind:checked=only_mine />"Only mine"</label>
            <span class="muted count">{move || format!("{} of {}", found.read().len(), rows.read().len())}</span>
        </div>
        <ul
            class="tree"
            role="listbox"
            aria-label="Rows"
            tabindex="0"
            data-testid="tree"
            node_ref=viewport.list
            style=move || viewport.style()
            on:scroll=move |_| viewport.measure()
            on:keydown=on_key
        >
            <For each=shown key=json children=item />
            {move || (tree.read().is_some() && found.read().is_empty()).then(|| match rows.read().is_empty() {
                true => sentence("muted", "there are no rows yet. Mend the first problem above."),
                false => sentence("muted", "no row matches. Clear the search, or untick “Only mine”."),
            })}
        </ul>
    }
}
