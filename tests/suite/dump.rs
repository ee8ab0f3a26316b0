//! `dump` against `dsh --dump-config`.

use std::fs;

use serde_json::{Value, json};

use crate::common::{Case, Dsh, check_all, same_text, sweep};
use crate::generate::stack::stack;

/// Whether `dump` prints DSH's bytes, with its warnings, and fails when it fails.
pub fn agrees(case: &Case) -> Result<(), String> {
    let (real, ours) = (case.real_dump(), case.cli(&["dump"]));
    if real.code != ours.code {
        return Err(format!(
            "DSH exits {}: {}\nwe exit {}: {}",
            real.code, real.stderr, ours.code, ours.stderr
        ));
    }
    same_text("stdout", &real.stdout, &ours.stdout)?;
    // When a merge crashes halfway, DSH has by then warned about the layers below, and we have not.
    let is_left_out = |line: &&str| real.code != 0 && line.starts_with("dsh: [");
    let warnings: Vec<_> = real.stderr.trim().split('\n').filter(|line| !is_left_out(line)).collect();
    same_text("stderr", &warnings.join("\n"), ours.stderr.trim())
}

/// Whether `check` gives a report, with an error in it if DSH cannot even dump.
fn is_explained(case: &Case) -> Result<(), String> {
    let (real, ours) = (case.real_dump(), case.cli(&["check"]));
    let has_error = ours.stdout.contains("error[") && ours.stdout.contains("does not start");
    match ours.code <= 1 && (real.code == 0 || has_error) {
        true => Ok(()),
        false => Err(format!("DSH says: {}\n`check` says: {}{}", real.stderr, ours.stdout, ours.stderr)),
    }
}

#[test]
fn stored_cases() {
    check_all(sweep(Dsh::MAIN.to_vec(), Dsh::all().collect()).into_iter().flat_map(Case::all), agrees);
}

#[test]
fn stock_profiles() {
    let profiles = |dsh: Dsh| {
        dsh.release().catalog.templates.keys().map(|name| Case::new(dsh, name)).collect::<Vec<_>>()
    };
    check_all(Dsh::all().flat_map(profiles), |case| {
        assert!(case.real_dump().stdout.contains("- id: "), "{case} has no rows");
        agrees(case)
    });
}

#[test]
fn generated_stacks() {
    let stacks: Vec<_> = (0..sweep(48, 500)).map(stack).collect();
    check_all(&stacks, |case| agrees(case).and_then(|()| is_explained(case)));
    let merged = stacks.iter().filter(|case| case.real_dump().code == 0).count();
    assert!(merged > stacks.len() / 2, "only {merged} stacks get as far as a merge");
}

#[test]
fn files_as_users_save_them() {
    let patch = "# 我的设置\n- id: timer\n  config: { 名字: 值 }\n";
    let utf16: Vec<u8> = format!("\u{feff}{patch}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let gbk = b"# \xce\xd2\n- id: timer\n  config: { name: \xd6\xb5 }\n";
    let web = |name: &str| Case::new(Dsh::V021, "web").named(name);
    let cases = [
        web("BOM and CRLF").home_patch(format!("\u{feff}{}", patch.replace('\n', "\r\n"))),
        web("UTF-16").home_patch(utf16),
        web("GBK").home_patch(gbk),
        web("full-width colon").home_patch("- id：timer\n  disabled: true\n"),
        web("a folder for a patch").file("home/cordis.patch.yml/inner", patch),
        web("a folder for a profile's patch").profile_file("cordis.patch.yml/inner", patch),
        web("a broken link").link("home/cordis.patch.yml", "gone.yml"),
        web("a link").link("home/cordis.patch.yml", "../mine.yml").file("mine.yml", patch),
        web("BOM in the manifest").profile_file("package.json", "\u{feff}{}"),
    ];
    check_all(cases, |case| agrees(case).and_then(|()| is_explained(case)));
}

#[test]
fn a_row_may_hold_itself_until_a_later_entry_of_its_file() {
    let patch = "- insert: [&a {id: a, name: b}]\n- {id: a, config: [*a]}\n";
    let case = |rest| Case::new(Dsh::V021, "sdk-minimal").home_patch(format!("{patch}{rest}"));
    check_all(["", "- {id: a, config: {}}\n"].map(case), agrees);
}

/// The `dsh` command refuses this profile, which only the desktop app may start.
#[test]
fn the_desktop_profile_dumps_like_any_other() {
    let home = |profile| Case::new(Dsh::V021, profile).bundle("mine", "- insert: [{ id: a, name: b }]\n");
    assert_eq!(home("desktop").cli(&["dump"]), home("work").real_dump());
}

#[test]
fn what_rests_on_javascript_internals_is_unknown() {
    for entry in ["config: { __jsExpr: true }", "__proto__: { disabled: true }"] {
        let output =
            Case::new(Dsh::V021, "web").home_patch(format!("- {{ id: timer, {entry} }}")).cli(&["dump"]);
        assert_eq!((output.code, output.stdout.as_str()), (2, ""));
        assert!(output.stderr.contains("the dump is unknown"), "{output:?}");
    }
}

/// Each bundle as it is, and again with the version check waived if that refuses it.
#[test]
#[ignore = "needs DSH_WHATIF_CORPUS, a folder of third-party bundles"]
fn corpus() {
    let corpus = std::env::var_os("DSH_WHATIF_CORPUS").expect("DSH_WHATIF_CORPUS is not set");
    let folders = fs::read_dir(corpus).unwrap().map(|entry| entry.unwrap().path());
    let cases = folders.filter(|folder| folder.is_dir()).flat_map(|folder| {
        let manifest = fs::read_to_string(folder.join("package.json")).unwrap();
        let manifest: Value = serde_json::from_str(manifest.trim_start_matches('\u{feff}')).unwrap();
        let [name, version] = ["name", "version"].map(|key| manifest[key].as_str().unwrap_or_default());
        let case = Case::new(Dsh::V021, "web").named(folder.display());
        let installed = case.in_profile(&format!("node_modules/{name}"));
        let case = case.folder(&installed, &folder).listing(name);
        let exemption = json!({ format!("{name}@{version}"): [case.dsh.0] }).to_string();
        let is_refused = case.real_dump().stderr.contains("is incompatible");
        let waived = is_refused.then(|| case.clone().profile_file("compatibility.json", exemption));
        waived.into_iter().chain([case])
    });
    check_all(cases, |case| agrees(case).and_then(|()| is_explained(case)));
}
