//! Compares characters, and keeps one row of the table.
#![no_main]

mod row;
mod task;

abi::gene!(|task::Input { from, to }| {
    Ok(task::Output { distance: row::distance(from.chars(), &to.chars().collect::<Vec<_>>()) })
});
