//! Shows what DeepSeek Harness (DSH) makes of a configuration, without running it.
//!
//! Each module imports only from those declared above it.

pub mod limits;

pub mod files;

pub mod gene;

pub mod yaml;

pub mod secrets;

pub mod js;

pub mod release;

pub mod compose;

pub mod boot;

pub mod scope;

pub mod explain;

pub mod inspect;

pub mod fix;

pub mod assist;

pub mod graph;

pub mod evidence;

pub mod audit;

pub mod upgrade;

pub mod agents;

pub mod timeline;

pub mod workspace;

#[cfg(feature = "cli")]
pub mod cli;

/// A hash of the sources that this was built from.
pub const BUILD_ID: &str = env!("BUILD_ID");
