//! The harness: a [`Case`] is a home and a launch, which both the real DSH and our tool can be run on.

mod case;
mod checkout;
mod dsh;
mod oracle;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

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

/// [`check_all`] for checks that mostly wait for DSH, a few at a time.
#[track_caller]
pub fn check_together<T: Display + Sync>(items: &[T], check: impl Fn(&T) -> Result<(), String> + Sync) {
    let (next, results) = (AtomicUsize::new(0), Vec::from_iter(items.iter().map(|_| OnceLock::new())));
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                while let at = next.fetch_add(1, Ordering::Relaxed)
                    && at < items.len()
                {
                    results[at].get_or_init(|| check(&items[at]));
                }
            });
        }
    });
    let done = std::cell::Cell::new(0);
    check_all(items, |_| results[done.replace(done.get() + 1)].get().unwrap().clone());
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
