//! The harness: a [`Case`] is a home and a launch, which both the real DSH and our tool can be run on.

mod case;
mod checkout;
mod dsh;
mod oracle;

use std::fmt::Display;
use std::path::{Path, PathBuf};

pub use case::{Case, Edit, Story};
pub use checkout::{Checkout, Output};
pub use dsh::Dsh;
pub use oracle::{Boot, BootRow, Preset};

/// A path in the repository.
pub fn in_repository(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// `quick`, or `full` when `DSH_WHATIF_FULL` is set.
pub fn sweep<T>(quick: T, full: T) -> T {
    if std::env::var_os("DSH_WHATIF_FULL").is_some() { full } else { quick }
}

/// Checks every item, then fails with what went wrong.
#[track_caller]
pub fn check_all<T: Display>(items: impl IntoIterator<Item = T>, check: impl Fn(&T) -> Result<(), String>) {
    let results: Vec<_> =
        items.into_iter().map(|item| check(&item).map_err(|why| format!("{item}: {why}"))).collect();
    let failures: Vec<_> = results.iter().filter_map(|result| result.clone().err()).collect();
    assert!(!results.is_empty(), "there was nothing to check");
    assert!(
        failures.is_empty(),
        "{}\n\n{} of {} failed",
        failures[..failures.len().min(60)].join("\n\n"),
        failures.len(),
        results.len()
    );
}

pub fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise()) }
}

/// An error with the diff, unless our text is DSH's.
pub fn same_text(what: &str, real: &str, ours: &str) -> Result<(), String> {
    if real == ours {
        return Ok(());
    }
    let diff = similar::TextDiff::from_lines(real, ours).unified_diff().header("DSH", "ours").to_string();
    Err(format!("{what} differs\n{}", diff.lines().take(40).collect::<Vec<_>>().join("\n")))
}
