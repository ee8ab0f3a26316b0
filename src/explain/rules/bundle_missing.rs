use super::{Context, Example, Stage, Finding, Rule, faults};
use crate::compose::Cause;
use crate::explain::context::closest;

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
            let profile = &cx.loader.launch.profile;
            let help = match closest(name, known.filter(|known| known != name)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("install it again from DSH's plugin page or with `dsh plugin --profile {profile} install`, or delete this line"),
            };
            Some(RULE.says("not-installed", "not installed", format!("the bundle `{name}` is listed but not installed")).help(help))
        }
        Cause::FileMissing if layer?.manifest.is_some() => {
            let message = format!("the bundle's patch file `{}` is not in its package", fault.place.document.name);
            Some(RULE.says("patch-file", "patch file missing", message).help("update the bundle, or delete this line"))
        }
        _ => None,
    })
}
