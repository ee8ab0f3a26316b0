use super::{Context, Example, Finding, Rule, Severity, Stage, faults};
use crate::compose::Cause;
use crate::explain::Effect;

pub static RULE: Rule = Rule {
    name: "not-loaded",
    stage: Stage::Read,
    doc: "dsh-whatif could not read something that DSH may read well, so whatever depends on it is unknown. \
          Browsers leave links out of a folder, archives lose what a link points to, and very large files and DSH's stored keys are never read.",
    example: Example::new(
        "sdk-minimal",
        r#"{ "dsh": { "bundle": { "patch": ".credentials.yaml" } } }"#,
        r#"{ "dsh": { "bundle": { "patch": "patch.yml" } } }"#,
    )
    .in_file("node_modules/mine/package.json")
    .beside(&[
        (
            "package.json",
            r#"{ "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal", "mine"] } } }"#,
        ),
        ("node_modules/mine/patch.yml", "[]"),
    ]),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    faults(cx, |fault, layer| {
        let file = &fault.place.document.name;
        let bundle = layer.filter(|layer| layer.listed.is_some()).map(|layer| &layer.label);
        let refused =
            |reason: &str| RULE.says("refused", "not read", format!("`{file}` was not read: {reason}"));
        let diagnosis = match (&fault.cause, bundle) {
            (Cause::NotLoaded, Some(name)) => {
                let message = format!("the bundle `{name}` was not loaded, so its rows are unknown");
                let help = "add the bundle's own folder, which may be behind a link that the browser or the archive left out";
                RULE.says("bundle", "not loaded", message).help(help).severity(Severity::Note)
            }
            (Cause::NotLoaded, None) => {
                RULE.says("file", "not loaded", format!("`{file}` was not loaded")).severity(Severity::Note)
            }
            (Cause::Refused(reason), _) => refused(reason),
            (Cause::Syntax(error), _) if !fault.is_certain() => refused(&error.reason),
            _ => return None,
        };
        Some(diagnosis.effect(Effect::Unknown))
    })
}
