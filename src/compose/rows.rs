//! The tree as a flat list of rows, parents first, as it stands at one step.

use std::rc::Rc;

use foldhash::HashMap;

use super::{Included, ObjectId, Step, Tree, Written};
use crate::yaml::Value;

/// A row's position in its [`Rows`].
pub type RowId = usize;

#[derive(Clone, Default)]
pub struct Rows {
    all: Vec<Row>,
    by_object: HashMap<ObjectId, RowId>,
    by_id: HashMap<Rc<str>, Vec<RowId>>,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// The mapping as it was inserted. [`Tree::get`] gives its keys as patched.
    pub object: Written,
    /// Its `id` as text, unless that is falsy.
    pub id: Option<Rc<str>>,
    pub name: Option<Rc<str>>,
    pub parent: Option<RowId>,
    pub nesting: Nesting,
    /// The preset row that it belongs to. Rows without one make the host tree.
    pub preset: Option<RowId>,
    /// The nearest preset or include row above it. Ids are unique only among rows with one owner.
    pub owner: Option<RowId>,
    pub depth: usize,
}

/// What the rows below a row are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Nesting {
    None,
    /// The items of its `config`: it has a truthy `group`, or is the group plugin, or both.
    Group,
    /// The items of its `config.plugins` or, if it stands for a preset's folder, of the file there.
    Preset,
    /// One row for each preset folder, in releases that keep presets so. DSH itself has no such rows.
    Roster,
    /// The rows of the file that it includes.
    Include,
}

impl Row {
    /// Whether its module is the one that mounts a list of rows.
    pub fn is_group_plugin(&self) -> bool {
        matches!(self.name.as_deref(), Some("cordis:group" | "@deepseek-ai/cordis-plugin-group"))
    }

    /// The id or, lacking one, the module's name.
    pub fn label(&self) -> &str {
        self.id.as_deref().or(self.name.as_deref()).unwrap_or("(no id)")
    }
}

impl Rows {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (RowId, &Row)> {
        self.all.iter().enumerate()
    }

    /// The row that `object` became, unless it has left the tree.
    pub fn of(&self, object: &Written) -> Option<RowId> {
        self.by_object.get(&object.id()?).copied()
    }

    /// The rows with this id, those of presets too.
    pub fn with_id(&self, id: &str) -> &[RowId] {
        self.by_id.get(id).map_or(&[], Vec::as_slice)
    }

    /// A name that only this row has: its id, after `owner/` inside a preset or an included file, and with `#2` if it is the
    /// second of that id. Without an id it is `#` and its position.
    pub fn address(&self, row: RowId) -> String {
        let Row { id, owner, .. } = &self.all[row];
        let Some(id) = id else { return format!("#{}", row + 1) };
        let prefix = owner.map(|owner| self.address(owner) + "/").unwrap_or_default();
        match self.with_id(id).iter().filter(|&&other| other < row && self.all[other].owner == *owner).count()
        {
            0 => format!("{prefix}{id}"),
            earlier => format!("{prefix}{id}#{}", earlier + 1),
        }
    }

    /// The inverse of [`Rows::address`].
    pub fn at(&self, address: &str) -> Option<RowId> {
        (0..self.all.len()).find(|&row| {
            self.all[row].id.as_ref().is_none_or(|id| address.contains(&**id)) && self.address(row) == address
        })
    }

    /// Whether `row` stands for a preset's folder.
    pub fn is_preset_folder(&self, row: RowId) -> bool {
        self.all[row].parent.is_some_and(|parent| self.all[parent].nesting == Nesting::Roster)
    }

    /// The rows that `row` holds, at any depth.
    pub fn below(&self, row: RowId) -> impl Iterator<Item = RowId> {
        (row + 1..self.all.len()).take_while(move |&inner| self.all[inner].depth > self.all[row].depth)
    }

    /// The parent of `row`, then its parent, and so on.
    pub fn ancestors(&self, row: RowId) -> impl Iterator<Item = RowId> {
        std::iter::successors(self.all[row].parent, |&row| self.all[row].parent)
    }
}

impl std::ops::Index<RowId> for Rows {
    type Output = Row;

    fn index(&self, row: RowId) -> &Row {
        &self.all[row]
    }
}

impl Tree {
    pub fn rows(&self, at: Step) -> Rows {
        let mut rows = Rows::default();
        for object in self.top(at) {
            self.add_row(&mut rows, object.clone(), None, at);
        }
        rows
    }

    fn add_row(&self, rows: &mut Rows, object: Written, parent: Option<RowId>, at: Step) {
        let get = |key: &str| self.get(&object, key, at);
        let text =
            |value: Value| if let Value::Text(text) = value { text } else { value.to_js_string().into() };
        let mut row = Row {
            id: get("id").map(|id| id.value).filter(Value::is_truthy).map(text),
            name: get("name").map(|name| name.value).filter(|name| name.as_text().is_some()).map(text),
            parent,
            nesting: Nesting::None,
            preset: parent.and_then(|parent| match rows[parent].nesting {
                Nesting::Preset | Nesting::Roster => Some(parent),
                _ => rows[parent].preset,
            }),
            owner: parent.and_then(|parent| match rows[parent].nesting {
                Nesting::Group => rows[parent].owner,
                _ => Some(parent),
            }),
            depth: parent.map_or(0, |parent| rows[parent].depth + 1),
            object: object.clone(),
        };
        let items = |list: Option<Written>| list.map(|list| self.items(&list, at)).unwrap_or_default();
        let mut children = Vec::new();
        let of_file = match row.name.as_deref() {
            Some("cordis:include" | "@deepseek-ai/cordis-plugin-include") => Some(Nesting::Include),
            Some("@deepseek-ai/dsh-agent-presets") if !self.rules.presets_are_rows && row.owner.is_none() => {
                Some(Nesting::Roster)
            }
            _ => parent.filter(|&parent| rows[parent].nesting == Nesting::Roster).map(|_| Nesting::Preset),
        };
        if let Some(nesting) = of_file {
            row.nesting = nesting;
            if let Some(Included::Rows { rows, .. }) = self.included(&row) {
                children.extend(rows.iter().filter(|row| row.step < at).cloned());
            }
        } else if row.is_group_plugin() || get("group").is_some_and(|group| group.value.is_truthy()) {
            (row.nesting, children) = (Nesting::Group, items(get("config")));
        } else if self.rules.presets_are_rows && row.name.as_deref() == Some("@deepseek-ai/dsh-agent-preset")
        {
            (row.nesting, children) =
                (Nesting::Preset, items(get("config").and_then(|config| config.child("plugins"))));
        }
        let here = rows.all.len();
        rows.by_object.extend(object.id().map(|id| (id, here)));
        if let Some(id) = &row.id {
            rows.by_id.entry(id.clone()).or_default().push(here);
        }
        rows.all.push(row);
        for child in children {
            self.add_row(rows, child, Some(here), at);
        }
    }
}
