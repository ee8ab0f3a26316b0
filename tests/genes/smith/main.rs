//! `smith FOLDER FIRST COUNT` writes Genes made of wasm-smith's modules, one for each seed.
//!
//! Each gets an `express` that calls all its functions, and answers with a hash of every bit of their
//! results, the globals and the start of the memory.

use std::error::Error;
use std::fmt::Write;

use wasmparser::ValType;
use wasmparser::types::TypesRef;

const ARGUMENTS: [&str; 6] = ["0", "1", "-1", "7", "200", "65536"];
const FLOATS: [&str; 6] = ["0", "-1.5", "inf", "-nan:0x12345", "nan:0x200001", "3e30"];

/// Calls and rounds of loops after which a bounded function returns.
const STEPS: u32 = 60;

const HASHING: &str = "
(global $hash (mut i64) (i64.const 1))
(func $i64 (param i64)
  (global.set $hash (i64.add (i64.mul (i64.rotl (global.get $hash) (i64.const 7)) (i64.const 31)) (local.get 0))))
(func $i32 (param i32) (call $i64 (i64.extend_i32_u (local.get 0))))
(func $f32 (param f32) (call $i32 (i32.reinterpret_f32 (local.get 0))))
(func $f64 (param f64) (call $i64 (i64.reinterpret_f64 (local.get 0))))
(func $v128 (param v128)
  (call $i64 (i64x2.extract_lane 0 (local.get 0))) (call $i64 (i64x2.extract_lane 1 (local.get 0))))
(func $funcref (param funcref) (call $i32 (ref.is_null (local.get 0))))
(func $externref (param externref) (call $i32 (ref.is_null (local.get 0))))
(func $answer (result i32) (local $at i32)
  (if (i32.eqz (memory.size)) (then (drop (memory.grow (i32.const 1)))))
  (loop
    (call $i64 (i64.load (local.get $at)))
    (br_if 0 (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.const 65536))))
  (i64.store (i32.const 1) (i64.or (i64.and (global.get $hash) (i64.const 0x0f0f0f0f0f0f0f0f)) (i64.const 0x4040404040404040)))
  (i64.store (i32.const 9) (i64.or (i64.and (i64.shr_u (global.get $hash) (i64.const 4)) (i64.const 0x0f0f0f0f0f0f0f0f)) (i64.const 0x4040404040404040)))
  (i32.store8 (i32.const 0) (i32.const 34))
  (i32.store16 (i32.const 17) (i32.const 34))
  (i32.const 0))";

fn main() -> Result<(), Box<dyn Error>> {
    let [_, folder, first, count] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: smith FOLDER FIRST COUNT".into());
    };
    for seed in (first.parse()?..).take(count.parse()?) {
        std::fs::write(format!("{folder}/{seed}.wasm"), gene(&mut fastrand::Rng::with_seed(seed))?)?;
    }
    Ok(())
}

fn config(random: &mut fastrand::Rng) -> wasm_smith::Config {
    wasm_smith::Config {
        allow_start_export: random.bool(),
        disallow_traps: random.u8(..8) > 0,
        reference_types_enabled: random.u8(..3) == 0,
        max_imports: 0,
        max_exports: 0,
        min_types: 4,
        max_types: 8,
        min_funcs: 4,
        max_funcs: 12,
        max_globals: 8,
        max_instructions: 400,
        min_memories: 1,
        max_memories: 1,
        max_memory32_bytes: 1 << 20,
        max_table_elements: 1000,
        max_element_segments: 3,
        max_data_segments: 3,
        acquire_release_atomics_enabled: false,
        compact_imports_enabled: false,
        custom_page_sizes_enabled: false,
        exceptions_enabled: false,
        extended_const_enabled: false,
        gc_enabled: false,
        memory64_enabled: false,
        relaxed_simd_enabled: false,
        tail_call_enabled: false,
        threads_enabled: false,
        wide_arithmetic_enabled: false,
        ..Default::default()
    }
}

fn gene(random: &mut fastrand::Rng) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut noise = vec![0; 32 << 10];
    random.fill(&mut noise);
    let wasm = wasm_smith::Module::new(config(random), &mut arbitrary::Unstructured::new(&noise))?.to_bytes();
    let types = wasmparser::validate(&wasm)?;
    let (known, mut body) = (types.as_ref(), String::new());
    for index in 0..known.function_count() {
        let function = known[known.core_function_at(index)].unwrap_func();
        function.params().iter().try_for_each(|kind| writeln!(body, "{}", argument(*kind, random)))?;
        writeln!(body, "i32.const {STEPS} global.set $steps call {index}")?;
        function.results().iter().rev().try_for_each(|kind| writeln!(body, "call ${kind}"))?;
    }
    for index in 0..known.global_count() {
        writeln!(body, "global.get {index} call ${}", known.global_at(index).content_type)?;
    }
    let mut text = wasmprinter::print_bytes(&wasm)?;
    if random.u8(..8) > 0 {
        text = bounded(&text, known, random);
    }
    let open = text.trim_end().trim_end_matches(')');
    let express = format!(r#"(func (export "express") (param i32 i32) (result i32) {body} call $answer)"#);
    Ok(wat::parse_str(format!(
        r#"{open} (global $steps (mut i32) (i32.const {STEPS})) {HASHING} {express} (export "memory" (memory 0)))"#
    ))?)
}

/// Most of wasm-smith's functions never end, and fuel can be compared only for those that do.
fn bounded(text: &str, known: TypesRef, random: &mut fastrand::Rng) -> String {
    let (mut bounded, mut guard, mut functions, mut is_due) = (String::new(), String::new(), 0.., false);
    for line in text.lines() {
        if line.starts_with("  (func ") {
            let function = known[known.core_function_at(functions.next().unwrap_or_default())].unwrap_func();
            let results: Vec<_> = function.results().iter().map(|kind| argument(*kind, random)).collect();
            let count = "(global.set $steps (i32.sub (global.get $steps) (i32.const 1)))";
            guard =
                format!("(if (i32.eqz (global.get $steps)) (then {} return)) {count}\n", results.join(" "));
            is_due = true;
        } else if line.starts_with("    ") && !line.starts_with("    (") && std::mem::take(&mut is_due) {
            bounded += &guard;
        }
        is_due |= line.trim_start().starts_with("loop");
        bounded += &format!("{line}\n");
    }
    bounded
}

fn argument(kind: ValType, random: &mut fastrand::Rng) -> String {
    let mut pick = |all: [&'static str; 6]| all[random.usize(..all.len())];
    match kind {
        ValType::I32 | ValType::I64 => format!("{kind}.const {}", pick(ARGUMENTS)),
        ValType::F32 | ValType::F64 => format!("{kind}.const {}", pick(FLOATS)),
        ValType::V128 => format!("v128.const f32x4 {}", [(); 4].map(|()| pick(FLOATS)).join(" ")),
        ValType::Ref(reference) => {
            format!("ref.null {}", if reference.is_func_ref() { "func" } else { "extern" })
        }
    }
}
