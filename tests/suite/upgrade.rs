//! `upgrade` against real starts of both releases.

use serde_json::{Value, json};

use crate::common::{Case, Dsh};

fn upgrade(case: &Case) -> (i32, Value) {
    Dsh::V021.warm_cache();
    let output = case.cli(&["upgrade", "--format", "json", "--to", Dsh::V021.folder().to_str().unwrap()]);
    (output.code, output.json())
}

#[test]
fn a_stock_profile_loses_nothing() {
    let (code, report) =
        upgrade(&Case::new(Dsh::V015, "sdk").profile_patch("- {id: llm-retry, disabled: true}"));
    assert_eq!(
        (code, &report["edits"], &report["outcome"]),
        (0, &json!([]), &json!("started")),
        "{report:#}"
    );
}

#[test]
fn names_the_edits_that_stop_working_and_the_rows_that_change() {
    let patch = "- id: tool-ralph\n  disabled: true\n\
                 - id: settings\n  name: '@deepseek-ai/dsh-settings-file'\n  config: {watch: false}\n\
                 - id: llm-retry\n  disabled: true\n";
    let old = Case::new(Dsh::V015, "sdk").profile_patch(patch);
    let (code, report) = upgrade(&old);
    let rules: Vec<_> =
        report["edits"].as_array().unwrap().iter().map(|edit| json!([edit["line"], edit["rule"]])).collect();
    assert_eq!((code, json!(rules)), (1, json!([[1, "unknown-id"], [3, "name-mismatch"]])), "{report:#}");

    let (before, after) = (old.real_boot(), Case { dsh: Dsh::V021, ..old }.real_boot());
    let state = |boot: &crate::common::Boot, id: &str| boot.row(id).map(|row| row.state.clone());
    let ids = |rows: &[crate::common::BootRow]| {
        rows.iter().map(|row| row.id.as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let sorted = |mut ids: Vec<String>| {
        ids.sort();
        ids
    };
    let told = |list: &str| {
        let names = report[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it.get("row").unwrap_or(it).as_str().unwrap().to_owned());
        sorted(names.collect())
    };
    let real = |rows, keep: &dyn Fn(&String) -> bool| sorted(ids(rows).into_iter().filter(keep).collect());
    assert_eq!(told("removed"), real(&before.rows, &|id| state(&after, id).is_none()));
    assert_eq!(told("added"), real(&after.rows, &|id| state(&before, id).is_none()));
    assert_eq!(
        told("rows"),
        real(&after.rows, &|id| state(&before, id).is_some_and(|it| Some(it) != state(&after, id)))
    );
}
