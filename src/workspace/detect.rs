//! Which version, profile and platform the files speak of. No file that DSH keeps in a profile states its version.

use serde::{Deserialize, Serialize};

use super::Settings;
use super::layout::Contents;
use crate::compose::PastedDump;
use crate::evidence::Log;
use crate::files::Kind;
use crate::files::path::{self, Platform};
use crate::release::{Catalog, Version, default_version};
use crate::yaml::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detected<T> {
    pub value: T,
    pub basis: Basis,
    /// Why, as a clause.
    pub evidence: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    Stated,
    /// Read from the installation.
    Exact,
    Logged,
    Guess,
}

fn detected<T>(value: T, basis: Basis, evidence: impl Into<String>) -> Detected<T> {
    Detected { value, basis, evidence: evidence.into() }
}

/// The releases that stand for the strict rules, the best-effort ones, and those after the newest pinned release.
const STRICT: &str = "0.1.5-rc.1";
const BEST_EFFORT: &str = "0.1.6-alpha.2";
const NEWER: &str = "0.2.2-alpha.1";

pub fn version(contents: &Contents, settings: &Settings) -> Detected<Version> {
    if let Some(version) = &settings.version {
        return detected(version.clone(), Basis::Stated, "you chose it");
    }
    if let Some(install) = &contents.install {
        return detected(install.version.clone(), Basis::Exact, "your installation says so");
    }
    if let Some(version) = contents.log().and_then(|log| log.dsh.clone()) {
        return detected(version, Basis::Logged, "your log says so");
    }
    let strict = || {
        contents.log().filter(|log| log.is_strict)?;
        Some((STRICT.parse().ok()?, "only releases up to it word their errors as your log does".into()))
    };
    let guess =
        contents.dump().and_then(version_of_dump).or_else(strict).or_else(|| version_of_home(contents));
    let (version, evidence) = guess.unwrap_or_else(|| (default_version(), "the files do not say".into()));
    detected(version, Basis::Guess, evidence)
}

fn version_of_dump(dump: &PastedDump) -> Option<(Version, String)> {
    let module = |id: &str| {
        let row = dump.rows().iter().find(|row| row.value.get("id").and_then(Value::as_text) == Some(id))?;
        row.value.get("name")?.as_text()
    };
    let (version, row) = match (module("tool-executor-native"), module("settings"), module("hmr")) {
        (Some(_), ..) => (NEWER.parse().ok()?, "tool-executor-native"),
        (_, Some("@deepseek-ai/dsh-settings"), _) => (default_version(), "settings"),
        (.., Some("@deepseek-ai/dsh-hmr")) => (BEST_EFFORT.parse().ok()?, "hmr"),
        (.., Some("@deepseek-ai/cordis-plugin-hmr")) => (STRICT.parse().ok()?, "hmr"),
        _ => return None,
    };
    Some((version, format!("the dump's `{row}` row is like that release's")))
}

