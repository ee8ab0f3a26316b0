//! Compares tags as text, so that `rc.10` comes before `rc.2`.
#![no_main]

mod task;

abi::gene!(|mut input: task::Versions| {
    input.versions.sort_by_cached_key(|version| task::key(version, str::to_owned));
    Ok(input)
});
