//! A type as a code generator passes it: a sequence of scalars and vectors.

use alloc::string::ToString;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use hashbrown::HashMap;

use super::measure::float_bits;
use super::shape::{KEYWORDS, Shape, TypeId};
use super::table::TypeTable;
use crate::{FloatKind, ValueType};

/// Compilers pass larger aggregates in memory, and a few bytes of input could stand for any number.
const MOST_SCALARS: usize = 64;

/// The scalars of each type. `None` is one with too many, or with one that we do not know.
pub(super) type Flattened = HashMap<TypeId, Option<Arc<[Scalar]>>>;

/// The type of a parameter or result, without names and nesting.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Flat {
    pub(crate) scalars: Arc<[Scalar]>,
    pub(crate) grouping: Grouping,
}

/// The outermost level of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Grouping {
    None,
    Array,
    Struct,
}

/// A number, a pointer, or a vector of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scalar {
    pub(crate) element: Element,
    /// `None` unless it is a vector.
    pub(crate) lanes: Option<u32>,
    pub(crate) is_scalable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Element {
    /// With its width in bits, as for a pointer.
    Integer(u64),
    Pointer(u64),
    Float(FloatKind),
    /// A whole type that could not be flattened. Its identity holds only within its module.
    Opaque(ValueType),
}

impl Scalar {
    pub(crate) const fn of(element: Element) -> Scalar {
        Scalar { element, lanes: None, is_scalable: false }
    }

    pub(crate) fn lane_bits(self) -> u64 {
        match self.element {
            Element::Integer(bits) | Element::Pointer(bits) => bits,
            Element::Float(kind) => float_bits(kind),
            Element::Opaque(_) => 0,
        }
    }

    pub(crate) fn bits(self) -> u64 {
        self.lane_bits().saturating_mul(self.lanes.unwrap_or(1).into())
    }
}

impl TypeTable {
    /// Call it once every struct has been defined.
    pub(crate) fn flatten(&mut self, root: TypeId) -> Flat {
        let mut known = core::mem::take(&mut self.flattened);
        let scalars = self.fold_parts(root, &mut known, None, |id, known| self.scalars(id, known));
        self.flattened = known;
        let grouping = match self.shape(root) {
            Shape::Array { .. } => Grouping::Array,
            Shape::Struct { .. } | Shape::Named(_) | Shape::Unnamed(_) => Grouping::Struct,
            _ => Grouping::None,
        };
        let opaque = || [Scalar::of(Element::Opaque(self.summary(root)))].into();
        Flat { scalars: scalars.unwrap_or_else(opaque), grouping }
    }

    fn scalars(&self, id: TypeId, known: &Flattened) -> Option<Arc<[Scalar]>> {
        let one = |element| Some([Scalar::of(element)].into());
        let repeats = match *self.shape(id) {
            Shape::Integer(width) | Shape::Byte(width) => {
                return one(Element::Integer(width.into()));
            }
            Shape::Float(kind) => return one(Element::Float(kind)),
            Shape::Pointer { address_space, .. } => {
                return one(Element::Pointer(self.data_layout.pointer(address_space)?.0));
            }
            Shape::Vector { lanes, scalable, element } => {
                let lane = *known[&element].as_ref()?.first()?;
                return Some([Scalar { lanes: Some(lanes), is_scalable: scalable, ..lane }].into());
            }
            Shape::Array { length, .. } => usize::try_from(length).ok()?,
            Shape::Void | Shape::Struct { .. } => 1,
            Shape::Named(_) | Shape::Unnamed(_) if self.bodies.contains_key(&id) => 1,
            _ => return None,
        };
        let mut scalars = Vec::new();
        for part in self.parts(id) {
            scalars.extend_from_slice(known[part].as_ref()?);
            if scalars.len().saturating_mul(repeats) > MOST_SCALARS {
                return None;
            }
        }
        Some(scalars.repeat(repeats).into())
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(lanes) = self.lanes {
            let vscale = if self.is_scalable { "vscale x " } else { "" };
            return write!(f, "<{vscale}{lanes} x {}>", Scalar::of(self.element));
        }
        match self.element {
            Element::Integer(bits) => write!(f, "i{bits}"),
            Element::Pointer(_) => f.write_str("ptr"),
            Element::Float(kind) => {
                let keyword = KEYWORDS.iter().find(|(_, shape)| *shape == Shape::Float(kind));
                f.write_str(keyword.map_or("", |(word, _)| word))
            }
            Element::Opaque(_) => f.write_str("..."),
        }
    }
}

impl fmt::Display for Flat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.grouping, &*self.scalars) {
            (_, []) => f.write_str("void"),
            (Grouping::None, [scalar]) => scalar.fmt(f),
            (Grouping::Array, all @ [first, rest @ ..]) if rest.iter().all(|s| s == first) => {
                write!(f, "[{} x {first}]", all.len())
            }
            (_, all) => {
                write!(f, "{{ {} }}", Vec::from_iter(all.iter().map(Scalar::to_string)).join(", "))
            }
        }
    }
}
