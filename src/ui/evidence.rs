//! The Evidence view: what a real run showed, beside what the files predict.

use dsh_whatif::evidence::{Agreement, Comparison, EvidenceReport, Symptom};
use dsh_whatif::explain::listed;
use dsh_whatif::inspect::Outcome;
use leptos::prelude::*;

use crate::dialog::{Dialog, rule_link};
use crate::state::State;
use crate::tone::{Tone, counted};
use crate::widgets::{button, diff, place_link, prose, row_link, sentence, sign};

#[component]
pub fn Evidence() -> impl IntoView {
    let state = State::get();
    let all = state.part(|view| view.evidence.clone());
    let lacks_files = state.part(|view| view.lacks_files);
    let intro = || {
        view! {
            <p>"The other views predict from files. Add what a real run left behind, and see where the two differ:"</p>
            <ul class="bullets">
                <li>"the error that DSH printed, or a " <code>"logs/startup-….log"</code> " from your home"</li>
                <li>"the output of " <code>"dsh --dump-config"</code> " or " <code>"--dump-config-schema"</code></li>
                <li>"a running DSH’s answer to " <code>"pluginInventory/list"</code></li>
            </ul>
        }
    };
    view! {
        <div class="sheet-view" data-testid="evidence">
            {move || all.read().is_empty().then(intro)}
            {move || all.read().iter().map(|(name, report)| one(name, report, lacks_files.get())).collect_view()}
            {button("", "Paste evidence…", move || state.dialog.set(Some(Dialog::Paste)))}
        </div>
    }
}

/// What follows "DSH" in an observation.
pub fn observed_words(outcome: Outcome) -> Option<&'static str> {
    [Some("started"), Some("did not start"), None][outcome as usize]
}

fn one(name: &str, report: &EvidenceReport, lacks_files: bool) -> AnyView {
    let outcome = observed_words(report.outcome)
        .map(|words| view! { <span class="chip">{sign(report.outcome.into())} "DSH " {words}</span> });
    let (same, others): (Vec<_>, Vec<_>) =
        report.rows.iter().cloned().partition(|row| row.agreement == Agreement::Same);
    let agreeing = (!same.is_empty()).then(|| {
        let (summary, is_open) =
            (format!("{} as predicted", counted(same.len(), "row")), RwSignal::new(false));
        view! {
            <details on:toggle=move |_| is_open.set(true)>
                <summary>{summary}</summary>
                {move || is_open.get().then(|| table(&same))}
            </details>
        }
    });
    view! {
        <section>
            <div class="heading"><h2>{format!("The {}", report.kind)}</h2> <code class="muted">{name.to_owned()}</code> {outcome}</div>
            {report.note.as_ref().map(|note| sentence("help", &format!("{note}.")))}
            <ol>{report.causes.iter().map(|cause| symptom(cause, lacks_files)).collect_view()}</ol>
            {(!others.is_empty()).then(|| table(&others))}
            {agreeing}
        </section>
    }
    .into_any()
}

fn table(rows: &[Comparison]) -> AnyView {
    let row = |row: &Comparison| {
        let tone = [Tone::Warn, Tone::Note, Tone::Good][row.agreement as usize];
        let why = row.why.as_ref().map(|why| {
            let place = row.place.as_ref().map(|place| place_link(&place.file, place.line));
            view! { <tr class="why"><td colspan="3">{sentence("", why)} {place} {(!row.diff.is_empty()).then(|| diff(&row.diff))}</td></tr> }
        });
        view! { <tr><td>{sign(tone)} " " {row_link(&row.row)}</td> <td>{row.predicted.clone()}</td> <td>{prose(&row.observed)}</td></tr> {why} }
    };
    view! {
        <table>
            <thead><tr><th>"Row"</th> <th>"Predicted"</th> <th>"Observed"</th></tr></thead>
            <tbody>{rows.iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

/// One cause from a log. Where the files show it too, their line takes the place of the general advice.
pub fn symptom(cause: &Symptom, lacks_files: bool) -> AnyView {
    let named = cause.file.as_ref().map(|file| {
        let line = cause.line.map(|line| format!(":{line}")).unwrap_or_default();
        view! { <code>{format!("{file}{line}")}</code> }.into_any()
    });
    let place = cause.finding.as_ref().map(|finding| place_link(&finding.file, finding.line)).or(named);
    let rule = cause.finding.as_ref().map(|finding| &finding.rule).or(cause.rule.as_ref());
    let next = match &cause.finding {
        Some(finding) => format!("in the files: {}", finding.message),
        None => format!("next step: {}.", cause.help),
    };
    let open = (lacks_files && rule.is_none())
        .then(|| format!("naming the cause needs the files. The candidates are {}", listed(&cause.suspects)));
    view! {
        <li class="finding" data-testid="symptom">
            {sign(if cause.is_fatal { Tone::Bad } else { Tone::Warn })}
            <div>
                {sentence("", &cause.message)}
                <p class="about"><span class="edited">"observed"</span> {place} {rule.map(|rule| rule_link(rule))}</p>
                {sentence("help", &next)}
                {open.iter().chain(&cause.note).map(|note| sentence("muted", &format!("{note}."))).collect_view()}
            </div>
        </li>
    }
    .into_any()
}
