//! All integration tests, as one binary so that they link once. One module a topic.

#[path = "../common/mod.rs"]
pub mod common;

mod agents;
mod audit;
mod boot;
mod cases;
mod cli;
mod dump;
mod evidence;
mod fix;
mod generate;
mod genes;
mod graph;
mod libraries;
mod limits;
mod saved_files;
mod timeline;
mod upgrade;
mod workspace;
