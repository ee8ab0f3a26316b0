//! What a dropped folder or an archive holds, and where in it.

use crate::files::{Files, Kind, path};

/// How far below the top a home or a package may lie: `backup/Users/me/.dsh`.
const DEPTH: usize = 6;

/// Folders looked into on one level. What holds a home or one package has few beside it.
const BREADTH: usize = 32;

/// The folder of `files` that is a DSH home.
pub fn find_home(files: &Files) -> Option<String> {
    search(files, |folder| is_home(files, folder).then(|| folder.to_owned()))
}

pub(super) fn is_home(files: &Files, folder: &str) -> bool {
    let has = |name: &str, kind| files.kind(&path::join(folder, name)) == kind;
    let has_profiles = has("profiles", Kind::Folder);
    let is_bare_home = || {
        ["settings.yaml", "cordis.patch.yml"].iter().any(|name| has(name, Kind::File))
            && !has("package.json", Kind::File)
    };
    let has_manifests =
        || !crate::compose::profile_names(files, folder).is_empty() || !has("package.json", Kind::File);
    (has_profiles && has_manifests()) || (path::name(folder) == ".dsh" && is_bare_home())
}

/// The first answer of `recognise` for a folder, from the top down.
pub(super) fn search<T>(files: &Files, recognise: impl Fn(&str) -> Option<T>) -> Option<T> {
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
