//! Bundles from npm, which are read and never run.

use std::rc::Rc;

use dsh_whatif::cli::{Disk, PLATFORM};
use dsh_whatif::compose::LayerKind;
use dsh_whatif::js::Loading;
use dsh_whatif::release::VersionCheck;

use crate::common::{Case, Dsh, in_repository};

/// Each row of the bundle, with why its injects or its services are not all known.
fn gaps(name: &str) -> Vec<(String, Vec<String>)> {
    let installed = in_repository(".cache/bundles/node_modules");
    assert!(installed.is_dir(), "the bundles are not installed: run `./dev test`");
    let checkout = Case::new(Dsh::V021, "web").listing(name).checkout();
    let mut session = checkout.session();
    let root = PLATFORM.resolve("/", installed.to_str().unwrap());
    session.files.mount(&session.launch.in_profile("node_modules"), Rc::new(Disk), &root);
    session.release.rules.version_check = VersionCheck::None;
    let inspection = session.inspect();
    let composition = &inspection.composition;
    // A row that names a package which this DSH does not have is known to need and provide nothing.
    let is_missing = |row: usize| {
        let module = inspection.boot.rows[row].module.as_ref();
        module.is_some_and(|it| it.file.is_none() && matches!(it.loading, Loading::Fails(_)))
    };
    let own =
        composition.rows.iter().filter(|(_, row)| composition.kind_of(&row.object) == LayerKind::Bundle);
    own.map(|(id, row)| {
        (row.label().into(), if is_missing(id) { Vec::new() } else { inspection.plugin_detail(id).gaps })
    })
    .collect()
}

#[test]
fn nine_rows_in_ten_have_known_injects_and_services() {
    let rows = ["dsh-mnemon", "@deepseek-harness-tui/dsh-tui", "@anweat/dsh-browser"].map(gaps).concat();
    let unknown: Vec<_> = rows.iter().filter(|(_, gaps)| !gaps.is_empty()).collect();
    println!("known: {} of {} rows, and not {unknown:#?}", rows.len() - unknown.len(), rows.len());
    assert!(rows.len() > 20 && unknown.len() * 10 <= rows.len());
}
