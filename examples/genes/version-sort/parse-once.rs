//! Parses each version once, and sorts by that.
#![no_main]

mod tag;
mod task;

abi::gene!(|mut input: task::Versions| {
    input.versions.sort_by_cached_key(|version| task::key(version, tag::parse));
    Ok(input)
});
