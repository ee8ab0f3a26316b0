//! What is not offered, and what is checked besides the line itself.

use dsh_whatif::explain::{Grade, Passing, Stage};
use dsh_whatif::fix::{Ask, Plan, plan};
use dsh_whatif::inspect::Outcome;
use dsh_whatif::release::Release;

use super::{plan_at, text_of, with_fix};
use crate::common::{Case, Dsh};

const PATCH: &str = "home/profiles/sdk/cordis.patch.yml";

fn sdk(patch: &str) -> Case {
    Case::new(Dsh::V021, "sdk").profile_patch(patch)
}

fn with_profile(case: Case, name: &str) -> Case {
    let bundles = &case.dsh.release().catalog.templates[name].clone();
    case.file(
        &format!("home/profiles/{name}/package.json"),
        serde_json::json!({ "dsh": { "profile": { "bundles": bundles } } }).to_string(),
    )
}

fn titles(plan: &Plan) -> Vec<&str> {
    plan.fixes.iter().map(|fix| &*fix.moves[0].title).collect()
}

#[test]
fn an_edit_that_would_stop_dsh_is_not_offered() {
    let plan = plan_at(&sdk("- id: tools\n  disable: true\n").checkout(), PATCH, 2);
    assert_eq!(titles(&plan), [""; 0]);
    assert!(plan.rejected[0].why.starts_with("DSH would no longer start"), "{:?}", plan.rejected);
    assert_eq!(plan.steps[0].text, "did you mean `disabled`?");
}

#[test]
fn a_fix_in_the_home_s_file_must_hold_on_every_profile() {
    let case = Case::new(Dsh::V021, "sdk-minimal")
        .home_patch("- id: web\n  name: cordis:group\n  config: []\n- id: llm-retry\n  disable: true\n");
    let case = with_profile(with_profile(case, "sdk-minimal"), "sdk");
    let checkout = case.checkout();
    let harmless = &plan_at(&checkout, "home/cordis.patch.yml", 5).fixes[0];
    assert_eq!(
        (&harmless.proved_on[..], &harmless.also_changes[..]),
        (&["sdk".to_owned()][..], &["sdk".to_owned()][..])
    );
    // Here `web` is a new row, but in `sdk` it would replace the provider of that id.
    let plan = plan_at(&checkout, "home/cordis.patch.yml", 1);
    assert_eq!(titles(&plan), [""; 0]);
    assert!(plan.rejected[0].why.starts_with("in the profile `sdk`"), "{:?}", plan.rejected);
}

#[test]
fn winning_against_the_home_s_file_leaves_other_profiles_as_they_were() {
    let model = |name: &str| {
        format!("- id: agent-default-model\n  config: {{provider: deepseek-official, model: {name}}}\n")
    };
    let case = with_profile(with_profile(sdk(&model("mine")).home_patch(model("shared")), "sdk"), "acp");
    let checkout = case.checkout();
    let fix = &plan_at(&checkout, PATCH, 2).fixes[0];
    assert_eq!((&fix.proved_on[..], fix.also_changes.len()), (&["acp".to_owned()][..], 0));
    let fixed = with_fix(&case, &checkout, fix);
    assert!(fixed.real_dump().stdout.contains("model: mine"));
    assert!(Case { profile: "acp".into(), ..fixed }.real_dump().stdout.contains("model: shared"));
}

#[test]
fn a_broken_bundle_is_unlisted_with_its_files_and_settings_untouched() {
    let case = Case::new(Dsh::V015, "sdk")
        .profile_patch("- id: notes\n  config: {a: 1}\n")
        .bundle("dsh-notes", "[]\n- insert: []\n");
    let checkout = case.checkout();
    let plan = plan_at(&checkout, &case.in_profile("node_modules/dsh-notes/cordis.patch.yml"), 2);
    let [fix] = &plan.fixes[..] else { panic!("{:?}", titles(&plan)) };
    assert_eq!((fix.grade, fix.outcome), (Grade::Choice, Outcome::Started));
    assert_eq!(
        fix.changes.iter().map(|change| &*change.file).collect::<Vec<_>>(),
        ["profiles/sdk/package.json"]
    );
    assert_eq!(with_fix(&case, &checkout, fix).real_boot().outcome, "started");
}

