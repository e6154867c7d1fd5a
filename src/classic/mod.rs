//! The 64-bit attribute word of LLVM 3.1 and 3.2 (2012), for ports of code from that time and for
//! tools that store it.
//!
//! | Bits | Content |
//! |---|---|
//! | 0 to 15 | `zeroext` `signext` `noreturn` `inreg` `sret` `nounwind` `noalias` `byval` `nest` `readnone` `readonly` `noinline` `alwaysinline` `optsize` `ssp` `sspreq` |
//! | 16 to 20 | alignment: log2 + 1, or 0 for none |
//! | 21 to 25 | `nocapture` `noredzone` `noimplicitfloat` `naked` `inlinehint` |
//! | 26 to 28 | stack alignment: log2 + 1, or 0 for none |
//! | 29 to 32 | `returns_twice` `uwtable` `nonlazybind` `address_safety` |
//!
//! The bits are the original's, but its faults are not: alignments are never mixed bitwise, and
//! what does not fit is an error.
//!
//! ```
//! use irattr::classic::{Attributes, Flags};
//! use irattr::{Align, Place};
//!
//! let word = Attributes::from(Flags::NO_CAPTURE).with_alignment(Align::from_bytes(8)?)?;
//! assert_eq!(word.bits(), 0x24_0000);
//! assert_eq!(word.to_attrs(Place::Param(0)).to_string(), "align 8 captures(none)");
//! # Ok::<(), irattr::Error>(())
//! ```

mod builder;
mod convert;
mod flags;
mod list;
mod word;

pub use builder::Builder;
pub use flags::Flags;
pub use list::List;
pub use word::Attributes;
