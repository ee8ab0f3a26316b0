//! What the user keeps: Genes, a suite for each domain, and slots with their history.
//!
//! It is stored and exported as the same files: an index, and each module under its hash.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::json;
use super::package::{Gene, Modules};
use super::receipt::{Receipt, Score};
use super::run::Limits;
use super::suite::Suite;

pub const INDEX: &str = "gene-library.json";
const FORMAT: u64 = 1;

/// The longest name that Rotifer allows a Gene's folder.
const NAME_LENGTH: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Library {
    format: u64,
    pub limits: Limits,
    /// No two have the same name.
    pub genes: Vec<Gene>,
    /// By domain.
    pub suites: BTreeMap<String, Suite>,
    /// Each slot's history, which only ever grows. The last entry is installed.
    pub slots: BTreeMap<String, Vec<Entry>>,
    #[serde(skip)]
    pub modules: Modules,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub action: Action,
    /// In ISO 8601.
    pub at: String,
    pub gene: Gene,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Install,
    Swap,
    RollBack,
}

/// Pairs are the installed Gene's figure, then the challenger's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    pub receipt_hash: String,
    pub suite_hash: String,
    pub cases: usize,
    pub passed: (usize, usize),
    pub fuel: (u64, u64),
    /// The numbers of the cases that only the installed Gene passes.
    pub regressions: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub slot: String,
    /// The length of the slot's history when this was proposed.
    pub revision: usize,
    pub installed: String,
    pub challenger: Gene,
    pub limits: Limits,
    pub evidence: Evidence,
}

impl Default for Library {
    fn default() -> Self {
        let (limits, genes, suites, slots, modules) = Default::default();
        Self { format: FORMAT, limits, genes, suites, slots, modules }
    }
}

impl Library {
    pub fn open(read: impl Fn(&str) -> Result<Rc<[u8]>, String>) -> Result<Self, String> {
        let index = read(INDEX)?;
        json::check_format(&json::read::<Value>(INDEX, &index)?, "Gene library", FORMAT)?;
        let mut library: Self = json::read(INDEX, &index)?;
        library.limits.checked()?;
        library.slots.retain(|_, history| !history.is_empty());
        for hash in library.hashes() {
            if library.modules.add(read(&module_file(&hash))?) != hash {
                return Err(format!("`{}` is damaged: it has another hash", module_file(&hash)));
            }
        }
        Ok(library)
    }

    pub fn files(&self) -> BTreeMap<String, Rc<[u8]>> {
        let modules = self
            .hashes()
            .into_iter()
            .filter_map(|hash| Some((module_file(&hash), self.modules.0.get(&hash)?.clone())));
        let index = serde_json::to_vec(self).unwrap_or_default();
        modules.chain([(INDEX.into(), index.into())]).collect()
    }

    /// Lets go of the modules that no Gene and no entry of a history has.
    pub fn tidy(&mut self) {
        let hashes = self.hashes();
        self.modules.0.retain(|hash, _| hashes.contains(hash));
    }

    fn hashes(&self) -> BTreeSet<String> {
        let past = self.slots.values().flatten().map(|entry| &entry.gene);
        self.genes.iter().chain(past).filter_map(|gene| gene.module.clone()).collect()
    }

    pub fn gene(&self, name: &str) -> Result<&Gene, String> {
        self.genes
            .iter()
            .find(|gene| gene.name == name)
            .ok_or_else(|| format!("there is no Gene `{name}` any more"))
    }

    pub fn suite(&self, domain: &str) -> Suite {
        self.suites.get(domain).cloned().unwrap_or_default()
    }

    /// Adds a Gene, in place of an earlier build of the same name and domain. A module that brings no
    /// phenotype keeps that build's. Returns the name that it is kept under.
    pub fn shelve(&mut self, mut gene: Gene) -> String {
        if gene.name.is_empty() {
            gene.name = format!("gene-{}", &json::digest(&gene)[..6]);
        }
        let is_rival = |other: &Gene| {
            !gene.phenotype.is_null() && !other.phenotype.is_null() && other.domain() != gene.domain()
        };
        gene.name = free_name(&gene.name, |name| self.gene(name).is_ok_and(is_rival));
        let name = gene.name.clone();
        match self.genes.iter_mut().find(|it| it.name == name) {
            None => self.genes.push(gene),
            Some(earlier) => {
                if gene.phenotype.is_null() && !earlier.phenotype.is_null() {
                    gene.adopt(earlier.phenotype.clone(), &mut self.modules);
                    gene.siblings = earlier.siblings.clone();
                }
                *earlier = gene;
            }
        }
        name
    }

    /// Adds all of `other`, and replaces nothing. What differs under the same name gets another.
    pub fn absorb(&mut self, other: Self) {
        if self.limits == Limits::default() {
            self.limits = other.limits;
        }
        self.modules.0.extend(other.modules.0);
        for mut gene in other.genes {
            gene.name = free_name(&gene.name, |name| self.gene(name).is_ok_and(|own| !is_same(own, &gene)));
            if self.gene(&gene.name).is_err() {
                self.genes.push(gene);
            }
        }
        for (domain, suite) in other.suites {
            self.suites.entry(domain).or_default().absorb(suite);
        }
        for (name, history) in other.slots {
            let has_parted = |own: &Vec<Entry>| own.iter().zip(&history).any(|(a, b)| a != b);
            let name = free_name(&name, |name| self.slots.get(name).is_some_and(has_parted));
            let own = self.slots.entry(name).or_default();
            own.extend(history.into_iter().skip(own.len()));
        }
    }

