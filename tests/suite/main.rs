//! All integration tests, as one binary so that they link once. One module a topic.

#[path = "../common/mod.rs"]
pub mod common;

mod boot;
mod cases;
mod cli;
mod dump;
mod fix;
mod generate;
mod libraries;
mod limits;
mod saved_files;
