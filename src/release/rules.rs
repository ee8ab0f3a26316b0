//! Every difference in behaviour between DSH versions, set from the version in this one place.

use super::Version;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RuleSet {
    /// A bundle that is missing or broken is skipped with a warning. Otherwise it stops DSH.
    pub skips_broken_bundles: bool,
    /// `dsh.bundle.patch` may be a list of files.
    pub allows_patch_lists: bool,
    pub version_check: VersionCheck,
    pub anchoring: Anchoring,
    /// The profile's `dsh.profile.patchReload` is read, and a wrong value stops DSH.
    pub reads_patch_reload: bool,
    /// The launcher replaces `roots` in the config of the `agent-presets` row.
    pub overlays_preset_roots: bool,
    /// Presets are rows of the tree. Otherwise they are folders.
    pub presets_are_rows: bool,
    /// Two rows with one id in one list stop DSH. Otherwise the later one runs.
    pub rejects_duplicate_ids: bool,
}

/// What a package's manifest is checked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VersionCheck {
    None,
    Peers,
    /// `engines.dsh` if it is there, else the peers.
    EnginesOrPeers,
}

/// Which module names of inserted rows become `file:` URLs, relative to their patch file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchoring {
    None,
    Relative,
    RelativeAndAbsolute,
}

impl RuleSet {
    pub fn of(version: &Version) -> Self {
        let since = |first: &str| Version::parse(first).is_ok_and(|first| *version >= first);
        let declarative = since("0.1.7-0");
        Self {
            skips_broken_bundles: declarative,
            allows_patch_lists: declarative,
            version_check: match (declarative, since("0.2.1-alpha.4")) {
                (false, _) => VersionCheck::None,
                (true, false) => VersionCheck::Peers,
                (true, true) => VersionCheck::EnginesOrPeers,
            },
            anchoring: match (since("0.1.2-0"), since("0.1.3-0")) {
                (false, _) => Anchoring::None,
                (true, false) => Anchoring::Relative,
                (true, true) => Anchoring::RelativeAndAbsolute,
            },
            reads_patch_reload: since("0.1.2-0") && !since("0.1.6-0"),
            overlays_preset_roots: !since("0.1.2-0"),
            presets_are_rows: declarative,
            rejects_duplicate_ids: !since("0.1.6-0"),
        }
    }
}
