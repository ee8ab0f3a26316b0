//! Errors and logs: alone, mangled on their way, and beside the files.

use dsh_whatif::evidence::{Evidence, Log, Symptom};
use dsh_whatif::inspect::Outcome;
use serde_json::json;

use super::{beside, pasted};
use crate::common::{Case, Dsh, check_all, require};

/// The stored cases for which DSH prints more than the faults of its wheel, each with what it prints.
fn noisy() -> impl Iterator<Item = Case> {
    Dsh::MAIN.into_iter().flat_map(Case::all).filter(|case| {
        let stock = Case::new(case.dsh, &case.profile).bootable().real_boot().error;
        case.story.cause != "none" && case.real_boot().error != stock
    })
}

fn causes(text: &str) -> Vec<(Option<String>, Vec<String>, bool)> {
    let brief = |symptom: Symptom| (symptom.rule, symptom.rows, symptom.is_fatal);
    Log::read(text).symptoms.into_iter().map(brief).collect()
}

#[test]
fn from_the_error_alone_the_cause_is_named_or_left_to_the_files() {
    check_all(noisy(), |case| {
        let boot = case.real_boot();
        let report = pasted(&boot.error).report(None);
        let first = report.causes.first().ok_or_else(|| format!("no cause in {}", boot.error))?;
        require(first.suspects.contains(&case.story.cause), || format!("{first:?} from {}", boot.error))?;
        require(report.outcome == Outcome::Unknown || json!(report.outcome) == boot.outcome, || {
            format!("{report:?}")
        })
    });
}

#[test]
fn beside_the_files_the_error_leads_to_their_first_finding() {
    check_all(noisy(), |case| {
        let (report, evidence) = beside(case, &case.real_boot().error);
        let found = evidence.causes[0].finding.as_ref();
        require(found == report.findings.first(), || {
            format!("{:?} leads to {found:?}", evidence.causes[0].message)
        })?;
        let differing = evidence.rows.iter().find(|row| json!(row.agreement) == "differs");
        require(differing.is_none(), || format!("{differing:?}"))
    });
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(change).collect::<Vec<_>>().join("\n")
}

fn wrapped(text: &str, width: usize) -> String {
    let cut = |line: &str| {
        line.chars().collect::<Vec<_>>().chunks(width).map(String::from_iter).collect::<Vec<_>>().join("\n")
    };
    each_line(text, cut)
}

#[test]
fn a_paste_reads_the_same_however_it_was_mangled() {
    check_all(noisy(), |case| {
        let text = case.real_boot().error;
        let on_windows = text.replace("file://$DSH_HOME", "file:///C:/Users/%E5%BC%A0%20san/.dsh");
        let on_windows = on_windows.replace("$DSH_HOME/profiles/", "C:\\Users\\张 三\\.dsh\\profiles\\");
        let rules = |text: &str| {
            causes(text)
                .into_iter()
                .map(|(rule, rows, is_fatal)| (rule, rows.len(), is_fatal))
                .collect::<Vec<_>>()
        };
        require(rules(&on_windows) == rules(&text), || {
            format!("with Windows paths: {:?}", causes(&on_windows))
        })?;
        let mut forms = vec![
            format!("\u{feff}PS C:\\work> dsh web\r\n{}\r\nPS C:\\work>", text.replace('\n', "\r\n")),
            each_line(&text, |line| format!("\x1b[31m{line}\x1b[0m")),
            each_line(&text, |line| format!("[2026-09-01 10:00:00.123] [launcher] {line}")),
            each_line(&text, |line| format!("> {line}")),
            text.replace("dsh: ", "desktop: "),
        ];
        forms.extend([61, 80, 97, 120].map(|width| wrapped(&text, width)));
        let odd = forms.iter().find(|form| causes(form) != causes(&text));
        require(odd.is_none(), || {
            format!("{:?} is not {:?} in\n{}", causes(odd.unwrap()), causes(&text), odd.unwrap())
        })
    });
}

#[test]
fn stack_traces_and_the_startup_log_tell_an_expression_from_a_plugin() {
    let patch = "- {id: tools, disabled: true}\n- id: llm-retry\n  config: {a: !!js x.y}\n";
    let checkout = Case::new(Dsh::V021, "sdk-minimal").profile_patch(patch).checkout();
    let printed = checkout.dsh(&[]).stderr;
    let file = checkout.path("home/logs").read_dir().unwrap().next().unwrap().unwrap().path();
    let logged = std::fs::read_to_string(file).unwrap();
    assert_eq!(causes(&logged), causes(&printed));
    let [(None, waiting, true), (Some(rule), failed, false)] = &causes(&logged)[..] else {
        panic!("{:?}", causes(&logged))
    };
    assert_eq!((&*waiting[0], &**rule, &*failed[0]), ("agent-loop", "expression-error", "llm-retry"));
    let log = Log::read(&logged);
    assert_eq!(
        (log.dsh.unwrap().to_string(), log.profile.unwrap()),
        ("0.2.1-rc.2".into(), "sdk-minimal".into())
    );
}

#[test]
fn every_release_is_understood_with_nodes_own_noise_around_it() {
    let utf16: Vec<u8> = "\u{feff}[]".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let faults = |dsh| {
        let case = |rule: &str| Case::new(dsh, "headless").named(rule).bootable();
        [
            case("yaml-syntax").profile_patch("- id: a\n  name: @b/c\n"),
            case("not-a-list").home_patch(""),
            case("wrong-encoding").profile_patch(&utf16),
            case("invalid-manifest").profile_file("package.json", "\u{feff}{}"),
            case("reserved-variable").file("home/.env", "PATH=/bin\n"),
            Case::new(dsh, "nowhere").named("unknown-profile"),
        ]
    };
    check_all(Dsh::all().flat_map(faults), |case| {
        let printed = case.checkout().dsh(&["-"]).stderr;
        let log = Log::read(&printed);
        let rules: Vec<_> = log.symptoms.iter().map(|symptom| symptom.rule.as_deref()).collect();
        require(rules == [Some(&*case.name)] && log.outcome == Outcome::Failed, || {
            format!("{rules:?} from {printed}")
        })
    });
}

#[test]
fn what_dsh_reads_is_never_taken_for_a_log_and_an_unknown_error_never_for_a_patch() {
    for input in [
        "- id: a\n  # Error: duplicate loader entry id: a\n  config: [",
        "[]",
        "",
        "id: a",
        r#"{"error": 1}"#,
    ] {
        assert!(Evidence::recognise("", input.as_bytes()).is_none(), "{input}");
    }
    let report = pasted("RangeError: something new\n    at main (app.js:1:1)").report(None);
    assert!(report.causes.is_empty() && report.note.is_some() && report.outcome == Outcome::Unknown);
}

#[test]
fn the_command_needs_no_dsh_and_shows_no_secret() {
    let row = "- insert: [{id: m, name: '@deepseek-ai/dsh-mcp-client', config: {serverName: m, command: a, env: {K: hunter2, N: 1}}}]";
    let error = Case::new(Dsh::V021, "sdk-minimal").profile_patch(row).real_boot().error;
    assert!(error.contains("hunter2"));
    let checkout = Case::new(Dsh::V021, "web").file("error.txt", error).checkout();
    for format in ["text", "json"] {
        let output = checkout
            .run(checkout.command().args(["evidence", "error.txt", "--format", format]).env("PATH", ""));
        assert!(
            output.code == 1
                && output.stdout.contains("invalid-config")
                && !output.stdout.contains("hunter2"),
            "{output:?}"
        );
    }
}
