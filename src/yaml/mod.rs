//! DSH's YAML dialect: a reader that keeps a span on every node, and the writer of `--dump-config`.
//!
//! DSH reads YAML with js-yaml's JSON schema plus the `!!js` tag. That reader accepts, rejects and
//! misreads other documents than the YAML specification does, so a conforming parser cannot stand in for it.

mod edit;
mod error;
mod json;
mod parse;
mod scalar;
mod value;
mod write;

pub use edit::{Draft, Fragment, Hop, editor_text, retype, route};
pub use error::{Error, Problem};
pub use parse::parse;
pub use scalar::number_text;
pub use value::{EXPRESSION_KEY, Field, Map, Node, Span, Value, key_rank};
pub use write::{flow, inline, write};
