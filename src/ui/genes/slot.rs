//! The installed Gene of a domain: proposals to swap it, its history, and the way back.

use dsh_whatif::gene::desk::{Command, SlotView, Standings};
use dsh_whatif::gene::{Action, Entry, Evidence, Proposal};
use leptos::prelude::*;

use super::{Desk, Pane, fact, grouped};
use crate::tone::Tone;
use crate::widgets::{button, sentence};

/// Each proposal whose slot has not changed since.
pub fn offers(standings: &Standings) -> AnyView {
    let desk = Desk::get();
    let slots = desk.part(|view| view.slots.clone());
    let offer = move |proposal: &Proposal| {
        let Proposal { slot, installed, challenger, evidence, .. } = proposal;
        let (own, lost) =
            (proposal.clone(), evidence.regressions.iter().map(usize::to_string).collect::<Vec<_>>());
        let approve = move || {
            desk.act_then(Command::Approve(Box::new(own.clone())), move |_| desk.pane.set(Pane::Slot))
        };
        view! {
            <div class="fix" data-testid="proposal">
                <div class="heading">
                    {fact(Tone::Note, &format!("`{}` beats `{installed}`, which is in the slot `{slot}`.", challenger.name))}
                    {button("primary", "Approve the swap", approve)}
                </div>
                {sentence("", &format!("{} Nothing changes until you approve.", figures(evidence)))}
                {(!lost.is_empty()).then(|| fact(Tone::Warn, &format!("it fails what the installed Gene passes: case {}.", lost.join(", "))))}
            </div>
        }
    };
    let proposals = standings.proposals.clone();
    let stands = move |it: &&Proposal| {
        slots.read().iter().any(|slot| (&slot.name, slot.history.len()) == (&it.slot, it.revision))
    };
    (move || proposals.iter().filter(stands).map(offer).collect_view()).into_any()
}

fn figures(Evidence { cases, passed, fuel, .. }: &Evidence) -> String {
    format!(
        "of {cases} cases it passes {} against {}, for {} fuel against {}.",
        passed.1,
        passed.0,
        grouped(fuel.1),
        grouped(fuel.0)
    )
}

#[component]
pub fn Slots() -> impl IntoView {
    let desk = Desk::get();
    let (slots, gene) = (desk.part(|view| view.slots.clone()), desk.part(|view| view.focus.gene.clone()));
    let empty = move || {
        view! {
            {sentence("", "a slot holds the Gene that you rely on. When another beats it in the Arena you are offered the swap, and every swap can be rolled back.")}
            {button("primary", format!("Install {}", gene.get()), move || desk.act(Command::Install))}
        }
        .into_any()
    };
    move || {
        if slots.read().is_empty() {
            empty()
        } else {
            slots.get().into_iter().map(slot).collect_view().into_any()
        }
    }
}

fn slot(SlotView { name, history }: SlotView) -> AnyView {
    let (desk, last) = (Desk::get(), history.len() - 1);
    let back = |entry: usize, class, label: String| {
        let slot = name.clone();
        button(class, label, move || desk.act(Command::RollBack { slot: slot.clone(), entry }))
    };
    let entry = |(at, Entry { action, at: time, gene, evidence }): (usize, &Entry)| {
        let action = match action {
            Action::Install => "installed",
            Action::Swap => "swapped in",
            Action::RollBack => "rolled back to",
        };
        let time =
            String::from(js_sys::Date::new(&time.into()).to_locale_string("default", &js_sys::Object::new()));
        let build = gene.module.as_deref().and_then(|hash| hash.get(..8)).unwrap_or_default();
        view! {
            <li class="entry">
                <div class="heading">
                    {sentence("title", &format!("{action} `{}`", gene.name))} <span class="muted">{format!("build {build}, {time}")}</span>
                    {(at + 1 < last && *gene != history[last].gene).then(|| back(at, "small", "Restore".into()))}
                </div>
                {evidence.as_ref().map(|it| sentence("muted", &figures(it)))}
            </li>
        }
    };
    let own = name.clone();
    view! {
        <section data-testid="slot">
            <div class="heading">
                <h2 class="title">{format!("{name} holds {}", history[last].gene.name)}</h2>
                {last.checked_sub(1).map(|before| back(before, "", format!("Roll back to {}", history[before].gene.name)))}
                {button("", "Get the Gene folder", move || desk.act(Command::ExportSlot(own.clone())))}
            </div>
            <ol>{history.iter().enumerate().rev().map(entry).collect_view()}</ol>
        </section>
    }
    .into_any()
}
