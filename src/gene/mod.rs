//! Genes: WebAssembly modules from one JSON value to another. Validates, meters, runs and ranks them.
//!
//! It brings no engine of its own: whoever uses it supplies an [`Engine`].

mod anatomy;
mod arena;
pub mod desk;
mod engine;
mod folder;
mod host;
mod id;
mod json;
mod library;
mod meter;
mod package;
mod receipt;
mod run;
mod sandbox;
mod schema;
mod sections;
mod suite;

pub use anatomy::{Anatomy, Item};
pub use engine::{Engine, Instance, Memory, Returned, Serve, Stop};
pub use folder::{Found, find};
pub use id::{Contents, gene_id};
pub use library::{Action, Entry, Evidence, Library, Proposal};
pub use package::{Gene, Modules};
pub use receipt::{Receipt, Score, Verification};
pub use run::{Limits, Outcome, Run};
pub use sandbox::Sandbox;
pub use schema::starter;
pub use suite::{Case, Suite};
