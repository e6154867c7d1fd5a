//! The reader of bitcode files.
//!
//! `file` finds the modules, `outline` reads one's block, and `finish` makes a module of that once
//! its names have come. The other files each read one sort of block or record.

mod body;
mod codes;
mod file;
mod finish;
mod globals;
mod instruction;
mod lists;
mod metadata;
mod outline;
mod type_records;
mod values;

pub(super) use file::{is_bitcode, read};
