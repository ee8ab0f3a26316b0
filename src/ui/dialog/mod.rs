//! What opens over the workbench, one at a time.

mod facts;
mod fixes;
mod launch;
mod rule;

use dsh_whatif::fix::{Ask, Wish};
use leptos::html;
use leptos::prelude::*;

use crate::open::PasteBox;
use crate::state::State;
use crate::widgets::button;
pub use rule::rule_link;

#[derive(Clone, PartialEq)]
pub enum Dialog {
    Paste,
    Launch,
    Fix(Ask),
    /// The reverse question: asks for the value that a key should have.
    Set {
        row: String,
        key: String,
        value: String,
    },
    /// Shows the patch that grants these wishes.
    Grant(Vec<Wish>),
    Rule(String),
    /// Asks what the plugin of this row needs and provides.
    Facts(String),
}

#[component]
pub fn Dialogs() -> impl IntoView {
    let (dialog, element) = (State::get().dialog, NodeRef::<html::Dialog>::new());
    Effect::new(move || match (element.get(), dialog.read().is_some()) {
        (Some(element), true) => _ = element.show_modal(),
        (Some(element), false) => element.close(),
        (None, _) => {}
    });
    let content = move |shown: Dialog| {
        let (title, body) = match shown {
            Dialog::Paste => ("Paste".into(), PasteBox().into_any()),
            Dialog::Launch => ("How DSH is started".into(), launch::Launch().into_any()),
            Dialog::Fix(ask) => ("Fixes".into(), fixes::plan(ask)),
            Dialog::Set { row, key, value } => (format!("Set a key of {row}"), fixes::set(row, key, value)),
            Dialog::Grant(wishes) => ("Make it a patch".into(), fixes::grant(move || Some(wishes.clone()))),
            Dialog::Facts(row) => (format!("The plugin of {row}"), facts::facts(row)),
            Dialog::Rule(name) => (name.clone(), rule::page(name)),
        };
        view! {
            <div class="heading"><h1>{title}</h1> {button("quiet", "Close", move || dialog.set(None))}</div>
            {body}
        }
    };
    view! {
        <dialog node_ref=element on:close=move |_| dialog.set(None)>{move || dialog.get().map(content)}</dialog>
    }
}
