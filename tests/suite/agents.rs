//! Who sees what and why, skills and their fixes, and when an edit takes hold.

use dsh_whatif::agents::{Sees, agents};
use dsh_whatif::scope::Kind;
use serde_json::{Value, json};

use crate::common::{Case, Dsh, check_together};
use crate::timeline::story::{PATCH, Story, plugin, skill};

fn report(case: &Case, args: &[&str]) -> Value {
    case.cli(&[&["agents", "--format", "json"], args].concat()).json()
}

/// The cell's answer, its reason, and the places that it links to.
fn cell(case: &Case, preset: &str, name: &str) -> String {
    let cell = &report(case, &[preset, "--why", name])["lines"][0]["cells"][0];
    let links = cell["links"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|it| format!(" {}:{}", it["file"].as_str().unwrap(), it["line"]));
    format!(
        "{}: {}{}",
        cell["sees"].as_str().unwrap(),
        cell["why"].as_str().unwrap(),
        links.collect::<String>()
    )
}

#[test]
fn the_matrix_is_what_real_agents_see() {
    let names = [
        "stock-presets",
        "review-preset",
        "skills-shadowing-preset",
        "skills-shadowing-host",
        "skills-invalid",
    ];
    let stories = names
        .map(|name| Story::named(Dsh::V021, name))
        .into_iter()
        .chain([Story::named(Dsh::V015, "review-preset")]);
    check_together(&Vec::from_iter(stories), |story| {
        let (checkout, frames) = (story.case.checkout(), story.real_frames());
        let report = agents(&checkout.session().inspect(), &[]);
        let unedited = frames.iter().take_while(|frame| frame["reload"].is_null());
        for agent in unedited.flat_map(|frame| frame["agents"].as_object().unwrap().values()) {
            let column = report.agents.iter().position(|it| json!(it.preset) == agent["preset"]).unwrap();
            let of = |kind: &'static str| {
                report
                    .lines
                    .iter()
                    .filter(move |it| json!(it.kind) == kind && it.cells[column].sees != Sees::No)
            };
            let tools: Value =
                of("tool").map(|line| (line.name.clone(), json!(line.cells[column].layer))).collect();
            let sections = agent["sections"].as_array().unwrap().iter().map(|it| it["name"].clone());
            assert_eq!(tools, agent["tools"]);
            assert_eq!(json!(report.agents[column].prompt), Value::from_iter(sections));
            assert!(
                of("skill").map(|line| &line.name).eq(agent["skills"].as_object().unwrap().keys()),
                "{agent}"
            );
        }
        Ok(())
    });
}

#[test]
fn a_cell_says_why_down_to_the_line() {
    let review = Story::named(Dsh::V021, "review-preset").case;
    let packs = Story::named(Dsh::V021, "skills-shadowing-preset").case;
    let web = |patch: &str| Story::web(Dsh::V021, "").file(PATCH, patch).case;
    let preset = |rows: &str| {
        web(&format!("- id: preset-minimal\n  config:\n    id: minimal\n    plugins:\n    - {rows}\n"))
    };
    let later = plugin(&["tools"], "ctx.on('ready', () => ctx.tools.register(tool('late')))");
    for (case, preset, name, wanted) in [
        (
            &review,
            "review",
            "evidence_list",
            &["yes: `evidence` in the preset `review`", " profiles/web/plugins/evidence.mjs:5"][..],
        ),
        (&review, "standard", "evidence_list", &["no: it is registered only in `review`", "no sandbox"]),
        (&review, "minimal", "harness:identity", &["no: `deployment:persona-prefix`", "is the whole prompt"]),
        (&review, "standard", "plan:policy", &["idle: ", "no text"]),
        (&review, "ptc", "bash", &["yes: ", "through `run_code`"]),
        (&review, "standard", "llm", &["yes: `llm` in the host", "share that one instance"]),
        (&review, "standard", "planMode", &["yes: ", "the rows in `planning` alone"]),
        (&review, "minimal", "planMode", &["no: ", "in the preset `standard`"]),
        (&review, "standard", "nothing", &["no: no row registers it"]),
        (
            &packs,
            "standard",
            "deploy",
            &["yes: ", "whatever the ranks", " skills/deploy/SKILL.md:1 pack/deploy/SKILL.md:1"],
        ),
        (&packs, "minimal", "bench", &["idle: ", "no `skill` tool"]),
        (
            &web("- id: tool-web\n  disabled: false\n"),
            "standard",
            "web_fetch",
            &["yes: ", "hides that of `tool-web` in the host"],
        ),
        (
            &web("- id: tool-working-directory\n  disabled: true\n"),
            "minimal",
            "working_directory",
            &["no: ", "is disabled", "patch.yml:2"],
        ),
        (
            &web("- {id: web, disabled: true}"),
            "standard",
            "bash",
            &["no: no such agent", "`tool-web` waits for `web`"],
        ),
        (
            &web("- {id: subagent-fork-in-process, disabled: true}"),
            "standard",
            "subagent_fork",
            &["no: ", "provider `fork`"],
        ),
        (
            &preset("{id: w, name: '@deepseek-ai/dsh-tool-web',\n       config: {fetch: false}}"),
            "minimal",
            "web_fetch",
            &["no: ", "`fetch`", "patch.yml:6"],
        ),
        (
            &preset("{id: l, name: ./l.mjs}").profile_file("l.mjs", later),
            "minimal",
            "late",
            &["unknown: ", "while it runs (l.mjs:7)"],
        ),
    ] {
        let told = cell(case, preset, name);
        assert!(
            told.starts_with(wanted[0]) && wanted.iter().all(|part| told.contains(part)),
            "{name} in {preset}: {told}"
        );
    }
}

