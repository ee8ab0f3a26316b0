//! A ranking with all that it takes to make it again. Nothing in it depends on the machine or the moment.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::arena::Contest;
use super::engine::Engine;
use super::package::{Gene, Modules};
use super::run::{Limits, Outcome};
use super::sandbox::Sandbox;
use super::suite::Suite;
use super::{host, json, meter};

const FORMAT: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    pub format: u64,
    /// Best first.
    pub ranking: Vec<Score>,
    pub unranked: Vec<Unranked>,
    pub rules: String,
    pub limits: Limits,
    pub context: Value,
    pub suite_hash: String,
    pub suite: Suite,
    /// By name.
    pub genes: Vec<Gene>,
    /// In base64, by their SHA-256.
    pub modules: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub name: String,
    pub id: Option<String>,
    pub module: String,
    pub passed: usize,
    /// Over the cases that it passed.
    pub fuel: u64,
    pub fitness: f64,
    pub cases: Vec<CaseResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub passed: bool,
    pub outcome: Outcome,
    pub fuel: Option<u64>,
    /// Its SHA-256.
    pub output: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unranked {
    pub name: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verification {
    pub verified: bool,
    pub differences: Vec<String>,
}

impl Receipt {
    /// One with no results yet. Of each Gene it holds the contract and the module, and no source text.
    pub(super) fn new(genes: &[Gene], modules: &Modules, suite: &Suite, limits: Limits) -> Self {
        let mut genes: Vec<_> = genes.iter().map(|gene| Gene { wat: None, ..gene.clone() }).collect();
        genes.sort_by(|a, b| a.name.cmp(&b.name));
        let encoded = |gene: &Gene| Some((gene.module.clone()?, BASE64_STANDARD.encode(gene.wasm(modules)?)));
        Self {
            format: FORMAT,
            ranking: Vec::new(),
            unranked: Vec::new(),
            rules: meter::RULES.into(),
            limits,
            context: host::context(),
            suite_hash: json::digest(suite),
            suite: suite.clone(),
            modules: genes.iter().filter_map(encoded).collect(),
            genes,
        }
    }

    fn differences(&self, again: &Self) -> Vec<String> {
        let facts = [
            (self.rules != again.rules, "it was made under other rules for counting fuel"),
            (self.context != again.context, "it was made with another context"),
            (self.suite_hash != again.suite_hash, "its suite is not the one that its hash names"),
            (self.modules != again.modules, "its modules are not those that their hashes name"),
        ];
        let mut differences: Vec<String> = facts.iter().filter(|it| it.0).map(|it| it.1.into()).collect();
        for name in
            self.ranking.iter().chain(&again.ranking).map(|it| &it.name).collect::<indexmap::IndexSet<_>>()
        {
            let place =
                |receipt: &Self| receipt.ranking.iter().cloned().enumerate().find(|it| it.1.name == *name);
            let difference = match (place(self), place(again)) {
                (stated, found) if stated == found => continue,
                (Some((_, stated)), Some((_, found))) => {
                    match stated.cases.iter().zip(&found.cases).position(|(a, b)| a != b) {
                        Some(case) => format!("gives another result on case {}", case + 1),
                        None => "has another place, score or id".into(),
                    }
                }
                (_, None) => "could not be ranked here".into(),
                (None, _) => "is left out of its ranking".into(),
            };
            differences.push(format!("`{name}` {difference}"));
        }
        differences
    }
}

impl<E: Engine> Sandbox<E> {
    /// Runs a receipt's Genes on its suite again, and compares.
    pub fn verify(&mut self, stored: Value) -> Result<(Verification, Contest), String> {
        json::check_format(&stored, "receipt", FORMAT)?;
        let unreadable = |error: &dyn std::fmt::Display| format!("the receipt cannot be read: {error}");
        let receipt: Receipt = serde_json::from_value(stored).map_err(|error| unreadable(&error))?;
        let mut modules = Modules::default();
        for encoded in receipt.modules.values() {
            modules.add(BASE64_STANDARD.decode(encoded).map_err(|error| unreadable(&error))?);
        }
        let again = self.rank(&receipt.genes, &modules, &receipt.suite, &receipt.limits)?;
        let differences = receipt.differences(&again.receipt);
        Ok((Verification { verified: differences.is_empty(), differences }, again))
    }
}
