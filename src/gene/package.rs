//! A Gene as it is kept: a name, a phenotype, and a module by its hash.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::id::{Contents, gene_id};
use super::{json, sections};

pub const PHENOTYPE_FILE: &str = "phenotype.json";
pub const MODULE_FILE: &str = "gene.ir.wasm";
pub const SUITE_FILE: &str = "testsuite.json";

/// Modules by their SHA-256.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Modules(pub BTreeMap<String, Rc<[u8]>>);

impl Modules {
    pub fn add(&mut self, wasm: impl Into<Rc<[u8]>>) -> String {
        let wasm = wasm.into();
        let hash = json::sha256(&wasm);
        self.0.insert(hash.clone(), wasm);
        hash
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Gene {
    pub name: String,
    /// As it was read, for the id is made from the raw values. `null` if there is none.
    pub phenotype: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub module: Option<String>,
    /// The text that the module was assembled from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wat: Option<String>,
    /// The ids of the Genes that stood beside it and that its `dependencies` name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub siblings: BTreeMap<String, String>,
    /// A Wrapped Gene's id, made while its files were at hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrapped_id: Option<String>,
}

impl Gene {
    /// A module with the phenotype that it carries.
    pub fn bare(name: &str, wasm: &[u8], modules: &mut Modules) -> Self {
        let phenotype = sections::phenotype(wasm).unwrap_or_default();
        Self { name: name.into(), phenotype, module: Some(modules.add(wasm)), ..Self::default() }
    }

    pub fn assembled(name: &str, wat: String, modules: &mut Modules) -> Result<Self, String> {
        let wasm = wat::parse_str(&wat)
            .map_err(|error| format!("the WAT of `{name}` does not assemble: {error}"))?;
        Ok(Self { wat: Some(wat), ..Self::bare(name, &wasm, modules) })
    }

    /// Gives it a phenotype, and its module the sections that Rotifer's compiler would add.
    pub fn adopt(&mut self, phenotype: Value, modules: &mut Modules) {
        let sealed = self.wasm(modules).map(|wasm| sections::sealed(wasm, &phenotype));
        (self.module, self.phenotype) = (sealed.map(|wasm| modules.add(wasm)), phenotype);
    }

    /// Empty for a Gene that has none.
    pub fn domain(&self) -> &str {
        self.phenotype["domain"].as_str().unwrap_or_default()
    }

    pub fn wasm<'a>(&self, modules: &'a Modules) -> Option<&'a Rc<[u8]>> {
        modules.0.get(self.module.as_ref()?)
    }

    pub fn id(&self, modules: &Modules) -> Result<String, String> {
        match (self.wasm(modules), &self.wrapped_id) {
            (_, Some(id)) if self.phenotype["fidelity"] == "Wrapped" => Ok(id.clone()),
            _ if self.phenotype.is_null() => Err("it has no phenotype".into()),
            (Some(wasm), _) => self.id_with(Contents::Module(wasm)),
            (None, _) if self.phenotype["fidelity"] == "Wrapped" => {
                Err("its source files or dependencies are not all there".into())
            }
            (None, _) => Err("it has no module".into()),
        }
    }

    pub(super) fn id_with(&self, contents: Contents) -> Result<String, String> {
        let id = |name: &str| match self.siblings.get(name) {
            Some(id) => Ok(id.clone()),
            None if name.starts_with("v2:") => Ok(name.to_owned()),
            None => Err(format!("it depends on `{name}`, which was not opened with it or has no id")),
        };
        gene_id(&self.phenotype, contents, &self.dependencies().map(id).collect::<Result<Vec<_>, _>>()?)
    }

    pub(super) fn dependencies(&self) -> impl Iterator<Item = &str> {
        self.phenotype["dependencies"].as_array().into_iter().flatten().filter_map(Value::as_str)
    }

    /// The module, or why there is nothing to run here and what to do.
    pub fn runnable<'a>(&self, modules: &'a Modules) -> Result<&'a Rc<[u8]>, String> {
        match (Self::refusal(&self.phenotype), self.wasm(modules)) {
            (Some(reason), _) => Err(reason),
            (None, Some(wasm)) => Ok(wasm),
            (None, None) if self.phenotype.is_null() => Err(
                "it is a plugin in TypeScript or JavaScript. Plugin code is never run here, so it cannot be ranked; \
                 make a Native Gene of its logic"
                    .into(),
            ),
            (None, None) => Err(format!("it is not compiled; compile it with Rotifer, then open the folder with its `{MODULE_FILE}`")),
        }
    }

    pub(super) fn refusal(phenotype: &Value) -> Option<String> {
        let reason = match phenotype["fidelity"].as_str()? {
            "Hybrid" => {
                "it is a Hybrid Gene, which uses the network, storage or the environment, and none is offered here; \
                 run it with Rotifer, or make a Native Gene of the part that only computes"
            }
            "Wrapped" => {
                "it is a Wrapped Gene: a prompt or source files, which are never run here; \
                 set its `fidelity` to `Native` and compile it with Rotifer"
            }
            _ => return None,
        };
        Some(reason.into())
    }

    /// The phenotype and the module, as Rotifer wants them in a Gene's folder.
    pub fn files(&self, modules: &Modules) -> Result<[(&'static str, Vec<u8>); 2], String> {
        let plain = || json!({"domain": "general", "inputSchema": {}, "outputSchema": {}, "version": "0.1.0", "fidelity": "Native"});
        let phenotype = Some(self.phenotype.clone()).filter(Value::is_object).unwrap_or_else(plain);
        let wasm = sections::sealed(self.runnable(modules)?, &phenotype);
        Ok([(PHENOTYPE_FILE, json::pretty(&phenotype).into()), (MODULE_FILE, wasm)])
    }
}
