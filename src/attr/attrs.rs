//! The questions that builders and interned sets both answer.

use alloc::boxed::Box;
use core::fmt;
use core::hash::{Hash, Hasher};

use super::branchless::either;
use super::extra::{ALL_BYTES, Extra, NO_EXTRA, Object};
use super::row::Payload;
use super::{
    Align, AllocKind, AllocSize, Attr, ByteRanges, Captures, DenormalFpEnv, FpClass, IntRange,
    Kind, MemoryEffects, Scalars, Type, UnknownAttr, UnwindTable, VScaleRange,
};

/// The attributes of one place, read-only.
///
/// [`AttrSet`](crate::AttrSet) and [`AttrBuilder`](crate::AttrBuilder) both dereference to this,
/// as `String` does to `str`, so a function that takes `&Attrs` takes either.
///
/// ```
/// use irattr::{Attr, AttrBuilder, Kind};
///
/// let mut attrs = AttrBuilder::new();
/// attrs.add(Attr::dereferenceable(8)?).add(Attr::NON_NULL).add_string("k", "v");
/// assert!(attrs.has(Kind::NON_NULL));
/// assert_eq!(attrs.dereferenceable(), Some(8));
/// assert_eq!(attrs.string("k"), Some("v"));
/// assert_eq!(attrs.to_string(), r#"nonnull dereferenceable(8) "k"="v""#);
/// # Ok::<(), irattr::Error>(())
/// ```
pub struct Attrs {
    /// Its word also has the bits of the kinds in `extra`.
    pub(super) scalars: Scalars,
    /// A cleared builder keeps an empty one, to reuse its buffers.
    pub(super) extra: Option<Box<Extra>>,
}

impl Attrs {
    pub(crate) const EMPTY: Attrs = Attrs { scalars: Scalars::EMPTY, extra: None };

    pub(crate) fn from_parts(scalars: Scalars, extra: Option<&Extra>) -> Attrs {
        Attrs { scalars, extra: extra.cloned().map(Box::new) }
    }

    #[inline]
    pub(crate) fn scalars(&self) -> &Scalars {
        &self.scalars
    }

    /// The types, ranges and strings, if there are any.
    #[inline]
    pub(crate) fn extra(&self) -> Option<&Extra> {
        self.extra.as_deref().filter(|extra| !extra.is_empty())
    }

    #[inline]
    pub(crate) fn extra_or_empty(&self) -> &Extra {
        self.extra.as_deref().unwrap_or(&NO_EXTRA)
    }

    /// The size of the types, ranges and strings.
    pub(crate) fn content_bytes(&self) -> usize {
        self.extra().map_or(0, Extra::content_bytes)
    }

