//! One file a rule. The list is in the order of DSH's stages, so that root causes come first.

mod bundle_missing;
mod bundle_not_listed;
mod config_replaced;
mod duplicate_id;
mod duplicate_name;
mod duplicate_package;
mod duplicate_service;
mod expression_error;
mod expression_outcome;
mod expression_value;
mod failed_in_run;
mod group_disabled;
mod hidden_by_preset;
mod incompatible_row;
mod incompatible_version;
mod invalid_config;
mod invalid_manifest;
mod isolated_service;
mod launcher_override;
mod mcp_transport;
mod merge_key;
mod missing_service;
mod module_not_found;
mod name_mismatch;
mod not_a_bundle;
mod not_a_group;
mod not_a_list;
mod not_loaded;
mod not_published;
mod overridden;
mod preset_leak;
mod preset_owned;
mod reserved_variable;
mod row_disabled;
mod same_as_before;
mod setting_wins;
mod settings_import;
mod skill_dropped;
mod skill_shadowed;
mod skill_unread;
mod stalls;
mod string_not_boolean;
mod unknown_id;
mod unknown_key;
mod unknown_profile;
mod unknown_state;
mod unused_realm;
mod version_conflict;
mod wrong_encoding;
mod wrong_file;
mod yaml_syntax;

pub use skill_dropped::dropped_skill;
pub(super) use stalls::put_slips_first;
pub use wrong_file::not_a_layer;

use super::edit::Edit;
use super::mend::unlisting;
use super::{Context, Diagnosis, Example, Finding, Grade, Rule, Severity, Stage};
use crate::compose::{Fault, Layer, Status};

pub static RULES: &[&Rule] = &[
    // The file is read.
    &reserved_variable::RULE,
    &unknown_profile::RULE,
    &invalid_manifest::RULE,
    &bundle_missing::RULE,
    &not_a_bundle::RULE,
    &incompatible_version::RULE,
    &version_conflict::RULE,
    &not_loaded::RULE,
    &wrong_file::RULE,
    &bundle_not_listed::RULE,
    &not_published::RULE,
    &wrong_encoding::RULE,
    // It parses.
    &yaml_syntax::RULE,
    &not_a_list::RULE,
    // The entry matches a row.
    &unknown_id::RULE,
    &name_mismatch::RULE,
    &not_a_group::RULE,
    // It means what it seems to.
    &merge_key::RULE,
    &unknown_key::RULE,
    &expression_value::RULE,
    &string_not_boolean::RULE,
    // It wins the merge.
    &duplicate_id::RULE,
    &launcher_override::RULE,
    &overridden::RULE,
    // The row runs.
    &preset_owned::RULE,
    &group_disabled::RULE,
    &row_disabled::RULE,
    &duplicate_package::RULE,
    &module_not_found::RULE,
    &expression_error::RULE,
    &invalid_config::RULE,
    &duplicate_service::RULE,
    &duplicate_name::RULE,
    &failed_in_run::RULE,
    &isolated_service::RULE,
    &missing_service::RULE,
    &preset_leak::RULE,
    &unknown_state::RULE,
    // Nothing hides it.
    &setting_wins::RULE,
    &settings_import::RULE,
    // It changes something, and nothing else.
    &same_as_before::RULE,
    &config_replaced::RULE,
    // It reaches the agents.
    &hidden_by_preset::RULE,
    &mcp_transport::RULE,
    &unused_realm::RULE,
    &skill_unread::RULE,
    &skill_dropped::RULE,
    &skill_shadowed::RULE,
];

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
