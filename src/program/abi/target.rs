//! What the comparison knows about a module's target, and about the registers of one function.

use crate::module::{Convention, Module};
use crate::rules::Rules;
use crate::triple::{Arch, Os, Triple};
use crate::{Attrs, Place};

/// An ABI for which we know where each value travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Model {
    /// x86-64, but for Windows.
    SystemV,
    Win64,
    /// AArch64's standard.
    Aapcs,
    AppleArm64,
    /// 64 bits, with floating-point registers: LP64D.
    RiscV,
    S390x,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Target {
    /// `None` if the module has no triple. Then its attributes are all that there is to go by.
    pub(super) arch: Option<Arch>,
    /// That of C's calling convention.
    model: Option<Model>,
    pub(super) pointer_bytes: u64,
}

impl Target {
    pub(super) fn of(module: &Module) -> Target {
        let pointer_bytes = module.pointer_layout().map_or(1, |pointer| pointer.size());
        let is_big_endian = module.data_layout().is_some_and(|layout| layout.starts_with('E'));
        let triple = module.triple().map(Triple::parse);
        let model = triple.and_then(|Triple { arch, os, .. }| match (arch, os) {
            (Arch::SystemZ, os) if os != Os::Zos => Some(Model::S390x),
            _ if is_big_endian || pointer_bytes != 8 => None,
            (Arch::X86_64, Os::Windows | Os::Uefi) => Some(Model::Win64),
            (Arch::X86_64, _) => Some(Model::SystemV),
            (Arch::AArch64, Os::Windows) => None,
            (Arch::AArch64, Os::Darwin) => Some(Model::AppleArm64),
            (Arch::AArch64, _) => Some(Model::Aapcs),
            (Arch::RiscV64, _) => Some(Model::RiscV),
            _ => None,
        });
        Target { arch: triple.map(|triple| triple.arch), model, pointer_bytes }
    }

    /// Returns C's convention for those that are only another name for it here.
    pub(super) fn resolve(self, convention: Convention) -> Convention {
        match (self.model, convention) {
            (Some(Model::SystemV), Convention::X86_64_SYSV)
            | (Some(Model::Win64), Convention::WIN64)
            | (
                Some(Model::SystemV | Model::Win64),
                Convention::X86_STDCALL | Convention::X86_FASTCALL | Convention::X86_THISCALL,
            ) => Convention::C,
            _ => convention,
        }
    }

    pub(super) fn model(self, convention: Convention) -> Option<Model> {
        match (self.model?, convention) {
            (model, Convention::C) => Some(model),
            // The optimizer gives it to local functions. Only on RISC-V does it use other registers.
            (model, Convention::FAST) if model != Model::RiscV => Some(model),
            (Model::SystemV, Convention::WIN64) => Some(Model::Win64),
            (Model::Win64, Convention::X86_64_SYSV) => Some(Model::SystemV),
            _ => None,
        }
    }

    /// Whether `signext` and `zeroext` mean anything on an integer of `bits` bits.
    pub(super) fn extends(self, bits: u64) -> bool {
        use Arch::*;
        let register_bits = match self.arch {
            None | Some(RiscV64 | SystemZ | Mips64 | PowerPc64 | LoongArch64 | Sparc64) => 64,
            Some(Avr | Msp430) => 16,
            Some(_) => 32,
        };
        bits < register_bits
    }

    /// Whether the side that takes such an integer trusts the upper bits, if it has the attribute.
    pub(super) fn trusts_extension(self, convention: Convention, place: Place, bits: u64) -> bool {
        use Arch::*;
        let is_bool = bits == 1;
        match self.arch {
            // x86 has registers of 8 and 16 bits, and extends such values after taking them.
            _ if self.model(convention) == Some(Model::Win64) => is_bool,
            Some(X86 | X86_64) => is_bool || place != Place::Return,
            // There a `bool` is extended whether or not it says so.
            Some(AArch64) => !is_bool,
            None
            | Some(Arm | Mips | Mips64 | PowerPc | PowerPc64 | RiscV32 | RiscV64 | SystemZ)
            | Some(LoongArch32 | LoongArch64 | Sparc | Sparc64 | Wasm32 | Wasm64) => true,
            Some(_) => false,
        }
    }
}

/// The registers that a function's target features give it for floats and vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Units {
    /// `false` if floats travel as integers, and `None` if we cannot tell.
    pub(super) has_floats: Option<bool>,
    /// The vector registers have at least the first width, and at most the second, in bits.
    pub(super) vector_bits: [u64; 2],
}

impl Units {
    pub(super) fn of(module: &Module, target: Target, function: &Attrs) -> Units {
        let rules = Rules::ANY.for_target(module.triple().unwrap_or_default());
        let features = rules.target_features(function).unwrap_or_default();
        let has = |name| features.get(name);
        let is_soft =
            has("soft-float") == Some(true) || function.string("use-soft-float") == Some("true");
        let hard = |least, most| Units { has_floats: Some(true), vector_bits: [least, most] };
        let without_vectors = |has_floats| Units { has_floats, vector_bits: [0, 0] };
        match target.model {
            Some(Model::SystemV | Model::Win64 | Model::S390x) if is_soft => {
                without_vectors(Some(false))
            }
            Some(Model::SystemV | Model::Win64) => match (has("avx"), has("avx512f")) {
                _ if [has("sse"), has("sse2")].contains(&Some(false)) => without_vectors(None),
                (_, Some(true)) if !may_avoid_512_bits(function) => hard(512, 512),
                (Some(false), _) => hard(128, 128),
                (Some(true), Some(false)) => hard(256, 256),
                (Some(true), _) => hard(256, 512),
                (None, _) => hard(128, 512),
            },
            Some(Model::Aapcs | Model::AppleArm64) => match has("fp-armv8") {
                Some(false) => without_vectors(Some(false)),
                _ => hard(128, 128),
            },
            Some(Model::S390x) if has("vector") == Some(true) => hard(128, 128),
            Some(Model::S390x | Model::RiscV) => without_vectors(Some(true)),
            None => without_vectors(None),
        }
    }
}

/// Where a function says that narrower vectors will do, the processor's tuning decides.
fn may_avoid_512_bits(function: &Attrs) -> bool {
    let needed = function.string("min-legal-vector-width").and_then(|bits| bits.parse().ok());
    needed.is_some_and(|bits: u64| bits <= 256)
}
