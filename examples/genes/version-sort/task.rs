//! Versions such as `0.2.1-rc.2`, oldest first.

use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize)]
pub struct Versions {
    pub versions: Vec<String>,
}

/// Sorts as its version does: by the numbers, with a release after its previews, and those by their tags.
pub type Key<Tag> = (Vec<u64>, bool, Vec<Tag>);

pub fn key<Tag>(version: &str, tag: fn(&str) -> Tag) -> Key<Tag> {
    let (numbers, tags) = version.split_once('-').unwrap_or((version, ""));
    let numbers = numbers.split('.').map(|it| it.parse().unwrap_or_default()).collect();
    (numbers, tags.is_empty(), tags.split('.').map(tag).collect())
}
