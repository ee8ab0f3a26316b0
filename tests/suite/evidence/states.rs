//! Dumps, schema dumps and inventories against the files, and unknowns that a run settles.

use dsh_whatif::evidence::{Agreement, Comparison, EvidenceReport};
use dsh_whatif::inspect::{Outcome, Report, RowState};

use super::beside;
use crate::common::{Case, Dsh};

fn differences(report: &EvidenceReport) -> Vec<&Comparison> {
    report.rows.iter().filter(|row| row.agreement == Agreement::Differs).collect()
}

fn state(report: &Report, id: &str) -> (RowState, bool) {
    report.rows.iter().find(|row| row.id.as_deref() == Some(id)).map(|row| (row.state, row.observed)).unwrap()
}

/// It prints the inventory when the recorder ends DSH.
const LISTER: &str = "import { writeSync } from 'node:fs'
export const inject = ['pluginInventory']
export function apply(ctx) {
  const exit = process.exit
  process.exit = async (code) => {
    writeSync(2, '\\n' + JSON.stringify({ result: { ok: true, value: await ctx.pluginInventory.list() } }))
    exit(code)
  }
}";

#[test]
fn an_inventory_settles_unknowns_and_shows_a_throw_and_files_that_are_ahead() {
    let rows = "- insert:\n  - {id: lister, name: ./lister.mjs}\n  - {id: buggy, name: ./buggy.mjs}\n  \
                - {id: opaque, name: ./opaque.mjs}\n  - {id: luck, name: ./plain.mjs, disabled: !!js Math.random() < 2}\n  \
                - {name: ./nameless.mjs}\n";
    let ran = Case::new(Dsh::V021, "web")
        .profile_patch(rows)
        .profile_file("lister.mjs", LISTER)
        .profile_file("buggy.mjs", "export function apply() { globalThis.nothing() }")
        .profile_file("opaque.mjs", "export default (0, eval)('(ctx) => {}')")
        .profile_file("plain.mjs", "export function apply() {}")
        .profile_file("nameless.mjs", "export function apply() {}");
    let printed = ran.real_boot().error;
    let inventory = printed.lines().last().unwrap();
    assert_eq!(state(&ran.checkout().session().inspect().report(), "opaque"), (RowState::Unknown, false));

    let edited = ran.home_patch("- {id: llm-retry, disabled: true}\n- insert: [{id: new, name: 'cordis:include', config: {path: a.yml}}]");
    let (report, evidence) = beside(&edited.profile_file("a.yml", "[]"), inventory);
    assert_eq!(
        [state(&report, "opaque"), state(&report, "luck")],
        [(RowState::Active, true), (RowState::Disabled, true)]
    );
    let why: Vec<_> =
        differences(&evidence).iter().map(|row| (&*row.row, row.why.as_deref().unwrap())).collect();
    let [("llm-retry", ahead), ("buggy", threw), ("oracle-probe", _), ("new", new)] = why[..] else {
        panic!("{why:#?}")
    };
    assert!(ahead.contains("next restart") && threw.contains("threw") && new.contains("ahead"), "{why:#?}");
    assert_eq!(report.findings[0].rule, "failed-in-run");
    assert!(evidence.rows.len() > 200, "the presets' rows are compared too");
}

#[test]
fn a_log_names_what_an_unreadable_plugin_waits_for_and_its_throw() {
    let case = Case::new(Dsh::V021, "sdk-minimal")
        .profile_patch("- insert: [{id: waits, name: ./waits.mjs}, {id: throws, name: ./throws.mjs}]")
        .profile_file("waits.mjs", "export default (0, eval)('({ inject: [`ledger`], apply() {} })')")
        .profile_file("throws.mjs", "export default (0, eval)('(ctx) => { throw new Error(`no licence`) }')");
    let (report, evidence) = beside(&case, &case.real_boot().error);
    assert_eq!(
        [state(&report, "waits"), state(&report, "throws")],
        [(RowState::Pending, true), (RowState::Failed, true)]
    );
    let rules: Vec<_> = evidence.causes.iter().map(|cause| &*cause.finding.as_ref().unwrap().rule).collect();
    assert_eq!(rules, ["failed-in-run", "missing-service"]);
}

#[test]
fn a_required_row_that_threw_takes_away_the_promise_that_dsh_starts_and_a_mended_fault_does_not() {
    let case = Case::new(Dsh::V021, "web");
    let failed = |detail: &str| {
        let head = "dsh: startup failed: 1 required plugin did not activate\n\nFailed plugins (1):\n  webserver (required)";
        beside(&case, &format!("{head}\n    Package: @deepseek-ai/dsh-host-webserver\n    {detail}"))
    };
    assert_eq!(
        failed("Error: listen EADDRINUSE: address already in use 127.0.0.1:3080").0.outcome,
        Outcome::Unknown
    );
    let (report, evidence) =
        failed("ValidationError: invalid config:\n  - $.host missing required value (at host)");
    assert!(
        report.outcome == Outcome::Started
            && evidence.causes[0].note.as_ref().unwrap().contains("changed since")
    );
}

#[test]
fn a_dump_agrees_with_its_files_and_shows_what_changed_since() {
    let then = Case::new(Dsh::V021, "sdk")
        .bundle("mine", "- insert: [{id: mine, name: ./a.mjs}]")
        .profile_patch("- {id: llm-retry, config: {apiKey: hunter2, n: 1}}");
    let with_overlay = then.clone().overlay("extra.yml", "- insert: [{id: extra, name: b}]");
    let dump = with_overlay.real_dump().stdout;
    let same = beside(&with_overlay, &dump).1;
    assert!(same.rows.len() > 100 && differences(&same).is_empty(), "{:#?}", differences(&same));

    let now = then
        .profile_patch("- {id: llm-retry, config: {apiKey: hunter2, n: 2}}\n- insert: [{id: new, name: c}]");
    let evidence = beside(&now, &dump).1;
    let [changed, new, extra] = differences(&evidence)[..] else { panic!("{:#?}", differences(&evidence)) };
    assert_eq!([&changed.row, &new.row, &extra.row], ["llm-retry", "new", "extra"]);
    assert_eq!(changed.place.as_ref().unwrap().to_string(), "profiles/sdk/cordis.patch.yml:1");
    assert!(
        extra.why.as_ref().unwrap().contains("extra.yml") && !format!("{evidence:?}").contains("hunter2")
    );
}

#[test]
fn a_schema_dump_agrees_with_what_was_read_and_supplies_what_was_not() {
    let plugin = "import z from '@deepseek-ai/schemastery'\n\
                  export const Config = z.object((0, eval)('(z) => ({ size: z.natural().required() })')(z))\n\
                  export function apply() {}";
    let case = |size: &str| {
        let patch = format!("- insert: [{{id: mine, name: ./mine.mjs, config: {{size: {size}}}}}]");
        Case::new(Dsh::V021, "web").profile_patch(patch).profile_file("mine.mjs", plugin)
    };
    let dump = case("1").checkout().dsh(&["--dump-config-schema"]).stdout;
    assert_eq!(state(&case("big").checkout().session().inspect().report(), "mine").0, RowState::Unknown);
    let (report, evidence) = beside(&case("big"), &dump);
    assert_eq!((state(&report, "mine").0, &*report.findings[0].rule), (RowState::Failed, "invalid-config"));
    assert!(evidence.rows.len() > 180 && differences(&evidence).is_empty(), "{:#?}", differences(&evidence));
    assert_eq!(state(&beside(&case("2"), &dump).0, "mine").0, RowState::Active);
}
