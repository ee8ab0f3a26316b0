//! The three patch operations, applied in one pass with one index of ids.

use std::rc::Rc;

use super::patch_file::{PatchFile, inserted_rows};
use super::{Cause, END, Fault, FileId, Layer, LayerId, LayerKind, ObjectId, Tree, Written};
use crate::files::path;
use crate::limits;
use crate::release::Anchoring;
use crate::yaml::{EXPRESSION_KEY, Value};

/// What DSH looks for in a row.
const ROW_KEYS: [&str; 9] =
    ["id", "name", "config", "group", "disabled", "inject", "isolate", "intercept", EXPRESSION_KEY];

/// One entry of a patch file, and what came of it.
#[derive(Debug)]
pub struct Patch {
    pub layer: LayerId,
    pub entry: Written,
    pub outcome: Outcome,
}

#[derive(Debug)]
pub enum Outcome {
    /// Its rows were appended to this group, or to the top level.
    Inserted {
        group: Option<Written>,
    },
    /// Its keys were copied onto this row.
    Updated {
        row: Written,
    },
    Skipped(Miss),
}

#[derive(Debug)]
pub enum Miss {
    NoId,
    UnknownId,
    NotAGroup { row: Written },
    NameMismatch { row: Written },
}

/// What JavaScript compares with `===`: `7` and `'7'` differ, and so do two equal lists.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum IdKey {
    Text(Rc<str>),
    Number(u64),
    True,
    Object(ObjectId),
}

impl IdKey {
    /// `None` for a falsy value.
    fn of(written: &Written) -> Option<Self> {
        match &written.value {
            value if !value.is_truthy() => None,
            Value::Text(text) => Some(Self::Text(text.clone())),
            Value::Number(number) => Some(Self::Number(number.to_bits())),
            Value::Bool(_) => Some(Self::True),
            _ => written.id().map(Self::Object),
        }
    }
}

impl Tree {
    pub(super) fn apply(&mut self, id: LayerId, layer: &Layer) {
        for file in &layer.files {
            let file_id = FileId(self.documents.len());
            self.documents.push(file.document.clone());
            if layer.kind != LayerKind::Dump {
                self.anchor_paths(file_id, file);
            }
            for node in file.patches.iter() {
                if self.fault.is_some() {
                    return;
                }
                let entry = Written {
                    file: file_id,
                    step: self.patches.len(),
                    value: node.value.clone(),
                    span: node.span,
                };
                match self.operate(&entry) {
                    Ok(outcome) => self.patches.push(Patch { layer: id, entry, outcome }),
                    Err(fault) => self.fault = Some(fault),
                }
            }
        }
    }

    /// The row that a patch with this id would reach once every layer is applied.
    pub fn indexed(&self, id: &str) -> Option<&Written> {
        self.index.get(&IdKey::Text(id.into()))
    }

    /// Patches the rows of an included file, which stand in for the top level meanwhile, and bounds them.
    pub(super) fn patch_apart(&mut self, patches: impl Iterator<Item = Written>) -> Result<(), Cause> {
        let cause = |fault: Fault| fault.cause;
        self.index_rows(self.top.clone(), &mut Vec::new()).map_err(cause)?;
        for entry in patches {
            self.operate(&entry).map_err(cause)?;
        }
        let mut spent = self.spent;
        let survey = |row| self.survey(row, &mut Vec::new(), &mut spent, &mut Default::default());
        let bounded = self.top.iter().try_for_each(survey);
        self.spent = spent;
        bounded.map_err(cause)
    }

    fn operate(&mut self, entry: &Written) -> Result<Outcome, Fault> {
        let key_of = |object: &Written, key: &str| self.get(object, key, END).as_ref().and_then(IdKey::of);
        let insert = self.get(entry, "insert", END).filter(|insert| insert.value.is_truthy());
        let target = key_of(entry, "id").map(|id| self.index.get(&id).cloned());
        Ok(match (insert, target) {
            (None, None) => Outcome::Skipped(Miss::NoId),
            (_, Some(None)) => Outcome::Skipped(Miss::UnknownId),
            (Some(_), Some(Some(row))) if key_of(&row, "group").is_none() => {
                Outcome::Skipped(Miss::NotAGroup { row })
            }
            (Some(insert), group) => {
                let group = group.flatten();
                self.insert(&Written { step: entry.step, ..insert }, group.as_ref())?;
                Outcome::Inserted { group }
            }
            (None, Some(Some(row))) => match key_of(entry, "name") {
                name @ Some(_) if name != key_of(&row, "name") => {
                    Outcome::Skipped(Miss::NameMismatch { row })
                }
                _ => {
                    self.update(entry, &row)?;
                    Outcome::Updated { row }
                }
            },
        })
    }

