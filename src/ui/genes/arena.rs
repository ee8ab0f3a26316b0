//! A ranking: its table, its plot, each failed case, and the swap that it argues for.

use dsh_whatif::gene::desk::{Command, Failure, Place, Standings};
use leptos::prelude::*;

use super::{Desk, Pane, domain_title, fact, grouped, plot, slot};
use crate::glue;
use crate::tone::{Tone, counted, word};
use crate::widgets::{button, diff, sentence};

/// Failed cases that are shown for one Gene.
const SHOWN: usize = 50;

#[component]
pub fn Arena() -> impl IntoView {
    let desk = Desk::get();
    let (domain, basis) = (desk.part(|view| view.focus.domain.clone()), desk.part(|view| view.basis.clone()));
    let has_cases = desk.part(|view| !view.cases.is_empty());
    let shown = move || {
        match desk.standings.read().as_ref().filter(|(of, _)| *of == *domain.read()) {
        None if !has_cases.get() => view! {
            {sentence("muted", "this domain has no cases to rank its Genes on.")} {button("", "Add some", move || desk.pane.set(Pane::Suite))}
        }
        .into_any(),
        None => sentence("muted", "runs every Gene of this domain on the suite, and ranks them by cases passed and then by fuel."),
        Some((_, standings)) if standings.basis != *basis.read() => {
            view! { {fact(Tone::Warn, "the Genes, the suite or the limits have changed since this ranking.")} {ranking(standings)} }.into_any()
        }
        Some((_, standings)) => view! { {slot::offers(standings)} {ranking(standings)} }.into_any(),
    }
    };
    view! {
        <div class="heading">
            <h2 class="title">{move || domain_title(&domain.read())}</h2>
            <Show when=move || has_cases.get()>{button("primary", "Run the Arena", move || desk.act(Command::Rank))}</Show>
        </div>
        {shown}
    }
}

#[component]
pub fn Receipt() -> impl IntoView {
    let desk = Desk::get();
    let shown = |standings: &Standings| {
        let differences = standings.verification.as_ref().map_or(&[][..], |it| &it.differences);
        let verdict = match differences {
            [] => fact(Tone::Good, "verified: run again here, the receipt gives the same results."),
            _ => fact(Tone::Bad, "not verified. Below is what came out here."),
        };
        view! { {verdict} {differences.iter().map(|it| sentence("help", &format!("{it}."))).collect_view()} {ranking(standings)} }
    };
    view! {
        <div class="heading"><h2 class="title">"A receipt"</h2> {button("", "Close", move || desk.pane.set(Pane::Gene))}</div>
        {move || desk.receipt.read().as_ref().map(shown)}
    }
}

fn ranking(Standings { cases, places, unranked, receipt, .. }: &Standings) -> AnyView {
    let row = |(place, rank): (&Place, usize)| {
        view! {
            <tr>
                <td>{rank}</td><td class="code">{place.name.clone()}</td><td>{format!("{} of {cases}", place.passed)}</td>
                <td>{grouped(place.fuel)}</td><td>{format!("{:.3}", place.fitness)}</td><td class="muted">{format!("{:.1}", place.milliseconds)}</td>
            </tr>
        }
    };
    let failures = |place: &Place| {
        view! {
            <details open=place.passed != 0 data-testid="failures">
                <summary><code>{place.name.clone()}</code> {format!(" fails {}", counted(place.failures.len(), "case"))}</summary>
                {place.failures.iter().take(SHOWN).map(failure).collect_view()}
                {(place.failures.len() > SHOWN).then(|| sentence("muted", "the receipt lists the rest."))}
            </details>
        }
    };
    let receipt = receipt.clone();
    let notes = "ranked by cases passed, then by the fuel used on them. Time is never ranked. Fitness follows Rotifer’s formula, \
        from repeatable terms only, so it is not Rotifer’s number.";
    view! {
        <section class="standings">
            <div>
                <table data-testid="ranking">
                    <thead><tr><th>"#"</th><th>"Gene"</th><th>"Passed"</th><th>"Fuel"</th><th>"Fitness"</th><th>"ms"</th></tr></thead>
                    <tbody>{places.iter().zip(1..).map(row).collect_view()}</tbody>
                </table>
                {unranked.iter().map(|(name, reason)| fact(Tone::Off, &format!("`{name}` has no score: {reason}."))).collect_view()}
                {sentence("muted", notes)}
                {button("small", "Get the receipt", move || glue::download("receipt.json", receipt.as_bytes()))}
            </div>
            {plot::plot(places, *cases)}
        </section>
        <section>{places.iter().filter(|it| !it.failures.is_empty()).map(failures).collect_view()}</section>
    }
    .into_any()
}

fn failure(Failure { number, is_malformed, input, outcome, reason, diff: lines }: &Failure) -> AnyView {
    let malformed = if *is_malformed { ", malformed" } else { "" };
    let outcome = Some(word(outcome))
        .filter(|it| it != "ok" && it != "trap")
        .map(|it| format!("{it}: "))
        .unwrap_or_default();
    let legend = || view! { <span class="muted">"− expected, + given"</span> };
    view! {
        <div class="failure">
            {fact(Tone::Bad, &format!("case {number}{malformed}: {outcome}{reason}."))}
            <pre class="muted">{format!("input: {input}")}</pre>
            {(!lines.is_empty()).then(|| view! { {diff(lines)} {legend()} })}
        </div>
    }
    .into_any()
}
