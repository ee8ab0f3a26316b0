//! Bundles from npm, which are read and never run.

use dsh_whatif::compose::LayerKind;
use dsh_whatif::release::VersionCheck;

use crate::common::{Case, Dsh, check_all, in_repository, require};

#[test]
fn nine_rows_in_ten_have_known_injects_and_services() {
    let installed = in_repository(".cache/bundles/node_modules");
    assert!(installed.is_dir(), "the bundles are not installed: run `./dev test`");
    check_all(["dsh-mnemon", "@deepseek-harness-tui/dsh-tui", "@anweat/dsh-browser"], |name| {
        let case = Case::new(Dsh::V021, "web").listing(name);
        let checkout = case.checkout();
        let mut session = checkout.session();
        let root = dsh_whatif::cli::PLATFORM.resolve("/", installed.to_str().unwrap());
        session.files.mount(
            &session.launch.in_profile("node_modules"),
            std::rc::Rc::new(dsh_whatif::cli::Disk),
            &root,
        );
        session.release.rules.version_check = VersionCheck::None;
        let inspection = session.inspect();
        let composition = &inspection.composition;
        let own =
            composition.rows.iter().filter(|(_, row)| composition.kind_of(&row.object) == LayerKind::Bundle);
        let gaps: Vec<_> = own.map(|(id, row)| (row.label(), inspection.plugin_detail(id).gaps)).collect();
        let unknown: Vec<_> = gaps.iter().filter(|(_, gaps)| !gaps.is_empty()).collect();
        println!("{name}: {} of {} rows are known", gaps.len() - unknown.len(), gaps.len());
        require(!gaps.is_empty() && unknown.len() * 10 <= gaps.len(), || {
            format!("of {} rows: {unknown:#?}", gaps.len())
        })
    });
}
