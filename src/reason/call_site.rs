//! A call's list together with its callee's.

use super::facts::{Facts, allowed_access, follows};
use super::null::Null;
use super::promise::{combine, is_promise};
use crate::attr::retired::ACCESS_KINDS;
use crate::{
    Access, Align, Attr, AttrBuilder, AttrList, Attrs, Captures, FpClass, IntRange, Kind,
    MemoryEffects, MemoryLocation, Place,
};

static NO_CALLEE: AttrList = AttrList::new();

/// What holds at one call: its own list together with its callee's, as LLVM's `CallBase` sees them.
///
/// A promise holds if either side makes it, and two values of one promise are combined. For
/// anything else, such as a type or a string, the call's value goes before the callee's. The
/// answers include what [follows](super::holds) from the attributes written.
///
/// The view borrows both lists and is `Copy`. A query allocates nothing, unless it returns an
/// owned value that does: a builder, `initializes`, or a range with a bound past 64 bits.
///
/// ```
/// use irattr::reason::{CallSite, Null};
/// use irattr::{AttrList, Context, Kind, Place};
///
/// let (ctx, arg) = (Context::new(), Place::Param(0));
/// let call = AttrList::from_sets(&ctx, [(arg, ctx.parse(arg, "align 4 dereferenceable(8)")?)]);
/// let callee = AttrList::from_sets(&ctx, [(arg, ctx.parse(arg, "readnone align 16")?)]);
///
/// let site = CallSite::new(&call).with_callee(&callee).with_null(Null::Invalid);
/// assert_eq!(site.alignment(arg).map(|align| align.bytes()), Some(16));
/// assert!(site.has(arg, Kind::READ_ONLY) && site.has(arg, Kind::NON_NULL));
/// assert!(site.holds(arg, &"dereferenceable_or_null(4)".parse()?));
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallSite<'a> {
    call: &'a AttrList,
    callee: &'a AttrList,
    /// Past every parameter unless the callee is variadic.
    fixed_params: u64,
    bundles: Access,
    null: Null,
}

/// Describing the call.
impl<'a> CallSite<'a> {
    /// Returns the view of a call that has the list `call`, an unknown callee and no operand
    /// bundles, where null may be a valid address.
    #[inline]
    pub const fn new(call: &'a AttrList) -> CallSite<'a> {
        CallSite {
            call,
            callee: &NO_CALLEE,
            fixed_params: u64::MAX,
            bundles: Access::NONE,
            null: Null::Valid,
        }
    }

    /// Gives the callee's list. Leave it out if the callee's type is not the call's.
    #[inline]
    #[must_use]
    pub const fn with_callee(self, callee: &'a AttrList) -> CallSite<'a> {
        CallSite { callee, ..self }
    }

    /// Says that the arguments from `count` on are variadic, so that only the call speaks for them.
    #[inline]
    #[must_use]
    pub const fn with_fixed_params(self, count: u32) -> CallSite<'a> {
        CallSite { fixed_params: count as u64, ..self }
    }

    /// Says that the call has operand bundles, through which it may do `access` to any memory.
    ///
    /// That is [`Access::READ`] for `"deopt"` and `"funclet"`, [`Access::NONE`] for `"ptrauth"`,
    /// `"kcfi"`, `"convergencectrl"` and the bundles of `llvm.assume`, and [`Access::READ_WRITE`]
    /// for the rest. It weakens what the callee says of memory, and not what the call says.
    #[inline]
    #[must_use]
    pub const fn with_bundles(self, access: Access) -> CallSite<'a> {
        CallSite { bundles: access, ..self }
    }

    /// Says whether null is a valid address for the pointers that will be asked about.
    #[inline]
    #[must_use]
    pub const fn with_null(self, null: Null) -> CallSite<'a> {
        CallSite { null, ..self }
    }

    /// Returns the call's own list.
    #[inline]
    pub const fn call(&self) -> &'a AttrList {
        self.call
    }

    #[inline]
    pub(super) fn at(&self, place: Place) -> Sides<'a> {
        let is_variadic = matches!(place, Place::Param(n) if u64::from(n) >= self.fixed_params);
        let callee = if is_variadic { &NO_CALLEE } else { self.callee };
        Sides { call: self.call, callee, place, bundles: self.bundles }
    }
}

