//! A call's list together with its callee's.

use super::builtin::{Argument, Builtin};
use super::facts::{Facts, follows};
use super::null::Null;
use super::promise::limit_access;
use super::sides::Sides;
use super::writable::vouches_for_writable;
use crate::attr::row::Places;
use crate::rules::verify::function::EXCLUSIVE;
use crate::{
    Access, Align, Attr, AttrBuilder, AttrList, Attrs, Captures, FpClass, IntRange, Kind,
    MemoryEffects, MemoryLocation, Place,
};

static NO_CALLEE: AttrList = AttrList::new();

/// The kinds that a call may not have, or only while its callee has them too.
const OF_DECLARATIONS: [Kind; 4] =
    [Kind::DENORMAL_FP_ENV, Kind::IMM_ARG, Kind::JUMP_TABLE, Kind::SPECULATABLE];

/// What holds at one call: its own list together with its callee's, as LLVM's `CallBase` sees them.
///
/// A promise holds if either side makes it, and two values of one promise are combined. For
/// anything else, such as a type or a string, the call's value goes before the callee's. The
/// answers include what [follows](super::holds) from the attributes written.
///
/// Every answer is about what the caller passes and receives. The callee of a `byval` argument has
/// only a copy, so the caller's memory is read and not captured, whatever is said of the copy.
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
    pub(super) call: &'a AttrList,
    pub(super) callee: &'a AttrList,
    /// Past every parameter unless the callee is variadic.
    fixed_params: u64,
    pub(super) bundles: Access,
    pub(super) has_bundles: bool,
    pub(super) is_volatile: bool,
    pub(super) builtin: Option<Builtin>,
    pub(super) arguments: &'a [Argument],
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
            has_bundles: false,
            is_volatile: false,
            builtin: None,
            arguments: &[],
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
        CallSite { bundles: access, has_bundles: true, ..self }
    }

    /// Says whether the call is volatile, as `llvm.memcpy` is when its last argument is true.
    ///
    /// Whatever its attributes say, such a call may read and write `inaccessiblemem`, may capture
    /// its pointers, may trap, is not `nosync`, and is neither removed nor speculated.
    #[inline]
    #[must_use]
    pub const fn with_volatile(self, is_volatile: bool) -> CallSite<'a> {
        CallSite { is_volatile, ..self }
    }

    /// Gives what LLVM knows of the callee by its name, if anything. Only
    /// [`is_removable_if_unused`](Self::is_removable_if_unused) asks.
    #[inline]
    #[must_use]
    pub const fn with_builtin(self, builtin: Option<Builtin>) -> CallSite<'a> {
        CallSite { builtin, ..self }
    }

    /// Gives what is known of each argument. Only
    /// [`is_removable_if_unused`](Self::is_removable_if_unused) asks.
    #[inline]
    #[must_use]
    pub const fn with_arguments(self, arguments: &'a [Argument]) -> CallSite<'a> {
        CallSite { arguments, ..self }
    }

    /// Says whether null is a valid address for the pointers that will be asked about.
    #[inline]
    #[must_use]
    pub const fn with_null(self, null: Null) -> CallSite<'a> {
        CallSite { null, ..self }
    }

    #[inline(always)]
    pub(super) fn at(&self, place: Place) -> Sides<'a> {
        let is_variadic = matches!(place, Place::Param(n) if u64::from(n) >= self.fixed_params);
        let callee = if is_variadic { &NO_CALLEE } else { self.callee };
        Sides { call: self.call.get(place), callee: callee.get(place), bundles: self.bundles }
    }

    #[inline]
    pub(super) fn copies_an_argument(&self) -> bool {
        self.call.find(Kind::BY_VAL).is_some() || self.callee.find(Kind::BY_VAL).is_some()
    }

    /// What the two `memory` attributes and the bundles allow.
    #[inline]
    fn stated_memory(&self) -> MemoryEffects {
        self.call.memory() & (self.callee.memory() | MemoryEffects::new(self.bundles))
    }

    fn is_writable(&self, place: Place) -> bool {
        let sides = self.at(place);
        let access = sides.access() & self.stated_memory().access(MemoryLocation::ARG);
        access.contains(Access::WRITE)
            && sides.sets().into_iter().any(|side| vouches_for_writable(side, &sides))
    }
}

