//! Trying a change without making it: the same patch that a fix would write, on a copy of the files.

use serde::{Deserialize, Serialize};

use crate::fix::{Wish, WishError, grant};
use crate::inspect::{Inspection, Session};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WhatIf {
    Switch {
        row: String,
        on: bool,
    },
    /// Switches `row` off, and mounts `module` in its stead.
    Swap {
        row: String,
        module: String,
    },
}

impl WhatIf {
    pub fn row(&self) -> &str {
        let (Self::Switch { row, .. } | Self::Swap { row, .. }) = self;
        row
    }

    pub fn wishes(&self) -> Vec<Wish> {
        let switch =
            |on: bool| Wish::Set { target: format!("{}.disabled", self.row()), value: (!on).to_string() };
        match self {
            Self::Switch { on, .. } => vec![switch(*on)],
            // No patch can change a row's module, and the old row keeps its id.
            Self::Swap { row, module } => {
                let id = format!("{}-swapped", row.replace(['/', '#'], "-"));
                vec![switch(false), Wish::Insert { id, name: module.clone() }]
            }
        }
    }
}

/// `session` with the what-ifs patched in.
pub fn suppose(session: &Session, what_ifs: &[WhatIf]) -> Result<Session, WishError> {
    let mut supposed = session.clone();
    let fix = grant(session, &what_ifs.iter().flat_map(WhatIf::wishes).collect::<Vec<_>>())?;
    for change in fix.into_iter().flat_map(|fix| fix.changes) {
        supposed.files.write(&change.path, change.after);
    }
    Ok(supposed)
}

/// The modules of the other rows that offer a service which the row at `address` offers.
pub fn replacements(inspection: &Inspection, address: &str) -> Vec<String> {
    let (rows, boot) = (&inspection.composition.rows, &inspection.boot);
    let Some(row) = rows.at(address) else { return Vec::new() };
    let names: Vec<_> = boot.rows[row].offers.iter().map(|&service| &boot.services[service].name).collect();
    let rivals = boot
        .services
        .iter()
        .filter(|service| names.contains(&&service.name))
        .flat_map(|service| &service.offered_by);
    let modules = rivals
        .filter(|&&rival| rows[rival].name != rows[row].name)
        .filter_map(|&rival| rows[rival].name.as_deref());
    modules.map(str::to_owned).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
