//! One owned attribute.

use alloc::boxed::Box;
use alloc::format;
use core::fmt;

use super::extra::{ALL_BYTES, Object};
use super::row::Payload;
use super::{
    Align, AllocKind, AllocSize, ByteRanges, Captures, DenormalFpEnv, FpClass, IntRange, Kind,
    MemoryEffects, Type, UnknownAttr, UnwindTable, VScaleRange, retired,
};
use crate::Error;

/// One attribute with its value: a flag, a kind with a payload, or a string pair. On request it may
/// also be an [`UnknownAttr`].
///
/// Flags are constants, and the others have constructors that refuse what LLVM cannot spell.
///
/// ```
/// use irattr::{Attr, Captures, Kind};
///
/// assert_eq!(Attr::NO_UNWIND.kind(), Some(Kind::NO_UNWIND));
/// assert_eq!(Attr::captures(Captures::NONE).to_string(), "captures(none)");
/// assert_eq!(Attr::string("target-cpu", "x86-64").to_string(), r#""target-cpu"="x86-64""#);
/// assert!(Attr::dereferenceable(0).is_err());
/// ```
#[derive(PartialEq, Eq, Hash)]
pub struct Attr(pub(super) Repr);

impl Clone for Attr {
    // The derived one is too large to inline, and most attributes are scalars.
    #[inline]
    fn clone(&self) -> Attr {
        match self.0 {
            Repr::Scalar(kind, int) => Attr::scalar(kind, int),
            _ => Attr(self.0.clone()),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Repr {
    /// A flag with 0, or an integer payload in the newest LLVM's form.
    Scalar(Kind, u64),
    Object(Kind, Object),
    String(Pair),
    Unknown(UnknownAttr),
}

/// A key and its value in one allocation.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Pair {
    bytes: Box<[u8]>,
    key_len: usize,
}

impl Pair {
    /// The key and then the value.
    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[inline]
    pub(super) fn key(&self) -> &[u8] {
        &self.bytes[..self.key_len]
    }

    #[inline]
    pub(super) fn value(&self) -> &[u8] {
        &self.bytes[self.key_len..]
    }
}

/// Constructors.
impl Attr {
    #[inline]
    pub(crate) const fn scalar(kind: Kind, int: u64) -> Attr {
        Attr(Repr::Scalar(kind, int))
    }

    #[inline]
    pub(super) const fn object(kind: Kind, object: Object) -> Attr {
        Attr(Repr::Object(kind, object))
    }

    /// Even without a size it is an object, so that adding it takes the path that removes a size.
    pub(super) const fn optional_bytes(kind: Kind, bytes: u64) -> Attr {
        Attr::object(kind, Object::Bytes(bytes))
    }

    /// Returns the attribute that `name` spells when it stands alone, upgrading retired names.
    ///
    /// `readnone`, `readonly` and `writeonly` give the parameter attributes; only a parser, which
    /// is told the place, turns them into `memory`.
    ///
    /// # Errors
    /// Fails for an unknown name, and for one that needs a value.
    ///
    /// ```
    /// # use irattr::{Attr, Captures};
    /// assert_eq!(Attr::from_name("nounwind")?, Attr::NO_UNWIND);
    /// assert_eq!(Attr::from_name("nocapture")?, Attr::captures(Captures::NONE));
    /// assert!(Attr::from_name("align").is_err());
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn from_name(name: &str) -> Result<Attr, Error> {
        retired::replacement(name).map_or_else(|| Kind::from_name(name)?.try_into(), Ok)
    }

    /// Returns `"key"="value"`. Both may hold any bytes, and an empty value prints as `"key"`.
    pub fn string(key: impl AsRef<[u8]>, value: impl AsRef<[u8]>) -> Attr {
        let (key, value) = (key.as_ref(), value.as_ref());
        Attr(Repr::String(Pair { bytes: [key, value].concat().into(), key_len: key.len() }))
    }

    /// Returns `align N`.
    #[inline]
    pub const fn align(align: Align) -> Attr {
        Attr::scalar(Kind::ALIGN, align.bytes())
    }

    /// Returns `alignstack(N)`.
    ///
    /// # Errors
    /// Fails above 2^31 bytes.
    pub fn stack_align(align: Align) -> Result<Attr, Error> {
        if align.log2() > 31 {
            return Err(Error::new(format!("stack alignment {align} is greater than 2^31")));
        }
        Ok(Attr::scalar(Kind::STACK_ALIGN, align.bytes()))
    }

    /// Returns `dereferenceable(bytes)`.
    ///
    /// # Errors
    /// Fails for 0, which promises nothing: leave the attribute out.
    #[inline]
    pub fn dereferenceable(bytes: u64) -> Result<Attr, Error> {
        Attr::byte_count(Kind::DEREFERENCEABLE, bytes)
    }

    /// Returns `dereferenceable_or_null(bytes)`.
    ///
    /// # Errors
    /// Fails for 0, which promises nothing: leave the attribute out.
    #[inline]
    pub fn dereferenceable_or_null(bytes: u64) -> Result<Attr, Error> {
        Attr::byte_count(Kind::DEREFERENCEABLE_OR_NULL, bytes)
    }

    /// Returns `dead_on_return(bytes)`. As in LLVM, `u64::MAX` gives the form without a size,
    /// [`Attr::DEAD_ON_RETURN`].
    ///
    /// # Errors
    /// Fails for 0, which promises nothing: leave the attribute out.
    pub fn dead_on_return(bytes: u64) -> Result<Attr, Error> {
        Attr::from_int(Kind::DEAD_ON_RETURN, bytes)
    }

    #[inline]
    fn byte_count(kind: Kind, bytes: u64) -> Result<Attr, Error> {
        if bytes == 0 {
            return Err(Error::new(format!("`{kind}` needs at least 1 byte, found 0")));
        }
        Ok(Attr::scalar(kind, bytes))
    }

    /// Returns `memory(...)`.
    #[inline]
    pub const fn memory(effects: MemoryEffects) -> Attr {
        Attr::scalar(Kind::MEMORY, effects.to_int())
    }

    /// Returns `captures(...)`.
    #[inline]
    pub const fn captures(captures: Captures) -> Attr {
        Attr::scalar(Kind::CAPTURES, captures.to_int())
    }

    /// Returns `denormal_fpenv(...)`.
    pub const fn denormal_fp_env(env: DenormalFpEnv) -> Attr {
        Attr::scalar(Kind::DENORMAL_FP_ENV, env.to_int())
    }

    /// Returns `nofpclass(...)`, which rules out `classes`.
    ///
    /// # Errors
    /// Fails if `classes` is empty.
    pub fn no_fp_class(classes: FpClass) -> Result<Attr, Error> {
        if classes.is_empty() {
            return Err(Error::new("`nofpclass` needs at least one class, found none"));
        }
        Ok(Attr::scalar(Kind::NO_FP_CLASS, classes.to_int()))
    }

    /// Returns `allockind("...")`.
    pub const fn alloc_kind(kind: AllocKind) -> Attr {
        Attr::scalar(Kind::ALLOC_KIND, kind.to_int())
    }

    /// Returns `allocsize(...)`.
    pub const fn alloc_size(size: AllocSize) -> Attr {
        Attr::scalar(Kind::ALLOC_SIZE, size.to_int())
    }

    /// Returns `vscale_range(...)`.
    pub const fn vscale_range(range: VScaleRange) -> Attr {
        Attr::scalar(Kind::VSCALE_RANGE, range.to_int())
    }

    /// Returns `uwtable` or `uwtable(sync)`.
    pub const fn uw_table(table: UnwindTable) -> Attr {
        Attr::scalar(Kind::UW_TABLE, table.to_int())
    }

    /// Returns `range(...)`.
    #[inline]
    pub const fn range(range: IntRange) -> Attr {
        Attr::object(Kind::RANGE, Object::Range(range))
    }

    /// Returns `initializes(...)`.
    #[inline]
    pub const fn initializes(ranges: ByteRanges) -> Attr {
        Attr::object(Kind::INITIALIZES, Object::ByteRanges(ranges))
    }

    /// Returns `byref(ty)`.
    pub const fn by_ref(ty: Type) -> Attr {
        Attr::object(Kind::BY_REF, Object::Type(ty))
    }

    /// Returns `byval(ty)`.
    pub const fn by_val(ty: Type) -> Attr {
        Attr::object(Kind::BY_VAL, Object::Type(ty))
    }

    /// Returns `elementtype(ty)`.
    pub const fn element_type(ty: Type) -> Attr {
        Attr::object(Kind::ELEMENT_TYPE, Object::Type(ty))
    }

    /// Returns `inalloca(ty)`.
    pub const fn in_alloca(ty: Type) -> Attr {
        Attr::object(Kind::IN_ALLOCA, Object::Type(ty))
    }

    /// Returns `preallocated(ty)`.
    pub const fn preallocated(ty: Type) -> Attr {
        Attr::object(Kind::PREALLOCATED, Object::Type(ty))
    }

    /// Returns `sret(ty)`.
    pub const fn sret(ty: Type) -> Attr {
        Attr::object(Kind::SRET, Object::Type(ty))
    }

    /// Returns the attribute of `kind` that holds `ty`, for a kind known only at run time.
    ///
    /// # Errors
    /// Fails if `kind` holds no type.
    #[inline]
    pub fn with_type(kind: Kind, ty: Type) -> Result<Attr, Error> {
        match kind.row().payload {
            Payload::Type => Ok(Attr::object(kind, Object::Type(ty))),
            _ => Err(Error::new(format!("`{kind}` takes no type"))),
        }
    }

    /// The inverse of [`Attr::int`]. Refuses every value that no constructor gives.
    pub(crate) fn from_int(kind: Kind, int: u64) -> Result<Attr, Error> {
        let valid = match kind.row().payload {
            Payload::Align => return Ok(Attr::align(Align::from_bytes(int)?)),
            Payload::StackAlign => return Attr::stack_align(Align::from_bytes(int)?),
            Payload::Bytes => return Attr::byte_count(kind, int),
            Payload::OptionalBytes => {
                return Attr::byte_count(kind, int).map(|_| Attr::optional_bytes(kind, int));
            }
            Payload::Flag => int == 0,
            Payload::DenormalFpEnv => DenormalFpEnv::is_valid_int(int),
            Payload::AllocKind => AllocKind::is_valid_int(int),
            Payload::AllocSize => AllocSize::is_valid_int(int),
            Payload::Captures => Captures::is_valid_int(int),
            Payload::FpClass => FpClass::is_valid_int(int),
            Payload::Memory => MemoryEffects::is_valid_int(int),
            Payload::UnwindTable => UnwindTable::is_valid_int(int),
            Payload::VScaleRange => int != 0,
            Payload::Type | Payload::Range | Payload::ByteRanges => {
                return Err(Error::new(format!("`{kind}` takes no integer")));
            }
        };
        if !valid {
            return Err(Error::new(format!("{int} is not a value that `{kind}` can have")));
        }
        Ok(Attr::scalar(kind, int))
    }
}

/// What names the attribute. For its typed value, see [`view`](Attr::view).
impl Attr {
    /// Returns the kind, which a string or unknown attribute lacks.
    #[inline]
    pub const fn kind(&self) -> Option<Kind> {
        match self.0 {
            Repr::Scalar(kind, _) | Repr::Object(kind, _) => Some(kind),
            Repr::String(_) | Repr::Unknown(_) => None,
        }
    }

    /// Returns the key of a string attribute.
    #[inline]
    pub fn key(&self) -> Option<&[u8]> {
        if let Repr::String(pair) = &self.0 { Some(pair.key()) } else { None }
    }

    /// Returns the value of a string attribute.
    #[inline]
    pub fn value(&self) -> Option<&[u8]> {
        if let Repr::String(pair) = &self.0 { Some(pair.value()) } else { None }
    }

    /// The key and value of a string attribute, if both are UTF-8.
    pub(crate) fn as_strs(&self) -> Option<(&str, &str)> {
        Some((str::from_utf8(self.key()?).ok()?, str::from_utf8(self.value()?).ok()?))
    }

    /// The payload as the newest LLVM holds it in memory; 0 for a flag.
    #[inline]
    pub(crate) fn int(&self) -> Option<u64> {
        match self.0 {
            Repr::Scalar(_, int) | Repr::Object(_, Object::Bytes(int)) => Some(int),
            _ => None,
        }
    }

    /// The kind and the integer that a set keeps beside its flag word, or else the attribute back.
    #[inline]
    pub(crate) fn into_scalar(self) -> Result<(Kind, u64), Attr> {
        let Repr::Scalar(kind, int) = self.0 else { return Err(self) };
        // It owns nothing, and the drop would be a call in every edit.
        core::mem::forget(self);
        Ok((kind, int))
    }

    fn int_of(&self, payload: Payload) -> Option<u64> {
        self.int().filter(|_| self.kind().is_some_and(|kind| kind.row().payload == payload))
    }

    fn as_object(&self) -> Option<&Object> {
        if let Repr::Object(_, object) = &self.0 { Some(object) } else { None }
    }

    /// The value of `align` or `alignstack`.
    pub(crate) fn as_align(&self) -> Option<Align> {
        Align::from_bytes(self.int_of(Payload::Align).or(self.int_of(Payload::StackAlign))?).ok()
    }

    /// The value of `dereferenceable` or `dereferenceable_or_null`.
    pub(crate) fn as_byte_count(&self) -> Option<u64> {
        self.int_of(Payload::Bytes)
    }

    /// The value of `denormal_fpenv`.
    pub(crate) fn as_denormal_fp_env(&self) -> Option<DenormalFpEnv> {
        self.int_of(Payload::DenormalFpEnv).map(DenormalFpEnv::from_int)
    }

    /// An attribute from a newer LLVM as it was found.
    pub(crate) fn as_unknown(&self) -> Option<&UnknownAttr> {
        if let Repr::Unknown(unknown) = &self.0 { Some(unknown) } else { None }
    }

    /// The value of `memory`.
    pub(crate) fn as_memory(&self) -> Option<MemoryEffects> {
        self.int_of(Payload::Memory).map(MemoryEffects::from_int)
    }

    /// The value of `captures`.
    pub(crate) fn as_captures(&self) -> Option<Captures> {
        self.int_of(Payload::Captures).map(Captures::from_int)
    }

    /// The value of `nofpclass`.
    pub(crate) fn as_fp_class(&self) -> Option<FpClass> {
        self.int_of(Payload::FpClass).map(FpClass::from_int)
    }

    /// The value of `vscale_range`.
    pub(crate) fn as_vscale_range(&self) -> Option<VScaleRange> {
        self.int_of(Payload::VScaleRange).map(VScaleRange::from_int)
    }

    /// The value of `range`.
    pub(crate) fn as_range(&self) -> Option<&IntRange> {
        self.as_object()?.as_range()
    }

    /// The value of `initializes`.
    pub(crate) fn as_byte_ranges(&self) -> Option<&ByteRanges> {
        self.as_object()?.as_byte_ranges()
    }

    /// The type that `byval` or one of its kin holds.
    pub(crate) fn as_type(&self) -> Option<&Type> {
        self.as_object()?.as_type()
    }
}

/// Gives the attribute that the kind's name spells when it stands alone, and fails for a kind that
/// needs a value.
impl TryFrom<Kind> for Attr {
    type Error = Error;

    #[inline]
    fn try_from(kind: Kind) -> Result<Attr, Error> {
        match kind.row().payload {
            Payload::Flag => Ok(Attr::scalar(kind, 0)),
            Payload::OptionalBytes => Ok(Attr::optional_bytes(kind, ALL_BYTES)),
            Payload::UnwindTable => Ok(Attr::uw_table(UnwindTable::ASYNC)),
            _ => Err(Error::new(format!("`{kind}` needs a value"))),
        }
    }
}

impl From<UnknownAttr> for Attr {
    fn from(unknown: UnknownAttr) -> Attr {
        Attr(Repr::Unknown(unknown))
    }
}

impl fmt::Debug for Attr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
