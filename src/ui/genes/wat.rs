//! A Gene typed as WebAssembly text.

use dsh_whatif::gene::desk::Command;
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::{Desk, Pane};
use crate::glue::Editor;
use crate::widgets::button;

#[derive(Clone)]
pub struct Draft {
    pub name: String,
    pub text: String,
}

impl Default for Draft {
    fn default() -> Self {
        Self { name: "echo".into(), text: include_str!("../../../examples/genes/echo.wat").into() }
    }
}

#[component]
pub fn Wat() -> impl IntoView {
    let (desk, host) = (Desk::get(), NodeRef::<html::Div>::new());
    let editor = StoredValue::new_local(None::<Editor>);
    host.on_load(move |parent| {
        let on_text =
            Closure::<dyn Fn(String)>::new(move |text| desk.draft.write().text = text).into_js_value();
        let no_help = Closure::<dyn Fn(String) -> JsValue>::new(|what| {
            if what == "complete" { "null" } else { "" }.into()
        });
        let created = Editor::new(
            &parent,
            on_text,
            Closure::<dyn Fn()>::new(|| {}).into_js_value(),
            no_help.into_js_value(),
        );
        created.show("gene.wat", &desk.draft.read_untracked().text, false);
        editor.set_value(Some(created));
    });
    on_cleanup(move || _ = editor.try_with_value(|editor| editor.as_ref().map(Editor::destroy)));
    let assemble = move || {
        let Draft { name, text } = desk.draft.get_untracked();
        desk.act_then(Command::Write { name, wat: text }, move |_| desk.pane.set(Pane::Gene));
    };
    view! {
        <div class="heading">
            <label class="choice">
                <span>"Name"</span>
                <input type="text" value=desk.draft.get_untracked().name on:input=move |event| desk.draft.write().name = event_target_value(&event) />
            </label>
            {button("primary", "Assemble", assemble)} {button("", "Close", move || desk.pane.set(Pane::Gene))}
        </div>
        <div class="editor wat" node_ref=host></div>
    }
}
