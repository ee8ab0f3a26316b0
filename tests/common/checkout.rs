//! A case written to a scratch folder, and our library and CLI run on it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::sync::LazyLock;

use dsh_whatif::cli::{self, Disk};
use dsh_whatif::compose::{Env, Launch};
use dsh_whatif::files::Files;
use dsh_whatif::inspect::Session;
use regex_lite::Regex;
use serde::Deserialize;
use tempfile::TempDir;

use super::Case;

/// The folder is removed when this is dropped, so keep it for as long as its session.
pub struct Checkout {
    case: Case,
    root: TempDir,
}

/// What a command printed, with paths as [`Checkout::normalise`] writes them.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }
}

/// Where scratch folders go. Their paths all have one length, which decides where a dump folds a line.
pub(super) fn scratch() -> PathBuf {
    dunce::canonicalize(std::env::temp_dir()).unwrap()
}

fn link(target: &str, at: &Path) -> std::io::Result<()> {
    cfg_select! {
        windows => {
            use std::os::windows::fs::{symlink_dir, symlink_file};
            if at.with_file_name("").join(target).is_dir() { symlink_dir(target, at) } else { symlink_file(target, at) }
        }
        _ => { std::os::unix::fs::symlink(target, at) }
    }
}

impl Case {
    pub fn checkout(&self) -> Checkout {
        let root = TempDir::with_prefix_in("dsh-case-", scratch()).unwrap();
        let checkout = Checkout { case: self.clone(), root };
        let place = |path: &str| {
            let path = checkout.path(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            path
        };
        for (path, bytes) in &self.files {
            fs::write(place(path), bytes).unwrap();
        }
        for (path, target) in &self.links {
            link(target, &place(path)).unwrap();
        }
        for folder in [checkout.path("home"), checkout.root().join("user"), checkout.folder(1)] {
            fs::create_dir_all(folder).unwrap();
        }
        checkout
    }

    /// Runs our CLI once on a fresh checkout.
    pub fn cli(&self, args: &[&str]) -> Output {
        self.checkout().cli(args)
    }
}

impl Checkout {
    pub(super) fn root(&self) -> &Path {
        self.root.path()
    }

    fn folder(&self, which: usize) -> PathBuf {
        self.root().join(self.case.folders[which])
    }

    /// Where a file of the case is.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.root().join("case").join(relative)
    }

    /// The case with the files as they are now, to ask DSH about after a fix.
    pub fn current(&self) -> Case {
        Case { files: BTreeMap::new(), links: BTreeMap::new(), ..self.case.clone() }
            .folder("", &self.path(""))
    }

    /// The library's view of this launch, as the CLI sets it up.
    pub fn session(&self) -> Session {
        let text = |path: PathBuf| cli::PLATFORM.resolve("/", path.to_str().unwrap());
        let stated = self.variables().into_iter().map(|(name, value)| (name, Some(value))).collect();
        let launch = Launch {
            home: text(self.path("home")),
            patches: self.case.patches.iter().map(|patch| text(self.path(patch))).collect(),
            args: self.case.args.clone(),
            platform: cli::PLATFORM,
            cwd: Some(text(self.folder(0))),
            user_home: Some(text(self.folder(1))),
            env: Env { stated, is_complete: true },
            ..Launch::of(&self.case.profile)
        };
        Session::new(Files::of(Rc::new(Disk)), self.case.dsh.release(), launch)
    }

    /// Runs our CLI with `args`, then the case's `--dsh`, `--profile`, `--patch` and app arguments.
    pub fn cli(&self, args: &[&str]) -> Output {
        let mut command = self.command();
        command.args(args).arg("--dsh").arg(self.case.dsh.folder()).args(self.case.launch_options());
        self.run(command.arg("--").args(&self.case.args))
    }

    /// Runs the real DSH with the case's options and `args`, uncached, for output that the recorder does not keep.
    pub fn dsh(&self, args: &[&str]) -> Output {
        let program = self.case.dsh.command();
        let mut command = Command::new(&program[0]);
        command.args(&program[1..]).args(self.case.launch_options()).args(args);
        self.run(command.current_dir(self.path("")).env_clear().envs(self.variables()))
    }

    /// Our CLI with no arguments yet, in the case's folder and environment.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dsh-whatif"));
        command.current_dir(self.folder(0)).env_clear().envs(self.variables());
        command.env("DSH_WHATIF_CACHE", self.case.dsh.warm_cache());
        command
    }

    pub fn run(&self, command: &mut Command) -> Output {
        let output = command.output().unwrap();
        let text = |bytes| self.normalise(str::from_utf8(bytes).unwrap());
        let code = output.status.code().unwrap_or_else(|| panic!("{}: {output:?}", self.case));
        Output { code, stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// Writes this run's paths as `$DSH_HOME`, `$CASE`, `$HOME`, `$SCRATCH` and `$DSH_INSTALL`.
    pub fn normalise(&self, text: &str) -> String {
        static INSTALL: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"/snapshot/[^\s'"]*?/node_modules/"#).unwrap());
        static LOG: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"startup-[\w.-]+\.log").unwrap());
        let mut text =
            text.replace(self.case.dsh.folder().join("node_modules").to_str().unwrap(), "$DSH_INSTALL");
        for (folder, label) in
            [("case/home", "$DSH_HOME"), ("case", "$CASE"), ("user", "$HOME"), ("", "$SCRATCH/")]
        {
            text = text.replace(self.root().join(folder).to_str().unwrap(), label);
        }
        for (marker, pattern, label) in
            [("/snapshot/", &INSTALL, "$$DSH_INSTALL/"), ("startup-", &LOG, "startup.log")]
        {
            if text.contains(marker) {
                text = pattern.replace_all(&text, label).into_owned();
            }
        }
        text
    }

    /// The environment that `tests/oracle/record.py` gives DSH.
    fn variables(&self) -> BTreeMap<String, String> {
        let text = |folder: &str| self.root().join(folder).to_str().unwrap().to_owned();
        let defaults = [
            ("PATH", "/usr/bin:/bin".into()),
            ("HOME", text(self.case.folders[1])),
            ("TMPDIR", text("user")),
        ];
        let mut variables = BTreeMap::from(defaults.map(|(name, value)| (name.to_owned(), value)));
        variables.extend(self.case.env.clone());
        variables.insert("DSH_HOME".into(), text("case/home"));
        variables.insert("DSH_TELEMETRY_DISABLED".into(), "1".into());
        variables
    }
}
