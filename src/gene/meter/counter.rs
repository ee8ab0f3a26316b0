//! Fuel and stack depth in one `i64`, so that one addition charges both and one test checks both.
//!
//! The high 47 bits are the fuel left, less one, so the counter is negative once the budget is used.
//! The low 17 bits count stack slots up toward [`OVERFLOW`].

use crate::limits::GENE_STACK_BYTES;

pub const FUEL_SHIFT: i64 = 17;
pub const FUEL: i64 = 1 << FUEL_SHIFT;
pub const OVERFLOW: i64 = FUEL / 2;

/// The bits of which any one stops a function on entry.
pub const STOPS: i64 = i64::MIN | OVERFLOW;

/// The most fuel that a counter holds. No run can use that much within the longest time limit.
const CAPACITY: u64 = 1 << 45;

const SLOT_BYTES: i64 = 8;
const FRAME_SLOTS: i64 = 8;

/// What a frame with this many values counts. No frame can carry into the fuel.
pub fn weight(values: u32) -> i64 {
    (FRAME_SLOTS + i64::from(values)).min(OVERFLOW)
}

pub fn full(budget: u64) -> i64 {
    (budget.min(CAPACITY) as i64 - 1) * FUEL + OVERFLOW - 1 - GENE_STACK_BYTES / SLOT_BYTES
}

/// A run may pass its budget after the last check, and has then used just the budget.
pub fn used(budget: u64, counter: i64) -> u64 {
    budget.min(CAPACITY) - ((counter >> FUEL_SHIFT) + 1).max(0) as u64
}
