//! Small pieces that every view uses. The user's text only ever becomes text nodes.

use dsh_whatif::files::DiffLine;
use dsh_whatif::inspect::{LinkReport, Location, RowState, StateChange};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use crate::state::State;
use crate::tone::{Tone, word};

pub fn sign(tone: Tone) -> AnyView {
    view! { <span class=format!("sign {}", tone.class()) aria-hidden="true">{tone.sign()}</span> }.into_any()
}

pub fn state_chip(state: RowState) -> AnyView {
    view! { <span class="chip">{sign(state.into())} {word(state)}</span> }.into_any()
}

pub fn button(class: &'static str, label: impl Into<String>, act: impl Fn() + 'static) -> AnyView {
    fn erased(class: &'static str, label: String, act: Box<dyn Fn()>) -> AnyView {
        view! { <button type="button" class=class on:click=move |_| act()>{label}</button> }.into_any()
    }
    erased(class, label.into(), Box::new(act))
}

/// A labelled `<select>`. Each option is a value and its text.
pub fn choice(
    label: &'static str,
    options: Vec<(String, String)>,
    chosen: &str,
    pick: impl Fn(String) + 'static,
) -> AnyView {
    let pick: Box<dyn Fn(String)> = Box::new(pick);
    let option = |(value, text): (String, String)| view! { <option selected=value == chosen value=value>{text}</option> };
    view! {
        <label class="choice">
            <span>{label}</span>
            <select aria-label=label on:change=move |event| pick(event_target_value(&event))>
                {options.into_iter().map(option).collect_view()}
            </select>
        </label>
    }
    .into_any()
}

pub fn place_link(file: &str, line: u32) -> AnyView {
    let (selection, own) = (State::get().selection, file.to_owned());
    let short = file.rsplit_once("node_modules/").map_or(file, |it| it.1).trim_start_matches("@deepseek-ai/");
    button("link place", format!("{short}:{line}"), move || {
        selection.go_to(&own, line);
        reveal(".editor-pane");
    })
}

/// Where a fact about a plugin was read. The code of DSH's own plugins is not at hand, so theirs is no link.
pub fn source_link(Location { file, line }: &Location) -> AnyView {
    match file.strip_prefix("@deepseek-ai/").filter(|inner| !inner.ends_with(".yml")) {
        Some(inner) => view! { <span class="place muted">{format!("{inner}:{line}")}</span> }.into_any(),
        None => place_link(file, *line),
    }
}

pub fn row_link(row: &str) -> AnyView {
    let (selection, own) = (State::get().selection, row.to_owned());
    button("link code", row, move || {
        selection.choose_row(&own);
        reveal(".views");
    })
}

pub fn service_link(service: &str) -> AnyView {
    let (selection, own) = (State::get().selection, service.to_owned());
    button("link code", service, move || selection.choose_service(&own))
}

/// Rows under the state that they come to.
pub fn changes(all: &[StateChange]) -> AnyView {
    let mut sorted: Vec<_> = all.iter().collect();
    sorted.sort_by_key(|it| (it.after as u8, it.before as u8));
    let run = |run: &[&StateChange]| {
        let words = format!("{} → {}:", run[0].before.word(), run[0].after.word());
        view! { <p class="chips"><span class="chip">{sign(run[0].after.into())} {words}</span> {run.iter().map(|it| row_link(&it.row)).collect_view()}</p> }
    };
    sorted.chunk_by(|a, b| (a.before, a.after) == (b.before, b.after)).map(run).collect_view().into_any()
}

pub fn links(links: &[LinkReport]) -> AnyView {
    let link = |link: &LinkReport| {
        view! { <span class="linked">{prose(&link.label)} " " {place_link(&link.location.file, link.location.line)}</span> }
    };
    links.iter().map(link).collect_view().into_any()
}

/// A message. What stands in backticks is code, and a link if it names a row, a service or a file.
pub fn prose(text: &str) -> AnyView {
    let state = State::get();
    let view = state.view.read_untracked();
    let code = |name: &str| match &*view {
        Some(view) if view.rows.iter().any(|row| row == name) => row_link(name),
        Some(view) if view.services.iter().any(|service| service == name) => service_link(name),
        Some(view) if view.report.layers.iter().flat_map(|layer| &layer.files).any(|file| file == name) => {
            let file = name.to_owned();
            button("link code", name, move || state.selection.go_to(&file, 1))
        }
        _ => view! { <code>{name.to_owned()}</code> }.into_any(),
    };
    let parts: Vec<_> = text.split('`').collect();
    // The profile `web` is not the row `web`.
    let is_profile = |at: usize| {
        parts[at - 1].ends_with("profile ") || parts.get(at + 1).is_some_and(|it| it.starts_with(" profile"))
    };
    let part = |(at, part): (usize, &&str)| match at % 2 {
        0 => part.to_string().into_any(),
        _ if is_profile(at) => view! { <code>{part.to_string()}</code> }.into_any(),
        _ => code(part),
    };
    parts.iter().enumerate().map(part).collect_view().into_any()
}

/// A message as a paragraph of its own.
pub fn sentence(class: &'static str, text: &str) -> AnyView {
    let mut text = text.to_owned();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    view! { <p class=format!("sentence {class}")>{prose(&text)}</p> }.into_any()
}

pub fn diff(lines: &[DiffLine]) -> AnyView {
    let line = |(sign, text): &DiffLine| {
        let class = match sign {
            '+' => "added",
            '-' => "removed",
            '…' => "muted",
            _ => "",
        };
        view! { <div class=class>{format!("{sign} {text}")}</div> }
    };
    view! { <pre class="diff">{lines.iter().map(line).collect_view()}</pre> }.into_any()
}

/// Scrolls as little as it takes to show the element that `selector` finds.
fn reveal(selector: &'static str) {
    request_animation_frame(move || {
        let options = web_sys::ScrollIntoViewOptions::new();
        options.set_block(web_sys::ScrollLogicalPosition::Nearest);
        if let Ok(Some(element)) = document().query_selector(selector) {
            element.scroll_into_view_with_scroll_into_view_options(&options);
        }
    });
}

/// What has just happened, and progress on anything slow.
#[component]
pub fn Notices() -> impl IntoView {
    let State { notice, waiting, files_read, .. } = State::get();
    let is_waiting = Memo::new(move |_| waiting.get() > 0);
    // Progress shows only once a wait is long enough to notice.
    let is_slow = RwSignal::new(false);
    Effect::new(move |_: Option<Option<Timeout>>| {
        if is_slow.get_untracked() {
            is_slow.set(false);
        }
        is_waiting.get().then(|| Timeout::new(400, move || is_slow.set(true)))
    });
    Effect::new(move |_: Option<Option<Timeout>>| {
        let is_good = matches!(*notice.read(), Some((Tone::Good, _)));
        is_good.then(|| Timeout::new(5000, move || notice.set(None)))
    });
    let progress = move || match files_read.get() {
        0 => "Reading…".to_owned(),
        count => format!("Reading… {count} files so far"),
    };
    let shown = move |(tone, text): (Tone, String)| {
        view! { <div class="notice">{sign(tone)} {sentence("", &text)} {button("quiet", "Close", move || notice.set(None))}</div> }
    };
    view! {
        <div class="notices" role="status">
            <Show when=move || is_slow.get()><div class="notice">{progress}</div></Show>
            {move || notice.get().map(shown)}
        </div>
    }
}