/// A home shows what has run there, which need not be what runs now. The newest trace wins.
fn version_of_home(contents: &Contents) -> Option<(Version, String)> {
    let at = |name: &str| path::join(&contents.home, name);
    let text = |name: &str| contents.files.read(&at(name)).text();
    let exists = |name: &String| matches!(contents.files.kind(&at(name)), Kind::File | Kind::Folder);
    let profiles = contents.own_profiles();
    let in_profiles =
        |name: &str| profiles.iter().map(|profile| format!("profiles/{profile}/{name}")).collect::<Vec<_>>();
    let says =
        |needle: &'static str| move |name: &String| text(name).is_some_and(|text| text.contains(needle));

    let log = contents.files.list(&at("logs")).into_iter().rfind(|name| name.starts_with("startup-"));
    let logged = log.map(|name| format!("logs/{name}")).and_then(|name| {
        let version = Log::read(&text(&name)?).dsh?;
        Some((version, format!("it wrote `{name}`")))
    });
    let declarative = (in_profiles("compatibility.json").into_iter())
        .chain(["settings.yaml.imported".into()])
        .find(exists)
        .or_else(|| in_profiles("cordis.patch.yml").into_iter().find(says("id: agent-preset-registry")))
        .map(|name| (default_version(), format!("`{name}` is from 0.1.7 or later")));
    match (logged, declarative) {
        (Some(logged), None) => return Some(logged),
        (Some(logged), _) if crate::release::RuleSet::of(&logged.0).presets_are_rows => return Some(logged),
        (_, Some(declarative)) => return Some(declarative),
        (None, None) => {}
    }

    // From 0.1.7 on, DSH deletes the fallback folder and imports the settings file when it starts.
    let fallback = in_profiles(".dsh-module-fallback").into_iter().find(exists);
    let trace = fallback.or_else(|| Some("settings.yaml".to_owned()).filter(exists));
    let linked = "profiles/node_modules/@deepseek-ai/dsh-base/package.json";
    let last_booted =
        text(linked).and_then(|text| Value::from_json(&text).ok()?.get("version")?.as_text()?.parse().ok());
    match (last_booted, trace) {
        (Some(version), Some(_)) => Some((version, format!("`{linked}` says so"))),
        (None, Some(name)) => {
            Some((STRICT.parse().ok()?, format!("0.1.7 or later would have removed `{name}`")))
        }
        (_, None) => None,
    }
}

pub fn profile(contents: &Contents, catalog: &Catalog) -> String {
    let dumped = contents.dump().and_then(|dump| {
        let labels: Vec<_> = dump.labels().map(|label| label.replace('\\', "/")).collect();
        let folders = labels.iter().map(|label| path::parent(label));
        let named = folders.into_iter().find(|folder| path::name(path::parent(folder)) == "profiles");
        let matching =
            catalog.templates.iter().filter(|(_, bundles)| bundles.iter().all(|name| labels.contains(name)));
        let template = matching.max_by_key(|(_, bundles)| bundles.len()).map(|(name, _)| name.as_str());
        named.map(path::name).or(template).map(str::to_owned)
    });
    let own = contents.own_profiles();
    let first = own.first().filter(|_| own.iter().all(|name| name != "web")).cloned();
    let is_there = |name: &&str| {
        own.iter().any(|it| it == name) || (own.is_empty() && catalog.templates.contains_key(*name))
    };
    let named = contents.evidence.iter().rev().filter_map(|(_, evidence)| evidence.profile()).find(is_there);
    dumped
        .or(named.map(Into::into))
        .or(contents.opened_profile.clone())
        .or(first)
        .unwrap_or_else(|| "web".into())
}

pub fn platform(contents: &Contents, settings: &Settings, profile: &str) -> Detected<Platform> {
    if let Some(platform) = settings.platform {
        return detected(platform, Basis::Stated, "you chose it");
    }
    let own = ["package.json", "cordis.patch.yml", "node_modules/.modules.yaml"].map(|name| {
        contents
            .files
            .read(&format!("{}/profiles/{profile}/{name}", contents.home))
            .text()
            .unwrap_or_default()
    });
    let dump = contents.dump().into_iter().map(|dump| &dump.document.text);
    match own.iter().chain(dump).chain(&contents.lone_texts).chain(&settings.home).any(|text| has_drive(text))
    {
        true => detected(Platform::Win32, Basis::Guess, "the files hold Windows paths"),
        false => detected(settings.browser_platform, Basis::Guess, "this browser runs on it"),
    }
}

/// Whether something like `C:\` or `/C:/` stands outside the comments of `text`.
fn has_drive(text: &str) -> bool {
    let lines = text.lines().filter(|line| line.starts_with("# == ") || !line.trim_start().starts_with('#'));
    lines.into_iter().any(|line| {
        let is_drive = |at: &[u8]| {
            !at[0].is_ascii_alphanumeric()
                && at[1].is_ascii_alphabetic()
                && matches!(at[2..], [b':', b'\\' | b'/'])
        };
        format!(" {line}").as_bytes().windows(4).any(is_drive)
    })
}
