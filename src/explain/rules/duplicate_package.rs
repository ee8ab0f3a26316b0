use indexmap::IndexMap;

use super::stalls::{Account, keys_of};
use super::{Context, Example, Finding, Rule, Stage};
use crate::boot::{Finder, State};
use crate::compose::{LayerKind, RowId};
use crate::explain::Effect;
use crate::files::path;
use crate::js::package_name;

pub static RULE: Rule = Rule {
    name: "duplicate-package",
    stage: Stage::Active,
    doc: "A copy of one of DSH's own packages is installed with a plugin, and loads instead of DSH's. In the profile \
          it even replaces the module of DSH's own row. It gets there when a plugin lists it under `dependencies` \
          and not `peerDependencies`.",
    example: Example::new(
        "sdk-minimal",
        r#"{ "name": "@deepseek-ai/dsh-llm-retry", "version": "0.1.0", "type": "module", "main": "index.js" }"#,
        r#"{ "name": "dsh-retry", "version": "0.1.0", "type": "module", "main": "index.js" }"#,
    )
    .in_file("node_modules/dsh-retry/package.json")
    .failing_in("node_modules/@deepseek-ai/dsh-llm-retry/package.json"),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let shipped = &cx.loader.release.catalog.packages;
    // Two copies of a schema builder or of a helper do no harm.
    let is_core = |name: &&str| {
        (name.starts_with("@deepseek-ai/dsh") || name.starts_with("@deepseek-ai/cordis"))
            && shipped.contains_key(*name)
    };
    let mut copies: IndexMap<&str, (RowId, bool), foldhash::fast::FixedState> = IndexMap::default();
    for (row, boot) in cx.boot.rows.iter().enumerate().filter(|(_, boot)| !boot.is_shipped) {
        let is_loaded =
            !matches!(boot.state, State::Absent(_) | State::Disabled(crate::boot::Off::Switch { .. }));
        let Some(module) = boot.module.as_ref().filter(|_| is_loaded) else { continue };
        let named =
            cx.rows()[row].name.as_deref().and_then(package_name).filter(|_| module.package.is_some());
        if let Some(name) = named.filter(is_core) {
            copies
                .entry(name)
                .and_modify(|known| *known = if known.1 { *known } else { (row, true) })
                .or_insert((row, true));
        }
        let imports = module.imports.iter().filter(|import| import.file.is_some());
        for name in imports.filter_map(|import| package_name(&import.specifier)).filter(is_core) {
            copies.entry(name).or_insert((row, false));
        }
    }
    copies.into_iter().map(|(name, (row, is_module))| finding(cx, name, row, is_module)).collect()
}

fn finding(cx: &Context, name: &str, row: RowId, is_module: bool) -> Finding {
    let (id, finder) = (cx.rows()[row].label(), Finder::new(cx.loader, cx.composition));
    let package = cx.boot.rows[row].module.as_ref().and_then(|module| module.package.as_ref());
    let version = package
        .and_then(|package| package.version.as_deref())
        .map(|it| format!(" ({it})"))
        .unwrap_or_default();
    let (reason, message) = match is_module {
        true => ("shadows", format!("`{id}` runs the profile's copy of `{name}`{version} and not DSH's own")),
        false => (
            "second-copy",
            format!("`{id}` imports its own copy of `{name}`, which shares nothing with DSH's"),
        ),
    };
    let mut diagnosis = RULE.says(reason, "a second copy", message).effect(Effect::Effective);
    let mut bundles = cx.composition.stack.layers.iter().filter(|layer| layer.kind == LayerKind::Bundle);
    let bringer = bundles.find_map(|layer| {
        let manifest = layer
            .manifest
            .as_ref()
            .filter(|it| finder.lists(path::parent(&it.path), "dependencies", name))?;
        Some((&layer.label, manifest.place_of(&["dependencies", name]), layer.listed.clone()?))
    });
    let profile = &cx.composition.stack.profile;
    let place = match bringer {
        Some((bundle, dependency, listed)) => {
            let help =
                format!("update or remove `{bundle}`, which should list `{name}` under `peerDependencies`");
            diagnosis = diagnosis
                .link("it is a dependency here", dependency)
                .help(help)
                .command(cx.plugin_command("remove", bundle));
            listed
        }
        None if is_module => {
            diagnosis = diagnosis
                .help(format!("remove `{name}` from the profile's packages"))
                .command(cx.plugin_command("remove", name));
            profile.manifest.place_of(&["dependencies", name])
        }
        None => {
            let diagnosis = diagnosis.help(format!("list `{name}` under the plugin's `peerDependencies`"));
            return Account { diagnosis, row, suspects: keys_of(cx, row, &[]) }.finding(cx);
        }
    };
    Finding { row: Some(row), ..diagnosis.at(place) }
}
