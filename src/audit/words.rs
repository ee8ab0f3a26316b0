//! An audit in sentences, the same in the page and in the terminal.

use super::{Action, Audit, BundledSkill, Process, RowChange, Server, Trial};
use crate::explain::listed;
use crate::inspect::Location;

pub struct Statement {
    pub text: String,
    pub place: Option<Location>,
    /// Whether a reader should not miss it.
    pub stands_out: bool,
}

fn statement(text: String, place: Option<&Location>, stands_out: bool) -> Statement {
    Statement { text, place: place.cloned(), stands_out }
}

impl Audit {
    /// Each heading with its facts. Finding none is a fact too, where the rows could be read.
    pub fn sections(&self) -> Vec<(&'static str, Vec<Statement>)> {
        let code = self.code.iter().map(|code| {
            let row = code.row.as_ref().map(|row| format!(" (`{row}`)")).unwrap_or_default();
            statement(format!("DSH runs {}{row}", code.what), Some(&code.place), true)
        });
        let scripts = self
            .install_scripts
            .iter()
            .map(|it| statement(format!("`{}` runs `{}`", it.name, it.command), None, true));
        let urls = self
            .urls
            .iter()
            .map(|it| statement(format!("`{}` names `{}`", it.row, it.url), Some(&it.place), false));
        let expressions = self
            .expressions
            .iter()
            .map(|it| statement(format!("`{}` of `{}`: {}", it.key, it.row, it.what), Some(&it.place), true));
        let or = |facts: Vec<Statement>, none: &str| match facts.is_empty() {
            true => vec![statement(if self.is_read { none } else { "unknown" }.into(), None, false)],
            false => facts,
        };
        vec![
            ("Code of its own", or(code.collect(), "none: it only configures plugins that come with DSH")),
            ("Install scripts", or(scripts.collect(), "none")),
            ("Rows", or(self.rows.iter().map(row).collect(), "it changes none")),
            ("Processes", or(self.processes.iter().map(process).collect(), "its rows name none")),
            ("URLs", or(urls.collect(), "its rows name none")),
            ("!!js that does more than read a value", or(expressions.collect(), "none")),
            (
                "MCP tools in every request",
                or(self.servers.iter().map(server).collect(), "it adds no MCP server"),
            ),
            ("Skills", or(self.skills.iter().map(skill).collect(), "it brings none")),
        ]
    }
}

fn skill(skill: &BundledSkill) -> Statement {
    let text = match (&skill.name, skill.listed) {
        (None, _) => "DSH drops this file".into(),
        (Some(name), Some(true)) => format!("`{name}` is listed"),
        (Some(name), Some(false)) => format!("`{name}` lies where no `dsh-skill-filesystem` row looks"),
        (Some(name), None) => format!("`{name}` is sound; whether a row lists it is unknown"),
    };
    statement(text, Some(&skill.place), skill.name.is_none())
}

fn row(change: &RowChange) -> Statement {
    let verb = match change.action {
        Action::Adds => "adds",
        Action::Replaces => "reuses the id of",
        Action::Overrides => "overrides",
        Action::Disables => "disables",
        Action::Enables => "enables",
    };
    let module = change.module.as_ref().map(|module| format!(" (`{module}`)")).unwrap_or_default();
    let sets =
        if change.sets.is_empty() { String::new() } else { format!(": sets {}", change.sets.join(", ")) };
    let guard = if change.sensitive { "; this row bears on the sandbox or on approvals" } else { "" };
    statement(format!("{verb} `{}`{module}{sets}{guard}", change.row), Some(&change.place), change.sensitive)
}

fn process(process: &Process) -> Statement {
    let pinned = match (process.pinned, &process.package) {
        (Some(true), _) => "pinned",
        (Some(false), Some(_)) => "not pinned",
        (Some(false), None) => "not pinned, as it runs whatever is installed",
        (None, _) => "an expression decides what it runs",
    };
    let tools = process
        .tools
        .as_ref()
        .map_or("tools not narrowed".into(), |tools| format!("tools narrowed to `{tools}`"));
    let opens = match process.opens.is_empty() {
        true => "no argument opens a sandbox".into(),
        false => format!("sandbox opened by {}", listed(&process.opens)),
    };
    let text = format!(
        "`{}` starts `{}`: {pinned}; {tools}; {opens}",
        process.row,
        process.command.replace('`', "'")
    );
    statement(text, Some(&process.place), process.pinned != Some(true) || !process.opens.is_empty())
}

fn server(server: &Server) -> Statement {
    let text = match server.tools.zip(server.bytes) {
        Some((1, bytes)) => format!("`{}` adds 1 tool, {bytes} bytes of schema", server.row),
        Some((tools, bytes)) => format!("`{}` adds {tools} tools, {bytes} bytes of schema", server.row),
        None => format!("those of `{}` are unknown without its answer to `tools/list`", server.row),
    };
    statement(text, None, false)
}

impl Trial {
    pub fn summary(&self) -> String {
        let loads = match self.loads {
            Some(true) => "loads",
            Some(false) => "does not load",
            None => "could not be read",
        };
        let same = if self.outcome == self.outcome_before { ", as without it" } else { "" };
        format!(
            "On DSH {} with profile `{}` it {loads}, and DSH {}{same}",
            self.dsh,
            self.profile,
            self.outcome.words()
        )
    }
}
