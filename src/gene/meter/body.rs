//! Rewrites one function so that it keeps the counter.
//!
//! The counter lives in a local, and in its global across calls. Fuel is not subtracted where it is spent:
//! it is owed, as an amount known while rewriting, until a check, a call or a meeting of two paths needs it.
//! The first path to a label sets what is owed there, and only later paths pay the difference.

use wasm_encoder::{BlockType, Encode, InstructionSink, ValType};
use wasmparser::BinaryReader;

use super::Added;
use super::counter::{self, FUEL, FUEL_SHIFT};
use super::scan::{Kind, Scan};

struct Label {
    /// What every path owes on arriving, once that is settled.
    owed: Option<i64>,
    /// What was owed at the start, where an `else` starts too.
    owed_before: i64,
    is_loop: bool,
}

struct Writer<'a> {
    added: &'a Added,
    code: Vec<u8>,
    /// The first added local, which holds the counter, and the types of all added locals.
    counter: u32,
    locals: Vec<ValType>,
    weight: i64,
    owed: i64,
    /// False from a jump until the next label.
    is_reached: bool,
    labels: Vec<Label>,
}

/// The new body. `results` is the type of a block that gives what the function does.
pub fn rewrite(wasm: &[u8], scan: &Scan, results: BlockType, added: &Added) -> wasmparser::Result<Vec<u8>> {
    let mut writer = Writer {
        added,
        code: Vec::with_capacity(scan.bytes.len() * 2),
        counter: scan.locals,
        locals: vec![ValType::I64],
        weight: counter::weight(scan.values),
        owed: 0,
        is_reached: true,
        labels: Vec::new(),
    };
    writer.enter();
    // This block takes the place of the function's own label, so that no branch can skip the way out.
    writer.open(scan.is_pinned.then_some(0), false);
    writer.sink().block(results);
    let mut copied = scan.code_start;
    for event in &scan.events {
        let (start, end) = (event.bytes.start as usize, event.bytes.end as usize);
        writer.code.extend_from_slice(&wasm[copied..start]);
        writer.owed += i64::from(event.cost);
        writer.write(event.kind, &wasm[start..end]);
        copied = end;
    }
    writer.store(writer.weight);
    writer.sink().end();

    let mut declared = BinaryReader::new(&wasm[scan.bytes.start..scan.code_start], 0);
    let mut body = Vec::with_capacity(writer.code.len() + 32);
    (declared.read_var_u32()? + writer.locals.len() as u32).encode(&mut body);
    body.extend_from_slice(declared.read_bytes(declared.bytes_remaining())?);
    for local in writer.locals {
        1_u32.encode(&mut body);
        local.encode(&mut body);
    }
    body.append(&mut writer.code);
    Ok(body)
}

impl Writer<'_> {
    fn write(&mut self, kind: Kind, instruction: &[u8]) {
        let (counter, added) = (self.counter, self.added);
        match kind {
            Kind::Block { is_pinned } => self.open(is_pinned.then_some(0), false),
            Kind::If { is_pinned, has_else: true } => self.open(is_pinned.then_some(0), false),
            Kind::If { is_pinned, has_else: false } => {
                self.settle(if is_pinned { 0 } else { self.owed });
                self.open(Some(self.owed), false);
            }
            Kind::Loop => {
                self.settle(0);
                self.open(Some(0), true);
            }
            Kind::Else => {
                self.fall_through();
                self.owed = self.label(0).owed_before;
            }
            Kind::End if self.label(0).is_loop => drop(self.labels.pop()),
            Kind::End => {
                self.fall_through();
                self.owed = self.labels.pop().and_then(|label| label.owed).unwrap_or_default();
            }
            Kind::Br(depth) | Kind::BrIf(depth) => self.approach(depth),
            Kind::BrTable => self.settle(0),
            Kind::Return => self.store(self.weight),
            Kind::Call => self.store(0),
            Kind::Bulk => {
                let length = self.scratch(ValType::I32);
                self.sink().local_tee(length).local_get(counter).local_get(length).i64_extend_i32_u();
                self.sink().i64_const(FUEL_SHIFT).i64_shl().i64_sub().local_set(counter);
                self.check();
            }
            Kind::Grow { is_checked } => {
                if is_checked {
                    self.check();
                }
                self.sink().call(added.grow);
                return;
            }
            Kind::Unreachable | Kind::Float(_) | Kind::Plain => {}
        }
        self.code.extend_from_slice(instruction);
        match kind {
            Kind::Loop => self.check(),
            Kind::Br(_) | Kind::BrTable | Kind::Return | Kind::Unreachable => self.is_reached = false,
            Kind::Call => {
                self.sink().global_get(added.counter).local_set(counter);
                self.owed = 0;
            }
            Kind::Float(shape) => {
                let scratch = self.scratch(shape.value_type());
                shape.canonicalise(&mut self.sink(), scratch);
            }
            _ => {}
        }
    }

    fn sink(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.code)
    }

    fn scratch(&mut self, wanted: ValType) -> u32 {
        let at = self.locals.iter().position(|it| *it == wanted).unwrap_or_else(|| {
            self.locals.push(wanted);
            self.locals.len() - 1
        });
        self.counter + at as u32
    }

    fn open(&mut self, owed: Option<i64>, is_loop: bool) {
        self.labels.push(Label { owed, owed_before: self.owed, is_loop });
    }

    /// The function is valid, so every depth has its label.
    fn label(&mut self, depth: u32) -> &mut Label {
        let at = self.labels.len() - 1 - depth as usize;
        &mut self.labels[at]
    }

    fn approach(&mut self, depth: u32) {
        let owed = self.owed;
        let agreed = *self.label(depth).owed.get_or_insert(owed);
        self.settle(agreed);
    }

    fn fall_through(&mut self) {
        if std::mem::replace(&mut self.is_reached, true) {
            self.approach(0);
        }
    }

    /// Pays all that is owed but `rest`.
    fn settle(&mut self, rest: i64) {
        let (counter, due) = (self.counter, std::mem::replace(&mut self.owed, rest) - rest);
        if due != 0 {
            self.sink().local_get(counter).i64_const(-due * FUEL).i64_add().local_set(counter);
        }
    }

    /// Puts the true counter in its global, with `slots` of stack given back.
    fn store(&mut self, slots: i64) {
        let (counter, global, due) = (self.counter, self.added.counter, self.owed * FUEL + slots);
        self.sink().local_get(counter).i64_const(-due).i64_add().global_set(global);
    }

    fn enter(&mut self) {
        let (counter, added, change) = (self.counter, self.added, self.weight - FUEL);
        self.sink().global_get(added.counter).i64_const(change).i64_add().local_tee(counter);
        self.sink().i64_const(counter::STOPS).i64_and().i64_const(0).i64_ne().if_(BlockType::Empty);
        self.sink().local_get(counter).global_set(added.stopped).unreachable().end();
    }

    fn check(&mut self) {
        self.settle(0);
        let (counter, stopped) = (self.counter, self.added.stopped);
        self.sink().local_get(counter).i64_const(0).i64_lt_s().if_(BlockType::Empty);
        self.sink().i64_const(-1).global_set(stopped).unreachable().end();
    }
}
