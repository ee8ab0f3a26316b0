//! The verdict of the cursor's line in full: the reason, the trail through the stages, and the way to a fix.

use dsh_whatif::explain::{Effect, Passage, Passing, Severity};
use dsh_whatif::fix::Ask;
use dsh_whatif::inspect::EditReport;
use dsh_whatif::workspace::Opened;
use leptos::prelude::*;

use crate::dialog::{Dialog, rule_link};
use crate::state::State;
use crate::tone::Tone;
use crate::widgets::{button, links, sentence, sign};

#[component]
pub fn Verdict(opened: RwSignal<Option<Opened>>) -> impl IntoView {
    let state = State::get();
    let verdict = state.part(|view| view.verdict.clone());
    let row = state.part(|view| view.verdict.as_ref().and_then(|verdict| verdict.row.clone()));
    leptos::prelude::Effect::new(move || {
        if let Some(row) = row.get() {
            state.selection.row.set(Some(row));
        }
    });
    let nothing = move || match &*opened.read() {
        Some(Opened { locked: Some(reason), .. }) => format!("this file cannot be edited: {reason}."),
        Some(Opened { bytes: None, .. }) => "this file does not exist yet. Type to try it out.".into(),
        _ => "put the cursor on an entry to see what becomes of it.".into(),
    };
    view! {
        <div class="line-verdict" data-testid="verdict">
            {move || verdict.get().map_or_else(|| sentence("muted", &nothing()), |verdict| details(state, &verdict))}
        </div>
    }
}

fn details(state: State, verdict: &EditReport) -> AnyView {
    let word = match verdict.verdict {
        _ if verdict.severity == Some(Severity::Error) => "Stops DSH",
        Effect::Effective => "In effect",
        Effect::NoEffect => "No effect",
        Effect::Unknown => "Unknown",
    };
    let is_amiss =
        verdict.verdict == Effect::NoEffect || verdict.severity.is_some_and(|it| it != Severity::Note);
    let ask = Ask::Line { file: verdict.file.clone(), line: verdict.line };
    let fix = is_amiss
        .then(|| button("small primary", "Fix…", move || state.dialog.set(Some(Dialog::Fix(ask.clone())))));
    view! {
        <div class="heading">
            <h2>{sign(Tone::of_verdict(verdict.verdict, verdict.severity))} {word}</h2>
            <span class="muted">{format!("line {} ", verdict.line)} {verdict.rule.as_deref().map(rule_link)}</span>
            {fix}
        </div>
        {verdict.message.as_ref().map(|message| sentence("", message))}
        {verdict.takes_hold.map(|when| sentence("muted", &format!("saved while DSH runs, it {}.", when.words(verdict.ends_agents))))}
        <p class="about">{links(&verdict.links)}</p>
        {verdict.help.as_ref().map(|help| sentence("help", help))}
        <ol class="trail" aria-label="Stages">{verdict.trail.iter().map(passage).collect_view()}</ol>
    }
    .into_any()
}

fn passage(&Passage { stage, result }: &Passage) -> AnyView {
    let (tone, words) = match result {
        Passing::Passed => (Tone::Good, stage.label().to_owned()),
        Passing::Stopped => (Tone::Bad, format!("stops before “{}”", stage.label())),
        Passing::Unknown => (Tone::Unknown, format!("{}?", stage.label())),
    };
    view! { <li class="chip" class:stop=result == Passing::Stopped>{sign(tone)} {words}</li> }.into_any()
}
