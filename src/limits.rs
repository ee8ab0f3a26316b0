//! Every bound on untrusted input. `docs/limits.md` states them for users.

const MIB: u64 = 1 << 20;

/// One file. The largest that we have reason to read is a plugin's bundled code, at a few MiB.
pub const FILE_BYTES: u64 = 16 * MIB;

/// What is kept in memory of a tar archive, which cannot be read on demand.
pub const TAR_KEPT_BYTES: u64 = 512 * MIB;

/// Entries in one archive. A home with its sessions and packages has a few hundred thousand.
pub const ARCHIVE_ENTRIES: usize = 2_000_000;

/// DSH's runtime executable, inflated from its wheel. It is about 300 MiB.
pub const RUNTIME_BYTES: u64 = 768 * MIB;

/// Links followed for one path: Linux's own bound, which also ends a loop.
pub const LINK_HOPS: usize = 40;

/// YAML nesting as written. This is DSH's own bound.
pub const YAML_DEPTH: usize = 100;

/// Nesting once aliases are expanded and rows are inserted into groups. It keeps recursion off the stack's end.
pub const EXPANDED_DEPTH: usize = 200;

/// Size of a YAML file or of the merged tree once aliases are expanded, counted in bytes of text
/// plus [`NODE_BYTES`] for each value. A stock profile comes to 0.1 MiB.
pub const EXPANDED_BYTES: usize = 64 << 20;

/// What one value counts toward [`EXPANDED_BYTES`], besides its text.
pub const NODE_BYTES: usize = 32;

/// Operations in one name or condition that is left for a config to settle. Real ones have a few dozen.
pub const JS_TERM_SIZE: usize = 160;

/// Alternatives kept apart for one JavaScript value. Each operation on it is done once for each.
pub const JS_CHOICES: usize = 8;

/// A regular expression's length times its text's, which bounds the time of a match.
pub const REGEX_WORK: usize = 1 << 24;

/// Values checked in one config. Unions inside unions can make it grow faster than the config.
pub const VALIDATION_STEPS: usize = 1_000_000;

/// Edits tried in the search for one plan. Each costs an inspection or two, and a real home needs a handful.
pub const FIX_TRIALS: usize = 200;

/// Files that `cordis:include` rows mount, in all.
pub const INCLUDES: usize = 1000;

/// How deep among rows an include is still read. It also ends a file that includes itself.
pub const INCLUDE_DEPTH: usize = 16;

/// Simulated starts of one launch. Each after the first follows a race or a lost service that the last one found.
pub const BOOT_PASSES: usize = 8;

/// Plugins with unread code that are considered as providers of one missing service.
pub const OPEN_PLUGINS: usize = 64;

/// Unstated variables of which every combination is tried: set, empty and unset. More are tried all alike.
pub const SUPPOSED_VARIABLES: usize = 2;

/// Stalls for which the other findings are searched for the slip behind them.
pub const TRACED_SLIPS: usize = 100;
