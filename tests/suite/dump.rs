//! `dump` against `dsh --dump-config`.

use crate::common::{Case, Dsh, check_all, same_text};

/// Whether `dump` prints DSH's bytes, with its warnings, and fails when it fails.
pub fn agrees(case: &Case) -> Result<(), String> {
    let (real, ours) = (case.real_dump(), case.cli(&["dump"]));
    if real.code != ours.code {
        return Err(format!(
            "DSH exits {}: {}\nwe exit {}: {}",
            real.code, real.stderr, ours.code, ours.stderr
        ));
    }
    same_text("stdout", &real.stdout, &ours.stdout)?;
    same_text("stderr", real.stderr.trim(), ours.stderr.trim())
}

#[test]
fn stored_cases() {
    check_all(Dsh::MAIN.into_iter().flat_map(Case::all), agrees);
}
