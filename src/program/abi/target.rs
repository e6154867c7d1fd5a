//! What the comparison knows about a module's target, and about the registers of one function.

use crate::Attrs;
use crate::module::{Convention, Flag, Module};
use crate::rules::Rules;
use crate::triple::{Arch, Os, Triple};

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
    /// The same without them: LP64.
    RiscVSoftFloat,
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
            (Arch::RiscV64, _) => match module.flag("target-abi") {
                Some(Flag::Text(abi)) if **abi == *b"lp64" => Some(Model::RiscVSoftFloat),
                Some(Flag::Text(abi)) if **abi != *b"lp64d" => None,
                _ => Some(Model::RiscV),
            },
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
            (model, Convention::FAST) if self.arch != Some(Arch::RiscV64) => Some(model),
            (Model::SystemV, Convention::WIN64) => Some(Model::Win64),
            (Model::Win64, Convention::X86_64_SYSV) => Some(Model::SystemV),
            _ => None,
        }
    }

    /// The width to which `signext` and `zeroext` extend an integer.
    pub(super) fn extended_bits(self) -> u64 {
        use Arch::*;
        match self.arch {
            None | Some(RiscV64 | SystemZ | Mips64 | PowerPc64 | LoongArch64 | Sparc64) => 64,
            Some(Avr | Msp430) => 16,
            Some(_) => 32,
        }
    }

    /// How many bits of an extended integer of `bits` bits are read by the side that takes it.
    pub(super) fn trusted_bits(self, convention: Convention, medium: Medium, bits: u64) -> u64 {
        use Arch::*;
        let own_bytes = bits.next_multiple_of(8);
        match (self.arch, medium) {
            // The giver extends a `bool` unasked on the first, and the taker does on the second.
            (Some(AArch64), _) if bits == 1 => bits,
            (Some(PowerPc), Medium::Register) if bits == 1 => bits,
            (Some(X86 | X86_64 | AArch64), Medium::Stack) => own_bytes,
            // x86 has registers of 8 and 16 bits, and extends such values after taking them.
            (Some(X86 | X86_64), Medium::Result) => own_bytes,
            _ if self.model(convention) == Some(Model::Win64) => own_bytes,
            // There the caller extends an `i32` itself.
            (Some(Mips64), Medium::Result) => 32,
            (None | Some(X86 | X86_64 | AArch64 | Arm | RiscV32 | RiscV64 | SystemZ), _)
            | (Some(Mips | Mips64 | PowerPc | PowerPc64 | LoongArch32 | LoongArch64), _)
            | (Some(Sparc | Sparc64 | Wasm32 | Wasm64), _) => self.extended_bits(),
            _ => bits,
        }
    }
}

/// How an integer travels, as far as that decides what is read of it.
#[derive(Clone, Copy)]
pub(super) enum Medium {
    Register,
    Stack,
    Result,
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
            Some(Model::RiscVSoftFloat) => without_vectors(Some(false)),
            None => without_vectors(None),
        }
    }
}

/// Where a function says that narrower vectors will do, the processor's tuning decides.
fn may_avoid_512_bits(function: &Attrs) -> bool {
    let needed = function.string("min-legal-vector-width").and_then(|bits| bits.parse().ok());
    needed.is_some_and(|bits: u64| bits <= 256)
}
