//! For hosts that do link LLVM: attributes in the form that its C API takes. This crate still links
//! nothing.
//!
//! A [`Bridge`] carries whole sets both ways, for any release from 5 on, and reports what is lost.
//! To carry one value at a time:
//!
//! | Attribute | To LLVM | From LLVM |
//! |---|---|---|
//! | Kind | [`Kind::name`] to `LLVMGetEnumAttributeKindForName` | Invert that once over [`Kind::all`] |
//! | Flag or integer | [`to_value`] to `LLVMCreateEnumAttribute` | [`from_value`] of `LLVMGetEnumAttributeValue` |
//! | Type | [`Attr::as_type`] to `LLVMCreateTypeAttribute` | [`Attr::with_type`] |
//! | `range` | [`IntRange::to_words`](crate::IntRange::to_words) to `LLVMCreateConstantRangeAttribute` | The C API has no getter |
//! | String | [`Attr::key`] and [`Attr::value`] to `LLVMCreateStringAttribute` | [`Attr::string`] |
//! | Place | [`Place::to_llvm_index`](crate::Place::to_llvm_index) | [`Place::from_llvm_index`](crate::Place::from_llvm_index) |
//!
//! The C API cannot make `initializes`.
//!
//! These calls convert one value and never change its kind. Before LLVM 21, some meanings had other
//! names: `nocapture`, `argmemonly` and its kin, and `readonly` and its kin on a function. Only
//! the bridge carries those.
//!
//! ```
//! use irattr::{Attr, Kind, Release, c_api};
//!
//! let attr: Attr = "memory(read)".parse()?;
//! assert_eq!(c_api::to_value(&attr, Release::new(19)?)?, 0b01_01_01);
//! assert_eq!(c_api::from_value(Kind::MEMORY, 0b01_01_01, Release::new(19)?)?, attr);
//! # Ok::<(), irattr::Error>(())
//! ```

mod bridge;
mod export;
mod import;
mod record;

pub use bridge::Bridge;
pub use export::Exported;
pub use import::Imported;
pub use record::Record;

use alloc::format;

use crate::releases::integer::{from_integer, to_integer};
use crate::releases::{check_writable, first_release, lacks, widen_memory};
use crate::{Attr, Error, Kind, Release};

fn check_release(kind: Kind, release: Release) -> Result<(), Error> {
    check_writable(release)?;
    let first = kind.first_release();
    if release < first { Err(lacks(release, format_args!("`{kind}`"), first)) } else { Ok(()) }
}

/// Returns the value that `LLVMCreateEnumAttribute` of `release` takes for `attr`: 0 for a flag.
///
/// A value that the release cannot state exactly is weakened as in
/// [`Printer::print_for`](crate::text::Printer::print_for): `memory` before 22, and
/// `uwtable(sync)` before 15.
///
/// # Errors
/// Fails for a string, type or range attribute, for a kind or an alignment that `release`
/// lacks, and for a release before 5.
pub fn to_value(attr: &Attr, release: Release) -> Result<u64, Error> {
    let Some((kind, _)) = attr.kind().zip(attr.int()) else {
        return Err(Error::new(format!("`{attr}` is neither a flag nor an integer attribute")));
    };
    check_release(kind, release)?;
    let attr = match attr.as_memory() {
        Some(effects) => &Attr::memory(widen_memory(release, effects)),
        None => attr,
    };
    let first = first_release(attr, None);
    if release < first && kind != Kind::UW_TABLE {
        return Err(lacks(release, format_args!("`{attr}`"), first));
    }
    Ok(to_integer(release, attr).unwrap_or(0))
}

/// Returns the attribute for which `LLVMGetEnumAttributeValue` of `release` gives `value`.
///
/// # Errors
/// Fails if `kind` holds no integer, cannot have this one, or is not in `release`.
pub fn from_value(kind: Kind, value: u64, release: Release) -> Result<Attr, Error> {
    check_release(kind, release)?;
    from_integer(release, kind, value)
}
