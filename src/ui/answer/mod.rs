//! The banner: whether DSH starts, how many edits have no effect, and the root causes.

mod finding;

use dsh_whatif::explain::Severity;
use dsh_whatif::inspect::Outcome;
use dsh_whatif::workspace::{Basis, View};
use leptos::prelude::*;

use crate::dialog::Dialog;
use crate::state::State;
use crate::tone::{Tone, counted, outcome_words, word};
use crate::widgets::{button, sentence, sign};
pub use finding::finding;

/// More findings than this are not drawn: nobody reads that far before mending the first ones.
const SHOWN: usize = 100;

#[component]
pub fn Answer() -> impl IntoView {
    let state = State::get();
    let is_tall = RwSignal::new(false);
    let outcome = state.part(|view| Some(view.report.outcome));
    let dead_edits = state.part(|view| view.dead_edits);
    let states = state.part(|view| view.states.clone());
    let caveats = state.part(caveats);
    let findings = state.part(|view| view.report.findings.iter().take(SHOWN).cloned().collect::<Vec<_>>());
    let total = state.part(|view| view.report.findings.len());
    let problems =
        state.part(|view| view.report.findings.iter().filter(|it| it.severity != Severity::Note).count());
    let unusable = state.part(|view| {
        let refusal = |input: &dsh_whatif::workspace::InputView| {
            Some(format!("`{}` was not used: {}", input.name, input.role.as_ref().err()?))
        };
        view.setup.inputs.iter().filter_map(refusal).collect::<Vec<_>>()
    });
    let tone = move || Tone::from(outcome.get().unwrap_or(Outcome::Unknown));
    let headline = move || outcome.get().map(|outcome| format!("DSH {}", outcome_words(outcome)));
    let dead = move || match dead_edits.get() {
        0 => None,
        1 => Some("1 edit has no effect".into()),
        count => Some(format!("{count} edits have no effect")),
    };
    let count = |(state, count)| view! { <span class="chip">{sign(Tone::from(state))} {format!("{count} {}", word(state))}</span> };
    let refusal = |text: &String| view! { <li class="finding">{sign(Tone::Bad)} {sentence("", text)}</li> };
    view! {
        <section class=move || format!("answer {}", tone().class()) class:tall=is_tall data-testid="answer" aria-label="Answer">
            <div class="verdict">
                <h1 aria-live="polite">{move || sign(tone())} {headline}</h1>
                <p class="dead">{dead}</p>
                <p class="chips">{move || states.get().into_iter().map(count).collect_view()}</p>
                {move || caveats.read().iter().map(|text| sentence("muted", text)).collect_view()}
            </div>
            <div class="findings">
                <div class="heading">
                    <h2>{move || format!("{}, {}", counted(problems.get(), "problem"), counted(total.get() - problems.get(), "note"))}</h2>
                    <Show when=move || { problems.get() > 1 }>
                        {button("small", "Fix what needs no guess", move || state.dialog.set(Some(Dialog::Fix(dsh_whatif::fix::Ask::Safe))))}
                    </Show>
                    <Show when=move || { total.get() > 1 }>
                        <button class="quiet small taller" on:click=move |_| is_tall.update(|is| *is = !*is)>
                            {move || if is_tall.get() { "Collapse" } else { "Expand" }}
                        </button>
                    </Show>
                </div>
                <ol>
                    {move || unusable.read().iter().map(refusal).collect_view()}
                    {move || findings.read().iter().enumerate().map(|(at, it)| finding(it, Some(at))).collect_view()}
                    {move || match total.get() {
                        0 => Some(sentence("muted", "nothing to mend. Edit a layer below, and the answer follows as you type.")),
                        ..=SHOWN => None,
                        total => Some(sentence("muted", &format!("and {} more", total - SHOWN))),
                    }}
                </ol>
            </div>
        </section>
    }
}

/// What the answer hangs on, most pressing first.
fn caveats(view: &View) -> Vec<String> {
    let (report, version) = (&view.report, &view.setup.version);
    let unsettled =
        report.condition.iter().map(|condition| format!("it {condition}")).chain(report.doubt.clone());
    let guess = (version.basis == Basis::Guess)
        .then(|| format!("version {} is a guess: {}", version.value, version.evidence));
    let others = report.alternatives.iter().map(|other| {
        let problem = other.problem.as_ref().map(|problem| format!(": {problem}")).unwrap_or_default();
        format!("DSH {} {}{problem}", other.dsh, outcome_words(other.outcome))
    });
    unsettled.chain(guess).chain(others).chain(report.caveats.clone()).map(|text| text + ".").collect()
}
