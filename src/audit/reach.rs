//! What a bundle's configuration reaches outside DSH: processes, URLs, and expressions that act.

use serde::{Deserialize, Serialize};

use super::Audit;
use super::command::{CommandLine, Word};
use super::contents::{Bundle, Code};
use crate::compose::{Nesting, RowId, Written};
use crate::evidence::Tools;
use crate::explain::listed;
use crate::inspect::Location;
use crate::js::{self, Dependency};
use crate::secrets;
use crate::yaml::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Process {
    pub row: String,
    /// The whole command line.
    pub command: String,
    /// The package or image that it fetches.
    pub package: Option<String>,
    /// Whether it always runs the same version. `None` if an expression decides what it runs.
    pub pinned: Option<bool>,
    /// Whether `--tools` narrows what it offers, and to what.
    pub narrowed: bool,
    pub tools: Option<String>,
    /// The arguments that open a sandbox.
    pub opens: Vec<String>,
    #[serde(flatten)]
    pub place: Location,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Url {
    pub row: String,
    pub url: String,
    #[serde(flatten)]
    pub place: Location,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Acting {
    pub row: String,
    pub key: String,
    pub what: String,
    #[serde(flatten)]
    pub place: Location,
}

/// An MCP server. Its tools, and their bytes in every request, are known only from its `tools/list`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Server {
    pub row: String,
    pub name: String,
    pub tools: Option<usize>,
    pub bytes: Option<usize>,
}

pub(super) fn describe(bundle: &Bundle, lists: &[Tools], audit: &mut Audit) -> Result<(), String> {
    for (id, row) in bundle.rows.iter() {
        let get = |key| bundle.cx.tree().get(&row.object, key, bundle.end).filter(|it| bundle.wrote(it));
        let mut walk = Walk { bundle, row: id, audit };
        get("disabled").inspect(|switch| walk.visit(switch, &mut vec!["disabled".into()]));
        // The rows in a group or a preset have their own turn.
        let Some(config) = get("config").filter(|_| row.nesting == Nesting::None) else { continue };
        walk.visit(&config, &mut vec!["config".into()]);
        if row.name.as_deref() == Some("@deepseek-ai/dsh-mcp-client") {
            let name = config.value.get("serverName").and_then(Value::as_text).unwrap_or_default().to_owned();
            audit.servers.push(Server { row: bundle.rows.address(id), name, tools: None, bytes: None });
        }
    }
    let (named, unnamed): (Vec<_>, Vec<_>) = lists.iter().partition(|tools| tools.server.is_some());
    for tools in named.into_iter().chain(unnamed) {
        let row = &tools.server;
        let is_it = |server: &&mut Server| {
            row.as_ref().map_or(server.tools.is_none(), |row| [&server.row, &server.name].contains(&row))
        };
        match (audit.servers.iter_mut().find(is_it), row) {
            (Some(server), _) => {
                (server.tools, server.bytes) = (Some(tools.count()), Some(tools.bytes(&server.name)))
            }
            (None, Some(row)) => {
                let rows: Vec<_> = audit.servers.iter().map(|server| &server.row).collect();
                let known = if rows.is_empty() { "none".into() } else { listed(&rows) };
                return Err(format!("the bundle has no MCP row `{row}`; it has {known}"));
            }
            (None, None) => {
                audit.caveats.push("a tool list was not used: there are more of them than MCP rows".into())
            }
        }
    }
    Ok(())
}

struct Walk<'a> {
    bundle: &'a Bundle<'a>,
    row: RowId,
    audit: &'a mut Audit,
}

