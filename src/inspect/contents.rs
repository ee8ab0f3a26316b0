//! What a dropped folder or an archive holds, and where in it.

use crate::compose::profile_names;
use crate::files::{Files, Kind, path};
use crate::release::Install;
use crate::yaml::Value;

/// How far below the top a home or a package may lie: `backup/Users/me/.dsh`.
const DEPTH: usize = 6;

/// Folders looked into on one level. What holds a home or one package has few beside it.
const BREADTH: usize = 32;

/// What a folder is to DSH.
#[derive(Clone, Debug, PartialEq)]
pub enum Found {
    Home,
    /// A home's `profiles` folder.
    Profiles,
    Profile,
    Install,
    /// An npm package, and whether it declares itself a bundle.
    Package {
        name: String,
        is_bundle: bool,
    },
}

impl Found {
    /// What a folder with this `package.json` is.
    pub fn of_manifest(text: &str) -> Option<Self> {
        // A manifest that DSH would reject still says what it belongs to, so that the fault can be shown.
        let Ok(json) = Value::from_json(text.trim_start_matches('\u{feff}')) else {
            return text.contains("\"bundles\"").then_some(Self::Profile);
        };
        let declares = |what: &str| json.get("dsh").and_then(|dsh| dsh.get(what)).is_some();
        if declares("profile") && !declares("bundle") {
            return Some(Self::Profile);
        }
        let is_package_name = |name: &&str| {
            let parts: Vec<_> = name.split(['/', '\\']).collect();
            parts.len() == 1 + usize::from(name.starts_with('@'))
                && parts.iter().all(|part| !matches!(*part, "" | "." | ".."))
        };
        let name = json.get("name")?.as_text().filter(is_package_name)?;
        Some(Self::Package { name: name.into(), is_bundle: declares("bundle") })
    }
}

/// The topmost folder of `files` that means something to DSH, and what it is.
pub fn recognise(files: &Files) -> Option<(String, Found)> {
    let what = |folder: &str| {
        if is_home(files, folder) {
            return Some(Found::Home);
        }
        if path::name(folder) == "profiles" && !profile_names(files, path::parent(folder)).is_empty() {
            return Some(Found::Profiles);
        }
        let manifest = files.read(&path::join(folder, "package.json")).text();
        match manifest.as_deref().and_then(Found::of_manifest) {
            // The checkout of a bundle may well have DSH among its own dependencies.
            found @ Some(Found::Profile | Found::Package { is_bundle: true, .. }) => found,
            _ if Install::at(files, folder).is_some() => Some(Found::Install),
            None if files.kind(&path::join(folder, "cordis.patch.yml")) == Kind::File => Some(Found::Profile),
            found => found,
        }
    };
    search(files, |folder| Some((folder.to_owned(), what(folder)?)))
}

/// The folder of `files` that is a DSH home.
pub fn find_home(files: &Files) -> Option<String> {
    search(files, |folder| is_home(files, folder).then(|| folder.to_owned()))
}

fn is_home(files: &Files, folder: &str) -> bool {
    let has = |name: &str, kind| files.kind(&path::join(folder, name)) == kind;
    let has_profiles = has("profiles", Kind::Folder);
    let is_bare_home = || {
        ["settings.yaml", "cordis.patch.yml"].iter().any(|name| has(name, Kind::File))
            && !has("package.json", Kind::File)
    };
    let has_manifests = || !profile_names(files, folder).is_empty() || !has("package.json", Kind::File);
    (has_profiles && has_manifests()) || (path::name(folder) == ".dsh" && is_bare_home())
}

/// The first answer of `recognise` for a folder, from the top down.
fn search<T>(files: &Files, recognise: impl Fn(&str) -> Option<T>) -> Option<T> {
    let mut level = vec!["/".to_owned()];
    for _ in 0..DEPTH {
        if let Some(found) = level.iter().find_map(|folder| recognise(folder)) {
            return Some(found);
        }
        let is_plausible =
            |name: &String| !matches!(name.as_str(), "node_modules" | "sessions" | "__MACOSX" | ".git");
        let children = |folder: &String| {
            files
                .list(folder)
                .into_iter()
                .filter(is_plausible)
                .map(|name| path::join(folder, &name))
                .collect::<Vec<_>>()
        };
        let mut below: Vec<_> = level.iter().flat_map(children).collect();
        below.sort_by_key(|folder| path::name(folder) != ".dsh");
        level = below
            .into_iter()
            .take(8 * BREADTH)
            .filter(|folder| files.kind(folder) == Kind::Folder)
            .take(BREADTH)
            .collect();
    }
    None
}
