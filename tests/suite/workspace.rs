//! What the page makes of the things that it is given, without a browser.

use std::io::Cursor;

use dsh_whatif::files::{Content, Files, Kind, Memory, Need};
use dsh_whatif::inspect::{LayerState, Outcome};
use dsh_whatif::workspace::{Basis, Focus, Input, Query, View, Want, Workspace};

use crate::common::{Case, Dsh};

/// Opens `inputs`. A folder's entries come from `folder`, and the paths that were read are returned.
fn open(inputs: Vec<Input>, folder: &[(&str, &str)]) -> (View, Vec<String>) {
    let (mut workspace, mut read) = (Workspace::default(), Vec::new());
    let files = Files::of(std::rc::Rc::new(Memory::of(folder.iter().copied())));
    (0..).zip(inputs).for_each(|(id, input)| workspace.open(id, input));
    loop {
        let wants = match workspace.ask(&Query::View(Focus::default())) {
            Ok(view) => return (serde_json::from_str(&view).unwrap(), read),
            Err(wants) => wants,
        };
        for want in wants {
            let (remote, need) = match want {
                Want::Entry { input, need } => (workspace.input(input).unwrap().remote().unwrap(), need),
                Want::Catalog { catalog } => {
                    workspace.add_catalog(
                        Dsh::all().find(|dsh| dsh.0 == catalog.to_string()).unwrap().release().catalog,
                    );
                    continue;
                }
            };
            match need {
                Need::Kind(path) => remote.supply_kind(&path, files.kind(&path)),
                Need::List(path) => remote.supply_listing(&path, files.list(&path)),
                Need::Read(path) => {
                    let is_folder = files.kind(&path) == Kind::Folder;
                    remote.supply_content(&path, if is_folder { Content::Absent } else { files.read(&path) });
                    read.push(path);
                }
            }
        }
    }
}

fn first_rule(view: &View) -> &str {
    view.report.findings.first().map_or("none", |finding| &finding.rule)
}

const MANIFEST: &str = r#"{ "dependencies": { "linked": "link:/work/linked" },
    "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal", "linked"] } } }"#;

#[test]
fn of_a_home_only_what_is_needed_is_read_and_a_bundle_behind_a_link_can_be_added() {
    let files = [
        (".dsh/profiles/desktop/package.json", MANIFEST),
        (".dsh/profiles/desktop/node_modules/unrelated/index.js", ""),
        (".dsh/sessions/1/log.jsonl", ""),
        (".dsh/.credentials.yaml", "key: hunter2"),
        ("linked/package.json", r#"{ "name": "linked", "dsh": { "bundle": { "patch": "a.yml" } } }"#),
        ("linked/a.yml", "[]"),
    ];
    let state = |view: &View| view.report.layers.iter().find(|layer| layer.name == "linked").unwrap().state;
    let (view, read) = open(vec![Input::folder(".dsh")], &files);
    assert_eq!(
        (&*view.setup.profile, state(&view), first_rule(&view)),
        ("desktop", LayerState::NotLoaded, "not-loaded")
    );
    assert!(
        !read.iter().any(|path| ["credentials", "sessions", "unrelated"].iter().any(|it| path.contains(it))),
        "{read:?}"
    );
    let view = open(vec![Input::folder(".dsh"), Input::folder("linked")], &files).0;
    assert_eq!((state(&view), view.report.outcome), (LayerState::Applied, Outcome::Started));
}

#[test]
fn a_lone_patch_is_shown_on_the_stock_profile() {
    let view = open(vec![Input::pasted("- id: llm-retyr\n  disabled: true\n")], &[]).0;
    assert_eq!((&*view.setup.profile, first_rule(&view), view.dead_edits), ("web", "unknown-id", 1));
}

#[test]
fn a_dump_saved_by_powershell_brings_its_version_profile_and_rows() {
    let dump =
        Case::new(Dsh::V015, "sdk").bundle("mine", "- insert: [{id: mine, name: b}]").real_dump().stdout;
    let utf16: Vec<u8> =
        format!("\u{feff}{}", dump.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let view = open(vec![Input::file("dump.txt", utf16.len() as u64, Cursor::new(utf16))], &[]).0;
    assert_eq!((&*view.report.dsh, &*view.setup.profile), ("0.1.5-rc.1", "sdk"));
    assert!(view.rows.contains(&"mine".into()));
}

#[test]
fn an_error_alone_says_nothing_of_the_stock_profile_and_with_the_file_leads_to_its_line() {
    let case = Case::stored(Dsh::V015, "37-duplicate-id");
    let error = case.real_boot().error;
    let view = open(vec![Input::pasted(&error)], &[]).0;
    assert!(view.lacks_files && view.report.findings.is_empty() && view.states.is_empty());
    assert_eq!((&*view.report.dsh, view.setup.version.basis), ("0.1.5-rc.1", Basis::Guess));

    let patch = str::from_utf8(&case.files[&case.in_profile("cordis.patch.yml")]).unwrap();
    let view = open(vec![Input::pasted(&error), Input::pasted(patch)], &[]).0;
    assert_eq!(view.evidence[0].1.causes[0].finding.as_ref().unwrap().rule, "duplicate-id");
}

#[test]
fn each_example_shows_what_its_card_says() {
    let show = |names: &[&str]| {
        let read = |name| {
            std::fs::read_to_string(crate::common::in_repository(&format!("examples/patches/{name}.yml")))
        };
        open(names.iter().map(|name| Input::pasted(&read(name).unwrap())).collect(), &[]).0
    };
    let problems = |view: &View| -> Vec<String> {
        let is_the_users = |finding: &&dsh_whatif::inspect::FindingReport| finding.is_problem();
        view.report.findings.iter().filter(is_the_users).map(|finding| finding.rule.clone()).collect()
    };
    assert_eq!(
        problems(&show(&["silent-slips"])),
        ["unknown-id", "unknown-key", "unknown-key", "string-not-boolean"]
    );
    assert_eq!(show(&["provider-off"]).report.outcome, Outcome::Failed);
    assert_eq!(problems(&show(&["layers-profile", "layers-overlay"])), ["overridden", "config-replaced"]);
    assert_eq!(problems(&show(&["stock"])), [""; 0]);
}
