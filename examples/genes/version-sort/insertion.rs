//! Walks to each version's place, and parses both sides of every comparison.
#![no_main]

mod tag;
mod task;

abi::gene!(|input: task::Versions| {
    let mut versions = Vec::<String>::new();
    for version in input.versions {
        let is_older = |other: &&String| task::key(other, tag::parse) <= task::key(&version, tag::parse);
        versions.insert(versions.iter().take_while(is_older).count(), version);
    }
    Ok(task::Versions { versions })
});
