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

/// Rows and services in one drawing of the graph. A stock profile has about 300.
pub const GRAPH_NODES: usize = 2000;

/// Entries that are read in one folder of skills. A large collection has a few hundred.
pub const SKILLS: usize = 10_000;

/// Steps in one scenario.
pub const STEPS: usize = 2_000;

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

/// Brackets inside one another in JavaScript. The parser recurses, and real code stays under 50.
pub const JS_NESTING: usize = 100;

/// Depth of a JavaScript syntax tree, which chains such as `a + b + …` reach without brackets.
pub const JS_TREE_DEPTH: usize = 200;

/// Expressions, statements and calls that the interpreter is inside of at once.
pub const JS_STACK_DEPTH: usize = 160;

/// Depth of a value or a schema that JavaScript builds.
pub const JS_DATA_DEPTH: usize = 32;

/// Parts of one schema.
pub const JS_SCHEMA_SIZE: usize = 5_000;

/// A text that JavaScript builds.
pub const JS_VALUE_BYTES: usize = 1 << 20;

/// Rounds of one loop that are read one by one.
pub const JS_ROUNDS: usize = 256;

/// Interpreter steps for one `!!js` expression. A look at every row of a stock profile takes 4,000.
pub const JS_EXPRESSION_STEPS: usize = 200_000;

/// Steps for a callback that nothing shows to be called when its plugin starts.
pub const JS_CALLBACK_STEPS: usize = 1_000;

/// Steps for one top-level value or statement.
pub const JS_VALUE_STEPS: usize = 50_000;

/// Steps for the start of one plugin.
pub const JS_PLUGIN_STEPS: usize = 500_000;

/// Steps of a plugin's start after which calls that cannot provide a service are cut short, and what each then gets.
pub const JS_THOROUGH_STEPS: usize = 100_000;
pub const JS_HURRIED_STEPS: usize = 200;

/// Steps for one module, with all that it imports.
pub const JS_MODULE_STEPS: usize = 2_000_000;

/// Facts of one kind that are kept for one plugin.
pub const JS_FACTS: usize = 1_000;

/// Files and folders of one plugin that a fix copies. More than that is a project, to be moved by hand.
pub const COPIED_FILES: usize = 64;

/// Places in one log where one of DSH's messages is looked into. A failed start names each row at most a few times.
pub const LOG_MATCHES: usize = 5_000;

/// A Gene's input, and its output. Host calls move any amount of data for one unit of fuel.
pub const GENE_IO_BYTES: usize = 16 << 20;

/// What is kept of one run's logs.
pub const GENE_LOG_BYTES: usize = 64 << 10;

/// A Gene's stack, as its frames are weighed. Engines have about 500 KB.
pub const GENE_STACK_BYTES: i64 = 384 << 10;

/// The most that the limits on one run's time and on a table can be raised to.
pub const GENE_MILLISECONDS: u32 = 600_000;
pub const GENE_TABLE_ELEMENTS: u64 = 1_000_000;

/// Cases in one suite.
pub const GENE_CASES: usize = 10_000;

/// Compiled modules that are kept.
pub const GENE_CACHED_MODULES: usize = 32;

/// Folders that are searched for Genes, in all and inside one another.
pub const GENE_FOLDERS: usize = 5_000;
pub const GENE_DEPTH: usize = 8;
