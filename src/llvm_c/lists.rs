//! Reading and writing the list of one function or call.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ffi::{CStr, c_uint, c_void};
use core::fmt;
use core::ptr::NonNull;

use hashbrown::{HashMap, HashSet};

use super::context::{LlvmContext, Shown};
use super::functions::{AttributeRef, ContextRef, Functions, ValueRef};
use super::site::Site;
use super::types::{Types, Unnamed};
use super::words::Words;
use crate::attr::row::Payload;
use crate::releases::{Loss, Spelled, lower, refuse_code_alignment};
use crate::{
    Attr, AttrBuilder, AttrList, Attrs, Context, Error, ErrorKind, Kind, Place, Release, Route,
};

/// The oldest release that this module is tested with.
const OLDEST: Release = Release::known(14);

/// Reads and writes the whole lists of the functions and calls in one `LLVMContext`.
///
/// Keep one for as long as the context: it remembers what it has translated. Handles are raw
/// pointers of any type, so those of `llvm-sys` need no cast.
pub struct Llvm {
    context: LlvmContext,
    release: Release,
    writer: Option<Release>,
    /// The kinds that hold a type, by the library's numbers.
    type_kinds: HashMap<c_uint, Kind>,
    unnamed: Unnamed,
    words: Words,
}

impl Llvm {
    /// Uses the libLLVM that the host links, statically or not. A program that calls this and links
    /// none does not build.
    ///
    /// # Safety
    /// `context` must be an `LLVMContextRef` that outlives every use of the result.
    ///
    /// # Errors
    /// Fails for a null context, and for a library before 14.
    pub unsafe fn linked<C>(context: *mut C) -> Result<Llvm, Error> {
        Llvm::new(Functions::linked(), context.cast())
    }

    /// Uses a libLLVM that the host loads at run time. `find` is its `dlsym`.
    ///
    /// # Safety
    /// `find` must give the address of the library's function of that name, or null. `context` must
    /// be an `LLVMContextRef` of that library, and both must outlive every use of the result.
    ///
    /// # Errors
    /// Fails for a null context, a missing function, and a library before 14.
    pub unsafe fn loaded<C>(
        context: *mut C,
        mut find: impl FnMut(&CStr) -> *const c_void,
    ) -> Result<Llvm, Error> {
        // SAFETY: the caller's promise.
        Llvm::new(unsafe { Functions::loaded(&mut find) }?, context.cast())
    }

    fn new(c: Functions, context: *mut c_void) -> Result<Llvm, Error> {
        let raw =
            NonNull::new(context).ok_or_else(|| Error::new("expected a context, found null"))?;
        let context = LlvmContext { c, raw: ContextRef(raw) };
        let kinds = Kind::all().filter_map(|kind| Some((context.number_of(kind)?, kind)));
        // The C API tells its release only from 16 on, but each release has brought a kind.
        let release = kinds.clone().map(|(_, kind)| kind.first_release()).max();
        let release = release.filter(|release| *release >= OLDEST).ok_or_else(|| {
            Error::of(
                ErrorKind::Unsupported,
                format!("the library is too old: expected {OLDEST} or later"),
            )
        })?;
        let type_kinds = kinds.filter(|(_, kind)| kind.row().payload == Payload::Type).collect();
        let (unnamed, words) = Default::default();
        Ok(Llvm { context, release, writer: Some(release), type_kinds, unnamed, words })
    }

    /// Returns the library's release, which is the [writer](Route::writer) of what is read. One that
    /// is newer than this crate counts as the [newest](Release::newest).
    pub const fn release(&self) -> Release {
        self.release
    }

    /// States which release wrote the lists that are given to [`write`](Self::write), or with `None`
    /// that it is not known. Without this, they mean what they do in the library.
    #[must_use]
    pub fn writer(self, writer: impl Into<Option<Release>>) -> Llvm {
        Llvm { writer: writer.into(), ..self }
    }

    /// Returns the list of a function, call, invoke or callbr.
    ///
    /// Retired spellings are upgraded, and a kind or value that this crate does not know is kept as
    /// an [`UnknownAttr`](crate::UnknownAttr). Types are spelled as the module's text has them, so
    /// the list may outlive LLVM's context.
    ///
    /// # Safety
    /// `value` must be a live `LLVMValueRef` of the library, and no other thread may be using the
    /// context.
    ///
    /// # Errors
    /// Fails for any other value, for one of another context, and for a kind at a place where LLVM's
    /// verifier refuses it.
    pub unsafe fn read<V>(&mut self, ctx: &Context, value: *mut V) -> Result<AttrList, Error> {
        // SAFETY: the caller's promise.
        unsafe { self.visit(value.cast()) }?.read(ctx)
    }

    /// Replaces the list of a function, call, invoke or callbr, and returns what the library's
    /// release could not take as it was.
    ///
    /// Sets are converted as [`print_for`](crate::text::Printer::print_for) does it, for the target of
    /// the value's module. An unknown attribute is given to the library as it was read.
    ///
    /// # Safety
    /// As for [`read`](Self::read).
    ///
    /// # Errors
    /// Fails, and changes nothing, where `print_for` does, for a parameter that the value lacks, a
    /// struct that the context lacks, a type without a spelling, and an unknown attribute that the
    /// library does not know either.
    pub unsafe fn write<V>(&mut self, value: *mut V, list: &AttrList) -> Result<Vec<Loss>, Error> {
        let route = Route::new().writer(self.writer).reader(self.release);
        // SAFETY: the caller's promise.
        unsafe { self.visit(value.cast()) }?.write(route, list)
    }

