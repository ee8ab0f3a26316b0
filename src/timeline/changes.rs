//! A new tree against the running one, row by row.

use foldhash::HashMap;

use super::mounted::{Mounted, Shape, get, key};
use super::process::Process;
use crate::boot::{Carried, State, Update};
use crate::compose::{Composition, END, Nesting, RowId};
use crate::inspect::Session;
use crate::js::differ_in_place;
use crate::yaml::Value;

pub struct Changes {
    /// By the new tree's rows. One that is not among them is new.
    rows: HashMap<RowId, Change>,
    /// The running tree's rows that the new one lacks.
    pub removed: Vec<RowId>,
    /// Something that DSH does in a way that is not simulated.
    pub doubt: Option<String>,
}

pub struct Change {
    /// The same row in the running tree.
    old: RowId,
    /// Whether all its keys are as they were.
    pub is_same: bool,
    /// Whether the plugin that was created for it stays, whatever its `name` and `inject` now are.
    pub keeps_plugin: bool,
    pub update: Update,
}

impl Changes {
    /// `replaced` is the code that DSH loads anew.
    pub fn between(process: &Process, tree: &Composition, replaced: &[String], session: &Session) -> Self {
        let (host, rules) = (&process.host, &session.release.rules);
        let mut changes = Self { rows: HashMap::default(), removed: Vec::new(), doubt: None };
        let mut matched = foldhash::HashSet::default();
        for (row, own) in tree.rows.iter().filter(|(_, row)| row.preset.is_none() && row.id.is_some()) {
            let name = key(tree, row, None);
            let Some(&old) = host.rows.get(&name) else { continue };
            let (before, now) = (Shape::of(&host.composition, old), Shape::of(tree, row));
            let ran = &host.boot.rows[old];
            let parent = |tree: &Composition, row: RowId| tree.rows[row].parent.map(|it| key(tree, it, None));
            if parent(&host.composition, old) != parent(tree, row)
                || host.composition.rows[old].nesting != own.nesting
            {
                changes.doubt = Some(format!(
                    "`{name}` moves to another group or becomes another kind of row, and DSH may mix the two up"
                ));
            }
            let is_same = tree.tree.value(&own.object, END)
                == host.composition.tree.value(&host.composition.rows[old].object, END);
            let is_replaced = match rules.reloads_by_row {
                true => ran
                    .module
                    .as_ref()
                    .is_some_and(|module| module.code.iter().any(|file| replaced.contains(file))),
                false => before != now,
            };
            let has_parent =
                own.parent.is_none_or(|parent| changes.of(parent).is_some_and(|it| it.keeps_plugin));
            let schema = ran.module.as_ref().and_then(|module| module.plugin()?.schema.as_ref());
            let path = |shape: &Shape| shape.config.as_ref().and_then(|config| config.get("path")).cloned();
            let is_config_alone = || {
                let others = |tree: &Composition, row: RowId| {
                    let keys = tree
                        .tree
                        .keys(&tree.rows[row].object, END)
                        .into_iter()
                        .filter(|key| &**key != "config");
                    Value::map(keys.filter_map(|key| {
                        Some((key.clone(), get(tree, row, &key).filter(|it| !it.is_null())?))
                    }))
                };
                others(&host.composition, old) == others(tree, row)
            };
            let update = match own.nesting {
                _ if before.config == now.config => Update::None,
                Nesting::Include if path(&before) == path(&now) => Update::None,
                _ if rules.updates_in_place
                    && matches!(ran.state, State::Active)
                    && is_config_alone()
                    && differ_in_place(before.config.as_ref(), now.config.as_ref(), schema) =>
                {
                    Update::InPlace
                }
                _ => Update::Restart,
            };
            let keeps_plugin = !is_replaced && has_parent && host.boot.kept(old, update).is_some();
            changes.rows.insert(row, Change { old, is_same, keeps_plugin, update });
            matched.insert(old);
        }
        changes.removed = host.rows.values().copied().filter(|old| !matched.contains(old)).collect();
        changes
    }

    pub fn of(&self, row: RowId) -> Option<&Change> {
        self.rows.get(&row)
    }

    pub fn carried(&self, host: &Mounted) -> Carried {
        let kept = self.rows.iter().filter(|(_, change)| change.keeps_plugin);
        let kept = kept.filter_map(|(&row, change)| Some((row, host.boot.kept(change.old, change.update)?)));
        Carried { kept: kept.collect(), ..Carried::default() }
    }
}
