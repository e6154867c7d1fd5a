//! LLVM's attributes for Rust IR crates.

#![forbid(unsafe_code)]

mod attr;
mod error;

pub use attr::{
    Access, Align, AllocKind, AllocSize, Attr, AttrBuilder, AttrMask, Attrs, ByteRanges,
    CaptureParts, Captures, FpClass, IntRange, Kind, MemoryEffects, MemoryLocation, Place, Release,
    Selector, Type, UnwindTable, VScaleRange,
};
pub use error::Error;
