mod fixes;

use super::stalls::{self, Account, keys_of};
use super::{Context, Example, Finding, Rule, Severity, Stage};
use crate::boot::{Cause, Failure, Finder, Off, State};
use crate::compose::{Document, Place, RowId};
use crate::files::path;
use crate::js::{self, FailureKind, package_name};

pub static RULE: Rule = Rule {
    name: "module-not-found",
    stage: Stage::Active,
    doc: "The row's module cannot be imported. A `name` without `./` is a package, looked for in the profile and then \
          in DSH. A file outside the `profiles` folder cannot import DSH's packages, and a linked package gets only \
          those that it lists in `peerDependencies`.",
    example: Example::new(
        "sdk-minimal",
        "- insert:\n    - id: hello\n      name: hello.mjs\n",
        "- insert:\n    - id: hello\n      name: ./hello.mjs\n",
    )
    .beside(&[("hello.mjs", "export function apply() {}\n")]),
    judge: Some(|cx, edit| stalls::verdict(cx, edit, describe)),
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let is_nameless = |&(id, row): &(RowId, &crate::compose::Row)| {
        row.name.is_none() && matches!(cx.boot.rows[id].state, State::Disabled(Off::Unverifiable { .. }))
    };
    let nameless =
        cx.rows().iter().filter(is_nameless).map(|(row, _)| nameless(cx, row, "DSH disables it").finding(cx));
    stalls::findings(cx, describe).into_iter().chain(nameless).collect()
}

fn nameless(cx: &Context, row: RowId, outcome: &str) -> Account {
    let diagnosis = RULE.says(
        "no-name",
        "names no module",
        format!("`{}` has no `name`, and {outcome}", cx.rows()[row].label()),
    );
    let help = "name its module or, to change an existing row, patch it without `insert`";
    Account { diagnosis: diagnosis.help(help), row, suspects: keys_of(cx, row, &[]) }
}

fn describe(cx: &Context, cause: &Cause) -> Option<Account> {
    let (row, failure) = stalls::failure(cx, cause)?;
    let (id, name) = (cx.rows()[row].label(), cx.rows()[row].name.as_deref());
    let (diagnosis, key) = match (failure, name) {
        (Failure::Import(failure), _) => (import(cx, row, failure), "name"),
        (Failure::Include(why), _) if cx.rows().is_preset_folder(row) => (
            RULE.says("preset-file", "cannot be read", format!("no agent can use the preset `{id}`: {why}")),
            "config",
        ),
        (Failure::Include(why), _) => (
            RULE.says("include", "cannot be included", format!("`{id}` cannot include its file: {why}")),
            "config",
        ),
        (Failure::NoPlugin, None) => return Some(nameless(cx, row, "fails")),
        (Failure::NoPlugin, Some(name)) if name.starts_with("cordis:") => {
            let diagnosis = RULE.says("no-built-in", "no such module", format!("`{name}` is not built in"));
            (diagnosis.help("write `cordis:group` or `cordis:include`"), "name")
        }
        (Failure::NoPlugin, Some(name)) => {
            let diagnosis =
                RULE.says("no-plugin", "not a plugin", format!("`{}` exports no plugin", shown(cx, name)));
            (diagnosis.help("export a function `apply`, or make the plugin the default export"), "name")
        }
        _ => return None,
    };
    let mut suspects = keys_of(cx, row, &[key]);
    suspects.extend(cx.last(&cx.rows()[row].object, "disabled"));
    let is_installs_fault = cx.boot.rows[row].is_shipped
        && suspects
            .iter()
            .all(|it| !cx.kind_of(it).is_own() && cx.kind_of(it) != crate::compose::LayerKind::Bundle);
    let diagnosis = if is_installs_fault { diagnosis.severity(Severity::Note) } else { diagnosis };
    Some(Account { diagnosis: fixes::with_fixes(cx, diagnosis, row), row, suspects })
}

fn import(cx: &Context, row: RowId, failure: &js::Failure) -> super::Diagnosis {
    let (id, subject) = (cx.rows()[row].label(), shown(cx, &failure.subject));
    let (reason, problem) = match failure.kind {
        FailureKind::MissingPackage => ("package", format!("the package `{subject}` is not found")),
        FailureKind::MissingFile => ("file", format!("`{subject}` does not exist")),
        FailureKind::NotExported => ("not-exported", format!("its package does not export `{subject}`")),
        FailureKind::MissingExport => ("missing-export", failure.message.clone()),
        FailureKind::Syntax => ("syntax", format!("its code has a syntax error: {}", failure.message)),
        FailureKind::Unsupported => ("unsupported", format!("Node does not load `{subject}`")),
    };
    let from = failure.place.as_ref().map(|place| format!(" ({}:{})", shown(cx, &place.file), place.line));
    let message =
        format!("`{id}` cannot be imported: {}{}", cx.scrub(&problem, []), from.unwrap_or_default());
    let diagnosis = RULE.says(reason, "cannot be imported", message);
    let package = package_name(&failure.subject).filter(|_| failure.kind == FailureKind::MissingPackage);
    let catalog = &cx.loader.release.catalog;
    match (&failure.place, package) {
        (Some(_), _) if cx.boot.rows[row].is_shipped => super::Diagnosis { reason: "install", ..diagnosis }
            .help("this install of DSH is incomplete, as its Python wheels are: install it from npm, or disable the row"),
        (Some(place), Some(package)) if catalog.packages.contains_key(package) => {
            let is_linked = Finder::new(cx.loader, cx.composition).is_linked(path::parent(&place.file));
            super::Diagnosis { reason: if is_linked { "linked" } else { "outside-profiles" }, ..diagnosis }.help(
                match is_linked && cx.loader.release.rules.lends_peers {
                    true => format!("list `{package}` in the linked package's `peerDependencies`"),
                    false => "move the plugin into the profile's folder, from where DSH's packages can be imported".into(),
                },
            )
        }
        (None, Some(_)) if is_local_file(cx, row) => {
            super::Diagnosis { reason: "missing-dot", ..diagnosis }.help("start the name with `./`; without it, it is a package")
        }
        (_, Some(package)) if package.starts_with("@deepseek-ai/") => {
                diagnosis.help(format!("DSH {} does not ship it; use a release that does, or install it", cx.loader.release.version))
            }
            (_, Some(package)) => diagnosis.help(format!("install `{package}` from DSH's plugin page")).command(cx.plugin_command("add", package)),
        _ => diagnosis,
    }
}

/// Whether the row's `name` is a file beside the patch that inserts it.
fn is_local_file(cx: &Context, row: RowId) -> bool {
    let Place { document, .. } = cx.place(&cx.rows()[row].object);
    let Document { path: patch, .. } = &*document;
    let name = cx.rows()[row].name.as_deref().unwrap_or_default();
    cx.loader.files.kind(&cx.loader.launch.platform.join(path::parent(patch), name))
        == crate::files::Kind::File
}

/// A module's name, path or URL as reports write it.
fn shown(cx: &Context, name: &str) -> String {
    cx.loader.launch.name_of(&path::from_url(name).unwrap_or_else(|| name.into()))
}
