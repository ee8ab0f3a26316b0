//! The releases that the site carries a catalog for, from `releases.txt`.

use super::Version;

/// The default comes first.
pub fn pinned_versions() -> Vec<Version> {
    let first_words = include_str!("../../releases.txt").lines().filter_map(|line| line.split(' ').next());
    first_words.filter_map(|word| word.parse().ok()).collect()
}

pub fn default_version() -> Version {
    pinned_versions().swap_remove(0)
}

/// The pinned release to borrow shipped rows from: the closest that keeps presets and settings the same way.
pub fn nearest_pinned(version: &Version) -> Version {
    let distance = |pinned: &Version| {
        let layout = |version| super::RuleSet::of(version).presets_are_rows;
        let gap = |part: fn(&Version) -> u64| part(pinned).abs_diff(part(version));
        (
            layout(pinned) != layout(version),
            gap(|v| v.major),
            gap(|v| v.minor),
            gap(|v| v.patch),
            pinned != version,
        )
    };
    pinned_versions().into_iter().min_by_key(distance).unwrap_or_else(default_version)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn borrows_within_the_same_family() {
        for (wanted, nearest) in [
            ("0.1.0-rc.6", "0.1.0-rc.8"),
            ("0.1.5-rc.2", "0.1.5-rc.1"),
            ("0.1.6-alpha.2", "0.1.5-rc.1"),
            ("0.1.7-rc.2", "0.2.1-rc.2"),
            ("0.3.0", "0.2.1-rc.2"),
        ] {
            assert_eq!(nearest_pinned(&wanted.parse().unwrap()).to_string(), nearest);
        }
    }
}
