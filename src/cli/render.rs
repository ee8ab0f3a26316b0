//! Reports as terminal text.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::explain::{Effect, Part, Passage, Passing, Severity, excerpt};
use crate::inspect::{
    Answer, Cascade, EditReport, FindingReport, LinkReport, Report, Session, Standing, StateChange,
};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
const STRUCK: Style = Style::new().dimmed().strikethrough();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const BLUE: Style = AnsiColor::Blue.on_default().bold();

/// Text from a file, in a style, with anything that a terminal would obey made visible.
pub fn paint(style: Style, text: impl ToString) -> String {
    let is_inert =
        |c: char| !c.is_control() && !matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut out = style.to_string();
    for c in text.to_string().chars() {
        if is_inert(c) { out.push(c) } else { out.extend(c.escape_debug()) }
    }
    out + &format!("{style:#}")
}

pub fn plain(text: impl ToString) -> String {
    paint(Style::new(), text)
}

pub fn error(message: &str) -> String {
    format!("{}: {}", paint(RED, "error"), plain(message))
}

pub fn check(session: &Session, report: &Report) -> String {
    let mut out: String = report.findings.iter().map(|found| finding(session, found) + "\n").collect();
    let why = report.condition.as_ref().map(|condition| format!("DSH {condition}")).or(report.doubt.clone());
    for note in report.caveats.iter().chain(&why) {
        _ = writeln!(out, "{}: {}", paint(BLUE, "note"), plain(note));
    }
    let outcome = paint([GREEN, RED, BOLD][report.outcome as usize], report.outcome.words());
    let count = |severity, word: &str| match report
        .findings
        .iter()
        .filter(|finding| finding.severity == severity)
        .count()
    {
        1 => format!("1 {word}"),
        count => format!("{count} {word}s"),
    };
    let counts =
        [count(Severity::Error, "error"), count(Severity::Warning, "warning"), count(Severity::Note, "note")]
            .join(", ");
    _ = writeln!(
        out,
        "DSH {} with profile `{}` {outcome}: {} rows, {counts}",
        report.dsh,
        plain(&report.profile),
        report.rows.len()
    );
    out
}

pub fn finding(session: &Session, finding: &FindingReport) -> String {
    let (style, severity) = match finding.severity {
        Severity::Error => (RED, "error"),
        Severity::Warning => (YELLOW, "warning"),
        Severity::Note => (BLUE, "note"),
    };
    let mut out = format!(
        "{}: {}\n",
        paint(style, format!("{severity}[{}]", finding.rule)),
        paint(BOLD, &finding.message)
    );
    out += &quote(session, &finding.file, finding.line, &format!(":{}", finding.column), "");
    out.extend(finding.links.iter().map(|it| link(session, it)));
    out + &help(finding.help.as_deref())
}

pub fn link(session: &Session, link: &LinkReport) -> String {
    quote(session, &link.location.file, link.location.line, "", &link.label)
}

fn help(help: Option<&str>) -> String {
    help.map(|help| format!("{}: {}\n", paint(GREEN, "help"), plain(help))).unwrap_or_default()
}

/// A place and, if the file has it, the line itself.
fn quote(session: &Session, file: &str, line: u32, column: &str, label: &str) -> String {
    const LONGEST: usize = 160;
    let label = if label.is_empty() { String::new() } else { format!(" ({label})") };
    let mut out = format!(
        "    {} {}{}\n",
        paint(BLUE, "-->"),
        plain(format!("{file}:{line}{column}")),
        paint(DIM, label)
    );
    let text = session.documents.get(file).map(|document| excerpt(&document, line, session.reveal));
    if let Some(text) = text.filter(|text| !text.trim().is_empty()) {
        _ = writeln!(
            out,
            "{} {}",
            paint(BLUE, format!("{line:>4} |")),
            plain(text.chars().take(LONGEST).collect::<String>())
        );
    }
    out
}

pub fn why(session: &Session, answer: &Answer) -> String {
    let is_told = |finding: &&FindingReport| {
        answer.edits.iter().any(|edit| edit.message.as_ref() == Some(&finding.message))
    };
    let edits = answer.edits.iter().map(|found| edit(session, found));
    let findings =
        answer.findings.iter().filter(|found| !is_told(found)).map(|found| finding(session, found));
    edits.chain(findings).chain(answer.rows.iter().map(cascade)).collect::<Vec<_>>().join("\n")
}

pub fn changes(changes: &[StateChange]) -> String {
    let line = |it: &StateChange| {
        plain(format!("  `{}` goes from {} to {}", it.row, it.before.word(), it.after.word()))
    };
    changes.iter().map(|change| line(change) + "\n").collect()
}

pub fn edit(session: &Session, edit: &EditReport) -> String {
    let (style, verdict) = match edit.verdict {
        Effect::Effective if edit.rule.is_none() && edit.part != Part::File => (GREEN, edit.label.as_str()),
        Effect::Effective => (GREEN, "in effect"),
        Effect::NoEffect if edit.severity == Some(Severity::Error) => (RED, "stops DSH"),
        Effect::NoEffect => (YELLOW, "no effect"),
        Effect::Unknown => (BLUE, "unknown"),
    };
    let rule = edit.rule.as_ref().map(|rule| format!("[{rule}]")).unwrap_or_default();
    let message =
        edit.message.as_ref().map(|message| format!(": {}", paint(BOLD, message))).unwrap_or_default();
    let mut out = format!("{}{message}\n", paint(style, format!("{verdict}{rule}")));
    out += &quote(session, &edit.file, edit.line, "", "");
    out.extend(edit.links.iter().map(|it| link(session, it)));
    out.extend(
        edit.takes_hold.map(|it| format!("{}: it {}\n", paint(BLUE, "when"), it.words(edit.ends_agents))),
    );
    let passage = |passage: &Passage| match passage.result {
        Passing::Passed => paint(DIM, passage.stage.label()),
        Passing::Stopped => paint(YELLOW, format!("{}: no", passage.stage.label())),
        Passing::Unknown => paint(BLUE, format!("{}: unknown", passage.stage.label())),
    };
    _ = writeln!(
        out,
        "{}: {}",
        paint(BLUE, "trail"),
        edit.trail.iter().map(passage).collect::<Vec<_>>().join(" > ")
    );
    out + &help(edit.help.as_deref())
}

fn cascade(row: &Cascade) -> String {
    let state = format!("{:?}", row.state).to_lowercase();
    let name = row.name.as_deref().unwrap_or("no module");
    let mut out = format!(
        "{} ({}): {state}, inserted at {}\n",
        paint(BOLD, &row.row),
        plain(name),
        plain(&row.inserted)
    );
    for key in &row.keys {
        let lost = key
            .lost_to
            .as_ref()
            .map(|place| format!(" is lost: {place} replaces the whole mapping"))
            .unwrap_or_default();
        _ = writeln!(out, "  {}{}", paint(BOLD, &key.key), paint(YELLOW, lost));
        for write in &key.writes {
            let (word, style) = match write.standing {
                Standing::Wins => (paint(GREEN, "wins      "), Style::new()),
                Standing::Overridden => (paint(DIM, "overridden"), STRUCK),
                Standing::Lost => (paint(YELLOW, "lost      "), STRUCK),
            };
            let place = paint(DIM, &write.location);
            match write.value.lines().map(|line| paint(style, line)).collect::<Vec<_>>().as_slice() {
                [only] => _ = writeln!(out, "    {word} {only}  {place}"),
                lines => _ = writeln!(out, "    {word} {place}\n      {}", lines.join("\n      ")),
            }
        }
    }
    out
}
