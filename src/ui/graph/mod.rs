//! The Graph view: what to draw, the drawing, and what can be tried on the selected row.

mod canvas;
mod controls;
mod what_if;

use dsh_whatif::graph::{Focus, Question, Scope, WhatIf};
use dsh_whatif::workspace::{Drawing, Query};
use leptos::prelude::*;

use crate::state::State;

/// What the parts of the view share.
#[derive(Clone, Copy)]
struct Graphing {
    /// All of the question but its focus, which is the page's selection.
    question: RwSignal<Question>,
    what_ifs: RwSignal<Vec<WhatIf>>,
    drawing: RwSignal<Option<Drawing>>,
}

#[component]
pub fn Graph() -> impl IntoView {
    let state = State::get();
    let selection = state.selection;
    let (question, what_ifs) = (RwSignal::new(Question::default()), RwSignal::new(Vec::new()));
    // It opens on the problem if there is one, and turns to the selection as soon as that changes.
    let focus = Memo::new(move |_| {
        selection.service.get().map(Focus::Service).or(selection.row.get().map(Focus::Row))
    });
    if selection.service.read_untracked().is_none() {
        question.write().scope = Some(Scope::Problem);
    }
    Effect::watch(
        move || focus.track(),
        move |_, _, _| {
            if question.read_untracked().scope == Some(Scope::Problem) && what_ifs.read_untracked().is_empty()
            {
                question.write().scope = None;
            }
        },
        false,
    );
    let drawing = state
        .watch(move || Some(Query::Graph(Question { focus: focus.get(), ..question.get() }, what_ifs.get())));
    let graphing = Graphing { question, what_ifs, drawing };
    view! {
        <div class="graph-view">
            {controls::scope(graphing)}
            {controls::filters(graphing)}
            {canvas::canvas(graphing)}
            {controls::waves(graphing)}
            {what_if::panel(graphing)}
        </div>
    }
}

impl Graphing {
    fn part<T: Default + PartialEq + Send + Sync + 'static>(self, pick: fn(&Drawing) -> T) -> Memo<T> {
        Memo::new(move |_| self.drawing.read().as_ref().map(pick).unwrap_or_default())
    }
}
