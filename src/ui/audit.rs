//! The Audit view: what one bundle does to the profile, before or after it is installed.

use dsh_whatif::audit::{self, Statement, Trial};
use dsh_whatif::compose::LayerKind;
use dsh_whatif::inspect::RowReport;
use dsh_whatif::workspace::Query;
use leptos::prelude::*;

use crate::answer::finding;
use crate::dialog::Dialog;
use crate::state::State;
use crate::tone::Tone;
use crate::widgets::{button, changes, choice, place_link, prose, row_link, sentence, sign, state_chip};

#[component]
pub fn Audit() -> impl IntoView {
    let state = State::get();
    let bundles = state.part(|view| {
        let layers = view.report.layers.iter().filter(|layer| layer.kind == LayerKind::Bundle);
        layers.map(|layer| layer.name.clone()).collect::<Vec<_>>()
    });
    let picked = RwSignal::new(String::new());
    // A bundle that was just dropped is listed last.
    let chosen = Memo::new(move |_| {
        let all = bundles.read();
        all.iter().find(|name| **name == *picked.read()).or(all.last()).cloned()
    });
    let answer = state.watch::<Result<audit::Audit, String>>(move || chosen.get().map(Query::Audit));
    let picker = move || match chosen.get() {
        Some(name) => {
            let options = bundles.read().iter().map(|name| (name.clone(), name.clone())).collect();
            choice("Bundle", options, &name, move |name| picked.set(name))
        }
        None => sentence(
            "",
            "drop a bundle’s folder or its `.tgz` anywhere on this page, to see what it would do before you install \
             it. None of its code is run.",
        ),
    };
    let shown = move || {
        let answer = chosen.get().and(answer.get())?;
        Some(answer.map_or_else(|error| sentence("help", &error), |audit| facts(state, &audit)))
    };
    view! { <div class="sheet-view" data-testid="audit">{picker} {shown}</div> }
}

fn facts(state: State, audit: &audit::Audit) -> AnyView {
    let statement = |it: Statement| {
        let place = it.place.map(|place| place_link(&place.file, place.line));
        view! { <li class="fact" class:stands-out=it.stands_out>{it.stands_out.then(|| sign(Tone::Warn))} <div>{sentence("", &it.text)} {place}</div></li> }
    };
    let section = |(title, all): (&'static str, Vec<Statement>)| {
        view! { <section><h2>{title}</h2> <ul>{all.into_iter().map(statement).collect_view()}</ul></section> }
    };
    let paste = (audit.servers.iter().any(|server| server.bytes.is_none()))
        .then(|| button("", "Paste a tools/list…", move || state.dialog.set(Some(Dialog::Paste))));
    view! {
        {audit.trials.iter().map(trial).collect_view()}
        <ol>{audit.findings.iter().map(|it| finding(it, None)).collect_view()}</ol>
        {audit.sections().into_iter().map(section).collect_view()}
        {paste}
        {audit.caveats.iter().map(|caveat| sentence("muted", &format!("{caveat}."))).collect_view()}
    }
    .into_any()
}

fn trial(trial: &Trial) -> AnyView {
    let row = |row: &RowReport| {
        let doubt = row.doubt.as_ref().map(|doubt| view! { <span class="muted">{prose(doubt)}</span> });
        view! { <li class="about">{row.id.as_deref().map(row_link)} {state_chip(row.state)} {doubt}</li> }
    };
    let tone = if trial.loads == Some(false) { Tone::Bad } else { trial.outcome.into() };
    view! {
        <section>
            <h2 class="summary">{sign(tone)} <span>{prose(&trial.summary())}</span></h2>
            <ul>{trial.rows.iter().map(row).collect_view()}</ul>
            {changes(&trial.changes)}
            <ol>{trial.findings.iter().map(|it| finding(it, None)).collect_view()}</ol>
        </section>
    }
    .into_any()
}
