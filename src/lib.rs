//! LLVM's attributes for Rust IR crates.

#![forbid(unsafe_code)]

mod attr;
mod error;
mod store;

pub use attr::{
    Access, Align, AllocKind, AllocSize, Attr, AttrBuilder, AttrMask, Attrs, ByteRanges,
    CaptureParts, Captures, FpClass, IntRange, Kind, MemoryEffects, MemoryLocation, Place, Release,
    Selector, Type, UnwindTable, VScaleRange,
};
pub use error::Error;
#[cfg(irattr_lock_timing)]
pub use store::global_lock_time;
pub use store::{AttrList, AttrSet, Context, Editor, Import, Stats};
