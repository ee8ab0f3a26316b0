//! A skill file with each flaw of its front matter mended, and all else as it was.

use crate::explain::mend::{quoted, with_plain_colon};
use crate::scope::{Flaw, Header, is_skill_name};

/// More flaws than this in one front matter are no slips.
const ROUNDS: usize = 12;

/// `stem` is the name of the file or its folder.
pub fn mended(text: &str, stem: &str) -> Option<String> {
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut text = text.to_owned();
    for _ in 0..ROUNDS {
        let Err((flaw, at)) = Header::read(&text) else { return Some(text) };
        let Some(header) = Header::range(&text).filter(|_| flaw != Flaw::NoFrontMatter) else {
            text = with_front_matter(&text, stem, end);
            continue;
        };
        let start = text[..at].rfind('\n').map_or(0, |at| at + 1).max(header.start);
        let line = start..start + text[start..].split_inclusive('\n').next()?.len();
        let value = text[line.clone()].split_once(':').map_or("", |(_, value)| value.trim()).to_owned();
        // A key that is absent is added; one that is there is written anew.
        let own = if at == 0 { header.end..header.end } else { line.clone() };
        let (range, new) = match flaw {
            Flaw::Syntax(_) => (header.clone(), requoted(&text[header], end)),
            Flaw::Name(written) => (line, format!("name: {}{end}", name(&written, stem))),
            Flaw::Lacks("name") => (own, format!("name: {}{end}", name(stem, "skill"))),
            Flaw::Lacks(key) => {
                (own, format!("{key}: {}{end}", quoted(summary(&text[header.end..]).unwrap_or(stem))))
            }
            Flaw::OldKey("modelInvocable", new) => {
                (line, format!("{new}: {}{end}", !value.parse::<bool>().ok()?))
            }
            Flaw::OldKey(_, new) => (line, format!("{new}: {value}{end}")),
            Flaw::NotASwitch(_) => (line, String::new()),
            _ => return None,
        };
        text.replace_range(range, &new);
    }
    None
}

/// `written` in kebab-case or, if nothing is left of it, `otherwise`.
pub fn name(written: &str, otherwise: &str) -> String {
    let kebab = |text: &str| {
        let mut spaced = String::new();
        for c in text.chars() {
            let is_hump = c.is_ascii_uppercase() && spaced.ends_with(|it: char| it.is_ascii_lowercase());
            spaced.extend(is_hump.then_some(' '));
            spaced.push(if c.is_ascii_alphanumeric() { c } else { ' ' });
        }
        spaced.to_lowercase().split_whitespace().collect::<Vec<_>>().join("-")
    };
    // A name of digits alone would read as a number.
    let is_fit = |name: &String| is_skill_name(name) && name.parse::<f64>().is_err();
    [written, otherwise].into_iter().map(kebab).find(is_fit).unwrap_or_else(|| "skill".into())
}

/// The first line of prose or, lacking that, the first heading.
fn summary(body: &str) -> Option<&str> {
    let mut lines = body.lines().map(str::trim).filter(|line| !line.is_empty() && *line != "---");
    let first = lines.clone().find(|line| !line.starts_with('#')).or_else(|| lines.next())?;
    Some(first.trim_start_matches(['#', ' '])).filter(|line| !line.is_empty())
}

/// Front matter that stands below empty lines, or whose `---` lines have blanks, only needs those taken away.
fn with_front_matter(text: &str, stem: &str, end: &str) -> String {
    let body = text.trim_start_matches('\u{feff}');
    let mut fences = 0;
    let tidy = |line: &str| match line.trim() == "---" && fences < 2 {
        true => {
            fences += 1;
            format!("---{end}")
        }
        false => line.to_owned(),
    };
    let tidied: String = body.trim_start().split_inclusive('\n').map(tidy).collect();
    match Header::read(&tidied) {
        Err((Flaw::NoFrontMatter, _)) => format!("---{end}name: {}{end}---{end}{body}", name(stem, "skill")),
        _ => tidied,
    }
}

/// Each `key: value` line that does not parse gets quotes, and a repeated key keeps its first line.
fn requoted(header: &str, end: &str) -> String {
    let mut seen = Vec::new();
    let line = |line: &str| {
        let plain = with_plain_colon(line).unwrap_or_else(|| line.to_owned());
        let Some((key, value)) = plain.split_once(": ").filter(|_| !line.starts_with([' ', '\t', '#', '-']))
        else {
            return Some(format!("{line}{end}"));
        };
        let is_repeated = seen.iter().any(|it| it == key);
        seen.push(key.to_owned());
        let is_sound = crate::yaml::parse(&plain).is_ok();
        (!is_repeated).then(|| {
            if is_sound { format!("{plain}{end}") } else { format!("{key}: {}{end}", quoted(value.trim())) }
        })
    };
    header.lines().filter_map(line).collect()
}
