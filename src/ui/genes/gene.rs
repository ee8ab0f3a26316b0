//! One Gene: a run on any input, and what it is made of.

use dsh_whatif::gene::desk::{CaseText, Command, Details, Trial};
use dsh_whatif::gene::{Item, Outcome};
use leptos::prelude::*;

use super::shelf::{Pick, picker};
use super::{Desk, Pane, fact, grouped, wat};
use crate::tone::{Tone, word};
use crate::widgets::{button, choice, sentence};

#[component]
pub fn Gene() -> impl IntoView {
    let desk = Desk::get();
    let gene = desk.part(|view| view.gene.clone());
    let domains = desk.part(|view| {
        let others = view.domains.iter().map(|it| it.name.clone()).filter(|it| !it.is_empty());
        others.filter(|_| view.focus.domain.is_empty()).collect::<Vec<_>>()
    });
    let join = move || {
        let all = [String::new()].into_iter().chain(domains.get()).map(|it| (it.clone(), it));
        (!domains.read().is_empty())
            .then(|| choice("Compete in", all.collect(), "", move |it| desk.act(Command::Join(it))))
    };
    let shown = move |Details { name, description, anatomy, schemas, wat, .. }: Details| {
        let draft = wat.map(|text| wat::Draft { name: name.clone(), text });
        let edit = |draft: wat::Draft| {
            button("small", "Edit the WAT", move || {
                desk.draft.set(draft.clone());
                desk.pane.set(Pane::Wat);
            })
        };
        let abilities = match &anatomy.abilities[..] {
            [] => "it can only compute".to_owned(),
            some => format!("besides computing, it can {}", some.join("; ")),
        };
        view! {
            <section>
                <div class="heading">
                    <h2 class="title">{name}</h2> {join} {draft.map(edit)}
                    {picker("New build…", "open-build", Pick::Build)} {button("small", "Remove", move || desk.act(Command::Remove))}
                </div>
                <p class="muted">{description}</p>
                {match &anatomy.refusal {
                    Some(reason) => fact(Tone::Bad, &format!("cannot run here: {reason}.")),
                    None => fact(Tone::Note, &format!("{abilities}. It has no network, no files and no part of this page.")),
                }}
                {anatomy.warnings.iter().map(|it| fact(Tone::Warn, &format!("{it}."))).collect_view()}
            </section>
            {anatomy.refusal.is_none().then(Runner)}
            <section data-testid="anatomy">
                <h2>"What it is made of"</h2>
                {items(anatomy.facts)}
                {[("Imports", anatomy.imports), ("Exports", anatomy.exports), ("Sections", anatomy.sections), ("Schemas", schemas)]
                    .map(|(title, all)| view! { <details><summary>{format!("{title}: {}", all.len())}</summary>{items(all)}</details> })}
            </section>
        }
    };
    move || gene.get().map(shown)
}

fn items(all: Vec<Item>) -> AnyView {
    let item = |(name, text): Item| view! { <dt>{name}</dt><dd><pre>{text}</pre></dd> };
    view! { <dl class="items">{all.into_iter().map(item).collect_view()}</dl> }.into_any()
}

#[component]
fn Runner() -> impl IntoView {
    let desk = Desk::get();
    let run = move || desk.act(Command::Run(desk.input.get_untracked()));
    let shown = move |Trial { input, run, output, declines, milliseconds }: Trial| {
        let (tone, summary) = match (run.outcome, declines) {
            (Outcome::Ok, false) => (Tone::Good, "ok".to_owned()),
            (Outcome::Ok, true) => (Tone::Warn, "it declines this input".to_owned()),
            (outcome, _) => (Tone::Bad, format!("{}: {}", word(outcome), run.reason.unwrap_or_default())),
        };
        let cost = run.fuel.map(|fuel| format!(", for {} fuel in {milliseconds:.1} ms", grouped(fuel)));
        let expected = output.clone().filter(|_| !declines).unwrap_or_default();
        let keep = move || {
            let new = Some(CaseText { input: input.clone(), expected: expected.clone(), schema: None });
            desk.act_then(Command::SetCase { old: None, new }, move |_| desk.pane.set(Pane::Suite));
        };
        let logs: Vec<_> = run.logs.into_iter().map(|line| (line.level, line.text)).collect();
        view! {
            {fact(tone, &format!("{summary}{}.", cost.unwrap_or_default()))}
            {run.warnings.iter().map(|it| fact(Tone::Warn, &format!("{it}."))).collect_view()}
            {output.map(|output| view! { <pre class="output" tabindex="0">{shortened(output)}</pre> {button("small", "Add to the suite", keep)} })}
            {(!logs.is_empty()).then(|| items(logs))}
        }
        .into_any()
    };
    view! {
        <section class="fields">
            <div class="field">
                <label for="gene-input">"Input"</label>
                <textarea id="gene-input" rows="8" spellcheck="false" bind:value=desk.input></textarea>
                <div class="actions">{button("primary", "Run", run)}</div>
            </div>
            <div class="field result" data-testid="gene-result">
                <span>"Output"</span>
                {move || desk.trial.get().map_or_else(|| sentence("muted", "not run yet."), shown)}
            </div>
        </section>
    }
}

/// Laying out megabytes of text would hold the page up.
fn shortened(text: String) -> String {
    const SHOWN: usize = 100_000;
    match text.len() > SHOWN {
        true => format!("{}\n… and more", &text[..text.floor_char_boundary(SHOWN)]),
        false => text,
    }
}
