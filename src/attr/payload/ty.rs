//! The type that `byval` and its kin hold.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use core::fmt;

use crate::attr::escape::{name_with_sigil, unescape};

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
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Type(Repr);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
        Type::from_canonical(&name_with_sigil('%', name.as_ref()))
    }

    /// `spelling` must be exactly what LLVM prints.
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

    /// Returns the type with each named struct in it renamed, where `rename` gives a new name.
    ///
    /// Names come and go without their `%`, quotes or escapes. Unnamed structs are left to
    /// [`renumber_structs`](Self::renumber_structs).
    ///
    /// ```
    /// let pair: irattr::Type = "{ %T, [2 x %U] }".parse()?;
    /// let renamed = pair.rename_structs(|name| (name == b"T").then_some("T.0"));
    /// assert_eq!(renamed.spelling(), Some("{ %T.0, [2 x %U] }"));
    /// # Ok::<(), irattr::Error>(())
    /// ```
    #[must_use]
    pub fn rename_structs<N: AsRef<[u8]>>(
        &self,
        mut rename: impl FnMut(&[u8]) -> Option<N>,
    ) -> Type {
        self.replace_atoms(|atom| {
            let name = atom.strip_prefix('%').filter(|name| !name.starts_with(char::is_numeric))?;
            let name = unescape(name.trim_matches('"').as_bytes());
            Some(name_with_sigil('%', rename(&name)?.as_ref()))
        })
    }

    /// Returns the type with each unnamed struct in it given the number that `renumber` returns.
    ///
    /// ```
    /// let pair: irattr::Type = r#"{ %3, %"3" }"#.parse()?;
    /// assert_eq!(pair.renumber_structs(|n| n + 4).spelling(), Some(r#"{ %7, %"3" }"#));
    /// assert_eq!(pair.rename_structs(|_| Some("T")).spelling(), Some("{ %3, %T }"));
    /// # Ok::<(), irattr::Error>(())
    /// ```
    #[must_use]
    pub fn renumber_structs(&self, mut renumber: impl FnMut(u64) -> u64) -> Type {
        self.replace_atoms(|atom| {
            Some(format!("%{}", renumber(atom.strip_prefix('%')?.parse().ok()?)))
        })
    }

    /// Each keyword, number, name, string, pointer type and punctuation mark of the spelling.
    pub(crate) fn atoms(&self) -> impl Iterator<Item = &str> {
        let mut rest = self.spelling().unwrap_or_default();
        core::iter::from_fn(move || {
            let (atom, after) = rest.split_at_checked(atom_length(rest))?;
            rest = after;
            Some(atom)
        })
    }

    /// Offers `replace` each of the [`atoms`](Self::atoms).
    pub(crate) fn replace_atoms(&self, mut replace: impl FnMut(&str) -> Option<String>) -> Type {
        let Some(spelling) = self.spelling() else { return self.clone() };
        let mut result = String::with_capacity(spelling.len());
        self.atoms().for_each(|atom| result.push_str(replace(atom).as_deref().unwrap_or(atom)));
        Type::from_canonical(&result)
    }
}

/// The length of the atom or punctuation that starts a canonical spelling, which is all ASCII.
fn atom_length(text: &str) -> usize {
    let through =
        |from: usize, end: char| text[from..].find(end).map_or(text.len(), |at| from + at + 1);
    if text.starts_with("ptr addrspace(") {
        through(0, ')')
    } else if text.starts_with("%\"") {
        through(2, '"')
    } else if text.starts_with('"') {
        through(1, '"')
    } else {
        text.find([' ', ',', '(', ')', '[', ']', '{', '}', '<', '>']).unwrap_or(text.len()).max(1)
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