impl Walk<'_> {
    fn visit(&mut self, written: &Written, keys: &mut Vec<String>) {
        let (row, place) = (self.bundle.rows.address(self.row), self.bundle.location(written));
        for url in written.value.expression().or(written.value.as_text()).into_iter().flat_map(urls) {
            let url = self.bundle.cx.safe(keys, &url.into()).to_js_string();
            if url != secrets::MASK {
                self.audit.urls.push(Url { row: row.clone(), url, place: place.clone() });
            }
        }
        if let Some(source) = written.value.expression() {
            if let Some(what) = js::acts(source) {
                let key = keys.join(".");
                self.audit.code.push(Code {
                    row: Some(row.clone()),
                    what: format!("the `!!js` in `{key}`"),
                    place: place.clone(),
                });
                self.audit.expressions.push(Acting { row, key, what, place });
            }
            return;
        }
        if let Some(command) = written.child("command") {
            self.process(&command, written.child("args").as_ref());
        }
        let items = written.items().enumerate().map(|(at, item)| (at.to_string(), item));
        for (key, part) in written.children().map(|(key, part)| (key.to_string(), part)).chain(items) {
            keys.push(key);
            self.visit(&part, keys);
            keys.pop();
        }
    }

    fn process(&mut self, command: &Written, args: Option<&Written>) {
        let parts = |written: &Written| match &written.value {
            Value::List(_) => written.items().collect(),
            _ => vec![written.clone()],
        };
        if command.value.as_text().or(command.value.expression()).is_none()
            && command.value.as_list().is_none()
        {
            return;
        }
        let words: Vec<_> =
            [command].into_iter().chain(args).flat_map(parts).map(|it| self.word(&it)).collect();
        let safe =
            self.bundle.cx.safe(&["args"], &Value::list(words.iter().map(|word| word.text.as_str().into())));
        let safe: Vec<_> =
            safe.as_list().unwrap_or_default().iter().map(|word| word.value.to_js_string()).collect();
        let own = format!("node_modules/{}/", self.bundle.name());
        let script = safe
            .iter()
            .map(|word| word.replace('\\', "/"))
            .find_map(|word| Some(word.split_once(&own)?.1.to_owned()));
        let shown = words.iter().zip(&safe).map(|(word, text)| Word { text: text.clone(), ..*word });
        let line = CommandLine::new(shown.collect());
        let (row, place, (package, pinned)) =
            (self.bundle.rows.address(self.row), self.bundle.location(command), line.package());
        let script = script.filter(|_| package.is_none());
        self.audit.code.extend(script.iter().map(|file| Code {
            row: Some(row.clone()),
            what: format!("`{file}`, as a process"),
            place: place.clone(),
        }));
        self.audit.processes.push(Process {
            row,
            command: safe.join(" "),
            package,
            pinned: if script.is_some() { Some(true) } else { pinned },
            narrowed: line.tools().is_some(),
            tools: line.tools(),
            opens: line.openings(),
            place,
        });
    }

    /// One argument. An expression counts as its value only if that is the same for every user.
    fn word(&self, written: &Written) -> Word {
        let Some(source) = written.value.expression() else {
            return Word { text: written.value.to_js_string(), is_known: true };
        };
        let (inspection, object) = (self.bundle.inspection, &self.bundle.rows[self.row].object);
        let expressions =
            inspection.composition.rows.of(object).map(|row| &inspection.boot.rows[row].expressions);
        let evaluation = expressions
            .into_iter()
            .flatten()
            .find(|it| it.written.id() == written.id())
            .map(|it| &it.evaluation);
        let fixed =
            evaluation.filter(|it| !it.depends.iter().any(|it| matches!(it, Dependency::Variable(_))));
        match fixed.and_then(|it| it.result.as_ref().ok()?.as_text()) {
            Some(text) => Word { text: inspection.session.launch.name_of(text), is_known: true },
            None => Word { text: format!("<!!js {}>", source.trim()), is_known: false },
        }
    }
}

fn urls(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "'\"`<>()，。".contains(c));
    words.filter_map(|word| {
        let start =
            ["https://", "http://", "wss://", "ws://"].iter().filter_map(|scheme| word.find(scheme)).min()?;
        Some(word[start..].trim_end_matches([',', ';', '.']))
    })
}
