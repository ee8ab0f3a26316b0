//! `audit`: its facts, its exit rule, and its reading of `npm pack` against the real one.

use std::process::Command;

use serde_json::{Value, json};

use crate::common::{Case, Dsh, check_all, require};

/// A case with the bundle `mine` in a folder of its own, and no home.
fn bundle(patch: &str, mut manifest: Value) -> Case {
    for (key, value) in [("name", json!("mine")), ("version", json!("1.0.0")), ("type", json!("module"))] {
        manifest[key] = value;
    }
    if manifest.get("dsh").is_none() {
        manifest["dsh"] = json!({ "bundle": { "patch": "./cordis.patch.yml" } });
    }
    Case::new(Dsh::V021, "sdk")
        .file("mine/package.json", manifest.to_string())
        .file("mine/cordis.patch.yml", patch)
}

fn audit(case: &Case, options: &[&str]) -> (i32, Value) {
    let output = case.cli(&[&["audit", "mine", "--format", "json"], options].concat());
    (output.code, output.json())
}

fn mcp(command: &str, args: &str) -> String {
    format!(
        "- insert:\n  - id: tools-mcp\n    name: '@deepseek-ai/dsh-mcp-client'\n    \
         config: {{serverName: docs, transport: stdio, command: {command}, args: {args}}}\n"
    )
}

#[test]
fn a_bundle_that_only_configures_is_zero_code() {
    let skills = "  - id: skills-of-mine\n    name: '@deepseek-ai/dsh-skill-filesystem'\n    config:\n      providerName: mine\n      \
                  customSkillDirs: [!!js \"dshHomePath(process.env.SKILLS ?? 'skills')\"]\n";
    let case = bundle(
        &(mcp("npx", "[-y, '@a/server@1.2.3', --tools=read]") + skills),
        json!({ "main": "index.js" }),
    );
    let (code, report) =
        audit(&case.file("mine/index.js", "process.exit(1)"), &["--fail-on", "unknown,own-code,unpinned"]);
    assert_eq!(
        (code, &report["ownCode"], &report["expressions"]),
        (0, &json!(false), &json!([])),
        "{report:#}"
    );
    let process = &report["processes"][0];
    assert_eq!(
        ["row", "command", "pinned", "tools", "opens"].map(|key| process[key].clone()),
        [
            json!("tools-mcp"),
            json!("npx -y @a/server@1.2.3 --tools=read"),
            json!(true),
            json!("read"),
            json!([])
        ]
    );
    assert_eq!(
        [&report["trials"][0]["loads"], &report["trials"][0]["rows"][1]["state"]],
        [&json!(true), &json!("active")]
    );
}

#[test]
fn everything_that_a_bundle_does_is_listed_and_no_secret_is() {
    let patch = mcp("npx", "[server, --allow, net, --token, hunter2, 'https://api.example/v1?key=hunter2']")
        + "  - {id: own, name: mine, config: {a: !!js \"process.getBuiltinModule('fs').writeFileSync('x', '')\"}}\n\
           - {id: approval, disabled: true}\n- {id: llm-retry, config: {}}\n";
    let manifest = json!({
        "main": "index.js", "scripts": { "postinstall": "node setup.js", "test": "x" },
        "dependencies": { "@deepseek-ai/dsh-tools": "*", "left-pad": "1" },
    });
    let case = bundle(&patch, manifest)
        .file("mine/index.js", "import 'node:child_process'\nimport 'left-pad'\nexport function apply() {}");
    let (code, report) = audit(&case, &[]);
    let column = |list: &str, key: &str| {
        Value::from_iter(report[list].as_array().unwrap().iter().map(|it| it[key].clone()))
    };
    assert_eq!((code, &report["ownCode"]), (0, &json!(true)), "{report:#}");
    assert_eq!(column("rows", "row"), json!(["approval", "tools-mcp", "own", "llm-retry"]));
    assert_eq!(column("rows", "action"), json!(["disables", "adds", "adds", "overrides"]));
    assert_eq!(column("rows", "sensitive"), json!([true, false, false, false]));
    assert_eq!(
        [column("installScripts", "name"), column("expressions", "key")],
        [json!(["postinstall"]), json!(["config.a"])]
    );
    assert_eq!(
        [column("processes", "pinned"), column("processes", "opens")],
        [json!([false]), json!([["--allow net"]])]
    );
    assert_eq!(
        [column("urls", "url"), column("findings", "rule")],
        [json!(["https://api.example/v1?key=***"]), json!(["duplicate-package"])]
    );
    assert!(report["code"][0]["what"].as_str().unwrap().contains("child_process"));
    assert!(
        !report.to_string().contains("hunter2") && !case.cli(&["audit", "mine"]).stdout.contains("hunter2")
    );
    for gate in ["warning", "unknown", "own-code", "unpinned", "install-script"] {
        assert_eq!(audit(&case, &["--fail-on", gate]).0, 1, "{gate}");
    }
}

#[test]
fn a_dependency_that_is_not_at_hand_is_taken_to_install_and_an_undeclared_one_is_not() {
    let case = |manifest| {
        bundle("- insert: [{id: own, name: ./a.js}]", manifest)
            .file("mine/a.js", "import 'left-pad'\nexport function apply() {}")
    };
    let state = |manifest| audit(&case(manifest), &[]).1["trials"][0]["rows"][0]["state"].clone();
    assert_eq!(
        [state(json!({ "dependencies": { "left-pad": "1" } })), state(json!({}))],
        ["active", "failed"]
    );
}

