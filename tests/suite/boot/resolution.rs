//! How a profile finds its bundles, and a row its package.

use dsh_whatif::inspect::RowState;
use serde_json::json;

use super::compare::Tally;
use crate::common::{Case, Dsh, check_all, require};
use crate::dump::agrees;

/// A package whose plugin provides the service `from-<mark>`.
fn package(case: Case, folder: &str, mark: &str, dependencies: &[&str]) -> Case {
    let dependencies: serde_json::Map<_, _> =
        dependencies.iter().map(|name| (name.to_string(), "*".into())).collect();
    let name = folder.rsplit("node_modules/").next();
    let manifest = json!({ "name": name, "type": "module", "main": "index.js", "keywords": ["dsh"], "dependencies": dependencies });
    case.file(&format!("{folder}/package.json"), manifest.to_string()).file(
        &format!("{folder}/index.js"),
        format!("export function apply(ctx) {{ ctx.provide('from-{mark}', {{}}) }}"),
    )
}

/// A bundle in `folder` that depends on these packages.
fn kit(case: Case, folder: &str, name: &str, dependencies: &[&str]) -> Case {
    let dependencies: serde_json::Map<_, _> =
        dependencies.iter().map(|name| (name.to_string(), "*".into())).collect();
    let manifest = json!({
        "name": name, "version": "1.0.0", "exports": { ".": "./index.js" }, "dependencies": dependencies,
        "dsh": { "bundle": { "patch": "./cordis.patch.yml" } },
    });
    case.file(&format!("{folder}/package.json"), manifest.to_string())
        .file(&format!("{folder}/cordis.patch.yml"), "[]\n")
}

#[test]
fn a_row_finds_the_packages_of_listed_bundles_and_the_nearest_copy_wins() {
    const MODULES: &str = "home/profiles/sdk-minimal/node_modules";
    let at = |inner: &str| format!("{MODULES}/{inner}");
    let base = |name: &str, module: &str| {
        Case::new(Dsh::V021, "sdk-minimal")
            .named(name)
            .profile_patch(format!("- insert: [{{id: mine, name: '{module}'}}]"))
    };
    let nested = |case| {
        package(
            kit(case, &at("kit"), "kit", &["helper", "absent"]),
            &at("kit/node_modules/helper"),
            "kit",
            &[],
        )
    };
    let linked = package(
        kit(base("a linked bundle", "helper"), "src/kit", "kit", &["helper"]),
        "src/node_modules/helper",
        "beside",
        &[],
    );
    let twin = package(
        kit(base("a nested namesake", "helper"), &at("first"), "first", &["kit"]),
        &at("first/node_modules/kit"),
        "twin",
        &[],
    );
    let shipped = "@deepseek-ai/dsh-tool-str-replace-editor";
    let rival = package(
        kit(base("DSH's own", shipped), &at("kit"), "kit", &[shipped]),
        &at(&format!("kit/node_modules/{shipped}")),
        "rival",
        &[],
    );
    let cases = [
        (nested(base("a listed bundle", "helper")).listing("kit"), Some("from-kit")),
        (nested(base("a bundle that is not listed", "helper")), None),
        (
            package(nested(base("a local copy", "helper")), &at("helper"), "local", &[]).listing("kit"),
            Some("from-local"),
        ),
        (
            package(
                nested(base("a shared copy", "helper")),
                "home/profiles/node_modules/helper",
                "shared",
                &[],
            )
            .listing("kit"),
            Some("from-kit"),
        ),
        (linked.link(&at("kit"), "../../../../src/kit").listing("kit"), Some("from-beside")),
        (nested(twin).listing("first").listing("kit"), Some("from-kit")),
        (rival.listing("kit"), None),
    ];
    check_all(cases.iter().map(|(case, _)| case), |case| {
        let report = Tally::default().agrees(case)?;
        let row = report.rows.iter().find(|row| row.id.as_deref() == Some("mine")).unwrap();
        let wanted = cases.iter().find(|(own, _)| own.name == case.name).unwrap().1;
        require(row.state != RowState::Unknown && row.provides.first().map(String::as_str) == wanted, || {
            format!("{row:?}")
        })
    });
}

#[test]
fn profiles_are_found_made_and_rewritten_as_dsh_does() {
    let bundles = |names: &[&str]| {
        let names: Vec<_> = names.iter().map(|name| format!("@deepseek-ai/dsh-{name}")).collect();
        json!({ "dsh": { "profile": { "bundles": names } } }).to_string()
    };
    let cases = Dsh::MAIN.into_iter().flat_map(|dsh| {
        let manifest =
            |profile, text: &str| Case::new(dsh, profile).named(text).profile_file("package.json", text);
        let names = [".", "..", "a/b", "node_modules", "no-template"].map(|name| Case::new(dsh, name));
        names.into_iter().chain([
            manifest("work", "[]"),
            manifest("work", "{}"),
            manifest("headless", &bundles(&["base", "web-app", "headless"])),
            manifest("headless", &bundles(&["base", "web-app", "headless", "sdk-app"])),
            kit(
                Case::new(dsh, "sdk"),
                "home/profiles/sdk/node_modules/@deepseek-ai/dsh-base",
                "@deepseek-ai/dsh-base",
                &[],
            ),
        ])
    });
    check_all(cases, agrees);
}

#[test]
fn an_include_without_its_file_runs_its_initial_rows() {
    let row =
        "{id: list, name: 'cordis:include', config: {path: new.yml, initial: [{id: first, name: ./a.mjs}]}}";
    let case = Case::new(Dsh::V021, "sdk-minimal").profile_patch(format!("- insert: [{row}]"));
    let report = Tally::default().agrees(&case.profile_file("a.mjs", "export function apply() {}")).unwrap();
    assert!(
        report.rows.iter().any(|row| row.id.as_deref() == Some("first") && row.state == RowState::Active)
    );
}
