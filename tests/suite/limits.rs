//! Input at and past the bounds of `docs/limits.md`.

use dsh_whatif::limits;

use crate::cli::assert_could_not_look;
use crate::common::{Case, Dsh, check_all};
use crate::dump::agrees;

fn home(patch: impl AsRef<[u8]>) -> Case {
    Case::new(Dsh::V021, "sdk").home_patch(patch)
}

/// `dump` declines, and `check` names the limit and does not guess the outcome.
#[track_caller]
fn assert_refused(case: &Case, limit: &str) {
    assert_could_not_look(&case.cli(&["dump"]), limit);
    let report = case.cli(&["check", "--format", "json"]).json();
    assert_eq!(report["outcome"], "unknown");
    assert!(report["findings"].to_string().contains(limit), "{:#}", report["findings"]);
}

#[test]
fn a_file_past_the_size_limit() {
    let padded = |size: u64| home(format!("[]\n#{}", " ".repeat(size as usize - 4)));
    assert_eq!(padded(limits::FILE_BYTES).cli(&["dump"]).code, 0);
    assert_refused(&padded(limits::FILE_BYTES + 1), "limit of 16 MiB");
}

#[test]
fn nesting_ends_where_it_does_in_dsh() {
    let nested = |depth: usize| {
        home(format!("- id: timer\n  config: {}{}\n", "[".repeat(depth), "]".repeat(depth))).named(depth)
    };
    let cases = [97, 98, 99, 100_000].map(nested);
    check_all(&cases, |case| agrees(case));
    assert_eq!([&cases[0], &cases[3]].map(|case| case.cli(&["dump"]).code), [0, 1]);
}

#[test]
fn aliases_that_multiply() {
    let level = |at: usize| format!("    k{at}: &k{at} [*k{0}, *k{0}, *k{0}, *k{0}]\n", at - 1);
    let levels: String = (1..40).map(level).collect();
    assert_refused(&home(format!("- id: timer\n  config:\n    k0: &k0 x\n{levels}")), "limit of 64 MiB");
}

#[test]
fn aliases_that_nest() {
    let levels: String = (1..5_000).map(|at| format!("    k{at}: &k{at} [*k{}]\n", at - 1)).collect();
    assert_refused(&home(format!("- id: timer\n  config:\n    k0: &k0 x\n{levels}")), "limit of 200 levels");
}

#[test]
fn groups_that_nest_by_insertion() {
    let group = |at: usize| format!("[{{ id: g{at}, name: cordis:group, group: true, config: [] }}]");
    let chain = |depth: usize| {
        let inner = (1..depth).map(|at| format!("- {{ id: g{}, insert: {} }}\n", at - 1, group(at)));
        home(format!("- insert: {}\n{}", group(0), inner.collect::<String>()))
    };
    assert_eq!(chain(limits::EXPANDED_DEPTH / 2 - 1).cli(&["check"]).code, 0);
    assert_refused(&chain(5_000), "limit of 200 levels");
}

#[test]
fn a_manifest_that_nests_too_deep() {
    let manifest = format!("{{\"a\": {}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    assert_refused(&home("[]").profile_file("package.json", manifest), "limit of 128 levels");
}
