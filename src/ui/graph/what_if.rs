//! The selected row under the drawing: its paths, switching it off, swapping it, and what falls.

use dsh_whatif::graph::{Scope, Trace, WhatIf};
use dsh_whatif::inspect::{Consequences, RowState};
use leptos::ev;
use leptos::prelude::*;

use super::Graphing;
use crate::dialog::Dialog;
use crate::state::State;
use crate::tone::counted;
use crate::widgets::{button, changes, prose, sentence, sign, state_chip};

pub fn panel(graphing: Graphing) -> AnyView {
    let state = State::get();
    let Graphing { question, what_ifs, .. } = graphing;
    let focus = graphing.part(|it| it.focus.clone());
    let consequences = graphing.part(|it| it.consequences.clone());
    let trace = move |trace: Trace, label: &'static str| {
        let is_on = move || question.read().trace == Some(trace);
        let toggle = move |_| {
            let next = (!is_on()).then_some(trace);
            question.write().trace = next;
        };
        view! { <button class="small" aria-pressed=move || is_on().to_string() on:click=toggle>{label}</button> }
    };
    let selected = move || {
        let Some((name, is_row, now)) = focus.get() else {
            return sentence("muted", "click a row to trace it, or to see what falls without it.");
        };
        let why = match (now, is_row) {
            (RowState::Pending, true) => "Why is this pending?",
            (RowState::Pending, false) => "Why is this missing?",
            _ => "What does it need?",
        };
        view! {
            <div class="heading">
                <h2><code>{name.clone()}</code></h2>
                {is_row.then(|| state_chip(now))}
                {trace(Trace::Needs, why)}
                {trace(Trace::NeededBy, "What needs this?")}
            </div>
            {is_row.then(|| trials(graphing, name, now))}
        }
        .into_any()
    };
    let tried = move || {
        let words = |what_if: &WhatIf| match what_if {
            WhatIf::Switch { row, on } => format!("`{row}` were {}", if *on { "on" } else { "off" }),
            WhatIf::Swap { row, module } => format!("`{row}` were replaced by `{module}`"),
        };
        let wishes = move || what_ifs.read().iter().flat_map(WhatIf::wishes).collect();
        let result = consequences.get().filter(|_| !what_ifs.read().is_empty())?;
        let premise = format!("If {}", what_ifs.read().iter().map(words).collect::<Vec<_>>().join(" and "));
        Some(view! {
            <section class="tried" data-testid="what-if">
                <div class="heading">
                    <h2>{prose(&premise)}</h2>
                    {button("small primary", "Make it a patch", move || state.dialog.set(Some(Dialog::Grant(wishes()))))}
                    {button("small", "Reset", move || what_ifs.set(Vec::new()))}
                </div>
                {result.map_or_else(|error| sentence("help", &error), |found| falls(&found))}
            </section>
        })
    };
    // Once it is a patch, it is no longer a what-if.
    Effect::watch(move || state.drafts.replaced.track(), move |_, _, _| what_ifs.set(Vec::new()), false);
    view! { <div class="what-if">{selected} {tried}</div> }.into_any()
}

fn trials(graphing: Graphing, row: String, now: RowState) -> AnyView {
    let (row, module) = (StoredValue::new(row), RwSignal::new(String::new()));
    let replacements = graphing.part(|it| it.replacements.clone());
    let try_out = move |what_if: WhatIf| {
        let mut all = graphing.what_ifs.write();
        let count = all.len();
        all.retain(|earlier| earlier.row() != what_if.row());
        // Switching a row back just ends its what-if.
        if all.len() == count || matches!(what_if, WhatIf::Swap { .. }) {
            all.push(what_if);
        }
        graphing
            .question
            .update(|it| it.scope = it.scope.filter(|scope| *scope == Scope::Whole).or(Some(Scope::Problem)));
    };
    let on = now == RowState::Disabled;
    let swap = move |event: ev::SubmitEvent| {
        event.prevent_default();
        try_out(WhatIf::Swap { row: row.get_value(), module: module.read().trim().into() });
    };
    view! {
        <form class="heading" on:submit=swap>
            {button("small", if on { "Switch on" } else { "Switch off" }, move || try_out(WhatIf::Switch { row: row.get_value(), on }))}
            <input type="text" list="replacements" placeholder="another module, or ./my-plugin.js" aria-label="Module to swap in" bind:value=module />
            <datalist id="replacements">{move || replacements.get().into_iter().map(|name| view! { <option value=name></option> }).collect_view()}</datalist>
            <button class="small" disabled=move || module.read().trim().is_empty()>"Swap"</button>
        </form>
    }
    .into_any()
}

fn falls(found: &Consequences) -> AnyView {
    let summary =
        format!("DSH {}, with {} changed", found.outcome.words(), counted(found.changes.len(), "row"));
    view! {
        <p class="after">{sign(found.outcome.into())} {summary}</p>
        {changes(&found.changes)}
    }
    .into_any()
}
