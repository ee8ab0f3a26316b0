//! The commands and their options.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum};

use crate::release::Version;

/// Shows what DeepSeek Harness (DSH) makes of a configuration, without running it.
#[derive(Parser)]
#[command(
    name = "dsh-whatif",
    version,
    after_help = "Exit codes: 0 all is well, 1 problems were found, 2 could not look."
)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,

    /// The DSH home, or a zip or tar.gz of it [default: $DSH_HOME, else ~/.dsh]
    #[arg(long, global = true, value_name = "DIR|ZIP")]
    pub home: Option<String>,

    /// The profile to inspect [default: the home's only profile, else web]
    #[arg(long, global = true, value_name = "NAME")]
    pub profile: Option<String>,

    /// One more patch file on top, as in dsh; can be repeated
    #[arg(long = "patch", global = true, value_name = "FILE")]
    pub patches: Vec<String>,

    /// An npm install of DSH, its runtime executable or its wheel; `audit` takes several [default: the dsh on PATH]
    #[arg(long, global = true, value_name = "PATH")]
    pub dsh: Vec<PathBuf>,

    /// A log, a dump or an inventory from a real run, to settle what the files leave unknown; can be repeated
    #[arg(long, global = true, value_name = "FILE")]
    pub evidence: Vec<String>,

    /// An MCP server's answer to tools/list, with its `serverName` or its row; can be repeated
    #[arg(long, global = true, value_name = "[SERVER=]FILE")]
    pub tools_list: Vec<String>,

    /// Judge by the rules of this DSH version, with the rows and plugins of the one in --dsh
    #[arg(long = "as", global = true, value_name = "VERSION")]
    pub as_version: Option<Version>,

    /// The services that a plugin with unreadable code needs, by row id or module name; can be repeated
    #[arg(long, global = true, value_name = "ROW=A,B", value_parser = services_of)]
    pub injects: Vec<(String, Vec<String>)>,

    /// The services that a plugin with unreadable code provides; can be repeated
    #[arg(long, global = true, value_name = "ROW=A,B", value_parser = services_of)]
    pub provides: Vec<(String, Vec<String>)>,

    /// How to print the result
    #[arg(long, global = true, value_enum, default_value_t = Format::Text)]
    pub format: Format,

    /// Show secrets instead of masking them
    #[arg(long, global = true)]
    pub reveal: bool,

    /// Write the fix without asking
    #[arg(long, short, global = true)]
    pub yes: bool,

    /// The app's own arguments, as in dsh
    #[arg(last = true, global = true, value_name = "APP_ARGS")]
    pub app_args: Vec<String>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print what `dsh --dump-config` prints, secrets included, and write nothing
    Dump,
    /// Report what stops DSH and which edits have no effect
    Check,
    /// Explain one line, row or key
    Why {
        /// FILE:LINE, a row's id, or row.config.key
        target: String,
    },
    /// Make a line do what it says; with no line, apply the fixes that need no guess
    Fix {
        #[arg(value_name = "FILE:LINE")]
        target: Option<String>,
        /// Take this one of the fixes that are listed
        #[arg(long, value_name = "N")]
        choose: Option<usize>,
    },
    /// Give a row's key a value, with the smallest patch in the layer where it wins
    Set {
        /// row.config.key or row.disabled; a preset's row is preset/row
        target: String,
        /// The value, as YAML
        #[arg(allow_negative_numbers = true)]
        value: String,
    },
    /// Draw the rows and the services between them, as Mermaid, SVG or JSON
    Graph(super::graph::Options),
    /// Show which tools, prompt sections, skills and services each agent sees, and why
    Agents(super::agents::Options),
    /// Play saves, restarts and agents on a running DSH, without changing any file
    Simulate {
        /// A list of steps, as JSON or YAML
        scenario: PathBuf,
    },
    /// Take back the last fix or set
    Undo,
    /// Read an error, a log, a dump or an inventory from a real run, and hold it against the files
    Evidence {
        /// `-` is standard input
        #[arg(value_name = "FILE", required = true)]
        files: Vec<String>,
        /// Read no home, as for an error from another machine
        #[arg(long)]
        alone: bool,
    },
    /// Say what installing a bundle would do
    Audit(super::audit::Options),
    /// Show what another release of DSH would make of the same files
    Upgrade {
        /// Its install, executable or wheel; a bare version gives its rules with the present rows
        #[arg(long, value_name = "DSH")]
        to: PathBuf,
    },
    /// Describe a rule, with a failing and a mended example
    Explain { rule: Option<String> },
    /// Write the site's catalog of the release that --dsh names
    #[command(hide = true)]
    Catalog {
        #[arg(long)]
        output: PathBuf,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// For `graph`
    Svg,
    /// For `graph`, where it is the same as text
    Mermaid,
}

fn services_of(text: &str) -> Result<(String, Vec<String>), &'static str> {
    let (row, services) = text.rsplit_once('=').ok_or("write `ROW=A,B`, or `ROW=` for none")?;
    Ok((
        row.into(),
        services.split(',').map(str::trim).filter(|name| !name.is_empty()).map(Into::into).collect(),
    ))
}
