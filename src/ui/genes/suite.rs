//! The cases that a domain's Genes are ranked on, and the limits that they run under.

use dsh_whatif::gene::Limits;
use dsh_whatif::gene::desk::{CaseText, Command};
use leptos::prelude::*;

use super::shelf::{Pick, picker};
use super::{Desk, domain_title};
use crate::tone::counted;
use crate::widgets::{button, sentence};

/// Cases on one page.
const PAGE: usize = 100;

#[component]
pub fn Suite() -> impl IntoView {
    let desk = Desk::get();
    let (cases, domain) = (desk.part(|view| view.cases.clone()), desk.part(|view| view.focus.domain.clone()));
    // The place of the case that is being edited, which for a new one is past the last.
    let (edited, shown) = (RwSignal::new(None), RwSignal::new(PAGE));
    let case = move |(at, case): (usize, CaseText)| {
        let old = Some((at, case.clone()));
        if edited.get() == Some(at) {
            return form(old, edited);
        }
        let expected = match (case.expected, case.schema) {
            (expected, _) if !expected.is_empty() => view! { <code>{brief(expected)}</code> }.into_any(),
            (_, Some(schema)) => {
                view! { <span><span class="muted">"fits "</span><code>{brief(schema)}</code></span> }
                    .into_any()
            }
            _ => {
                view! { <span class="muted">"a decline if the input is malformed, else any valid output"</span> }.into_any()
            }
        };
        view! {
            <li class="case">
                <span class="muted">{at + 1}</span> <code>{brief(case.input)}</code> {expected}
                <span class="actions">
                    {button("small", "Edit", move || edited.set(Some(at)))}
                    {button("small", "Delete", move || desk.act(Command::SetCase { old: old.clone(), new: None }))}
                </span>
            </li>
        }
        .into_any()
    };
    view! {
        <section data-testid="suite">
            <div class="heading">
                <h2 class="title">{move || format!("{}: {}", domain_title(&domain.read()), counted(cases.read().len(), "case"))}</h2>
                {button("small", "Add a case", move || edited.set(Some(usize::MAX)))}
                {picker("Import…", "open-suite", Pick::Files)} {button("small", "Export", move || desk.act(Command::ExportSuite))}
            </div>
            {sentence("muted", "every Gene of this domain runs on these inputs. Include some that do not fit the input schema: a Gene must decline those, and not crash.")}
            <ol>
                {move || (edited.get() == Some(usize::MAX)).then(|| form(None, edited))}
                <li class="case muted"><span></span><span>"Input"</span><span>"Expected output"</span></li>
                {move || cases.read().iter().take(shown.get()).cloned().enumerate().map(case).collect_view()}
            </ol>
            {move || cases.read().get(shown.get()).map(|_| button("small", "Show more", move || *shown.write() += PAGE))}
        </section>
        <LimitFields />
    }
}

fn brief(text: String) -> String {
    text.char_indices().nth(160).map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

fn form(old: Option<(usize, CaseText)>, edited: RwSignal<Option<usize>>) -> AnyView {
    let desk = Desk::get();
    let blank = || CaseText { input: desk.input.get_untracked(), ..CaseText::default() };
    let case = old.clone().map_or_else(blank, |(_, case)| case);
    let (input, expected) = (RwSignal::new(case.input), RwSignal::new(case.expected));
    let save = move || {
        let new = Some(CaseText { input: input.get(), expected: expected.get(), schema: None });
        desk.act_then(Command::SetCase { old: old.clone(), new }, move |_| _ = edited.try_set(None));
    };
    view! {
        <li class="fix">
            <div class="fields">
                <label class="field">"Input" <textarea rows="4" spellcheck="false" bind:value=input></textarea></label>
                <label class="field">"Expected output, if any" <textarea rows="4" spellcheck="false" bind:value=expected></textarea></label>
            </div>
            <div class="actions">{button("primary", "Save the case", save)} {button("", "Cancel", move || edited.set(None))}</div>
        </li>
    }
    .into_any()
}

#[component]
fn LimitFields() -> impl IntoView {
    let desk = Desk::get();
    let limits = desk.part(|view| view.limits);
    let field = move |label: &'static str, get: fn(Limits) -> u64, set: fn(&mut Limits, u64)| {
        let change = move |event| match event_target_value(&event).trim().replace([',', '_', ' '], "").parse()
        {
            Ok(value) => {
                let mut limits = limits.get_untracked();
                set(&mut limits, value);
                desk.act(Command::SetLimits(limits));
            }
            Err(_) => desk.problems.set(vec![format!("{label} must be a whole number")]),
        };
        view! { <label class="field">{label} <input type="text" inputmode="numeric" prop:value=move || super::grouped(get(limits.get())) on:change=change /></label> }
    };
    view! {
        <section>
            <h2>"Limits on each run"</h2>
            <div class="fields limits">
                {field("Fuel", |it| it.fuel, |it, value| it.fuel = value)}
                {field("Memory in MiB", |it| it.memory_bytes >> 20, |it, value| it.memory_bytes = value.min(4096) << 20)}
                {field("Table elements", |it| it.table_elements, |it, value| it.table_elements = value)}
                {field("Time in ms", |it| it.timeout_ms.into(), |it, value| it.timeout_ms = value.try_into().unwrap_or(u32::MAX))}
            </div>
        </section>
    }
}
