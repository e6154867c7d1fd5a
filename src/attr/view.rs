//! An attribute as an enum, for `match`.

use super::attribute::Repr;
use super::extra::{ALL_BYTES, Object};
use super::row::Payload;
use super::{
    Align, AllocKind, AllocSize, Attr, Attrs, ByteRanges, Captures, DenormalFpEnv, FpClass,
    IntRange, Kind, MemoryEffects, Type, UnknownAttr, UnwindTable, VScaleRange,
};

/// An [`Attr`] with its typed value, to `match` on.
///
/// A payload that several kinds share comes with the kind, whose constants are patterns too. LLVM
/// adds kinds and payloads, so a match needs a last arm for the rest.
///
/// ```
/// use irattr::{Attr, AttrView, Kind};
///
/// let describe = |attr: Attr| match attr.view() {
///     AttrView::Flag(Kind::NON_NULL) => "not null".to_owned(),
///     AttrView::Align(Kind::ALIGN, align) => format!("aligned to {}", align.bytes()),
///     AttrView::Type(Kind::BY_VAL, ty) => format!("a copy of {ty}"),
///     AttrView::String { key: b"target-cpu", .. } => "tuned".to_owned(),
///     _ => attr.to_string(),
/// };
/// assert_eq!(describe("align 8".parse()?), "aligned to 8");
/// assert_eq!(describe("byval(i32)".parse()?), "a copy of i32");
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttrView<'a> {
    /// A word without a value. If LLVM later gives the word a value, the bare form stays here, as
    /// that of `dead_on_return` does.
    Flag(Kind),
    /// `align` or `alignstack`.
    Align(Kind, Align),
    /// `dereferenceable`, `dereferenceable_or_null`, or `dead_on_return` with a size.
    Bytes(Kind, u64),
    /// `byval`, `sret` and the other kinds that hold a type.
    Type(Kind, &'a Type),
    /// `allockind`.
    AllocKind(AllocKind),
    /// `allocsize`.
    AllocSize(AllocSize),
    /// `captures`.
    Captures(Captures),
    /// `denormal_fpenv`.
    DenormalFpEnv(DenormalFpEnv),
    /// `initializes`.
    Initializes(&'a ByteRanges),
    /// `memory`.
    Memory(MemoryEffects),
    /// `nofpclass`, with the classes that it rules out.
    NoFpClass(FpClass),
    /// `range`.
    Range(&'a IntRange),
    /// `uwtable`.
    UwTable(UnwindTable),
    /// `vscale_range`.
    VScaleRange(VScaleRange),
    /// A string attribute.
    String {
        /// The key.
        key: &'a [u8],
        /// The value, which is empty for a bare `"key"`.
        value: &'a [u8],
    },
    /// An attribute from a newer LLVM.
    Unknown(&'a UnknownAttr),
}

impl Attr {
    /// Returns the attribute as an enum.
    #[inline]
    pub fn view(&self) -> AttrView<'_> {
        match &self.0 {
            Repr::Scalar(kind, int) => view_of_scalar(*kind, *int),
            Repr::Object(kind, object) => view_of_object(*kind, object),
            Repr::String(pair) => AttrView::String { key: pair.key(), value: pair.value() },
            Repr::Unknown(unknown) => AttrView::Unknown(unknown),
        }
    }
}

impl Attrs {
    /// Unlike [`get`](Self::get), it copies no type or range.
    #[inline(always)]
    pub(crate) fn view_of(&self, kind: Kind) -> Option<AttrView<'_>> {
        if !self.has(kind) {
            None
        } else if kind.row().payload.is_object() {
            self.object(kind).map(|object| view_of_object(kind, object))
        } else {
            Some(view_of_scalar(kind, self.scalars.int(kind)))
        }
    }
}

#[inline]
fn view_of_object(kind: Kind, object: &Object) -> AttrView<'_> {
    match object {
        Object::Bytes(ALL_BYTES) => AttrView::Flag(kind),
        Object::Bytes(bytes) => AttrView::Bytes(kind, *bytes),
        Object::Type(ty) => AttrView::Type(kind, ty),
        Object::Range(range) => AttrView::Range(range),
        Object::ByteRanges(ranges) => AttrView::Initializes(ranges),
    }
}

#[inline]
fn view_of_scalar(kind: Kind, int: u64) -> AttrView<'static> {
    match kind.row().payload {
        Payload::Align | Payload::StackAlign => {
            AttrView::Align(kind, Align::from_bytes(int).unwrap_or(Align::ONE))
        }
        Payload::AllocKind => AttrView::AllocKind(AllocKind::from_int(int)),
        Payload::AllocSize => AttrView::AllocSize(AllocSize::from_int(int)),
        Payload::Bytes => AttrView::Bytes(kind, int),
        Payload::Captures => AttrView::Captures(Captures::from_int(int)),
        Payload::DenormalFpEnv => AttrView::DenormalFpEnv(DenormalFpEnv::from_int(int)),
        Payload::FpClass => AttrView::NoFpClass(FpClass::from_int(int)),
        Payload::Memory => AttrView::Memory(MemoryEffects::from_int(int)),
        Payload::UnwindTable => AttrView::UwTable(UnwindTable::from_int(int)),
        Payload::VScaleRange => AttrView::VScaleRange(VScaleRange::from_int(int)),
        // Of these only a flag is ever a scalar.
        Payload::Flag
        | Payload::OptionalBytes
        | Payload::Type
        | Payload::Range
        | Payload::ByteRanges => AttrView::Flag(kind),
    }
}
