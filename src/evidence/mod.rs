//! What a real run left behind, beside what the files predict: logs, dumps, schema dumps and inventories.

mod dump;
mod inventory;
mod links;
mod log;
mod schemas;
mod states;
mod tools;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::boot::Observed;
use crate::compose::{PastedDump, compose, is_dump};
use crate::files::DiffLine;
use crate::inspect::{Inspection, Location, Outcome, Session};
use crate::yaml;
use inventory::Inventory;
pub use log::{Log, Symptom};
use schemas::SchemaDump;
pub use tools::Tools;

pub enum Evidence {
    Log(Log),
    Dump(PastedDump),
    Schemas(SchemaDump),
    Inventory(Inventory),
    Tools(Tools),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EvidenceReport {
    pub kind: String,
    /// How the run ended, as far as the evidence tells.
    pub outcome: Outcome,
    pub causes: Vec<Symptom>,
    /// Differences first. Empty without files.
    pub rows: Vec<Comparison>,
    /// Why there is less to compare than one might expect.
    pub note: Option<String>,
}

/// One row, predicted and observed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub row: String,
    pub predicted: String,
    pub observed: String,
    pub agreement: Agreement,
    pub why: Option<String>,
    pub place: Option<Location>,
    /// From what was observed to what the files give.
    pub diff: Vec<DiffLine>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Agreement {
    Differs,
    /// The files leave it unknown.
    Settled,
    Same,
}

impl Comparison {
    fn new(row: &str, predicted: impl Into<String>, observed: impl Into<String>) -> Self {
        let (predicted, observed) = (predicted.into(), observed.into());
        let agreement = match predicted.as_str() {
            same if same == observed => Agreement::Same,
            "unknown" => Agreement::Settled,
            _ => Agreement::Differs,
        };
        Self { row: row.into(), predicted, observed, agreement, why: None, place: None, diff: Vec::new() }
    }

    fn because(self, why: impl Into<String>, place: Option<Location>) -> Self {
        Self { why: Some(why.into()), place, ..self }
    }
}

impl Evidence {
    /// What a file or a paste is, unless it is something that DSH reads. `name` may be empty.
    pub fn recognise(name: &str, bytes: &[u8]) -> Option<Self> {
        // PowerShell redirects output as UTF-16.
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        if is_dump(&text) {
            return Some(Self::Dump(PastedDump::new(&text)));
        }
        if let Some(found) = json_in(&text).and_then(|json| Self::of_json(&json)) {
            return Some(found);
        }
        let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
        let is_input = || {
            let is_entry = |item: &yaml::Node| item.value.get("id").or(item.value.get("insert")).is_some();
            let is_patch = yaml::parse(&text)
                .is_ok_and(|root| root.value.as_list().is_some_and(|all| all.iter().any(is_entry)));
            is_patch
                || text.trim_start().starts_with('{')
                    && serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok()
        };
        let is_named_log = extension.as_deref() == Some("log");
        if !is_named_log && (!matches!(extension.as_deref(), None | Some("txt")) || is_input()) {
            return None;
        }
        let log = Log::read(&text);
        let has_entries =
            || text.lines().any(|line| line.trim_start().starts_with(['-', '{']) || line.trim() == "[]");
        let has_errors = || ["Error", "error", "dsh: "].iter().any(|word| text.contains(word));
        (is_named_log || !log.symptoms.is_empty() || (has_errors() && !has_entries()))
            .then_some(Self::Log(log))
    }

    fn of_json(json: &serde_json::Value) -> Option<Self> {
        // DSH's own API wraps its answers, and so does JSON-RPC.
        let inner = json.pointer("/result/value").or(json.get("result")).unwrap_or(json);
        (SchemaDump::read(json).map(Self::Schemas))
            .or_else(|| Inventory::read(inner).map(Self::Inventory))
            .or_else(|| Tools::read(inner).map(Self::Tools))
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Log(_) => "log",
            Self::Dump(_) => "dump",
            Self::Schemas(_) => "schema dump",
            Self::Inventory(_) => "inventory",
            Self::Tools(_) => "tool list",
        }
    }

    /// The profile that it says it is from.
    pub fn profile(&self) -> Option<&str> {
        match self {
            Self::Log(log) => log.profile.as_deref(),
            Self::Schemas(dump) => dump.profile.as_deref(),
            _ => None,
        }
    }

    /// What it shows, beside what `files` predict if there are any.
    pub fn report(&self, files: Option<&Inspection>) -> EvidenceReport {
        let (kind, outcome) = (self.kind().to_owned(), Outcome::Unknown);
        let mut report = EvidenceReport { kind, outcome, causes: Vec::new(), rows: Vec::new(), note: None };
        match self {
            Self::Log(log) => {
                (report.outcome, report.causes) = (log.outcome, log.symptoms.clone());
                report.note = log
                    .symptoms
                    .is_empty()
                    .then(|| "it holds none of the errors that DSH is known to print".into());
            }
            Self::Inventory(_) => report.outcome = Outcome::Started,
            Self::Tools(_) => {
                report.note = Some("an audit counts what these tools add to every request".into())
            }
            _ => {}
        }
        let Some(inspection) = files else { return report };
        match self {
            Self::Log(log) => {
                links::add(&mut report.causes, &log.sightings, inspection);
                report.rows = states::compare(&log.sightings, inspection);
            }
            Self::Dump(_) if inspection.session.dump.is_some() => {
                report.note = Some("its rows stand in for the bundles, which are not all at hand".into())
            }
            Self::Dump(dump) => match dump::compare(dump, inspection) {
                Ok(rows) => report.rows = rows,
                Err(why) => report.note = Some(why),
            },
            Self::Schemas(dump) => report.rows = dump.compare(inspection),
            Self::Inventory(inventory) => report.rows = inventory.compare(inspection),
            Self::Tools(_) => {}
        }
        let profile = &inspection.session.launch.profile;
        if let Some(other) = self.profile().filter(|other| other != profile) {
            report.note = Some(format!("it speaks of the profile `{other}`, and `{profile}` is inspected"));
        }
        report.rows.sort_by_key(|row| row.agreement);
        report
    }
}

/// The first JSON object that starts a line. Prompts and warnings may stand around it.
fn json_in(text: &str) -> Option<serde_json::Value> {
    let starts = text.match_indices('{').map(|(at, _)| at).take(64);
    let mut starts = starts.filter(|&at| {
        text[..at].trim().is_empty() || text[..at].ends_with('\n') || text[..at].ends_with("data: ")
    });
    starts.find_map(|at| serde_json::Deserializer::from_str(&text[at..]).into_iter().next()?.ok())
}

impl Session {
    /// Lets `evidence` stand in for what the files do not tell.
    pub fn observe<'e>(&mut self, evidence: impl IntoIterator<Item = &'e Evidence>) {
        let mut observed = Observed::default();
        for one in evidence {
            match one {
                Evidence::Log(log) => observed.rows.extend(log.sightings.iter().cloned()),
                Evidence::Inventory(inventory) => observed.rows.extend(inventory.sightings.iter().cloned()),
                Evidence::Schemas(dump) => observed.schemas.extend(dump.schemas()),
                Evidence::Dump(dump) => {
                    self.dump = None;
                    let is_needed = dump::tells_more(dump, &compose(&self.loader()), &self.release);
                    self.dump = is_needed.then(|| dump.clone());
                }
                Evidence::Tools(tools) => observed.tools.push(tools.names()),
            }
        }
        self.observed = Rc::new(observed);
    }
}
