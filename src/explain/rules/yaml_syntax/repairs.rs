//! The edits that mend each kind of syntax error. They work on lines, as there are no nodes yet.

use super::code;
use crate::compose::Place;
use crate::explain::mend::{quoted, split_comment, split_indent, with_plain_colon};
use crate::explain::{Diagnosis, Grade, Mender};
use crate::yaml;

type Repair = dyn Fn(&mut Mender, &Place) -> Option<()>;

type LineEdit = fn(&str) -> Option<String>;

pub(super) fn with_repairs(diagnosis: Diagnosis, place: &Place) -> Diagnosis {
    let line = place.line();
    let previous =
        (1..line).rev().find(|&line| !code(&place.document, line).trim().is_empty()).unwrap_or(line);
    let with = |diagnosis: Diagnosis, grade, title: &str, make: Box<Repair>| {
        let place = place.clone();
        diagnosis.fix(grade, title, move |mender| make(mender, &place))
    };
    let on_line = |diagnosis, grade, title: &str, edit: LineEdit| {
        with(diagnosis, grade, title, Box::new(move |mender, place| mender.edit_line(place, line, edit)))
    };
    let near = |diagnosis, grade, title: &str, edit: LineEdit| {
        let is_near = move |at: u32| at == line || at == previous;
        with(
            diagnosis,
            grade,
            title,
            Box::new(move |mender, place| {
                mender.edit_lines(place, |at, text| edit(text).filter(|_| is_near(at)))
            }),
        )
    };
    let everywhere = |diagnosis, grade, title: &str, edit: LineEdit| {
        with(
            diagnosis,
            grade,
            title,
            Box::new(move |mender, place| mender.edit_lines(place, |_, text| edit(text))),
        )
    };
    match diagnosis.reason {
        "utf-16" => with(
            diagnosis,
            Grade::Safe,
            "save the file as UTF-8",
            Box::new(|mender, place| mender.save_as_utf8(&place.document.path)),
        ),
        "tab" => [2, 4].into_iter().fold(diagnosis, |diagnosis, width| {
            // A tab after spaces may be the content of a block of text.
            let edit = move |at, text: &str| {
                let (indent, rest) = split_indent(text);
                (indent.starts_with('\t') || at == line)
                    .then(|| indent.replace('\t', &" ".repeat(width)) + rest)
            };
            with(
                diagnosis,
                Grade::Guess,
                &format!("indent with {width} spaces for each tab"),
                Box::new(move |mender, place| mender.edit_lines(place, edit)),
            )
        }),
        "below-brackets" | "above-brackets" => {
            let diagnosis = near(diagnosis, Grade::Safe, "delete the `[]`", |text| {
                Some(text.strip_prefix("[]")?.trim_start().into())
            });
            with(diagnosis, Grade::Safe, "write the list in `[ ]` with dashes", Box::new(unbracket))
        }
        "full-width-colon" | "no-space" => {
            near(diagnosis, Grade::Safe, "write `:` and a space after the key", with_plain_colon)
        }
        "wide-space" => everywhere(diagnosis, Grade::Guess, "indent with plain spaces", |text| {
            let (indent, rest) = split_indent(text);
            indent
                .contains(['\u{3000}', '\u{a0}'])
                .then(|| indent.replace('\u{3000}', "  ").replace('\u{a0}', " ") + rest)
        }),
        "unquoted-at" => on_line(diagnosis, Grade::Safe, "put the package name in quotes", |text| {
            let (head, rest) =
                text.split_at(text.match_indices('@').find(|(at, _)| text[..*at].ends_with([' ', '[']))?.0);
            let (name, rest) = rest.split_at(rest.find([' ', ',', ']', '}']).unwrap_or(rest.len()));
            Some(format!("{head}{}{rest}", quoted(name)))
        }),
        "expression" => on_line(diagnosis, Grade::Guess, "put the whole expression in quotes", |text| {
            quote_after(text, "!!js ")
        }),
        "tag" => {
            on_line(diagnosis, Grade::Safe, "write `!!js`", |text| Some(text.replacen(" !js ", " !!js ", 1)))
        }
        "backslash" => on_line(diagnosis, Grade::Guess, "put the path in single quotes", |text| {
            let pieces: Vec<_> = text.split('"').collect();
            let requote = |(at, piece): (usize, &&str)| match at % 2 {
                1 if piece.contains('\\') => quoted(piece),
                1 => format!("\"{piece}\""),
                _ => piece.to_string(),
            };
            (pieces.len() % 2 == 1).then(|| pieces.iter().enumerate().map(requote).collect())
        }),
        "duplicate-key" => {
            let diagnosis = on_line(diagnosis, Grade::Guess, "start a new entry here with `- `", |text| {
                let (indent, rest) = split_indent(text);
                (rest.starts_with("id:") || rest.starts_with("insert:"))
                    .then_some(format!("{}- {rest}", indent.strip_suffix("  ")?))
            });
            let diagnosis = with(
                diagnosis,
                Grade::Choice,
                "keep this value, and delete the earlier one",
                Box::new(|mender, place| delete_key(mender, place, earlier_twin(place)?)),
            );
            with(
                diagnosis,
                Grade::Choice,
                "keep the earlier value, and delete this one",
                Box::new(move |mender, place| delete_key(mender, place, line)),
            )
        }
        "code-fence" => everywhere(diagnosis, Grade::Safe, "delete the fences", |text| {
            text.starts_with("```").then(String::new)
        }),
        "second-document" => everywhere(diagnosis, Grade::Safe, "delete the `---` and `...` lines", |text| {
            matches!(text.trim_end(), "---" | "...").then(String::new)
        }),
        _ => {
            let diagnosis = on_line(diagnosis, Grade::Guess, "put the value in quotes", |text| {
                quote_after(text, ": ").filter(|_| {
                    text.matches(": ").count() > 1 || text.contains(": *") || text.contains(": %")
                })
            });
            let misaligned = [line, previous]
                .into_iter()
                .flat_map(|line| columns_above(place, line).into_iter().map(move |column| (line, column)));
            misaligned.fold(diagnosis, |diagnosis, (line, column)| {
                let edit = move |text: &str| Some(" ".repeat(column) + text.trim_start());
                with(
                    diagnosis,
                    Grade::Guess,
                    &format!("indent line {line} by {column} spaces"),
                    Box::new(move |mender, place| mender.edit_line(place, line, edit)),
                )
            })
        }
    }
}

