//! Keys in `config` that the plugin's schema does not declare: misspelt, renamed, or at the wrong depth.

use super::{ROW_KEYS, RULE};
use crate::compose::{RowId, Written};
use crate::explain::context::{closest, listed};
use crate::explain::edit::Edit;
use crate::explain::mend::{removing, renaming};
use crate::explain::{Context, Diagnosis, Effect, Grade, Severity, Shape};
use crate::yaml::{Hop, route};

/// Keys that a release renamed: the old one, the new one, and whether a value means the same under both.
const RENAMED: [(&str, &str, bool); 2] =
    [("text", "prefix", true), ("maxInlineBytes", "maxInlineTokens", false)];

/// How deep a misplaced key is looked for.
const SEARCH_DEPTH: usize = 3;

pub(super) fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let (key, outer) =
        edit.keys.split_last().filter(|_| &*edit.keys[0] == "config" && edit.successor(cx).is_none())?;
    let row = edit.row_id(cx)?;
    if !outer.is_empty() && cx.shape(row, &route(&outer[1..])).lacks(key) {
        let holder = edit.keys[1..outer.len()]
            .iter()
            .try_fold(cx.last(edit.row.as_ref()?, "config")?, |map, key| map.child(key))?;
        return judge_key(cx, edit, row, &route(&outer[1..]), &holder, key);
    }
    // The keys of a list's items get no verdicts of their own, so the list carries the remark.
    let path = route(&edit.keys[1..]);
    edit.written.items().enumerate().find_map(|(at, item)| {
        let path = [&path[..], &[Hop::Item(at)]].concat();
        let shape = cx.shape(row, &path);
        let (key, _) = item.value.as_plain_map()?.iter().find(|(key, _)| shape.lacks(key))?;
        Some(
            judge_key(cx, edit, row, &path, &item, key)?
                .effect(Effect::Effective)
                .link("the key", cx.place(&item.child(key)?)),
        )
    })
}

/// `key` is in `holder`, the mapping at `path` of the row's config.
fn judge_key(
    cx: &Context,
    edit: &Edit,
    row: RowId,
    path: &[Hop],
    holder: &Written,
    key: &str,
) -> Option<Diagnosis> {
    let (id, shape, written) = (cx.rows()[row].label(), cx.shape(row, path), holder.child(key)?);
    // A key that a bundle wrote, and that the user has to repeat, is the bundle's affair.
    let is_inherited = edit.previous(cx).is_some_and(|old| {
        !cx.kind_of(&old).is_own() && old.value.at(path).is_some_and(|map| map.get(key).is_some())
    });
    if is_inherited {
        return None;
    }
    let says = |reason| {
        RULE.says(
            reason,
            "unknown key",
            format!("`{id}` has no setting `{key}` here, and DSH passes it on without a word"),
        )
    };
    let free: Vec<_> = shape.keys().into_iter().filter(|known| holder.child(known).is_none()).collect();
    let rename = |reason, near: &str, help: String, grade| {
        let label = format!("unknown key: did you mean {near}?");
        Diagnosis {
            label,
            ..says(reason).help(help).fix(
                grade,
                format!("rename `{key}` to `{near}`"),
                renaming(&written, near),
            )
        }
    };
    let renamed = RENAMED
        .iter()
        .find(|(old, new, _)| *old == key && free.contains(new) && cx.boot.rows[row].is_shipped);
    let diagnosis = if let Some((_, new, is_same_unit)) = renamed {
        let (note, grade) =
            if *is_same_unit { ("", Grade::Safe) } else { (", which has another unit", Grade::Choice) };
        rename("renamed", new, format!("this release calls it `{new}`{note}"), grade)
    } else if let Some(near) = closest(key, free.iter().copied()) {
        rename("config-typo", near, format!("did you mean `{near}`?"), Grade::Guess)
    } else if let Some(keys) = rightful_place(&cx.shape(row, &[]), path, key, &written) {
        let help = format!("move it to `{}`", keys.join("."));
        says("wrong-depth").help(&help).fix(Grade::Guess, help, move |mender| {
            mender.merge_into(row, &keys.iter().map(String::as_str).collect::<Vec<_>>(), &written)?;
            mender.remove(&written)
        })
    } else {
        let is_required =
            |known: &&&str| shape.at(&(**known).into()).first().is_some_and(|field| field.required);
        let diagnosis = match free.iter().filter(is_required).collect::<Vec<_>>()[..] {
            [only] => rename(
                "for-required",
                only,
                format!("did you mean `{only}`, which is required?"),
                Grade::Guess,
            ),
            _ if cx.boot.rows[row].is_shipped => {
                says("undeclared").help(format!("its settings here are {}", listed(&shape.keys())))
            }
            // Code that we do not know may read what its schema leaves out.
            _ => {
                let message =
                    format!("the schema of `{id}` does not declare `{key}`, though its code may read it");
                RULE.says("maybe-read", "not in the schema", message)
                    .effect(Effect::Unknown)
                    .severity(Severity::Note)
            }
        };
        diagnosis.fix(Grade::Choice, format!("delete `{key}`"), removing(&written))
    };
    let is_sure =
        edit.layer.kind.is_own() && !(cx.loader.release.is_borrowed() && cx.boot.rows[row].is_shipped);
    Some(match (is_sure, edit.layer.kind.is_own()) {
        (true, _) => diagnosis,
        (false, true) => diagnosis.effect(Effect::Unknown).severity(Severity::Note),
        (false, false) => diagnosis.severity(Severity::Note),
    })
}

/// The path from the row at which a key that stands at the wrong depth belongs.
fn rightful_place(config: &Shape, path: &[Hop], key: &str, written: &Written) -> Option<Vec<String>> {
    if path.iter().any(|hop| matches!(hop, Hop::Item(_))) {
        return None;
    }
    let within_config = |keys: &[&str]| ["config"].iter().chain(keys).map(|key| key.to_string()).collect();
    let is_wrapper = written
        .value
        .as_plain_map()
        .is_some_and(|map| !map.is_empty() && map.keys().all(|inner| config.keys().contains(&&**inner)));
    let dotted: Vec<_> = key.split('.').collect();
    match &config.paths_to(key, SEARCH_DEPTH)[..] {
        [only] => Some(within_config(only)),
        _ if is_wrapper => Some(within_config(&[])),
        _ if ROW_KEYS[3..].contains(&key) => Some(vec![key.into()]),
        _ => config.paths_to(dotted.last()?, SEARCH_DEPTH).contains(&dotted).then(|| within_config(&dotted)),
    }
}
