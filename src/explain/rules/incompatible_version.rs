use super::{Context, Example, Finding, Grade, Rule, Stage, faults};
use crate::compose::Cause;
use crate::compose::compatibility::Incompatibility;
use crate::release::{Version, satisfies};
use crate::yaml::{Value, route};

pub static RULE: Rule = Rule {
    name: "incompatible-version",
    stage: Stage::Read,
    doc: "A package asks for another DSH version, in `engines.dsh` or else in its `@deepseek-ai/dsh*` peers. \
          A release candidate sorts below its release, so `^0.2.1` refuses 0.2.1-rc.2. The profile's \
          `compatibility.json` can exempt one exact version of the package on one exact version of DSH.",
    example: Example::new(
        "sdk-minimal",
        r#"{ "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal", "dsh-notes"] } } }"#,
        r#"{ "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal"] } } }"#,
    )
    .in_file("package.json").beside(&[
        ("node_modules/dsh-notes/package.json", r#"{ "name": "dsh-notes", "version": "1.0.0", "engines": { "dsh": "^0.1.0" }, "dsh": { "bundle": { "patch": "patch.yml" } } }"#),
        ("node_modules/dsh-notes/patch.yml", "- id: llm-retry\n  disabled: true\n"),
    ]),
    judge: Some(super::incompatible_row::judge),
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let bundles = faults(cx, |fault, _| match &fault.cause {
        Cause::Incompatible(found) => refusal(cx, found),
        Cause::OtherPlatform(name) => {
            let message =
                format!("`{name}` does not list {} among its platforms", cx.loader.launch.platform.name());
            Some(RULE.says("platform", "for another platform", message))
        }
        _ => None,
    });
    bundles.into_iter().chain(super::incompatible_row::find(cx)).collect()
}

pub(super) fn refusal(
    cx: &Context,
    Incompatibility { package, dsh, unmet, .. }: &Incompatibility,
) -> Option<super::Diagnosis> {
    let (name, range) = unmet.first()?;
    let mut message = format!("`{package}` asks for DSH `{range}` (in `{name}`), and this is {dsh}");
    if satisfies(&Version::new(dsh.major, dsh.minor, dsh.patch), range) {
        message += ", a prerelease that sorts below that range";
    }
    let bare = package.rsplit_once('@').map_or("", |(name, _)| name);
    let mut exempted = cx.composition.stack.exemptions.as_map().into_iter().flat_map(|all| all.keys());
    let is_outdated = exempted.any(|key| key.rsplit_once('@').is_some_and(|(name, _)| name == bare));
    if is_outdated {
        message += "; its exemption is for another version";
    }
    let path = cx.loader.launch.in_profile("compatibility.json");
    let (file, package, dsh) = (cx.loader.launch.name_of(&path), package.clone(), dsh.to_string());
    let title = format!("let `{package}` run on DSH {dsh} at your own risk: it may crash or lose data");
    let help =
        format!("update the bundle or, at your own risk, add `\"{package}\": [\"{dsh}\"]` to `{file}`");
    Some(
        RULE.says(if is_outdated { "exemption-outdated" } else { "range" }, "needs another DSH", message)
            .help(help)
            .command(cx.plugin_command("update", bare))
            .fix(Grade::Guess, title, move |mender| {
                mender.draft(&path)?.push(&route(&[&package]), Value::from(dsh.as_str()))
            }),
    )
}
