//! One type, with the types inside it given by id.

use alloc::boxed::Box;

use crate::FloatKind;

/// How deeply one type may nest others, not counting through names and pointers.
pub(crate) const MAX_DEPTH: usize = 256;

/// The highest address space of LLVM.
pub(crate) const MAX_ADDRESS_SPACE: u32 = (1 << 24) - 1;

/// A type of one table. Equal types have equal ids.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TypeId(pub(super) usize);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Void,
    Label,
    Metadata,
    Token,
    X86Amx,
    Integer(u32),
    /// Raw memory of this many bits, from LLVM 23.
    Byte(u32),
    Float(FloatKind),
    /// Only the typed pointers of LLVM 16 and before have a pointee.
    Pointer {
        address_space: u32,
        pointee: Option<TypeId>,
    },
    Vector {
        lanes: u32,
        scalable: bool,
        element: TypeId,
    },
    Array {
        length: u64,
        element: TypeId,
    },
    Struct {
        packed: bool,
        fields: Box<[TypeId]>,
    },
    /// A struct known by its canonical spelling, such as `%T` or `%0`.
    Named(Box<str>),
    /// A struct that bitcode knows only by its position.
    Unnamed(usize),
    Function {
        result: TypeId,
        params: Box<[TypeId]>,
        variadic: bool,
    },
    Target {
        name: Box<[u8]>,
        types: Box<[TypeId]>,
        integers: Box<[u32]>,
    },
}

/// The types that are one keyword.
pub(crate) const KEYWORDS: [(&str, Shape); 12] = [
    ("void", Shape::Void),
    ("double", Shape::Float(FloatKind::DOUBLE)),
    ("float", Shape::Float(FloatKind::FLOAT)),
    ("metadata", Shape::Metadata),
    ("label", Shape::Label),
    ("token", Shape::Token),
    ("half", Shape::Float(FloatKind::HALF)),
    ("bfloat", Shape::Float(FloatKind::BFLOAT)),
    ("x86_fp80", Shape::Float(FloatKind::X86_FP80)),
    ("fp128", Shape::Float(FloatKind::FP128)),
    ("ppc_fp128", Shape::Float(FloatKind::PPC_FP128)),
    ("x86_amx", Shape::X86Amx),
];
