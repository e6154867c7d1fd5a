//! The types and attributes of a definition, a declaration or a call.

use std::fmt;

use super::modes::Modes;
use super::target::{Target, Units};
use crate::module::{Convention, Layout};
use crate::types::{Element, Flat, Scalar};
use crate::{Attr, AttrList, Attrs, Kind, Place};

/// How a function or call passes its values, in terms that hold across modules.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Prototype {
    pub(super) target: Target,
    pub(super) units: Units,
    pub(super) convention: Convention,
    pub(super) compiler: Compiler,
    pub(super) modes: Modes,
    pub(super) attrs: AttrList,
    /// None or one. As with `params`, a type without contents is left out.
    pub(super) result: Box<[Value]>,
    /// Without a call's variadic arguments, of which a callee says nothing.
    pub(super) params: Box<[Value]>,
    /// Whether some value is a float or a vector.
    pub(super) needs_units: bool,
    pub(super) is_variadic: bool,
    /// It is or calls C's `void f()`, which does not say what the function takes.
    pub(super) is_unprototyped: bool,
    /// The parameter that points to room for the result.
    pub(super) sret: Option<Place>,
}

/// Who wrote a function, which tells how it spells a struct in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Compiler {
    Clang,
    Rustc,
    Unknown,
}

/// A parameter or result.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Value {
    pub(super) place: Place,
    pub(super) ty: Flat,
    /// Of the type that `byval`, `sret` or their kin hold.
    pub(super) held: Option<Layout>,
    /// Whether it is a number or pointer in the source too, and not a struct that is passed as
    /// one. `None` if nothing tells.
    pub(super) is_scalar: Option<bool>,
}

impl Prototype {
    pub(super) fn values(&self, of_result: bool) -> &[Value] {
        if of_result { &self.result } else { &self.params }
    }

    /// `void ()` and nothing else, which clang writes where it needs only a function's address and
    /// does not know all its types.
    pub(super) fn may_be_placeholder(&self) -> bool {
        self.has_no_values() && self.attrs.is_empty() && self.convention == Convention::C
    }

    pub(super) fn has_no_values(&self) -> bool {
        self.result.is_empty() && self.params.is_empty()
    }
}

/// A value with the side that it belongs to.
#[derive(Clone, Copy)]
pub(super) struct Passed<'a> {
    pub(super) value: &'a Value,
    pub(super) by: &'a Prototype,
}

impl<'a> Passed<'a> {
    pub(super) fn attrs(self) -> &'a Attrs {
        self.by.attrs.get(self.value.place)
    }

    pub(super) fn is_scalar(self) -> bool {
        self.value.is_scalar == Some(true)
    }

    /// The width, if it is an integer.
    pub(super) fn integer_bits(self) -> Option<u64> {
        match *self.value.ty.scalars {
            [Scalar { element: Element::Integer(bits), lanes: None, .. }] => Some(bits),
            _ => None,
        }
    }

    /// Those of its attributes that bear on where it travels.
    pub(super) fn placing_attrs(self) -> impl Iterator<Item = Attr> {
        in_memory(self.attrs()).into_iter().chain(self.attrs().get(Kind::STACK_ALIGN))
    }
}

impl fmt::Display for Passed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}", self.value.ty)?;
        let attrs = self.placing_attrs().chain(self.attrs().get(Kind::DEAD_ON_RETURN));
        attrs.into_iter().try_for_each(|attr| write!(f, " {attr}"))?;
        f.write_str("`")
    }
}

/// The kinds that give a value a register of its own, which no model covers.
pub(super) const SPECIAL_REGISTERS: [Kind; 4] =
    [Kind::NEST, Kind::SWIFT_SELF, Kind::SWIFT_ERROR, Kind::SWIFT_ASYNC];

/// `byval` or one of its kin, which say that the value is in memory and what it is.
pub(super) fn in_memory(set: &Attrs) -> Option<Attr> {
    let kinds = [Kind::BY_VAL, Kind::SRET, Kind::BY_REF, Kind::IN_ALLOCA, Kind::PREALLOCATED];
    kinds.into_iter().find_map(|kind| set.get(kind))
}

/// Whether it is a pointer that stands for a struct which the source passes by value.
pub(super) fn is_copy(set: &Attrs) -> bool {
    in_memory(set).is_some() || set.has(Kind::DEAD_ON_RETURN)
}

pub(super) fn extension(set: &Attrs) -> Option<Attr> {
    set.get(Kind::SIGN_EXT).or(set.get(Kind::ZERO_EXT))
}
