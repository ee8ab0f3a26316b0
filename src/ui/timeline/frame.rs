//! One frame: what its step did, and disk, composed tree and running rows side by side.

use dsh_whatif::timeline::{Activated, Frame, Saved, Side, Sides, Stage, Trap};
use leptos::prelude::*;

use crate::tone::{Tone, counted};
use crate::widgets::{row_link, sentence, sign};

/// A list of more rows than this is folded.
const UNFOLDED: usize = 6;

pub fn details(frame: &Frame) -> AnyView {
    let (verdict, word) = frame.verdict();
    let stages = frame.create.iter().flat_map(|called| &called.course).map(|course| creation(&course.stages));
    let doubt = frame
        .doubt
        .as_ref()
        .map(|doubt| fact(Tone::Unknown, &format!("this supposes a good end to: {doubt}")));
    let changes = frame
        .row_changes()
        .into_iter()
        .filter(|(word, _)| frame.boot.is_none() || !["disabled", "removed"].contains(word));
    view! {
        <section data-testid="frame">
            <h2 class="summary">{sign(verdict.into())} <span>{format!("Step {}: {word}", frame.step)}</span></h2>
            {frame.message().map(|message| sentence("", &format!("{message}.")))}
            {frame.save.map(answers)}
            {traps(&frame.traps)}
            <ul>{frame.notes.iter().map(|note| fact(Tone::Note, note)).collect_view()} {doubt}</ul>
            {stages.collect_view()}
            {(!frame.sides.is_empty()).then(|| sides(&frame.sides))}
            {changes.map(|(word, rows)| changed(frame, word, &rows)).collect_view()}
        </section>
        {super::agents::list(frame)}
    }
    .into_any()
}

fn fact(tone: Tone, text: &str) -> AnyView {
    view! { <li class="fact" class:stands-out=tone == Tone::Warn>{sign(tone)} {sentence("", &format!("{text}."))}</li> }.into_any()
}

pub fn traps(traps: &[Trap]) -> AnyView {
    view! { <ul>{traps.iter().map(|trap| fact(Tone::Warn, &trap.message)).collect_view()}</ul> }.into_any()
}

pub fn answers(save: Saved) -> AnyView {
    let word = |flag| if flag { "yes" } else { "no" };
    let activated = match save.activated {
        Activated::Yes | Activated::NewSessions => Tone::Good,
        Activated::Partly => Tone::Warn,
        Activated::No => Tone::Bad,
        Activated::NothingToChange => Tone::Off,
        Activated::Unknown => Tone::Unknown,
    };
    let all = [
        ("Saved", if save.saved { Tone::Good } else { Tone::Off }, word(save.saved)),
        ("Activated", activated, save.activated.words()),
        (
            "Restart required",
            if save.restart_required { Tone::Warn } else { Tone::Off },
            word(save.restart_required),
        ),
    ];
    let answer = |(question, tone, answer): (&'static str, Tone, &'static str)| view! { <li class="after">{sign(tone)} <span>{question} ": " <b>{answer}</b></span></li> };
    view! { <ul class="chips answers">{all.map(answer)}</ul> }.into_any()
}

fn creation(stages: &[Stage]) -> AnyView {
    let mark = |is: bool| view! { <td>{if is { "yes" } else { "–" }}</td> };
    let stage = |it: &Stage| {
        view! {
            <tr class:lags=it.stage == "fault">
                <th scope="row">{it.stage.clone()}</th> <td>{sentence("", &it.what)}</td> {[it.scope, it.session_listed, it.agent_listed].map(mark)}
            </tr>
        }
    };
    view! {
        <table class="stages" data-testid="stages">
            <thead><tr><th>"Stage"</th> <th>"What happens"</th> <th>"Has a scope"</th> <th>"Session listed"</th> <th>"Agent listed"</th></tr></thead>
            <tbody>{stages.iter().map(stage).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

fn state_tone(state: &str) -> Tone {
    match state {
        "active" | "enabled" | "restarted" => Tone::Good,
        "pending" => Tone::Warn,
        "failed" | "not-imported" => Tone::Bad,
        "unknown" => Tone::Unknown,
        _ => Tone::Off,
    }
}

fn sides(rows: &[Sides]) -> AnyView {
    let side = |side: &Option<Side>, lags: bool| {
        let state = side.as_ref().map_or("not there", |side| &side.state);
        view! {
            <td class:lags=lags>
                <span class="chip">{sign(state_tone(state))} {state.to_owned()} {lags.then_some(", behind")}</span>
                <pre>{side.as_ref().map(|side| side.text.clone())}</pre>
            </td>
        }
    };
    let row = |it: &Sides| {
        view! {
            <tr><th colspan="3" scope="rowgroup">{row_link(&it.row)}</th></tr>
            <tr class="three">{side(&it.disk, false)} {side(&it.tree, it.tree_lags)} {side(&it.running, it.running_lags)}</tr>
        }
    };
    view! {
        <table class="sides" data-testid="sides">
            <thead><tr><th>"On disk, at the next start"</th> <th>"Composed tree"</th> <th>"Running"</th></tr></thead>
            <tbody>{rows.iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

fn changed(frame: &Frame, word: &str, rows: &[&str]) -> AnyView {
    let row = |key: &&str| {
        let own = &frame.rows[*key];
        let waits = (!own.missing.is_empty()).then(|| format!("waits for {}", own.missing.join(", ")));
        let why = own
            .error
            .clone()
            .or(own.doubt.clone())
            .or(waits)
            .map(|why| format!(" ({})", why.replace('`', "")));
        view! { <li><code>{key.to_string()}</code> <span class="muted">{why}</span></li> }
    };
    view! {
        <details open=rows.len() <= UNFOLDED && frame.boot.is_none()>
            <summary>{sign(state_tone(word))} {format!(" {} {word}", counted(rows.len(), "row"))}</summary>
            <ul class="chips">{rows.iter().map(row).collect_view()}</ul>
        </details>
    }
    .into_any()
}
