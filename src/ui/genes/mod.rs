//! The Genes screen: the library on the left, and one Gene or its domain on the right.

mod arena;
mod gene;
mod plot;
mod shelf;
mod slot;
mod suite;
mod wat;

use dsh_whatif::gene::desk::{Command, Focus, Reply, Request, Standings, Trial, View};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;

use crate::glue::{self, GeneDesk};
use crate::state::{State, json};
use crate::tone::Tone;
use crate::widgets::{button, sentence, sign};

#[derive(Clone, Copy, Default, PartialEq)]
enum Pane {
    #[default]
    Gene,
    Suite,
    Arena,
    Slot,
    /// A receipt that was run again.
    Receipt,
    Wat,
}

/// The screen's state, which lasts while another screen shows.
#[derive(Clone, Copy)]
pub struct Desk {
    /// Made on first use, so that nobody else downloads the sandbox.
    client: StoredValue<Option<GeneDesk>, LocalStorage>,
    notice: RwSignal<Option<(Tone, String)>>,
    view: RwSignal<Option<View>>,
    pane: RwSignal<Pane>,
    input: RwSignal<String>,
    trial: RwSignal<Option<Trial>>,
    /// The last ranking, with its domain.
    standings: RwSignal<Option<(String, Standings)>>,
    receipt: RwSignal<Option<Standings>>,
    draft: RwSignal<wat::Draft>,
    problems: RwSignal<Vec<String>>,
    waiting: RwSignal<u32>,
    running: RwSignal<String>,
    is_unsaved: RwSignal<bool>,
}

impl Desk {
    pub fn new(notice: RwSignal<Option<(Tone, String)>>) -> Self {
        let (view, pane, input, trial, standings, receipt, draft, problems, waiting, running, is_unsaved) =
            Default::default();
        let client = StoredValue::new_local(None);
        Self {
            client,
            notice,
            view,
            pane,
            input,
            trial,
            standings,
            receipt,
            draft,
            problems,
            waiting,
            running,
            is_unsaved,
        }
    }

    fn get() -> Self {
        State::get().genes
    }

    fn client(self) -> GeneDesk {
        let create = || {
            GeneDesk::new(Closure::<dyn Fn(String)>::new(move |run| self.running.set(run)).into_js_value())
        };
        self.client.write_value().get_or_insert_with(create).clone()
    }

    /// One part of the view, which notifies only when that part changes.
    fn part<T: Default + PartialEq + Send + Sync + 'static>(self, pick: fn(&View) -> T) -> Memo<T> {
        Memo::new(move |_| self.view.read().as_ref().map(pick).unwrap_or_default())
    }

    fn focus(self) -> Focus {
        self.view.read_untracked().as_ref().map(|view| view.focus.clone()).unwrap_or_default()
    }

    fn act(self, command: Command) {
        self.send(command, self.focus(), js_sys::Array::new(), Box::new(|_| {}));
    }

    /// `done` follows a command that succeeds.
    fn act_then(self, command: Command, done: impl FnOnce(&Reply) + 'static) {
        self.send(command, self.focus(), js_sys::Array::new(), Box::new(done));
    }

    /// Takes files, folders and the names of examples.
    pub fn open(self, picked: js_sys::Array, as_build: bool) {
        if picked.length() > 0 {
            self.send(Command::Open { as_build }, self.focus(), picked, Box::new(|_| {}));
        }
    }

    fn send(self, command: Command, focus: Focus, picked: js_sys::Array, done: Box<dyn FnOnce(&Reply)>) {
        let request = Request { command, focus, now: js_sys::Date::new_0().to_iso_string().into() };
        let asked = glue::settled(self.client().ask(&json(&request), picked));
        *self.waiting.write() += 1;
        spawn_local(async move {
            let answer = asked.await.map(|answer| js_sys::Array::from(&answer)).and_then(|answer| {
                self.is_unsaved.set(answer.get(2).is_falsy());
                let reply = serde_json::from_str(&answer.get(0).as_string().unwrap_or_default());
                Ok(Reply {
                    bytes: js_sys::Uint8Array::new(&answer.get(1)).to_vec(),
                    ..reply.map_err(|it| it.to_string())?
                })
            });
            *self.waiting.write() -= 1;
            self.running.set(String::new());
            match answer {
                Ok(reply) => self.take(reply, done),
                Err(error) => self.problems.set(vec![error]),
            }
        });
    }

    fn take(self, reply: Reply, done: Box<dyn FnOnce(&Reply)>) {
        if reply.problems.is_empty() {
            done(&reply);
        }
        let Reply { view, trial, standings, news, problems, download, bytes } = reply;
        let before = self.view.read_untracked().as_ref().map(|it| (it.focus.domain.clone(), it.gene.clone()));
        let (domain, gene) = before.unwrap_or_default();
        if trial.is_some() || gene != view.gene {
            self.trial.set(trial);
        }
        // An input is kept from rival to rival.
        if let Some(now) = view.gene.as_ref().filter(|_| gene.is_none() || domain != view.focus.domain) {
            self.input.set(now.starter.clone());
        }
        match standings {
            Some(standings) if standings.verification.is_some() => {
                self.receipt.set(Some(standings));
                self.pane.set(Pane::Receipt);
            }
            Some(standings) => self.standings.set(Some((view.focus.domain.clone(), standings))),
            None => {}
        }
        if let Some(name) = download {
            glue::download(&name, &bytes);
        }
        if let Some(news) = news {
            self.notice.set(Some((Tone::Good, news)));
        }
        self.problems.set(problems);
        self.view.set(Some(view));
    }
}