    /// Returns whether there is no attribute.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.scalars.word.is_empty() && self.extra().is_none()
    }

    /// Returns the number of attributes, strings included.
    pub fn len(&self) -> usize {
        self.scalars.word.count() + self.extra_or_empty().unknown_count() + self.strings().len()
    }

    /// Returns whether an attribute of `kind` is present, whatever its value.
    #[inline]
    pub fn has(&self, kind: Kind) -> bool {
        self.scalars.word.has(kind)
    }

    /// Returns whether a string attribute with `key` is present.
    #[inline]
    pub fn has_string(&self, key: impl AsRef<[u8]>) -> bool {
        self.string_bytes(key).is_some()
    }

    /// Returns whether `attr` is present with the same value.
    pub fn contains(&self, attr: &Attr) -> bool {
        match (attr.kind(), attr.as_unknown()) {
            (Some(kind), _) => self.get(kind).as_ref() == Some(attr),
            (_, Some(unknown)) => self.unknown_named_like(unknown) == Some(unknown),
            _ => attr.key().and_then(|key| self.string_bytes(key)) == attr.value(),
        }
    }

    /// Returns the attribute of `kind`.
    #[inline]
    pub fn get(&self, kind: Kind) -> Option<Attr> {
        if !self.has(kind) {
            None
        } else if kind.row().payload.is_object() {
            self.get_object(kind)
        } else {
            Some(Attr::scalar(kind, self.scalars.int(kind)))
        }
    }

    #[inline(never)]
    fn get_object(&self, kind: Kind) -> Option<Attr> {
        Some(Attr::object(kind, self.object(kind)?.clone()))
    }

    /// The payload of `kind`, which must be present, if it is an object.
    #[inline]
    pub(super) fn object(&self, kind: Kind) -> Option<&Object> {
        static WITHOUT_SIZE: Object = Object::Bytes(ALL_BYTES);
        let may_be_bare = kind.row().payload == Payload::OptionalBytes;
        self.extra_or_empty().object(kind).or(may_be_bare.then_some(&WITHOUT_SIZE))
    }

    /// Returns the kinds present, in print order.
    pub fn kinds(&self) -> impl ExactSizeIterator<Item = Kind> + Clone + use<> {
        self.scalars.word.kinds()
    }

    /// Returns the attributes from a newer LLVM, sorted by name. They print before the strings.
    #[inline]
    pub fn unknown(&self) -> impl Iterator<Item = &UnknownAttr> + Clone {
        self.extra_or_empty().unknown()
    }

    /// The unknown attribute with the name or code of `wanted`, whatever its value.
    pub(crate) fn unknown_named_like(&self, wanted: &UnknownAttr) -> Option<&UnknownAttr> {
        self.extra_or_empty().unknown_named_like(wanted)
    }

    /// Returns the keys and values of the string attributes, sorted by key.
    #[inline]
    pub fn strings(&self) -> impl ExactSizeIterator<Item = (&[u8], &[u8])> + Clone {
        self.extra_or_empty().strings.iter()
    }

    /// Returns the value of the string attribute `key`, which is empty for a bare `"key"`.
    #[inline(always)]
    pub fn string_bytes(&self, key: impl AsRef<[u8]>) -> Option<&[u8]> {
        either(self.extra.as_deref(), &NO_EXTRA).strings.get(key.as_ref())
    }

    /// Returns the value of the string attribute `key`, if it is present and is UTF-8.
    pub fn string(&self, key: impl AsRef<[u8]>) -> Option<&str> {
        str::from_utf8(self.string_bytes(key)?).ok()
    }

    #[inline]
    fn int(&self, kind: Kind) -> Option<u64> {
        self.has(kind).then(|| self.scalars.int(kind))
    }

    /// Returns the value of `align`.
    #[inline]
    pub fn alignment(&self) -> Option<Align> {
        self.scalars.word.align()
    }

    /// Returns the value of `alignstack`.
    #[inline]
    pub fn stack_alignment(&self) -> Option<Align> {
        self.scalars.word.stack_align()
    }

    /// Returns the bytes of `dereferenceable`, which are never 0.
    #[inline]
    pub fn dereferenceable(&self) -> Option<u64> {
        Some(self.scalars.int(Kind::DEREFERENCEABLE)).filter(|&bytes| bytes != 0)
    }

    /// Returns the bytes of `dereferenceable_or_null`, which are never 0.
    #[inline]
    pub fn dereferenceable_or_null(&self) -> Option<u64> {
        Some(self.scalars.int(Kind::DEREFERENCEABLE_OR_NULL)).filter(|&bytes| bytes != 0)
    }

    /// Returns the size of `dead_on_return`, which is `u64::MAX` for the form without one.
    pub fn dead_on_return(&self) -> Option<u64> {
        self.has(Kind::DEAD_ON_RETURN).then(|| self.object(Kind::DEAD_ON_RETURN)?.as_bytes())?
    }

    /// Returns the value of `denormal_fpenv`. It does not look at the strings that LLVM 22 has in
    /// its place.
    #[inline]
    pub fn denormal_fp_env(&self) -> Option<DenormalFpEnv> {
        self.int(Kind::DENORMAL_FP_ENV).map(DenormalFpEnv::from_int)
    }

    /// Returns the value of `memory`. Without it a function may have [any](MemoryEffects::ANY).
    #[inline]
    pub fn memory(&self) -> Option<MemoryEffects> {
        self.int(Kind::MEMORY).map(MemoryEffects::from_int)
    }

    /// Returns the value of `captures`. Without it [all](Captures::ALL) may be captured.
    #[inline]
    pub fn captures(&self) -> Option<Captures> {
        self.int(Kind::CAPTURES).map(Captures::from_int)
    }

    /// Returns the classes that `nofpclass` rules out.
    #[inline]
    pub fn no_fp_class(&self) -> Option<FpClass> {
        self.int(Kind::NO_FP_CLASS).map(FpClass::from_int)
    }

    /// Returns the value of `allockind`.
    #[inline]
    pub fn alloc_kind(&self) -> Option<AllocKind> {
        self.int(Kind::ALLOC_KIND).map(AllocKind::from_int)
    }

    /// Returns the value of `allocsize`.
    #[inline]
    pub fn alloc_size(&self) -> Option<AllocSize> {
        self.int(Kind::ALLOC_SIZE).map(AllocSize::from_int)
    }

    /// Returns the value of `vscale_range`.
    #[inline]
    pub fn vscale_range(&self) -> Option<VScaleRange> {
        self.int(Kind::VSCALE_RANGE).map(VScaleRange::from_int)
    }

    /// Returns the value of `uwtable`.
    #[inline]
    pub fn uw_table(&self) -> Option<UnwindTable> {
        self.int(Kind::UW_TABLE).map(UnwindTable::from_int)
    }

    /// Returns the value of `range`.
    pub fn range(&self) -> Option<&IntRange> {
        self.extra_or_empty().object(Kind::RANGE)?.as_range()
    }

    /// Returns the value of `initializes`.
    pub fn initializes(&self) -> Option<&ByteRanges> {
        self.extra_or_empty().object(Kind::INITIALIZES)?.as_byte_ranges()
    }

    /// Returns the type held by the attribute of `kind`, such as [`Kind::BY_VAL`].
    pub fn type_of(&self, kind: Kind) -> Option<&Type> {
        self.extra_or_empty().object(kind)?.as_type()
    }

    /// Returns every attribute that holds a type, in print order.
    pub fn types(&self) -> impl Iterator<Item = (Kind, &Type)> + Clone {
        let objects = self.extra_or_empty().objects();
        objects.filter_map(|(kind, object)| Some((kind, object.as_type()?)))
    }
}

impl AsRef<Attrs> for Attrs {
    fn as_ref(&self) -> &Attrs {
        self
    }
}

impl PartialEq for Attrs {
    #[inline]
    fn eq(&self, other: &Attrs) -> bool {
        self.scalars == other.scalars && self.extra() == other.extra()
    }
}

impl Eq for Attrs {}

impl Hash for Attrs {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.scalars, self.extra()).hash(state);
    }
}

impl fmt::Debug for Attrs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{self}}}")
    }
}
