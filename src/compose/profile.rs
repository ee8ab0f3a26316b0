//! A profile's manifest: which bundles it lists, after DSH's own rewrites.

use std::rc::Rc;

use serde::de::IgnoredAny;

use super::{Cause, Document, Fault, Loader, Place};
use crate::files::{Files, Kind, path};
use crate::yaml::Value;

pub struct Profile {
    /// Empty if the profile does not exist yet.
    pub manifest: Rc<Document>,
    pub json: Value,
    /// DSH would create it from its template on first use.
    pub is_stock: bool,
    /// Each bundle's name, and the line that lists it.
    pub bundles: Vec<(String, Place)>,
    pub fault: Option<Fault>,
}

/// The profiles that exist in a home.
pub fn profile_names(files: &Files, home: &str) -> Vec<String> {
    let folder = path::join(home, "profiles");
    let exists = |name: &String| files.kind(&format!("{folder}/{name}/package.json")) == Kind::File;
    files
        .list(&folder)
        .into_iter()
        .filter(|name| is_valid_name(name) && !name.starts_with('.'))
        .filter(exists)
        .collect()
}

fn is_valid_name(name: &str) -> bool {
    !matches!(name, "" | "." | ".." | "node_modules") && !name.contains(['/', '\\'])
}

impl Loader<'_> {
    pub(super) fn profile(&self) -> Profile {
        let path = format!("{}/package.json", self.launch.profile_folder());
        let mut profile = Profile {
            manifest: self.blank(&path),
            json: Value::Null,
            is_stock: false,
            bundles: Vec::new(),
            fault: None,
        };
        profile.fault = self.fill(&mut profile, &path).err();
        profile
    }

    fn fill(&self, profile: &mut Profile, path: &str) -> Result<(), Fault> {
        let catalog = &self.release.catalog;
        let template = catalog.templates.get(&self.launch.profile);
        let fault =
            |cause, manifest: &Rc<Document>, keys: &[&str]| Fault { cause, place: manifest.place_of(keys) };
        let from_template =
            |place: Place| template.into_iter().flatten().map(move |name| (name.clone(), place.clone()));
        if !is_valid_name(&self.launch.profile) {
            return Err(fault(Cause::InvalidProfileName, &profile.manifest, &[]));
        }
        profile.manifest = match self.document(path) {
            Err(Fault { cause: Cause::FileMissing, place }) if template.is_some() || self.dump.is_some() => {
                profile.is_stock = true;
                profile.bundles = from_template(place).collect();
                return Ok(());
            }
            Err(Fault { cause: Cause::FileMissing, place }) => {
                return Err(Fault { cause: Cause::NoSuchProfile, place });
            }
            other => other?,
        };
        let manifest = &profile.manifest;
        profile.json = read_manifest(manifest)?;
        let setting = |key: &str| profile.json.get("dsh")?.get("profile")?.get(key);
        let is_reload_mode = |mode: &Value| matches!(mode.as_text(), Some("live" | "startup"));
        if self.release.rules.reads_patch_reload && !setting("patchReload").is_none_or(is_reload_mode) {
            return Err(fault(Cause::InvalidPatchReload, manifest, &["dsh", "profile", "patchReload"]));
        }
        let list = manifest.place_of(&["dsh", "profile", "bundles"]);
        let names: Vec<String> = match setting("bundles") {
            None | Some(Value::Null) => Vec::new(),
            Some(Value::List(items)) => items.iter().map(|item| item.value.to_js_string()).collect(),
            Some(_) => return Err(Fault { cause: Cause::BundlesNotAList, place: list }),
        };
        if catalog.outdated_lists.get(&self.launch.profile) == Some(&names) {
            profile.bundles = from_template(list).collect();
            return Ok(());
        }
        let items = manifest
            .yaml()
            .ok()
            .and_then(|root| root.value.get("dsh")?.get("profile")?.get("bundles")?.as_list());
        let place = |at: usize| {
            items.and_then(|items| items.get(at)).map_or(list.clone(), |item| manifest.place(item.span))
        };
        let listed = names.into_iter().enumerate().map(|(at, name)| (name, place(at)));
        profile.bundles = listed.filter(|(name, _)| !catalog.retired_bundles.contains(name)).collect();
        Ok(())
    }
}

/// A `package.json`, which DSH reads as strict JSON.
pub(super) fn read_manifest(document: &Rc<Document>) -> Result<Value, Fault> {
    match document.json() {
        Ok(json) if json.as_map().is_some() => Ok(json.clone()),
        Ok(_) => Err(Fault { cause: Cause::NotAnObject, place: document.place_at(0) }),
        Err(error) => {
            let line = document.lines().range(&document.text, error.line() as u32);
            let offset = document
                .text
                .floor_char_boundary((line.start + error.column().saturating_sub(1)).min(line.end));
            // Skipping values checks the grammar alone, which is all that DSH's reader asks for.
            let cause = match serde_json::from_str::<IgnoredAny>(&document.text) {
                Ok(_) => Cause::Refused(format!(
                    "it nests past the limit of 128 levels, or holds half a character or a huge number ({error})"
                )),
                Err(_) => Cause::NotJson(error.to_string()),
            };
            Err(Fault { cause, place: document.place_at(offset) })
        }
    }
}