/// Asking what holds.
impl<'a> CallSite<'a> {
    /// Returns whether an attribute of `kind` holds at `place`.
    ///
    /// `builtin` on the call cancels `nobuiltin`. A `byval` argument is `readonly` and
    /// `captures(none)`, since the callee sees only a copy.
    #[inline(always)]
    pub fn has(&self, place: Place, kind: Kind) -> bool {
        let sides = self.at(place);
        match kind {
            Kind::NO_BUILTIN => sides.states(kind) & !sides.states(Kind::BUILTIN),
            Kind::READ_ONLY | Kind::CAPTURES => {
                sides.knows(kind, self.null) || sides.states(Kind::BY_VAL)
            }
            _ => sides.knows(kind, self.null),
        }
    }

    /// Returns the strongest attribute of `kind` that holds at `place`.
    pub fn get(&self, place: Place, kind: Kind) -> Option<Attr> {
        match (kind, place) {
            _ if !self.has(place, kind) => None,
            (Kind::MEMORY, Place::Function) => Some(Attr::memory(self.memory())),
            (Kind::CAPTURES, Place::Param(n)) => Some(Attr::captures(self.captures(n))),
            (Kind::READ_ONLY, _) => Some(Attr::READ_ONLY),
            _ => self.at(place).known(kind, self.null),
        }
    }

    /// Returns whether `attr`, or something stronger, holds at `place`.
    pub fn holds(&self, place: Place, attr: &Attr) -> bool {
        match (attr.kind(), attr.key()) {
            (Some(kind), _) => follows(attr, self.get(place, kind)),
            (_, Some(key)) => self.string_bytes(place, key) == attr.value(),
            _ => attr.as_unknown().is_some_and(|wanted| {
                let mut sets = self.at(place).sets().into_iter();
                sets.find_map(|set| set.unknown_named_like(wanted)) == Some(wanted)
            }),
        }
    }

    /// Returns the larger `align`.
    #[inline]
    pub fn alignment(&self, place: Place) -> Option<Align> {
        let sides = self.at(place);
        sides.call.alignment(place).max(sides.callee.alignment(place))
    }

    /// Returns how many bytes can be read through the pointer.
    #[inline]
    pub fn dereferenceable(&self, place: Place) -> Option<u64> {
        self.at(place).bytes(self.null)
    }

    /// Returns how many bytes can be read through the pointer unless it is null.
    #[inline]
    pub fn dereferenceable_or_null(&self, place: Place) -> Option<u64> {
        self.at(place).bytes_unless_null()
    }

    /// Returns the floating-point classes that either side rules out.
    #[inline]
    pub fn no_fp_class(&self, place: Place) -> FpClass {
        let [ours, theirs] = self.at(place).sets().map(Attrs::no_fp_class);
        ours.unwrap_or(FpClass::NONE) | theirs.unwrap_or(FpClass::NONE)
    }

    /// Returns the [intersection](IntRange::intersection) of the two `range`s.
    pub fn range(&self, place: Place) -> Option<IntRange> {
        self.at(place).stated(Kind::RANGE)?.as_range().cloned()
    }

    /// Returns what the call may do to memory.
    #[inline]
    pub fn memory(&self) -> MemoryEffects {
        let of = |list: &AttrList| list.get(Place::Function).memory().unwrap_or(MemoryEffects::ANY);
        of(self.call) & (of(self.callee) | MemoryEffects::new(self.bundles))
    }

    /// Returns what the call may capture of the pointer that is argument `index`.
    #[inline]
    pub fn captures(&self, index: u32) -> Captures {
        let [ours, theirs] = self.at(Place::Param(index)).sets().map(|set| {
            if set.has(Kind::BY_VAL) {
                Captures::NONE
            } else {
                set.captures().unwrap_or(Captures::ALL)
            }
        });
        ours & theirs
    }

