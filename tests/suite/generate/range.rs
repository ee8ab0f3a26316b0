//! Versions, and npm ranges both sound and sloppy.

use fastrand::Rng;

use super::{one_in, pick, some};

const PRERELEASES: &[&str] = &["", "", "-0", "-rc.1", "-rc.2", "-rc.10", "-alpha.4"];

pub fn version(rng: &mut Rng) -> String {
    format!("{}.{}.{}{}", rng.u8(..2), rng.u8(..3), rng.u8(..3), pick(rng, PRERELEASES))
}

pub fn range(rng: &mut Rng) -> String {
    let alternatives = some(rng, 2, |rng| match rng.u8(..20) {
        0 => pick(rng, &["", " ", "latest", "workspace:*", "file:../dsh", "^", ">", "-"]).into(),
        1..4 => format!("{} - {}", partial(rng), partial(rng)),
        _ => some(rng, 2, comparator).join(pick(rng, &[" ", " ", " ", " ", "  ", "\t", "\u{3000}", ", "])),
    });
    alternatives.join(pick(rng, &[" || ", " || ", "||", " | "]))
}

fn comparator(rng: &mut Rng) -> String {
    let operator = match one_in(rng, 15) {
        true => pick(rng, &["~>", "==", "=>", "^=", "~=", "<>", "> =", "^~"]),
        false => pick(rng, &["", "^", "^", "~", ">=", ">=", "<=", ">", "<", "="]),
    };
    format!("{operator}{}{}", if one_in(rng, 6) { " " } else { "" }, partial(rng))
}

fn partial(rng: &mut Rng) -> String {
    let part = |rng: &mut Rng| match rng.u8(..40) {
        0 => pick(rng, &["01", "", "9007199254740991", "9007199254740992"]),
        1..6 => pick(rng, &["x", "X", "*"]),
        _ => pick(rng, &["0", "0", "1", "2"]),
    };
    let count = [1, 2, 2, 3, 3, 3, 3, 3][rng.usize(..8)];
    let numbers = (0..count).map(|_| part(rng)).collect::<Vec<_>>().join(".");
    let prefix = if one_in(rng, 10) { pick(rng, &["v", "v", "=", "=v", "vv", "V"]) } else { "" };
    let prerelease = if count == 3 || one_in(rng, 10) { pick(rng, PRERELEASES) } else { "" };
    let suffix =
        if one_in(rng, 15) { pick(rng, &["+build.1", "+", ".1", "rc1", "-01", "-", "*"]) } else { "" };
    format!("{prefix}{numbers}{prerelease}{suffix}")
}
