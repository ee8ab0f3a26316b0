//! What a module is made of, and whether the sandbox takes it.

use serde::{Deserialize, Serialize};
use wasmparser::types::{EntityType, Types};
use wasmparser::{
    ElementItems, ElementKind, Export, ExternalKind, FuncType, GlobalSectionReader, Parser, Payload,
    TypeSectionReader, ValidPayload, Validator, WasmFeatures,
};

use super::host::Import;
use super::meter::Scan;
use super::run::Limits;
use super::sections;
use crate::limits;

pub const PAGE_BYTES: u64 = 1 << 16;

/// Rotifer's verifier fails a module that starts with more.
const INITIAL_PAGES: u64 = 256;

/// A module that has been validated as WebAssembly 2.0.
pub struct Valid<'a> {
    pub wasm: &'a [u8],
    pub types: Types,
    pub type_section: Option<TypeSectionReader<'a>>,
    pub global_section: Option<GlobalSectionReader<'a>>,
    /// Each function's type index and body.
    pub bodies: Vec<(u32, Scan)>,
    exports: Vec<Export<'a>>,
    start: Option<u32>,
    has_costly_start: bool,
}

/// The functions that the sandbox calls, and those that it is called through.
#[derive(Clone)]
pub struct Entries {
    pub is_wasi: bool,
    pub main: u32,
    pub alloc: Option<u32>,
    pub start: Option<u32>,
    pub imports: Vec<Import>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Anatomy {
    /// Why the sandbox does not take it, and what to do.
    pub refusal: Option<String>,
    pub warnings: Vec<String>,
    pub facts: Vec<Item>,
    /// What its imports let it do.
    pub abilities: Vec<String>,
    pub imports: Vec<Item>,
    pub exports: Vec<Item>,
    pub sections: Vec<Item>,
}

/// A name, and what there is to say of it.
pub type Item = (String, String);

impl<'a> Valid<'a> {
    pub fn of(wasm: &'a [u8]) -> Result<Self, String> {
        if wasm.len() as u64 > limits::FILE_BYTES {
            return Err(format!("the module is larger than the limit of {} MiB", limits::FILE_BYTES >> 20));
        }
        if !Parser::is_core_wasm(wasm) {
            return Err("this is not a WebAssembly module; a Gene's is `gene.ir.wasm` in its folder".into());
        }
        Self::read(wasm).map_err(|error| {
            match Validator::new_with_features(WasmFeatures::WASM3).validate_all(wasm) {
                Ok(_) => {
                    format!("it needs more than WebAssembly 2.0 ({error}); build it without that feature")
                }
                Err(_) => format!("it is not valid WebAssembly: {error}"),
            }
        })
    }

    fn read(wasm: &'a [u8]) -> wasmparser::Result<Self> {
        let (mut validator, mut parser) = (Validator::new_with_features(WasmFeatures::WASM2), Parser::new(0));
        parser.set_features(WasmFeatures::WASM2);
        let (mut type_section, mut global_section, mut start) = (None, None, None);
        let (mut bodies, mut exports, mut has_costly_start) = (Vec::new(), Vec::new(), false);
        let mut allocations = Default::default();
        for payload in parser.parse_all(wasm) {
            let payload = payload?;
            match validator.payload(&payload)? {
                ValidPayload::Func(function, body) => {
                    let type_index = function.ty;
                    let mut validator = function.into_validator(allocations);
                    bodies.push((type_index, Scan::of(&body, &mut validator)?));
                    allocations = validator.into_allocations();
                }
                ValidPayload::End(types) => {
                    return Ok(Self {
                        wasm,
                        types,
                        type_section,
                        global_section,
                        bodies,
                        exports,
                        start,
                        has_costly_start,
                    });
                }
                _ => has_costly_start |= is_costly(&payload)?,
            }
            match payload {
                Payload::TypeSection(section) => type_section = Some(section),
                Payload::GlobalSection(section) => global_section = Some(section),
                Payload::ExportSection(section) => exports = section.into_iter().collect::<Result<_, _>>()?,
                Payload::StartSection { func, .. } => start = Some(func),
                _ => {}
            }
        }
        unreachable!("a parser ends with an error or with the module's end")
    }

    pub fn section(&self, id: u8) -> Option<&'a [u8]> {
        sections::all(self.wasm).find(|section| section.id == id).map(|section| section.payload)
    }

