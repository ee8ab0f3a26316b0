//! The page's inputs as signals, and the answers that the worker derives from them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use dsh_whatif::files::path::Platform;
use dsh_whatif::workspace::{Focus, InputId, Query, Settings, View};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::dialog::Dialog;
use crate::drafts::Drafts;
use crate::genes::Desk;
use crate::glue::{self, Client};
use crate::selection::Selection;
use crate::timeline::Recording;
use crate::tone::Tone;

#[derive(Clone, Copy)]
pub struct State {
    client: StoredValue<Client, LocalStorage>,
    /// Whether anything has been opened.
    pub is_open: RwSignal<bool>,
    pub settings: RwSignal<Settings>,
    pub selection: Selection,
    pub drafts: Drafts,
    pub recording: Recording,
    pub genes: Desk,
    pub dialog: RwSignal<Option<Dialog>>,
    pub notice: RwSignal<Option<(Tone, String)>>,
    pub view: RwSignal<Option<View>>,
    /// Fires when inputs or settings change, and with them the files under the drafts.
    pub reloaded: Trigger,
    /// Fires when `view` has caught up with an edit. Other questions wait for that, so that none delays a verdict.
    edited: Trigger,
    /// How many questions are with the worker, and how many files it has been given.
    pub waiting: RwSignal<u32>,
    pub files_read: RwSignal<u32>,
}

impl State {
    pub fn new() -> Self {
        let (files_read, notice) = (RwSignal::new(0), RwSignal::new(None));
        let on_progress = Closure::<dyn Fn(u32)>::new(move |count| files_read.set(count));
        let state = Self {
            client: StoredValue::new_local(Client::new(on_progress.into_js_value())),
            is_open: RwSignal::new(false),
            settings: RwSignal::default(),
            selection: Selection::in_url(),
            drafts: Drafts::new(),
            recording: Recording::default(),
            dialog: RwSignal::new(None),
            genes: Desk::new(notice),
            notice,
            view: RwSignal::new(None),
            reloaded: Trigger::new(),
            edited: Trigger::new(),
            waiting: RwSignal::new(0),
            files_read,
        };
        state.set(|settings| {
            settings.browser_platform = Platform::named(&glue::host_platform()).unwrap_or_default()
        });
        state.keep_view_current();
        state
    }

    fn keep_view_current(self) {
        let Selection { file, line, row, step, .. } = self.selection;
        let is_edited = StoredValue::new(false);
        Effect::new(move || {
            self.drafts.files.track();
            is_edited.set_value(true);
        });
        let query = move || {
            self.drafts.files.track();
            let focus = Focus { file: file.get(), line: line.get(), row: row.get(), step: step.get() };
            self.is_open.get().then_some(Query::View(focus))
        };
        let deliver = move |reply: &str| {
            self.view.set(serde_json::from_str(reply).ok());
            if std::mem::take(&mut *is_edited.write_value()) {
                self.edited.notify();
            }
        };
        self.keep_asking(Box::new(query), Rc::new(deliver));
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn client(self) -> Client {
        self.client.get_value()
    }

    /// Opens files, folders or pasted texts, for the screen that shows. A module is always a Gene.
    pub fn open(self, picked: impl IntoIterator<Item = JsValue>) {
        let is_module =
            |it: &JsValue| it.dyn_ref::<web_sys::File>().is_some_and(|it| it.name().ends_with(".wasm"));
        let picked: Vec<_> = picked.into_iter().collect();
        if picked.iter().any(is_module) {
            self.selection.show_genes(true);
        }
        if self.selection.is_genes.get_untracked() {
            return self.genes.open(picked.iter().collect(), false);
        }
        for picked in picked {
            self.client().open(&picked);
            self.is_open.set(true);
            self.reloaded.notify();
        }
    }

    pub fn close(self, input: InputId) {
        self.client().close(input);
        self.reloaded.notify();
    }

    /// Reads the open folders again.
    pub fn refresh(self) {
        self.client().refresh();
        self.reloaded.notify();
    }

    pub fn set(self, change: impl FnOnce(&mut Settings)) {
        self.settings.update(change);
        self.client().set(&json(&*self.settings.read_untracked()));
        self.reloaded.notify();
    }

    pub fn tell(self, tone: Tone, message: impl Into<String>) {
        self.notice.set(Some((tone, message.into())));
    }

    /// One part of the view, which notifies only when that part changes.
    pub fn part<T>(self, pick: impl Fn(&View) -> T + Send + Sync + 'static) -> Memo<T>
    where
        T: Default + PartialEq + Send + Sync + 'static,
    {
        Memo::new(move |_| self.view.read().as_ref().map(&pick).unwrap_or_default())
    }

    /// The answer to one question. A failure is shown to the user, and gives `None`.
    pub async fn ask<T: DeserializeOwned>(self, query: &Query) -> Option<T> {
        serde_json::from_str(&self.ask_json(query).await?).ok()
    }

    async fn ask_json(self, query: &Query) -> Option<String> {
        *self.waiting.write() += 1;
        let answer = glue::settled(self.client().ask(&json(query))).await;
        *self.waiting.write() -= 1;
        answer
            .map_err(|error| self.tell(Tone::Bad, format!("Could not inspect the files: {error}")))
            .ok()?
            .as_string()
    }

    /// The answer to `query`, kept current through every edit.
    pub fn watch<T>(self, query: impl Fn() -> Option<Query> + 'static) -> RwSignal<Option<T>>
    where
        T: DeserializeOwned + Send + Sync + 'static,
    {
        self.watch_unedited(move || {
            self.edited.track();
            query()
        })
    }

    /// The answer to a `query` that edits do not change.
    pub fn watch_unedited<T>(self, query: impl Fn() -> Option<Query> + 'static) -> RwSignal<Option<T>>
    where
        T: DeserializeOwned + Send + Sync + 'static,
    {
        let answer = RwSignal::new(None);
        let deliver = move |reply: &str| _ = answer.try_set(serde_json::from_str(reply).ok());
        self.keep_asking(Box::new(query), Rc::new(deliver));
        answer
    }

    /// One question is with the worker at a time, and an outdated reply is dropped.
    fn keep_asking(self, query: Box<dyn Fn() -> Option<Query>>, deliver: Rc<dyn Fn(&str)>) {
        let (next, is_asking) = (Rc::new(RefCell::new(None)), Rc::new(Cell::new(false)));
        Effect::new(move || {
            self.reloaded.track();
            next.replace(query());
            if is_asking.replace(true) {
                return;
            }
            let (next, is_asking, deliver) = (next.clone(), is_asking.clone(), deliver.clone());
            spawn_local(async move {
                while let Some(query) = next.take() {
                    if let Some(reply) = self.ask_json(&query).await.filter(|_| next.borrow().is_none()) {
                        deliver(&reply);
                    }
                }
                is_asking.set(false);
            });
        });
    }

    pub fn copy(self, text: &str) {
        let copied = glue::settled(glue::copy(text));
        spawn_local(async move {
            match copied.await {
                Ok(_) => self.tell(Tone::Good, "Copied"),
                Err(error) => self.tell(Tone::Bad, format!("Could not copy: {error}")),
            }
        });
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
