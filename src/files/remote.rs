//! A folder that can only be read asynchronously, as in a browser.
//!
//! Asking for something not yet fetched answers "unread" and records a [`Need`]. The driver fetches
//! the needs and asks again, so a huge folder costs only the files that matter.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Content, Kind, Sight, Source, path};

#[derive(Default)]
pub struct Remote {
    files: RefCell<BTreeMap<String, Content>>,
    kinds: RefCell<BTreeMap<String, Kind>>,
    listings: RefCell<BTreeMap<String, Vec<String>>>,
    needs: RefCell<BTreeSet<Need>>,
}

/// One thing to fetch.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "need", content = "path", rename_all = "lowercase")]
pub enum Need {
    Read(String),
    Kind(String),
    List(String),
}

impl Remote {
    /// What was asked for in vain since the last call.
    pub fn take_needs(&self) -> Vec<Need> {
        self.needs.take().into_iter().collect()
    }

    pub fn has_needs(&self) -> bool {
        !self.needs.borrow().is_empty()
    }

    pub fn supply_content(&self, path: &str, content: Content) {
        if matches!(content, Content::Bytes(_)) {
            self.supply_kind(path, Kind::File);
        }
        self.files.borrow_mut().insert(path.to_owned(), content);
    }

    pub fn supply_kind(&self, path: &str, kind: Kind) {
        self.kinds.borrow_mut().insert(path.to_owned(), kind);
    }

    pub fn supply_listing(&self, folder: &str, names: Vec<String>) {
        self.listings.borrow_mut().insert(folder.to_owned(), names);
    }

    /// Whether what was fetched already shows that `path` cannot exist.
    fn is_ruled_out(&self, path: &str) -> bool {
        let kinds = self.kinds.borrow();
        path::ancestors(path).any(|folder| kinds.get(folder) == Some(&Kind::Absent))
    }

    fn ask<T: Clone>(
        &self,
        known: &RefCell<BTreeMap<String, T>>,
        path: &str,
        need: fn(String) -> Need,
    ) -> Option<T> {
        let answer = known.borrow().get(path).cloned();
        if answer.is_none() {
            self.needs.borrow_mut().insert(need(path.to_owned()));
        }
        answer
    }
}

impl Source for Remote {
    fn read(&self, path: &str) -> Content {
        if self.is_ruled_out(path) {
            return Content::Absent;
        }
        self.ask(&self.files, path, Need::Read).unwrap_or(Content::Unread)
    }

    fn kind(&self, path: &str) -> Kind {
        if self.is_ruled_out(path) {
            return Kind::Absent;
        }
        self.ask(&self.kinds, path, Need::Kind).unwrap_or(Kind::Unread)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.ask(&self.listings, folder, Need::List).unwrap_or_default()
    }

    fn sight(&self) -> Sight {
        Sight::Partial
    }
}