/// Asking what holds.
impl<'a> CallSite<'a> {
    /// Returns whether an attribute of `kind` holds at `place`.
    ///
    /// `builtin` on the call cancels `nobuiltin`. `writable` holds only if the side that has it also
    /// has all that it depends on, such as the larger `dereferenceable`.
    #[inline(always)]
    pub fn has(&self, place: Place, kind: Kind) -> bool {
        let sides = self.at(place);
        let states_of_function =
            |kind| self.call.has(Place::Function, kind) | self.callee.has(Place::Function, kind);
        match (kind, place) {
            (Kind::NO_BUILTIN, _) => sides.states(kind) & !sides.states(Kind::BUILTIN),
            (Kind::NO_SYNC | Kind::SPECULATABLE | Kind::WILL_RETURN, _) => {
                sides.states(kind) & !self.is_volatile
            }
            // A list answers for its function without a visit to the set.
            (_, Place::Function) => states_of_function(kind),
            (Kind::CAPTURES, _) => sides.is_copied() | (sides.states(kind) & !self.is_volatile),
            (Kind::WRITABLE, _) => sides.states(kind) && self.is_writable(place),
            _ => sides.knows(kind, self.null),
        }
    }

    /// Returns the strongest attribute of `kind` that holds at `place`.
    pub fn get(&self, place: Place, kind: Kind) -> Option<Attr> {
        match (kind, place) {
            _ if !self.has(place, kind) => None,
            (Kind::MEMORY, Place::Function) => Some(Attr::memory(self.memory())),
            (Kind::CAPTURES, Place::Param(n)) => Some(Attr::captures(self.captures(n))),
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
        let [ours, theirs] = self.at(place).sets().map(Attrs::alignment);
        ours.max(theirs)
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

    /// Returns what the call may do to memory, which includes reading a `byval` argument to copy it.
    #[inline]
    pub fn memory(&self) -> MemoryEffects {
        let mut effects = self.stated_memory();
        if self.copies_an_argument() {
            effects |= MemoryEffects::only(MemoryLocation::ARG, Access::READ);
        }
        if self.is_volatile {
            effects |= MemoryEffects::only(MemoryLocation::INACCESSIBLE, Access::READ_WRITE);
        }
        effects
    }

    /// Returns what the call may capture of the pointer that is argument `index`.
    #[inline]
    pub fn captures(&self, index: u32) -> Captures {
        let sides = self.at(Place::Param(index));
        if sides.is_copied() {
            Captures::NONE
        } else if self.is_volatile {
            Captures::ALL
        } else {
            let of = |set: &Attrs| set.captures().unwrap_or(Captures::ALL);
            of(sides.call) & of(sides.callee)
        }
    }

    /// Returns what the call may do through the pointer that is argument `index`, by the
    /// argument's attributes and by `memory`.
    #[inline]
    pub fn access(&self, index: u32) -> Access {
        let sides = self.at(Place::Param(index));
        if sides.is_copied() {
            return Access::READ;
        }
        sides.access() & self.stated_memory().access(MemoryLocation::ARG)
    }

    fn string_bytes(&self, place: Place, key: &[u8]) -> Option<&'a [u8]> {
        self.at(place).sets().into_iter().find_map(|set| set.string_bytes(key))
    }

    /// Returns the value of the string attribute `key`, if it is UTF-8: the call's, or else the
    /// callee's.
    pub fn string(&self, place: Place, key: impl AsRef<[u8]>) -> Option<&'a str> {
        str::from_utf8(self.string_bytes(place, key.as_ref())?).ok()
    }

    /// Returns the attributes of both sides at `place` as one set, without the conclusions that
    /// [`has`](Self::has) draws from them: what the call should carry if it loses its callee.
    ///
    /// What does not hold at the call is left out, and so is what only a declaration may have.
    pub fn to_builder(&self, place: Place) -> AttrBuilder {
        let sides = self.at(place);
        let mut both = sides.callee.union(sides.call);
        for kind in both.kinds() {
            let may_stand = kind.row().places.contains(Places::of(place))
                && !OF_DECLARATIONS.contains(&kind)
                && !is_overruled(kind, sides.call);
            let value = match kind {
                _ if !may_stand || !self.has(place, kind) => None,
                Kind::MEMORY => self.get(place, kind),
                _ => sides.stated(kind),
            };
            both.remove(kind).extend(value);
        }
        // Written beside `byval`, `readonly` would say that the callee leaves its copy alone.
        if matches!(place, Place::Param(_)) && !sides.is_copied() {
            limit_access(&mut both, sides.access());
        }
        both
    }
}

/// Whether `call` asks for the opposite of `kind`, as `noinline` is of `alwaysinline`.
fn is_overruled(kind: Kind, call: &Attrs) -> bool {
    let opposes = |(a, b)| (a == kind && call.has(b)) || (b == kind && call.has(a));
    // `optnone` cannot stand without `noinline`.
    EXCLUSIVE.into_iter().chain([(Kind::OPT_NONE, Kind::ALWAYS_INLINE)]).any(opposes)
}
