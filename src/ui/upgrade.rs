//! The Upgrade view: the same files under another release.

use dsh_whatif::inspect::EditReport;
use dsh_whatif::release::{Version, pinned_versions};
use dsh_whatif::upgrade;
use dsh_whatif::workspace::Query;
use leptos::prelude::*;

use crate::answer::finding;
use crate::dialog::rule_link;
use crate::state::State;
use crate::tone::{Tone, counted};
use crate::widgets::{changes, choice, place_link, sentence, sign};

#[component]
pub fn Upgrade() -> impl IntoView {
    let state = State::get();
    let now = state.part(|view| Some(view.setup.version.value.clone()));
    let others = Memo::new(move |_| {
        pinned_versions().into_iter().filter(|it| Some(it) != now.read().as_ref()).collect::<Vec<_>>()
    });
    let picked = RwSignal::new(None::<Version>);
    let target = Memo::new(move |_| {
        picked.get().filter(|it| others.read().contains(it)).or(others.read().first().cloned())
    });
    let answer = state.watch::<upgrade::Upgrade>(move || target.get().map(Query::Upgrade));
    let picker = move || {
        let options = others.read().iter().map(|it| (it.to_string(), it.to_string())).collect();
        Some(choice("The same files under DSH", options, &target.get()?.to_string(), move |it| {
            picked.set(it.parse().ok())
        }))
    };
    view! { <div class="sheet-view" data-testid="upgrade">{picker} {move || answer.read().as_ref().map(preview)}</div> }
}

fn preview(upgrade: &upgrade::Upgrade) -> AnyView {
    let edit = |edit: &EditReport| {
        view! {
            <li class="finding">
                {sign(Tone::of_verdict(edit.verdict, edit.severity))}
                <div>
                    {sentence("", edit.message.as_ref().unwrap_or(&edit.label))}
                    <p class="about">{place_link(&edit.file, edit.line)} {edit.rule.as_deref().map(rule_link)}</p>
                    {edit.help.as_ref().map(|help| sentence("help", help))}
                </div>
            </li>
        }
    };
    let section = |title: &'static str, is_empty: bool, body: AnyView| {
        (!is_empty).then(|| view! { <section><h2>{title}</h2> {body}</section> })
    };
    let names = |rows: &[String], verb: &str| {
        let summary = format!("{} {verb}", counted(rows.len(), "row"));
        (!rows.is_empty())
            .then(|| view! { <details><summary>{summary}</summary> <code>{rows.join(", ")}</code></details> })
    };
    let findings: Vec<_> = upgrade.untold_findings().map(|it| finding(it, None)).collect();
    let tone = if upgrade.breaks() { Tone::Warn } else { upgrade.outcome.into() };
    view! {
        <section><h2 class="summary">{sign(tone)} <span>{upgrade.summary()}</span></h2></section>
        {section("Edits that stop working", upgrade.edits.is_empty(), view! { <ol>{upgrade.edits.iter().map(edit).collect_view()}</ol> }.into_any())}
        {section("New findings", findings.is_empty(), view! { <ol>{findings}</ol> }.into_any())}
        {section("Rows that change state", upgrade.rows.is_empty(), changes(&upgrade.rows))}
        <section>{names(&upgrade.removed, "removed")} {names(&upgrade.added, "added")}</section>
        {upgrade.caveats.iter().map(|caveat| sentence("muted", &format!("{caveat}."))).collect_view()}
    }
    .into_any()
}
