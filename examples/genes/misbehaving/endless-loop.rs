//! Waits for the number to reach 0, which it never does.
#![no_main]

abi::gene!(|mut number: u64| {
    let mut steps = 0_u64;
    while number > 0 {
        number = if number.is_multiple_of(2) { number / 2 } else { number * 3 + 1 };
        steps += 1;
    }
    Ok(steps)
});
