//! Counts the steps from a number to 1, halving it if it is even and else tripling it and adding one.
#![no_main]

abi::gene!(|mut number: u64| {
    let mut steps = 0;
    while number > 1 {
        number = if number.is_multiple_of(2) { number / 2 } else { number * 3 + 1 };
        steps += 1;
    }
    Ok(steps)
});
