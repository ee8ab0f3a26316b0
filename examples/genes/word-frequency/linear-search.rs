//! Looks for each word in a list of all those seen so far.
#![no_main]

mod task;

abi::gene!(|input: task::Input| {
    let (text, mut counts) = (input.text.to_lowercase(), Vec::<(&str, usize)>::new());
    for word in task::words(&text) {
        match counts.iter_mut().find(|(seen, _)| *seen == word) {
            Some((_, count)) => *count += 1,
            None => counts.push((word, 1)),
        }
    }
    Ok(task::most(counts, input.top))
});
