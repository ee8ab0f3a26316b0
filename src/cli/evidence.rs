//! `evidence`: what a real run left behind, alone or beside the files.

use std::fmt::Write;
use std::fs::File;
use std::io::{self, Read};

use super::args::Args;
use super::render::{self, BLUE, BOLD, DIM, GREEN, RED, YELLOW, paint, plain};
use super::{Error, print, setup};
use crate::evidence::{Agreement, Evidence, EvidenceReport, Symptom, Tools};
use crate::explain::listed;
use crate::inspect::{Outcome, Session};
use crate::limits;

/// `-` is standard input.
pub fn read(file: &str) -> Result<Evidence, Error> {
    let unusable = |why: String| Error::Message(format!("cannot use `{file}`: {why}"));
    let source: Box<dyn Read> = match file {
        "-" => Box::new(io::stdin()),
        _ if crate::files::is_credentials(&file.replace('\\', "/")) => {
            return Err(unusable("it holds DSH's stored keys".into()));
        }
        _ => Box::new(File::open(file).map_err(|error| unusable(error.to_string()))?),
    };
    let mut bytes = Vec::new();
    if source.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > limits::FILE_BYTES {
        return Err(unusable(format!("it is larger than the limit of {} MiB", limits::FILE_BYTES >> 20)));
    }
    Evidence::recognise("", &bytes).ok_or_else(|| {
        unusable("it is no error or log of DSH's, no dump, no inventory and no tool list".into())
    })
}

pub fn evidence(args: &Args, files: &[String], is_alone: bool) -> Result<bool, Error> {
    let all = files.iter().map(|file| read(file)).collect::<Result<Vec<_>, _>>()?;
    // An error speaks for itself, so a machine without DSH can still be asked about one.
    let needs_files =
        args.home.is_some() || !args.dsh.is_empty() || all.iter().any(|it| !matches!(it, Evidence::Log(_)));
    let session = match (is_alone, needs_files) {
        (true, _) => None,
        (_, true) => Some(setup::session_with(args, &all)?),
        _ => {
            setup::session_with(args, &all).ok().filter(|it| !it.inspect().composition.stack.profile.is_stock)
        }
    };
    let inspection = session.as_ref().map(Session::inspect);
    let reports: Vec<_> = all.iter().map(|evidence| evidence.report(inspection.as_ref())).collect();
    print(args.format, &reports, || {
        reports.iter().map(|report| text(session.as_ref(), report)).collect::<Vec<_>>().join("\n")
    })?;
    Ok(reports
        .iter()
        .all(|it| it.causes.is_empty() && it.rows.iter().all(|row| row.agreement != Agreement::Differs)))
}

fn text(session: Option<&Session>, report: &EvidenceReport) -> String {
    let mut out: String = report.causes.iter().map(|cause| symptom(session, cause) + "\n").collect();
    for row in report.rows.iter().filter(|row| row.agreement != Agreement::Same) {
        let (style, word) =
            if row.agreement == Agreement::Differs { (YELLOW, "differs") } else { (BLUE, "settled") };
        let sides = format!("predicted {}, observed {}", row.predicted, row.observed);
        _ = writeln!(out, "{}: {}: {}", paint(style, word), paint(BOLD, &row.row), plain(sides));
        out.extend(row.why.iter().map(|why| format!("    {}\n", plain(why))));
        out.extend(row.place.iter().map(|place| format!("    {} {}\n", paint(BLUE, "-->"), plain(place))));
        out.extend(
            row.diff.iter().map(|(sign, line)| format!("    {}\n", paint(DIM, format!("{sign} {line}")))),
        );
    }
    out.extend(report.note.iter().map(|note| format!("{}: {}\n", paint(BLUE, "note"), plain(note))));
    let outcome = match report.outcome {
        Outcome::Started => format!("DSH {}", paint(GREEN, "started")),
        Outcome::Failed => format!("DSH {}", paint(RED, "did not start")),
        Outcome::Unknown => "it does not say whether DSH started".into(),
    };
    let same = report.rows.iter().filter(|row| row.agreement == Agreement::Same).count();
    let rows = if report.rows.is_empty() {
        String::new()
    } else {
        format!("; {same} of {} rows are as predicted", report.rows.len())
    };
    out + &format!("Observed in the {}: {outcome}{rows}\n", report.kind)
}

fn symptom(session: Option<&Session>, cause: &Symptom) -> String {
    let rule = cause.rule.as_ref().map(|rule| format!("[{rule}]")).unwrap_or_default();
    let style = if cause.is_fatal { RED } else { YELLOW };
    let mut out = format!("{}: {}\n", paint(style, format!("observed{rule}")), paint(BOLD, &cause.message));
    if let Some((session, finding)) = session.zip(cause.finding.as_ref()) {
        return out + &format!("{}\n{}", paint(BLUE, "in the files:"), render::finding(session, finding));
    }
    if let Some(file) = &cause.file {
        let line = cause.line.map(|line| format!(":{line}")).unwrap_or_default();
        _ = writeln!(out, "    {} {}", paint(BLUE, "-->"), plain(format!("{file}{line}")));
    }
    let open = (cause.rule.is_none() && session.is_none())
        .then(|| format!("naming the cause needs the files; the candidates are {}", listed(&cause.suspects)));
    out.extend(
        open.iter().chain(&cause.note).map(|note| format!("{}: {}\n", paint(BLUE, "note"), plain(note))),
    );
    out + &format!("{}: {}\n", paint(GREEN, "help"), plain(&cause.help))
}

/// What `--tools-list` names.
pub fn tool_lists(args: &Args) -> Result<Vec<Tools>, Error> {
    let list = |given: &String| {
        let split = given.split_once('=').filter(|_| !std::fs::exists(given).unwrap_or(false));
        let (server, file) = split.map_or((None, &**given), |(server, file)| (Some(server), file));
        match read(file)? {
            Evidence::Tools(tools) => Ok(tools.of(server)),
            _ => Err(Error::Message(format!("`{file}` is not an answer to `tools/list`"))),
        }
    };
    args.tools_list.iter().map(list).collect()
}
