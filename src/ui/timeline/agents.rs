//! The preset generations of one frame, each with the agents that hold it.

use dsh_whatif::scope::Tier;
use dsh_whatif::timeline::{AgentFrame, Frame, PresetFrame, Step};
use leptos::prelude::*;

use crate::state::State;
use crate::tone::{Tone, counted};
use crate::widgets::{button, choice, prose, sentence, sign};

pub fn list(frame: &Frame) -> AnyView {
    let presets = || frame.presets.iter().flatten();
    let is_held = |agent: &AgentFrame| {
        presets().any(|(id, it)| {
            agent.preset.as_ref() == Some(id) && it.live.iter().any(|&it| agent.generation == Some(it))
        })
    };
    let loose = frame
        .agents
        .iter()
        .filter(|(_, agent)| !is_held(agent))
        .map(|(name, it)| agent(frame, name, it))
        .collect_view();
    let is_running = frame.presets.is_some() || frame.global_tools.is_some();
    is_running
        .then(|| {
            view! {
                <section data-testid="generations">
                    <h2>{format!("{} live", counted(frame.agents.len(), "agent"))}</h2>
                    <ul class="scopes">{presets().map(|(id, it)| preset(frame, id, it)).collect_view()} {loose}</ul>
                </section>
            }
        })
        .into_any()
}

fn preset(frame: &Frame, id: &str, preset: &PresetFrame) -> AnyView {
    let generation = |&number: &u32| {
        let holders = frame
            .agents
            .iter()
            .filter(|(_, it)| it.preset.as_deref() == Some(id) && it.generation == Some(number));
        let (tone, words) = match (preset.current == Some(number), &preset.broken) {
            (true, None) => (Tone::Good, "new agents join it"),
            (true, Some(_)) => (Tone::Warn, "takes no agents for now"),
            (false, _) => (Tone::Off, "retired"),
        };
        view! {
            <li>
                <p class="after">{sign(tone)} <b>{id.to_owned()}</b> <span class="muted">{format!("generation {number}: {words}")}</span></p>
                <ul>{holders.map(|(name, it)| agent(frame, name, it)).collect_view()}</ul>
            </li>
        }
    };
    let note = match (&preset.broken, preset.live.is_empty()) {
        (Some(problem), _) => Some((Tone::Bad, format!("is broken: {problem}"))),
        (None, true) => Some((Tone::Off, "is mounted for its first agent".into())),
        _ => None,
    };
    let note = note.map(|(tone, words)| view! { <li class="fact">{sign(tone)} <p><b>{id.to_owned()}</b> " " {prose(&words)}</p></li> });
    view! { {note} {preset.live.iter().map(generation).collect_view()} }.into_any()
}

fn agent(frame: &Frame, name: &str, agent: &AgentFrame) -> AnyView {
    let (recording, is_open) = (State::get().recording, RwSignal::new(false));
    let counts = [
        (agent.tools.len(), "tool"),
        (agent.sections.iter().flatten().count(), "section"),
        (agent.skills.iter().flatten().count(), "skill"),
    ];
    let summary = counts.map(|(count, noun)| counted(count, noun)).join(", ");
    let presets =
        frame.presets.iter().flatten().filter(|(_, it)| !it.removed).map(|(id, _)| (id.clone(), id.clone()));
    let presets: Vec<_> = [(String::new(), "…".into())].into_iter().chain(presets).collect();
    let (own, seen, label) = (name.to_owned(), agent.clone(), format!("Dispose {name}"));
    let inside = move || {
        let agent = own.clone();
        let switch = choice("Switch it to", presets.clone(), "", move |preset| {
            recording.add(Step::Switch { agent: agent.clone(), preset })
        });
        view! { {sight(&seen)} {(presets.len() > 1).then_some(switch)} }
    };
    let own = name.to_owned();
    view! {
        <li class="live-agent" data-testid=format!("agent-{name}")>
            <details on:toggle=move |_| is_open.set(true)>
                <summary><code>{name.to_owned()}</code> " " {summary}</summary>
                {move || is_open.get().then(&inside)}
            </details>
            <span role="group" aria-label=label>{button("small", "Dispose", move || recording.add(Step::Dispose(own.clone())))}</span>
        </li>
    }
    .into_any()
}

fn sight(agent: &AgentFrame) -> AnyView {
    let line = |title: String, names: Vec<&str>| {
        (!names.is_empty())
            .then(|| view! { <p><span class="muted">{title} ": "</span> <code>{names.join(", ")}</code></p> })
    };
    let tools = [Tier::Host, Tier::Preset, Tier::Agent, Tier::Synthetic].map(|tier| {
        let names = agent.tools.iter().filter(|(_, own)| **own == tier).map(|(name, _)| &**name);
        line(format!("Tools ({})", tier.word()), names.collect())
    });
    let gaps = agent.unknown.iter().map(|gap| &gap.reason).chain(&agent.prompt_error).chain(&agent.skill_log);
    view! {
        {tools}
        {line("Offered to the model".into(), agent.offered.iter().flatten().map(|it| &**it).collect())}
        {line("Prompt".into(), agent.sections.iter().flatten().filter(|it| it.empty != Some(true)).map(|it| &*it.name).collect())}
        {line("Skills".into(), agent.skills.iter().flatten().map(|(name, _)| &**name).collect())}
        {gaps.map(|reason| sentence("muted", &format!("{reason}."))).collect_view()}
    }
    .into_any()
}
