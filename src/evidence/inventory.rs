//! The answer of a running DSH to `pluginInventory/list`.

use serde_json::Value as Json;

use super::Comparison;
use super::states::{self, AHEAD};
use crate::boot::{Seen, Sighting, locate};
use crate::compose::{Nesting, Row, RowId};
use crate::inspect::{Inspection, RowState};

pub struct Inventory {
    pub sightings: Vec<Sighting>,
    /// The rows that were starting or stopping at that moment.
    in_flux: Vec<String>,
}

impl Inventory {
    pub fn read(json: &Json) -> Option<Self> {
        let entries =
            json["entries"].as_array().filter(|all| all.iter().any(|it| it["entryId"].is_string()))?;
        // An entry without the prefix is the root, or was made by a plugin and is in no file.
        let host = entries
            .iter()
            .filter_map(|it| Some((it["entryId"].as_str()?.strip_prefix("include:")?.replace(':', "/"), it)));
        let presets = json["agentPresets"].as_array().into_iter().flatten().flat_map(|preset| {
            // A preset that is not mounted lists its rows all the same, with no phase.
            let rows =
                preset["rows"].as_array().filter(|rows| rows.iter().any(|row| row["fiberPhase"].is_string()));
            let address = |row: &Json| {
                Some(format!("{}/{}", preset["id"].as_str()?, row["entryId"].as_str()?.rsplit(':').next()?))
            };
            rows.into_iter().flatten().filter_map(move |row| Some((address(row)?, row)))
        });
        let mut inventory = Self { sightings: Vec::new(), in_flux: Vec::new() };
        for (id, entry) in host.chain(presets) {
            let seen = match (entry["enabled"].as_bool(), entry["fiberPhase"].as_str()) {
                (Some(false), _) => Seen::Disabled,
                (_, Some("active")) => Seen::Active,
                (_, Some("pending")) => Seen::Pending(Vec::new()),
                (_, Some("failed")) => {
                    Seen::Threw("the inventory does not say how, and DSH's output does".into())
                }
                (Some(true), None) => Seen::Failed("it could not be imported".into()),
                _ => {
                    inventory.in_flux.push(id);
                    continue;
                }
            };
            inventory.sightings.push(Sighting {
                id: Some(id),
                module: entry["moduleName"].as_str().map(Into::into),
                seen,
            });
        }
        Some(inventory)
    }

    pub fn compare(&self, inspection: &Inspection) -> Vec<Comparison> {
        let rows = &inspection.composition.rows;
        let listed: foldhash::HashSet<_> =
            locate(&self.sightings, &inspection.composition).into_iter().flatten().collect();
        let is_due = |&(id, row): &(RowId, &Row)| {
            row.id.is_some()
                && row.preset.is_none()
                && row.nesting != Nesting::Group
                && inspection.row_state(id) != RowState::Absent
                && !listed.contains(&id)
                && !self.in_flux.contains(&rows.address(id))
        };
        let unlisted = rows.iter().filter(is_due).map(|(id, row)| {
            let place = states::place(inspection, &row.object);
            Comparison::new(&rows.address(id), inspection.row_state(id).word(), "absent")
                .because(format!("{AHEAD}, or it is another release: it has no such row"), Some(place))
        });
        states::compare(&self.sightings, inspection).into_iter().chain(unlisted).collect()
    }
}
