//! The middle column: one file, with a verdict beside each entry.

mod assist;
mod toolbar;
mod verdict;

use dsh_whatif::assist::Cursor;
use dsh_whatif::compose::LayerKind;
use dsh_whatif::explain::Severity;
use dsh_whatif::workspace::{Mark, Opened, Query, View};
use dsh_whatif::yaml::{editor_text, retype};
use leptos::html;
use leptos::prelude::*;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::glue::Editor;
use crate::selection::url_of;
use crate::state::{State, json};
use crate::tone::Tone;

/// A mark as `js/marks.ts` draws it.
#[derive(Serialize)]
struct Drawn<'a> {
    line: u32,
    tone: &'a str,
    sign: &'a str,
    label: &'a str,
    /// The text and the address of a link after the label.
    link: Option<(String, String)>,
}

#[component]
pub fn EditorPane() -> impl IntoView {
    let state = State::get();
    let (selection, host) = (state.selection, NodeRef::<html::Div>::new());
    let file = Memo::new(move |_| selection.file.get());
    let opened = state.watch_unedited::<Opened>(move || file.get().map(Query::File));
    // Typing changes these bytes, which keep the line ends and the encoding that the editor does not show.
    let shown = StoredValue::new(Vec::new());
    let editor = StoredValue::new_local(None::<Editor>);
    let is_current = move || opened.read().as_ref().map(|opened| &opened.name) == file.read().as_ref();

    let on_text = move |text: String| {
        if let Some(Opened { name, bytes, .. }) = &*opened.read_untracked() {
            state.edit(name, bytes.as_deref(), Some(retype(&shown.read_value(), &text)));
        }
    };
    let assist = move |what: String, offset: usize| {
        assist::answer(state, &what, Cursor { file: file.get_untracked().unwrap_or_default(), offset })
    };
    let create = move |parent: &web_sys::HtmlElement| {
        let on_text = Closure::<dyn Fn(String)>::new(on_text).into_js_value();
        let on_line = Closure::<dyn Fn(u32)>::new(move |line| selection.line.set(line)).into_js_value();
        let assist = Closure::<dyn Fn(String, usize) -> js_sys::Promise>::new(assist).into_js_value();
        Editor::new(parent, on_text, on_line, assist)
    };
    Effect::new(move || {
        state.drafts.replaced.track();
        let (Some(parent), Some(Opened { name, bytes, locked, .. })) = (host.get(), opened.get()) else {
            return;
        };
        shown.set_value(state.drafts.bytes(&name).or(bytes).unwrap_or_default());
        let mut editor = editor.write_value();
        let editor = editor.get_or_insert_with(|| create(&parent));
        editor.show(&name, &editor_text(&shown.read_value()), locked.is_some());
        editor.go_to(selection.line.get_untracked());
        editor.mark(&marks(state.view.read_untracked().as_ref(), &name));
    });
    Effect::new(move || {
        let line = selection.line.get();
        if let Some(editor) = editor.read_value().as_ref().filter(|_| untrack(is_current)) {
            editor.go_to(line);
        }
    });
    Effect::new(move || {
        let view = state.view.read();
        if let (Some(editor), Some(opened)) = (&*editor.read_value(), &*opened.read_untracked()) {
            editor.mark(&marks(view.as_ref(), &opened.name));
        }
    });
    Effect::new(move || {
        let first = state.view.read().as_ref().filter(|view| view.file.is_none()).and_then(first_place);
        if let Some((file, line)) = first.filter(|_| selection.file.read_untracked().is_none()) {
            selection.file.set(Some(file));
            selection.line.set(line);
        }
    });
    on_cleanup(move || _ = editor.try_with_value(|editor| editor.as_ref().map(Editor::destroy)));

    view! {
        <section class="editor-pane" aria-label="Editor">
            <toolbar::Toolbar opened />
            <div class="editor" data-testid="editor" node_ref=host></div>
            <verdict::Verdict opened />
        </section>
    }
}

fn marks(view: Option<&View>, file: &str) -> String {
    fn drawn(mark: &Mark) -> Drawn<'_> {
        let tone = Tone::of_verdict(mark.effect, mark.severity);
        let link = mark.link.as_ref().map(|place| (place.to_string(), url_of(place)));
        Drawn { link, line: mark.line, tone: tone.class(), sign: tone.sign(), label: &mark.label }
    }
    let view = view.filter(|view| view.file.as_deref() == Some(file));
    json(&view.iter().flat_map(|view| &view.marks).map(drawn).collect::<Vec<_>>())
}

/// Where the editor opens: at the first problem, else in the last layer that the user brought.
fn first_place(view: &View) -> Option<(String, u32)> {
    let problem = view.report.findings.iter().find(|finding| finding.severity != Severity::Note);
    let patch = || view.report.layers.iter().find(|layer| layer.kind == LayerKind::Profile);
    let bundle = view.report.layers.iter().rfind(|layer| layer.kind == LayerKind::Bundle);
    let file = || {
        let own = patch()?;
        Some(
            bundle
                .and_then(|it| it.files.first())
                .filter(|_| own.files.is_empty())
                .unwrap_or(&own.name)
                .clone(),
        )
    };
    problem.map(|it| (it.file.clone(), it.line)).or_else(|| Some((file()?, 1)))
}