    /// Each slot of a domain, with the Gene in it.
    pub fn installed(&self, domain: &str) -> impl Iterator<Item = (&String, &Gene)> {
        let installed = self.slots.iter().filter_map(|(name, history)| Some((name, &history.last()?.gene)));
        installed.filter(move |(_, gene)| gene.domain() == domain)
    }

    /// The Genes of a domain. An installed one takes part even if a later build has taken its name.
    pub fn contestants(&self, domain: &str) -> Vec<Gene> {
        let mut genes: Vec<_> = self.genes.iter().filter(|gene| gene.domain() == domain).cloned().collect();
        for (_, installed) in self.installed(domain) {
            if !genes.iter().any(|gene| is_same(gene, installed)) {
                let name = free_name(&format!("{} (installed)", installed.name), |name| {
                    genes.iter().any(|it| it.name == name)
                });
                genes.push(Gene { name, ..installed.clone() });
            }
        }
        genes
    }

    /// Opens a slot for a Gene's domain, and returns its name.
    pub fn install(&mut self, name: &str, at: &str) -> Result<String, String> {
        let gene = self.gene(name)?.clone();
        gene.runnable(&self.modules)?;
        if let Some((slot, _)) = self.installed(gene.domain()).next() {
            return Err(format!(
                "its domain has the slot `{slot}`; a Gene gets there by winning in the Arena"
            ));
        }
        let slot = free_name(&folder_name(gene.domain()), |name| self.slots.contains_key(name));
        self.slots.insert(
            slot.clone(),
            vec![Entry { action: Action::Install, at: at.into(), gene, evidence: None }],
        );
        Ok(slot)
    }

    /// A swap for each slot of `domain` whose Gene the winner beat. A tie is no reason for one.
    pub fn proposals(&self, domain: &str, receipt: &Receipt) -> Vec<Proposal> {
        let propose = |(slot, gene): (&String, &Gene)| {
            let is_installed =
                |score: &&Score| receipt.genes.iter().any(|it| it.name == score.name && is_same(it, gene));
            let (best, own) = (receipt.ranking.first()?, receipt.ranking.iter().find(is_installed)?);
            let lost = own
                .cases
                .iter()
                .zip(&best.cases)
                .zip(1..)
                .filter(|((own, best), _)| own.passed && !best.passed);
            let evidence = Evidence {
                receipt_hash: json::sha256(json::pretty(receipt).as_bytes()),
                suite_hash: receipt.suite_hash.clone(),
                cases: best.cases.len(),
                passed: (own.passed, best.passed),
                fuel: (own.fuel, best.fuel),
                regressions: lost.map(|(_, number)| number).collect(),
            };
            let challenger = self.gene(&best.name).ok()?.clone();
            let (revision, installed) = (self.slots[slot].len(), gene.name.clone());
            let proposal = Proposal {
                slot: slot.clone(),
                revision,
                installed,
                challenger,
                limits: receipt.limits,
                evidence,
            };
            ((best.passed, best.fuel) != (own.passed, own.fuel)).then_some(proposal)
        };
        self.installed(domain).filter_map(propose).collect()
    }

    /// Why a proposal no longer stands.
    pub fn lapse(&self, proposal: &Proposal) -> Option<&'static str> {
        let suite = self.suite(proposal.challenger.domain());
        let changes = [
            (self.slots.get(&proposal.slot).map(Vec::len) != Some(proposal.revision), "the slot has changed"),
            (!self.genes.contains(&proposal.challenger), "the challenger has changed"),
            (json::digest(&suite) != proposal.evidence.suite_hash, "the suite has changed"),
            (self.limits != proposal.limits, "the limits have changed"),
        ];
        changes.into_iter().find_map(|(has_changed, what)| has_changed.then_some(what))
    }

    pub fn approve(&mut self, proposal: Proposal, at: &str) -> Result<(), String> {
        if let Some(cause) = self.lapse(&proposal) {
            return Err(format!("the proposal has lapsed, as {cause}; run the Arena again"));
        }
        let entry = Entry {
            action: Action::Swap,
            at: at.into(),
            gene: proposal.challenger,
            evidence: Some(proposal.evidence),
        };
        self.slots.entry(proposal.slot).or_default().push(entry);
        Ok(())
    }

    /// Installs the Gene of an earlier entry. That is one more entry, so it can be undone too.
    pub fn roll_back(&mut self, slot: &str, entry: usize, at: &str) -> Result<(), String> {
        let history =
            self.slots.get_mut(slot).filter(|it| entry < it.len()).ok_or("the slot has no such entry")?;
        history.push(Entry {
            action: Action::RollBack,
            at: at.into(),
            gene: history[entry].gene.clone(),
            evidence: None,
        });
        Ok(())
    }
}

pub fn is_same(a: &Gene, b: &Gene) -> bool {
    (&a.module, &a.phenotype) == (&b.module, &b.phenotype)
}

fn module_file(hash: &str) -> String {
    format!("modules/{hash}.wasm")
}

fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted}-{number}")));
    names.into_iter().find(|name| !is_taken(name)).unwrap_or_default()
}

/// A name that Rotifer takes for a folder, with room for a number.
pub fn folder_name(text: &str) -> String {
    let lower: String = text.to_ascii_lowercase().chars().take(NAME_LENGTH - 8).collect();
    let words: Vec<_> =
        lower.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
    if words.is_empty() { "gene".into() } else { words.join("-") }
}
