//! Sets aside a gigabyte before it starts.
#![no_main]

abi::gene!(|_: u64| Ok(std::hint::black_box(Vec::<u8>::with_capacity(1 << 30)).len()));
