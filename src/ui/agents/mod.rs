//! The Agents view: who sees what, and why.

mod matrix;
mod scopes;

use dsh_whatif::agents::Agents as Report;
use dsh_whatif::inspect::Outcome;
use dsh_whatif::workspace::Query;
use leptos::prelude::*;

use crate::answer::finding;
use crate::state::State;
use crate::widgets::{button, sentence};

#[component]
pub fn Agents() -> impl IntoView {
    let state = State::get();
    let answer = state.watch::<Report>(|| Some(Query::Agents));
    let report = Memo::new(move |_| answer.get());
    let of = move |show: fn(&Report) -> AnyView| move || report.read().as_ref().map(show);
    let servers =
        Memo::new(move |_| report.read().as_ref().map(|it| it.unlisted_servers.clone()).unwrap_or_default());
    view! {
        <div class="sheet-view" data-testid="agents">
            {of(halt)}
            <matrix::Matrix report />
            {move || servers.get().into_iter().map(tools_list).collect_view()}
            {of(findings)}
            {of(scopes::tree)}
        </div>
    }
}

fn findings(report: &Report) -> AnyView {
    let all = State::get().view.read_untracked();
    let position = |own| all.as_ref()?.report.findings.iter().position(|it| it == own);
    let list = report.findings.iter().map(|it| finding(it, position(it))).collect_view();
    (!report.findings.is_empty())
        .then(|| view! { <section><h2>"Findings about agents"</h2> <ol>{list}</ol></section> })
        .into_any()
}

fn halt(report: &Report) -> AnyView {
    let words = "DSH does not start, so no agent runs. This is what would be there.";
    (report.outcome == Outcome::Failed).then(|| sentence("help", words)).into_any()
}

/// Where the user pastes what only a running MCP server can say.
fn tools_list(server: String) -> AnyView {
    let (state, text) = (State::get(), RwSignal::new(String::new()));
    let (given, own) = (server.clone(), server.clone());
    let is_refused = Memo::new(move |_| state.settings.read().tool_lists.contains_key(&given));
    let apply =
        move || state.set(|settings| _ = settings.tool_lists.insert(own.clone(), text.get_untracked()));
    view! {
        <details class="tools-list" open=is_refused>
            <summary>"The tools of the MCP server " <code>{server}</code> " are unknown. Paste its answer to " <code>"tools/list"</code></summary>
            <textarea rows="4" aria-label="The answer to tools/list" placeholder=r#"{"tools": [{"name": "search", "inputSchema": {}}]}"# bind:value=text />
            {move || is_refused.get().then(|| sentence("help", "that was no answer to `tools/list`: it needs `tools`, each with `name` and `inputSchema`."))}
            {button("small", "Use this list", apply)}
        </details>
    }
    .into_any()
}
