//! A rule's page, from the same text as the manual.

use dsh_whatif::workspace::Query;
use leptos::prelude::*;

use super::Dialog;
use crate::state::State;
use crate::widgets::{button, prose};

pub fn rule_link(rule: &str) -> AnyView {
    let (dialog, name) = (State::get().dialog, rule.to_owned());
    button("link rule", rule, move || dialog.set(Some(Dialog::Rule(name.clone()))))
}

pub fn page(rule: String) -> AnyView {
    let markdown = State::get().watch_unedited::<String>(move || Some(Query::Rule(rule.clone())));
    let paragraph = |text: &str| match text.trim() {
        text if text.is_empty() || text.starts_with("# ") => None,
        text if text.starts_with("## ") => Some(view! { <h2>{text[3..].to_owned()}</h2> }.into_any()),
        text => Some(view! { <p>{prose(text)}</p> }.into_any()),
    };
    let block = move |(at, text): (usize, &str)| match text.split_once('\n').filter(|_| at % 2 == 1) {
        Some((_language, code)) => view! { <pre class="diff">{code.to_owned()}</pre> }.into_any(),
        None => text.split("\n\n").map(paragraph).collect_view().into_any(),
    };
    let blocks = move || markdown.get().map(|text| text.split("```").enumerate().map(block).collect_view());
    view! { <div class="manual">{blocks}</div> }.into_any()
}
