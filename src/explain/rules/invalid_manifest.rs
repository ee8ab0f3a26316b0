use super::{Context, Example, Stage, Finding, Rule, faults};
use crate::compose::Cause;

pub static RULE: Rule = Rule {
    name: "invalid-manifest",
    stage: Stage::Read,
    doc: "DSH cannot use a `package.json`. It reads strict JSON in UTF-8: no byte order mark (BOM), comments or \
          trailing commas. Windows PowerShell adds a BOM when it saves, and DSH's own error then names no file.",
    example: Example::new(
        "sdk-minimal",
        r#"{ "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal",] } } }"#,
        r#"{ "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal"] } } }"#,
    )
    .in_file("package.json"),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    faults(cx, |fault, _| {
        let document = &fault.place.document;
        let says = |reason, what: &str| RULE.says(reason, "invalid manifest", format!("`{}` {what}", document.name));
        Some(match &fault.cause {
            Cause::NotJson(_) if document.text.starts_with('\u{feff}') => {
                says("bom", "starts with an invisible byte order mark (BOM)").help("save the file as UTF-8 without BOM")
            }
            Cause::NotJson(_) if document.text.contains('\0') => {
                says("utf-16", "is saved as UTF-16").help("save the file as UTF-8 without BOM")
            }
            Cause::NotJson(reason) => says("syntax", &format!("is not valid JSON: {reason}")),
            Cause::NotAnObject => says("not-an-object", "does not hold a JSON object"),
            Cause::BundlesNotAList => {
                says("bundles", "has a `dsh.profile.bundles` that is not a list").help("put the package names in `[ ]`")
            }
            Cause::InvalidPatchReload => {
                says("patch-reload", "has an unknown `dsh.profile.patchReload`").help("set it to `live` or `startup`")
            }
            Cause::InvalidRequirements(words) => says("requirements", &format!("cannot be checked: {words}")),
            _ => return None,
        })
    })
}