fn quote_after(line: &str, marker: &str) -> Option<String> {
    let (head, rest) = line.split_once(marker)?;
    let (value, comment) = split_comment(rest.trim_start());
    Some(format!("{head}{marker}{}{comment}", quoted(value)))
}

/// Writes the flow list that the file starts with in the style of the entries below it.
fn unbracket(mender: &mut Mender, place: &Place) -> Option<()> {
    let head = &place.document.text[..place.span.start];
    let list = yaml::parse(head)
        .ok()
        .filter(|list| list.value.is_truthy() && !head[list.span.start..list.span.end].contains('#'))?;
    let list_place = place.document.place(list.span);
    let (lines, text) = (list_place.line()..=list_place.end_line(), yaml::write(&list.value));
    list.value.as_list()?.first()?;
    mender.edit_lines(place, |at, _| {
        lines.contains(&at).then(|| if at == *lines.start() { text.clone() } else { String::new() })
    })
}

fn indent_of(place: &Place, line: u32) -> Option<usize> {
    let (indent, rest) = split_indent(code(&place.document, line));
    (!rest.is_empty()).then_some(indent.len())
}

/// The two columns nearest to its own at which a line would have a sibling above it.
fn columns_above(place: &Place, line: u32) -> Vec<usize> {
    let is_item = |line| code(&place.document, line).trim_start().starts_with("- ");
    let Some(own) = indent_of(place, line) else { return Vec::new() };
    let (mut columns, mut limit) = (Vec::new(), usize::MAX);
    for (above, indent) in (1..line).rev().filter_map(|above| Some((above, indent_of(place, above)?))) {
        if indent < limit {
            limit = indent;
            match (is_item(line), is_item(above)) {
                (false, true) => columns.push(indent + 2),
                (true, false) => {}
                _ => columns.push(indent),
            }
        }
    }
    columns.retain(|column| *column != own);
    columns.sort_by_key(|column| column.abs_diff(own));
    columns.dedup();
    columns.truncate(2);
    columns
}

fn earlier_twin(place: &Place) -> Option<u32> {
    let (key, _) = place.document.line(place.line()).split_once(':')?;
    (1..place.line())
        .rev()
        .find(|&line| place.document.line(line).split_once(':').is_some_and(|(other, _)| other == key))
}

/// Deletes the key on `line` with all that is indented below it.
fn delete_key(mender: &mut Mender, place: &Place, line: u32) -> Option<()> {
    let own = indent_of(place, line)?;
    let count = place.document.lines().count();
    let below = (line + 1..=count).filter_map(|at| Some((at, indent_of(place, at)?)));
    let last = below.take_while(|(_, indent)| *indent > own).last().map_or(line, |(at, _)| at);
    mender.edit_lines(place, |at, _| (line..=last).contains(&at).then(String::new))
}
