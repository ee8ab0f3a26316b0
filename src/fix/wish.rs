//! The reverse question: from the value that the user wants to the patch that gives it.

use serde::{Deserialize, Serialize};

use super::search::Trial;
use super::survey::Survey;
use super::{Fix, Move};
use crate::compose::{END, RowId};
use crate::explain::{Context, Grade, Mender};
use crate::inspect::{Inspection, Session, WhyError};
use crate::yaml::{self, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wish {
    /// `target` is a row's address and a key's path, as in `webserver.config.port`. `value` is YAML.
    Set { target: String, value: String },
    /// A new top-level row. To swap a provider, also set `disabled` on the old one.
    Insert { id: String, name: String },
}

#[derive(Debug, thiserror::Error)]
pub enum WishError {
    #[error(transparent)]
    Target(#[from] WhyError),
    #[error("name the key too, as in `{0}.disabled` or `{0}.config.KEY`")]
    NoKey(String),
    #[error("no patch can change a row's `{0}`; disable the row and insert another")]
    Fixed(String),
    #[error("the value is not YAML that DSH reads: {0}")]
    Value(String),
    #[error("a row `{0}` exists already")]
    Taken(String),
    #[error("DSH does not get as far as its rows; mend `{0}` first")]
    Refused(String),
    #[error(
        "no file of yours can set `{0}`: it is computed by `!!js`, or decided by a file that is not yours to edit"
    )]
    OutOfReach(String),
    #[error("the launcher overrides `{0}`, whatever the files say")]
    Overridden(String),
}

/// The smallest patch that grants all of `wishes`, or `None` if they hold already.
///
/// What the user asks for may break things. That is told in [`Fix::remaining`] and [`Fix::outcome`].
pub fn grant(session: &Session, wishes: &[Wish]) -> Result<Option<Fix>, WishError> {
    let before = Survey::of(session);
    if let Some(fault) = before.inspection.composition.refusals().next() {
        return Err(WishError::Refused(fault.place.to_string()));
    }
    let mut trial = Trial::of(session);
    for wish in wishes {
        let current = trial.session.clone();
        let inspection = current.inspect();
        let mut mender = Mender::new(inspection.context());
        let title = match wish {
            Wish::Set { target, value } => set(&inspection, &mut mender, target, value)?,
            Wish::Insert { id, name } => insert(&mut mender, id, name)?,
        };
        if mender.files().next().is_some() {
            trial.take(&mender, Move { title, grade: Grade::Safe, rule: None });
        }
        if let Wish::Set { target, value } = wish
            && !Setting::read(&trial.session.inspect(), target, value)?.rows.is_empty()
        {
            return Err(WishError::Overridden(target.clone()));
        }
    }
    Ok(Fix::of(&before, &trial, |after, issue| after.is_new(&before, issue)))
}

/// A wish for one key.
struct Setting {
    /// The rows that do not have the value yet.
    rows: Vec<RowId>,
    keys: Vec<String>,
    value: Value,
}

impl Setting {
    fn read(inspection: &Inspection, target: &str, value: &str) -> Result<Self, WishError> {
        let (cx, (row, keys)) = (inspection.context(), inspection.resolve(target)?);
        let keys: Vec<_> = keys.iter().map(ToString::to_string).collect();
        let value = yaml::parse(value).map_err(|error| WishError::Value(error.reason))?.value;
        match keys.first().map(String::as_str) {
            None => return Err(WishError::NoKey(target.into())),
            Some(key @ ("id" | "name")) => return Err(WishError::Fixed(key.into())),
            Some(_) => {}
        }
        let mut rows = stand_ins(&cx, row);
        rows.retain(|&row| {
            let top = cx.last(&cx.rows()[row].object, &keys[0]).map(|top| cx.tree().value(&top, END));
            match top.as_ref().and_then(|top| top.at(&yaml::route(&keys[1..]))) {
                Some(now) => *now != value,
                None => !value.is_null() && (keys != ["disabled"] || value.is_truthy()),
            }
        });
        Ok(Self { rows, keys, value })
    }
}

/// The presets' copies of a row that is off in their favour, or else the row itself.
fn stand_ins(cx: &Context, row: RowId) -> Vec<RowId> {
    let copies: Vec<_> = cx.replacing_copies(row).iter().map(|copy| copy.row).collect();
    if copies.is_empty() { vec![row] } else { copies }
}

fn set(inspection: &Inspection, mender: &mut Mender, target: &str, value: &str) -> Result<String, WishError> {
    let (cx, Setting { rows, keys, value }) = (mender.cx, Setting::read(inspection, target, value)?);
    for &row in &rows {
        mender.assign(row, &keys, value.clone()).ok_or_else(|| WishError::OutOfReach(target.into()))?;
    }
    let addresses: Vec<_> = rows.iter().map(|&row| cx.rows().address(row)).collect();
    Ok(format!(
        "set `{}` of {} to {}",
        keys.join("."),
        crate::explain::listed(&addresses),
        cx.show(&keys, &value)
    ))
}

fn insert(mender: &mut Mender, id: &str, name: &str) -> Result<String, WishError> {
    if mender.cx.rows().at(id).is_some() {
        return Err(WishError::Taken(id.into()));
    }
    let row = Value::map([("id", id.into()), ("name", name.into())]);
    mender.insert(row).ok_or_else(|| WishError::OutOfReach(id.into()))?;
    Ok(format!("insert `{name}` as the row `{id}`"))
}
