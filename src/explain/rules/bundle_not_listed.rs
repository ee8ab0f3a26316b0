use super::{Context, Example, Finding, Grade, Rule, Severity, Stage};
use crate::compose::compatibility;
use crate::explain::context::whole;
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "bundle-not-listed",
    stage: Stage::Read,
    doc: "A bundle is installed but not in the profile's `dsh.profile.bundles`, so DSH never reads its patch. \
          Installing with a package manager does not add it there.",
    example: Example::new(
        "sdk-minimal",
        r#"{ "dependencies": { "dsh-notes": "^1.0.0" }, "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal"] } } }"#,
        r#"{ "dependencies": { "dsh-notes": "^1.0.0" }, "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal", "dsh-notes"] } } }"#,
    )
    .in_file("package.json").beside(&[
        ("node_modules/dsh-notes/package.json", r#"{ "name": "dsh-notes", "version": "1.0.0", "dsh": { "bundle": { "patch": "patch.yml" } } }"#),
        ("node_modules/dsh-notes/patch.yml", "- id: llm-retry\n  disabled: true\n"),
    ]),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let profile = &cx.composition.stack.profile;
    let launch = cx.loader.launch;
    let is_used = |name: &str| {
        let is_own_module = |module: &str| {
            module.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        profile.bundles.iter().any(|(listed, _)| listed == name)
            || cx.rows().iter().any(|(_, row)| row.name.as_deref().is_some_and(is_own_module))
    };
    let dependencies =
        profile.json.get("dependencies").and_then(Value::as_map).filter(|_| profile.fault.is_none());
    let unlisted = dependencies.into_iter().flat_map(|all| all.keys()).filter(|name| !is_used(name));
    let finding = |name: &str| {
        let file =
            |file: &str| cx.loader.document(&launch.in_profile(&format!("node_modules/{name}/{file}"))).ok();
        let manifest = Value::from_json(&file("package.json")?.text).ok()?;
        let patch = manifest.get("dsh")?.get("bundle")?.get("patch")?.as_text().and_then(file);
        let place = profile.manifest.place_of(&["dependencies", name]);
        let diagnosis = RULE.says(
            "installed",
            "not listed",
            format!("the bundle `{name}` is installed but not listed, so DSH never reads it"),
        );
        let diagnosis = diagnosis.help(format!("add `\"{name}\"` at the end of `dsh.profile.bundles`"));
        // Listing a bundle that DSH would refuse gains nothing.
        let is_admitted = matches!(
            compatibility::check(&manifest, &cx.composition.stack.exemptions, cx.loader.release),
            Ok(None)
        );
        let diagnosis = diagnosis.severity(if is_admitted { Severity::Warning } else { Severity::Note });
        let item = Value::from(name);
        let diagnosis = diagnosis.fix(Grade::Guess, format!("list `{name}`"), move |mender| {
            let (draft, list) = mender.bundle_list()?;
            draft.push(&list, item.clone())
        });
        Some(Finding {
            voids: patch.iter().map(whole).chain([place.clone()]).collect(),
            ..diagnosis.at(place)
        })
    };
    unlisted.filter_map(|name| finding(name)).collect()
}
