//! The library as the Genes screen shows it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Desk, Focus};
use crate::gene::library::is_same;
use crate::gene::{Anatomy, Case, Entry, Gene, Item, Library, Limits, json, schema};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub focus: Focus,
    pub domains: Vec<Domain>,
    pub limits: Limits,
    /// The rest is of the Gene and the domain in focus.
    pub gene: Option<Details>,
    pub cases: Vec<CaseText>,
    pub slots: Vec<SlotView>,
    /// Changes with all that a ranking depends on.
    pub basis: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Domain {
    pub name: String,
    pub genes: Vec<Listed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub name: String,
    pub is_runnable: bool,
    pub is_installed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub name: String,
    pub description: String,
    pub anatomy: Anatomy,
    pub schemas: Vec<Item>,
    pub starter: String,
    pub wat: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseText {
    pub input: String,
    /// Empty if no output is expected.
    pub expected: String,
    pub schema: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SlotView {
    pub name: String,
    pub history: Vec<Entry>,
}

impl From<&Case> for CaseText {
    fn from(case: &Case) -> Self {
        let expected = case.expected_output.as_ref().map(ToString::to_string).unwrap_or_default();
        Self {
            input: case.input.to_string(),
            expected,
            schema: case.expected_schema.as_ref().map(ToString::to_string),
        }
    }
}

impl Desk {
    pub(super) fn view(&mut self, mut focus: Focus) -> View {
        let library = &self.library;
        let installed = library.slots.values().filter_map(|history| Some(&history.last()?.gene));
        let names: BTreeSet<_> = library.genes.iter().chain(installed).map(Gene::domain).collect();
        if !names.contains(focus.domain.as_str()) {
            focus.domain = names.first().copied().unwrap_or_default().into();
        }
        let (mut known, mut view) =
            (std::mem::take(&mut self.details), View { limits: library.limits, ..View::default() });
        for name in names {
            let genes: BTreeMap<_, _> =
                library.contestants(name).into_iter().map(|it| (it.name.clone(), it)).collect();
            if name == focus.domain && !genes.contains_key(&focus.gene) {
                focus.gene = genes.keys().next().cloned().unwrap_or_default();
            }
            let mut list = |gene: &Gene| {
                let key = json::digest(&(gene, library.limits));
                let details = known.remove(&key).unwrap_or_else(|| details(gene, library));
                let is_installed = library.installed(name).any(|(_, it)| is_same(it, gene));
                let listed = Listed {
                    name: gene.name.clone(),
                    is_runnable: details.anatomy.refusal.is_none(),
                    is_installed,
                };
                if (name, &gene.name) == (&focus.domain, &focus.gene) {
                    view.gene = Some(details.clone());
                }
                self.details.insert(key, details);
                listed
            };
            let genes = genes.values().map(&mut list).collect();
            view.domains.push(Domain { name: name.into(), genes });
        }
        let slot =
            |(name, _): (&String, _)| SlotView { name: name.clone(), history: library.slots[name].clone() };
        view.slots = library.installed(&focus.domain).map(slot).collect();
        view.cases = library.suite(&focus.domain).test_cases.iter().map(CaseText::from).collect();
        View { basis: basis(library, &focus.domain), focus, ..view }
    }
}

pub fn basis(library: &Library, domain: &str) -> String {
    json::digest(&(library.contestants(domain), library.suite(domain), library.limits))
}

fn details(gene: &Gene, library: &Library) -> Details {
    let (modules, phenotype) = (&library.modules, &gene.phenotype);
    let mut anatomy = gene.wasm(modules).map(|wasm| Anatomy::of(wasm, &library.limits)).unwrap_or_default();
    anatomy.refusal = gene.runnable(modules).err().or(anatomy.refusal);
    let stated = [("Version", "version"), ("Fidelity", "fidelity"), ("Author", "author")];
    anatomy.facts.extend(
        stated.iter().filter_map(|(title, key)| Some((title.to_string(), phenotype[key].as_str()?.into()))),
    );
    anatomy
        .facts
        .push(("Gene id".into(), gene.id(modules).unwrap_or_else(|cause| format!("none, as {cause}"))));
    let schemas = [("Input", "inputSchema"), ("Output", "outputSchema")];
    Details {
        name: gene.name.clone(),
        description: phenotype["description"].as_str().unwrap_or_default().into(),
        anatomy,
        schemas: schemas
            .iter()
            .filter_map(|(title, key)| Some((title.to_string(), json::pretty(phenotype.get(key)?))))
            .collect(),
        starter: json::pretty(&schema::starter(&phenotype["inputSchema"])),
        wat: gene.wat.clone(),
    }
}
