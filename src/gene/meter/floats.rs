//! Which instructions can make a NaN whose bits vary, and the code that makes it the canonical one.

use wasm_encoder::{InstructionSink, ValType};
use wasmparser::Operator::{self, *};

const NAN_32: u32 = 0x7fc0_0000;
const NAN_64: u64 = 0x7ff8_0000_0000_0000;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    F32,
    F64,
    F32x4,
    F64x2,
}

pub fn shape(operator: &Operator) -> Option<Shape> {
    Some(match operator {
        F32Add | F32Sub | F32Mul | F32Div | F32Min | F32Max | F32Sqrt => Shape::F32,
        F32Ceil | F32Floor | F32Trunc | F32Nearest | F32DemoteF64 => Shape::F32,
        F64Add | F64Sub | F64Mul | F64Div | F64Min | F64Max | F64Sqrt => Shape::F64,
        F64Ceil | F64Floor | F64Trunc | F64Nearest | F64PromoteF32 => Shape::F64,
        F32x4Add | F32x4Sub | F32x4Mul | F32x4Div | F32x4Min | F32x4Max | F32x4Sqrt => Shape::F32x4,
        F32x4Ceil | F32x4Floor | F32x4Trunc | F32x4Nearest | F32x4DemoteF64x2Zero => Shape::F32x4,
        F64x2Add | F64x2Sub | F64x2Mul | F64x2Div | F64x2Min | F64x2Max | F64x2Sqrt => Shape::F64x2,
        F64x2Ceil | F64x2Floor | F64x2Trunc | F64x2Nearest | F64x2PromoteLowF32x4 => Shape::F64x2,
        _ => return None,
    })
}

/// Whether the instruction gives the same for every scalar NaN, once its own result is canonical.
pub fn is_blind(operator: &Operator) -> bool {
    matches!(shape(operator), Some(Shape::F32 | Shape::F64))
        || matches!(operator, F32Eq | F32Ne | F32Lt | F32Gt | F32Le | F32Ge)
        || matches!(operator, F64Eq | F64Ne | F64Lt | F64Gt | F64Le | F64Ge)
}

impl Shape {
    pub fn value_type(self) -> ValType {
        match self {
            Self::F32 => ValType::F32,
            Self::F64 => ValType::F64,
            Self::F32x4 | Self::F64x2 => ValType::V128,
        }
    }

    /// Keeps the top of the stack where it equals itself, and puts the canonical NaN elsewhere.
    pub fn canonicalise(self, code: &mut InstructionSink, scratch: u32) {
        code.local_tee(scratch);
        match self {
            Self::F32 => code.f32_const(f32::from_bits(NAN_32).into()),
            Self::F64 => code.f64_const(f64::from_bits(NAN_64).into()),
            Self::F32x4 => code.v128_const(i128::from(NAN_32) * (1 << 96 | 1 << 64 | 1 << 32 | 1)),
            Self::F64x2 => code.v128_const(i128::from(NAN_64) * (1 << 64 | 1)),
        };
        code.local_get(scratch).local_get(scratch);
        match self {
            Self::F32 => code.f32_eq().select(),
            Self::F64 => code.f64_eq().select(),
            Self::F32x4 => code.f32x4_eq().v128_bitselect(),
            Self::F64x2 => code.f64x2_eq().v128_bitselect(),
        };
    }
}
