//! The files that `cordis:include` rows mount. Each holds rows, not patches, and has ids of its own.

use std::mem;
use std::rc::Rc;

use super::{Cause, Document, END, FileId, Loader, Nesting, Row, RowId, Tree, Written};
use crate::files::path;
use crate::limits;
use crate::yaml::Problem;

/// What came of an include row's `config`, or of a preset's folder.
#[derive(Debug)]
pub enum Included {
    Rows {
        /// Where the file is, which is where its rows' paths start.
        path: String,
        rows: Vec<Written>,
    },
    /// DSH fails the row, for this reason.
    Failed(String),
    /// We could not read the file, for this reason.
    Unseen(String),
}

impl Tree {
    pub fn included(&self, row: &Row) -> Option<&Included> {
        self.included.get(&row.object.id()?)
    }

    /// The file that holds `row`, if a row above it includes one.
    pub fn file_around(&self, rows: &super::Rows, row: RowId) -> Option<&str> {
        let owners = std::iter::successors(rows[row].owner, |&owner| rows[owner].owner);
        owners.into_iter().find_map(|owner| match self.included(&rows[owner])? {
            Included::Rows { path, .. } => Some(path.as_str()),
            _ => None,
        })
    }

    /// The final rows, once the files that they include are read, and those that these include.
    pub(super) fn mount_includes(&mut self, loader: &Loader) -> super::Rows {
        loop {
            let rows = self.rows(END);
            let is_new = |(_, row): &(RowId, &Row)| {
                matches!(row.nesting, Nesting::Include | Nesting::Roster) && self.included(row).is_none()
            };
            let new: Vec<_> = rows.iter().filter(is_new).map(|(id, _)| id).collect();
            if new.is_empty() {
                return rows;
            }
            for id in new {
                let folder = self.file_around(&rows, id).map(|file| path::parent(file).to_owned());
                let folder = folder.unwrap_or_else(|| loader.launch.profile_folder());
                let included = match rows[id].nesting {
                    Nesting::Roster => self.list_presets(loader, &rows[id]),
                    _ => self.include(loader, &rows[id], &folder).unwrap_or_else(|fault| fault),
                };
                self.included.extend(rows[id].object.id().map(|object| (object, included)));
            }
        }
    }

    fn include(&mut self, loader: &Loader, row: &Row, folder: &str) -> Result<Included, Included> {
        if row.depth >= limits::INCLUDE_DEPTH || self.included.len() >= limits::INCLUDES {
            let (files, depth) = (limits::INCLUDES, limits::INCLUDE_DEPTH);
            return Err(Included::Unseen(format!(
                "includes go past the limit of {files} files or {depth} levels"
            )));
        }
        let config = self.get(&row.object, "config", END);
        let given = config.as_ref().and_then(|config| config.value.get("path")?.as_text());
        let (Some(config), Some(given)) = (&config, given) else {
            return Err(Included::Failed("its `config.path` must be a literal text".into()));
        };
        let path = locate(loader, folder, given)?;
        let name = loader.launch.name_of(&path);
        let list = match loader.document(&path).map_err(|fault| fault.cause) {
            Ok(document) => self.open_list(&document, config.step)?,
            Err(Cause::FileMissing) => {
                let initial = config.child("initial").filter(|initial| initial.value.is_truthy());
                self.copy(initial.ok_or_else(|| Included::Failed(format!("`{name}` does not exist")))?)
            }
            Err(Cause::Refused(why)) => {
                return Err(Included::Unseen(format!("`{name}` was not read: {why}")));
            }
            Err(_) => return Err(Included::Unseen(format!("`{name}` was not loaded"))),
        };
        let patches = config.child("patches").map(|patches| self.copy(patches));
        self.rows_of(&path, &name, &list, patches)
    }

    /// The items of `list`, which is the content of a file, with `patches` applied.
    pub(super) fn rows_of(
        &mut self,
        path: &str,
        name: &str,
        list: &Written,
        patches: Option<Written>,
    ) -> Result<Included, Included> {
        if list.value.as_list().is_none() {
            return Err(Included::Failed(format!("`{name}` does not hold a list of rows")));
        }
        let outer = (mem::replace(&mut self.top, list.items().collect()), mem::take(&mut self.index));
        let patched = self.patch_apart(patches.iter().flat_map(Written::items));
        self.index = outer.1;
        let rows = mem::replace(&mut self.top, outer.0);
        match patched {
            Ok(()) => Ok(Included::Rows { path: path.into(), rows }),
            Err(Cause::Refused(why)) => Err(Included::Unseen(why)),
            Err(_) => {
                Err(Included::Failed(format!("`{name}`, or a patch to it, has something that is no row")))
            }
        }
    }

    /// The content of a file of rows, as if the patch at `step` had written it.
    pub(super) fn open_list(
        &mut self,
        document: &Rc<Document>,
        step: super::Step,
    ) -> Result<Written, Included> {
        let name = &document.name;
        if name.ends_with(".json") && document.json().is_err() {
            return Err(Included::Failed(format!("`{name}` is not valid JSON")));
        }
        let root = document.yaml().map_err(|error| match error.problem {
            Problem::Limit => Included::Unseen(format!("`{name}` was not read: {}", error.reason)),
            _ => Included::Failed(format!("{} is not valid YAML", document.place_at(error.offset))),
        })?;
        Ok(Written {
            file: self.add_document(document.clone()),
            step,
            value: root.value.clone(),
            span: root.span,
        })
    }

    /// The same text with an identity of its own, so that changes to it stay out of dumps.
    fn copy(&mut self, written: Written) -> Written {
        Written { file: self.add_document(self.documents[written.file.0].clone()), ..written }
    }

    pub(super) fn add_document(&mut self, document: Rc<Document>) -> FileId {
        self.documents.push(document);
        FileId(self.documents.len() - 1)
    }
}

/// The file that an include's `path`, a URL relative to `folder`, leads to.
fn locate(loader: &Loader, folder: &str, given: &str) -> Result<String, Included> {
    let url = match given {
        _ if given.starts_with("file:") => given.to_owned(),
        _ if given.starts_with('/') => format!("file://{given}"),
        _ if given.split('/').next().is_some_and(|first| first.contains(':')) => {
            return Err(Included::Failed("its `config.path` must be relative, or a `file:` URL".into()));
        }
        _ => format!("{}/{}", path::to_url(folder), given.replace('\\', "/")),
    };
    let path = path::from_url(&url).unwrap_or_default();
    match [".yml", ".yaml", ".json"].iter().any(|extension| path.ends_with(extension)) {
        true => Ok(path),
        false => Err(Included::Failed(format!(
            "`{}` does not end in `.yml`, `.yaml` or `.json`",
            loader.launch.name_of(&path)
        ))),
    }
}
