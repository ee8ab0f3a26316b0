//! What no run can judge: unstated variables, unreadable code, and releases that cannot be run.

use std::rc::Rc;

use dsh_whatif::compose::Launch;
use dsh_whatif::files::{Files, Memory};
use dsh_whatif::inspect::{Outcome, Report, RowReport, RowState, Session};
use dsh_whatif::release::{Basis, Release};

use crate::common::{Case, Dsh};

/// A launch as the page has it, with no variable stated. Paths are from the profile's folder.
fn session(profile: &str, files: &[(&str, &str)]) -> Session {
    let launch = Launch::of(profile);
    let mut tree = Files::default();
    tree.mount(&launch.home, Rc::new(Memory::of([("unrelated", "")])), "/");
    files.iter().for_each(|(path, text)| tree.write(&launch.in_profile(path), text.as_bytes()));
    Session::new(tree, Dsh::V021.release(), launch)
}

fn patched(patch: &str) -> Session {
    session("sdk", &[("cordis.patch.yml", patch)])
}

fn under(version: &str, session: Session) -> Report {
    let release = Release::borrowing(version.parse().unwrap(), session.release.catalog.clone());
    Session { release, ..session }.inspect().report()
}

#[track_caller]
fn row<'a>(report: &'a Report, id: &str) -> &'a RowReport {
    report.rows.iter().find(|row| row.id.as_deref() == Some(id)).unwrap()
}

#[test]
fn stock_profiles_start_with_no_variable_stated() {
    for profile in ["web", "headless", "sdk", "acp", "sdk-minimal"] {
        let report = session(profile, &[]).inspect().report();
        assert_eq!(report.outcome, Outcome::Started, "{profile}: {:?}", report.doubt);
        assert!(!report.has_problems(), "{profile}: {:?}", report.findings);
    }
}

#[test]
fn an_unstated_variable_gives_a_condition() {
    let mut session = patched("- id: llm\n  disabled: !!js '!process.env.TOKEN'\n");
    let report = session.inspect().report();
    assert_eq!(report.outcome, Outcome::Unknown);
    assert_eq!(report.condition.unwrap(), "starts if `TOKEN` is set, does not start if `TOKEN` is not set");
    assert_eq!(
        report.findings[0].message.split(';').next().unwrap(),
        "`llm` is active if `TOKEN` is set, disabled if `TOKEN` is not set"
    );

    session.launch.env.stated.insert("TOKEN".into(), None);
    let report = session.inspect().report();
    assert_eq!((report.outcome, &*report.findings[0].rule), (Outcome::Failed, "expression-value"));
    assert_eq!(row(&report, "llm").expressions[0].depends_on, ["`TOKEN` (not set)"]);
}

#[test]
fn a_variable_that_only_picks_between_providers_leaves_their_consumers_known() {
    let patch = "- id: llm\n  disabled: !!js process.env.OWN\n\
                 - insert: [{id: own, name: '@deepseek-ai/dsh-llm', disabled: !!js '!process.env.OWN'}]\n";
    let report = patched(patch).inspect().report();
    assert_eq!((report.outcome, row(&report, "agent-loop").state), (Outcome::Started, RowState::Active));
    assert_eq!(row(&report, "own").state, RowState::Unknown);
}

#[test]
fn unreadable_code_leaves_unknown_only_what_depends_on_it_until_the_user_speaks() {
    let case = Case::new(Dsh::V021, "sdk")
        .profile_patch("- {id: web, disabled: true}\n- insert: [{id: mine, name: ./mine.mjs}]\n")
        .profile_file("mine.mjs", "export default globalThis.makePlugin()\n");
    let state = |options: &[&str], id: &str| {
        let output = case.cli(&[&["check", "--format", "json"], options].concat());
        row(&serde_json::from_value(output.json()).unwrap(), id).state
    };
    assert_eq!([state(&[], "tool-web"), state(&[], "tools")], [RowState::Unknown, RowState::Active]);
    assert!(case.cli(&["check"]).stdout.contains("unless `mine`, which could not be read, provides"));
    assert_eq!(state(&["--injects", "mine=", "--provides", "mine=web"], "tool-web"), RowState::Active);
    assert_eq!(state(&["--injects", "mine=", "--provides", "mine="], "tool-web"), RowState::Pending);
    assert_eq!(state(&["--injects", "mine=nothing", "--provides", "mine=web"], "mine"), RowState::Pending);
}

