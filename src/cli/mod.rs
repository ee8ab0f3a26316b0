//! The command line: arguments, the disk, and terminal output. No DSH rules here.

mod agents;
mod args;
mod audit;
mod cache;
mod disk;
mod evidence;
mod explain;
mod fix;
mod graph;
mod locate;
mod render;
mod setup;
mod simulate;
mod upgrade;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use serde::Serialize;

use crate::compose::{compose, dump};
use crate::inspect::{Session, Target};
use args::{Args, Command, Format};
pub use cache::installed_catalog;
pub use disk::{Disk, PLATFORM};
pub use locate::open_install;

/// Why a command could not look. It ends with exit code 2.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Message(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub fn main() -> ExitCode {
    match run(&Args::parse()) {
        Ok(is_fine) => ExitCode::from(u8::from(!is_fine)),
        Err(Error::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            anstream::eprintln!("{}", render::error(&error.to_string()));
            ExitCode::from(2)
        }
    }
}

/// Runs a command, and says whether it found all well.
fn run(args: &Args) -> Result<bool, Error> {
    match &args.command {
        _ if args.dsh.len() > 1 && !matches!(args.command, Command::Audit(_)) => Err(Error::Message(
            "only `audit` takes `--dsh` more than once; to compare two, use `upgrade`".into(),
        )),
        Command::Graph(options) => graph::graph(args, options),
        _ if matches!(args.format, Format::Svg | Format::Mermaid) => {
            Err(Error::Message("only `graph` has that format; use `text` or `json`".into()))
        }
        Command::Dump => print_dump(&setup::session(args)?),
        Command::Check => {
            let session = setup::session(args)?;
            let report = session.inspect().report();
            print(args.format, &report, || render::check(&session, &report))?;
            Ok(!report.has_problems())
        }
        Command::Why { target } => {
            let session = setup::session(args)?;
            let answer = session
                .inspect()
                .why(&parse_target(&session, target))
                .map_err(|error| Error::Message(error.to_string()))?;
            print(args.format, &answer, || render::why(&session, &answer))?;
            Ok(true)
        }
        Command::Fix { target, choose } => fix::fix(args, target.as_deref(), *choose),
        Command::Set { target, value } => fix::set(args, target, value),
        Command::Agents(options) => agents::run(args, options),
        Command::Simulate { scenario } => simulate::run(args, scenario),
        Command::Undo => fix::undo(args),
        Command::Evidence { files, alone } => evidence::evidence(args, files, *alone),
        Command::Audit(options) => audit::audit(args, options),
        Command::Upgrade { to } => upgrade::upgrade(args, to),
        Command::Explain { rule } => explain::explain(args.format, rule.as_deref()),
        Command::Catalog { output } => {
            let mut catalog = locate::find(args.dsh.first().map(AsRef::as_ref))?.read()?;
            catalog.make_portable();
            std::fs::write(output, catalog.to_bytes())?;
            Ok(true)
        }
    }
}

fn print_dump(session: &Session) -> Result<bool, Error> {
    let composition = compose(&session.loader());
    let dump = dump(&composition, &session.launch).map_err(|fault| {
        Error::Message(format!(
            "the dump is unknown: {}",
            fault.as_dsh_prints(&session.launch).trim_start_matches("Error: ")
        ))
    })?;
    io::stderr().write_all(dump.stderr.as_bytes())?;
    io::stdout().write_all(dump.stdout.as_bytes())?;
    Ok(!dump.failed)
}

fn print(format: Format, data: &impl Serialize, text: impl FnOnce() -> String) -> io::Result<()> {
    match format {
        Format::Json => io::stdout().write_all((serde_json::to_string_pretty(data)? + "\n").as_bytes()),
        _ => anstream::stdout().write_all(text().as_bytes()),
    }
}

/// `FILE:LINE` if it ends in a line number, else a row. A file is looked for from the working directory, then the home.
fn parse_target(session: &Session, target: &str) -> Target {
    let Some((file, Ok(line))) = target.rsplit_once(':').map(|(file, line)| (file, line.parse())) else {
        return Target::Row(target.into());
    };
    let launch = &session.launch;
    let from_cwd = launch.platform.resolve(launch.cwd.as_deref().unwrap_or(&launch.home), file);
    let path = if session.files.kind(&from_cwd) == crate::files::Kind::File {
        from_cwd
    } else {
        launch.path_of(file)
    };
    Target::Line(launch.name_of(&path), line)
}