    fn update(&mut self, entry: &Written, row: &Written) -> Result<(), Fault> {
        let is_inherited = |key: &&str| entry.value.get("__proto__").is_some_and(|it| it.get(key).is_some());
        if let Some(key) = ROW_KEYS.into_iter().find(is_inherited) {
            let reason = format!("a row would inherit `{key}` through `__proto__`, which is not modelled");
            return Err(Fault { cause: Cause::Refused(reason), place: self.place(entry) });
        }
        let reindexes = self.rules.reindexes_groups && entry.value.get("config").is_some();
        for child in if reindexes { self.descendants(row)? } else { Vec::new() } {
            let key = self.get(&child, "id", END).as_ref().and_then(IdKey::of);
            if let Some(key) = key.filter(|key| self.index.get(key).is_some_and(|it| it.id() == child.id())) {
                self.index.remove(&key);
            }
        }
        for key in self.keys(entry, END) {
            // Assigning `__proto__` changes an object's prototype and adds no key.
            let is_copied = match &*key {
                "id" | "name" | "insert" => false,
                "__proto__" => row.value.get(&key).is_some(),
                _ => true,
            };
            if let Some(value) = self.get(entry, &key, END).filter(|_| is_copied) {
                self.set(row, key, Written { step: entry.step, ..value });
            }
        }
        if reindexes { self.index_rows(self.children(row), &mut Vec::new()) } else { Ok(()) }
    }

    /// The rows that patches can reach in `row`, if it is a group.
    fn children(&self, row: &Written) -> Vec<Written> {
        let is_group = self.get(row, "group", END).is_some_and(|group| group.value.is_truthy());
        let config = self.get(row, "config", END).filter(|_| is_group);
        config.map(|config| self.items(&config, END)).unwrap_or_default()
    }

    fn descendants(&mut self, row: &Written) -> Result<Vec<Written>, Fault> {
        let (mut all, mut done) = (self.children(row), 0);
        while let Some(next) = all.get(done).cloned() {
            self.spent += limits::NODE_BYTES;
            self.check_bounds(&next, row.id().as_slice(), self.spent)?;
            all.extend(self.children(&next));
            done += 1;
        }
        Ok(all)
    }

    fn set(&mut self, row: &Written, key: Rc<str>, value: Written) {
        if let Some(id) = row.id() {
            self.sets.entry(id).or_default().entry(key).or_default().push(value);
        }
    }

    fn insert(&mut self, insert: &Written, group: Option<&Written>) -> Result<(), Fault> {
        let rows = match &insert.value {
            Value::List(_) => self.items(insert, END),
            // Releases that let a text get this far spread it into its characters.
            Value::Text(text) => {
                text.chars().map(|c| Written { value: c.to_string().as_str().into(), ..*insert }).collect()
            }
            _ => return Err(Fault { cause: Cause::InsertNotAList, place: self.place(insert) }),
        };
        let rows: Vec<_> = rows.into_iter().map(|row| Written { step: insert.step, ..row }).collect();
        match group.and_then(|group| self.children_list(group, insert).id()) {
            Some(list) => self.appends.entry(list).or_default().extend(rows.iter().cloned()),
            None => self.top.extend(rows.iter().cloned()),
        }
        self.index_rows(rows, &mut Vec::new())
    }

    /// A group's `config`, replaced by an empty list if it is anything else.
    fn children_list(&mut self, group: &Written, insert: &Written) -> Written {
        self.get(group, "config", END).filter(|config| config.value.as_list().is_some()).unwrap_or_else(
            || {
                let list = Written { value: Value::list([]), ..*insert };
                self.set(group, "config".into(), list.clone());
                list
            },
        )
    }

    /// Up to 0.2.2 only inserts fill the index: rows that arrive in a replaced `config` cannot be patched.
    fn index_rows(&mut self, rows: Vec<Written>, within: &mut Vec<ObjectId>) -> Result<(), Fault> {
        for row in rows {
            self.spent += limits::NODE_BYTES;
            self.check_bounds(&row, within, self.spent)?;
            if row.value.is_null() {
                return Err(Fault { cause: Cause::NullRow, place: self.place(&row) });
            }
            if let Some(id) = self.get(&row, "id", END).as_ref().and_then(IdKey::of) {
                self.index.insert(id, row.clone());
            }
            if let Some(id) = row.id() {
                within.push(id);
                self.index_rows(self.children(&row), within)?;
                within.pop();
            }
        }
        Ok(())
    }

    /// Turns the paths that inserted rows name into URLs, from the folder of their own file.
    fn anchor_paths(&mut self, file_id: FileId, file: &PatchFile) {
        let is_anchored = |name: &&str| {
            let is_relative = name.starts_with("./") || name.starts_with("../");
            match self.rules.anchoring {
                Anchoring::None => false,
                Anchoring::Relative => is_relative,
                Anchoring::RelativeAndAbsolute => is_relative || self.platform.is_absolute(name),
            }
        };
        let lists = file.patches.iter().filter_map(|patch| patch.value.get("insert")?.as_list());
        let urls = lists.flat_map(inserted_rows).filter_map(|row| {
            let name = row.value.get("name")?.as_text().filter(is_anchored)?;
            let url = path::to_url(&self.platform.resolve(path::parent(&file.document.path), name));
            Some(((file_id, row.value.identity()?), url.as_str().into()))
        });
        self.anchored.extend(urls);
    }
}
