//! Reloads, each confirmed by a real run, with the three answers and the traps of each save.

use serde_json::{Value, json};

use super::story::{PATCH, Story, plugin};
use crate::common::Dsh;

/// A save as `outcome: activated`, then `restart` if one is required, and its traps.
fn saves(frames: &[Value]) -> Vec<String> {
    let told = |frame: &Value| {
        let traps =
            frame["traps"].as_array().into_iter().flatten().map(|trap| trap["kind"].as_str().unwrap());
        let rest: Vec<_> = (frame["save"]["restartRequired"] == true)
            .then_some("restart")
            .into_iter()
            .chain(traps)
            .collect();
        let [outcome, activated] =
            [&frame["reload"]["outcome"], &frame["save"]["activated"]].map(|it| it.as_str().unwrap());
        format!("{outcome}: {activated} {}", rest.join(" ")).trim_end().to_owned()
    };
    frames.iter().filter(|frame| !frame["save"].is_null()).map(told).collect()
}

#[test]
fn each_save_has_three_answers_and_its_traps() {
    let broken = "rejected: no stops-next-boot";
    for (dsh, name, wanted) in [
        (Dsh::V021, "reload-yaml-error", &[broken, "applied: yes", broken, broken, "not-running: no"][..]),
        (
            Dsh::V021,
            "reload-schema-error",
            &["applied: partly old-config", "applied: nothing-to-change old-config", "applied: yes"],
        ),
        (
            Dsh::V021,
            "reload-module-swapped",
            &["applied: no restart old-module", "unwatched: no restart read-once", "applied: yes"],
        ),
        (Dsh::V021, "reload-lower-layer-edit", &["applied: nothing-to-change", "applied: yes"]),
        (Dsh::V021, "no-live-reload", &["unwatched: no restart"]),
        (Dsh::V021, "persona-edit-ends-agents", &["applied: yes ends-agents"]),
        (Dsh::V021, "preset-edited-while-running", &["applied: new-sessions", "applied: new-sessions"]),
        (Dsh::V021, "preset-named-realm", &["applied: no restart breaks-preset", "applied: new-sessions"]),
        (
            Dsh::V021,
            "stock-preset-override",
            &["applied: no old-config", "applied: new-sessions", "applied: yes strips-agents"],
        ),
        (Dsh::V021, "skills-invalid", &["unwatched: yes"]),
        (Dsh::V015, "preset-edited-while-running", &["unwatched: new-sessions"]),
        (Dsh::V015, "reload-row-fails", &[broken, broken, "applied: yes"]),
    ] {
        assert_eq!(saves(&Story::named(dsh, name).frames()), wanted, "{name} on {dsh}");
    }
}

#[test]
fn disk_tree_and_running_row_can_all_differ() {
    let config =
        |thresholds: &str| format!("- id: repeat-tool-reminder\n  config: {{thresholds: {thresholds}}}\n");
    let story = Story::web(Dsh::V021, "sides").file(PATCH, config("[4]")).write(PATCH, config("often"));
    let frames = story.write("cordis.patch.yml", "- [").confirmed();
    let sides = &frames[1]["sides"][0];
    let texts = ["disk", "tree", "running"]
        .map(|side| sides[side]["text"].as_str().unwrap().replace([' ', '\n'], ""));
    assert_eq!(texts, ["config:thresholds:often", "config:thresholds:often", "config:thresholds:-4"]);
    assert_eq!([&sides["disk"]["state"], &sides["running"]["state"]], ["failed", "active"]);
    assert_eq!(frames[2]["sides"][0]["runningLags"], true);
}

