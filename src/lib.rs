//! Shows what DeepSeek Harness (DSH) makes of a configuration, without running it.
//!
//! Each module imports only from those declared above it.

pub mod limits;

pub mod files;

pub mod yaml;

pub mod js;

pub mod release;

pub mod compose;
