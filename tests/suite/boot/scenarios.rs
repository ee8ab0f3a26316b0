//! Corners of activation that neither the stored nor the generated configurations reach, against the real DSH.

use dsh_whatif::explain::Severity;
use serde_json::json;

use super::compare::{Tally, predict};
use crate::common::{Case, Dsh, check_all};

const IDLE: &str = "export function apply() {}\n";
const CACHE: &str = "export function apply(ctx) { ctx.provide('cache', {}) }\n";
const READER: &str = "export const inject = ['cache']\nexport function apply() {}\n";
const TOOL: &str = "import { defineTool } from '@deepseek-ai/dsh-tools'\nexport const inject = ['tools']\n\
    export function apply(ctx) {\n  ctx.tools.register(defineTool({ name: 'ping', description: 'Answers.', \
    parameters: {}, output: { schema: { type: 'string' }, render: () => [] }, execute: async () => 'pong' }))\n}\n";
const ROUTE: &str = "export const inject = ['webServer']\n\
    export function apply(ctx) { ctx.webServer.register({ kind: 'exact', path: '/ping', handler() {} }) }\n";

/// A launch with the plugins above in its profile, and the rule of its first finding on 0.2.1.
fn scenario(dsh: Dsh, profile: &str, rule: &str, patch: &str) -> Case {
    let plugins = [("idle", IDLE), ("cache", CACHE), ("reader", READER), ("tool", TOOL), ("route", ROUTE)];
    let mut case = Case::new(dsh, profile).named(patch).bootable().profile_patch(patch);
    case.story.cause = rule.into();
    plugins.iter().fold(case, |case, (name, code)| case.profile_file(&format!("{name}.mjs"), code))
}

fn all_hold(cases: impl IntoIterator<Item = Case>) {
    let tally = Tally::default();
    check_all(cases, |case| {
        let report = tally.agrees(case)?;
        let first = report.findings.first().filter(|finding| finding.severity != Severity::Note);
        match case.dsh != Dsh::V021 || first.map_or("none", |finding| &finding.rule) == case.story.cause {
            true => Ok(()),
            false => Err(format!("{first:?} is not {}", case.story.cause)),
        }
    });
    tally.assert_known(99);
}

#[test]
fn the_web_servers_address() {
    let case = |(rule, host)| {
        scenario(Dsh::V021, "web", rule, &format!("- {{id: webserver, config: {{host: '{host}', port: 0}}}}"))
    };
    let hosts =
        [("config-replaced", "127.0.0.1"), ("invalid-config", "0.0.0.0"), ("invalid-config", "localhost")];
    all_hold(hosts.map(case));
}

#[test]
fn a_plugin_too_long_to_follow_still_shows_what_it_provides_at_its_end() {
    let code = "const spin = (n) => n < 1 ? 1 : spin(n - 1) + spin(n - 1)\n\
                const offer = (ctx) => { spin(9); ctx.provide('cache', {}) }\n\
                export function apply(ctx) { spin(19); offer(ctx) }\n";
    let patch = "- insert: [{id: long, name: ./long.mjs}, {id: reader, name: ./reader.mjs}, {id: a, name: ./idle.mjs, inject: [x]}]";
    all_hold([scenario(Dsh::V021, "sdk-minimal", "missing-service", patch).profile_file("long.mjs", code)]);
}

#[test]
fn checks_that_dshs_own_plugins_make_as_they_start() {
    let policy =
        |root| format!("- {{id: sandbox-policy, config: {{mode: read-only, workspaceRoot: {root}}}}}");
    all_hold([
        scenario(Dsh::V021, "sdk-minimal", "invalid-config", &policy("work")),
        scenario(Dsh::V021, "sdk-minimal", "none", &policy("/tmp")),
        scenario(Dsh::V021, "sdk-minimal", "duplicate-name", "- {id: terminal-pwsh, disabled: false}"),
        scenario(
            Dsh::V021,
            "web",
            "invalid-config",
            "- {id: subagent-model-selection-settings, disabled: true}",
        ),
    ]);
}

