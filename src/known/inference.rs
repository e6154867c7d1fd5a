//! How LLVM's `inferattrs` pass joins what it knows to what a declaration says.

use crate::{AllocKind, Attr, AttrBuilder, AttrList, Attrs, Context, Kind, MemoryEffects, Place};

/// Whether the attributes of a `function` say that within it, `name` is not the library's function.
pub(super) fn forbids_builtin(function: &Attrs, name: &[u8]) -> bool {
    let forbids =
        |key: &[u8]| key == b"no-builtins" || key.strip_prefix(b"no-builtin-") == Some(name);
    function.strings().any(|(key, _)| forbids(key))
}

/// Whether the pass adds nothing that it knows of `name` to the function attributes `declared`.
pub(super) fn is_left_alone(declared: &Attrs, name: &[u8]) -> bool {
    declared.has(Kind::NO_BUILTIN)
        || declared.has(Kind::OPT_NONE)
        || forbids_builtin(declared, name)
}

/// What the pass makes of a declaration whose name it does not know.
#[cfg(feature = "module")]
pub(crate) fn with_implied(ctx: &Context, declared: &AttrList) -> AttrList {
    if declared.has(Place::Function, Kind::OPT_NONE) {
        return declared.clone();
    }
    joined(ctx, declared, core::iter::empty())
}

/// What the pass makes of a declaration of whose name the sets `known` are known. Where both have a
/// kind, the declared value stays, except that `memory` becomes what both allow.
pub(super) fn joined(
    ctx: &Context,
    declared: &AttrList,
    known: impl Iterator<Item = (Place, &'static AttrBuilder)>,
) -> AttrList {
    let (mut known, nothing) = (known.peekable(), AttrBuilder::new());
    let of_function = known.next_if(|(place, _)| *place == Place::Function);
    let of_function = of_function.map_or(&nothing, |(_, attrs)| attrs);
    let function =
        (Place::Function, ctx.intern(&function_attrs(declared.get(Place::Function), of_function)));
    let known = known.map(|(place, attrs)| (place, ctx.intern(attrs)));
    let declared = declared.iter().filter(|(place, _)| *place != Place::Function);
    AttrList::from_sets(
        ctx,
        [function]
            .into_iter()
            .chain(known)
            .chain(declared.map(|(place, set)| (place, ctx.intern(set)))),
    )
}

fn function_attrs(declared: &Attrs, known: &Attrs) -> AttrBuilder {
    let mut attrs = known.union(declared);
    if let Some((declared, known)) = declared.memory().zip(known.memory()) {
        attrs.add(Attr::memory(declared & known));
    }
    let frees =
        |kind: AllocKind| kind.contains(AllocKind::FREE) || kind.contains(AllocKind::REALLOC);
    if declared.alloc_kind().is_some_and(frees) && !declared.has(Kind::NO_FREE) {
        attrs.remove(Kind::NO_FREE);
    }

    // The pass also spells out what these imply.
    let memory = attrs.memory().unwrap_or(MemoryEffects::ANY);
    if memory == MemoryEffects::NONE && !attrs.has(Kind::CONVERGENT) {
        attrs.add(Attr::NO_SYNC);
    }
    if !memory.may_write() {
        attrs.add(Attr::NO_FREE);
    }
    if attrs.has(Kind::WILL_RETURN) {
        attrs.add(Attr::MUST_PROGRESS);
    }
    attrs
}
