//! Rotifer's `testsuite.json`. Keys that are not read here are kept as they are.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::limits::GENE_CASES;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Suite {
    pub test_cases: Vec<Case>,
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Case {
    #[serde(default)]
    pub input: Value,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub expected_output: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_schema: Option<Value>,
    /// In milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<u32>,
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

/// An expected `null` is an expectation too.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

impl Suite {
    pub fn check(&self) -> Result<(), String> {
        let is_small = self.test_cases.len() <= GENE_CASES;
        if is_small {
            Ok(())
        } else {
            Err(format!("the suite has more cases than the limit of {GENE_CASES}"))
        }
    }

    /// Adds what `other` has and this has not, and tells how many cases that is.
    pub fn absorb(&mut self, other: Self) -> usize {
        let before = self.test_cases.len();
        let own: std::collections::BTreeSet<_> = self.test_cases.iter().map(super::json::digest).collect();
        self.test_cases
            .extend(other.test_cases.into_iter().filter(|case| !own.contains(&super::json::digest(case))));
        for (key, value) in other.rest {
            self.rest.entry(key).or_insert(value);
        }
        self.test_cases.len() - before
    }
}
