//! The ways to add a step. A save shows what it would do before it is made.

use dsh_whatif::timeline::{Fault, Frame, Joins, Point, Request, Step};
use dsh_whatif::workspace::Playing;
use leptos::prelude::*;

use super::frame::{answers, traps};
use crate::state::State;
use crate::widgets::{button, choice, sentence, sign};

#[component]
pub fn Record(answer: RwSignal<Option<Playing>>) -> impl IntoView {
    let recording = State::get().recording;
    let saves = Memo::new(move |_| answer.read().as_ref().map(|it| it.saves.clone()).unwrap_or_default());
    let names = Memo::new(move |_| {
        answer.read().as_ref().map(|it| (it.presets.clone(), it.agents.clone())).unwrap_or_default()
    });
    let (joins, fault, point) =
        (RwSignal::new(Joins::Preset(None)), RwSignal::new(Fault::None), RwSignal::new(Point::Setup));
    let create = move || {
        let is_free = |agent: &String| {
            recording.steps.read().iter().all(|it| !matches!(it, Step::Create(it) if it.agent == *agent))
        };
        let agent = (1..).map(|number| format!("agent-{number}")).find(is_free).unwrap_or_default();
        let fault = Some((fault.get(), point.get())).filter(|(fault, _)| *fault != Fault::None);
        recording.add(Step::Create(Request { agent, joins: joins.get(), fault }));
    };
    let presets = move || {
        let (presets, agents) = names.get();
        let own = presets.into_iter().map(|id| (Joins::Preset(Some(id.clone())), id));
        let children =
            agents.into_iter().map(|agent| (Joins::Parent(agent.clone()), format!("as a child of {agent}")));
        let all = [(Joins::Preset(None), "the default".into())].into_iter().chain(own).chain(children);
        pick("Preset", all.chain([(Joins::Nothing, "none".into())]).collect(), joins)
    };
    let faults = [Fault::None].into_iter().chain(Fault::ALL).map(|it| (it, it.word().into())).collect();
    let points = move || {
        let all =
            Point::ALL.into_iter().filter(|&it| fault.get().can_strike(it)).map(|it| (it, it.word().into()));
        (fault.get() != Fault::None).then(|| pick("at", all.collect(), point))
    };
    let hint = || {
        sentence(
            "muted",
            "this is a simulated DSH, started on your files as they were opened. Edit a file to try saving it: nothing on disk changes.",
        )
    };
    view! {
        <section>
            {move || if saves.read().is_empty() { hint() } else { saves.read().iter().map(|(step, frame)| save(step, frame)).collect_view().into_any() }}
            <div class="actions recorder">
                {button("", "Create an agent", create)} {presets} {pick("Fault", faults, fault)} {points}
                {button("restart", "Restart DSH", move || recording.add(Step::Restart))}
            </div>
        </section>
    }
}

/// A choice among values. One that is no longer on offer gives way to the first.
fn pick<T: Clone + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    all: Vec<(T, String)>,
    chosen: RwSignal<T>,
) -> AnyView {
    let at = all.iter().position(|(value, _)| *value == *chosen.read_untracked()).unwrap_or_default();
    let options = all.iter().enumerate().map(|(at, (_, text))| (at.to_string(), text.clone())).collect();
    let set = move |at: usize| all.get(at).into_iter().for_each(|(value, _)| chosen.set(value.clone()));
    set(at);
    choice(label, options, &at.to_string(), move |at| set(at.parse().unwrap_or_default()))
}

fn save(step: &Step, frame: &Frame) -> AnyView {
    let (recording, own, (verdict, word)) = (State::get().recording, step.clone(), frame.verdict());
    view! {
        <div class="fix" data-testid="pending-save">
            <div class="heading">
                <div class="fact">{sign(verdict.into())} {sentence("", &format!("if you {step} now: {word}"))}</div>
                {button("small primary", "Record this save", move || recording.add(own.clone()))}
            </div>
            {frame.message().map(|message| sentence("muted", &format!("{message}.")))}
            {frame.save.map(answers)}
            {traps(&frame.traps)}
        </div>
    }
    .into_any()
}