#[test]
fn a_row_that_gets_a_strangers_service_in_place_of_dshs_own_is_unknown() {
    let patch = "- {id: llm, inject: [cache]}\n- insert: [{id: mine, name: ./mine.mjs}]";
    let code = "export function apply(ctx) { ctx.provide('llm', {}); ctx.provide('cache', {}) }";
    let case = scenario(Dsh::V021, "sdk", "", patch).profile_file("mine.mjs", code);
    let report = Tally::default().agrees(&case).unwrap();
    let row = report.rows.iter().find(|row| row.id.as_deref() == Some("llm-pi-ai")).unwrap();
    assert!(row.doubt.as_ref().unwrap().contains("`mine` vies with DSH's own row for `llm`"), "{row:?}");
}

#[test]
fn the_order_in_which_a_lists_rows_are_created() {
    let case = |ids: &[&str]| {
        let rows: Vec<_> = ids.iter().map(|id| format!("{{id: {id}, name: ./cache.mjs}}")).collect();
        scenario(Dsh::V021, "sdk-minimal", "", &format!("- insert: [{}]", rows.join(", ")))
    };
    let tally = Tally::default();
    check_all([case(&["a", "b", "a"]), case(&["a", "'10'", "'9'"])], |case| tally.agrees(case).map(drop));
    tally.assert_known(100);
}

#[test]
fn groups_includes_and_realms() {
    let rows = [
        ("none", "{id: g, name: 'cordis:group', disabled: true, config: [{id: a, name: ./idle.mjs}]}"),
        ("row-disabled", "{id: a, name: ./idle.mjs, group: true, disabled: true}"),
        ("invalid-config", "{id: g, name: 'cordis:group', group: true}"),
        (
            "missing-service",
            "{id: g, name: 'cordis:group', inject: [cache], config: [{id: a, name: ./cache.mjs}]}",
        ),
        ("missing-service", "{id: a, name: ./cache.mjs, inject: [cache]}"),
        ("missing-service", "{id: a, name: ./idle.mjs, inject: tools}"),
        (
            "none",
            "{id: a, name: ./cache.mjs, isolate: {cache: x}}, {id: b, name: ./reader.mjs, isolate: {cache: x}}",
        ),
        (
            "isolated-service",
            "{id: a, name: ./cache.mjs}, {id: b, name: ./reader.mjs, isolate: {cache: false}}",
        ),
        ("duplicate-service", "{id: a, name: ./cache.mjs}, {id: b, name: ./cache.mjs}"),
        ("duplicate-name", "{id: a, name: ./tool.mjs}, {id: b, name: ./tool.mjs}"),
        ("none", "{id: i, name: 'cordis:include', config: {path: lists/a.yml}}, {id: b, name: ./reader.mjs}"),
        (
            "missing-service",
            "{id: i, name: 'cordis:include', config: {path: lists/a.yml, patches: [{id: llm, disabled: true}]}}, {id: b, name: ./reader.mjs}",
        ),
        (
            "none",
            "{id: i, name: 'cordis:include', config: {path: new.yml, initial: [{id: a, name: ./idle.mjs}]}}",
        ),
        ("module-not-found", "{id: i, name: 'cordis:include', config: {path: a.txt}}"),
        ("expression-value", "{id: a, name: ./idle.mjs, disabled: !!js \"!ctx.get('tools')\"}"),
        (
            "none",
            "{id: a, name: ./cache.mjs, disabled: !!js \"!!ctx.get('tools')\"}, {id: b, name: ./reader.mjs}",
        ),
        ("expression-error", "{id: a, name: ./idle.mjs, config: {size: !!js ctx.tools}}"),
        ("module-not-found", "{id: a}"),
        ("invalid-config", "text"),
    ];
    let case = |dsh, (rule, rows): (&str, &str)| {
        let case = scenario(dsh, "sdk-minimal", rule, &format!("- insert: [{rows}]\n"));
        case.profile_file("lists/a.yml", "- {id: llm, name: ../cache.mjs}\n")
    };
    all_hold(Dsh::MAIN.into_iter().flat_map(|dsh| rows.map(|row| case(dsh, row))));
}

