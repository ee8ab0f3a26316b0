//! What is known of one row's plugin, each fact with the place that it was read from.

use serde::{Deserialize, Serialize};

use super::{Inspection, Location, RowReport};
use crate::boot::{Presence, ServiceId};
use crate::compose::RowId;
use crate::js::{self, Exported, Term};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PluginDetail {
    pub row: RowReport,
    pub wave: Option<u32>,
    /// The services that hold it back, those that only a part of it waits for, and those that it provides.
    pub needs: Vec<ServiceFact>,
    pub uses: Vec<ServiceFact>,
    pub offers: Vec<ServiceFact>,
    /// Its tools, routes and the like.
    pub registers: Vec<(String, Option<Location>)>,
    /// Why its code does not tell all that it needs and provides.
    pub gaps: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ServiceFact {
    pub name: String,
    /// `None` if that is unknown.
    pub is_present: Option<bool>,
    pub place: Option<Location>,
}

impl Inspection<'_> {
    pub fn plugin_detail(&self, row: RowId) -> PluginDetail {
        let own = &self.boot.rows[row];
        let export = own.module.as_ref().map(|module| &module.export);
        let plugin = if let Some(Exported::Plugin(plugin)) = export { Some(plugin) } else { None };
        let located = |place: &js::Place| {
            (!place.file.is_empty())
                .then(|| Location { file: self.session.launch.name_of(&place.file), line: place.line })
        };
        let fact = |id: ServiceId, place: Option<&js::Place>| {
            let service = &self.boot.services[id];
            let is_present =
                (!matches!(service.presence, Presence::Maybe(_))).then(|| service.presence == Presence::Up);
            ServiceFact { name: service.name.to_string(), is_present, place: place.and_then(located) }
        };
        let among = |ids: &[ServiceId], facts: Option<&js::Facts<Term>>| {
            let read = |id: ServiceId| {
                facts?.known.iter().find(|it| it.value.literal() == Some(&self.boot.services[id].name))
            };
            ids.iter().map(|&id| fact(id, read(id).map(|it| &it.place))).collect()
        };
        let registers = plugin.iter().flat_map(|plugin| &plugin.effects.registers.known).filter_map(|fact| {
            let words = format!("{} `{}`", fact.value.registry.noun(), fact.value.name.literal()?);
            Some((words, located(&fact.place)))
        });
        let mut gaps: Vec<_> = match export {
            Some(Exported::Unknown(reason)) => vec![reason.clone()],
            _ => plugin
                .iter()
                .flat_map(|it| [&it.inject.more, &it.effects.provides.more])
                .flatten()
                .cloned()
                .collect(),
        };
        gaps.dedup();
        PluginDetail {
            row: self.row_report(row),
            wave: own.wave,
            needs: own.needs.iter().map(|need| fact(need.service, need.place.as_ref())).collect(),
            uses: among(&own.uses, plugin.map(|plugin| &plugin.effects.nested_injects)),
            offers: among(&own.offers, plugin.map(|plugin| &plugin.effects.provides)),
            registers: registers.collect(),
            gaps,
        }
    }
}