    /// How to call it, or why the sandbox will not.
    pub fn entries(&self, limits: &Limits) -> Result<Entries, String> {
        let known = self.types.as_ref();
        let offered =
            |(module, name, kind): (&str, &str, EntityType)| Import::find(module, name, &self.describe(kind));
        let imports = known.core_imports().into_iter().flatten().map(offered).collect::<Result<_, _>>()?;
        if !self.exports.iter().any(|it| it.name == "memory" && it.kind == ExternalKind::Memory) {
            return Err("it does not export its memory as `memory`".into());
        }
        let wasi = self.function("_start", "()");
        let main = wasi
            .or_else(|| self.function("express", "(i32, i32) -> i32"))
            .ok_or("it exports neither `express` of type `(i32, i32) -> i32` nor `_start` of type `()`")?;
        let (pages, most) = (known.memory_at(0).initial, INITIAL_PAGES.min(limits.memory_bytes / PAGE_BYTES));
        if pages > most {
            return Err(format!(
                "its memory starts at {pages} pages of 64 KiB, and at most {most} are allowed"
            ));
        }
        let most = limits.table_elements;
        if let Some(size) =
            (0..known.table_count()).map(|at| known.table_at(at).initial).find(|it| *it > most)
        {
            return Err(format!("a table starts at {size} elements, and at most {most} are allowed"));
        }
        let is_held = |text: &str| memchr::memmem::find(self.wasm, text.as_bytes()).is_some();
        if is_held("async function express") || is_held("express = async") {
            return Err(
                "its `express` is async, so it would print `{}` and seem to work; make it synchronous".into(),
            );
        }
        let alloc = self.function("alloc", "(i32) -> i32").filter(|_| wasi.is_none());
        Ok(Entries { is_wasi: wasi.is_some(), main, alloc, start: self.start, imports })
    }

    pub fn warnings(&self) -> Vec<String> {
        let missing = sections::missing(self.wasm);
        let unsealed = (!missing.is_empty())
            .then(|| format!("it lacks `{}`, so Rotifer's verifier fails it", missing.join("`, `")));
        let costly = "wasmtime may charge a little more fuel than is shown, for setting up its references";
        unsealed.into_iter().chain(self.has_costly_start.then(|| costly.into())).collect()
    }

    fn function(&self, name: &str, wanted: &str) -> Option<u32> {
        let export = self.exports.iter().find(|it| it.name == name && it.kind == ExternalKind::Func)?;
        (self.describe(self.types.as_ref().entity_type_from_export(export)?) == wanted)
            .then_some(export.index)
    }

    fn describe(&self, entity: EntityType) -> String {
        match entity {
            EntityType::Func(id) | EntityType::FuncExact(id) => signature(self.types[id].unwrap_func()),
            EntityType::Memory(_) => "a memory".into(),
            EntityType::Table(_) => "a table".into(),
            EntityType::Global(_) => "a global".into(),
            EntityType::Tag(_) => "a tag".into(),
        }
    }
}

impl Anatomy {
    pub fn of(wasm: &[u8], limits: &Limits) -> Self {
        let sections = sections::all(wasm).map(|it| it.item()).collect();
        let facts = vec![("Size".to_owned(), format!("{} bytes", wasm.len()))];
        let mut anatomy = Self { sections, facts, ..Self::default() };
        let module = match Valid::of(wasm) {
            Ok(module) => module,
            Err(refusal) => return Self { refusal: Some(refusal), ..anatomy },
        };
        let known = module.types.as_ref();
        let imports = known.core_imports().into_iter().flatten();
        anatomy.imports =
            imports.map(|(from, name, it)| (format!("{from}.{name}"), module.describe(it))).collect();
        let exports = known.core_exports().into_iter().flatten();
        anatomy.exports = exports.map(|(name, it)| (name.into(), module.describe(it))).collect();
        anatomy.warnings = module.warnings();
        if let Some(memory) = (known.memory_count() > 0).then(|| known.memory_at(0)) {
            let most = memory
                .maximum
                .map_or("no maximum of its own".into(), |it| format!("at most {} KiB", it * 64));
            anatomy.facts.push(("Memory".into(), format!("{} KiB at first, {most}", memory.initial * 64)));
        }
        match module.entries(limits) {
            Err(refusal) => anatomy.refusal = Some(refusal),
            Ok(entries) => {
                let abi = if entries.is_wasi { "WASI, through _start" } else { "direct, through express" };
                anatomy.facts.push(("ABI".into(), abi.into()));
                let abilities: indexmap::IndexSet<_> =
                    entries.imports.iter().filter_map(|it| it.ability()).collect();
                anatomy.abilities = abilities.into_iter().map(str::to_owned).collect();
            }
        }
        anatomy
    }
}

fn signature(function: &FuncType) -> String {
    let list =
        |types: &[wasmparser::ValType]| types.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    match function.results() {
        [] => format!("({})", list(function.params())),
        results => format!("({}) -> {}", list(function.params()), list(results)),
    }
}

/// Whether a section holds what wasmtime sets up with code of its own, and charges for.
fn is_costly(payload: &Payload) -> wasmparser::Result<bool> {
    let mut is_costly = false;
    match payload {
        Payload::GlobalSection(globals) => {
            for global in globals.clone() {
                is_costly |= global?.ty.content_type.is_reference_type();
            }
        }
        Payload::ElementSection(elements) => {
            for element in elements.clone() {
                let element = element?;
                let is_computed = matches!(element.items, ElementItems::Expressions(..));
                is_costly |= is_computed || matches!(element.kind, ElementKind::Passive);
            }
        }
        _ => {}
    }
    Ok(is_costly)
}
