use super::{Context, Example, Finding, Grade, Rule, Stage, faults};
use crate::compose::{Cause, Place};
use crate::explain::Mender;
use crate::explain::mend::with_plain_colon;
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "not-a-list",
    stage: Stage::Parse,
    doc: "A patch file must be a list of mappings, and `insert` a list of rows. An empty file, or one with only \
          comments, is not an empty list: that is written `[]`.",
    example: Example::new(
        "sdk-minimal",
        "# - id: llm-retry\n#   disabled: true\n",
        "# - id: llm-retry\n#   disabled: true\n[]\n",
    ),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    faults(cx, |fault, _| {
        let document = &fault.place.document;
        let says = |reason, message: &str, help: &str| RULE.says(reason, "not a list", message).help(help);
        let place = fault.place.clone();
        Some(match (&fault.cause, document.yaml().map(|root| &root.value)) {
            (Cause::NotAList, Ok(Value::Null)) => says(
                "empty",
                "the file is empty or holds only comments",
                "add a line with `[]`, the empty list",
            )
            .fix(Grade::Safe, "add `[]`", move |mender| {
                mender.draft(&place.document.path)?.set(&[], Value::list([]))
            }),
            (Cause::NotAList, _) => says(
                "top-level",
                "the file is not a list of entries",
                "start each entry with `-` and a space",
            )
            .fix(Grade::Guess, "make it a list of entries", move |mender| {
                respace(mender, &place).or_else(|| enlist(mender, &place))
            }),
            (Cause::EntryNotAMapping(position), _) => {
                let is_wide = document
                    .text
                    .get(fault.place.span.start..fault.place.span.end)
                    .is_some_and(|text| text.contains('：'));
                let help = if is_wide {
                    "type `:` and a space in place of the full-width `：`"
                } else {
                    "write it as `- id: name`, with a space after the colon"
                };
                says("entry", &format!("entry {position} is not a mapping"), help).fix(
                    Grade::Safe,
                    "write it as a mapping",
                    move |mender| respace(mender, &place).or_else(|| drop_dash(mender, &place)),
                )
            }
            (Cause::InsertNotAList, _) => says(
                "insert",
                "`insert` is not a list",
                "start each row under it with `- `",
            )
            .fix(Grade::Safe, "start the row with `- `", move |mender| {
                let (draft, route) = mender.at(&place)?;
                let row = draft.copy(&route).filter(|row| row.value.get("name").is_some())?;
                draft.set(&route, row.listed())
            }),
            (Cause::NullRow, _) => says("empty-row", "an inserted row is empty", "delete the bare `-`").fix(
                Grade::Safe,
                "delete the bare `-`",
                move |mender| drop_dash(mender, &place),
            ),
            _ => return None,
        })
    })
}

fn respace(mender: &mut Mender, place: &Place) -> Option<()> {
    mender.edit_lines(place, |at, line| {
        with_plain_colon(line).filter(|_| (place.line()..=place.end_line()).contains(&at))
    })
}

fn drop_dash(mender: &mut Mender, place: &Place) -> Option<()> {
    mender.edit_line(place, place.line(), |line| (line.trim() == "-").then(String::new))
}

/// A lone entry gets its dash. A list under one key, such as `patches:`, takes that key's place.
fn enlist(mender: &mut Mender, place: &Place) -> Option<()> {
    let draft = mender.draft(&place.document.path)?;
    let root = draft.root()?.value;
    let list = match root.as_map()?.first() {
        None => Value::list([]).into(),
        Some((key, field)) if &**key != "insert" && root.as_map()?.len() == 1 => {
            field.node.value.as_list()?;
            draft.copy(&[(**key).into()])?
        }
        Some(_) => draft.copy(&[])?.listed(),
    };
    draft.set(&[], list)
}
