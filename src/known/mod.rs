//! The attributes of the functions that LLVM knows by name: its [`Intrinsics`], and those of the C
//! and C++ [`Library`].
//!
//! They change with every release. The tables for 19 to 23 were made by asking each real library,
//! and are read in place, so nothing is done at start-up.

mod inference;
mod intrinsics;
mod library;
mod prototype;
mod table;

#[cfg(feature = "module")]
pub(crate) use inference::with_implied;
pub use intrinsics::Intrinsics;
pub use library::Library;
