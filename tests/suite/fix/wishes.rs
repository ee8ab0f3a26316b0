//! The reverse question, with the real DSH as the judge of each patch.

use dsh_whatif::fix::{Wish, WishError, grant};
use serde_json::json;

use super::{text_of, with_fix};
use crate::common::{Case, Dsh};

fn set(target: &str, value: &str) -> Wish {
    Wish::Set { target: target.into(), value: value.into() }
}

fn granted(case: &Case, wishes: &[Wish]) -> Case {
    let checkout = case.checkout();
    with_fix(case, &checkout, &grant(&checkout.session(), wishes).unwrap().unwrap())
}

#[test]
fn a_stock_config_is_restated_with_its_expressions() {
    let case = Case::new(Dsh::V021, "acp").watching("sandbox-policy");
    let case = granted(&case, &[set("sandbox-policy.config.workspaceRoot", "/tmp")]);
    let text = text_of(&case, &case.in_profile("cordis.patch.yml"));
    assert!(
        text.starts_with("- id: sandbox-policy\n  config:\n    mode: !!js ") && text.lines().count() == 4,
        "{text}"
    );
    let expect =
        json!({ "row": "sandbox-policy", "config": { "mode": "workspace-write", "workspaceRoot": "/tmp" } });
    assert!(case.real_boot().meets(&[expect]));
}

#[test]
fn the_change_goes_where_the_key_is_decided_and_spares_an_alias() {
    let home = "- id: terminal-bash\n  config: &slow\n    timeoutMs: 9 # long\n- id: persistent-bash\n  config: *slow\n";
    let case = Case::new(Dsh::V021, "sdk-minimal").profile_patch("[]\n").home_patch(home);
    let case = granted(&case, &[set("terminal-bash.config.timeoutMs", "7000")]);
    let mended = "- id: terminal-bash\n  config: &slow\n    timeoutMs: 7000 # long\n- id: persistent-bash\n  config:\n    timeoutMs: 9\n";
    assert_eq!(text_of(&case, "home/cordis.patch.yml"), mended);
    assert_eq!(text_of(&case, &case.in_profile("cordis.patch.yml")), "[]\n");
}

#[test]
fn a_row_that_presets_own_is_changed_in_them() {
    let case = Case::new(Dsh::V021, "web").watching("standard/tool-web").watching("ptc/tool-web");
    let case = granted(
        &case,
        &[set("tool-web.config.searchTimeoutMs", "5000"), set("ptc/tool-web.disabled", "true")],
    );
    let expect = [
        json!({ "row": "standard/tool-web", "config": { "searchTimeoutMs": 5000 } }),
        json!({ "row": "ptc/tool-web", "state": "disabled" }),
    ];
    assert!(case.real_boot().meets(&expect));
}

#[test]
fn a_what_if_that_swaps_a_provider_becomes_a_patch() {
    let case = Case::new(Dsh::V021, "sdk-minimal")
        .profile_file("jobs.mjs", "export { default } from '@deepseek-ai/dsh-jobs-local'\n");
    let case = granted(
        &case,
        &[set("jobs.disabled", "true"), Wish::Insert { id: "mine".into(), name: "./jobs.mjs".into() }],
    );
    assert_eq!(case.real_boot().services["jobs"].as_deref(), Some("mine"));
}

#[test]
fn what_a_wish_breaks_is_told_and_what_cannot_be_had_is_refused() {
    let checkout = Case::new(Dsh::V021, "sdk").checkout();
    let ask = |target, value| grant(&checkout.session(), &[set(target, value)]);
    assert_eq!(ask("web.disabled", "true").unwrap().unwrap().remaining[0].finding.rule, "missing-service");
    assert!(matches!(ask("web.disabled", "false"), Ok(None)));
    assert!(matches!(ask("web", "1"), Err(WishError::NoKey(_))));
    assert!(matches!(ask("web.name", "x"), Err(WishError::Fixed(_))));
    assert!(matches!(ask("wbe.disabled", "true"), Err(WishError::Target(_))));
    assert!(matches!(ask("web.disabled", "[1"), Err(WishError::Value(_))));
    assert!(matches!(ask("session-telemetry-otel.disabled", "false"), Err(WishError::Overridden(_))));
}
