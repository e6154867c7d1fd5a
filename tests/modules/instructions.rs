//! The type that each record of a body gives, which the signature of a later call depends on.

use irattr::{FloatKind, Place, ValueType};

use crate::bitstream::Writer;
use crate::support::read;

/// Positions in the table of types.
mod ty {
    pub(super) const VOID: u64 = 0;
    pub(super) const INT: u64 = 1;
    pub(super) const FLOAT: u64 = 2;
    pub(super) const INTS: u64 = 3;
    pub(super) const PAIR: u64 = 4;
    pub(super) const TO_FLOAT: u64 = 5;
    pub(super) const WIDE_INTS: u64 = 6;
    pub(super) const VARIADIC: u64 = 7;
    pub(super) const CALLER: u64 = 8;
}

// The caller's parameters as the first instruction names them: counting back from itself.
const INT: u64 = 6;
const FLOAT: u64 = 5;
const INTS: u64 = 4;
const PAIR: u64 = 3;
const TO_FLOAT: u64 = 2;
const WIDE_INTS: u64 = 1;

/// `@f(i32, float, <2 x i32>, { i32, float }, float addrspace(3)*, <4 x i32>)` has the record, and
/// then passes the last value to `@g(...)`.
fn bitcode(code: u64, operands: &[u64], gives_value: bool) -> Vec<u8> {
    const HAS_TYPE: u64 = 1 << 15;
    let params = [ty::INT, ty::FLOAT, ty::INTS, ty::PAIR, ty::TO_FLOAT, ty::WIDE_INTS];
    let callee = params.len() as u64 + 2 + u64::from(gives_value);
    Writer::file(|file| {
        file.block(13, |block| block.blob(1, "LLVM14.0.0"));
        file.block(8, |module| {
            module.record(1, &[2]);
            module.block(17, |types| {
                types.record(2, &[]);
                types.record(7, &[32]);
                types.record(3, &[]);
                types.record(12, &[2, ty::INT]);
                types.record(18, &[0, ty::INT, ty::FLOAT]);
                types.record(8, &[ty::FLOAT, 3]);
                types.record(12, &[4, ty::INT]);
                types.record(21, &[1, ty::VOID]);
                types.record(21, &[&[0, ty::VOID], &params[..]].concat());
            });
            module.record(8, &[0, 1, ty::VARIADIC, 0, 1, 0, 0, 0, 0, 0]);
            module.record(8, &[1, 1, ty::CALLER, 0, 0, 0, 0, 0, 0, 0]);
            module.block(12, |body| {
                body.record(code, operands);
                body.record(34, &[0, HAS_TYPE, ty::VARIADIC, callee, 1]);
            });
        });
        file.block(23, |block| block.blob(1, "gf"));
    })
}

/// The type of the call's argument, if the call has a signature.
fn argument(bitcode: Vec<u8>) -> Option<ValueType> {
    let module = read(bitcode);
    let [call] = module.functions()[1].calls() else { panic!("one call was written") };
    call.signature()?.type_at(Place::Param(0))
}

#[test]
fn a_call_keeps_its_signature_after_each_instruction() {
    let (int, float) = (ValueType::integer(32), ValueType::float(FloatKind::FLOAT));
    // A name for messages, the record's code and operands, and the type of the value that it gives.
    let rows: &[(&str, u64, &[u64], Option<ValueType>)] = &[
        ("fadd", 2, &[FLOAT, FLOAT, 0], Some(float)),
        ("fneg", 56, &[FLOAT, 0], Some(float)),
        ("freeze", 58, &[INTS], Some(int.vector(2))),
        ("sitofp", 3, &[INT, ty::FLOAT, 6], Some(float)),
        ("icmp", 28, &[INTS, INTS, 32], Some(ValueType::integer(1).vector(2))),
        ("phi", 16, &[ty::FLOAT], Some(float)),
        ("extractelement", 6, &[INTS, INT], Some(int)),
        ("shufflevector", 8, &[INTS, INTS, WIDE_INTS], Some(int.vector(4))),
        ("extractvalue", 26, &[PAIR, 1], Some(float)),
        ("va_arg", 23, &[ty::TO_FLOAT, TO_FLOAT, ty::INT], Some(int)),
        ("alloca", 19, &[ty::INT, ty::INT, 0, 1 << 6, 5], Some(ValueType::pointer(5))),
        ("old alloca", 19, &[ty::TO_FLOAT, ty::INT, 0, 0], Some(ValueType::pointer(3))),
        ("load", 20, &[TO_FLOAT, ty::INT, 0, 0], Some(int)),
        ("old load", 20, &[TO_FLOAT, 0, 0], Some(float)),
        ("load atomic", 41, &[TO_FLOAT, ty::INT, 0, 0, 2, 1], Some(int)),
        ("old load atomic", 41, &[TO_FLOAT, 0, 0, 2, 1], Some(float)),
        ("atomicrmw", 59, &[TO_FLOAT, INT, 0, 0, 2, 1, 0], Some(int)),
        ("old atomicrmw", 38, &[TO_FLOAT, FLOAT, 0, 0, 2, 1], Some(float)),
        ("oldest cmpxchg", 37, &[TO_FLOAT, FLOAT, FLOAT, 0, 2, 1, 2], Some(float)),
        ("getelementptr", 43, &[0, ty::FLOAT, TO_FLOAT, INT], Some(ValueType::pointer(3))),
        ("old getelementptr", 4, &[TO_FLOAT, INTS], Some(ValueType::pointer(3).vector(2))),
        ("store", 44, &[TO_FLOAT, FLOAT, 0, 0], None),
        ("fence", 36, &[2, 1], None),
    ];
    for &(name, code, operands, result) in rows {
        // Where the instruction gives no value, the last one is the last parameter.
        let wanted = result.unwrap_or(int.vector(4));
        assert_eq!(argument(bitcode(code, operands, result.is_some())), Some(wanted), "{name}");
    }
}

#[test]
fn a_cmpxchg_gives_a_struct_of_the_old_value_and_a_flag() {
    let forms: [(u64, &[u64]); 2] = [
        (46, &[TO_FLOAT, FLOAT, FLOAT, 0, 2, 1, 2, 0]),
        (37, &[TO_FLOAT, FLOAT, FLOAT, 0, 2, 1, 2, 0]),
    ];
    for (code, operands) in forms {
        let ty = argument(bitcode(code, operands, true));
        assert!(ty.is_some() && ty != Some(ValueType::float(FloatKind::FLOAT)), "{code}");
    }
}

#[test]
fn a_call_after_an_unknown_instruction_is_found_without_a_signature() {
    assert_eq!(argument(bitcode(200, &[INT], true)), None);
}
