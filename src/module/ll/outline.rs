//! What an edit must know of the text besides its functions and calls.

use std::ops::Range;

use hashbrown::HashSet;

use crate::AttrBuilder;
use crate::module::source::Source;
use crate::types::{TypeId, TypeTable};

#[derive(Default)]
pub(in crate::module) struct Outline {
    /// Every definition of a group, in order, even one that a later one replaces.
    pub(in crate::module) groups: Vec<GroupText>,
    /// For each global variable, where its attributes start and how they are laid out.
    pub(in crate::module) variables: Vec<(usize, Source)>,
    /// Each `#N` that is used and never defined.
    pub(in crate::module) undefined_groups: HashSet<u64>,
    /// Each entry of a ThinLTO summary, `^N = ...`.
    pub(in crate::module) summary: Vec<Range<usize>>,
    pub(in crate::module) types: TypeTable,
    /// Each `%name` that has a definition, with the type that it stands for.
    pub(in crate::module) named_types: Vec<(TypeId, TypeId)>,
}

/// One `attributes #N = { ... }`.
pub(in crate::module) struct GroupText {
    pub(in crate::module) number: u64,
    pub(in crate::module) span: Range<usize>,
    /// Counted from the start of `span`. Its name is the `#N`.
    pub(in crate::module) source: Source,
    pub(in crate::module) attrs: AttrBuilder,
}
