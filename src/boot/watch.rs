//! Which saves a running DSH notices.

use super::{Boot, State};
use crate::compose::{Composition, Loader};

/// The files that DSH watches, if it reloads at all.
#[derive(Clone)]
pub struct Watch {
    /// Why no save is followed by a reload.
    pub off: Option<&'static str>,
    /// Why it may be off after all.
    pub doubt: Option<String>,
    pub patch_files: [String; 2],
    /// The profile's `package.json`, in releases that apply its bundle list live.
    pub manifest: Option<String>,
}

impl Watch {
    pub fn of(loader: Loader, composition: &Composition, boot: &Boot) -> Self {
        let (launch, rules) = (loader.launch, &loader.release.rules);
        let patch_files = [launch.in_profile("cordis.patch.yml"), launch.in_home("cordis.patch.yml")];
        if !rules.reloads_by_row {
            let is_off = rules.reads_patch_reload && reloads_at_startup(loader, composition);
            let off = is_off.then_some("the profile's `patchReload` is `startup`");
            return Self { off, doubt: None, patch_files, manifest: None };
        }
        let state = boot.provider_of("hmr").map(|row| &boot.rows[row].state);
        Self {
            off: state.is_none().then_some("the profile has no running `hmr` row"),
            doubt: state.and_then(State::doubt).map(|doubt| format!("`hmr` may not run: {}", doubt.reason)),
            patch_files,
            manifest: Some(launch.in_profile("package.json")),
        }
    }

    pub fn covers(&self, path: &str) -> bool {
        self.off.is_none() && self.patch_files.iter().chain(&self.manifest).any(|file| file == path)
    }
}

/// A profile that says nothing reloads live, unless it is an unchanged template that does not.
fn reloads_at_startup(loader: Loader, composition: &Composition) -> bool {
    let (profile, catalog, name) =
        (&composition.stack.profile, &loader.release.catalog, &loader.launch.profile);
    let stated = || profile.json.get("dsh")?.get("profile")?.get("patchReload")?.as_text();
    let is_template = catalog
        .templates
        .get(name)
        .is_some_and(|all| all.iter().eq(profile.bundles.iter().map(|(name, _)| name)));
    stated().map_or(is_template && catalog.startup_templates.contains(name), |mode| mode == "startup")
}
