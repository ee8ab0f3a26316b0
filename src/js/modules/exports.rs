//! The `exports` and `imports` tables of a `package.json`.

use super::Mode;
use crate::yaml::Value;

/// The target that `exports` gives for a subpath such as `.` or `./tools`.
pub fn exported(exports: &Value, subpath: &str, mode: Mode) -> Option<String> {
    match exports.as_map().filter(|table| table.keys().any(|key| key.starts_with('.'))) {
        Some(_) => look_up(exports, subpath, mode),
        None => target(exports, "", mode).filter(|_| subpath == ".")?,
    }
}

/// The target for `key` in a table whose keys may have a `*`.
pub fn look_up(table: &Value, key: &str, mode: Mode) -> Option<String> {
    if let Some(exact) = table.get(key).filter(|_| !key.contains('*')) {
        return target(exact, "", mode)?;
    }
    let matches = table.as_map()?.iter().filter_map(|(pattern, field)| {
        Some(((pattern.find('*')?, pattern.len()), starred(pattern, key)?, &field.node.value))
    });
    let (_, star, value) = matches.rev().max_by_key(|(rank, ..)| *rank)?;
    target(value, star, mode)?
}

/// What the `*` of `pattern` stands for in `key`.
pub fn starred<'a>(pattern: &str, key: &'a str) -> Option<&'a str> {
    let (before, after) = pattern.split_once('*')?;
    key.strip_prefix(before)?.strip_suffix(after).filter(|star| !star.is_empty())
}

/// `None` if no condition applies, and `Some(None)` if the subpath is shut off.
fn target(value: &Value, star: &str, mode: Mode) -> Option<Option<String>> {
    let own = if mode == Mode::Import { "import" } else { "require" };
    match value {
        Value::Text(text) => Some(Some(text.replace('*', star))),
        Value::List(options) => Some(options.iter().find_map(|option| target(&option.value, star, mode)?)),
        Value::Map(conditions) => conditions
            .iter()
            .filter(|(name, _)| [own, "node", "node-addons", "module-sync", "default"].contains(&&***name))
            .find_map(|(_, field)| target(&field.node.value, star, mode)),
        _ => Some(None),
    }
}
