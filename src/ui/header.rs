//! What the answer is for: the profile, the version and the platform, as detected or chosen.

use dsh_whatif::files::path::Platform;
use dsh_whatif::release::pinned_versions;
use dsh_whatif::workspace::{Basis, Setup};
use leptos::prelude::*;

use crate::dialog::Dialog;
use crate::state::State;
use crate::widgets::{button, choice};

/// The one release with rules of its own that the site has no catalog for.
const BEST_EFFORT: &str = "0.1.6-alpha.2";

#[component]
pub fn Header() -> impl IntoView {
    let state = State::get();
    let setup = state.part(|view| Some(view.setup.clone()));
    let reveal = move |event| state.set(|settings| settings.reveal = event_target_checked(&event));
    view! {
        <header class="header">
            <a class="brand" href="./" title="Start over">"dsh-whatif"</a>
            {move || setup.get().map(|setup| [profile(state, &setup), version(state, &setup), platform(state, &setup)])}
            {button("", "Launch…", move || state.dialog.set(Some(Dialog::Launch)))}
            <label class="check reveal">
                <input type="checkbox" prop:checked=move || state.settings.read().reveal on:change=reveal />
                "Show secrets"
            </label>
            {button("", "Genes", move || state.selection.show_genes(true))}
        </header>
    }
}

fn profile(state: State, setup: &Setup) -> AnyView {
    let options = setup.profiles.iter().map(|name| (name.clone(), name.clone())).collect();
    choice("Profile", options, &setup.profile, move |name| {
        state.set(|settings| settings.profile = Some(name));
        state.selection.file.set(None);
        state.selection.step.set(None);
    })
}

fn version(state: State, setup: &Setup) -> AnyView {
    let current = &setup.version;
    let mut versions = pinned_versions();
    versions.extend(BEST_EFFORT.parse().into_iter().chain([current.value.clone()]));
    versions.sort_by(|a, b| b.cmp(a));
    versions.dedup();
    let (detected, chosen) = match current.basis {
        Basis::Stated => ("Detect".into(), current.value.to_string()),
        Basis::Exact => (format!("{} (installed)", current.value), String::new()),
        Basis::Logged => (format!("{} (from the log)", current.value), String::new()),
        Basis::Guess => (format!("{} (a guess)", current.value), String::new()),
    };
    let listed = versions.iter().map(|version| (version.to_string(), version.to_string()));
    let options =
        [(String::new(), detected)].into_iter().chain(listed).chain([("other".into(), "Another…".into())]);
    choice("DSH", options.collect(), &chosen, move |value| match value.as_str() {
        "other" => state.dialog.set(Some(Dialog::Launch)),
        _ => state.set(|settings| settings.version = value.parse().ok()),
    })
}

fn platform(state: State, setup: &Setup) -> AnyView {
    let titles = ["Linux", "macOS", "Windows"];
    let options =
        Platform::ALL.iter().zip(titles).map(|(platform, title)| (platform.name().into(), title.into()));
    choice("On", options.collect(), setup.platform.value.name(), move |name| {
        state.set(|settings| settings.platform = Platform::named(&name));
    })
}
