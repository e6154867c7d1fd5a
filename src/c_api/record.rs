//! One attribute as the C API sees it.

use alloc::vec::Vec;

use crate::Type;

/// The arguments of the C function that makes one attribute, or the answers of those that read one.
///
/// A `kind` is the library's own number, from `LLVMGetEnumAttributeKindForName` or
/// `LLVMGetEnumAttributeKind`. A variant that is added later will be given out only for a release
/// that is added with it, so a host's `_` arm is never reached for the releases of today.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Record {
    /// `LLVMCreateEnumAttribute`, `LLVMIsEnumAttribute`.
    Enum {
        /// The library's number for the kind.
        kind: u32,
        /// `LLVMGetEnumAttributeValue`, which is 0 for a flag.
        value: u64,
    },
    /// `LLVMCreateStringAttribute`, `LLVMIsStringAttribute`.
    String {
        /// `LLVMGetStringAttributeKind`.
        key: Vec<u8>,
        /// `LLVMGetStringAttributeValue`.
        value: Vec<u8>,
    },
    /// `LLVMCreateTypeAttribute`, `LLVMIsTypeAttribute`. From LLVM 12.
    Type {
        /// The library's number for the kind.
        kind: u32,
        /// The host's name for the `LLVMTypeRef`: an [id](Type::from_id), or its spelling.
        ty: Type,
    },
    /// `LLVMCreateConstantRangeAttribute`. From LLVM 19, which has no way to read one.
    Range {
        /// The library's number for the kind.
        kind: u32,
        /// The width of the integers.
        bits: u32,
        /// The lower bound, as `bits / 64` words rounded up, low word first.
        lower: Vec<u64>,
        /// The upper bound, likewise.
        upper: Vec<u64>,
    },
    /// An attribute for which none of the `LLVMIs…Attribute` is true. Only the host makes these.
    Opaque {
        /// The library's number for the kind.
        kind: u32,
    },
}