#[test]
fn no_fix_edits_a_linked_package_or_reaches_node_modules_through_a_link() {
    const SLIP: &str = "- id: tool-web\n  disabled: no\n";
    let manifest = r#"{ "dependencies": { "mine": "link:../../../mine" }, "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-base"] } } }"#;
    let case =
        Case::new(Dsh::V021, "sdk").profile_file("package.json", manifest).overlay("mine/dev.yml", SLIP);
    let plan = plan_at(&case.checkout(), "mine/dev.yml", 2);
    assert_eq!((plan.problems.len(), plan.fixes.len(), plan.steps.len()), (1, 0, 1));
    let case = Case::new(Dsh::V021, "sdk")
        .profile_file("node_modules/x/p.yml", SLIP)
        .link(PATCH, "node_modules/x/p.yml");
    let plan = plan_at(&case.checkout(), PATCH, 2);
    assert_eq!((plan.problems.len(), plan.fixes.len()), (1, 0));
}

#[test]
fn a_bare_fix_chains_what_needs_no_guess_until_dsh_starts() {
    let case = sdk(
        "[]\n- id: tool-web\n  name: @deepseek-ai/dsh-tool-web\n  disabled: off\n- id: tool-tood\n  disabled: true\n",
    );
    let checkout = case.checkout();
    let fix = &plan(&checkout.session(), &Ask::Safe).fixes[0];
    assert_eq!((fix.grade, fix.moves.len(), fix.outcome), (Grade::Safe, 3, Outcome::Started));
    assert_eq!(fix.remaining.iter().map(|left| &*left.finding.rule).collect::<Vec<_>>(), ["unknown-id"]);
    let mended = "- id: tool-web\n  name: '@deepseek-ai/dsh-tool-web'\n  disabled: false\n- id: tool-tood\n  disabled: true\n";
    assert_eq!(text_of(&with_fix(&case, &checkout, fix), PATCH), mended);
}

#[test]
fn what_rests_on_borrowed_rows_is_never_fixed_unasked() {
    let checkout = sdk("- id: tool-web\n  group: true\n  disabled: true\n").checkout();
    let mut session = checkout.session();
    assert_eq!(plan(&session, &Ask::Safe).fixes.len(), 1);
    session.release = Release::borrowing("0.2.1-rc.1".parse().unwrap(), session.release.catalog.clone());
    assert_eq!(plan(&session, &Ask::Safe).fixes.len(), 0);
}

#[test]
fn a_file_that_this_launch_does_not_read_gets_a_step() {
    let plan = plan_at(&sdk("[]\n").file("other.yml", "- id: x\n").checkout(), "other.yml", 1);
    assert_eq!((&*plan.problems[0].reason, plan.steps.len()), ("not-a-layer", 1));
}

#[test]
fn a_trail_ends_at_the_stage_that_stops_the_edit() {
    let patch = "- id: nothing\n  disabled: true\n- id: skill-filesystem\n  config:\n    watch: false\n    wtach: 1\n- id: hmr\n  inject: [tools]\n";
    let checkout = sdk(patch).checkout();
    let report = checkout.session().inspect().report();
    let end = |line| {
        let trail = &report.edits.iter().rfind(|edit| edit.line == line).unwrap().trail;
        let (last, before) = trail.split_last().unwrap();
        assert!(before.iter().all(|passage| passage.result == Passing::Passed), "{trail:?}");
        (trail.len(), last.stage, last.result)
    };
    assert_eq!(end(1), (3, Stage::Match, Passing::Stopped));
    assert_eq!(end(5), (7, Stage::Visible, Passing::Passed));
    assert_eq!(end(6), (5, Stage::Schema, Passing::Stopped));
    assert_eq!(end(8), (5, Stage::Active, Passing::Stopped));
}
