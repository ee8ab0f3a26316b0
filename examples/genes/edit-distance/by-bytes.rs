//! Compares bytes, which is right only for ASCII.
#![no_main]

mod row;
mod task;

abi::gene!(|task::Input { from, to }| Ok(task::Output {
    distance: row::distance(from.bytes(), to.as_bytes())
}));
