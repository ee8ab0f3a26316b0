//! The profile with the bundle against the profile without it, under one release.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::compose::{Launch, Status};
use crate::explain::listed;
use crate::files::{Content, Kind, Memory, Sight, Source, path};
use crate::inspect::{Consequences, FindingReport, Outcome, RowReport, RowState, Session, StateChange};
use crate::js::{Loading, StatedFacts};
use crate::release::Release;
use crate::yaml::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    pub dsh: String,
    pub profile: String,
    /// Whether DSH applies its patches. `None` if they could not be read.
    pub loads: Option<bool>,
    pub outcome_before: Outcome,
    pub outcome: Outcome,
    /// The rows that it adds.
    pub rows: Vec<RowReport>,
    /// The other rows that change state.
    pub changes: Vec<StateChange>,
    /// Those that the profile does not have without it.
    pub findings: Vec<FindingReport>,
}

impl Trial {
    /// Whether something that the bundle decides is unknown.
    pub fn has_unknowns(&self) -> bool {
        let states =
            self.rows.iter().map(|row| row.state).chain(self.changes.iter().map(|change| change.after));
        self.loads.is_none()
            || (self.outcome == Outcome::Unknown && self.outcome_before != Outcome::Unknown)
            || states.into_iter().any(|state| state == RowState::Unknown)
    }
}

pub fn run(session: &Session, name: &str) -> Trial {
    let launch = Launch { omitted_bundle: Some(name.into()), ..session.launch.clone() };
    let without = Session { launch, ..session.clone() };
    let after = session.inspect();
    let Consequences { before, outcome, mut changes, mut findings } =
        Consequences::between(&without.inspect(), &after);
    let (composition, rows) = (&after.composition, &after.composition.rows);
    let layer = composition.stack.layers.iter().find(|layer| layer.label == name);
    let own = rows.iter().filter(|(_, row)| composition.layer_of(&row.object).label == name);
    changes.retain(|change| ![change.before, change.after].contains(&RowState::Absent));
    findings.retain(|finding| finding.rule != "not-published");
    Trial {
        dsh: session.release.version.to_string(),
        profile: session.launch.profile.clone(),
        loads: layer
            .filter(|it| !matches!(it.status, Status::Unseen(_)))
            .map(|it| matches!(it.status, Status::Applied)),
        outcome_before: before,
        outcome,
        rows: own.map(|(row, _)| after.row_report(row)).collect(),
        changes,
        findings,
    }
}

/// `session` under `release`, with a bundle on trial as an installation would leave it. Says what that assumes.
pub fn as_installed(session: &Session, name: &str, release: &Release) -> (Session, Option<String>) {
    let (modules, observed) = Default::default();
    let mut session = Session { release: release.clone(), modules, observed, ..session.clone() };
    if !session.launch.trial_bundles.iter().any(|bundle| bundle == name) {
        return (session, None);
    }
    let root = session.launch.in_profile(&format!("node_modules/{name}"));
    let manifest = session.files.read(&path::join(&root, "package.json")).text();
    let manifest = manifest.and_then(|text| Value::from_json(&text).ok()).unwrap_or_default();
    // An author's checkout has DSH's packages for its tests. They are not installed with it.
    session.files.mount(&path::join(&root, "node_modules/@deepseek-ai"), Rc::new(Memory::empty()), "");
    let declared = ["dependencies", "optionalDependencies"]
        .into_iter()
        .filter_map(|table| manifest.get(table)?.as_map());
    let folder = |package: &str| path::join(&root, &format!("node_modules/{package}"));
    let is_awaited = |package: &&Rc<str>| {
        !release.catalog.packages.contains_key(&***package)
            && session.files.kind(&folder(package)) != Kind::Folder
    };
    let awaited: Vec<_> = declared.flat_map(|table| table.keys()).filter(is_awaited).collect();
    if awaited.is_empty() {
        return (session, None);
    }
    awaited.iter().for_each(|package| session.files.mount(&folder(package), Rc::new(NotInstalled), ""));
    let inspection = session.inspect();
    let trusted = inspection.composition.rows.iter().filter_map(|(id, row)| {
        let Loading::Unknown(reason) = &inspection.boot.rows[id].module.as_ref()?.loading else {
            return None;
        };
        let is_for_those =
            awaited.iter().any(|package| reason.contains(&format!("{name}/node_modules/{package}")));
        Some((row.name.as_deref().filter(|_| is_for_those)?.to_owned(), StatedFacts::default()))
    });
    let trusted: Vec<_> = trusted.collect();
    drop(inspection);
    for (module, facts) in trusted {
        session.launch.facts.entry(module).or_insert(facts);
    }
    (
        session,
        Some(format!(
            "its dependencies {} are not at hand, and are taken to install and load",
            listed(&awaited)
        )),
    )
}

/// A dependency that the package manager would fetch.
struct NotInstalled;

impl Source for NotInstalled {
    fn read(&self, _: &str) -> Content {
        Content::Unread
    }

    fn kind(&self, _: &str) -> Kind {
        Kind::Unread
    }

    fn list(&self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn sight(&self) -> Sight {
        Sight::Partial
    }
}
