//! Which instance of a service the plugins around an agent get. That is decided by realms, not by scopes.

use super::{Cell, Sees, Viewer};
use crate::boot::{Realm, Service};
use crate::compose::RowId;
use crate::scope::Tier;

impl Viewer<'_> {
    pub(super) fn service(&self, name: &str) -> Cell {
        let provided = self.cx.boot.services.iter().filter(|service| *service.name == *name);
        let provided: Vec<_> = provided.filter_map(|it| Some((it, it.row()?))).collect();
        let is_own =
            |row: RowId| self.mount.is_some_and(|mount| self.cx.rows()[row].preset == Some(mount.row));
        let shared = provided.iter().find(|(service, _)| service.realm == Realm::Root);
        let (layer, (service, row), why) = match (provided.iter().find(|(_, row)| is_own(*row)), shared) {
            (Some(own @ (service, row)), _) => {
                let others = if shared.is_some() { " All other rows keep the host's." } else { "" };
                let why = format!(
                    "{} provides it to {} alone.{others} Agents of one generation share it",
                    self.who(*row),
                    self.realm(service)
                );
                (Tier::Preset, *own, why)
            }
            (_, Some(host @ (_, row))) => (
                Tier::Host,
                *host,
                format!("{} provides it, and all agents share that one instance", self.who(*row)),
            ),
            _ => {
                let Some((service, row)) = provided.first() else {
                    return Cell::new(Sees::No, "no row provides it");
                };
                let why = format!("{} provides it to {} alone", self.who(*row), self.realm(service));
                return Cell::new(Sees::No, why).link("the row", &self.place(*row));
            }
        };
        let cell = match service.presence.doubt() {
            Some(doubt) => Cell::new(Sees::Unknown, format!("{why}, but {}", doubt.reason)),
            None => Cell::new(Sees::Yes, why),
        };
        Cell { layer: Some(layer), ..cell }.link("the row", &self.place(row))
    }

    fn realm(&self, service: &Service) -> String {
        match &service.realm {
            Realm::Private(row) => format!("the rows in `{}`", self.cx.rows()[*row].label()),
            Realm::Shared(label) => format!("the rows in the realm `{label}`"),
            Realm::Root | Realm::Void => "its own rows".into(),
        }
    }
}