    /// # Safety
    /// `value` must be null, or outlive the visit.
    unsafe fn visit(&mut self, value: *mut c_void) -> Result<Visit<'_>, Error> {
        let Llvm { context: llvm, type_kinds, unnamed, words, .. } = self;
        // SAFETY: the caller's promise.
        let site = NonNull::new(value).and_then(|value| unsafe { Site::of(llvm, ValueRef(value)) });
        let site = site.ok_or_else(|| Error::new("expected a function, call, invoke or callbr"))?;
        if !site.is_in_its_context() {
            return Err(Error::new("the value belongs to another of LLVM's contexts"));
        }
        Ok(Visit { llvm, site, type_kinds, types: Types { llvm, site, unnamed, words } })
    }
}

impl fmt::Debug for Llvm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Llvm").field("release", &self.release).finish_non_exhaustive()
    }
}

/// The work on one site.
struct Visit<'a> {
    llvm: &'a LlvmContext,
    site: Site<'a>,
    type_kinds: &'a HashMap<c_uint, Kind>,
    types: Types<'a>,
}

impl Visit<'_> {
    fn read(mut self, ctx: &Context) -> Result<AttrList, Error> {
        let mut sets = Vec::new();
        for (place, index) in self.site.places() {
            let attributes = self.site.attributes(index);
            if !attributes.is_empty() {
                let attrs =
                    self.read_set(place, attributes).map_err(|error| error.within(place))?;
                sets.push((place, ctx.intern(&attrs)));
            }
        }
        Ok(AttrList::from_sets(ctx, sets))
    }

    fn read_set(
        &mut self,
        place: Place,
        attributes: Vec<AttributeRef>,
    ) -> Result<AttrBuilder, Error> {
        let (mut words, mut others) = (Vec::new(), Vec::new());
        for attribute in attributes {
            match self.llvm.show(attribute) {
                Shown::String { key, value } => others.push(Attr::string(key, value)),
                Shown::Type { kind, ty } if self.type_kinds.contains_key(&kind) => {
                    others.push(Attr::with_type(self.type_kinds[&kind], self.types.spell(ty)?)?);
                }
                _ => words.push(attribute),
            }
        }
        let mut attrs = self.types.words.read(self.llvm, place, words)?;
        attrs.extend(others);
        Ok(attrs)
    }

    fn write(mut self, route: Route, list: &AttrList) -> Result<Vec<Loss>, Error> {
        let (site, count) = (self.site, self.site.param_count());
        let route = site.triple().map_or(route, |triple| route.triple(triple)).site(site.kind);
        let (mut losses, mut wanted) = (Vec::new(), HashMap::new());
        for (place, attrs) in list.iter() {
            if matches!(place, Place::Param(n) if n >= count) {
                return Err(Error::new(format!(
                    "there is no such parameter: the value has {count}"
                ))
                .within(place));
            }
            wanted.insert(place, self.make_set(route, place, attrs, &mut losses)?);
        }

        // Nothing fails from here on.
        for (place, index) in site.places() {
            let (old, new) = (site.attributes(index), wanted.remove(&place).unwrap_or_default());
            // LLVM has one attribute of given contents, and makes a new list for each change.
            let [had, keeps] = [&old, &new].map(HashSet::<_>::from_iter);
            for attribute in old.iter().filter(|it| !keeps.contains(it)) {
                if let Shown::Type { ty, .. } = self.llvm.show(*attribute) {
                    // Its unnamed structs get their numbers while they can still be found.
                    _ = self.types.spell(ty);
                }
                site.remove(index, *attribute);
            }
            new.iter().filter(|it| !had.contains(it)).for_each(|it| site.add(index, *it));
        }
        Ok(losses)
    }

    fn make_set(
        &mut self,
        route: Route,
        place: Place,
        attrs: &Attrs,
        losses: &mut Vec<Loss>,
    ) -> Result<Vec<AttributeRef>, Error> {
        refuse_code_alignment(place, attrs)?;
        let mut known = attrs.to_builder();
        let lowered = lower(route, place, known.retain(|attr| attr.as_unknown().is_none()))?;
        losses.extend(lowered.losses);
        self.make_lowered(place, attrs, lowered.attrs).map_err(|error| error.within(place))
    }

    fn make_lowered(
        &mut self,
        place: Place,
        original: &Attrs,
        lowered: Vec<Spelled>,
    ) -> Result<Vec<AttributeRef>, Error> {
        let mut words: Vec<String> = original.unknown().map(ToString::to_string).collect();
        let mut made = Vec::new();
        for spelled in lowered {
            match spelled {
                Spelled::Retired(old) => words.push(old.spelling.into()),
                Spelled::Live(attr) => match self.make_directly(place, original, &attr)? {
                    Some(attribute) => made.push(attribute),
                    None => words.push(attr.to_string()),
                },
            }
        }
        made.extend(self.types.words.make(self.llvm, place, words.join(" "))?);
        Ok(made)
    }

    /// Makes a string, or an attribute that holds a type.
    fn make_directly(
        &mut self,
        place: Place,
        original: &Attrs,
        attr: &Attr,
    ) -> Result<Option<AttributeRef>, Error> {
        if let Some((key, value)) = attr.key().zip(attr.value()) {
            return self.llvm.string_attribute(key, value).map(Some);
        }
        // The original's type, since the lowered one has made-up pointees for old releases.
        let held = attr.kind().and_then(|kind| original.type_of(kind).zip(Some(kind)));
        let Some((ty, kind)) = held else { return Ok(None) };
        let Some(number) = self.llvm.number_of(kind) else { return Ok(None) };
        Ok(Some(self.llvm.type_attribute(number, self.types.make(place, ty)?)))
    }
}
