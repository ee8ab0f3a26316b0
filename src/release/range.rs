//! npm version ranges as DSH tests them: strictly parsed, with prereleases included.
//!
//! Including prereleases moves the lower bound of a partial version (`^0.2` admits `0.2.0-rc.1`,
//! `^0.2.0` does not), and nearly every DSH is a prerelease. Rust's range crates do not model that.

use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::ops::RangeBounds;

use semver::{Prerelease, Version};

type Interval = (Bound<Version>, Bound<Version>);

const OPERATORS: [&str; 8] = ["~>", ">=", "<=", "~", "^", ">", "<", "="];

/// Whether `version` lies in `range`. An empty or malformed range admits nothing.
pub fn satisfies(version: &Version, range: &str) -> bool {
    let alternatives: Option<Vec<_>> = range.split("||").map(intervals).collect();
    let admits = |all: &Vec<Interval>| all.iter().all(|interval| interval.contains(version));
    !range.trim().is_empty() && alternatives.is_some_and(|any| any.iter().any(admits))
}

/// Whether some version lies in all of `ranges`.
pub fn have_common_version(ranges: &[String]) -> bool {
    // If any does, so does the lowest version of one of their intervals.
    let first = |(lower, _): Interval| match lower {
        Bound::Included(version) => version,
        Bound::Excluded(Version { major, minor, patch, pre, .. }) if pre.is_empty() => {
            lowest(&[major, minor, patch + 1])
        }
        Bound::Excluded(last) => {
            Version { pre: Prerelease::new(&format!("{}.0", last.pre)).unwrap_or_default(), ..last }
        }
        Bound::Unbounded => lowest(&[]),
    };
    let all = ranges.iter().flat_map(|range| range.split("||")).filter_map(intervals).flatten();
    all.map(first).any(|version| ranges.iter().all(|range| satisfies(&version, range)))
}

fn intervals(alternative: &str) -> Option<Vec<Interval>> {
    let words: Vec<_> = alternative.split_whitespace().collect();
    let all = match words[..] {
        [from, "-", to] => vec![hyphenated(Partial::parse(from)?, Partial::parse(to)?)?],
        _ => {
            let comparators =
                words.chunk_by(|word, _| OPERATORS.contains(word) || matches!(*word, "~=" | "^="));
            let read = |words: &[&str]| {
                let comparator = (words.len() <= 2).then(|| words.concat())?;
                interval(&comparator).or_else(|| without_star(&comparator))
            };
            comparators.map(read).collect::<Option<_>>()?
        }
    };
    let is_safe = |bound: &Bound<Version>| match bound {
        Included(end) | Excluded(end) => end.major.max(end.minor).max(end.patch) < 1 << 53,
        Unbounded => true,
    };
    all.iter().all(|(lower, upper)| is_safe(lower) && is_safe(upper)).then_some(all)
}

fn hyphenated(from: Partial, to: Partial) -> Option<Interval> {
    let lower = if from.pre.is_empty() { from.floor() } else { from.first() };
    let upper = if to.pre.is_empty() { to.above(to.parts.len()) } else { Included(to.first()) };
    (from.is_tidy || from.parts.len() < 3).then_some((Included(lower), upper))
}

/// npm drops one stray `*`, with its operator, if a whole version is left: `>=0.2.0*` is `>=0.2.0`.
fn without_star(comparator: &str) -> Option<Interval> {
    let (before, after) = comparator.split_once('*')?;
    let before = before.strip_suffix('=').unwrap_or(before);
    let rest = before.strip_suffix(['<', '>']).unwrap_or(before).to_owned() + after;
    Version::parse(rest.trim_start_matches(['<', '>', '=', 'v'])).ok().and_then(|_| interval(&rest))
}

fn interval(comparator: &str) -> Option<Interval> {
    let operator =
        OPERATORS.into_iter().find(|operator| comparator.starts_with(operator)).unwrap_or_default();
    let operand = &comparator[operator.len()..];
    let partial = Partial::parse(operand)?;
    let (given, first) = (partial.parts.len(), partial.first());
    if !matches!(operator, "^" | "~" | "~>") && (partial.is_ragged || (given == 3 && !partial.is_tidy)) {
        return None;
    }
    let last = if given == 3 { Included(first.clone()) } else { partial.above(given) };
    Some(match (operator, last) {
        ("^", _) => {
            let significant = partial.parts.iter().position(|&part| part != 0).map_or(given, |at| at + 1);
            (Included(first), partial.above(significant))
        }
        ("~" | "~>", _) => (Included(first), partial.above(given.min(2))),
        (">=", _) => (Included(first), Unbounded),
        ("<", _) | (">", Unbounded) => (Unbounded, Excluded(first)),
        ("<=", last) => (Unbounded, last),
        (">", Included(last)) => (Excluded(last), Unbounded),
        (">", Excluded(next)) => (Included(next), Unbounded),
        (_, last) => (Included(first), last),
    })
}

/// A version with some of its parts left open: `1`, `1.2.x`, `*`.
struct Partial {
    /// The numbers before the first wildcard.
    parts: Vec<u64>,
    pre: Prerelease,
    /// A number follows a wildcard, as in `1.x.3`.
    is_ragged: bool,
    /// Nothing but a single `v` stands before it.
    is_tidy: bool,
}

impl Partial {
    fn parse(text: &str) -> Option<Self> {
        let (text, build) = text.split_once('+').unwrap_or((text, "0"));
        semver::BuildMetadata::new(build).ok().filter(|build| !build.is_empty())?;
        let bare = text.trim_start_matches(['v', '=']);
        let (numbers, pre) = bare.split_once('-').map_or((bare, None), |(numbers, pre)| (numbers, Some(pre)));
        let part = |word: &str| match word {
            "x" | "X" | "*" => Some(None),
            _ => word
                .parse::<u64>()
                .ok()
                .filter(|number| number.to_string() == word && *number < u64::MAX)
                .map(Some),
        };
        let all: Vec<Option<u64>> = numbers.split('.').map(part).collect::<Option<_>>()?;
        if all.len() > 3 || pre.is_some_and(|pre| pre.is_empty() || all.len() < 3) {
            return None;
        }
        let pre = Prerelease::new(pre.unwrap_or_default()).ok()?;
        let parts: Vec<u64> = all.iter().map_while(|part| *part).collect();
        Some(Self {
            pre: if parts.len() == 3 { pre } else { Prerelease::EMPTY },
            is_ragged: all[parts.len()..].iter().any(Option::is_some),
            is_tidy: text.strip_prefix('v').unwrap_or(text) == bare,
            parts,
        })
    }

    /// The lowest version that it stands for.
    fn first(&self) -> Version {
        if self.parts.len() == 3 { Version { pre: self.pre.clone(), ..self.floor() } } else { self.floor() }
    }

    /// The lowest prerelease of these numbers.
    fn floor(&self) -> Version {
        lowest(&self.parts)
    }

    /// The bound above everything that shares the first `kept` numbers.
    fn above(&self, kept: usize) -> Bound<Version> {
        match self.parts[..kept].split_last() {
            Some((last, before)) => Excluded(lowest(&[before, &[last + 1]].concat())),
            None => Unbounded,
        }
    }
}

fn lowest(parts: &[u64]) -> Version {
    let part = |at: usize| parts.get(at).copied().unwrap_or(0);
    Version { pre: Prerelease::new("0").unwrap_or_default(), ..Version::new(part(0), part(1), part(2)) }
}
