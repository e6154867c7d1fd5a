//! For hosts that do link LLVM: attributes in the form that its C API takes. This module still links
//! nothing.
//!
//! A [`Bridge`] carries whole sets both ways, for any release from 5 on, and reports what is lost.
//! The host turns each [`Record`] into one call, and a place into its
//! [index](crate::Place::to_llvm_index).

mod bridge;
mod export;
mod import;
mod record;

pub use bridge::Bridge;
pub use export::Exported;
pub use import::Imported;
pub use record::Record;
