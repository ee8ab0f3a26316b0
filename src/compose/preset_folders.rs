//! Presets in releases where each is a folder with a file of rows. They join the tree below the row that offers them.

use std::rc::Rc;

use indexmap::IndexMap;

use super::{Cause, Document, END, Included, Loader, Row, Tree, Written};
use crate::files::{Kind, path};
use crate::limits;
use crate::yaml::{Span, Value};

const FILE: &str = "agent.cordis.yml";

impl Tree {
    /// One row for each preset that `roster` finds: DSH's own, then those of its `roots`, then the home's.
    pub(super) fn list_presets(&mut self, loader: &Loader, roster: &Row) -> Included {
        let (launch, step) = (loader.launch, roster.object.step);
        let config = self.get(&roster.object, "config", END).map(|config| config.value).unwrap_or_default();
        let includes = |key| config.get(key) != Some(&Value::Bool(false));
        let mut found = IndexMap::<_, _, foldhash::fast::FixedState>::default();
        for (id, file) in loader.release.catalog.presets.iter().filter(|_| includes("includeShippedRoot")) {
            let document = loader.documents.open(
                &file.name,
                &format!("/$DSH_INSTALL/{}", file.name),
                file.text.as_bytes(),
            );
            found.insert(id.clone(), (Ok(document), false));
        }
        let roots =
            config.get("roots").and_then(Value::as_list).unwrap_or_default().iter().filter_map(|root| {
                let root = root.value.get("path")?.as_text()?;
                match root.strip_prefix("~/") {
                    Some(rest) => Some(launch.platform.join(launch.user_home.as_ref()?, rest)),
                    None => Some(launch.platform.resolve(launch.cwd.as_ref()?, root)),
                }
            });
        for root in roots.chain(includes("includeUserRoot").then(|| launch.in_home(".agent-presets"))) {
            let is_preset =
                |id: &String| is_preset_id(id) && loader.files.kind(&path::join(&root, id)) == Kind::Folder;
            for id in loader.files.list(&root).into_iter().filter(is_preset).take(limits::INCLUDES) {
                found
                    .entry(id)
                    .or_insert_with_key(|id| (loader.document(&format!("{root}/{id}/{FILE}")), true));
            }
        }
        let holder = |(id, (file, is_own)): (String, (Result<Rc<Document>, super::Fault>, bool))| {
            let document = file.as_ref().unwrap_or_else(|fault| &fault.place.document).clone();
            let (first, name) = (self.documents.len(), &document.name);
            let rows = match file.map_err(|fault| fault.cause) {
                Ok(_) => self
                    .open_list(&document, step)
                    .and_then(|list| self.rows_of(&document.path, name, &list, None)),
                Err(Cause::FileMissing) => Err(Included::Failed(format!("`{name}` does not exist"))),
                Err(_) => Err(Included::Unseen(format!("`{name}` was not loaded"))),
            };
            let value = Value::map([("id", id.as_str().into())]);
            let holder = Written { file: self.add_document(document), step, value, span: Span::default() };
            self.own_presets.extend((first..self.documents.len()).filter(|_| is_own).map(super::FileId));
            self.included.extend(holder.id().map(|id| (id, rows.unwrap_or_else(|fault| fault))));
            holder
        };
        Included::Rows {
            path: launch.in_profile("cordis.yml"),
            rows: found.into_iter().map(holder).collect(),
        }
    }
}

fn is_preset_id(name: &str) -> bool {
    !name.starts_with('-')
        && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
}
