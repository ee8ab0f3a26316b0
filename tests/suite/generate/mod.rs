//! Seeded inputs for the differential tests.

pub mod range;
pub mod stack;
pub mod text;

use fastrand::Rng;

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn one_in(rng: &mut Rng, odds: usize) -> bool {
    rng.usize(..odds) == 0
}

/// Between one and `most` results of `make`.
fn some<T>(rng: &mut Rng, most: usize, mut make: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(1..=most)).map(|_| make(rng)).collect()
}