#[test]
fn the_slip_behind_a_stall_comes_first() {
    let patches = [
        ("string-not-boolean", "- {id: llm, disabled: no}"),
        ("expression-value", "- {id: llm, disabled: !!js \"process.env.UNSET !== 'on'\"}"),
        ("duplicate-id", "- insert: [{id: llm, name: ./idle.mjs}]"),
        ("config-replaced", "- {id: agent-default-model, config: {model: deepseek-v4-pro}}"),
    ];
    all_hold(patches.map(|(rule, patch)| scenario(Dsh::V021, "sdk", rule, patch)));
}

#[test]
fn presets_and_routes() {
    let preset = |id: &str, rows: &str| {
        format!("{{id: p, name: '@deepseek-ai/dsh-agent-preset', config: {{id: {id}, plugins: [{rows}]}}}}")
    };
    let rows = [
        ("duplicate-name", "{id: a, name: ./route.mjs}, {id: b, name: ./route.mjs}".into()),
        ("none", preset("mine", "{id: a, name: ./tool.mjs}") + ", {id: a, name: ./tool.mjs}"),
        ("missing-service", preset("mine", "{id: a, name: ./reader.mjs}")),
        ("module-not-found", preset("mine", "{id: a, name: ./absent.mjs}")),
        ("invalid-config", preset("mine", "{id: a}")),
        ("duplicate-service", preset("mine", "{id: a, name: '@deepseek-ai/dsh-jobs-local'}")),
        ("duplicate-name", preset("standard", "")),
    ];
    all_hold(rows.map(|(rule, rows)| scenario(Dsh::V021, "web", rule, &format!("- insert: [{rows}]\n"))));
}

