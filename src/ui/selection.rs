//! The one selection that all views share. It lives in the URL's fragment, so Back and Forward work.

use dsh_whatif::compose::LayerId;
use dsh_whatif::inspect::Location;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

#[derive(Clone, Copy)]
pub struct Selection {
    /// Whether the Genes screen shows in place of all else.
    pub is_genes: RwSignal<bool>,
    pub tab: RwSignal<Tab>,
    pub file: RwSignal<Option<String>>,
    pub line: RwSignal<u32>,
    pub row: RwSignal<Option<String>>,
    /// A service, which the graph shows in place of the row.
    pub service: RwSignal<Option<String>>,
    pub step: RwSignal<Option<LayerId>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Merge,
    Graph,
    Agents,
    Timeline,
    Evidence,
    Audit,
    Upgrade,
}

impl Tab {
    pub const ALL: [Self; 7] =
        [Self::Merge, Self::Graph, Self::Agents, Self::Timeline, Self::Evidence, Self::Audit, Self::Upgrade];

    pub fn title(self) -> &'static str {
        ["Merge", "Graph", "Agents", "Timeline", "Evidence", "Audit", "Upgrade"][self as usize]
    }

    pub fn name(self) -> String {
        self.title().to_lowercase().replace(' ', "-")
    }
}

impl Selection {
    pub fn in_url() -> Self {
        let (is_genes, tab, file, line, row, service, step) = Default::default();
        let selection = Self { is_genes, tab, file, line, row, service, step };
        selection.read_url();
        EventListener::new(&window(), "popstate", move |_| selection.read_url()).forget();
        // Browsers refuse more than a few history updates a second, and the cursor moves faster than that.
        Effect::new(move |_: Option<Timeout>| {
            let url = selection.url();
            Timeout::new(300, move || {
                _ = window()
                    .history()
                    .and_then(|it| it.replace_state_with_url(&JsValue::NULL, "", Some(&url)))
            })
        });
        selection
    }

    /// Makes a change that Back undoes.
    pub fn navigate(self, change: impl FnOnce()) {
        let Ok(history) = window().history() else { return change() };
        _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&untrack(|| self.url())));
        change();
        _ = history.push_state_with_url(&JsValue::NULL, "", Some(&untrack(|| self.url())));
    }

    pub fn show_genes(self, is_shown: bool) {
        self.navigate(|| self.is_genes.set(is_shown));
    }

    pub fn go_to(self, file: &str, line: u32) {
        self.navigate(|| {
            self.file.set(Some(file.to_owned()));
            self.line.set(line);
        });
    }

    pub fn choose_row(self, row: &str) {
        self.navigate(|| {
            self.row.set(Some(row.to_owned()));
            self.service.set(None);
        });
    }

    pub fn choose_service(self, service: &str) {
        self.navigate(|| {
            self.service.set(Some(service.to_owned()));
            self.tab.set(Tab::Graph);
        });
    }

    fn url(self) -> String {
        let fields = [
            ("screen", self.is_genes.get().then(|| "genes".into())),
            ("view", Some(self.tab.get()).filter(|tab| *tab != Tab::default()).map(Tab::name)),
            ("file", self.file.get()),
            ("line", Some(self.line.get()).filter(|line| *line > 1).map(|line| line.to_string())),
            ("row", self.row.get()),
            ("service", self.service.get()),
            ("step", self.step.get().map(|step| step.0.to_string())),
        ];
        let pair = |(key, value): (&str, Option<String>)| {
            Some(format!("{key}={}", js_sys::encode_uri_component(&value?)))
        };
        let fragment = fields.into_iter().filter_map(pair).collect::<Vec<_>>().join("&");
        if fragment.is_empty() { location().pathname().unwrap_or_default() } else { format!("#{fragment}") }
    }

    fn read_url(self) {
        let fragment = location().hash().unwrap_or_default();
        let Ok(fields) = UrlSearchParams::new_with_str(fragment.trim_start_matches('#')) else { return };
        self.tab
            .set(Tab::ALL.into_iter().find(|tab| Some(tab.name()) == fields.get("view")).unwrap_or_default());
        self.is_genes.set(fields.get("screen").is_some_and(|screen| screen == "genes"));
        self.file.set(fields.get("file"));
        self.line.set(fields.get("line").and_then(|line| line.parse().ok()).unwrap_or(1));
        self.row.set(fields.get("row"));
        self.service.set(fields.get("service"));
        self.step.set(fields.get("step").and_then(|step| step.parse().ok()).map(LayerId));
    }
}

/// The address that opens a file at a line.
pub fn url_of(Location { file, line }: &Location) -> String {
    format!("#file={}&line={line}", js_sys::encode_uri_component(file))
}
