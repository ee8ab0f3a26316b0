//! The command line as a user meets it: exit codes, archives, and its promises about their files.

use std::fs::{self, File};
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::common::{Case, Checkout, Dsh, Output};

const SECRET: &str = "hunter2-0123456789";

fn sdk() -> Case {
    Case::new(Dsh::V021, "sdk")
}

/// A home with a bundle, and an edit that a later layer overrides.
fn overridden() -> Case {
    sdk()
        .bundle("mine", "- id: llm-retry\n  disabled: false\n")
        .profile_patch("- id: llm-retry\n  disabled: true\n")
        .home_patch("- id: llm-retry\n  disabled: false\n")
}

#[track_caller]
pub fn assert_could_not_look(output: &Output, reason: &str) {
    assert!(output.code == 2 && output.stdout.is_empty() && output.stderr.contains(reason), "{output:#?}");
}

#[test]
fn check_exits_with_0_when_all_is_well_and_1_on_a_problem() {
    assert_eq!(sdk().cli(&["check"]).code, 0);
    for case in [overridden(), sdk().home_patch("- [")] {
        assert_eq!([&["check"][..], &["check", "--format", "json"]].map(|args| case.cli(args).code), [1, 1]);
    }
}

#[test]
fn exits_with_2_and_the_reason_when_it_cannot_look() {
    let checkout =
        sdk().file("notes.txt", "").file("broken.zip", "text").file("broken.tgz", "text").checkout();
    for (args, reason) in [
        (&["check", "--home", "nowhere"][..], "does not exist"),
        (&["check", "--home", "notes.txt"], "not a folder, a zip or a tar.gz"),
        (&["check", "--home", "broken.zip"], "cannot use `$CASE/broken.zip`"),
        (&["check", "--home", "broken.tgz"], "cannot use `$CASE/broken.tgz`"),
        (&["why", "no-such-row"], "no-such-row"),
        (&["check", "--no-such-option"], "--no-such-option"),
    ] {
        assert_could_not_look(&checkout.cli(args), reason);
    }
    for (args, reason) in [
        (&["check"][..], "no `dsh` on PATH"),
        (&["check", "--dsh", "nowhere"], "does not exist"),
        (&["check", "--dsh", "home"], "is not an npm install"),
    ] {
        assert_could_not_look(&checkout.run(checkout.command().args(args).env("PATH", "")), reason);
    }
}

#[test]
fn a_home_with_several_profiles_and_no_web_asks_for_one() {
    let manifest = r#"{ "dsh": { "profile": { "bundles": [] } } }"#;
    let one = sdk().file("home/profiles/work/package.json", manifest);
    let check = |checkout: Checkout| {
        checkout.run(checkout.command().args(["check", "--format", "json", "--dsh"]).arg(Dsh::V021.folder()))
    };
    assert_eq!(check(one.checkout()).json()["profile"], "work");
    assert_could_not_look(
        &check(one.file("home/profiles/play/package.json", manifest).checkout()),
        "play, work",
    );
}

/// The home's files, under the name that an archive gives them.
fn entries<'a>(case: &'a Case, top: &'a str) -> impl Iterator<Item = (String, &'a [u8])> {
    case.files.iter().map(move |(path, bytes)| (path.replacen("home/", top, 1), &bytes[..]))
}

fn write_zip<'a>(file: File, entries: impl Iterator<Item = (String, &'a [u8])>) {
    let mut zip = ZipWriter::new(file);
    for (name, bytes) in entries {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
}

fn write_tar_gz<'a>(file: File, entries: impl Iterator<Item = (String, &'a [u8])>) {
    let mut tar = tar::Builder::new(GzEncoder::new(file, Compression::fast()));
    for (name, bytes) in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, name, bytes).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap();
}

#[test]
fn an_archive_of_a_home_gives_the_folders_report() {
    let case = overridden();
    let checkout = case.checkout();
    let report = |home: &str| checkout.cli(&["check", "--format", "json", "--home", home]).json();
    let expected = report("home");
    assert_eq!(expected["findings"][0]["rule"], "overridden");
    let create = |name| File::create(checkout.path(name)).unwrap();
    for top in ["", ".dsh/", "备份/张三/.dsh/"] {
        write_zip(create("backup.zip"), entries(&case, top));
        // Windows PowerShell writes the names so.
        write_zip(
            create("BACKUP2.ZIP"),
            entries(&case, top).map(|(name, bytes)| (name.replace('/', "\\"), bytes)),
        );
        write_tar_gz(create("backup.tar.gz"), entries(&case, top));
        for archive in ["backup.zip", "BACKUP2.ZIP", "backup.tar.gz"] {
            let found = report(archive);
            // Paths that expressions build from the home differ, as the home's place does.
            let found: serde_json::Value =
                found.to_string().replace(&format!("$CASE/{archive}"), "$DSH_HOME").parse().unwrap();
            for part in ["outcome", "rows", "edits", "findings"] {
                assert_eq!(found[part], expected[part], "{part} of {archive} under `{top}`");
            }
        }
    }
}

