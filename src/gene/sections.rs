//! A module's sections, and the four MessagePack ones that make it a Gene for Rotifer.

use serde_json::{Value, json};
use wasm_encoder::{CustomSection, Section as _};
use wasmparser::{Parser, Payload};

use super::anatomy::Item;

pub const VERSION: &str = "rotifer.version";
pub const PHENOTYPE: &str = "rotifer.phenotype";
pub const CONSTRAINTS: &str = "rotifer.constraints";
pub const METERING: &str = "rotifer.metering";
const REQUIRED: [&str; 4] = [VERSION, PHENOTYPE, CONSTRAINTS, METERING];

/// The same nesting as serde_json reads.
const DEPTH: usize = 128;

/// Keys of `phenotype.json`, as the section spells them.
const KEYS: [(&str, &str); 4] = [
    ("domain", "domain"),
    ("inputSchema", "input_schema"),
    ("outputSchema", "output_schema"),
    ("version", "version"),
];

pub struct Section<'a> {
    pub id: u8,
    /// Empty unless it is a custom section.
    name: &'a str,
    pub payload: &'a [u8],
}

impl Section<'_> {
    pub fn item(&self) -> Item {
        const NAMES: &str =
            "custom type import function table memory global export start element code data data-count tag";
        let name =
            if self.id == 0 { self.name } else { NAMES.split(' ').nth(self.id.into()).unwrap_or("unknown") };
        let content = decode(self.payload).filter(|_| REQUIRED.contains(&self.name));
        (name.into(), content.map_or_else(|| format!("{} bytes", self.payload.len()), |it| it.to_string()))
    }
}

/// In file order, as far as they can be read.
pub fn all(wasm: &[u8]) -> impl Iterator<Item = Section<'_>> {
    Parser::new(0).parse_all(wasm).map_while(Result::ok).filter_map(|payload| match &payload {
        Payload::CustomSection(custom) => {
            Some(Section { id: 0, name: custom.name(), payload: custom.data() })
        }
        _ => {
            let (id, range) = payload.as_section()?;
            Some(Section { id, name: "", payload: wasm.get(range.start as usize..range.end as usize)? })
        }
    })
}

fn decode(payload: &[u8]) -> Option<Value> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(payload);
    reader.set_max_depth(DEPTH);
    serde::Deserialize::deserialize(&mut reader).ok()
}

/// The first section of that name, as JSON.
pub fn custom(wasm: &[u8], name: &str) -> Option<Value> {
    decode(all(wasm).find(|section| section.name == name)?.payload)
}

pub fn missing(wasm: &[u8]) -> Vec<&'static str> {
    let names: Vec<_> = all(wasm).map(|section| section.name).collect();
    REQUIRED.into_iter().filter(|name| !names.contains(name)).collect()
}

/// What the module says of itself, in the form of a `phenotype.json`.
pub fn phenotype(wasm: &[u8]) -> Option<Value> {
    let section = custom(wasm, PHENOTYPE).filter(Value::is_object)?;
    let mut phenotype: Value = KEYS.iter().map(|(key, own)| (*key, section[own].clone())).collect();
    phenotype["fidelity"] = section.get("fidelity").cloned().unwrap_or("Native".into());
    Some(phenotype)
}

/// The module with whichever of the four sections it lacks, as Rotifer's compiler writes them.
pub fn sealed(wasm: &[u8], phenotype: &Value) -> Vec<u8> {
    let mut own: Value = KEYS.iter().map(|(key, own)| (*own, phenotype[key].clone())).collect();
    own["author"] = phenotype["author"].as_str().unwrap_or_default().as_bytes().into();
    own["created_at"] = phenotype["createdAt"].as_u64().unwrap_or_default().into();
    if let Some(fidelity @ ("Native" | "Hybrid")) = phenotype["fidelity"].as_str() {
        own["fidelity"] = fidelity.into();
    }
    let constraints = json!({
        "memory": {"max_initial_pages": 16, "max_grow_pages": 64, "total_memory_limit": 5 << 20},
        "fuel": {"max_fuel": 1_000_000, "fuel_per_instruction": {"arithmetic": 1, "memory": 2, "control": 1, "host_call": 100}},
        "output": {"max_output_size": 1 << 20},
        "host_functions": ["rotifer.log", "rotifer.readContext", "rotifer.remainingBudget", "rotifer.logicalTimestamp"],
    });
    let metering =
        json!({"fuel_per_instruction": 1, "fuel_per_memory_page": 1000, "fuel_per_host_call": 100});
    let contents = [json!({"spec_version": "0.2.0", "ir_version": 2}), own, constraints, metering];
    let (lacking, mut wasm) = (missing(wasm), wasm.to_vec());
    for (name, content) in REQUIRED.into_iter().zip(contents).filter(|(name, _)| lacking.contains(name)) {
        let data = rmp_serde::to_vec(&content).unwrap_or_default().into();
        CustomSection { name: name.into(), data }.append_to(&mut wasm);
    }
    wasm
}
