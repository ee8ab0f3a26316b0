//! One file a rule. The list is in the order of DSH's stages, so that root causes come first.

use super::edit::Edit;
use super::mend::unlisting;
use super::{Context, Diagnosis, Example, Finding, Grade, Rule, Severity, Stage};
use crate::compose::{Fault, Layer, Status};

mod expression_outcome;
mod incompatible_row;
mod stalls;

pub(super) use stalls::put_slips_first;
pub use wrong_file::not_a_layer;

macro_rules! rules {
    ($($rule:ident,)*) => {
        $(mod $rule;)*
        pub static RULES: &[&Rule] = &[$(&$rule::RULE),*];
    };
}

rules! {
    // The file is read.
    reserved_variable,
    unknown_profile,
    invalid_manifest,
    bundle_missing,
    not_a_bundle,
    incompatible_version,
    version_conflict,
    not_loaded,
    wrong_file,
    bundle_not_listed,
    wrong_encoding,
    // It parses.
    yaml_syntax,
    not_a_list,
    // The entry matches a row.
    unknown_id,
    name_mismatch,
    not_a_group,
    // It means what it seems to.
    merge_key,
    unknown_key,
    expression_value,
    string_not_boolean,
    // It wins the merge.
    duplicate_id,
    launcher_override,
    overridden,
    // The row runs.
    preset_owned,
    group_disabled,
    row_disabled,
    // Nothing hides it.
    setting_wins,
    settings_import,
    duplicate_package,
    module_not_found,
    expression_error,
    invalid_config,
    duplicate_service,
    duplicate_name,
    isolated_service,
    missing_service,
    preset_leak,
    unknown_state,
    // It changes something, and nothing else.
    same_as_before,
    config_replaced,
}

/// The findings for those faults of the profile and its layers that `describe` has words for.
///
/// Each says what the fault costs, and becomes the verdict of all that DSH leaves unread because of it.
fn faults(cx: &Context, describe: impl Fn(&Fault, Option<&Layer>) -> Option<Diagnosis>) -> Vec<Finding> {
    let composition = cx.composition;
    let in_layers =
        composition.stack.layers.iter().filter_map(|layer| Some((layer.status.fault()?, Some(layer))));
    let others =
        composition.stack.profile.fault.iter().chain(&composition.tree.fault).map(|fault| (fault, None));
    let finding = |(fault, layer): (&Fault, Option<&Layer>)| {
        let mut diagnosis = describe(fault, layer)?;
        match layer.map(|layer| (&layer.status, &layer.label)) {
            _ if !fault.is_certain() => {}
            Some((Status::Skipped(_), name)) => diagnosis.message += &format!("; DSH skips all of `{name}`"),
            _ => {
                (diagnosis.message, diagnosis.severity) =
                    (diagnosis.message + "; DSH does not start", Some(Severity::Error))
            }
        }
        if let Some(bundle) = layer.filter(|layer| layer.listed.is_some() && fault.is_certain()) {
            diagnosis = or_unlist(diagnosis, &bundle.label);
        }
        let listed = layer.and_then(|layer| layer.listed.clone()).filter(|listed| listed.span.end > 0);
        let files = layer.into_iter().flat_map(|layer| &layer.documents).map(super::context::whole);
        let voids = files.chain([listed.clone().unwrap_or(fault.place.clone())]).collect();
        // The line that the user can change is the one that lists the bundle.
        let finding = match listed.filter(|listed| listed.document.path != fault.place.document.path) {
            Some(listed) if fault.place.document.text.is_empty() => diagnosis.at(listed),
            Some(listed) => diagnosis.link("in the bundle", fault.place.clone()).at(listed),
            None => diagnosis.at(fault.place.clone()),
        };
        Some(Finding { voids, ..finding })
    };
    others.chain(in_layers).filter_map(finding).collect()
}

/// Adds the way out of any bundle's fault.
fn or_unlist(diagnosis: Diagnosis, bundle: &str) -> Diagnosis {
    diagnosis.fix(
        Grade::Choice,
        format!("unlist `{bundle}`, and keep its package and settings"),
        unlisting(bundle),
    )
}
