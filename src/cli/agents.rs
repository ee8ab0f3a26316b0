//! `agents`: who sees what.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::args::Args;
use super::render::{self, BLUE, BOLD, DIM, GREEN, RED, YELLOW, paint, plain};
use super::{Error, print, setup};
use crate::agents::{Agents, Cell, Line, NO_SANDBOX, Scope, Sees, agents};
use crate::explain::listed;
use crate::inspect::{FindingReport, Outcome, Session};
use crate::scope::Kind;

#[derive(clap::Args)]
pub struct Options {
    /// Show only the agents of these presets; with two or more, only where they differ
    #[arg(value_name = "PRESET")]
    presets: Vec<String>,
    /// Say why each agent does or does not see this tool, section, skill or service; can be repeated
    #[arg(long, value_name = "NAME")]
    why: Vec<String>,
}

pub fn run(args: &Args, options: &Options) -> Result<bool, Error> {
    let session = setup::session(args)?;
    let mut report = agents(&session.inspect(), &options.why);
    if !options.presets.is_empty() {
        keep(&mut report, &options.presets)?;
    }
    report.lines.retain(|line| options.why.is_empty() || options.why.contains(&line.name));
    print(args.format, &report, || match options.why.is_empty() {
        true => overview(&session, &report, options.presets.len() > 1),
        false => {
            report.lines.iter().map(|line| reasons(&session, &report, line)).collect::<Vec<_>>().join("\n")
        }
    })?;
    Ok(report.outcome != Outcome::Failed && !report.findings.iter().any(FindingReport::is_problem))
}

fn keep(report: &mut Agents, presets: &[String]) -> Result<(), Error> {
    let column = |id: &String| {
        report.agents.iter().position(|agent| agent.preset.as_ref() == Some(id)).ok_or_else(|| {
            let known: Vec<_> = report.agents.iter().filter_map(|agent| agent.preset.as_ref()).collect();
            let known = if known.is_empty() { "none".into() } else { listed(&known) };
            Error::Message(format!("no preset is named `{id}`; the profile has {known}"))
        })
    };
    let columns = presets.iter().map(column).collect::<Result<Vec<_>, _>>()?;
    report.agents = columns.iter().map(|&at| report.agents[at].clone()).collect();
    report
        .lines
        .iter_mut()
        .for_each(|line| line.cells = columns.iter().map(|&at| line.cells[at].clone()).collect());
    Ok(())
}

fn overview(session: &Session, report: &Agents, is_comparison: bool) -> String {
    let mut out = format!(
        "{}: {} rows run\n{}",
        paint(BOLD, "host"),
        report.host.active_rows,
        scope(&report.host, "  ")
    );
    for agent in report.agents.iter().filter(|agent| agent.preset.is_some()) {
        let state = agent.problem.as_ref().map_or_else(
            || format!("{} rows run", agent.scope.active_rows),
            |problem| paint(RED, format!("{}: {problem}", agent.state)),
        );
        let (title, default) = (
            paint(BOLD, format!("preset {}", agent.title())),
            if agent.is_default { " (default)" } else { "" },
        );
        let place = agent.declared.as_ref().map(|place| paint(DIM, place)).unwrap_or_default();
        _ = write!(out, "  {title}{default}: {state}  {place}\n{}", scope(&agent.scope, "    "));
        out.extend(
            (!agent.own.is_empty()).then(|| format!("    each agent: {}\n", plain(agent.own.join(", ")))),
        );
    }
    let all: Vec<_> = (0..report.agents.len()).collect();
    for (kind, title) in [
        (Kind::Tool, "Tools"),
        (Kind::Section, "Prompt sections"),
        (Kind::Skill, "Skills"),
        (Kind::Service, "Services"),
    ] {
        let of_kind = || report.lines.iter().filter(|line| line.kind == kind);
        let shown: Vec<_> = of_kind()
            .filter(|line| line.differs(&all) || !(is_comparison || kind == Kind::Service))
            .collect();
        out += &table(report, title, &shown);
        let alike = of_kind().count() - shown.len();
        out.extend(
            (alike > 0).then(|| paint(DIM, format!("  and {alike} that are the same for each")) + "\n"),
        );
    }
    out.extend(report.findings.iter().map(|finding| format!("\n{}", render::finding(session, finding))));
    let gaps = report.agents.iter().flat_map(|agent| &agent.unknown).map(|gap| &gap.reason);
    let gaps = gaps.chain(&report.caveats).map(String::as_str);
    let halt =
        (report.outcome == Outcome::Failed).then_some("DSH does not start, so no agent runs: see `check`");
    let hint = (!report.unlisted_servers.is_empty())
        .then_some("give a server's answer with `--tools-list SERVER=FILE`");
    out.push('\n');
    for note in gaps
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .chain(hint)
        .chain([NO_SANDBOX])
        .chain(halt)
    {
        _ = writeln!(out, "{}: {}", paint(BLUE, "note"), plain(note));
    }
    out
}

fn scope(scope: &Scope, indent: &str) -> String {
    let realms = scope.realms.iter().map(|realm| {
        let services: Vec<_> = realm.services.iter().map(|it| it.name.as_str()).collect();
        format!("realm {}: {}", realm.row, services.join(", "))
    });
    let roots = scope.skill_roots.iter().filter(|root| root.skills > 0).map(|root| {
        format!(
            "skills, rank {} ({}): {} in {}",
            root.rank,
            root.source,
            root.skills,
            root.folder.as_deref().unwrap_or_default()
        )
    });
    realms.chain(roots).map(|line| format!("{indent}{}\n", plain(line))).collect()
}

fn style(cell: &Cell) -> anstyle::Style {
    match cell.sees {
        Sees::Yes => GREEN,
        Sees::Idle => YELLOW,
        Sees::No => DIM,
        Sees::Unknown => BLUE,
    }
}

fn table(report: &Agents, title: &str, lines: &[&Line]) -> String {
    let padded =
        |text: &str, width: usize| format!("{text}{}", " ".repeat(width.saturating_sub(text.width())));
    let first =
        lines.iter().map(|line| line.name.width() + 2).chain([title.width()]).max().unwrap_or_default() + 2;
    let widths: Vec<_> = report.agents.iter().map(|agent| agent.title().width().max(8) + 2).collect();
    let heads = report.agents.iter().zip(&widths).map(|(agent, &width)| padded(agent.title(), width));
    let mut out =
        format!("\n{}\n", paint(BOLD, (padded(title, first) + &heads.collect::<String>()).trim_end()));
    for line in lines {
        let last = line.cells.len() - 1;
        let cells = line.cells.iter().enumerate().map(|(at, cell)| {
            paint(style(cell), padded(cell.word(), if at == last { 0 } else { widths[at] }))
        });
        _ = writeln!(
            out,
            "{}{}",
            plain(padded(&format!("  {}", line.name), first)),
            cells.collect::<String>()
        );
    }
    out
}

fn reasons(session: &Session, report: &Agents, line: &Line) -> String {
    let mut out = paint(BOLD, format!("the {} `{}`", line.kind.noun(), line.name)) + "\n";
    for (agent, cell) in report.agents.iter().zip(&line.cells) {
        let word = if cell.sees == Sees::Yes { "yes" } else { cell.word() };
        _ = writeln!(
            out,
            "{}: {}: {}",
            paint(BOLD, agent.title()),
            paint(style(cell), word),
            plain(&cell.why)
        );
        out.extend(cell.links.iter().map(|link| render::link(session, link)));
    }
    out
}
