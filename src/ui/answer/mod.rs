//! The banner: whether DSH starts, how many edits have no effect, and the root causes.

mod finding;

use dsh_whatif::explain::Severity;
use dsh_whatif::inspect::Outcome;
use dsh_whatif::workspace::{Basis, View};
use leptos::prelude::*;

use crate::dialog::Dialog;
use crate::evidence::{observed_words, symptom};
use crate::state::State;
use crate::tone::{Tone, counted, word};
use crate::widgets::{button, sentence, sign};
pub use finding::finding;

/// More findings than this are not drawn: nobody reads that far before mending the first ones.
const SHOWN: usize = 100;

#[component]
pub fn Answer() -> impl IntoView {
    let state = State::get();
    let is_tall = RwSignal::new(false);
    let headline = state.part(|view| Some(headline(view)));
    let lacks_files = state.part(|view| view.lacks_files);
    // What the files show too is told once, as their finding.
    let symptoms = state.part(|view| {
        let all = view.evidence.iter().flat_map(|(_, evidence)| &evidence.causes);
        all.filter(|cause| cause.finding.is_none()).take(SHOWN).cloned().collect::<Vec<_>>()
    });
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
    let tone = move || headline.read().as_ref().map_or(Tone::Unknown, |(tone, _)| *tone);
    let headline = move || headline.get().map(|(_, words)| words);
    let counts = move || match lacks_files.get() {
        true => format!("{} in your log", counted(symptoms.read().len(), "cause")),
        false => format!(
            "{}, {}",
            counted(problems.get(), "problem"),
            counted(total.get() - problems.get(), "note")
        ),
    };
    let dead = move || match dead_edits.get() {
        0 => None,
        1 => Some("1 edit has no effect".into()),
        count => Some(format!("{count} edits have no effect")),
    };
    let count = |(state, count)| view! { <span class="chip">{sign(Tone::from(state))} {format!("{count} {}", word(state))}</span> };
    let refusal = |text: &String| view! { <li class="finding">{sign(Tone::Bad)} {sentence("", text)}</li> };
    view! {
        <section class=move || format!("answer {}", tone().class()) class:tall=move || is_tall.get() != lacks_files.get() data-testid="answer" aria-label="Answer">
            <div class="verdict">
                <h1 aria-live="polite">{move || sign(tone())} {headline}</h1>
                <p class="dead">{dead}</p>
                <p class="chips">{move || states.get().into_iter().map(count).collect_view()}</p>
                {move || caveats.read().iter().map(|text| sentence("muted", text)).collect_view()}
            </div>
            <div class="findings">
                <div class="heading">
                    <h2>{counts}</h2>
                    <Show when=move || { problems.get() > 1 }>
                        {button("small", "Fix what needs no guess", move || state.dialog.set(Some(Dialog::Fix(dsh_whatif::fix::Ask::Safe))))}
                    </Show>
                    <Show when=move || { total.get() + symptoms.read().len() > 1 }>
                        <button class="quiet small taller" on:click=move |_| is_tall.update(|is| *is = !*is)>
                            {move || if is_tall.get() != lacks_files.get() { "Collapse" } else { "Expand" }}
                        </button>
                    </Show>
                </div>
                <ol>
                    {move || unusable.read().iter().map(refusal).collect_view()}
                    {move || findings.read().iter().enumerate().map(|(at, it)| finding(it, Some(at))).collect_view()}
                    {move || symptoms.read().iter().map(|it| symptom(it, lacks_files.get())).collect_view()}
                    {move || match total.get() {
                        0 if lacks_files.get() || !symptoms.read().is_empty() => None,
                        0 => Some(sentence("muted", "nothing to mend. Edit a layer below, and the answer follows as you type.")),
                        total if total <= SHOWN => None,
                        total => Some(sentence("muted", &format!("and {} more", total - SHOWN))),
                    }}
                </ol>
            </div>
        </section>
    }
}

/// How the last run ended, by the last piece of evidence that says so.
fn observed(view: &View) -> Outcome {
    let outcomes = view.evidence.iter().rev().map(|(_, evidence)| evidence.outcome);
    outcomes.into_iter().find(|outcome| *outcome != Outcome::Unknown).unwrap_or(Outcome::Unknown)
}

fn headline(view: &View) -> (Tone, String) {
    match (view.lacks_files, observed(view)) {
        (false, _) => (view.report.outcome.into(), format!("DSH {}", view.report.outcome.words())),
        (true, Outcome::Started) => (Tone::Warn, "DSH started, with faults".into()),
        (true, Outcome::Failed) => (Tone::Bad, "DSH did not start".into()),
        (true, Outcome::Unknown) => (Tone::Unknown, "The log does not say whether DSH started".into()),
    }
}

/// What the answer hangs on, most pressing first.
fn caveats(view: &View) -> Vec<String> {
    if view.lacks_files {
        let unknown =
            view.evidence.iter().filter_map(|(_, evidence)| Some(format!("{}.", evidence.note.as_ref()?)));
        let next = "this is from your log alone. Drop your DSH home on the page for the line and a fix: until then, \
                    a stock profile is shown below.";
        return unknown.chain([next.into()]).collect();
    }
    let seen = observed_words(observed(view))
        .map(|words| format!("this is predicted from the files. In your run, DSH {words}"));
    let (report, version) = (&view.report, &view.setup.version);
    let unsettled =
        report.condition.iter().map(|condition| format!("it {condition}")).chain(report.doubt.clone());
    let guess = (version.basis == Basis::Guess)
        .then(|| format!("version {} is a guess: {}", version.value, version.evidence));
    let others = report.alternatives.iter().map(|other| {
        let problem = other.problem.as_ref().map(|problem| format!(": {problem}")).unwrap_or_default();
        format!("DSH {} {}{problem}", other.dsh, other.outcome.words())
    });
    seen.into_iter()
        .chain(unsettled)
        .chain(guess)
        .chain(others)
        .chain(report.caveats.clone())
        .map(|text| text + ".")
        .collect()
}
