//! Proved fixes to approve, each with its diff and what DSH does afterwards.

use dsh_whatif::explain::Grade;
use dsh_whatif::fix::{Ask, Fix, Plan, Step, Wish};
use dsh_whatif::workspace::Query;
use leptos::prelude::*;

use crate::answer::finding;
use crate::state::State;
use crate::widgets::{button, diff, prose, sentence, sign};

pub fn plan(ask: Ask) -> AnyView {
    let state = State::get();
    let is_batch = ask == Ask::Safe;
    let plan = state.watch::<Plan>(move || Some(Query::Fix(ask.clone())));
    let step = move |Step { text, command }: Step| {
        let command = command.map(|command| {
            view! { <div class="heading"><pre>{command.clone()}</pre> {button("small", "Copy", move || state.copy(&command))}</div> }
        });
        view! { <section class="fix"><h2>"What to do"</h2> {sentence("", &text)} {command}</section> }
    };
    let shown = move |plan: Plan| {
        let nothing = match is_batch {
            true => "each of these needs a decision of yours. Use “Fix…” beside it.",
            false => "no edit of your files is known to change this.",
        };
        let is_empty = plan.fixes.is_empty() && plan.steps.is_empty();
        let rejected = plan
            .rejected
            .iter()
            .map(|it| sentence("muted", &format!("tried and dropped: {} ({}).", it.title, it.why)));
        view! {
            <ol>{plan.problems.iter().take(if is_batch { 0 } else { 3 }).map(|it| finding(it, None)).collect_view()}</ol>
            {plan.fixes.iter().cloned().map(|it| fix(state, it)).collect_view()}
            {plan.steps.iter().cloned().map(step).collect_view()}
            {is_empty.then(|| sentence("", nothing))}
            {rejected.collect_view()}
        }
        .into_any()
    };
    (move || plan.get().map_or_else(|| sentence("muted", "trying fixes…"), shown)).into_any()
}

/// A form for one key's value, and under it the patch that gives it.
pub fn set(row: String, key: String, value: String) -> AnyView {
    let (key, value) = (RwSignal::new(key), RwSignal::new(value));
    // A masked secret must never be written back as if it were the value.
    if value.read_untracked().contains(dsh_whatif::secrets::MASK) {
        value.set(String::new());
    }
    let wishes = move || {
        let is_filled = !key.read().ends_with('.') && !value.read().trim().is_empty();
        is_filled
            .then(|| vec![Wish::Set { target: format!("{row}.{}", key.read().trim()), value: value.get() }])
    };
    view! {
        <label class="field">"Key" <input type="text" spellcheck="false" bind:value=key /></label>
        <label class="field">"The value that you want, as YAML" <textarea rows="2" spellcheck="false" autofocus bind:value=value></textarea></label>
        {grant(wishes)}
    }
    .into_any()
}

pub fn grant(wishes: impl Fn() -> Option<Vec<Wish>> + Send + Sync + 'static) -> AnyView {
    let state = State::get();
    let wishes = Memo::new(move |_| wishes());
    let answer = state.watch::<Result<Option<Fix>, String>>(move || wishes.get().map(Query::Grant));
    (move || {
        Some(match wishes.get().and(answer.get())? {
            Ok(Some(found)) => fix(state, found),
            Ok(None) => sentence("muted", "that is how it is already."),
            Err(error) => sentence("help", &error),
        })
    })
    .into_any()
}

fn fix(state: State, fix: Fix) -> AnyView {
    let grade = match fix.grade {
        Grade::Safe => "needs no guess",
        Grade::Guess => "what you probably meant",
        Grade::Choice => "your choice",
    };
    let title = |(at, made): (usize, &dsh_whatif::fix::Move)| match at {
        0 => view! { <h2 class="sentence">{prose(&made.title)}</h2> }.into_any(),
        _ => sentence("", &format!("then {}", made.title)),
    };
    let titles = fix.moves.iter().enumerate().map(title).collect_view();
    let changes = fix
        .changes
        .iter()
        .map(|change| view! { <code class="muted">{change.file.clone()}</code> {diff(&change.diff)} });
    let changes = changes.collect_view();
    let profiles = |words: &str, names: &[String]| {
        (!names.is_empty()).then(|| sentence("muted", &format!("{words} `{}`.", names.join("`, `"))))
    };
    let others =
        [profiles("also checked on", &fix.proved_on), profiles("it changes the rows of", &fix.also_changes)];
    let remaining = fix.remaining.iter().take(5).map(|left| finding(&left.finding, None)).collect_view();
    let after = format!(
        "Afterwards DSH {}{}",
        fix.outcome.words(),
        if fix.remaining.is_empty() { "" } else { ", with:" }
    );
    let tone = fix.outcome.into();
    let apply = move || {
        state.apply(fix.clone());
        state.dialog.set(None);
    };
    view! {
        <section class="fix" data-testid="fix">
            <div class="heading"><div>{titles}</div> <span class="chip">{grade}</span> {button("primary", "Apply", apply)}</div>
            {changes}
            <p class="after">{sign(tone)} {after}</p>
            <ol>{remaining}</ol>
            {others}
        </section>
    }
    .into_any()
}
