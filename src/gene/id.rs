//! Rotifer's gene id, version 2: a hash of the contract and of what the Gene is made of.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{json, sections};

const COPIED: [&str; 6] =
    ["domain", "fidelity", "inputSchema", "outputSchema", "network", "semanticRequirements"];

#[derive(Clone, Copy)]
pub enum Contents<'a> {
    Module(&'a [u8]),
    /// A Wrapped Gene's files, by their paths in its folder.
    Sources(&'a BTreeMap<String, Rc<[u8]>>),
}

/// The id, or why there is none. `dependencies` are ids.
pub fn gene_id(phenotype: &Value, contents: Contents, dependencies: &[String]) -> Result<String, String> {
    let mut contract: Value = COPIED.iter().map(|key| (*key, phenotype[key].clone())).collect();
    contract["dependencies"] =
        dependencies.iter().cloned().collect::<std::collections::BTreeSet<_>>().into_iter().collect();
    let mut body = Sha256::new();
    let kind = match (phenotype["fidelity"].as_str(), contents) {
        (Some(fidelity @ ("Native" | "Hybrid")), Contents::Module(wasm)) => {
            let section =
                |name| sections::custom(wasm, name).ok_or(format!("its module has no `{name}` section"));
            contract["irSpec"] = section(sections::VERSION)?["spec_version"].clone();
            contract["constraints"] = section(sections::CONSTRAINTS)?;
            for section in sections::all(wasm).filter(|section| section.id != 0) {
                body.update([section.id]);
                counted(&mut body, section.payload);
            }
            if fidelity == "Native" { 1 } else { 3 }
        }
        (Some("Wrapped"), Contents::Sources(files)) => {
            (contract["irSpec"], contract["constraints"]) = (Value::Null, Value::Null);
            body.update((files.len() as u32).to_be_bytes());
            for (path, content) in files {
                counted(&mut body, path.as_bytes());
                body.update((content.len() as u64).to_be_bytes());
                body.update(Sha256::digest(content));
            }
            2
        }
        (Some("Native" | "Hybrid"), _) => return Err("it has no module".into()),
        (Some("Wrapped"), _) => return Err("its source files are not at hand".into()),
        _ => return Err("it has no `fidelity` of `Native`, `Hybrid` or `Wrapped`".into()),
    };
    if has_unsafe_integer(&contract) {
        return Err("its contract holds an integer past 2^53".into());
    }
    let mut id = Sha256::new_with_prefix("rotifer-gene-id-v2").chain_update([kind]);
    counted(&mut id, &serde_jcs::to_vec(&contract).map_err(|error| error.to_string())?);
    counted(&mut id, &body.finalize());
    Ok(format!("v2:{}", json::hex(&id.finalize())))
}

fn counted(hash: &mut Sha256, bytes: &[u8]) {
    hash.update((bytes.len() as u32).to_be_bytes());
    hash.update(bytes);
}

fn has_unsafe_integer(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.as_i128().is_some_and(|it| it.abs() >= 1 << 53),
        Value::Array(items) => items.iter().any(has_unsafe_integer),
        Value::Object(map) => map.values().any(has_unsafe_integer),
        _ => false,
    }
}