#[test]
fn rows_are_checked_against_the_version() {
    let case = |rule, rows: &str| {
        let manifest =
            json!({ "name": "old", "version": "1.0.0", "type": "module", "engines": { "dsh": "^0.1.0" } });
        scenario(Dsh::V021, "sdk-minimal", rule, &format!("- insert: [{rows}]\n"))
            .profile_file("node_modules/old/package.json", manifest.to_string())
            .profile_file("node_modules/old/index.js", CACHE)
            .profile_file("rows.yml", "- {id: a, name: ./idle.mjs}\n- {id: b, name: old}\n")
    };
    all_hold([
        case("incompatible-version", "{id: a, name: old}, {id: b, name: ./reader.mjs}"),
        case("incompatible-version", "{id: i, name: 'cordis:include', config: {path: rows.yml}}"),
        case("none", "{id: a, name: old}")
            .profile_file("compatibility.json", r#"{"old@1.0.0": ["0.2.1-rc.2"]}"#),
    ]);
}

#[test]
fn the_launch_can_stop_dsh() {
    let web = |args: &[&str], rule| Case {
        args: args.iter().map(|arg| arg.to_string()).collect(),
        ..scenario(Dsh::V021, "web", rule, "[]").named(args.join(" "))
    };
    let with_file = |file: &str, text: &str, rule| {
        scenario(Dsh::V021, "sdk-minimal", rule, "[]").named(text).file(file, text)
    };
    check_all(
        [
            web(&["--no-open", "--port=3099", "--trusted-host", "a.test", "b.test"], "none"),
            web(&["--no-open", "--port", "http"], "invalid-config"),
            web(&["--no-open", "--host", "0.0.0.0"], "invalid-config"),
            with_file("home/.env", "dsh_mode=1", "reserved-variable"),
            with_file("home/.env", "NO_PROXY=localhost", "none"),
            with_file(".env", "NO_PROXY=localhost", "reserved-variable"),
        ],
        |case| {
            let (real, report) = (case.real_boot(), predict(case));
            let first = report.findings.iter().find(|finding| finding.severity == Severity::Error);
            let told = (json!(report.outcome), first.map_or("none", |finding| &finding.rule));
            (told == (json!(real.outcome), &case.story.cause))
                .then_some(())
                .ok_or(format!("{told:?}: {}", real.error))
        },
    );
}

#[test]
fn env_files_are_read_as_node_reads_them() {
    let home = "\u{feff}A=first\r\nexport B = two words # note\nC=\"one\\ntwo\" tail\nD='$B # kept'\nE=`a\nb`\n\
                no sign\n# F=off\nG=\nH=1\nH=2\nI=\"open\nJ=home\nK= \nL=swallowed\n";
    let names = "ABCDEFGHIJKL".chars();
    let config: String =
        names.map(|name| format!("        {name}: !!js process.env.{name} ?? null\n")).collect();
    let patch = format!("- insert:\n    - id: a\n      name: ./idle.mjs\n      config:\n{config}");
    check_all(Dsh::MAIN, |&dsh| {
        let case = scenario(dsh, "sdk-minimal", "", &patch)
            .file("home/.env", home)
            .file(".env", "J=project")
            .watching("a");
        let checkout = case.checkout();
        let session = checkout.session();
        let inspection = session.inspect();
        let ours = inspection.boot.rows[inspection.composition.rows.with_id("a")[0]]
            .config
            .as_ref()
            .unwrap()
            .to_json();
        let real = json!(case.real_boot().row("a").unwrap().config).to_string();
        crate::common::same_text("the config", &real, &ours)
    });
}

/// Mounts every preset as the first agent would, and keeps the ids of the broken ones in its own config.
const MOUNTER: &str = "export const inject = ['agentPresets']
export async function apply(ctx, config) {
  const isBusy = (entry) => entry !== ctx.fiber.entry && (entry._initTask || entry.fiber?.inertia)
  do await new Promise((resolve) => setTimeout(resolve, 20))
  while ([...ctx.get('loader').entries()].some(isBusy))
  for (const { id } of await ctx.agentPresets.list()) {
    config[id] = await ctx.agentPresets.standingKeyFor(id).then(() => 'ready', (error) => error.message)
  }
}
";

#[test]
fn preset_folders_mount_as_they_would_for_an_agent() {
    let presets = [
        ("plain", "- {id: a, name: ./idle.mjs}\n- {id: b, name: '@deepseek-ai/dsh-tool-fs'}"),
        ("leak", "- {id: a, name: ./cache.mjs}"),
        (
            "sealed",
            "- {id: g, name: 'cordis:group', group: true, isolate: {cache: true}, config: [{id: a, name: ./cache.mjs}]}",
        ),
        ("waits", "- {id: a, name: ./idle.mjs, inject: [nothing]}"),
        ("twins", "- {id: a, name: ./idle.mjs}\n- {id: a, name: ./idle.mjs}"),
        ("absent", "- {id: a, name: dsh-absent}"),
        ("no-list", "id: a"),
    ];
    // The wheel cannot list its own presets.
    let patch = "- {id: agent-presets, config: {default: plain, includeShippedRoot: false}}\n\
                 - insert: [{id: mounter, name: ./mounter.mjs, config: {}}]";
    let case = scenario(Dsh::V015, "web", "", patch);
    let case = presets.iter().fold(
        case.profile_file("mounter.mjs", MOUNTER).watching("mounter"),
        |case, (id, rows)| {
            let files = [("agent.cordis.yml", *rows), ("idle.mjs", IDLE), ("cache.mjs", CACHE)];
            files
                .iter()
                .fold(case, |case, (name, text)| case.file(&format!("home/.agent-presets/{id}/{name}"), text))
        },
    );
    let (real, report) = (case.real_boot(), predict(&case));
    let real = real.row("mounter").and_then(|row| row.config.as_ref()?.as_object()).unwrap();
    assert_eq!(report.presets.len(), real.len());
    check_all(real.keys(), |&id| {
        let ours = &report.presets.iter().find(|preset| preset.id == *id).ok_or("it is left out")?.state;
        let agrees = ours != "unknown" && (ours == "ready") == (real[id] == "ready");
        agrees.then_some(()).ok_or(format!("{ours}, and DSH says {}", real[id]))
    });
}
