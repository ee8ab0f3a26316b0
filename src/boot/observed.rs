//! What a real run showed. It settles what the files leave unknown, and never overrules what they settle.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::run::Run;
use super::{Failure, State, ToolNames};
use crate::compose::{Composition, END, Row, RowId};
use crate::files::path;
use crate::js::Schema;

#[derive(Clone, Debug, Default)]
pub struct Observed {
    /// Of two sightings of one row, the later counts.
    pub rows: Vec<Sighting>,
    /// The modules that DSH imported, each with its `Config` if it has one.
    pub schemas: BTreeMap<String, Option<Schema>>,
    /// What MCP servers answered to `tools/list`. Of two lists for one server, the later counts.
    pub tools: Vec<ToolNames>,
}

/// One row as DSH reported it, by id or by module.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    /// After the id of the preset or of the include row that holds it, and a `/`.
    pub id: Option<String>,
    pub module: Option<String>,
    pub seen: Seen,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Seen {
    Active,
    Disabled,
    /// With the missing services, where the source names them.
    Pending(Vec<String>),
    /// It failed for a reason that files can show, and that may have been mended since.
    Failed(String),
    /// Its plugin threw as it started. The text holds no secret.
    Threw(String),
}

impl Seen {
    /// The state's name in reports.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Disabled => "disabled",
            Self::Pending(_) => "pending",
            Self::Failed(_) | Self::Threw(_) => "failed",
        }
    }
}

/// A module's name, less the folder of a file: that is spelt as on the machine that ran DSH.
pub fn module_key(name: &str) -> &str {
    if name.starts_with("file:") || name.starts_with('.') { path::name(name) } else { name }
}

/// The row that each sighting is of. A row that now names another module is still that row.
pub fn locate(sightings: &[Sighting], composition: &Composition) -> Vec<Option<RowId>> {
    if sightings.is_empty() {
        return Vec::new();
    }
    let (rows, tree) = (&composition.rows, &composition.tree);
    let is_on = |row: &Row| {
        let switch = tree.get(&row.object, "disabled", END);
        switch.is_none_or(|it| !it.value.is_truthy() || it.value.expression().is_some())
    };
    let (mut by_id, mut by_module) = (HashMap::default(), HashMap::<_, Vec<_>>::default());
    for (at, row) in rows.iter() {
        let owner = row.owner.map(|owner| composition.preset_id(owner) + "/");
        by_id.extend(row.id.as_ref().map(|id| (owner.unwrap_or_default() + id, at)));
        if let Some(name) = row.name.as_deref().filter(|_| row.preset.is_none()) {
            by_module.entry(module_key(name)).or_default().push(at);
        }
    }
    let only = |candidates: Vec<RowId>| candidates.first().copied().filter(|_| candidates.len() == 1);
    let row_of = |Sighting { id, module, .. }: &Sighting| {
        id.as_ref().and_then(|id| by_id.get(id).copied()).or_else(|| {
            // DSH makes up an id for a row without one.
            let fits = |&row: &RowId| if id.is_some() { rows[row].id.is_none() } else { is_on(&rows[row]) };
            only(by_module.get(module_key(module.as_deref()?))?.iter().copied().filter(fits).collect())
        })
    };
    sightings.iter().map(row_of).collect()
}

impl Run<'_> {
    pub(super) fn seen(&self, row: RowId) -> Option<&Seen> {
        self.plan.planned[row].seen.as_ref()
    }

    /// The state that the run showed, if it is one in which the row stalls and the files allow that.
    pub(super) fn seen_stalled(&mut self, row: RowId) -> Option<State> {
        self.progress[row].risk.as_ref().filter(|risk| risk.could.stall)?;
        let state = match self.seen(row)? {
            Seen::Pending(_) => State::Pending,
            Seen::Failed(why) | Seen::Threw(why) => State::Failed(Failure::Observed(why.clone())),
            Seen::Active | Seen::Disabled => return None,
        };
        (self.progress[row].risk, self.rows[row].is_observed) = (None, true);
        Some(state)
    }
}
