//! As much of a value's type as attributes depend on.

use super::row::Fits;

/// A floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatKind {
    bits: u16,
    /// Tells formats of one width apart.
    is_ieee: bool,
}

impl FloatKind {
    /// `half`
    pub const HALF: FloatKind = FloatKind { bits: 16, is_ieee: true };
    /// `bfloat`
    pub const BFLOAT: FloatKind = FloatKind { bits: 16, is_ieee: false };
    /// `float`
    pub const FLOAT: FloatKind = FloatKind { bits: 32, is_ieee: true };
    /// `double`
    pub const DOUBLE: FloatKind = FloatKind { bits: 64, is_ieee: true };
    /// `x86_fp80`
    pub const X86_FP80: FloatKind = FloatKind { bits: 80, is_ieee: false };
    /// `fp128`
    pub const FP128: FloatKind = FloatKind { bits: 128, is_ieee: true };
    /// `ppc_fp128`
    pub const PPC_FP128: FloatKind = FloatKind { bits: 128, is_ieee: false };
}

/// A summary of a value's type, which is all that the [`rules`](crate::rules) need of the host's
/// type system.
///
/// Build one from the host's own type, or [parse](str::parse) LLVM's spelling.
///
/// ```
/// use irattr::ValueType;
///
/// assert_eq!(ValueType::integer(32).vector(4), "<4 x i32>".parse()?);
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueType {
    element: Element,
    lanes: Option<Lanes>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Element {
    Void,
    Integer(u32),
    Byte(u32),
    Float(FloatKind),
    Pointer(u32),
    Other { identity: u64, sized: bool, floats: Option<FloatAggregate> },
}

/// An aggregate that holds only floats of one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FloatAggregate {
    Array,
    Struct,
    /// The host has not said which.
    Either,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Lanes {
    count: u32,
    scalable: bool,
}

impl ValueType {
    /// No value.
    pub const VOID: ValueType = ValueType::scalar(Element::Void);

    /// A pointer in address space 0.
    pub const POINTER: ValueType = ValueType::pointer(0);

    const fn scalar(element: Element) -> ValueType {
        ValueType { element, lanes: None }
    }

    /// Returns an integer of `width` bits.
    pub const fn integer(width: u32) -> ValueType {
        ValueType::scalar(Element::Integer(width))
    }

    /// Returns a byte type of `width` bits, such as `b8`: raw memory, which LLVM has from 23.
    pub const fn byte(width: u32) -> ValueType {
        ValueType::scalar(Element::Byte(width))
    }

    /// Returns a floating-point number.
    pub const fn float(kind: FloatKind) -> ValueType {
        ValueType::scalar(Element::Float(kind))
    }

    /// Returns a pointer in `address_space`.
    pub const fn pointer(address_space: u32) -> ValueType {
        ValueType::scalar(Element::Pointer(address_space))
    }

    /// Returns a struct, an array, or any other sized type. Equal types must have equal
    /// `identity`, and different ones must not.
    pub const fn aggregate(identity: u64) -> ValueType {
        ValueType::scalar(Element::Other { identity, sized: true, floats: None })
    }

    /// Returns an aggregate that `nofpclass` fits: an array, at any depth, of floats or of vectors
    /// of them, or a literal struct whose fields are all one such float or vector.
    pub const fn float_aggregate(identity: u64) -> ValueType {
        ValueType::of_floats(identity, FloatAggregate::Either)
    }

    pub(crate) const fn of_floats(identity: u64, aggregate: FloatAggregate) -> ValueType {
        ValueType::scalar(Element::Other { identity, sized: true, floats: Some(aggregate) })
    }

    /// Returns a type without a size: an opaque struct, a function, `token`, `label`, `metadata`.
    pub const fn without_size(identity: u64) -> ValueType {
        ValueType::scalar(Element::Other { identity, sized: false, floats: None })
    }

    /// Returns a vector of `lanes` of this scalar.
    #[must_use]
    pub const fn vector(self, lanes: u32) -> ValueType {
        ValueType { lanes: Some(Lanes { count: lanes, scalable: false }), ..self }
    }

    /// Returns a vector of `vscale` times `lanes` of this scalar.
    #[must_use]
    pub const fn scalable_vector(self, lanes: u32) -> ValueType {
        ValueType { lanes: Some(Lanes { count: lanes, scalable: true }), ..self }
    }

    pub(crate) const fn is_sized(self) -> bool {
        !matches!(self.element, Element::Void | Element::Other { sized: false, .. })
    }

    #[cfg(feature = "known")]
    pub(crate) const fn is_scalar_float(self) -> bool {
        matches!(self.element, Element::Float(_)) && self.lanes.is_none()
    }

    #[cfg(feature = "module")]
    pub(crate) const fn is_vector_or_aggregate(self) -> bool {
        self.lanes.is_some() || matches!(self.element, Element::Other { sized: true, .. })
    }

    pub(crate) const fn floats(self) -> Option<FloatAggregate> {
        if let Element::Other { floats, .. } = self.element { floats } else { None }
    }

    /// The width of an integer, or of each lane of a vector of integers.
    pub(crate) const fn integer_width(self) -> Option<u32> {
        if let Element::Integer(width) = self.element { Some(width) } else { None }
    }

    pub(crate) const fn is(self, class: Fits) -> bool {
        match (class, self.element) {
            (Fits::Any, _) => true,
            (Fits::Value, element) => !matches!(element, Element::Void),
            (Fits::Integer, Element::Integer(_))
            | (Fits::Extensible, Element::Integer(_) | Element::Byte(_))
            | (Fits::Pointer, Element::Pointer(_)) => self.lanes.is_none(),
            (Fits::Integers, Element::Integer(_))
            | (Fits::Pointers, Element::Pointer(_))
            | (Fits::Floats, Element::Float(_) | Element::Other { floats: Some(_), .. }) => true,
            _ => false,
        }
    }

    /// Whether LLVM counts a cast between the two as lossless: one type, or vectors of one size.
    pub(crate) fn is_interchangeable_with(self, other: ValueType) -> bool {
        let vector_size = |ty: ValueType| {
            // Without a data layout a pointer has no width, so all vectors of them are alike.
            let lane_bits = match ty.element {
                Element::Integer(width) | Element::Byte(width) => width,
                Element::Float(kind) => kind.bits.into(),
                _ => 0,
            };
            ty.lanes.map(|lanes| (u64::from(lanes.count) * u64::from(lane_bits), lanes.scalable))
        };
        self == other || (self.lanes.is_some() && vector_size(self) == vector_size(other))
    }
}
