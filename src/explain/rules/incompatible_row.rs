//! The part of `incompatible-version` that DSH checks at boot, row by row. No dump shows it.

use super::stalls::{Account, keys_of};
use super::{Context, Diagnosis, Edit, Finding, incompatible_version};
use crate::boot::{Off, State};
use crate::compose::RowId;
use crate::explain::{Part, Stage};

pub(super) fn find(cx: &Context) -> Vec<Finding> {
    let finding = |row| {
        Some(
            Account { diagnosis: describe(cx, row)?, row, suspects: keys_of(cx, row, &["name"]) }.finding(cx),
        )
    };
    (0..cx.rows().count()).filter_map(finding).collect()
}

pub(super) fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    Some(describe(cx, edit.row_id(cx).filter(|_| edit.part == Part::Row || edit.is_leaf())?)?.severity(None))
}

fn describe(cx: &Context, row: RowId) -> Option<Diagnosis> {
    let mut diagnosis = match &cx.boot.rows[row].state {
        State::Disabled(Off::Incompatible { found, .. }) => incompatible_version::refusal(cx, found)?,
        State::Disabled(Off::Unverifiable { row: at, reason })
            if *at != row || cx.rows()[row].name.is_some() =>
        {
            let message = format!("DSH cannot check what `{}` requires: {reason}", cx.rows()[*at].label());
            incompatible_version::RULE.says("unverifiable", "cannot be checked", message)
        }
        _ => return None,
    };
    diagnosis.message += &format!("; DSH disables `{}`", cx.rows()[row].label());
    Some(diagnosis.stage(Stage::Active))
}
