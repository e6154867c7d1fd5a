//! Spellings that LLVM has retired, and what they mean today.

use super::{Access, Attr, Captures, Kind, MemoryEffects, MemoryLocation};

const ARGUMENTS: MemoryEffects = MemoryEffects::only(MemoryLocation::ARG, Access::READ_WRITE);
const INACCESSIBLE: MemoryEffects =
    MemoryEffects::only(MemoryLocation::INACCESSIBLE, Access::READ_WRITE);

/// A name that was a kind and is now a value of another.
pub(crate) struct Retired {
    pub(crate) spelling: &'static str,
    /// The number that stood for it in bitcode.
    pub(crate) code: u8,
    /// The live kind before which it was printed.
    pub(crate) before: Kind,
    pub(crate) replacement: Attr,
}

pub(crate) static RETIRED: [Retired; 4] = [
    Retired {
        spelling: "nocapture",
        code: 11,
        before: Kind::NO_CF_CHECK,
        replacement: Attr::captures(Captures::NONE),
    },
    Retired {
        spelling: "argmemonly",
        code: 45,
        before: Kind::BUILTIN,
        replacement: Attr::memory(ARGUMENTS),
    },
    Retired {
        spelling: "inaccessiblememonly",
        code: 49,
        before: Kind::INLINE_HINT,
        replacement: Attr::memory(INACCESSIBLE),
    },
    Retired {
        spelling: "inaccessiblemem_or_argmemonly",
        code: 50,
        before: Kind::INLINE_HINT,
        replacement: Attr::memory(ARGUMENTS.union(INACCESSIBLE)),
    },
];

/// Kinds that live on for parameters, and what they meant on a function.
pub(crate) const ACCESS_KINDS: [(Kind, Access); 3] = [
    (Kind::READ_NONE, Access::NONE),
    (Kind::READ_ONLY, Access::READ),
    (Kind::WRITE_ONLY, Access::WRITE),
];

/// What the retired `name` means today.
pub(crate) fn replacement(name: &str) -> Option<Attr> {
    RETIRED.iter().find(|old| old.spelling == name).map(|old| old.replacement.clone())
}

/// The effects that `kind` stood for on a function. Several such spellings intersect.
pub(crate) fn function_effects(kind: Kind) -> Option<MemoryEffects> {
    let (_, access) = ACCESS_KINDS.iter().find(|(old, _)| *old == kind)?;
    Some(MemoryEffects::new(*access))
}
