//! `audit`: what a bundle would do, and the exit rule for its author's CI.

use std::fmt::Write;
use std::fs::File;
use std::path::PathBuf;
use std::rc::Rc;

use clap::ValueEnum;

use super::args::Args;
use super::disk::{Disk, normalised};
use super::render::{self, BLUE, BOLD, DIM, GREEN, RED, YELLOW, paint, plain};
use super::{Error, print, setup};
use crate::audit::{self, Audit, Trial};
use crate::explain::Severity;
use crate::files::archive::Format;
use crate::files::{Files, Kind, Source, path};
use crate::inspect::{Found, Session, recognise};

#[derive(clap::Args)]
pub struct Options {
    /// The bundle's folder or .tgz, or the name of one that the profile lists
    bundle: String,
    /// What makes the exit code 1; can be repeated, or be a list with commas
    #[arg(long, value_enum, value_delimiter = ',', default_value = "error")]
    fail_on: Vec<Gate>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Gate {
    /// An error, or a bundle that DSH would not load
    Error,
    /// That, or a warning
    Warning,
    /// Those, or anything that is unknown
    Unknown,
    /// An error, or code of the bundle's own
    OwnCode,
    /// An error, or a process that is not known to be pinned
    Unpinned,
    /// An error, or an install script
    InstallScript,
    Never,
}

impl Gate {
    fn stops(self, audit: &Audit) -> bool {
        let has = |severity| audit.all_findings().any(|finding| finding.severity == severity);
        let is_broken = has(Severity::Error) || audit.trials.iter().any(|trial| trial.loads == Some(false));
        let is_unknown = || {
            audit.trials.iter().any(Trial::has_unknowns)
                || audit.processes.iter().any(|it| it.pinned.is_none())
        };
        match self {
            Self::Never => false,
            _ if is_broken => true,
            Self::Error => false,
            Self::Warning => has(Severity::Warning),
            Self::Unknown => has(Severity::Warning) || is_unknown(),
            Self::OwnCode => audit.own_code != Some(false),
            Self::Unpinned => audit.processes.iter().any(|process| process.pinned != Some(true)),
            Self::InstallScript => !audit.install_scripts.is_empty(),
        }
    }
}

pub fn audit(args: &Args, options: &Options) -> Result<bool, Error> {
    let mut session = setup::session(args)?;
    let name = mount(&mut session, &options.bundle)?;
    let others = args.dsh.iter().skip(1).map(|path| setup::release(Some(path), None));
    let releases = [Ok(session.release.clone())].into_iter().chain(others).collect::<Result<Vec<_>, _>>()?;
    let lists = super::evidence::tool_lists(args)?;
    let audit = audit::audit(&session, &name, &releases, &lists).map_err(Error::Message)?;
    print(args.format, &audit, || {
        // Findings quote the files that the session has read.
        drop(session.inspect());
        text(&session, &audit)
    })?;
    Ok(!options.fail_on.iter().any(|gate| gate.stops(&audit)))
}

/// Puts the bundle where an installation would, and returns its name.
fn mount(session: &mut Session, given: &str) -> Result<String, Error> {
    let unusable = |why: &str| Error::Message(format!("cannot audit `{given}`: {why}"));
    let real = Disk.real_path(&normalised(&PathBuf::from(given))?);
    let (source, root): (Rc<dyn Source>, _) = match (Disk.kind(&real), Format::of(given)) {
        (Kind::Folder, _) => (Rc::new(Disk), real),
        (Kind::File, Some(format)) => {
            let source = format.open(File::open(given)?).map_err(|error| unusable(&error.to_string()))?;
            let found = recognise(&Files::of(source.clone()));
            (source, found.ok_or_else(|| unusable("it holds no `package.json` with a name"))?.0)
        }
        (Kind::File, None) => return Err(unusable("it is not a folder, a .tgz or a zip")),
        _ if session.inspect().composition.stack.layers.iter().any(|layer| layer.label == given) => {
            return Ok(given.into());
        }
        _ => return Err(unusable("it does not exist, and the profile lists no such bundle")),
    };
    let manifest = source.read(&path::join(&root, "package.json")).text();
    let Some(Found::Package { name, .. }) = manifest.as_deref().and_then(Found::of_manifest) else {
        return Err(unusable("it has no `package.json` that is valid JSON and has a `name`"));
    };
    session.files.mount(&session.launch.in_profile(&format!("node_modules/{name}")), source, &root);
    session.launch.trial_bundles.push(name.clone());
    Ok(name)
}

fn text(session: &Session, audit: &Audit) -> String {
    let version = audit.version.as_ref().map(|version| format!("@{version}")).unwrap_or_default();
    let mut out = paint(BOLD, format!("{}{version}", audit.bundle)) + "\n";
    for (title, facts) in audit.sections() {
        _ = writeln!(out, "\n{}", paint(BOLD, title));
        for fact in facts {
            let (mark, style) = if fact.stands_out { ("!", YELLOW) } else { (" ", anstyle::Style::new()) };
            let place = fact.place.map(|place| format!("  {}", paint(DIM, place))).unwrap_or_default();
            _ = writeln!(out, "{}{place}", paint(style, format!("{mark} {}", fact.text)));
        }
    }
    for finding in &audit.findings {
        out += &format!("\n{}", render::finding(session, finding));
    }
    for trial in &audit.trials {
        let style = if trial.loads == Some(true) { GREEN } else { RED };
        _ = writeln!(out, "\n{}", paint(style, trial.summary()));
        for row in &trial.rows {
            let doubt = row.doubt.as_ref().map(|doubt| format!(": {doubt}")).unwrap_or_default();
            let name = row.id.as_deref().or(row.name.as_deref()).unwrap_or_default();
            _ = writeln!(out, "  {}", plain(format!("`{name}` is {}{doubt}", row.state.word())));
        }
        out += &render::changes(&trial.changes);
        trial.findings.iter().for_each(|finding| out += &format!("\n{}", render::finding(session, finding)));
    }
    out.extend(audit.caveats.iter().map(|caveat| format!("{}: {}\n", paint(BLUE, "note"), plain(caveat))));
    out
}
