//! JavaScript, read without running it.

mod constant;

pub use constant::literal_constants;
