//! The questions that a workspace answers, as they travel to it and back.

use serde::{Deserialize, Serialize};

use super::drawing::draw;
use super::view::tree;
use super::{Focus, InputId, Loaded, Play, Want, Workspace};
use crate::agents::agents;
use crate::assist::{Cursor, complete, hover};
use crate::audit::{Audit, audit};
use crate::compose::LayerId;
use crate::evidence::Evidence;
use crate::explain::rule_named;
use crate::files::Content;
use crate::fix::{Ask, Wish, grant, plan};
use crate::graph::{Question, WhatIf};
use crate::release::{Release, Version};
use crate::timeline::{Scenario, Step};
use crate::upgrade::upgrade;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Query {
    /// The public [`Report`](crate::inspect::Report).
    Report,
    /// A [`View`](super::View).
    View(Focus),
    /// The [`StepView`](crate::inspect::StepView) after a layer. It is large, so no verdict waits for it.
    Tree(Option<LayerId>),
    /// A file as it was [`Opened`], without its draft.
    File(String),
    /// A [`Drawing`](super::Drawing).
    Graph(Question, Vec<WhatIf>),
    /// A [`Plan`](crate::fix::Plan).
    Fix(Ask),
    /// The result of [`grant`], with its error as text.
    Grant(Vec<Wish>),
    /// The [`Audit`](crate::audit::Audit) of the bundle with this name, or why there is none.
    Audit(String),
    /// An [`Upgrade`](crate::upgrade::Upgrade) to this release.
    Upgrade(Version),
    /// The [`Agents`](crate::agents::Agents) of the profile.
    Agents,
    /// The public [`Trace`](crate::timeline::Trace) of these steps.
    Simulate(Vec<Step>),
    /// What is [`Playing`](super::Playing).
    Play(Play),
    /// The [`Scenario`] in these bytes, or why there is none.
    Scenario(Vec<u8>),
    /// These steps as a scenario's text, in YAML or else JSON, and whether anything in it is masked.
    Export(Vec<Step>, bool),
    Complete(Cursor),
    Hover(Cursor),
    /// A rule's page, in Markdown.
    Rule(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    pub name: String,
    /// `None` if it does not exist yet, or could not be read.
    pub bytes: Option<Vec<u8>>,
    /// Why it cannot be edited.
    pub locked: Option<String>,
    /// The folder that it can be saved to, and its path there.
    pub origin: Option<(InputId, String)>,
}

impl Workspace {
    /// The answer as JSON, or what has to be fetched first.
    pub fn ask(&mut self, query: &Query) -> Result<String, Vec<Want>> {
        let target = match query {
            Query::Upgrade(version) => Some(Release::borrowing(version.clone(), self.catalog(version)?)),
            _ => None,
        };
        self.with_loaded(|loaded| match query {
            Query::Audit(bundle) => json(&loaded.audit(bundle)),
            Query::Upgrade(_) => json(&target.map(|release| upgrade(&loaded.session, release))),
            Query::Report => json(&loaded.session.inspect().report()),
            Query::View(focus) => json(&loaded.view(focus)),
            Query::Tree(step) => json(&loaded.with_last_good(|inspection| tree(inspection, *step))),
            Query::File(name) => json(&loaded.file(name)),
            Query::Graph(question, what_ifs) => {
                json(&loaded.with_last_good(|inspection| draw(inspection, question, what_ifs)))
            }
            Query::Fix(ask) => json(&plan(&loaded.session, ask)),
            Query::Grant(wishes) => json(&grant(&loaded.session, wishes).map_err(|error| error.to_string())),
            Query::Agents => json(&loaded.with_last_good(|inspection| agents(inspection, &[]))),
            Query::Simulate(steps) => json(&loaded.timeline(steps).trace()),
            Query::Play(play) => json(&loaded.play(play)),
            Query::Scenario(bytes) => json(&Scenario::read(bytes)),
            Query::Export(steps, as_yaml) => {
                let whole = Scenario::new(&loaded.session.launch.profile, steps.clone());
                let shown = if loaded.session.reveal { whole.clone() } else { whole.masked() };
                json(&(if *as_yaml { shown.to_yaml() } else { shown.to_json() }, shown != whole))
            }
            Query::Complete(cursor) => json(&complete(&loaded.session, cursor)),
            Query::Hover(cursor) => json(&hover(&loaded.session, cursor)),
            Query::Rule(name) => json(&rule_named(name).map(|rule| rule.page())),
        })
    }
}

fn json(answer: &impl Serialize) -> String {
    serde_json::to_string(answer).unwrap_or_default()
}

impl Loaded {
    fn audit(&self, bundle: &str) -> Result<Audit, String> {
        let list = |evidence: &Evidence| {
            if let Evidence::Tools(tools) = evidence { Some(tools.clone()) } else { None }
        };
        let lists: Vec<_> = self.evidence.iter().filter_map(|(_, evidence)| list(evidence)).collect();
        audit(&self.session, bundle, std::slice::from_ref(&self.session.release), &lists)
    }

    fn file(&self, name: &str) -> Opened {
        let (session, path) = (&self.session, self.session.launch.path_of(name));
        let blank = Opened { name: name.into(), ..Opened::default() };
        let locked = |reason: &str, text: Option<&str>| Opened {
            locked: Some(reason.into()),
            bytes: text.map(|text| text.into()),
            ..blank.clone()
        };
        if let Some(dump) = session.dump.as_ref().filter(|dump| dump.document.name == name) {
            return locked(
                "a dump is what DSH printed, and not a file that it reads",
                Some(&dump.document.text),
            );
        }
        // Shipped files are known by name once they have been read.
        drop(session.inspect());
        if let Some(shipped) = session.documents.get(name).filter(|document| document.path != path) {
            return locked("it comes with DSH; override it in a layer of your own", Some(&shipped.text));
        }
        let is_installed = name.split('/').any(|part| part == "node_modules");
        let origin = self.layout.origin(&path).filter(|_| !is_installed);
        match self.layout.files.read(&path) {
            Content::Bytes(bytes) => Opened { bytes: Some(bytes.to_vec()), origin, ..blank },
            Content::Absent if name.starts_with('@') => {
                locked("it comes with DSH, and only facts about it are at hand", None)
            }
            Content::Absent => Opened { origin, ..blank },
            Content::Unread => locked("it was not loaded", None),
            Content::Refused(reason) => locked(&reason, None),
        }
    }
}