#[test]
fn a_required_row_that_fails_in_a_reload_stops_nothing_and_can_be_mended() {
    let row = |module: &str, config: Value| {
        let row = json!({ "id": "headless-runner", "name": format!("./{module}.mjs"), "config": config });
        json!([{ "insert": [row] }])
    };
    let late = "export async function apply(ctx, config) {\n  await 0\n  if (config.fail) throw new Error('no')\n}\n";
    let mut waiting = row("reader", json!({}));
    let story = Story::web(Dsh::V021, "required")
        .file("profiles/web/now.mjs", plugin(&[], "if (config.fail) throw new Error('no')"))
        .file("profiles/web/late.mjs", late)
        .file("profiles/web/reader.mjs", plugin(&["ledger"], ""))
        .file("profiles/web/ledger.mjs", plugin(&[], "ctx.provide('ledger', {})"))
        .write(PATCH, row("absent", json!({})));
    let story = ["now", "late"].into_iter().fold(story, |story, module| {
        let story = story.write(PATCH, row(module, json!({ "fail": true })));
        story.write(PATCH, row(module, json!({}))).write(PATCH, "[]")
    });
    let story = story.write(PATCH, &waiting);
    waiting[0]["insert"].as_array_mut().unwrap().push(json!({ "id": "ledger", "name": "./ledger.mjs" }));
    let frames = story.write(PATCH, waiting).confirmed();
    let states: Vec<_> = frames[1..].iter().map(|frame| &frame["rows"]["headless-runner"]["state"]).collect();
    assert_eq!(
        states,
        ["not-imported", "failed", "active", "removed", "failed", "active", "removed", "pending", "active"]
    );
}

#[test]
fn an_includes_patches_are_applied_afresh() {
    let include = |name: Option<&str>| {
        let patches = Vec::from_iter(name.map(|name| json!({ "id": "inner", "config": { "name": name } })));
        json!([{ "insert": [{ "id": "list", "name": "cordis:include", "config": { "path": "list.yml", "patches": patches } }] }])
    };
    let story = Story::web(Dsh::V021, "include")
        .file("profiles/web/one.mjs", plugin(&["tools"], "ctx.tools.register(tool(config.name))"))
        .file("profiles/web/list.yml", "- {id: inner, name: ./one.mjs, config: {name: own}}\n")
        .file(PATCH, include(Some("first")).to_string());
    let story = story.write(PATCH, include(Some("second"))).write(PATCH, include(None));
    let frames = story.write("profiles/web/list.yml", "[]\n").confirmed();
    let tools: Vec<_> = frames.iter().map(|frame| &frame["globalTools"][0]).collect();
    assert_eq!(tools, ["first", "second", "own", "own"]);
}

#[test]
fn what_dsh_reads_once_or_not_at_all() {
    let manifest = |extra: &str| {
        format!(
            r#"{{{extra}"dsh": {{"profile": {{"bundles": ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-web-app"]}}}}}}"#
        )
    };
    let insert = |id: &str, rest: &str| format!("- insert: [{{id: {id}, name: ./one.mjs{rest}}}]\n");
    let story = Story::web(Dsh::V021, "once")
        .file("profiles/web/one.mjs", plugin(&["tools"], "ctx.tools.register(tool('one'))"))
        .write(PATCH, insert("a", ""))
        .write(PATCH, insert("a", ""))
        .write(PATCH, insert("a", ", inject: [absent]"))
        .write(PATCH, insert("renamed", ""))
        .write("profiles/web/package.json", manifest(r#""description": "mine", "#))
        .write(".env", "TEAM=blue\n")
        .then(json!({ "remove": PATCH }))
        .write(PATCH, "- {id: hmr, disabled: true}\n")
        .write(PATCH, insert("a", ""));
    let wanted = [
        "applied: yes",
        "skipped: nothing-to-change",
        "applied: no restart old-module",
        "applied: yes",
        "skipped: nothing-to-change",
        "unwatched: no restart read-once",
        "applied: yes",
        "applied: yes",
        "unwatched: no restart",
    ];
    assert_eq!(saves(&story.confirmed()), wanted);
}

#[test]
fn where_a_reload_is_all_or_nothing_a_renamed_row_meets_itself() {
    let insert =
        |id: &str| format!("- insert: [{{id: {id}, name: '@deepseek-ai/dsh-tool-str-replace-editor'}}]\n");
    let persona =
        "- {id: system-prompt, config: {personaPrefix: Hi}}\n- insert: [{id: typo, name: dsh-absent}]\n";
    let story = Story::web(Dsh::V015, "renamed").file(PATCH, insert("old")).write(PATCH, insert("new"));
    let frames = story.create("a", "chat").write(PATCH, persona).confirmed();
    assert_eq!(saves(&frames), ["rejected: no restart", "rejected: no stops-next-boot ends-agents"]);
}
