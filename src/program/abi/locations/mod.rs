//! Where each value travels, as LLVM 22's code generators have it.
//!
//! A compiler has already turned C's types into scalars, so a model only hands out registers and
//! stack slots. It gives up on a type that it does not know.

mod aarch64;
mod pieces;
mod riscv;
mod s390x;
mod x86_64;

pub(super) use pieces::{Location, Piece, Pieces};

use self::pieces::Frame;
use super::prototype::{Passed, Prototype, SPECIAL_REGISTERS};
use super::target::Model;
use crate::Kind;

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Locations {
    pub(super) model: Model,
    result: Pieces,
    params: Pieces,
}

impl Locations {
    pub(super) fn of(prototype: &Prototype) -> Option<Locations> {
        let model = prototype.target.model(prototype.convention)?;
        let [result, params] = [true, false].map(|of_result| locate(model, prototype, of_result));
        Some(Locations { model, result: result?, params: params? })
    }

    pub(super) fn pieces(&self, of_result: bool) -> &Pieces {
        if of_result { &self.result } else { &self.params }
    }
}

fn locate(model: Model, prototype: &Prototype, is_result: bool) -> Option<Pieces> {
    let mut frame = Frame::new(prototype.units, is_result);
    for (index, value) in prototype.values(is_result).iter().enumerate() {
        let passed = Passed { value, by: prototype };
        let mut unknown = SPECIAL_REGISTERS.iter().chain(&[Kind::IN_ALLOCA, Kind::PREALLOCATED]);
        if unknown.any(|&kind| passed.attrs().has(kind)) {
            return None;
        }
        frame.value = index;
        match model {
            Model::SystemV => x86_64::system_v(&mut frame, passed),
            Model::Win64 => x86_64::windows(&mut frame, passed),
            Model::Aapcs => aarch64::locate(&mut frame, passed, false),
            Model::AppleArm64 => aarch64::locate(&mut frame, passed, true),
            Model::RiscV | Model::RiscVSoftFloat => riscv::locate(&mut frame, passed),
            Model::S390x => s390x::locate(&mut frame, passed),
        }?;
    }
    Some(frame.finish())
}
