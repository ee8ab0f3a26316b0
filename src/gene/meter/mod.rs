//! Rewrites a valid module so that it counts its own fuel, as wasmtime 48 does, and its stack depth.
//!
//! All that is added gets an index past the module's own, which validation has shown it never to name.
//! Its exports are replaced by ours. So a Gene can neither reach the counter nor pass something off as it.

mod body;
pub mod counter;
mod floats;
mod scan;

use std::collections::BTreeSet;

use wasm_encoder::reencode::{Error, Reencode, RoundtripReencoder};
use wasm_encoder::{
    BlockType, CodeSection, ConstExpr, ExportKind, ExportSection, Function, FunctionSection, GlobalSection,
    GlobalType, MemorySection, Module, RawSection, SectionId, TableSection, TypeSection, ValType,
};

use super::anatomy::{Entries, PAGE_BYTES, Valid};
use super::run::Limits;
pub use scan::Scan;

/// Names the way that fuel and depth are counted. A change that alters any result needs a new name.
pub const RULES: &str = "wasmtime-48/1";

/// What wasmtime charges for calling a start function.
pub const START_FUEL: i64 = 2;

/// The exports of a metered module.
pub mod export {
    pub const MEMORY: &str = "memory";
    pub const START: &str = "start";
    pub const ALLOC: &str = "alloc";
    pub const MAIN: &str = "main";
    pub const COUNTER: &str = "counter";
    /// Negative once the fuel has run out, positive once the stack has.
    pub const STOPPED: &str = "stopped";
    /// Who has denied a `memory.grow` that the module's own maximum allows.
    pub const DENIED: &str = "denied";
}

pub const DENIED_BY_LIMIT: i64 = 1;
pub const DENIED_BY_ENGINE: i64 = 2;

/// The pages that a 32-bit memory can have.
const ALL_PAGES: u64 = 1 << 16;

/// The indices of the added globals and function.
struct Added {
    counter: u32,
    stopped: u32,
    denied: u32,
    grow: u32,
}

pub fn meter(module: &Valid, entries: &Entries, limits: &Limits) -> Result<Vec<u8>, Error> {
    let (known, mut convert) = (module.types.as_ref(), RoundtripReencoder);
    let first = known.global_count();
    let added = Added { counter: first, stopped: first + 1, denied: first + 2, grow: known.function_count() };

    let (mut types, mut functions, mut code) =
        (TypeSection::new(), FunctionSection::new(), CodeSection::new());
    if let Some(own) = &module.type_section {
        convert.parse_type_section(&mut types, own.clone())?;
    }
    // By function type: the block with its results.
    let mut blocks = vec![None; types.len() as usize];
    for (type_index, scan) in &module.bodies {
        let block = &mut blocks[*type_index as usize];
        if block.is_none() {
            let results = known[known.core_type_at_in_module(*type_index)].unwrap_func().results();
            types.ty().function([], convert.val_types(results.to_vec())?);
            *block = Some(BlockType::FunctionType(types.len() - 1));
        }
        functions.function(*type_index);
        code.raw(&body::rewrite(module.wasm, scan, block.unwrap_or(BlockType::Empty), &added)?);
    }
    functions.function(types.len());
    types.ty().function([ValType::I32], [ValType::I32]);

    let (mut memories, mut memory) = (MemorySection::new(), convert.memory_type(known.memory_at(0))?);
    let own_pages = memory.maximum.unwrap_or(ALL_PAGES);
    let pages = own_pages.min(limits.memory_bytes / PAGE_BYTES);
    memory.maximum = Some(pages);
    memories.memory(memory);
    code.function(&grow(own_pages, pages, added.denied));

    let mut tables = TableSection::new();
    for index in 0..known.table_count() {
        let mut table = convert.table_type(known.table_at(index))?;
        table.maximum = Some(table.maximum.unwrap_or(u64::MAX).min(limits.table_elements));
        tables.table(table);
    }

    let (mut globals, mut exports) = (GlobalSection::new(), exports(module, entries));
    if let Some(own) = &module.global_section {
        convert.parse_global_section(&mut globals, own.clone())?;
    }
    for name in [export::COUNTER, export::STOPPED, export::DENIED] {
        exports.export(name, ExportKind::Global, globals.len());
        globals.global(
            GlobalType { val_type: ValType::I64, mutable: true, shared: false },
            &ConstExpr::i64_const(0),
        );
    }

    let copy = |into: &mut Module, id: SectionId| {
        if let Some(data) = module.section(id as u8) {
            into.section(&RawSection { id: id as u8, data });
        }
    };
    let mut metered = Module::new();
    copy(metered.section(&types), SectionId::Import);
    metered.section(&functions).section(&tables).section(&memories).section(&globals).section(&exports);
    copy(&mut metered, SectionId::Element);
    copy(&mut metered, SectionId::DataCount);
    copy(metered.section(&code), SectionId::Data);
    Ok(metered.finish())
}

/// The start function becomes an export too, so that the counter can be read if it traps.
fn exports(module: &Valid, entries: &Entries) -> ExportSection {
    let mut exports = ExportSection::new();
    exports.export(export::MEMORY, ExportKind::Memory, 0).export(
        export::MAIN,
        ExportKind::Func,
        entries.main,
    );
    for (name, index) in [(export::START, entries.start), (export::ALLOC, entries.alloc)] {
        if let Some(index) = index {
            exports.export(name, ExportKind::Func, index);
        }
    }
    // `ref.func` is valid only for a function that is named outside the code, which an export may have done.
    let referenced: BTreeSet<_> = module.bodies.iter().flat_map(|(_, scan)| &scan.references).collect();
    for index in referenced {
        exports.export(&index.to_string(), ExportKind::Func, *index);
    }
    exports
}

/// Stands in for `memory.grow`, and notes a denial that the module did not bring on itself.
fn grow(own_pages: u64, pages: u64, denied: u32) -> Function {
    let (delta, result, wanted) = (0, 1, 2);
    let mut function = Function::new([(1, ValType::I32), (1, ValType::I64)]);
    let mut code = function.instructions();
    code.local_get(delta).memory_grow(0).local_tee(result).i32_const(-1).i32_eq();
    code.memory_size(0).i64_extend_i32_u().local_get(delta).i64_extend_i32_u().i64_add().local_tee(wanted);
    code.i64_const(own_pages as i64).i64_le_u().i32_and().if_(BlockType::Empty);
    code.i64_const(DENIED_BY_LIMIT).i64_const(DENIED_BY_ENGINE);
    code.local_get(wanted).i64_const(pages as i64).i64_gt_u().select();
    code.global_get(denied).i64_or().global_set(denied).end();
    code.local_get(result).end();
    function
}
