//! LLVM's function, result and parameter attributes for Rust IR crates: all of them up to LLVM 23,
//! with LLVM's answers, from any thread, in safe Rust and without linking LLVM.
//!
//! ```
//! use irattr::{Align, Attr, AttrList, Context, Kind, Place};
//!
//! fn main() -> Result<(), irattr::Error> {
//!     let ctx = Context::new();
//!
//!     let mut list = AttrList::new();
//!     list.add(&ctx, Place::Function, Attr::NO_UNWIND);
//!     list.add(&ctx, Place::Param(0), Attr::align(Align::from_bytes(16)?));
//!     list.add(&ctx, Place::Param(0), Attr::NON_NULL);
//!     assert!(list.has(Place::Function, Kind::NO_UNWIND));
//!     assert_eq!(list.get(Place::Param(0)).as_str(), "nonnull align 16");
//!
//!     // Equal contents, one allocation.
//!     let mut parsed = AttrList::new();
//!     parsed.set(&ctx, Place::Param(0), ctx.parse(Place::Param(0), "align 16 nonnull")?);
//!     parsed.add(&ctx, Place::Function, Attr::NO_UNWIND);
//!     assert!(AttrList::ptr_eq(&list, &parsed));
//!
//!     // Many edits, one new list.
//!     let edited = list
//!         .edit(&ctx)
//!         .remove(Place::Param(0), Kind::ALIGN)
//!         .add(Place::Return, Attr::NO_UNDEF)
//!         .finish();
//!     assert_eq!(edited.get(Place::Param(0)).alignment(), None);
//!
//!     // A handle is a value: editing one never changes another.
//!     parsed.remove(&ctx, Place::Function, Kind::NO_UNWIND);
//!     assert_eq!(ctx.stats().lists(), 3);
//!
//!     let word = irattr::classic::Attributes::from_bits(0x4_0020)?;
//!     assert_eq!(word.to_string(), "nounwind align 8");
//!     Ok(())
//! }
//! ```
//!
//! # The main types
//!
//! | Type | What it is | When it is freed |
//! |---|---|---|
//! | [`Kind`], [`Attr`] | A name such as `align`; one attribute with its value | Plain values |
//! | [`AttrBuilder`] | The attributes of one [`Place`], mutable | A plain value |
//! | [`AttrSet`] | The same, interned; one pointer | With its last list or handle |
//! | [`AttrList`] | A set for each place of a function or call; one pointer | With its last handle |
//! | [`Context`] | Makes equal sets, and equal lists, one allocation | When it and its lists are gone |
//!
//! `==` and `Hash` always go by contents. Within a context, `==` on lists compares pointers.
//!
//! # Features
//!
//! With none, the crate is the store, [`text`], [`rules`] and [`reason`], on `core` and `alloc`.
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `std` | yes | Locks that sleep instead of spinning, and "did you mean" in errors |
//! | `bitcode` | yes | The attribute records of bitcode |
//! | `c-api` | yes | Attributes as the arguments of LLVM's C API, without linking it |
//! | `classic` | yes | The 64-bit attribute word of 2012 |
//! | `front-end` | yes | The attributes that say how a call passes its values |
//! | `known` | yes | The attributes of intrinsics and library functions |
//! | `module` | yes | Reading, checking and editing whole modules; it needs `std` |
//! | `serde` | | [`Attr`], [`AttrBuilder`], [`AttrSet`] and [`AttrList`] as serde data |
//! | `target-intrinsics` | | The intrinsics of every target, such as `llvm.x86.rdtsc` |
//! | `llvm-c` | | Whole lists to and from the libLLVM that the host links; only this has `unsafe` |
//! | `cli` | | The `irattr` command |

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(not(feature = "llvm-c"), forbid(unsafe_code))]
#![cfg_attr(feature = "llvm-c", deny(unsafe_code))]
// The lower layers have helpers for those above. The default build has all, and finds unused ones.
#![cfg_attr(
    not(all(feature = "module", feature = "c-api")),
    allow(dead_code, unreachable_pub, unused_imports)
)]

extern crate alloc;

mod attr;
#[cfg(feature = "bitcode")]
pub mod bitcode;
#[cfg(feature = "c-api")]
pub mod c_api;
#[cfg(feature = "classic")]
pub mod classic;
mod error;
#[cfg(feature = "front-end")]
pub mod front_end;
#[cfg(feature = "known")]
pub mod known;
mod lines;
#[cfg(feature = "llvm-c")]
#[allow(unsafe_code, reason = "it calls libLLVM")]
pub mod llvm_c;
#[cfg(feature = "module")]
pub mod module;
#[cfg(feature = "module")]
pub mod program;
pub mod reason;
mod releases;
pub mod rules;
mod store;
mod targets;
pub mod text;
mod triple;
mod types;

pub use attr::{
    Access, Align, AllocKind, AllocSize, Attr, AttrBuilder, AttrIter, AttrMask, AttrView, Attrs,
    ByteRanges, CaptureParts, Captures, DenormalFpEnv, DenormalMode, DenormalModes, FloatKind,
    FpClass, IntRange, Kind, MemoryEffects, MemoryLocation, Place, Release, Selector, Type,
    UnknownAttr, UnwindTable, VScaleRange, ValueType,
};
pub use error::{Error, ErrorKind, InvalidNumber};
pub use releases::{OnUnknown, Route, SiteKind, ToRoute};
#[cfg(irattr_lock_timing)]
pub use store::global_lock_time;
pub use store::{AttrList, AttrSet, Context, Editor, Import, ListIter, Stats};

/// The manual's examples are tests too.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/formats.md")]
#[doc = include_str!("../docs/front-ends.md")]
#[doc = include_str!("../docs/guide.md")]
#[doc = include_str!("../docs/inlining.md")]
#[doc = include_str!("../docs/known-functions.md")]
#[doc = include_str!("../docs/older-releases.md")]
#[doc = include_str!("../docs/passes.md")]
struct Manual;