#[test]
fn two_agents_are_compared_where_they_differ() {
    let output = Story::named(Dsh::V021, "review-preset").case.cli(&["agents", "review", "standard"]);
    let line = |name: &str| {
        output
            .stdout
            .lines()
            .map(|it| Vec::from_iter(it.split_whitespace()))
            .find(|it| it.first() == Some(&name))
    };
    assert_eq!(
        (line("evidence_list"), line("working_directory")),
        (Some(vec!["evidence_list", "preset", "no"]), None)
    );
    assert!(
        output.code == 0 && output.stdout.contains("realm planning") && output.stdout.contains("no sandbox"),
        "{output:?}"
    );
}

#[test]
fn a_servers_tools_are_unknown_until_its_list_is_given() {
    let story = Story::named(Dsh::V021, "mcp-stub");
    let tools = ["search", "add_note", "notes.export"].map(|name| json!({ "name": name, "inputSchema": {} }));
    let case = story
        .case
        .clone()
        .file("home/project/list.json", json!({ "result": { "tools": tools } }).to_string());
    assert!(cell(&case, "minimal", "mcp__notes__search").starts_with("unknown: "));
    let given = report(&case, &["minimal", "--tools-list", "notes=list.json"]);
    let names = given["lines"].as_array().unwrap().iter().filter_map(|line| line["name"].as_str());
    let real = story.real_frames()[1]["agents"]["a"]["tools"].clone();
    let is_its = |name: &&str| name.starts_with("mcp__");
    assert_eq!(
        Vec::from_iter(names.filter(is_its)),
        Vec::from_iter(real.as_object().unwrap().keys().map(|it| &**it).filter(is_its))
    );
    assert_eq!(report(&case, &["--tools-list", "list.json"])["unlistedServers"], json!(["notes", "tickets"]));
}

#[test]
fn each_dropped_skill_is_named_and_its_fix_makes_dsh_list_it() {
    let front = |keys: &str| format!("---\n{keys}\n---\n\n# Title\n\nThe steps.\n").into_bytes();
    let utf16 = format!("\u{feff}{}", skill("wide")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&str, Vec<u8>, &str); 14] = [
        ("windows", format!("\u{feff}{}", skill("windows").replace('\n', "\r\n")).into(), "none"),
        ("hidden", front("name: hidden\ndescription: 审查\ndisable-model-invocation: Yes"), "none"),
        ("folded", front("name: folded\ndescription: >-\n  two\n  lines\nmetadata: {a: [1]}"), "none"),
        ("wide", utf16, "encoding"),
        ("bare", b"# Title\r\n\r\nThe steps.\r\n".into(), "no-front-matter"),
        ("late", format!("\n{}", skill("late")).into(), "no-front-matter"),
        ("colon", front("name: colon\ndescription: Use when: it's late"), "bad-front-matter"),
        ("twice", front("name: twice\nname: again\ndescription: d"), "bad-front-matter"),
        ("full-width", front("name：full-width\ndescription: d"), "bad-front-matter"),
        ("no-name", front("description: d"), "no-name"),
        ("no-text", front("name: no-text\ndescription:"), "no-description"),
        ("code-review", front("name: CodeReview\ndescription: d"), "bad-name"),
        ("old", front("name: old\ndescription: d\nmodelInvocable: false"), "bad-switch"),
        ("maybe", front("name: maybe\ndescription: d\nuser-invocable: maybe"), "bad-switch"),
    ];
    let path = |name: &str| format!("skills/{name}/SKILL.md");
    let story = files
        .iter()
        .fold(Story::web(Dsh::V021, "skills"), |story, (name, bytes, _)| story.file(&path(name), bytes));
    let story = story.file("skills/team/deep/SKILL.md", skill("deep")).create("a", "standard");
    let listed = |story: &Story| {
        Vec::from_iter(story.confirmed()[1]["agents"]["a"]["skills"].as_object().unwrap().keys().cloned())
    };
    assert_eq!(listed(&story), ["folded", "hidden", "windows"]);

    let checkout = story.case.checkout();
    let findings = checkout.cli(&["check", "--format", "json"]).json()["findings"].clone();
    for (name, reason) in
        files.iter().map(|(name, _, reason)| (*name, *reason)).chain([("team/deep", "too-deep")])
    {
        let found = findings.as_array().unwrap().iter().find(|it| it["file"] == path(name));
        assert_eq!(found.map_or("none", |it| it["reason"].as_str().unwrap()), reason, "{name}");
        let fixed =
            found.map(|it| checkout.cli(&["fix", &format!("{}:{}", path(name), it["line"]), "--yes"]));
        assert!(fixed.as_ref().is_none_or(|it| it.code == 0), "{name}: {fixed:?}");
    }
    let mut case = checkout.current();
    case.files.retain(|file, _| file.starts_with("home/skills/") || story.case.files.contains_key(file));
    let mut wanted: Vec<_> = files.iter().map(|(name, ..)| *name).chain(["deep"]).collect();
    wanted.sort();
    assert_eq!(listed(&Story { case, steps: story.steps.clone() }), wanted);
}