#[test]
fn each_rule_set_has_its_own_outcome() {
    use Outcome::{Failed, Started};
    let manifest =
        r#"{"dsh": {"profile": {"bundles": ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-sdk-app", "gone"]}}}"#;
    let waiting = |id: &str| {
        patched(&format!("- insert: [{{id: {id}, name: 'cordis:group', config: [], inject: [x]}}]"))
    };
    let versions = ["0.1.5-rc.1", "0.1.6-alpha.2", "0.1.7-rc.2", "0.2.1-rc.2", "0.2.3"];
    for (at, (session, outcomes)) in [
        (patched("[]"), [Started; 5]),
        (waiting("optional"), [Failed, Started, Started, Started, Started]),
        (waiting("webserver"), [Failed; 5]),
        (waiting("web-runtime"), [Failed, Started, Started, Failed, Failed]),
        (waiting("tool-executor-native"), [Failed, Started, Started, Started, Failed]),
        (
            patched("- insert: [{id: llm, name: '@deepseek-ai/dsh-llm'}]"),
            [Failed, Started, Started, Started, Started],
        ),
        (session("sdk", &[("package.json", manifest)]), [Failed, Failed, Started, Started, Started]),
        (
            patched("- {id: sdk-jsonrpc-server, disabled: 'yes'}"),
            [Started, Started, Started, Started, Failed],
        ),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(versions.map(|version| under(version, session.clone()).outcome), outcomes, "launch {at}");
    }
}

#[test]
fn later_releases_reindex_groups_and_read_platforms() {
    let patch = "- insert: [{id: g, name: 'cordis:group', group: true, config: []}]\n\
                 - {id: g, config: [{id: new, name: 'cordis:group', config: []}]}\n- {id: new, disabled: true}\n";
    let states = ["0.2.2-rc.2", "0.2.2"].map(|version| row(&under(version, patched(patch)), "new").state);
    assert_eq!(states, [RowState::Active, RowState::Disabled]);

    let files = [
        ("package.json", r#"{"dsh": {"profile": {"bundles": ["elsewhere"]}}}"#),
        (
            "node_modules/elsewhere/package.json",
            r#"{"dsh": {"bundle": {"patch": "a.yml", "platforms": ["aix"]}}}"#,
        ),
        ("node_modules/elsewhere/a.yml", "- insert: [{id: g, name: 'cordis:group', config: []}]"),
    ];
    assert_eq!(
        ["0.2.1-rc.2", "0.2.2"].map(|version| under(version, session("own", &files)).rows.len()),
        [1, 0]
    );
}

#[test]
fn a_release_that_was_not_run_says_so() {
    let case = Case::new(Dsh::V015, "sdk");
    assert!(!case.cli(&["check"]).stdout.contains("note:"));
    assert!(case.cli(&["check", "--as", "0.1.6-alpha.2"]).stdout.contains("not checked against a run"));
    assert!(case.cli(&["check", "--as", "0.3.0"]).stdout.contains("unverified"));
    assert_eq!(under("0.2.1-rc.2", patched("[]")).basis, Basis::Run);
}

#[test]
fn a_guessed_version_shows_the_other_answers() {
    let others = |patch: &str| {
        let mut session = patched(patch);
        session.release.is_guess = true;
        session.inspect().report().alternatives
    };
    assert_eq!(others("- {id: tool-web, disabled: true}"), []);
    let [strict] = &others("- {id: web, disabled: true}")[..] else { panic!("one rule set differs") };
    assert_eq!((&*strict.dsh, strict.outcome), ("0.1.5-rc.1", Outcome::Failed));
}

#[test]
fn no_secret_reaches_a_report() {
    let plugin =
        "export function apply(ctx, config) { if (config.apiKey) throw new Error(`bad ${config.apiKey}`) }";
    let patch = "- id: agent-instructions\n  config: {maxBytes: !!js process.env.MY_TOKEN.slice(1)}\n\
                 - id: tool-todo\n  config: {a: !!js JSON.parse(process.env.MY_TOKEN)}\n\
                 - insert: [{id: mine, name: ./mine.mjs, config: {apiKey: hunter2hunter2}}]\n";
    let case = Case::new(Dsh::V021, "sdk").profile_patch(patch).profile_file("mine.mjs", plugin);
    let case = case.variable("MY_TOKEN", "xhunter2").file("home/.env", "MY_TOKEN=hunter2b\nPATH_HINT=1\n");
    for format in ["text", "json"] {
        let output = case.cli(&["check", "--format", format]).stdout;
        assert!(output.contains("invalid-config") && !output.contains("hunter2"), "{output}");
    }
}

#[test]
fn a_file_that_includes_itself_ends() {
    let rows = "[{id: a, name: 'cordis:include', config: {path: a.yml}}, {id: b, name: 'cordis:include', config: {path: a.yml}}]";
    let report =
        session("sdk-minimal", &[("cordis.patch.yml", &format!("- insert: {rows}")), ("a.yml", rows)])
            .inspect()
            .report();
    assert!(report.rows.iter().any(|row| row.doubt.as_ref().is_some_and(|doubt| doubt.contains("limit"))));
}
