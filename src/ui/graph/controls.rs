//! The bars above and below the drawing.

use std::time::Duration;

use dsh_whatif::compose::LayerId;
use dsh_whatif::graph::{Fold, Scope};
use dsh_whatif::inspect::RowState;
use leptos::prelude::*;

use super::Graphing;
use crate::glue;
use crate::layers::title;
use crate::state::State;
use crate::tone::word;
use crate::widgets::{button, choice};

pub fn scope(graphing: Graphing) -> AnyView {
    let Graphing { question, drawing, .. } = graphing;
    let (shown, has_problem) = (graphing.part(|it| Some(it.scope)), graphing.part(|it| it.has_problem));
    let option = move |(scope, label): (Scope, &'static str)| {
        view! {
            <button
                class="small"
                disabled=move || scope == Scope::Problem && !has_problem.get()
                aria-pressed=move || (shown.get() == Some(scope)).to_string()
                on:click=move |_| question.write().scope = Some(scope)
            >
                {label}
            </button>
        }
    };
    let export = move |label, name: &'static str, text: fn(&dsh_whatif::workspace::Drawing) -> &String| {
        button("small", label, move || {
            _ = drawing.read().as_ref().map(|it| glue::download(name, text(it).as_bytes()))
        })
    };
    view! {
        <div class="bar">
            <span class="segments">
                {[(Scope::Problem, "Problem"), (Scope::Near, "Selection"), (Scope::Whole, "Whole graph")].map(option)}
            </span>
            <input
                type="search"
                placeholder="Search"
                aria-label="Search rows and services"
                on:input=move |event| question.write().search = event_target_value(&event)
                prop:value=move || question.read().search.clone()
            />
            {export("SVG", "dsh-graph.svg", |it| &it.svg)}
            {export("Mermaid", "dsh-graph.mmd", |it| &it.mermaid)}
        </div>
    }
    .into_any()
}

pub fn filters(Graphing { question, .. }: Graphing) -> AnyView {
    const STATES: [RowState; 5] =
        [RowState::Active, RowState::Pending, RowState::Failed, RowState::Disabled, RowState::Unknown];
    let layers = State::get().part(|view| view.report.layers.iter().map(title).collect::<Vec<_>>());
    let layer = Memo::new(move |_| question.read().layer);
    let fold = Memo::new(move |_| question.read().fold);
    // Each option is a position in its list, or nothing for the first.
    let numbered = |first: &str, titles: Vec<String>| {
        let rest = titles.into_iter().enumerate().map(|(at, title)| (at.to_string(), title));
        [(String::new(), first.to_owned())].into_iter().chain(rest).collect()
    };
    // A filter or a fold is of little use on a handful of nodes.
    let change = move |set: fn(&mut dsh_whatif::graph::Question, Option<usize>)| {
        move |value: String| {
            let mut question = question.write();
            set(&mut question, value.parse().ok());
            question.scope = Some(Scope::Whole);
        }
    };
    let position = |at: Option<usize>| at.map(|at| at.to_string()).unwrap_or_default();
    view! {
        <div class="bar filters">
            {move || choice("Layer", numbered("All", layers.get()), &position(layer.get().map(|it| it.0)), change(|it, at| it.layer = at.map(LayerId)))}
            {choice("State", numbered("All", STATES.map(word).into()), "", change(|it, at| it.state = at.map(|at| STATES[at])))}
            {move || {
                let titles = vec!["By bundle".into(), "By group".into()];
                let set = change(|it, at| it.fold = at.map(|at| [Fold::Bundle, Fold::Group][at]));
                choice("Fold", numbered("No", titles), &position(fold.get().map(|it| it as usize)), set)
            }}
        </div>
    }
    .into_any()
}

/// Steps or plays through activation. The position after the last wave is the settled tree.
pub fn waves(graphing: Graphing) -> AnyView {
    let (question, end) = (graphing.question, graphing.part(|it| it.waves));
    let position = move || question.read().wave.map_or(end.get(), |wave| wave.min(end.get()));
    let go = move |to: u32| question.write().wave = (to < end.get_untracked()).then_some(to);
    let is_playing = RwSignal::new(false);
    let tick = move || {
        if is_playing.get_untracked() {
            go(untrack(position) + 1);
            is_playing.set(question.read_untracked().wave.is_some());
        }
    };
    if let Ok(timer) = set_interval_with_handle(tick, Duration::from_millis(800)) {
        on_cleanup(move || timer.clear());
    }
    let toggle = move |_| {
        if question.read().wave.is_none() {
            go(0);
        }
        is_playing.update(|is| *is = !*is);
    };
    let label = move || match position() == end.get() {
        true => format!("Settled after {} waves", end.get()),
        false => format!("Wave {} of {}", position() + 1, end.get()),
    };
    view! {
        <div class="bar stepper">
            <button class="small" on:click=toggle>{move || if is_playing.get() { "Pause" } else { "Play" }}</button>
            <button class="small" aria-label="Previous wave" disabled=move || position() == 0 on:click=move |_| go(position() - 1)>"◀"</button>
            <input
                type="range"
                aria-label="Wave"
                min="0"
                max=end
                prop:value=position
                on:input=move |event| go(event_target_value(&event).parse().unwrap_or(0))
            />
            <button class="small" aria-label="Next wave" disabled=move || position() == end.get() on:click=move |_| go(position() + 1)>"▶"</button>
            <b data-testid="wave">{label}</b>
        </div>
    }
    .into_any()
}