#[test]
fn secrets_are_masked_everywhere_but_in_a_dump() {
    let entry =
        format!("- id: llm-retry\n  config: {{ apiKey: {SECRET}, url: 'https://me:{SECRET}@host' }}\n");
    let sound = sdk().profile_patch(&entry).home_patch("- id: llm-retry\n  config: {}\n");
    let broken = sdk().profile_patch(format!("- id: llm-retry\n  apiKey: {SECRET}: x\n"));
    for (case, command) in [
        (&sound, &["check"][..]),
        (&sound, &["why", "llm-retry"]),
        (&sound, &["why", "profiles/sdk/cordis.patch.yml:2"]),
        (&broken, &["check"]),
    ] {
        let tells =
            |options: &[&str]| format!("{:?}", case.cli(&[command, options].concat())).contains(SECRET);
        assert!(!tells(&[]) && !tells(&["--format", "json"]), "{command:?}");
        assert!(tells(&["--reveal"]), "{command:?}");
    }
    assert!(sdk().profile_patch(&entry).cli(&["dump"]).stdout.contains(SECRET));
}

#[test]
fn looking_writes_nothing_in_the_home() {
    for case in [sdk(), overridden()] {
        let checkout = case.checkout();
        for command in [&["dump"][..], &["check"], &["why", "llm-retry"]] {
            assert!(checkout.cli(command).code <= 1);
        }
        assert_eq!(checkout.current().files, case.files);
        assert_eq!(checkout.path("home/profiles").exists(), !case.files.is_empty());
    }
}

#[test]
fn stored_keys_are_not_read_even_when_a_layer_names_them() {
    let home = sdk().file("home/.credentials.yaml", format!("- insert: [{{ id: {SECRET}, name: a }}]\n"));
    let as_overlay = Case { patches: vec!["home/.credentials.yaml".into()], ..home.clone() };
    let as_link = home.clone().link("home/cordis.patch.yml", ".credentials.yaml");
    let manifest = r#"{ "dsh": { "bundle": { "patch": "../../../../.credentials.yaml" } } }"#;
    let as_bundle = home.profile_file("node_modules/mine/package.json", manifest).listing("mine");
    for case in [as_overlay, as_link, as_bundle] {
        assert_could_not_look(&case.cli(&["dump"]), "never reads");
        let report = case.cli(&["check", "--reveal", "--format", "json"]);
        assert!(report.stdout.contains("never reads") && !report.stdout.contains(SECRET), "{report:#?}");
    }
}

#[test]
fn a_zipped_wheel_reads_as_its_executable_does() {
    let mut files = fs::read_dir(Dsh::V012.folder()).unwrap().map(|entry| entry.unwrap().path());
    let wheel = files.find(|file| file.extension().is_some_and(|extension| extension == "whl")).unwrap();
    let case = Case::new(Dsh::V012, "web");
    let checkout = case.checkout();
    assert_eq!(checkout.run(checkout.command().args(["dump", "--dsh"]).arg(wheel)), case.real_dump());
}

#[test]
fn the_dsh_on_path_is_the_default() {
    let case = Case::new(Dsh::V010, "web");
    let (checkout, shims) = (case.checkout(), Dsh::V010.folder().join("node_modules/.bin"));
    assert_eq!(checkout.run(checkout.command().arg("dump").env("PATH", shims)), case.real_dump());
}

#[test]
fn a_damaged_catalog_cache_is_read_again() {
    let case = Case::new(Dsh::V010, "web");
    let checkout = case.checkout();
    let cache = checkout.path("cache");
    let dump = || {
        let mut command = checkout.command();
        checkout.run(command.args(["dump", "--dsh"]).arg(Dsh::V010.folder()).env("DSH_WHATIF_CACHE", &cache))
    };
    assert_eq!(dump(), case.real_dump());
    let file = cache.read_dir().unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&file).unwrap();
    fs::write(&file, &whole[..whole.len() / 2]).unwrap();
    assert_eq!(dump(), case.real_dump());
    assert_eq!(fs::read(&file).unwrap().len(), whole.len());
}
