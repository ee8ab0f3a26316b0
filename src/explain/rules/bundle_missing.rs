use super::{Context, Example, Finding, Grade, Rule, Stage, faults};
use crate::compose::Cause;
use crate::explain::context::closest;
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "bundle-missing",
    stage: Stage::Read,
    doc: "The profile lists a bundle that is neither part of DSH nor installed, or whose patch file is not in its \
          package. This is usually what a failed install or a removal leaves behind.",
    example: Example::new(
        "sdk-minimal",
        r#"{ "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal", "dsh-notes"] } } }"#,
        r#"{ "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal"] } } }"#,
    )
    .in_file("package.json"),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let dependencies = cx.composition.stack.profile.json.get("dependencies").and_then(|all| all.as_map());
    faults(cx, |fault, layer| match &fault.cause {
        Cause::BundleMissing(name) => {
            let installed = dependencies.into_iter().flat_map(|all| all.keys()).map(|key| &**key);
            let known = cx.loader.release.catalog.bundles.keys().map(String::as_str).chain(installed);
            let diagnosis = RULE.says(
                "not-installed",
                "not installed",
                format!("the bundle `{name}` is listed but not installed"),
            );
            let Some(near) = closest(name, known.filter(|known| known != name)) else {
                let help = format!("install `{name}` from DSH's plugin page, or delete this line");
                return Some(diagnosis.help(help).command(cx.plugin_command("add", name)));
            };
            let (place, new) = (fault.place.clone(), Value::from(near));
            Some(diagnosis.help(format!("did you mean `{near}`?")).fix(
                Grade::Guess,
                format!("list `{near}` instead"),
                move |mender| {
                    let is_listed = mender
                        .cx
                        .composition
                        .stack
                        .profile
                        .bundles
                        .iter()
                        .any(|(name, _)| new == name.as_str().into());
                    let (draft, route) = mender.at(&place)?;
                    if is_listed { draft.remove(&route) } else { draft.set(&route, new.clone()) }
                },
            ))
        }
        Cause::FileMissing if layer?.manifest.is_some() => {
            let message =
                format!("the bundle's patch file `{}` is not in its package", fault.place.document.name);
            Some(
                RULE.says("patch-file", "patch file missing", message)
                    .help("update the bundle from DSH's plugin page, or delete this line")
                    .command(cx.plugin_command("update", &layer?.label)),
            )
        }
        _ => None,
    })
}
