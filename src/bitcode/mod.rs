//! The attribute records of LLVM bitcode, as slices of `u64`, for hosts with their own bitstream.
//!
//! To read whole files, see [`module`](crate::module).
//!
//! A module keeps its attributes in two blocks. Block 10 has a *group* record (code 3) for each set
//! at each place, and block 9 has a *list* record (code 2) that names groups. Functions and calls
//! then refer to lists by number, from 1. Up to release 3.2 there were no groups, and a list record
//! (code 1) held a word for each place.
//!
//! Types are the host's ids, [`Type::from_id`](crate::Type::from_id), which here are positions in
//! the module's type table.
//!
//! ```
//! use irattr::bitcode::{Decoder, Encoder};
//! use irattr::{AttrList, Context, Place, Release};
//!
//! let ctx = Context::new();
//! let list = AttrList::from_sets(&ctx, [(Place::Param(0), ctx.parse(Place::Param(0), "align 8")?)]);
//!
//! let mut encoder = Encoder::new(Release::LLVM_22);
//! assert_eq!(encoder.add(&list)?, 1);
//! assert!(encoder.groups().eq([[1, 1, 1, 1, 8]]));
//!
//! let mut decoder = Decoder::new(&ctx, Release::LLVM_22);
//! encoder.groups().try_for_each(|record| decoder.group(record))?;
//! assert_eq!(decoder.list(&[1])?, list);
//! # Ok::<(), irattr::Error>(())
//! ```

pub(crate) mod decoder;
mod encoder;
pub(crate) mod group;
pub(crate) mod old_word;
#[cfg(feature = "module")]
pub(crate) mod stream;
mod wire;

pub use decoder::{Decoder, writer_release};
pub use encoder::Encoder;
pub use old_word::{decode_old_list, encode_old_list};
