//! How each target's C ABI widens an integer to fill a register. The rules are measured on clang.

use alloc::format;

use crate::triple::{Arch, Os, Triple};
use crate::{Attr, Error, ErrorKind, Place};

/// A C type that is passed as one of LLVM's integers. An enum counts as its underlying type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CInteger {
    /// `bool`, which is passed as `i1`.
    Bool,
    /// Plain `char`, which is signed on some targets and unsigned on others.
    Char,
    /// A signed integer of 8, 16, 32, 64 or 128 bits.
    Signed(u32),
    /// An unsigned integer of 8, 16, 32, 64 or 128 bits.
    Unsigned(u32),
    /// A struct or union that the front end passes as an integer of so many bits.
    Struct(u32),
}

/// Returns the `signext`, `zeroext` or `noext` that clang gives `integer` at `place` for the target
/// `triple`, if it gives any.
///
/// Put it on the declaration and on every call, also for variadic arguments.
///
/// # Errors
/// Fails for [`Place::Function`], for a width that no standard integer has, and for a triple whose
/// architecture is not x86, Arm, AArch64, RISC-V, PowerPC, s390x, MIPS, LoongArch, SPARC, Hexagon
/// or WebAssembly.
///
/// ```
/// use irattr::front_end::{CInteger, extension};
/// use irattr::{Attr, Place};
///
/// let unsigned = |triple| extension(triple, Place::Param(0), CInteger::Unsigned(32));
/// assert_eq!(unsigned("x86_64-unknown-linux-gnu")?, None);
/// assert_eq!(unsigned("s390x-unknown-linux-gnu")?, Some(Attr::ZERO_EXT));
/// assert_eq!(unsigned("riscv64-unknown-linux-gnu")?, Some(Attr::SIGN_EXT));
/// assert!(unsigned("z80-unknown-none").is_err());
/// # Ok::<(), irattr::Error>(())
/// ```
pub fn extension(triple: &str, place: Place, integer: CInteger) -> Result<Option<Attr>, Error> {
    if place == Place::Function {
        return Err(Error::new("only a result or a parameter is extended, and not a function"));
    }
    let target = Triple::parse(triple);
    let Some(widest) = widest_extended(target, place) else {
        let message = format!(
            "the C ABI of the target {triple:?} is not known: expected an LLVM triple for x86, \
             Arm, AArch64, RISC-V, PowerPC, s390x, MIPS, LoongArch, SPARC, Hexagon or WebAssembly"
        );
        return Err(Error::of(ErrorKind::Unsupported, message));
    };
    let (bits, is_signed) = match integer {
        CInteger::Bool => (1, false),
        CInteger::Char => (8, char_is_signed(target)),
        CInteger::Signed(bits @ (8 | 16 | 32 | 64 | 128)) => (bits, true),
        CInteger::Unsigned(32) => (32, keeps_words_sign_extended(target.arch)),
        CInteger::Unsigned(bits @ (8 | 16 | 64 | 128)) => (bits, false),
        CInteger::Signed(bits) | CInteger::Unsigned(bits) => {
            let message = format!("a C integer has 8, 16, 32, 64 or 128 bits, and not {bits}");
            return Err(Error::new(message));
        }
        // Only s390x wants to be told that a narrow integer is left as it is on purpose.
        CInteger::Struct(bits) => {
            let is_marked = target.arch == Arch::SystemZ && target.os != Os::Zos;
            return Ok((is_marked && bits <= widest).then_some(Attr::NO_EXT));
        }
    };
    Ok((bits <= widest).then_some(if is_signed { Attr::SIGN_EXT } else { Attr::ZERO_EXT }))
}

/// The bits of the widest integer that is marked as extended, if we know the target.
fn widest_extended(target: Triple, place: Place) -> Option<u32> {
    const NONE: u32 = 0;
    const ONLY_BOOL: u32 = 1;
    const ALL: u32 = u32::MAX;
    Some(match target.arch {
        Arch::AArch64 if target.os != Os::Darwin => NONE,
        Arch::X86_64 if matches!(target.os, Os::Windows | Os::Uefi) => ONLY_BOOL,
        Arch::Mips | Arch::Mips64 if place != Place::Return => ALL,
        Arch::X86 | Arch::X86_64 | Arch::Arm | Arch::AArch64 | Arch::Wasm32 | Arch::Wasm64 => 16,
        Arch::RiscV32 | Arch::PowerPc | Arch::Mips | Arch::LoongArch32 | Arch::Sparc => 16,
        Arch::RiscV64 | Arch::PowerPc64 | Arch::Mips64 | Arch::LoongArch64 | Arch::Sparc64 => 32,
        Arch::Hexagon => 16,
        Arch::SystemZ => 32,
        _ => return None,
    })
}

/// These hold every 32-bit value sign-extended in a register, even an unsigned one.
fn keeps_words_sign_extended(arch: Arch) -> bool {
    matches!(arch, Arch::RiscV64 | Arch::LoongArch64 | Arch::Mips | Arch::Mips64)
}

fn char_is_signed(target: Triple) -> bool {
    match target.arch {
        Arch::Arm | Arch::AArch64 => matches!(target.os, Os::Darwin | Os::Windows),
        Arch::PowerPc | Arch::PowerPc64 => target.os == Os::Darwin,
        Arch::RiscV32 | Arch::RiscV64 | Arch::SystemZ | Arch::Hexagon => false,
        _ => true,
    }
}
