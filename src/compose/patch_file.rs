//! The shape that DSH demands of a patch file. It checks nothing else.

use std::rc::Rc;

use super::{Cause, Document, Fault, Loader};
use crate::release::Anchoring;
use crate::yaml::{Node, Value};

/// The entries of one file, ready to apply.
#[derive(Clone)]
pub struct PatchFile {
    pub document: Rc<Document>,
    pub patches: Rc<Vec<Node>>,
}

impl Loader<'_> {
    /// Checks a document that was just read, and adds it to `seen` whether or not it passes.
    pub(super) fn patch_file(
        &self,
        document: Result<Rc<Document>, Fault>,
        seen: &mut Vec<Rc<Document>>,
    ) -> Result<PatchFile, Fault> {
        let document = document?;
        seen.push(document.clone());
        let fault = |cause, node: &Node| Fault { cause, place: document.place(node.span) };
        let root = document.yaml().map_err(|error| Fault {
            cause: Cause::Syntax(error.clone()),
            place: document.place_at(error.offset),
        })?;
        let patches = match &root.value {
            Value::List(patches) => patches.clone(),
            Value::Null => return Err(Fault { cause: Cause::NotAList, place: document.place_at(0) }),
            _ => return Err(fault(Cause::NotAList, root)),
        };
        if let Some(at) = patches.iter().position(|patch| patch.value.as_map().is_none()) {
            return Err(fault(Cause::EntryNotAMapping(at + 1), &patches[at]));
        }
        // The pass that anchors paths trips over these. Releases without it trip only when they apply the patch.
        if self.release.rules.anchoring != Anchoring::None {
            for insert in patches.iter().filter_map(|patch| patch.value.field("insert")) {
                match &insert.node.value {
                    Value::Null => {}
                    Value::List(rows) => {
                        if let Some(row) = inserted_rows(rows).into_iter().find(|row| row.value.is_null()) {
                            return Err(fault(Cause::NullRow, row));
                        }
                    }
                    _ => {
                        return Err(Fault {
                            cause: Cause::InsertNotAList,
                            place: document.place(insert.span()),
                        });
                    }
                }
            }
        }
        Ok(PatchFile { document: document.clone(), patches })
    }
}

/// `rows` as written and, below each that has a truthy `group`, its children.
pub(super) fn inserted_rows(rows: &[Node]) -> Vec<&Node> {
    let mut all = Vec::new();
    for row in rows {
        all.push(row);
        if row.value.get("group").is_some_and(Value::is_truthy) {
            all.extend(
                row.value.get("config").and_then(Value::as_list).map(inserted_rows).unwrap_or_default(),
            );
        }
    }
    all
}