#[component]
pub fn Genes() -> impl IntoView {
    let (state, desk) = (State::get(), Desk::get());
    desk.act(Command::Look);
    let has_genes = desk.part(|view| view.gene.is_some());
    let pane = Memo::new(move |_| desk.pane.get());
    let tab = move |(own, title): (Pane, &'static str)| {
        view! { <button role="tab" aria-selected=move || (pane.get() == own).to_string() on:click=move |_| desk.pane.set(own)>{title}</button> }
    };
    let tabs = [(Pane::Gene, "Try"), (Pane::Suite, "Suite"), (Pane::Arena, "Arena"), (Pane::Slot, "Slot")];
    let problem = |text: &String| view! { <div class="fact">{sign(Tone::Bad)} <pre>{text.replace('`', "")}</pre></div> };
    let unsaved =
        "this browser does not store the library, so it is lost with this tab. Export it to keep it.";
    view! {
        <header class="header">
            {button("quiet", "← Back", move || state.selection.show_genes(false))}
            <h1 class="brand">"Genes"</h1>
            <span class="muted progress" role="status">
                {move || (desk.waiting.get() > 0).then(|| Some(desk.running.get()).filter(|it| !it.is_empty()).unwrap_or("Working".into()) + "…")}
            </span>
            <Show when=move || desk.waiting.read() != 0>{button("small stop", "Stop", move || desk.client().stop())}</Show>
        </header>
        <main class="genes" data-testid="genes">
            <shelf::Shelf />
            <section class="views">
                <Show when=move || has_genes.get()><div class="bar tabs"><div role="tablist">{tabs.map(tab)}</div></div></Show>
                <div class="problems" role="alert" data-testid="gene-problems">
                    {move || desk.is_unsaved.get().then(|| view! { <div class="fact">{sign(Tone::Warn)} {sentence("", unsaved)}</div> })}
                    {move || desk.problems.read().iter().map(problem).collect_view()}
                </div>
                <div class="sheet-view">
                    {move || match pane.get() {
                        Pane::Wat => wat::Wat().into_any(),
                        Pane::Receipt => arena::Receipt().into_any(),
                        _ if !has_genes.get() => shelf::Welcome().into_any(),
                        Pane::Gene => gene::Gene().into_any(),
                        Pane::Suite => suite::Suite().into_any(),
                        Pane::Arena => arena::Arena().into_any(),
                        Pane::Slot => slot::Slots().into_any(),
                    }}
                </div>
            </section>
        </main>
    }
}

/// A count with its thousands apart.
fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

fn fact(tone: Tone, text: &str) -> AnyView {
    view! { <div class="fact">{sign(tone)} {sentence("", text)}</div> }.into_any()
}

fn domain_title(name: &str) -> String {
    if name.is_empty() { "No domain".into() } else { name.into() }
}
