//! LLVM's types, while text or bitcode is being read. None of this outlives the reading: an
//! attribute keeps only a spelling, a signature only summaries, and a module only layouts and
//! flattened types.

mod budget;
mod data_layout;
mod flat;
mod measure;
mod role;
mod shape;
mod spelling;
mod summary;
mod table;

pub(crate) use budget::Budget;
pub(crate) use data_layout::DataLayout;
pub use data_layout::Layout;
pub(crate) use flat::{Element, Flat, Grouping, Scalar};
pub(crate) use role::Role;
pub(crate) use shape::{KEYWORDS, MAX_ADDRESS_SPACE, MAX_DEPTH, Shape, TypeId};
pub(crate) use table::TypeTable;
