//! The Timeline view: steps that the user records, played on a simulated DSH. No real file changes.

mod agents;
mod files;
mod frame;
mod record;

use dsh_whatif::timeline::{Step, Verdict};
use dsh_whatif::workspace::{Play, Playing, Query};
use leptos::prelude::*;

use crate::state::State;
use crate::tone::Tone;
use crate::widgets::{button, sentence, sign};

/// The steps so far, and the frame that is shown: `None` for the last.
#[derive(Clone, Copy, Default)]
pub struct Recording {
    steps: RwSignal<Vec<Step>>,
    at: RwSignal<Option<usize>>,
}

impl Recording {
    fn add(self, step: Step) {
        self.steps.write().push(step);
        self.at.set(None);
    }

    fn replace(self, steps: Vec<Step>) {
        self.steps.set(steps);
        self.at.set(None);
    }

    fn show(self, frame: usize) {
        self.at.set(Some(frame).filter(|frame| *frame < self.steps.read_untracked().len()));
    }
}

impl From<Verdict> for Tone {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Good => Self::Good,
            Verdict::Idle => Self::Off,
            Verdict::Amiss => Self::Warn,
            Verdict::Bad => Self::Bad,
            Verdict::Unknown => Self::Unknown,
        }
    }
}

#[component]
pub fn Timeline() -> impl IntoView {
    let state = State::get();
    let Recording { steps, at } = state.recording;
    let open = state.part(|view| view.file.clone());
    let answer = state.watch::<Playing>(move || {
        let mut edited: Vec<_> = state.drafts.files.read_untracked().keys().cloned().collect();
        edited.extend(open.get().filter(|file| !edited.contains(file)));
        Some(Query::Play(Play { steps: steps.get(), at: at.get(), edited }))
    });
    let list = Memo::new(move |_| answer.read().as_ref().map(|it| it.steps.clone()).unwrap_or_default());
    let shown = Memo::new(move |_| answer.read().as_ref().map(Playing::frame));
    let current = move || at.get().unwrap_or(steps.read().len());
    let step = move |(number, (action, verdict, word)): (usize, (String, Verdict, String))| {
        let remove = move |_| {
            steps.update(|steps| {
                steps.extract_if(number - 1..number.min(steps.len()), |_| true).for_each(drop)
            });
            at.set(None);
        };
        view! {
            <li>
                <button class="quiet step" aria-pressed=move || (current() == number).to_string() on:click=move |_| state.recording.show(number)>
                    <span class="muted">{number}</span> {sign(verdict.into())} <span class="action">{action.replace('`', "")}</span> <b>{word}</b>
                </button>
                {(number > 0).then(|| view! { <button class="quiet small" aria-label=format!("Remove step {number}") on:click=remove>"✕"</button> })}
            </li>
        }
    };
    let scrub = move |event| state.recording.show(event_target_value(&event).parse().unwrap_or_default());
    view! {
        <div class="sheet-view" data-testid="timeline">
            <record::Record answer />
            <section>
                <div class="heading steps-heading">
                    <h2>"Steps"</h2>
                    <input type="range" aria-label="Step" min="0" max=move || steps.read().len() prop:value=current on:input=scrub />
                    <files::Files />
                    {move || (!steps.read().is_empty()).then(|| button("small", "Clear", move || state.recording.replace(Vec::new())))}
                </div>
                <ol class="steps" data-testid="steps">{move || list.get().into_iter().enumerate().map(step).collect_view()}</ol>
            </section>
            {move || shown.read().as_ref().map(frame::details)}
            {move || answer.read().iter().flat_map(|it| &it.caveats).map(|it| sentence("muted", &format!("{it}."))).collect_view()}
        </div>
    }
}
