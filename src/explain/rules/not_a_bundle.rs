use super::{Context, Example, Finding, Grade, Rule, Stage, faults};
use crate::compose::Cause;
use crate::explain::Mender;
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "not-a-bundle",
    stage: Stage::Read,
    doc: "A listed package does not name a patch file under `dsh.bundle.patch` in its `package.json`. \
          A plain plugin is not listed as a bundle: a patch inserts it as a row.",
    example: Example::new(
        "sdk-minimal",
        r#"{ "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal", "dsh-notes"] } } }"#,
        r#"{ "dsh": { "profile": { "bundles": ["@deepseek-ai/dsh-sdk-minimal"] } } }"#,
    )
    .in_file("package.json")
    .beside(&[
        (
            "node_modules/dsh-notes/package.json",
            r#"{ "name": "dsh-notes", "type": "module", "main": "index.js" }"#,
        ),
        ("node_modules/dsh-notes/index.js", "export function apply() {}\n"),
    ]),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    faults(cx, |fault, _| {
        match &fault.cause {
        Cause::NotABundle(name) => Some(
            RULE.says("no-declaration", "not a bundle", format!("`{name}` declares no `dsh.bundle`"))
                .help("delete this line and, if the package is a plugin, insert it as a row in `cordis.patch.yml`")
                .fix(Grade::Guess, format!("insert `{name}` as a row, instead of listing it"), as_row(name)),
        ),
        Cause::InvalidPatchField(_) => {
            let wanted = if cx.loader.release.rules.allows_patch_lists { "a path or a list of paths" } else { "the one path that this DSH takes" };
            let diagnosis = RULE.says("patch-field", "not a bundle", format!("the bundle's `dsh.bundle.patch` is not {wanted}"));
            Some(diagnosis.help("use a version of the bundle made for this DSH, or delete this line"))
        }
        _ => None,
    }
    })
}

fn as_row(package: &str) -> impl Fn(&mut Mender) -> Option<()> + use<> {
    let package = package.to_owned();
    move |mender| {
        let cx = mender.cx;
        mender.unlist(&package)?;
        if cx.rows().iter().any(|(_, row)| row.name.as_ref().is_some_and(|name| **name == package)) {
            return Some(());
        }
        mender.insert(Value::map([
            ("id", cx.free_id(&package).as_str().into()),
            ("name", package.as_str().into()),
        ]))
    }
}
