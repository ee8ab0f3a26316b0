//! Bringing a provider back, or correcting what a row asks for.

use crate::compose::{RowId, Written};
use crate::explain::mend::{replacing, switching};
use crate::explain::{Context, Diagnosis, Grade, listed};
use crate::yaml::Value;

/// Whoever switched the provider off on purpose has to choose. A row that the user added just needs it on.
pub(super) fn for_disabled(cx: &Context, diagnosis: Diagnosis, row: RowId, switch: &Written) -> Diagnosis {
    let grade = if cx.kind_of(switch).is_own() { Grade::Choice } else { Grade::Guess };
    diagnosis.fix(grade, format!("enable `{}`", cx.rows()[row].label()), switching(row, true))
}

/// Replaces a name in the row's own `inject`.
pub(super) fn renamed(cx: &Context, diagnosis: Diagnosis, row: RowId, old: &str, new: &str) -> Diagnosis {
    let inject = cx.last(&cx.rows()[row].object, "inject");
    match inject.iter().flat_map(Written::items).find(|item| item.value == old.into()) {
        Some(item) => diagnosis.fix(
            Grade::Guess,
            format!("inject `{new}` instead of `{old}`"),
            replacing(&item, new.into()),
        ),
        None => diagnosis,
    }
}

pub(super) fn only_required(cx: &Context, diagnosis: Diagnosis, row: RowId) -> Diagnosis {
    let Some(inject) = cx.last(&cx.rows()[row].object, "inject") else { return diagnosis };
    let required = inject.value.get("required").cloned().unwrap_or(Value::list([]));
    diagnosis.fix(Grade::Safe, "list only the required services", replacing(&inject, required))
}

/// The bundles that DSH gives a profile of this name, or else the one that all others build on.
pub(super) fn with_stock_bundles(cx: &Context, diagnosis: Diagnosis) -> Diagnosis {
    let (catalog, profile) = (&cx.loader.release.catalog, &cx.composition.stack.profile);
    let base = catalog.templates.get("web").map(|bundles| &bundles[..bundles.len().min(1)]);
    let stock = catalog
        .templates
        .get(&cx.loader.launch.profile)
        .map(Vec::as_slice)
        .or(base)
        .unwrap_or_default()
        .to_vec();
    let is_listed = |name: &String| profile.bundles.iter().any(|(listed, _)| listed == name);
    let missing: Vec<_> = stock.iter().filter(|name| !is_listed(name)).cloned().collect();
    if missing.is_empty() {
        return diagnosis;
    }
    diagnosis.fix(Grade::Guess, format!("list DSH's own {}", listed(&missing)), move |mender| {
        let (draft, list) = mender.bundle_list()?;
        let mut lacking = stock.iter().enumerate().filter(|(_, name)| missing.contains(name));
        lacking.try_for_each(|(at, name)| draft.insert(&list, at, Value::from(name.as_str())))
    })
}
