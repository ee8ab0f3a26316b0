use super::{Context, Example, Stage, Finding, Rule, faults};
use crate::compose::Cause;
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
        Some(match (&fault.cause, document.yaml().map(|root| &root.value)) {
            (Cause::NotAList, Ok(Value::Null)) => {
                says("empty", "the file is empty or holds only comments", "add a line with `[]`, the empty list")
            }
            (Cause::NotAList, _) => says("top-level", "the file is not a list of entries", "start each entry with `-` and a space"),
            (Cause::EntryNotAMapping(position), _) => {
                let is_wide = document.text.get(fault.place.span.start..fault.place.span.end).is_some_and(|text| text.contains('：'));
                let help = if is_wide { "type `:` and a space in place of the full-width `：`" } else { "write it as `- id: name`, with a space after the colon" };
                says("entry", &format!("entry {position} is not a mapping"), help)
            }
            (Cause::InsertNotAList, _) => says("insert", "`insert` is not a list", "start each row under it with `- `"),
            (Cause::NullRow, _) => says("empty-row", "an inserted row is empty", "delete the bare `-`"),
            _ => return None,
        })
    })
}
