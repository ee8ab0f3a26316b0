//! Files that were meant for this launch or were once read, and that DSH now passes over.

use super::moves::copy_entries;
use super::{PATCH_FILE, RULE, first_entry, never_read};
use crate::compose::{LayerKind, Nesting};
use crate::explain::context::whole;
use crate::explain::{Context, Finding, Grade, Severity};
use crate::yaml::{Hop, Value};

/// The launcher stops reading options at the first one that it does not know.
pub(super) fn late_overlays(cx: &Context) -> Vec<Finding> {
    let launch = cx.loader.launch;
    let named = launch.args.iter().enumerate().filter_map(|(at, word)| match word.as_str() {
        "--patch" => launch.args.get(at + 1).map(String::as_str),
        _ => word.strip_prefix("--patch="),
    });
    let finding = |file: &str| {
        let path = launch.platform.resolve(launch.cwd.as_ref().unwrap_or(&launch.home), file);
        let document = cx.loader.document(&path).unwrap_or_else(|fault| fault.place.document);
        let message = format!(
            "`--patch {file}` stands after an argument of the app, so DSH hands it to the app unread"
        );
        let diagnosis = RULE
            .says("after-app-argument", "file never read", message)
            .help("put `--patch` before the app's own arguments");
        Finding { voids: vec![whole(&document)], ..diagnosis.at(document.place_at(0)) }
    };
    named.map(finding).collect()
}

/// DSH Desktop's recovery moves the profile's patch file aside and starts from an empty one.
pub(super) fn backup(cx: &Context) -> Option<Finding> {
    let launch = cx.loader.launch;
    let names = cx.loader.files.list(&launch.profile_folder());
    let newest = names
        .iter()
        .rfind(|name| name.strip_prefix(PATCH_FILE).is_some_and(|rest| rest.starts_with(".bak-")))?;
    let document = cx.loader.document(&launch.in_profile(newest)).ok()?;
    let (start, target) = (first_entry(&document)?, launch.in_profile(PATCH_FILE));
    let current = cx.composition.stack.layers.iter().find(|layer| layer.kind == LayerKind::Profile)?;
    if current.documents.iter().any(|document| first_entry(document).is_some()) {
        return None;
    }
    let message = format!("a recovery reset `{PATCH_FILE}`, and your earlier entries are in `{newest}`");
    let place = start.clone();
    let diagnosis = never_read(cx, "recovered", message).severity(Severity::Note);
    let diagnosis =
        diagnosis.fix(Grade::Guess, format!("copy the entries back to `{PATCH_FILE}`"), move |mender| {
            copy_entries(mender, &start, &target)
        });
    Some(Finding { voids: vec![whole(&document)], ..diagnosis.at(place) })
}

/// Presets were folders before they became rows.
pub(super) fn preset_folders(cx: &Context) -> Vec<Finding> {
    let (launch, rows) = (cx.loader.launch, cx.rows());
    let holders = rows.iter().filter(|(_, row)| row.nesting == Nesting::Preset);
    let ids: Vec<_> =
        holders.filter_map(|(_, row)| cx.last(&row.object, "config")?.value.get("id").cloned()).collect();
    if ids.is_empty() || !cx.loader.release.rules.presets_are_rows {
        return Vec::new();
    }
    let finding = |id: String| {
        let file =
            |name: &str| cx.loader.document(&launch.in_home(&format!(".agent-presets/{id}/{name}"))).ok();
        let (document, about) = (file("agent.cordis.yml")?, file("preset.yml"));
        let message = format!("this DSH takes presets from rows, and never reads the folder of `{id}`");
        let (place, title) = (whole(&document), format!("insert `{id}` as a preset row"));
        let diagnosis = RULE.says("preset-folder", "file never read", message);
        let diagnosis = diagnosis
            .help("insert a `@deepseek-ai/dsh-agent-preset` row, with these rows under `config.plugins`");
        let diagnosis = diagnosis.fix(Grade::Guess, title, move |mender| {
            let about = about
                .as_ref()
                .and_then(|about| about.yaml().ok())
                .map(|root| root.value.clone())
                .unwrap_or_default();
            let described = ["name", "description", "order"]
                .into_iter()
                .filter_map(|key| Some((key, about.get(key)?.clone())));
            let config = Value::map([("id", id.as_str().into())].into_iter().chain(described));
            let config = config.with(&[Hop::from("plugins")], document.yaml().ok()?.value.clone());
            let id = format!("preset-{id}");
            mender.insert(Value::map([
                ("id", id.as_str().into()),
                ("name", "@deepseek-ai/dsh-agent-preset".into()),
                ("config", config),
            ]))
        });
        Some(Finding { voids: vec![place.clone()], ..diagnosis.at(place) })
    };
    let folders = cx.loader.files.list(&launch.in_home(".agent-presets")).into_iter();
    folders.filter(|id| !ids.contains(&id.as_str().into())).filter_map(finding).collect()
}
