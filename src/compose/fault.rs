//! Why a profile, a bundle or a patch file could not be used, and the error that DSH prints for it.

use super::compatibility::Incompatibility;
use super::{Launch, Place};
use crate::yaml::{self, Problem, Value};

#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: Cause,
    /// The file at fault, which need not exist.
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Cause {
    InvalidProfileName,
    NoSuchProfile,
    /// A manifest is not JSON, for this reason.
    NotJson(String),
    NotAnObject,
    BundlesNotAList,
    InvalidPatchReload,

    BundleMissing(String),
    /// The package's manifest has no `dsh.bundle`.
    NotABundle(String),
    /// Its `dsh.bundle.patch` has the wrong type. Releases that do not check it pass this value on to Node.
    InvalidPatchField(Option<Value>),
    Incompatible(Incompatibility),
    /// Its `dsh.bundle.platforms` leaves this platform out.
    OtherPlatform(String),
    /// The requirements in its manifest are malformed, in DSH's words.
    InvalidRequirements(String),

    FileMissing,
    /// A folder stands where the file should be.
    IsAFolder,
    Syntax(yaml::Error),
    NotAList,
    /// The entry at this position, from 1, is not a mapping.
    EntryNotAMapping(usize),
    InsertNotAList,
    NullRow,
    /// A row came to contain itself, through aliases.
    Cycle,

    /// It may well be fine, but it was not loaded.
    NotLoaded,
    /// It was not read, for this reason.
    Refused(String),
}

impl Fault {
    /// Whether DSH fails here too. Otherwise only we did, and what DSH does is unknown.
    pub fn is_certain(&self) -> bool {
        match &self.cause {
            Cause::NotLoaded | Cause::Refused(_) => false,
            Cause::Syntax(error) => error.problem != Problem::Limit,
            _ => true,
        }
    }

    /// The error, if its words differ when DSH trips over the fault in the merge and not while reading the file.
    pub(super) fn as_merge_prints(&self) -> Option<&'static str> {
        match self.cause {
            Cause::InsertNotAList => {
                Some("TypeError: Spread syntax requires ...iterable[Symbol.iterator] to be a function")
            }
            Cause::NullRow => Some("TypeError: Cannot read properties of null (reading 'id')"),
            _ => None,
        }
    }

    /// The error as DSH prints it, without Node's stack trace.
    pub fn as_dsh_prints(&self, launch: &Launch) -> String {
        let document = &self.place.document;
        let file = launch.platform.display(&document.path);
        let kind = if document.path == launch.in_home("cordis.patch.yml") { "patches" } else { "overlay" };
        let quoted = |text: &str| Value::from(text).to_json();
        let profile = &launch.profile;
        let words = match &self.cause {
            Cause::InvalidProfileName => format!("dsh: invalid profile name {}", quoted(profile)),
            Cause::NoSuchProfile => format!(
                "dsh: profile {} does not exist; create it with 'dsh plugin --profile {profile} add <package>'",
                quoted(profile)
            ),
            Cause::NotJson(reason) => return format!("SyntaxError: {}", json_error(&document.text, reason)),
            Cause::NotAnObject => format!("dsh: profile manifest {file} must hold a JSON object"),
            Cause::BundlesNotAList => return "TypeError: dsh.profile.bundles is not a list".into(),
            Cause::InvalidPatchReload => {
                format!(
                    "dsh: profile manifest {file} dsh.profile.patchReload must be \"live\" or \"startup\""
                )
            }
            Cause::BundleMissing(name) => format!(
                "dsh: cannot resolve profile bundle {} from the dsh installation or {}; \
                 run 'dsh plugin --profile {profile} install' if its dependency is not installed",
                quoted(name),
                launch.platform.display(&launch.profile_folder()),
            ),
            Cause::NotABundle(name) => {
                format!("dsh: profile bundle {} declares no dsh.bundle in its package.json", quoted(name))
            }
            Cause::InvalidPatchField(Some(value)) => return not_a_path(value),
            Cause::InvalidPatchField(None) => {
                "dsh.bundle.patch must be a file path or a list of file paths".into()
            }
            Cause::Incompatible(incompatibility) => incompatibility.as_dsh_prints(),
            Cause::OtherPlatform(name) => {
                format!("dsh: profile bundle {} does not support {}", quoted(name), launch.platform.name())
            }
            Cause::InvalidRequirements(words) => words.clone(),
            Cause::FileMissing => {
                format!(
                    "dsh: failed to read {kind} {file}: Error: ENOENT: no such file or directory, open '{file}'"
                )
            }
            Cause::IsAFolder => {
                format!(
                    "dsh: failed to read {kind} {file}: Error: EISDIR: illegal operation on a directory, read"
                )
            }
            Cause::Syntax(error) => {
                format!("dsh: failed to parse {kind} {file}: {}", error.as_dsh_prints(&document.text))
            }
            Cause::NotAList => {
                format!("dsh: {kind} {file} must be a top-level YAML array of loader patch entries")
            }
            Cause::EntryNotAMapping(position) => {
                format!("dsh: {kind} entry {position} in {file} must be a mapping (a loader patch entry)")
            }
            Cause::InsertNotAList => return "TypeError: patch.insert?.forEach is not a function".into(),
            Cause::NullRow => return "TypeError: Cannot read properties of null (reading 'name')".into(),
            Cause::Cycle => return "RangeError: Maximum call stack size exceeded".into(),
            Cause::NotLoaded => format!("{file} was not loaded"),
            Cause::Refused(reason) => format!("{file} was not read: {reason}"),
        };
        format!("Error: {words}")
    }
}

fn not_a_path(value: &Value) -> String {
    let received = match value {
        Value::List(_) => "an instance of Array".into(),
        Value::Map(_) => "an instance of Object".into(),
        Value::Bool(flag) => format!("type boolean ({flag})"),
        Value::Number(_) => format!("type number ({})", value.to_js_string()),
        Value::Null | Value::Text(_) => value.to_js_string(),
    };
    format!(
        "TypeError [ERR_INVALID_ARG_TYPE]: The \"path\" argument must be of type string. Received {received}"
    )
}

/// Node's wording for a BOM, which users search for. Other errors keep our reader's wording.
fn json_error(text: &str, reason: &str) -> String {
    if !text.starts_with('\u{feff}') {
        return reason.to_owned();
    }
    let (shown, dots) = if text.chars().nth(20).is_some() { (10, "...") } else { (20, "") };
    let start: String = text.chars().take(shown).collect();
    format!("Unexpected token '\u{feff}', \"{start}\"{dots} is not valid JSON")
}
