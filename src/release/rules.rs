//! Every difference in behaviour between DSH versions, set from the version in this one place.

use serde::{Deserialize, Serialize};

use super::{Version, pinned_versions};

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
    /// `settings.yaml` is imported into a patch file once. Otherwise it is laid over the rows' configs.
    pub imports_settings: bool,
    /// Two rows with one id in one list stop DSH. Otherwise the later one runs.
    pub rejects_duplicate_ids: bool,
    /// A row whose `inject` is a text fails. Otherwise it switches itself off.
    pub rejects_bare_inject: bool,
    pub required: Required,
    /// The services that the launcher provides before any row starts.
    pub launcher_services: &'static [&'static str],
    /// A linked package gets DSH's copy of each package that it declares as a peer.
    pub lends_peers: bool,
    /// The web app takes `--public-url`, `--tls-cert` and `--tls-key`, and headless `--json` and `--session-id`.
    pub has_later_app_options: bool,
    /// A bundle is skipped on a platform that its `dsh.bundle.platforms` leaves out.
    pub reads_bundle_platforms: bool,
    /// A row with a key of the wrong type fails, so `disabled: no` is an error.
    pub checks_row_types: bool,
    /// Replacing a group's `config` makes the new rows patchable, and the old ones not.
    pub reindexes_groups: bool,
    /// A bundle's row loads the package that the bundle depends on, and not a copy in the profile.
    pub prefers_bundle_packages: bool,
    /// The `hmr` row reloads, and handles each row alone. Otherwise the launcher does, all or nothing.
    pub reloads_by_row: bool,
    /// A reload applies a change to `volatile` fields without restarting the row.
    pub updates_in_place: bool,
    /// A reload replaces local plugin code that was saved since it was loaded.
    pub replaces_code: bool,
    /// A creation is rejected if its owner or its factory unloads while the agent is announced.
    pub awaits_announcement: bool,
    pub basis: Basis,
}

/// The rows that stop DSH if they are enabled and do not start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Required {
    All,
    Ids(&'static [&'static str]),
}

/// In the order that releases added them.
const REQUIRED_IDS: [&str; 10] = [
    "agent-loop",
    "webserver",
    "modules",
    "connection",
    "headless-runner",
    "acp",
    "sdk-jsonrpc-server",
    "web-runtime",
    "tool-executor-native",
    "tool-executor-ptc",
];

/// In the order that releases added them.
const LAUNCHER_SERVICES: [&str; 8] = [
    "loader",
    "dshHomePath",
    "launchEnvironment",
    "cmdlineArgs",
    "appExit",
    "appReady",
    "profileContext",
    "pluginPackages",
];

/// The newest release whose behaviour is known from more than its upgrade guides.
pub const NEWEST_KNOWN: &str = "0.2.1-rc.2";

/// What the rules of a release rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// The tests run this very release.
    Run,
    /// Its code, or that of the releases on either side. It is not checked against a run.
    Read,
    /// It is newer than [`NEWEST_KNOWN`].
    Unverified,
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
        let after = |last: &str| Version::parse(last).is_ok_and(|last| *version > last);
        let (best_effort, declarative) = (since("0.1.6-0"), since("0.1.7-0"));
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
            imports_settings: declarative,
            rejects_duplicate_ids: !best_effort,
            rejects_bare_inject: !best_effort,
            required: match (best_effort, since("0.2.1-0"), after(NEWEST_KNOWN)) {
                (false, ..) => Required::All,
                (_, false, _) => Required::Ids(&REQUIRED_IDS[..7]),
                (.., false) => Required::Ids(&REQUIRED_IDS[..8]),
                _ => Required::Ids(&REQUIRED_IDS),
            },
            launcher_services: match (since("0.1.2-0"), best_effort) {
                (false, _) => &LAUNCHER_SERVICES[..5],
                (true, false) => &LAUNCHER_SERVICES[..6],
                (true, true) => &LAUNCHER_SERVICES,
            },
            lends_peers: declarative,
            has_later_app_options: best_effort,
            reads_bundle_platforms: since("0.2.2-rc.1"),
            checks_row_types: after("0.2.2-rc.2"),
            reindexes_groups: after("0.2.2-rc.2"),
            prefers_bundle_packages: after("0.2.3-alpha.2"),
            reloads_by_row: best_effort,
            updates_in_place: declarative,
            replaces_code: since("0.2.1-0"),
            awaits_announcement: best_effort,
            basis: match (pinned_versions().contains(version), after(NEWEST_KNOWN)) {
                (true, _) => Basis::Run,
                (false, false) => Basis::Read,
                (false, true) => Basis::Unverified,
            },
        }
    }

    /// One release of each of the other families: strict, best-effort and declarative.
    pub fn other_families(version: &Version) -> impl Iterator<Item = Version> {
        let family = |version: &Version| {
            let rules = Self::of(version);
            (rules.rejects_duplicate_ids, rules.skips_broken_bundles)
        };
        let all = ["0.1.5-rc.1", "0.1.6-alpha.2", NEWEST_KNOWN].into_iter().filter_map(|it| it.parse().ok());
        all.filter(move |other| family(other) != family(version))
    }

    /// These rules, bent as far as the rows that `shipper` ships need to make sense.
    pub(super) fn fitted_to(self, shipper: Self) -> Self {
        let fuller = std::cmp::max_by_key(self.launcher_services, shipper.launcher_services, |all| all.len());
        Self { presets_are_rows: shipper.presets_are_rows, launcher_services: fuller, ..self }
    }

    /// Whether a row with this id is one that DSH is of no use without, in any release.
    pub fn is_essential(id: &str) -> bool {
        REQUIRED_IDS.contains(&id)
    }

    /// Whether DSH stops if a row with this id is enabled and does not start.
    pub fn requires(&self, id: Option<&str>) -> bool {
        match self.required {
            Required::All => true,
            Required::Ids(ids) => id.is_some_and(|id| ids.contains(&id)),
        }
    }
}
