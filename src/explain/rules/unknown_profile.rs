use super::{Context, Example, Finding, Rule, Stage, faults};
use crate::compose::{Cause, profile_names};
use crate::explain::context::{closest, listed};

pub static RULE: Rule = Rule {
    name: "unknown-profile",
    stage: Stage::Read,
    doc: "The profile does not exist. A profile is a folder under `profiles/` with a `package.json`; \
          DSH creates only its own few on first use.",
    example: Example::new(
        "work",
        r#"{ "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal"] } } }"#,
        r#"{ "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal"] } } }"#,
    )
    .in_file("package.json")
    .failing_in("../wrok/package.json"),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let launch = cx.loader.launch;
    let name = &launch.profile;
    faults(cx, |fault, _| {
        let diagnosis = match fault.cause {
            Cause::InvalidProfileName => {
                RULE.says("invalid-name", "invalid name", format!("`{name}` cannot be a profile's name"))
            }
            Cause::NoSuchProfile => {
                RULE.says("missing", "no such profile", format!("there is no profile `{name}`"))
            }
            _ => return None,
        };
        let mut known = profile_names(cx.loader.files, &launch.home);
        known.extend(cx.loader.release.catalog.templates.keys().cloned());
        known.sort();
        known.dedup();
        Some(diagnosis.help(match closest(name, known.iter().map(String::as_str)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("choose from {}", listed(&known)),
        }))
    })
}
