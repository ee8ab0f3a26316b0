use super::{Context, Finding, Rule, faults};
use crate::compose::Cause;

pub static RULE: Rule = Rule {
    name: "not-a-bundle",
    doc: "A listed package does not name a patch file under `dsh.bundle.patch` in its `package.json`. \
          A plain plugin is not listed as a bundle: a patch inserts it as a row.",
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    faults(cx, |fault, _| match &fault.cause {
        Cause::NotABundle(name) => Some(
            RULE.says("no-declaration", "not a bundle", format!("`{name}` declares no `dsh.bundle`"))
                .help("delete this line and, if the package is a plugin, insert it as a row in `cordis.patch.yml`"),
        ),
        Cause::InvalidPatchField => {
            let wanted = if cx.loader.release.rules.allows_patch_lists { "a path or a list of paths" } else { "the one path that this DSH takes" };
            let diagnosis = RULE.says("patch-field", "not a bundle", format!("the bundle's `dsh.bundle.patch` is not {wanted}"));
            Some(diagnosis.help("use a version of the bundle made for this DSH, or delete this line"))
        }
        _ => None,
    })
}
