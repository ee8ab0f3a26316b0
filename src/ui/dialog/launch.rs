//! The form for what decides the result and is in no file.

use dsh_whatif::compose::Env;
use dsh_whatif::release::Version;
use leptos::ev;
use leptos::prelude::*;

use crate::state::State;
use crate::widgets::sentence;

#[component]
pub fn Launch() -> impl IntoView {
    let state = State::get();
    let now = state.settings.get_untracked();
    let text = |value: Option<String>| RwSignal::new(value.unwrap_or_default());
    let line = |(name, value): (String, Option<String>)| {
        value.map_or_else(|| name.clone(), |value| format!("{name}={value}"))
    };
    let variables = text(Some(now.env.stated.into_iter().map(line).collect::<Vec<_>>().join("\n")));
    let others_unset = RwSignal::new(now.env.is_complete);
    let (args, patches) = (text(Some(now.args.join("\n"))), text(Some(now.patches.join("\n"))));
    let (version, profile) = (text(now.version.map(|it| it.to_string())), text(now.profile));
    let (home, cwd, user_home) = (text(now.home), text(now.cwd), text(now.user_home));
    let error = RwSignal::new(None::<String>);

    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let given =
            |text: RwSignal<String>| Some(text.read().trim().to_owned()).filter(|text| !text.is_empty());
        let lines = |text: RwSignal<String>| -> Vec<String> {
            text.read().lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect()
        };
        let Ok(version) =
            given(version).map(|text| text.trim_start_matches('v').parse::<Version>()).transpose()
        else {
            return error
                .set(Some("write the version as `dsh --version` prints it, such as `0.1.7-rc.2`.".into()));
        };
        if let Some(path) = [home, cwd, user_home]
            .into_iter()
            .filter_map(given)
            .find(|it| dsh_whatif::workspace::absolute(it).is_none())
        {
            return error
                .set(Some(format!("`{path}` is not a full path, such as `C:\\Users\\me` or `/home/me`.")));
        }
        let variable = |line: String| match line.split_once('=') {
            Some((name, value)) => (name.trim().to_owned(), Some(value.to_owned())),
            None => (line, None),
        };
        state.set(|settings| {
            settings.env = Env {
                stated: lines(variables).into_iter().map(variable).collect(),
                is_complete: others_unset.get(),
            };
            (settings.args, settings.patches) = (lines(args), lines(patches));
            (settings.version, settings.profile) = (version, given(profile));
            (settings.home, settings.cwd, settings.user_home) = (given(home), given(cwd), given(user_home));
        });
        state.dialog.set(None);
    };
    let field = |label: &'static str, hint: &'static str, value: RwSignal<String>| {
        view! { <label class="field">{label} <input type="text" spellcheck="false" placeholder=hint bind:value=value /></label> }
    };
    let area = |label: &'static str, hint: &'static str, value: RwSignal<String>| {
        view! { <label class="field">{label} <textarea rows="3" spellcheck="false" placeholder=hint bind:value=value></textarea></label> }
    };
    view! {
        <form on:submit=submit>
            <p class="muted">"All of this is optional. What you leave out is detected, or treated as unknown."</p>
            {area("Variables, one a line. A name alone says that it is unset.", "TOKEN=anything\nDSH_TOOLS_MODE", variables)}
            <label class="check"><input type="checkbox" bind:checked=others_unset />"All other variables are unset"</label>
            <div class="fields">
                {area("App arguments, one a line", "--no-open", args)}
                {area("--patch files in the home, one a line", "extra.yml", patches)}
                {field("DSH version", "0.1.7-rc.2", version)}
                {field("Profile", "desktop", profile)}
                {field("Path of the DSH home", "C:\\Users\\me\\.dsh", home)}
                {field("Path of your user folder", "C:\\Users\\me", user_home)}
                {field("Working directory", "C:\\work\\project", cwd)}
            </div>
            {move || error.get().map(|error| sentence("help", &error))}
            <button class="primary">"Use these"</button>
        </form>
    }
}
