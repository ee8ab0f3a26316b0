//! The library's list, and the ways to add to it.

use dsh_whatif::gene::desk::{Command, Domain, Focus, Listed};
use leptos::html;
use leptos::prelude::*;

use super::{Desk, Pane, domain_title};
use crate::glue;
use crate::tone::Tone;
use crate::widgets::{button, choice, sentence, sign};

/// The folders of `examples/genes`.
const EXAMPLES: [(&str, &str, &str); 4] = [
    ("word-frequency", "Word frequency", "Of three rivals, one is slow and one is wrong about Ü."),
    ("edit-distance", "Edit distance", "One of three counts bytes, and gets Chinese wrong."),
    ("version-sort", "Sorting versions", "Does rc.10 come before rc.2?"),
    ("misbehaving", "Misbehaving Genes", "An endless loop, a memory hog, and one that phones home."),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Pick {
    Files,
    Folder,
    Build,
}

/// A button that opens what the user picks.
pub fn picker(label: &'static str, test_id: &'static str, pick: Pick) -> AnyView {
    let (desk, input) = (Desk::get(), NodeRef::<html::Input>::new());
    input.on_load(move |input| input.set_webkitdirectory(pick == Pick::Folder));
    let on_chosen = move |event| desk.open(glue::chosen(&event_target(&event)), pick == Pick::Build);
    view! {
        {button("small", label, move || _ = input.get().map(|input| input.click()))}
        <input type="file" hidden multiple=pick == Pick::Files data-testid=test_id node_ref=input on:change=on_chosen />
    }
    .into_any()
}

/// Opens an example, and ranks its Genes.
fn try_example(desk: Desk, name: &str) {
    let rank = move |reply: &dsh_whatif::gene::desk::Reply| {
        desk.pane.set(Pane::Arena);
        desk.send(Command::Rank, reply.view.focus.clone(), js_sys::Array::new(), Box::new(|_| {}));
    };
    desk.send(
        Command::Open { as_build: false },
        desk.focus(),
        js_sys::Array::of1(&name.into()),
        Box::new(rank),
    );
}

#[component]
pub fn Shelf() -> impl IntoView {
    let desk = Desk::get();
    let (domains, focus) = (desk.part(|view| view.domains.clone()), desk.part(|view| view.focus.clone()));
    let gene = move |domain: &str, Listed { name, is_runnable, is_installed }: Listed| {
        let own = Focus { domain: domain.into(), gene: name.clone() };
        let is_chosen = Memo::new({
            let own = own.clone();
            move |_| *focus.read() == own
        });
        let choose = move |_| {
            desk.pane.set(Pane::Gene);
            desk.send(Command::Look, own.clone(), js_sys::Array::new(), Box::new(|_| {}));
        };
        view! {
            <li><button class="quiet" aria-pressed=move || is_chosen.get().to_string() on:click=choose>
                {sign(if is_runnable { Tone::Good } else { Tone::Off })} <span class="code">{name}</span>
                {is_installed.then(|| view! { <span class="edited">"installed"</span> })}
            </button></li>
        }
    };
    let domain = move |Domain { name, genes }: Domain| {
        view! { <h2>{domain_title(&name)}</h2><ul>{genes.into_iter().map(|it| gene(&name, it)).collect_view()}</ul> }
    };
    let examples = move || {
        domains.track();
        let all = EXAMPLES.iter().map(|(name, title, _)| (name.to_string(), title.to_string()));
        choice("Example", [(String::new(), "…".into())].into_iter().chain(all).collect(), "", move |name| {
            Some(name).filter(|it| !it.is_empty()).into_iter().for_each(|name| try_example(desk, &name));
        })
    };
    view! {
        <nav class="shelf" aria-label="Library" data-testid="shelf">
            <div class="actions">
                {picker("Open files…", "open-genes", Pick::Files)} {picker("Open a folder…", "open-gene-folder", Pick::Folder)}
                {button("small", "Write WAT", move || desk.pane.set(Pane::Wat))}
            </div>
            {move || domains.get().into_iter().map(domain).collect_view()}
            <Show when=move || !domains.read().is_empty()>
                <div class="actions keeping">{examples} {button("small", "Export the library", move || desk.act(Command::ExportLibrary))}</div>
            </Show>
        </nav>
    }
}

#[component]
pub fn Welcome() -> impl IntoView {
    let desk = Desk::get();
    let card = move |(name, title, story): (&'static str, &'static str, &'static str)| {
        view! { <button class="card" on:click=move |_| try_example(desk, name)><b>{title}</b><span>{story}</span></button> }
    };
    let independent = "Genes run in a sandbox in this tab, with no network and no files. It is an independent \
        implementation of Rotifer’s formats, with checks of its own.";
    view! {
        <section>
            <h2>"Try a Gene, and see whether another is better"</h2>
            {sentence("", "a Gene is a WebAssembly module that turns one JSON value into another. Drop a `.wasm` file, \
                a Gene’s folder or an archive here. A receipt that you drop is run again and checked, and an exported library is imported.")}
        </section>
        <section><h2>"Or rank an example"</h2><div class="cards">{EXAMPLES.map(card)}</div></section>
        {sentence("muted", independent)}
    }
}
