//! What `fix`, `set` and `undo` do to the disk.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::common::{Case, Checkout, Dsh};

const PATCH: &str = "home/profiles/sdk/cordis.patch.yml";
const SLIP: &[u8] = b"\xef\xbb\xbf# \xd6\xd0\xce\xc4\r\n- id: tool-web\n  disabled: no # \xb9\xd8\r\n";
const MENDED: &[u8] = b"\xef\xbb\xbf# \xd6\xd0\xce\xc4\r\n- id: tool-web\n  disabled: false # \xb9\xd8\r\n";

fn slipped() -> Checkout {
    Case::new(Dsh::V021, "sdk").profile_patch(SLIP).checkout()
}

fn bytes(checkout: &Checkout) -> Vec<u8> {
    fs::read(checkout.path(PATCH)).unwrap()
}

#[test]
fn a_write_keeps_every_other_byte_the_mode_and_the_link() {
    let case = Case::new(Dsh::V021, "sdk")
        .file("dotfiles/patch.yml", SLIP)
        .link(PATCH, "../../../dotfiles/patch.yml");
    let checkout = case.checkout();
    fs::set_permissions(checkout.path(PATCH), fs::Permissions::from_mode(0o640)).unwrap();
    for (args, expected) in [(&["fix", "--yes"][..], MENDED), (&["undo"], SLIP)] {
        assert_eq!(checkout.cli(args).code, 0);
        assert_eq!(bytes(&checkout), expected);
        assert!(checkout.path(PATCH).is_symlink());
        assert_eq!(fs::metadata(checkout.path(PATCH)).unwrap().permissions().mode() & 0o777, 0o640);
    }
    assert_eq!(checkout.current().files, case.files);
    assert_eq!(checkout.cli(&["undo"]).stdout, "Nothing to undo.\n");
}

#[test]
fn utf_16_is_saved_as_utf_8() {
    let text = "# 中\r\n[]\r\n";
    let wide: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let checkout = Case::new(Dsh::V021, "sdk").profile_patch(wide).checkout();
    assert_eq!(checkout.cli(&["fix", "--yes"]).code, 0);
    assert_eq!(bytes(&checkout), text.as_bytes());
}

#[test]
fn undo_goes_back_one_change_at_a_time_and_removes_what_was_created() {
    let checkout = Case::new(Dsh::V021, "sdk").checkout();
    assert_eq!(checkout.cli(&["set", "tool-web.disabled", "true", "--yes"]).code, 0);
    assert_eq!(checkout.cli(&["set", "tool-todo.disabled", "true", "--yes"]).code, 0);
    assert_eq!(checkout.cli(&["undo"]).code, 0);
    assert_eq!(bytes(&checkout), b"- id: tool-web\n  disabled: true\n");
    assert_eq!(checkout.cli(&["undo"]).code, 0);
    assert_eq!(checkout.path("home").read_dir().unwrap().count(), 0);
}

#[test]
fn undo_refuses_a_file_that_has_changed() {
    let checkout = slipped();
    checkout.cli(&["fix", "--yes"]);
    fs::write(checkout.path(PATCH), "[]\n").unwrap();
    let output = checkout.cli(&["undo"]);
    assert!(output.code == 2 && output.stderr.contains("has changed since the fix"), "{output:?}");
    assert_eq!(bytes(&checkout), b"[]\n");
}

/// Runs `fix`, waits for its question, does `meanwhile`, and answers.
fn answer(checkout: &Checkout, meanwhile: impl FnOnce(), answer: &str) -> Option<i32> {
    let mut command = checkout.command();
    command.args(["fix", "--profile", "sdk", "--dsh"]).arg(Dsh::V021.folder());
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    meanwhile();
    child.stdin.take().unwrap().write_all(answer.as_bytes()).unwrap();
    child.wait_with_output().unwrap().status.code()
}

#[test]
fn fix_asks_first_and_refuses_a_file_that_changed_meanwhile() {
    let checkout = slipped();
    assert_eq!((answer(&checkout, || {}, ""), bytes(&checkout)), (Some(1), SLIP.to_vec()));
    let edit = || fs::write(checkout.path(PATCH), "[]\n").unwrap();
    assert_eq!((answer(&checkout, edit, "y\n"), bytes(&checkout)), (Some(2), b"[]\n".to_vec()));
    let checkout = slipped();
    assert_eq!((answer(&checkout, || {}, "y\n"), bytes(&checkout)), (Some(0), MENDED.to_vec()));
}

#[test]
fn a_lock_of_dsh_holds_while_its_process_lives() {
    let checkout = slipped();
    let lock = checkout.path("home/profiles/sdk/package.json.lock");
    fs::write(&lock, format!("{}\n", std::process::id())).unwrap();
    let output = checkout.cli(&["fix", "--yes"]);
    assert!(output.code == 2 && output.stderr.contains("package.json.lock"), "{output:?}");
    assert!(bytes(&checkout) == SLIP && checkout.current().files.len() == 2);
    let mut exited = Command::new("true").spawn().unwrap();
    exited.wait().unwrap();
    fs::write(&lock, format!("{}\n", exited.id())).unwrap();
    assert_eq!(checkout.cli(&["fix", "--yes"]).code, 0);
    assert!(bytes(&checkout) == MENDED && !lock.exists());
}

#[test]
fn a_choice_is_made_only_by_its_number() {
    let checkout = Case::stored(Dsh::V021, "49-bundle-missing").checkout();
    let line = "profiles/sdk-minimal/package.json:11";
    let output = checkout.cli(&["fix", line, "--yes"]);
    assert!(
        output.code == 1 && output.stdout.contains("dsh plugin --profile sdk-minimal add dsh-timesheet"),
        "{output:?}"
    );
    assert_eq!(checkout.cli(&["fix", line, "--yes", "--choose", "9"]).code, 2);
    assert_eq!(
        checkout.cli(&["fix", line, "--yes", "--choose", "1", "--format", "json"]).json()["applied"],
        1
    );
}

#[test]
fn no_secret_is_shown_in_a_diff() {
    const SECRET: &str = "hunter2hunter2";
    let patch = format!("[]\n- id: web-search-deepseek\n  config:\n    apiKey: {SECRET}\n  disabled: no\n");
    let case =
        Case::new(Dsh::V021, "sdk").profile_patch(patch).file("home/.env", format!("\u{feff}A={SECRET}\n"));
    for format in ["text", "json"] {
        let output = case.cli(&["fix", "--format", format]);
        assert!(output.stdout.contains("apiKey") && output.stdout.contains("A=***"), "{output:?}");
        assert!(!output.stdout.contains(SECRET) && !output.stdout.contains("\"after\""), "{output:?}");
    }
    assert!(case.cli(&["fix", "--reveal"]).stdout.contains(SECRET));
}

#[test]
fn explain_prints_a_rule_s_page_and_needs_no_dsh() {
    let checkout = slipped();
    let explain = |name: &str| checkout.run(checkout.command().args(["explain", name]));
    assert_eq!(explain("merge-key").stdout, include_str!("../../../docs/rules/merge-key.md"));
    assert!(explain("merge-keys").stderr.contains("did you mean `merge-key`?"));
}
