//! Completion and hover. `|` marks the cursor.

use dsh_whatif::assist::{Completions, Cursor, Hover, complete, hover};
use dsh_whatif::inspect::Session;

use crate::common::{Case, Dsh};

fn at<T>(text: &str, ask: fn(&Session, &Cursor) -> Option<T>) -> Option<T> {
    let (before, after) = text.split_once('|').unwrap();
    let saved = format!("\u{feff}{before}{after}").replace('\n', "\r\n");
    let checkout = Case::new(Dsh::V021, "sdk")
        .profile_patch(saved)
        .home_patch("- id: tool-todo\n  disabled: true\n")
        .checkout();
    ask(
        &checkout.session(),
        &Cursor { file: "profiles/sdk/cordis.patch.yml".into(), offset: before.encode_utf16().count() },
    )
}

/// The text once the first item is taken.
fn completed(text: &str) -> String {
    let Completions { from, to, items } = at(text, complete).unwrap();
    let mut units: Vec<_> = text.replace('|', "").encode_utf16().collect();
    units.splice(from..to, items[0].insert.encode_utf16());
    String::from_utf16(&units).unwrap()
}

fn labels(text: &str) -> Vec<String> {
    at(text, complete).unwrap().items.into_iter().map(|item| item.label).collect()
}

#[test]
fn ids_names_keys_and_values_complete() {
    assert_eq!(completed("# 😀\n- id: tool-to|\n"), "# 😀\n- id: tool-todo\n");
    assert_eq!(completed("- id: web\n  disa|\n"), "- id: web\n  disabled: \n");
    assert_eq!(completed("- id: web\n  disa|x: true\n"), "- id: web\n  disabled: true\n");
    assert_eq!(
        completed("- insert:\n    - name: @deepseek-ai/dsh-mcp-cl|"),
        "- insert:\n    - name: '@deepseek-ai/dsh-mcp-client'"
    );
    assert_eq!(
        completed("- id: skill-filesystem\n  config:\n    custom|\n- : [\n"),
        "- id: skill-filesystem\n  config:\n    customSkillDirs: \n- : [\n"
    );
    assert_eq!(at("- id: web # too|\n", complete), None);
}

#[test]
fn a_new_row_completes_from_its_module_s_schema() {
    const ROW: &str = "- insert:\n    - name: '@deepseek-ai/dsh-mcp-client'\n      config:\n        serverName: a\n        ";
    let keys = labels(&format!("{ROW}|"));
    assert!(
        keys.contains(&"command".into())
            && keys.contains(&"url".into())
            && !keys.contains(&"serverName".into()),
        "{keys:?}"
    );
    assert_eq!(labels(&format!("{ROW}transport: |")), ["stdio", "streamable-http"]);
    assert_eq!(labels(&format!("{ROW}reconnect:\n          maxA|")), ["maxAttempts"]);
}

#[test]
fn hover_shows_type_default_and_the_value_that_wins() {
    let Hover { kind, default, current, received, .. } =
        at("- id: skill-filesystem\n  config:\n    wat|ch: !!js 1 > 2\n", hover).unwrap();
    assert_eq!(
        [kind, default, current, received].map(Option::unwrap),
        ["boolean", "true", "!!js 1 > 2", "false"]
    );
    let overridden = at("- id: tool-todo\n  disab|led: false\n", hover).unwrap();
    assert_eq!(
        (overridden.current.unwrap(), overridden.set_at.unwrap().to_string()),
        ("true".into(), "cordis.patch.yml:2".into())
    );
    assert_eq!(
        at("- id: web-search-deepseek\n  config:\n    api|Key: hunter2\n", hover).unwrap().current.unwrap(),
        "'***'"
    );
}
