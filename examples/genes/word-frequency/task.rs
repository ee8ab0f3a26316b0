//! The most frequent words of a text, whatever their case.

use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct Input {
    pub text: String,
    pub top: usize,
}

#[derive(Serialize)]
pub struct Output {
    total: usize,
    words: Vec<(String, usize)>,
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The most frequent first, and words that tie in their own order.
pub fn most<'a>(counts: impl IntoIterator<Item = (&'a str, usize)>, top: usize) -> Output {
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|&(word, count)| (std::cmp::Reverse(count), word));
    let total = counts.iter().map(|(_, count)| count).sum();
    Output { total, words: counts.into_iter().take(top).map(|(word, count)| (word.into(), count)).collect() }
}
