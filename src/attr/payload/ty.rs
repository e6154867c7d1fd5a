//! The type that `byval` and its kin hold.

use std::fmt;
use std::sync::Arc;

use crate::attr::spelling::write_name;

/// The type that `byval(T)` and its kin hold: an LLVM spelling, the host's own id, or nothing.
///
/// The store has no type system. Spellings are kept in LLVM's canonical form, so equal types have
/// equal text; make one with [`str::parse`]. Ids are compared as numbers, and print through a hook.
///
/// ```
/// use irattr::{Attr, Type};
///
/// assert_eq!(Attr::by_val(Type::named("a b")).to_string(), r#"byval(%"a b")"#);
/// assert_eq!(Attr::by_val(Type::from_id(7)).to_string(), "byval(<type 7>)"); // Not valid IR.
/// assert_eq!(Attr::by_val(Type::NONE).to_string(), "byval");
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Type(Repr);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    None,
    Id(u64),
    Spelled(Arc<str>),
}

impl Type {
    /// No type, as in the bare `byval` and `sret` of LLVM 11 and before.
    pub const NONE: Type = Type(Repr::None);

    /// Returns the type that the host knows as `id`.
    #[inline]
    pub const fn from_id(id: u64) -> Type {
        Type(Repr::Id(id))
    }

    /// Returns the named struct `%name`, quoted if it needs to be.
    pub fn named(name: impl AsRef<[u8]>) -> Type {
        let mut spelling = String::from("%");
        // Writing to a `String` cannot fail.
        _ = write_name(&mut spelling, name.as_ref());
        Type::from_canonical(&spelling)
    }

    /// `spelling` must be exactly what LLVM 22 prints.
    pub(crate) fn from_canonical(spelling: &str) -> Type {
        Type(Repr::Spelled(spelling.into()))
    }

    /// Returns the host's id, if the type is one.
    pub const fn id(&self) -> Option<u64> {
        if let Repr::Id(id) = self.0 { Some(id) } else { None }
    }

    /// Returns LLVM's spelling, if the type is one.
    pub fn spelling(&self) -> Option<&str> {
        if let Repr::Spelled(spelling) = &self.0 { Some(spelling) } else { None }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::None => f.write_str("<no type>"),
            Repr::Id(id) => write!(f, "<type {id}>"),
            Repr::Spelled(spelling) => f.write_str(spelling),
        }
    }
}

super::debug_as_spelling!(Type);