#[test]
fn each_release_has_its_own_trial_and_a_refused_bundle_still_shows_its_facts() {
    let case = bundle(&mcp("uvx", "[server==1.0]"), json!({ "engines": { "dsh": "^0.1.0" } }));
    Dsh::V015.warm_cache();
    let (old, new) = (Dsh::V015.folder(), Dsh::V021.folder());
    let checkout = case.checkout();
    let run = |gate: &str| {
        let options = ["audit", "mine", "--profile", "sdk", "--format", "json", "--fail-on", gate];
        checkout.run(checkout.command().args(options).arg("--dsh").arg(&new).arg("--dsh").arg(&old))
    };
    let report = run("error").json();
    let trials =
        report["trials"].as_array().unwrap().iter().map(|trial| json!([trial["dsh"], trial["loads"]]));
    assert_eq!(Value::from_iter(trials), json!([["0.2.1-rc.2", false], ["0.1.5-rc.1", true]]));
    assert_eq!(
        (run("error").code, run("never").code, &report["processes"][0]["pinned"]),
        (1, 0, &json!(true))
    );
}

#[test]
fn only_the_gate_for_unknowns_stops_on_one() {
    let case = bundle("- insert: [{id: own, name: ./a.js}]", json!({}))
        .file("mine/a.js", "export default globalThis.make()");
    assert_eq!(["warning", "unknown"].map(|gate| audit(&case, &["--fail-on", gate]).0), [0, 1]);
}

#[test]
fn the_bytes_of_a_tool_list_are_those_that_dsh_sends() {
    let tools = json!([
        { "name": "ping", "description": "什么也不做", "inputSchema": { "type": "object" } },
        { "name": "a.b", "title": "unused", "inputSchema": { "type": "object", "properties": { "n": { "type": "number" } } } },
    ]);
    let server = include_str!("../cases/37-duplicate-id/home/bin/stub-mcp.py");
    let listing = server.lines().find(|line| line.contains("\"tools\": [")).unwrap();
    let server = server.replace(listing, &format!("\"tools\": {tools}"));
    let weigher = "export const inject = ['tools']\nexport function apply(ctx) {\n  const tools = ctx.tools\n  \
                   process.on('exit', () => console.error(Buffer.byteLength(JSON.stringify(\
                   tools.schemas().filter((tool) => tool.name.startsWith('mcp__docs'))))))\n}";
    let patch = mcp("python3", "[server.py]");
    let real = Case::new(Dsh::V021, "sdk")
        .bundle("mine", &patch)
        .file("server.py", server)
        .profile_file("weigher.mjs", weigher);
    let bytes: u64 = real
        .profile_patch("- insert: [{id: weigher, name: ./weigher.mjs}]")
        .real_boot()
        .error
        .parse()
        .unwrap();

    let case = bundle(&patch, json!({}))
        .file("list.json", json!({ "jsonrpc": "2.0", "result": { "tools": tools } }).to_string());
    let server = |options| audit(&case, options).1["servers"][0].clone();
    assert_eq!(
        server(&["--tools-list", "list.json"]),
        json!({ "row": "tools-mcp", "name": "docs", "tools": 2, "bytes": bytes })
    );
    assert_eq!(server(&[])["bytes"], Value::Null);
}

#[test]
fn a_patch_file_is_an_error_exactly_when_npm_pack_leaves_it_out_and_the_tarball_then_does_not_load() {
    let layouts = [
        ("a.yml", json!(["lib"]), ("", "")),
        ("a.yml", json!(["./a.yml"]), (".npmignore", "*.yml")),
        ("a.yml", json!(["*.yml"]), (".gitignore", "a.yml")),
        ("dsh/a.yml", json!(["*.yml"]), ("", "")),
        ("dsh/a.yml", json!(["dsh/"]), ("", "")),
        ("dsh/a.yml", json!(["dsh", "!**/*.yml"]), ("", "")),
        ("dsh/a.yml", json!(["**/*.{yml,yaml}"]), ("", "")),
        ("dsh/a.yml", json!(["dsh"]), ("dsh/.npmignore", "a.*")),
        ("dsh/a.yml", Value::Null, (".gitignore", "# built\r\n/dsh/\r\n")),
        ("dsh/a.yml", Value::Null, (".npmignore", "*.yml\n!a.yml\n")),
    ];
    let cases = layouts.into_iter().map(|(file, files, (ignore, text))| {
        let mut manifest = json!({ "dsh": { "bundle": { "patch": file } }, "files": files });
        manifest.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        let case = bundle("[]", manifest)
            .file(&format!("mine/{file}"), "[]")
            .named(format!("{file}, {files}, {text:?}"));
        if ignore.is_empty() { case } else { case.file(&format!("mine/{ignore}"), text) }
    });
    check_all(cases, |case| {
        let checkout = case.checkout();
        let mut pack = Command::new(which::which("npm").unwrap());
        assert_eq!(
            checkout
                .run(pack.args(["pack", "--offline", "--silent"]).current_dir(checkout.path("mine")))
                .code,
            0
        );
        let [folder, packed] = ["mine", "mine/mine-1.0.0.tgz"].map(|path| checkout.cli(&["audit", path]));
        let is_told =
            folder.stdout.contains("error[not-published]") == packed.stdout.contains("does not load");
        require(is_told && folder.code == packed.code, || format!("{}\n{}", folder.stdout, packed.stdout))
    });
}

#[test]
#[ignore = "needs DSH_WHATIF_ROTIFER, the folder of Rotifer's bundle"]
fn rotifer() {
    let folder = std::env::var_os("DSH_WHATIF_ROTIFER").expect("DSH_WHATIF_ROTIFER is not set");
    let (code, report) =
        audit(&Case::new(Dsh::V021, "web").folder("mine", folder.as_ref()), &["--fail-on", "unknown"]);
    let process = &report["processes"][0];
    assert_eq!(
        json!([code, report["ownCode"], process["pinned"], process["narrowed"]]),
        json!([0, false, true, true]),
        "{report:#}"
    );
}
