//! Scenario files, and `simulate` on the command line.

use dsh_whatif::limits;
use dsh_whatif::timeline::{Scenario, Step, Timeline, simulate};
use serde_json::json;

use super::story::{PATCH, Story};
use crate::common::{Dsh, in_repository};

const YAML: &str = "story: 试一试
steps:
  - {createAgent: a, preset: minimal, fault: cancel, point: commit}
  - write: profiles/web/cordis.patch.yml
    text: |
      - id: system-prompt
        config: {personaPrefix: Hi}
  - {createAgent: b, parent: a}
  - {switchAgent: b, preset: ptc}
  - remove: cordis.patch.yml
  - restart: true
";

#[test]
fn a_scenario_reads_alike_as_json_and_yaml_however_it_is_saved() {
    let scenario = Scenario::read(YAML.as_bytes()).unwrap();
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = windows(YAML).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [scenario.to_json(), scenario.to_yaml(), windows(YAML), windows(&scenario.to_json())];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(Scenario::read(&bytes).as_ref(), Ok(&scenario));
    }
}

#[test]
fn the_stored_sample_of_each_format_opens() {
    let scenario =
        Scenario::read(&std::fs::read(in_repository("tests/stored/scenario-1.json")).unwrap()).unwrap();
    assert_eq!(scenario.steps, Scenario::read(YAML.as_bytes()).unwrap().steps);
}

#[test]
fn a_faulty_scenario_is_refused_with_the_reason() {
    let many = format!("steps: [{}]", "{restart: true},".repeat(limits::STEPS + 1));
    for (text, reason) in [
        ("steps: [{write: a.yml}]", "needs a `text`"),
        ("steps: [{write: ../a.yml, text: ''}]", "no file below the DSH home"),
        (r"steps: [{remove: 'C:\a.yml'}]", "no file below the DSH home"),
        ("steps: [{createAgent: a, disposeAgent: b}]", "`disposeAgent` does not go with"),
        ("steps: [{createAgent: a, fault: cancel}]", "go together"),
        ("steps: [{createAgent: a, fault: throw, point: live}]", "none can throw there"),
        ("steps: [{createagent: a}]", "unknown field `createagent`"),
        ("steps: [restart]", "a step such as"),
        ("{\"format\": 2, \"steps\": []}", "a later release"),
        ("", "missing field `steps`"),
        (&many, "the limit of 2000 steps"),
    ] {
        let error = Scenario::read(text.as_bytes()).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
    assert_eq!(Scenario::read(b"story: \xce\xd2\nsteps: []").unwrap_err(), "it is not saved as UTF-8");
}

const SECRETS: &str = "# token: hunter2
- insert:
    - id: notes # mine
      name: '@deepseek-ai/dsh-mcp-client'
      config:
        serverName: notes
        transport: stdio
        command: notes
        args: [--token, hunter2]
        env:
          A: &same hunter2
          B: *same
          C: !!js process.env.C ?? 'hunter2'
          D: |
            hunter2
        cwd: here
";

#[test]
fn a_masked_scenario_has_no_secret_and_plays_alike() {
    let save = |file: &str, text: &str| Step::Save { file: file.into(), text: Some(text.into()) };
    let steps =
        vec![save(PATCH, SECRETS), save(PATCH, &format!("{SECRETS}- [")), save(".env", "KEY=hunter2\r\n")];
    let (checkout, masked) =
        (Story::web(Dsh::V021, "").case.checkout(), Scenario::new("web", steps.clone()).masked());
    assert!(
        !masked.to_json().contains("hunter2") && masked.to_json().contains("# mine"),
        "{}",
        masked.to_yaml()
    );
    let [whole, shown] = [&steps, &masked.steps].map(|steps| simulate(checkout.session(), steps));
    assert!(!json!(whole).to_string().contains("hunter2"));
    let outcomes = [whole, shown]
        .map(|trace| Vec::from_iter(trace.frames.iter().map(|it| (it.verdict(), it.rows.clone()))));
    assert_eq!(outcomes[0], outcomes[1]);
}

#[test]
fn a_timeline_that_is_played_again_equals_a_new_one() {
    let checkout = Story::web(Dsh::V021, "").case.checkout();
    let steps = Scenario::read(YAML.as_bytes()).unwrap().steps;
    let (mut timeline, other) = (Timeline::new(checkout.session()), [&steps[..1], &steps[2..]].concat());
    timeline.play(&steps[..3]);
    assert_eq!(timeline.preview(&steps[3]), *simulate(checkout.session(), &steps).frames[4]);
    timeline.play(&other);
    assert_eq!(timeline.trace(), simulate(checkout.session(), &other));
}

#[test]
fn the_command_prints_the_trace_and_changes_no_file() {
    let checkout = Story::web(Dsh::V021, "").file("project/story.yml", YAML).case.checkout();
    let before = checkout.current().files;
    let (text, trace) = (
        checkout.cli(&["simulate", "story.yml"]),
        checkout.cli(&["simulate", "story.yml", "--format", "json"]),
    );
    for line in [
        "clean-up  the agent is stopped",
        "saved: yes; activated: yes; restart required: no",
        "warning[ends-agents]",
    ] {
        assert!(text.code == 0 && text.stdout.contains(line), "{}", text.stdout);
    }
    assert_eq!(trace.json()["frames"][1]["create"]["events"], json!(["setup", "commit", "scope-disposed"]));
    assert_eq!(checkout.current().files, before);
    let missing = checkout.cli(&["simulate", "absent.json"]);
    assert!(missing.code == 2 && missing.stderr.contains("there is no such file"), "{missing:?}");
}
