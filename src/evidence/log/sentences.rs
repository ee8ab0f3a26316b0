//! The errors that DSH prints, and what each means. Where two start at one place, the earlier one here counts.

pub struct Sentence {
    /// DSH's words, as [`Pasted::find`](super::text::Pasted::find) takes them.
    pub says: &'static [&'static str],
    /// The rule that it proves, or else those that could be behind it.
    pub rules: &'static [&'static str],
    /// With the holes of `says`, and `{who}` for the row that it is about.
    pub message: &'static str,
    pub help: &'static str,
    /// Whether DSH stops, unless it says that it skips or disables something instead.
    pub is_fatal: bool,
}

const fn stops(
    rules: &'static [&'static str],
    says: &'static [&'static str],
    message: &'static str,
    help: &'static str,
) -> Sentence {
    Sentence { says, rules, message, help, is_fatal: true }
}

const fn warns(
    rules: &'static [&'static str],
    says: &'static [&'static str],
    message: &'static str,
    help: &'static str,
) -> Sentence {
    Sentence { is_fatal: false, ..stops(rules, says, message, help) }
}

pub static SENTENCES: &[Sentence] = &[
    stops(
        &["wrong-encoding"],
        &["failed to parse {file…}: YAMLException: null byte is not allowed"],
        "`{file}` is saved as UTF-16, which DSH cannot read",
        "save the file as UTF-8",
    ),
    stops(
        &["yaml-syntax"],
        &[
            "failed to parse {file…}: YAMLException: end of the stream or a document separator is expected ({line}:",
        ],
        "the list in `{file}` has ended before line {line}",
        "delete the `[]` above that line, or move the entry inside the brackets",
    ),
    stops(
        &["yaml-syntax"],
        &[
            "failed to parse {file…}: YAMLException: {reason…} ({line}:{column})",
            "failed to parse {file…}: YAMLException: {reason…}",
        ],
        "`{file}` is not valid YAML: {reason}",
        "mend the line that it names; quote a name that starts with `@`, and indent with spaces",
    ),
    stops(
        &["not-a-list"],
        &["overlay {file…} must be a top-level YAML array", "patches {file…} must be a top-level YAML array"],
        "`{file}` is not a list of entries",
        "write `[]` in a file that is empty or has only comments, and start each entry with `- `",
    ),
    stops(
        &["not-a-list"],
        &[
            "overlay entry {entry} in {file…} must be a mapping",
            "patches entry {entry} in {file…} must be a mapping",
        ],
        "entry {entry} of `{file}` is not a mapping",
        "delete a `-` that stands alone, or give the entry an `id` or an `insert`",
    ),
    stops(
        &["not-a-list"],
        &["insert?.forEach is not a function"],
        "an `insert` in one of the patch files is not a list",
        "put `- ` before each row under `insert`",
    ),
    stops(
        &["bundle-missing"],
        &["failed to read overlay {folder…}node_modules{rest…}: Error: ENOENT"],
        "a bundle's package lacks its patch file, `{folder}node_modules{rest}`",
        "update the bundle, or delete it from `dsh.profile.bundles` in the profile's `package.json`",
    ),
    stops(
        &["wrong-file", "bundle-missing"],
        &["failed to read overlay {file…}: Error: ENOENT"],
        "the patch file `{file}` does not exist",
        "correct the path after `--patch`, or the one in the bundle's `package.json`",
    ),
    stops(
        &["unknown-profile"],
        &["profile \"{profile}\" does not exist"],
        "there is no profile `{profile}`",
        "check its spelling against the folders in `profiles`, and that `DSH_HOME` is the home that you mean",
    ),
    stops(
        &["unknown-profile"],
        &["invalid profile name \"{profile…}\""],
        "`{profile}` is no name for a profile",
        "give the name of a folder in `profiles`, not a path",
    ),
    stops(
        &["invalid-manifest"],
        &[
            "profile manifest {file…} must hold a JSON object",
            "profile manifest {file…} dsh.profile.patchReload must",
        ],
        "`{file}` is not a valid manifest",
        "make it a JSON object in which any `patchReload` is `live` or `startup`",
    ),
    stops(
        &["invalid-manifest"],
        &["Unexpected token '\u{feff}'", "Unexpected token '', \"", "Unexpected token '\\ufeff'"],
        "a `package.json` starts with a byte order mark, as PowerShell and old Notepad write it",
        "save the profile's `package.json` as UTF-8 without BOM",
    ),
    warns(
        &["invalid-manifest", "failed-in-run"],
        &["is not valid JSON", "in JSON at position", "Unexpected end of JSON input"],
        "some text that {who} reads is not valid JSON",
        "look for a comment or a last comma in the profile's `package.json`",
    ),
    stops(
        &["reserved-variable"],
        &["sets \"{name}\", which only the launching environment may set"],
        "a `.env` file sets `{name}`, which DSH reserves",
        "delete that line from the `.env` in the DSH home or the working directory, and export the variable instead",
    ),
    stops(
        &["bundle-missing"],
        &["cannot resolve profile bundle \"{bundle}\""],
        "the profile lists the bundle `{bundle}`, which is not installed",
        "install it from DSH's plugin page, or delete it from `dsh.profile.bundles` in the profile's `package.json`",
    ),
    stops(
        &["not-a-bundle"],
        &["profile bundle \"{bundle}\" declares no dsh.bundle"],
        "the profile lists `{bundle}`, which is a plain package and no bundle",
        "delete it from `dsh.profile.bundles` in the profile's `package.json`, and insert a row that names it",
    ),
    warns(
        &["not-a-bundle"],
        &["dsh.bundle.patch must be a file path"],
        "the manifest of {who} names no patch file",
        "update the bundle, or delete it from `dsh.profile.bundles` in the profile's `package.json`",
    ),
    warns(
        &["incompatible-version"],
        &["Plugin {package} is incompatible with dsh {dsh}:"],
        "`{package}` is not made for DSH {dsh}, which leaves it out",
        "update it, or accept the risk with an exemption in DSH's plugin page",
    ),
    warns(
        &["module-not-found"],
        &["dsh requirements cannot be validated"],
        "DSH cannot tell which package {who} is, and disables it",
        "give the row a `name` or, to change an existing row, patch it without `insert`",
    ),
    warns(
        &["unknown-id"],
        &["patch: entry \"{id}\" not found", "patch insert: entry \"{id}\" not found"],
        "a patch is for `{id}`, and no earlier layer has a row with that id",
        "correct the id or, for a new row, put it under `insert`",
    ),
    warns(
        &["unknown-id"],
        &["id is required for non-insert patches"],
        "a patch has neither an `id` nor an `insert`",
        "give it the `id` of the row to change; DSH has no other operations",
    ),
    warns(
        &["not-a-group"],
        &["patch insert: entry \"{id}\" is not a group"],
        "a patch inserts rows into `{id}`, which is no group",
        "delete the `id` beside `insert`",
    ),
    warns(
        &["name-mismatch"],
        &["patch: name mismatch for \"{id}\""],
        "a patch for `{id}` names another module than the row has, and is skipped",
        "delete the `name` or, to swap the module, disable the row and insert another",
    ),
    stops(
        &["duplicate-id"],
        &["duplicate loader entry id: {id}"],
        "two rows have the id `{id}`",
        "delete your own `insert` if a bundle or DSH already adds that row, or give one of them another id",
    ),
    warns(
        &["module-not-found"],
        &["Cannot find package '{package}' imported from {importer…}", "Cannot find package '{package}'"],
        "{who} cannot be imported: the package `{package}` is not found",
        "install `{package}` in the profile, correct the row's `name`, or disable the row",
    ),
    warns(
        &["module-not-found"],
        &["Cannot find module '{missing…}'"],
        "{who} cannot be imported: `{missing}` does not exist",
        "correct the path, which starts at the patch file's folder, or build or reinstall the plugin",
    ),
    warns(
        &["module-not-found", "duplicate-package"],
        &["requested module '{package…}' does not provide an export named '{name}'"],
        "{who} imports `{name}`, which this version of `{package}` does not have",
        "update the plugin, or disable the row",
    ),
    warns(
        &["config-replaced", "invalid-config", "unknown-key", "merge-key", "expression-value"],
        &["invalid config: - $.{key} missing required value"],
        "the `config` of {who} lacks `{key}`",
        "add `{key}`: a patch replaces the whole `config`, so it has to repeat the keys that it keeps",
    ),
    warns(
        &["invalid-config"],
        // What follows "but got" is the user's value, secrets included.
        &["invalid config: - $.{key} expected {problem…} but got"],
        "`config.{key}` of {who} must be of the type {problem}",
        "correct the value: nothing is converted, so `'5'` is no number and `no` is no boolean",
    ),
    warns(
        &["invalid-config"],
        &["invalid config: -"],
        "{who} refuses its `config`",
        "check the row's keys and their types; a variable that is not set gives `undefined`",
    ),
    warns(
        &["duplicate-service"],
        &["service \"{service}\" has been registered at <{first…}>"],
        "{who} provides the service `{service}`, which `{first}` has already provided",
        "disable one of the two rows; a bundle and an `insert` of yours may both mount one plugin",
    ),
    warns(
        &["duplicate-name"],
        &[
            "duplicate prefix route \"{name}\"",
            "duplicate exact route \"{name}\"",
            "duplicate upgrade route \"{name}\"",
            "\"{name}\" is already registered",
            "serverName \"{name}\" is already in use",
        ],
        "{who} registers `{name}`, which another row has already registered",
        "disable one of the two rows; a bundle and an `insert` of yours may both mount one plugin",
    ),
    warns(
        &["expression-error"],
        &["disabled expression failed: {error…}"],
        "the `!!js` under `disabled` of {who} throws: {error}",
        "mend the expression; a variable that is not set is `undefined`",
    ),
    warns(
        &["expression-error", "failed-in-run"],
        &["cannot get property \"{service}\" without inject"],
        "{who} reads the service `{service}` without injecting it",
        "add `inject: [{service}]` to the row",
    ),
    warns(
        &["failed-in-run"],
        &["EADDRINUSE: address already in use {address}"],
        "another program is listening on `{address}`",
        "end the DSH that is already running, or choose another port",
    ),
    warns(
        &["duplicate-package", "failed-in-run"],
        &["Cannot read properties of undefined (reading 'prepare')"],
        "tool calls fail, as they do when a plugin brings a second copy of `@deepseek-ai/dsh-tools`",
        "look for that package in the profile's `node_modules`, and remove the plugin that depends on it",
    ),
    stops(
        &["missing-service", "row-disabled"],
        &["no agent factory registered"],
        "no agent loop runs: `agent-loop` is disabled, or waits for a service",
        "look for a row that you disabled, such as `tools`, `llm` or `system-prompt`",
    ),
];
