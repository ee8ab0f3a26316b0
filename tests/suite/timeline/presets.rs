//! Presets and their agents, each story confirmed by a real run.

use serde_json::{Value, json};

use super::story::{PATCH, Story, plugin};
use crate::common::{Dsh, check_together, in_repository};

/// The files of these presets, for either kind of release. Each has a plugin file `<id>.mjs` at hand.
fn presets(dsh: Dsh, all: &[(&str, Value)]) -> Vec<(String, String)> {
    let declare = |(id, rows): &(&str, Value)| json!({ "id": format!("preset-{id}"), "name": "@deepseek-ai/dsh-agent-preset", "config": { "id": id, "plugins": rows } });
    match dsh {
        Dsh::V015 => all
            .iter()
            .map(|(id, rows)| (folder(id), rows.to_string().replace("\"./", "\"../../profiles/web/")))
            .collect(),
        _ => vec![(PATCH.into(), json!([{ "insert": Vec::from_iter(all.iter().map(declare)) }]).to_string())],
    }
}

fn folder(id: &str) -> String {
    format!(".agent-presets/{id}/agent.cordis.yml")
}

fn row(module: &str) -> Value {
    json!({ "id": module, "name": format!("./{module}.mjs") })
}

fn story(dsh: Dsh, name: &str, all: &[(&str, Value)]) -> Story {
    let tool = |name: &str| {
        let section = format!("ctx.systemPrompt.section({{ name: '{name}', order: 1, text: 'Hi.' }})");
        plugin(&["tools", "systemPrompt"], &format!("ctx.tools.register(tool('{name}')); {section}"))
    };
    let plugins = [
        ("red", tool("red")),
        ("blue", tool("blue")),
        ("ledger", plugin(&[], "ctx.provide('ledger', {})")),
        ("reader", plugin(&["tools", "ledger"], "ctx.tools.register(tool('read_ledger'))")),
        ("throws", plugin(&[], "throw new Error('no')")),
        ("filter", plugin(&["tools"], "ctx.tools.restrict({ deny: ['blue'] })")),
        (
            "own",
            plugin(
                &[],
                "ctx.on('agent/created', ({ agent }) => { agent.ctx.get('tools').register(tool('red'));
                   agent.ctx.get('systemPrompt').section({ name: 'harness:identity', order: 2, text: 'Mine.' }) })",
            ),
        ),
    ];
    let files = plugins
        .into_iter()
        .map(|(name, code)| (format!("profiles/web/{name}.mjs"), code))
        .chain(presets(dsh, all));
    files.fold(Story::web(dsh, name), |story, (file, text)| story.file(&file, text))
}

/// Its preset and generation, and its tools that are not DSH's own.
fn seen(frame: &Value, agent: &str) -> String {
    let agent = &frame["agents"][agent];
    let tools = agent["tools"].as_object().unwrap().keys().filter(|name| *name != "working_directory");
    let tools: Vec<_> = tools.map(String::as_str).collect();
    format!("{}#{}: {}", agent["preset"].as_str().unwrap_or("none"), agent["generation"], tools.join(" "))
}

fn switch(agent: &str, preset: &str) -> Value {
    json!({ "switchAgent": agent, "preset": preset })
}

fn on_both(build: impl Fn(Dsh) -> Story, check: impl Fn(&[Value]) + Sync) {
    check_together(&Dsh::MAIN.map(build), |story| {
        check(&story.confirmed());
        Ok(())
    });
}

#[test]
fn a_child_joins_its_parents_very_generation_and_outlives_it() {
    let build = |dsh| {
        let (file, edited) = presets(dsh, &[("paint", json!([row("blue")]))]).remove(0);
        story(dsh, "children", &[("paint", json!([row("red")]))])
            .create("parent", "paint")
            .write(&file, edited)
            .then(json!({ "createAgent": "child", "parent": "parent" }))
            .create("first", "paint")
            .create("second", "paint")
            .then(json!({ "disposeAgent": "parent" }))
            .then(json!({ "createAgent": "bare", "bare": true }))
            .then(json!({ "createAgent": "bare-child", "parent": "bare" }))
    };
    on_both(build, |frames| {
        let all = ["child", "first", "second", "bare", "bare-child"].map(|agent| seen(&frames[8], agent));
        assert_eq!(all, ["paint#1: red", "paint#2: blue", "paint#2: blue", "none#null: ", "none#null: "]);
        assert_eq!(frames[3]["rows"], json!({}));
    });
}

#[test]
fn a_switch_changes_one_agent_and_a_failed_one_changes_nothing() {
    let build = |dsh| {
        let all =
            [("one", json!([row("red")])), ("two", json!([row("blue")])), ("bad", json!([row("throws")]))];
        let story = story(dsh, "switches", &all).create("a", "one").create("b", "one");
        let story = story.then(json!({ "createAgent": "bare", "bare": true })).then(switch("bare", "bad"));
        let story = story.then(switch("bare", "two")).then(switch("a", "two")).then(switch("b", "absent"));
        let gone = if dsh == Dsh::V015 { folder("one") } else { PATCH.into() };
        story.then(json!({ "remove": gone })).then(switch("b", "bad"))
    };
    on_both(build, |frames| {
        let outcomes = [4, 5, 6, 7, 9].map(|at| frames[at]["switch"]["outcome"].as_str().unwrap());
        assert_eq!(outcomes, ["refused", "switched", "switched", "refused", "refused"]);
        assert_eq!(seen(&frames[4], "bare"), "none#null: ");
        assert_eq!(
            ["a", "b", "bare"].map(|agent| seen(&frames[9], agent)),
            ["two#1: blue", "one#1: red", "two#1: blue"]
        );
    });
}

