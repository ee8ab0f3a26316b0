//! How many characters must be inserted, removed or replaced to make one text of another.

use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct Input {
    pub from: String,
    pub to: String,
}

#[derive(Serialize)]
pub struct Output {
    pub distance: usize,
}