#[test]
fn an_audit_checks_a_bundles_skills() {
    let patch =
        "- insert: [{id: kit-skills, name: '@deepseek-ai/dsh-skill-filesystem', config: {providerName: kit,
  customSkillDirs: [!!js \"dshHomePath('profiles/web/node_modules/kit/skills')\"]}}]";
    let case = Case::new(Dsh::V021, "web")
        .file("kit/package.json", r#"{"name": "kit", "dsh": {"bundle": {"patch": "./cordis.patch.yml"}}}"#)
        .file("kit/cordis.patch.yml", patch)
        .file("kit/skills/good/SKILL.md", skill("good"))
        .file("kit/skills/bad/SKILL.md", skill("Bad"))
        .file("kit/more/lost/SKILL.md", skill("lost"))
        .file("kit/more/worse/SKILL.md", "");
    let audit = case.cli(&["audit", "kit", "--format", "json"]).json();
    let skills = audit["skills"].as_array().unwrap().iter().map(|it| json!([it["name"], it["listed"]]));
    assert_eq!(
        Value::from_iter(skills),
        json!([["lost", false], [null, false], [null, false], ["good", true]])
    );
    let reasons = |findings: &Value| {
        Value::from_iter(findings.as_array().unwrap().iter().map(|it| it["reason"].clone()))
    };
    assert_eq!(
        [reasons(&audit["trials"][0]["findings"]), reasons(&audit["findings"])],
        [json!(["bad-name"]), json!(["no-front-matter"])]
    );
}

#[test]
fn a_verdict_says_when_it_takes_hold() {
    const RETRY: &str = "- {id: llm-retry, disabled: true}";
    let web = |patch: &str| Case::new(Dsh::V021, "web").profile_patch(patch);
    for (case, wanted) in [
        (web(RETRY), json!(["at-once", null])),
        (web("- {id: system-prompt, config: {personaPrefix: Hi}}"), json!(["at-once", true])),
        (web("- {id: agent-loop, config: {agents: [], maxParallelToolCalls: 2}}"), json!(["at-once", null])),
        (web("- {id: preset-minimal, config: {id: minimal, plugins: []}}"), json!(["new-sessions", null])),
        (web("- {id: agent-preset-registry, config: {default: minimal}}"), json!(["new-sessions", true])),
        (web("- {id: llm-retyr, disabled: true}"), json!([null, null])),
        (Case::new(Dsh::V021, "web").overlay("more.yml", RETRY), json!(["restart", null])),
        (Case::new(Dsh::V021, "sdk").profile_patch(RETRY), json!(["restart", null])),
        (Case::new(Dsh::V015, "sdk").profile_patch(RETRY), json!(["restart", null])),
    ] {
        let edit = case.cli(&["check", "--format", "json"]).json()["edits"][0].clone();
        assert_eq!(json!([edit["takesHold"], edit["endsAgents"]]), wanted, "{edit}");
    }
}

#[test]
fn with_no_variable_stated_the_stock_presets_see_the_same() {
    let checkout = Case::new(Dsh::V021, "web").checkout();
    let (stated, mut unstated) = (checkout.session(), checkout.session());
    unstated.launch.env = Default::default();
    let [unstated, stated] = [unstated, stated].map(|session| agents(&session.inspect(), &[]));
    let differing =
        stated.lines.iter().filter(|line| line.kind != Kind::Service && !unstated.lines.contains(line));
    assert_eq!(Vec::from_iter(differing.map(|line| &line.name)), [""; 0]);
    assert!(unstated.agents.iter().all(|agent| agent.is_default == (agent.title() == "standard")));
}
