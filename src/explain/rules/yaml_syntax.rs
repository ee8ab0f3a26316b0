mod repairs;

use super::{Context, Example, Finding, Rule, Stage, faults};
use crate::compose::{Cause, Document, Place};
use crate::explain::mend::with_plain_colon;
use crate::secrets;

pub static RULE: Rule = Rule {
    name: "yaml-syntax",
    stage: Stage::Parse,
    doc: "A patch file is not YAML that DSH can read. The message has DSH's own words, line and column, \
          and the likely cause where the line shows it.",
    example: Example::new(
        "sdk-minimal",
        "[]\n- id: llm-retry\n  disabled: true\n",
        "- id: llm-retry\n  disabled: true\n",
    ),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    faults(cx, |fault, _| {
        let words = match &fault.cause {
            Cause::Syntax(error) if fault.is_certain() => secrets::mask_text(&error.reason).into_owned(),
            Cause::Cycle => "an alias makes a row contain itself".into(),
            _ => return None,
        };
        let position = format!("line {}, column {}", fault.place.line(), fault.place.column());
        let diagnosis = match likely_cause(&fault.place, &words) {
            Some((reason, cause, help)) => {
                RULE.says(reason, "syntax error", format!("{cause} ({position}: {words})")).help(help)
            }
            None => RULE.says("other", "syntax error", format!("{words} ({position})")),
        };
        Some(repairs::with_repairs(diagnosis, &fault.place))
    })
}

/// The reason's name, the cause in plain words, and the remedy.
fn likely_cause(place: &Place, words: &str) -> Option<(&'static str, &'static str, &'static str)> {
    let document = &*place.document;
    let line = code(document, place.line());
    let earlier =
        || (1..place.line()).rev().map(|line| code(document, line).trim()).filter(|line| !line.is_empty());
    let previous = earlier().next().unwrap_or_default();
    let at_error = document.text.get(place.span.start..).unwrap_or_default();
    let has_wide_colon = |line: &str| line.split_once('：').is_some_and(|(key, _)| !key.contains(':'));
    let indentation = &line[..line.len() - line.trim_start().len()];
    Some(if document.text.contains('\0') {
        (
            "utf-16",
            "the file is saved as UTF-16",
            "save it as UTF-8; PowerShell's `>` and Notepad's \"Unicode\" write UTF-16",
        )
    } else if line.starts_with("```") {
        (
            "code-fence",
            "a Markdown fence was pasted with the text",
            "delete the lines that start with three backticks",
        )
    } else if words.starts_with("tab characters") || indentation.contains('\t') {
        ("tab", "a line is indented with a tab", "indent with spaces only")
    } else if words.starts_with("end of the stream") && previous.starts_with("[]") {
        (
            "below-brackets",
            "entries stand below `[]`, which already is the whole list",
            "delete the line with `[]`",
        )
    } else if words.starts_with("end of the stream")
        && previous.ends_with(']')
        && earlier().next_back()?.starts_with('[')
    {
        (
            "below-brackets",
            "entries stand below a list in `[ ]`",
            "write every entry in one style, each starting with `- `",
        )
    } else if line.starts_with("[]") {
        (
            "above-brackets",
            "entries stand above `[]`, which is a whole list of its own",
            "delete the line with `[]`",
        )
    } else if has_wide_colon(line) || has_wide_colon(previous) {
        ("full-width-colon", "a key ends in a full-width colon `：`", "type `:` and a space in its place")
    } else if indentation.contains(['\u{3000}', '\u{a0}']) {
        ("wide-space", "a line is indented with a full-width or no-break space", "indent with plain spaces")
    } else if at_error.starts_with('@') {
        ("unquoted-at", "a value cannot start with `@`", "put the package name in quotes")
    } else if line.contains("!!js") {
        (
            "expression",
            "this `!!js` expression needs quoting",
            "put the whole expression in one pair of quotes",
        )
    } else if words.starts_with("unknown tag !<!js>") {
        ("tag", "the tag has one `!` too few", "write `!!js`")
    } else if words.contains("escape sequence") || words.contains("hexadecimal") {
        ("backslash", "a backslash in double quotes starts an escape", "put Windows paths in single quotes")
    } else if words.starts_with("duplicated") {
        (
            "duplicate-key",
            "this key is already in the same mapping",
            "keep one of the two, or start a new entry with `- `",
        )
    } else if words.starts_with("expected a single document") {
        (
            "second-document",
            "the file holds more than one document",
            "delete the `---` or `...` between the entries",
        )
    } else if [line, previous].into_iter().any(|line| with_plain_colon(line).is_some()) {
        (
            "no-space",
            "a dash or a key's colon lacks the space after it",
            "write `- key: value`, with both spaces",
        )
    } else if words.starts_with("bad indentation") {
        (
            "indentation",
            "this line does not fit the ones above",
            "align it with its siblings, and quote any value that holds `: `",
        )
    } else {
        return None;
    })
}

/// A line, unless it is a comment.
fn code(document: &Document, line: u32) -> &str {
    Some(document.line(line)).filter(|line| !line.trim_start().starts_with('#')).unwrap_or_default()
}
