//! One DSH release as data: its rules, and what it ships.

mod catalog;
mod executable;
mod install;
mod pinned;
mod range;
mod rules;

pub use catalog::{Catalog, ShippedBundle, ShippedFile};
pub use executable::ROOT as PACKED_ROOT;
pub use install::{Install, InstallError};
pub use pinned::{default_version, nearest_pinned, pinned_versions};
pub use range::{have_common_version, satisfies};
pub use rules::{Anchoring, Basis, NEWEST_KNOWN, Required, RuleSet, VersionCheck};
pub use semver::Version;

use std::rc::Rc;

/// The DSH that a verdict is for.
#[derive(Clone)]
pub struct Release {
    pub version: Version,
    pub rules: RuleSet,
    pub catalog: Rc<Catalog>,
    /// Whether nobody stated the version, so that reports also say where another would answer differently.
    pub is_guess: bool,
}

impl Release {
    /// The release that `catalog` was read from.
    pub fn of(catalog: Rc<Catalog>) -> Self {
        Self::borrowing(catalog.version.clone(), catalog)
    }

    /// The rules of `version`, with what another release ships.
    pub fn borrowing(version: Version, catalog: Rc<Catalog>) -> Self {
        let rules = RuleSet::of(&version).fitted_to(RuleSet::of(&catalog.version));
        Self { rules, version, catalog, is_guess: false }
    }

    /// Whether the shipped rows are another release's, so that what rests on them may not hold.
    pub fn is_borrowed(&self) -> bool {
        self.version != self.catalog.version
    }
}
