//! Completion and hover for patch files, from the rows and their plugins' schemas.

mod complete;
mod hover;
mod site;

pub use complete::{Completion, Completions, complete};
pub use hover::{Hover, hover};

use serde::{Deserialize, Serialize};

/// A place in a file's text as an editor shows it (see [`editor_text`](crate::yaml::editor_text)).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cursor {
    /// The file's name in reports.
    pub file: String,
    /// In UTF-16 units, as a browser counts.
    pub offset: usize,
}

/// The keys of a row, each with its type and meaning.
const ROW_KEYS: [(&str, &str, &str); 9] = [
    ("id", "string", "Names the row. In an entry it picks the row to change, or the group to insert into."),
    ("name", "string", "The row's module. In an entry it only asserts that module, and cannot change it."),
    ("config", "mapping", "The plugin's settings. An entry replaces them whole."),
    ("disabled", "boolean | !!js", "Switches the row off. Any text counts as true, `no` too."),
    ("insert", "row[]", "Appends new rows, at the top level or to the group that `id` names."),
    ("inject", "string[]", "Further services that the row waits for."),
    ("group", "boolean", "Lets patches reach the rows in `config`."),
    (
        "isolate",
        "{ [service]: true | string }",
        "Gives the row and those within it their own instance of a service.",
    ),
    ("intercept", "{ [service]: mapping }", "Options for a service, when it is called from within this row."),
];