#[test]
fn a_preset_with_a_row_that_fails_waits_or_leaks_takes_no_agent() {
    let group = |isolate: Value, rows: Value| json!({ "id": "group", "name": "cordis:group", "group": true, "isolate": isolate, "config": rows });
    let off = json!({ "id": "off", "name": "./absent.mjs", "disabled": true });
    let all = [
        ("fails", json!([row("red"), off, group(json!({}), json!([row("throws"), row("absent")]))])),
        ("waits", json!([row("reader")])),
        ("leaks", json!([row("ledger"), row("reader")])),
        ("private", json!([off, group(json!({ "ledger": true }), json!([row("ledger"), row("reader")]))])),
    ];
    let build = |dsh| {
        all.iter()
            .fold(story(dsh, "broken", &all), |story, (id, _)| story.create(id, id))
            .create("again", "private")
    };
    on_both(build, |frames| {
        let messages = [1, 2, 3].map(|at| frames[at]["create"]["message"].as_str().unwrap());
        for (message, wanted) in messages.iter().zip([
            "`absent` fails",
            "`reader` waits for `ledger`",
            "`ledger` without `isolate`",
        ]) {
            assert!(message.contains(wanted) && !message.contains("`off`"), "{message}");
        }
        assert_eq!(["private", "again"].map(|agent| seen(&frames[5], agent)), ["private#1: read_ledger"; 2]);
        assert_eq!(frames[5]["agents"].as_object().unwrap().len(), 2);
    });
}

#[test]
fn an_agents_own_scope_is_nearest_and_no_filter_touches_it() {
    let build = |dsh| {
        let all = [("filtered", json!([row("filter"), row("own")])), ("plain", json!([row("red")]))];
        let host = "- insert: [{id: host-red, name: ./profiles/web/red.mjs}, {id: host-blue, name: ./profiles/web/blue.mjs}]\n";
        let story = story(dsh, "own", &all);
        let home = [story.case.files.get("home/cordis.patch.yml").map_or(&[][..], |it| it), host.as_bytes()]
            .concat();
        story.file("cordis.patch.yml", home).create("a", "filtered").create("b", "plain")
    };
    on_both(build, |frames| {
        let [a, b] = ["a", "b"].map(|agent| &frames[2]["agents"][agent]);
        assert_eq!(
            [&a["tools"]["red"], &a["tools"]["blue"], &b["tools"]["red"]],
            [&json!("agent"), &Value::Null, &json!("preset")]
        );
        let identity = |agent: &Value| {
            agent["sections"].as_array().unwrap().iter().find(|it| it["name"] == "harness:identity").cloned()
        };
        assert_eq!([a, b].map(|agent| identity(agent).unwrap()["layer"].clone()), ["agent", "host"]);
    });
}

#[test]
fn preset_folders_are_listed_from_every_root_with_their_faults() {
    let roots = "- {id: session-title-llm, disabled: true}
- {id: agent-presets, config: {default: chat, includeShippedRoot: false, roots: [{path: team}]}}\n";
    let story = story(Dsh::V015, "folders", &[("paint", json!([row("red")]))])
        .file("cordis.patch.yml", roots)
        .file("project/team/paint/agent.cordis.yml", "- {id: blue, name: ../../../profiles/web/blue.mjs}\n")
        .file(".agent-presets/empty/notes.txt", "")
        .file(&folder("garbled"), "- [")
        .file(&folder("mapping"), "id: a\n")
        .file(&folder("unresolved"), "- {id: a, name: dsh-absent}\n")
        .create("a", "paint");
    let frames = ["empty", "garbled", "mapping", "absent"]
        .into_iter()
        .fold(story, |story, id| story.create(id, id))
        .confirmed();
    assert_eq!(seen(&frames[1], "a"), "paint#1: blue");
    let broken = frames[0]["presets"].as_object().unwrap().iter().filter(|(_, it)| it["broken"].is_string());
    assert_eq!(Vec::from_iter(broken.map(|(id, _)| id)), ["empty", "garbled", "mapping", "unresolved"]);
    assert!(frames[5]["create"]["message"].as_str().unwrap().contains("there are `chat`, `empty`"));
}

#[test]
fn without_any_preset_to_list_a_creation_says_so() {
    let home = |config: &str| {
        format!(
            "- {{id: session-title-llm, disabled: true}}\n- {{id: agent-presets, config: {{default: chat, {config}}}}}\n"
        )
    };
    let none = Story::web(Dsh::V015, "none")
        .file("cordis.patch.yml", home("includeShippedRoot: false, includeUserRoot: false"));
    let frames = none
        .then(json!({ "createAgent": "a" }))
        .then(json!({ "createAgent": "b", "bare": true }))
        .confirmed();
    assert!(frames[1]["create"]["message"].as_str().unwrap().ends_with("there are none"));
    assert_eq!(frames[2]["create"]["outcome"], "created");
}

#[test]
fn a_plugin_in_a_preset_may_have_an_absolute_path() {
    let module =
        in_repository("tests/scenarios/0.2.1-rc.2/review-preset/home/profiles/web/plugins/evidence.mjs");
    let build =
        |dsh| story(dsh, "absolute", &[("far", json!([{ "id": "far", "name": module }]))]).create("a", "far");
    on_both(build, |frames| assert_eq!(seen(&frames[1], "a"), "far#1: evidence_list"));
}
