//! Recurses, and has no case for 1.
#![no_main]

fn steps(number: u64) -> u64 {
    match number {
        0 => 0,
        _ => {
            steps(if number.is_multiple_of(2) { number / 2 } else { number * 3 + 1 }).rotate_left(1) ^ number
        }
    }
}

abi::gene!(|number: u64| Ok(steps(number)));
