//! JavaScript's operators on data.

use serde::{Deserialize, Serialize};

use super::{Data, Types};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op {
    Get,
    Choose,
    Not,
    Nullish,
    List,
    Map,
    Concat,
}

impl Op {
    pub(super) fn apply(&self, operands: &[Data]) -> Data {
        let _ = operands;
        Data::unknown(Types::ANY, "operators are not evaluated yet")
    }
    pub(super) fn types(&self, _: &[Types]) -> Types {
        Types::ANY
    }
}

impl Data {
    pub(super) fn field(&self, key: &Data) -> Data {
        self.get(&key.to_js_string()).cloned().unwrap_or_default()
    }
}
