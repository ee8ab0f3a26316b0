//! What an agent sees: tools, prompt sections and skills, through the host's layer, its preset's and its own.
//!
//! A scope decides who sees a registration, and for how long. It keeps no code from any file or connection.

mod layer;
mod prompt;
mod sight;
mod skills;

pub use layer::{Gap, Kind, Layer, Offer, Tier};
pub use prompt::Section;
pub use sight::{Seen, Sight};
pub use skills::{Flaw, Header, Library, Root, Shelf, Skill, SkillFile, Stray, is_skill_name};