    /// Returns what the call may do through the pointer that is argument `index`, by the
    /// argument's attributes and by `memory`.
    ///
    /// A `byval` argument is read, to copy it, whatever the callee does with the copy.
    #[inline]
    pub fn access(&self, index: u32) -> Access {
        let sides = self.at(Place::Param(index));
        if sides.states(Kind::BY_VAL) {
            return Access::READ;
        }
        sides.access() & self.memory().access(MemoryLocation::ARG)
    }

    /// Returns the value of the string attribute `key`: the call's, or else the callee's.
    pub fn string_bytes(&self, place: Place, key: impl AsRef<[u8]>) -> Option<&'a [u8]> {
        self.at(place).sets().into_iter().find_map(|set| set.string_bytes(key.as_ref()))
    }

    /// Returns that value if it is UTF-8.
    pub fn string(&self, place: Place, key: impl AsRef<[u8]>) -> Option<&'a str> {
        str::from_utf8(self.string_bytes(place, key)?).ok()
    }

    /// Returns the attributes of both sides at `place` as one set, without the conclusions that
    /// [`has`](Self::has) draws from them: what the call should carry if it loses its callee.
    ///
    /// It may hold kinds that only a declaration may have, which [`verify`](crate::rules::Rules::verify)
    /// reports.
    pub fn to_builder(&self, place: Place) -> AttrBuilder {
        let sides = self.at(place);
        let [ours, theirs] = sides.sets();
        let mut both = theirs.union(ours);
        for kind in both.kinds() {
            let value = match kind {
                Kind::MEMORY | Kind::NO_BUILTIN => self.get(place, kind),
                _ => sides.stated(kind),
            };
            both.remove(kind).extend(value);
        }
        limit_access(&mut both, sides.access());
        both
    }
}

/// Leaves the one of `readnone`, `readonly` and `writeonly` that allows `access`, and removes
/// `writable` if it allows no write: the verifier tolerates no other mixture.
pub(super) fn limit_access(attrs: &mut AttrBuilder, access: Access) {
    for (kind, allowed) in ACCESS_KINDS {
        attrs.remove(kind).extend(Attr::try_from(kind).ok().filter(|_| allowed == access));
    }
    if !access.contains(Access::WRITE) {
        attrs.remove(Kind::WRITABLE);
    }
}

/// One place of a call and of its callee.
pub(super) struct Sides<'a> {
    call: &'a AttrList,
    callee: &'a AttrList,
    place: Place,
    bundles: Access,
}

impl<'a> Sides<'a> {
    #[inline]
    pub(super) fn sets(&self) -> [&'a Attrs; 2] {
        [self.call.get(self.place), self.callee.get(self.place)]
    }
}

impl Facts for Sides<'_> {
    #[inline(always)]
    fn states(&self, kind: Kind) -> bool {
        // Which side has it cannot be predicted, so both are asked.
        self.call.has(self.place, kind) | self.callee.has(self.place, kind)
    }

    fn stated(&self, kind: Kind) -> Option<Attr> {
        match self.sets().map(|set| set.get(kind)) {
            [Some(ours), Some(theirs)] if is_promise(kind) => {
                combine(&ours, &theirs).or(Some(ours))
            }
            [ours, theirs] => ours.or(theirs),
        }
    }

    #[inline]
    fn stated_bytes(&self) -> [Option<u64>; 2] {
        if !self.has_byte_count() {
            return [None; 2];
        }
        let [ours, theirs] = self.sets().map(Attrs::stated_bytes);
        [ours[0].max(theirs[0]), ours[1].max(theirs[1])]
    }

    #[inline]
    fn access(&self) -> Access {
        let of = |list: &AttrList| allowed_access(|kind| list.has(self.place, kind));
        of(self.call) & (of(self.callee) | self.bundles)
    }
}
