//! A preview's tag, as Semantic Versioning orders them: numbers by value, then words.

pub fn parse(tag: &str) -> Result<u64, String> {
    tag.parse().map_err(|_| tag.to_owned())
}
