//! Validates one function, and notes the instructions at which code must be added.

use std::ops::Range;

use wasmparser::{FuncValidator, FunctionBody, Operator, OperatorsReader, ValType, ValidatorResources};

use super::floats::{self, Shape};

/// wasmtime makes no check before a bulk operation with a constant length up to this.
const SMALL_LENGTH: u32 = 128;

pub struct Scan {
    /// The function's bytes in the module, from its declarations of locals on.
    pub bytes: Range<usize>,
    pub code_start: usize,
    pub locals: u32,
    /// Parameters, locals and the highest operand stack, with a `v128` as two.
    pub values: u32,
    /// Whether a `br_table` can leave the function.
    pub is_pinned: bool,
    pub events: Vec<Event>,
    /// The functions that it names in `ref.func`.
    pub references: Vec<u32>,
}

pub struct Event {
    pub bytes: Range<u32>,
    /// The fuel of the instructions since the last event, this one included.
    pub cost: u32,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// `is_pinned` if a `br_table` can go to its end.
    Block {
        is_pinned: bool,
    },
    If {
        is_pinned: bool,
        has_else: bool,
    },
    Loop,
    Else,
    End,
    Br(u32),
    BrIf(u32),
    BrTable,
    Return,
    Unreachable,
    Call,
    /// Costs as much as the length on top of the stack.
    Bulk,
    Grow {
        is_checked: bool,
    },
    /// May give a NaN whose bits depend on the machine.
    Float(Shape),
    Plain,
}

impl Scan {
    pub fn of(
        body: &FunctionBody,
        validator: &mut FuncValidator<ValidatorResources>,
    ) -> wasmparser::Result<Self> {
        let mut reader = body.get_binary_reader();
        validator.read_locals(&mut reader)?;
        let locals = validator.len_locals();
        let mut scan = Self {
            bytes: body.range().start as usize..body.range().end as usize,
            code_start: reader.original_position() as usize,
            locals,
            values: 0,
            is_pinned: false,
            events: Vec::new(),
            references: Vec::new(),
        };
        let mut reader = OperatorsReader::new(reader);
        let (mut cost, mut highest, mut constant, mut has_vectors) = (0, 0, None, false);
        // The events that opened the enclosing blocks.
        let mut open = Vec::new();
        // Fresh floats on the operand stack: its height with each on top, and the event that made it.
        let mut fresh: Vec<(u32, usize)> = Vec::new();
        while !reader.eof() {
            let (operator, start) = reader.read_with_offset()?;
            if !fresh.is_empty() {
                scan.consume(&operator, validator, &mut fresh);
            }
            validator.op(start, &operator)?;
            let height = validator.operand_stack_height();
            if height > 0 && !has_vectors {
                has_vectors = validator.get_operand_type(0) == Some(Some(ValType::V128));
            }
            highest = highest.max(height);
            cost += price(&operator);
            match (scan.classify(&operator, constant, &mut open)?, constant) {
                (Kind::Plain, _) => {}
                (Kind::Bulk, Some(length @ ..=SMALL_LENGTH)) => cost += length,
                (kind, _) => {
                    match kind {
                        Kind::Float(Shape::F32 | Shape::F64) => fresh.push((height, scan.events.len())),
                        Kind::Float(_) | Kind::Call | Kind::Bulk | Kind::Grow { .. } => {}
                        _ => fresh.clear(),
                    }
                    let bytes = start as u32..reader.original_position() as u32;
                    scan.events.push(Event { bytes, cost: std::mem::take(&mut cost), kind });
                }
            }
            constant = if let Operator::I32Const { value } = operator { Some(value as u32) } else { None };
        }
        reader.finish()?;
        let wide = (0..locals).filter(|&at| validator.get_local_type(at) == Some(ValType::V128)).count();
        scan.values = locals + wide as u32 + highest * (1 + u32::from(has_vectors));
        Ok(scan)
    }

    /// A float needs no canonical form if what takes it cannot tell one NaN from another.
    fn consume(
        &mut self,
        operator: &Operator,
        validator: &FuncValidator<ValidatorResources>,
        fresh: &mut Vec<(u32, usize)>,
    ) {
        let Some((taken, _)) = operator.operator_arity(validator) else { return fresh.clear() };
        let left = validator.operand_stack_height().saturating_sub(taken);
        while let Some((_, event)) = fresh.pop_if(|(height, _)| *height > left) {
            if floats::is_blind(operator) {
                self.events[event].kind = Kind::Plain;
            }
        }
    }

    fn classify(
        &mut self,
        operator: &Operator,
        constant: Option<u32>,
        open: &mut Vec<usize>,
    ) -> wasmparser::Result<Kind> {
        use Operator::*;
        if matches!(operator, Block { .. } | If { .. } | Loop { .. }) {
            open.push(self.events.len());
        }
        Ok(match operator {
            Block { .. } => Kind::Block { is_pinned: false },
            If { .. } => Kind::If { is_pinned: false, has_else: false },
            Loop { .. } => Kind::Loop,
            Else => {
                if let Some(Kind::If { has_else, .. }) = open.last().map(|&at| &mut self.events[at].kind) {
                    *has_else = true;
                }
                Kind::Else
            }
            End => {
                open.pop();
                Kind::End
            }
            Br { relative_depth } => Kind::Br(*relative_depth),
            BrIf { relative_depth } => Kind::BrIf(*relative_depth),
            BrTable { targets } => {
                for depth in targets.targets().chain([Ok(targets.default())]) {
                    match open.iter().rev().nth(depth? as usize).map(|&at| &mut self.events[at].kind) {
                        Some(Kind::Block { is_pinned } | Kind::If { is_pinned, .. }) => *is_pinned = true,
                        Some(_) => {}
                        None => self.is_pinned = true,
                    }
                }
                Kind::BrTable
            }
            Return => Kind::Return,
            Unreachable => Kind::Unreachable,
            Call { .. } | CallIndirect { .. } => Kind::Call,
            MemoryCopy { .. } | MemoryFill { .. } | MemoryInit { .. } => Kind::Bulk,
            TableCopy { .. } | TableFill { .. } | TableInit { .. } | TableGrow { .. } => Kind::Bulk,
            MemoryGrow { .. } => Kind::Grow { is_checked: constant.is_none() },
            RefFunc { function_index } => {
                self.references.push(*function_index);
                Kind::Plain
            }
            other => floats::shape(other).map_or(Kind::Plain, Kind::Float),
        })
    }
}

fn price(operator: &Operator) -> u32 {
    use Operator::*;
    u32::from(!matches!(
        operator,
        Nop | Drop | Block { .. } | Loop { .. } | Else | End | Return | Unreachable
    ))
}
