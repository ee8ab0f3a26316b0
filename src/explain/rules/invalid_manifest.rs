use super::{Context, Example, Finding, Grade, Rule, Stage, faults};
use crate::compose::{Cause, Fault, Place};
use crate::explain::{Diagnosis, Mender};
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "invalid-manifest",
    stage: Stage::Read,
    doc: "DSH cannot use a `package.json` or `compatibility.json`. It reads strict JSON in UTF-8: no byte order mark (BOM), comments or \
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
    let exemptions = cx.composition.stack.exemptions_fault.as_ref().and_then(|fault| {
        let mut diagnosis = describe(fault)?;
        diagnosis.message += "; DSH grants none of its exemptions";
        Some(diagnosis.at(fault.place.clone()))
    });
    faults(cx, |fault, _| describe(fault)).into_iter().chain(exemptions).collect()
}

fn describe(fault: &Fault) -> Option<Diagnosis> {
    let document = &fault.place.document;
    let says =
        |reason, what: &str| RULE.says(reason, "invalid manifest", format!("`{}` {what}", document.name));
    let (place, path) = (fault.place.clone(), document.path.clone());
    let resave = |diagnosis: Diagnosis| {
        const HELP: &str = "save the file as UTF-8 without BOM";
        diagnosis.help(HELP).fix(Grade::Safe, HELP, move |mender| mender.save_as_utf8(&path))
    };
    Some(match &fault.cause {
        Cause::NotJson(_) if document.text.starts_with('\u{feff}') => {
            resave(says("bom", "starts with an invisible byte order mark (BOM)"))
        }
        Cause::NotJson(_) if document.text.contains('\0') => resave(says("utf-16", "is saved as UTF-16")),
        Cause::NotJson(reason) => {
            with_repair(says("syntax", &format!("is not valid JSON: {reason}")), reason, place)
        }
        Cause::NotAnObject => says("not-an-object", "does not hold a JSON object"),
        Cause::BundlesNotAList => says("bundles", "has a `dsh.profile.bundles` that is not a list")
            .help("put the package names in `[ ]`")
            .fix(Grade::Safe, "put the name in `[ ]`", move |mender| {
                let (draft, route) = mender.at(&place)?;
                let name = draft.root()?.value.at(&route)?.as_text()?.into();
                draft.set(&route, Value::list([name]))
            }),
        Cause::InvalidPatchReload => says("patch-reload", "has an unknown `dsh.profile.patchReload`")
            .help("set it to `live` or `startup`")
            .fix(Grade::Guess, "delete it, which means `live`", move |mender| {
                let (draft, route) = mender.at(&place)?;
                draft.remove(&route)
            }),
        Cause::InvalidRequirements(words) => says("requirements", &format!("cannot be checked: {words}")),
        _ => return None,
    })
}

/// The slips of editing a list by hand: a comma too many or too few, or a line commented out.
fn with_repair(diagnosis: Diagnosis, reason: &str, place: Place) -> Diagnosis {
    let line = place.line();
    if place.document.line(line).trim_start().starts_with(['/', '#']) {
        let diagnosis = diagnosis.help("JSON has no comments: delete the line");
        return diagnosis.fix(Grade::Guess, "delete the comment", move |mender| {
            mender.edit_line(&place, line, |_| Some(String::new()))
        });
    }
    let (title, is_surplus) = match reason {
        _ if reason.starts_with("trailing comma") => ("delete the comma before the bracket", true),
        _ if reason.starts_with("expected `,`") => ("add the missing comma", false),
        _ => return diagnosis,
    };
    diagnosis.help(title).fix(Grade::Safe, title, move |mender: &mut Mender| {
        mender.rewrite(&place.document.path, |text| {
            let (head, rest) =
                text.split_at_checked(place.document.text[..place.span.start].trim_end().len())?;
            Some(if is_surplus {
                format!("{}{rest}", head.strip_suffix(',')?)
            } else {
                format!("{head},{rest}")
            })
        })
    })
}
