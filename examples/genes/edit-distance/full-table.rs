//! Fills the whole table, and finds each character by counting from the start.
#![no_main]

mod task;

abi::gene!(|task::Input { from, to }| {
    let (rows, columns) = (from.chars().count(), to.chars().count());
    let mut table: Vec<Vec<_>> = (0..=rows).map(|row| (row..=row + columns).collect()).collect();
    for row in 0..rows {
        for column in 0..columns {
            let replaced = table[row][column] + usize::from(from.chars().nth(row) != to.chars().nth(column));
            table[row + 1][column + 1] = replaced.min(table[row][column + 1].min(table[row + 1][column]) + 1);
        }
    }
    Ok(task::Output { distance: table[rows][columns] })
});
