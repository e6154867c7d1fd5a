//! The vocabulary: kinds, payloads, single attributes, and sets that need no context.

mod attribute;
mod attrs;
pub(crate) mod branchless;
mod builder;
pub(crate) mod escape;
mod extra;
mod iter;
mod kind;
mod mask;
mod order;
mod payload;
mod place;
mod release;
pub(crate) mod retired;
pub(crate) mod row;
mod scalars;
mod selector;
pub(crate) mod spelling;
mod strings;
mod summary;
mod table;
mod unknown;
pub(crate) mod value_type;
mod view;
mod word;

pub use attribute::Attr;
pub use attrs::Attrs;
pub use builder::AttrBuilder;
pub use iter::AttrIter;
pub use kind::Kind;
pub use mask::AttrMask;
pub use payload::{
    Access, Align, AllocKind, AllocSize, ByteRanges, CaptureParts, Captures, DenormalFpEnv,
    DenormalMode, DenormalModes, FpClass, IntRange, MemoryEffects, MemoryLocation, Type,
    UnwindTable, VScaleRange,
};
pub use place::Place;
pub use release::Release;
pub use selector::Selector;
pub use unknown::UnknownAttr;
pub use value_type::{FloatKind, ValueType};
pub use view::AttrView;

pub(crate) use extra::{ALL_BYTES, Extra};
pub(crate) use kind::describe_unknown;
pub(crate) use payload::WideInt;
pub(crate) use scalars::Scalars;
pub(crate) use selector::Selection;
pub(crate) use summary::{Halves, Summary};
pub(crate) use word::Word;
