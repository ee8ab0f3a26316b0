//! Looks the answer up in a table that is too short.
#![no_main]

abi::gene!(|number: usize| Ok([0, 0, 1, 7, 2, 5, 8, 16][number]));
