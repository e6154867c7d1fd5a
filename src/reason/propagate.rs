//! What an inlined call's attributes give to the calls in the inlined body.

use super::call_site::{CallSite, limit_access};
use super::facts::Facts;
use super::promise::combine;
use crate::releases::Change;
use crate::rules::Rules;
use crate::{Access, Attr, AttrBuilder, AttrList, Context, Editor, Kind, Place, Release};

/// Facts about an argument's value, which hold wherever it is passed on. `noundef` is left out, as
/// in LLVM: beside a `nonnull` of the inner call it would turn poison into undefined behaviour.
const OF_ARGUMENT: [Kind; 6] = [
    Kind::NON_NULL,
    Kind::ALIGN,
    Kind::DEREFERENCEABLE,
    Kind::DEREFERENCEABLE_OR_NULL,
    Kind::NO_FP_CLASS,
    Kind::RANGE,
];

/// Facts about a result whose breach is undefined behaviour, as it would have been a moment later.
const OF_RESULT: [Kind; 4] =
    [Kind::NO_ALIAS, Kind::NO_UNDEF, Kind::DEREFERENCEABLE, Kind::DEREFERENCEABLE_OR_NULL];

/// Facts about a result whose breach makes it poison, for all who use it.
const POISONING_RESULT: [Kind; 3] = [Kind::NON_NULL, Kind::ALIGN, Kind::RANGE];

/// The new list of a call inside a body that is being inlined, as LLVM's `InlineFunction` gives it.
///
/// The attributes of the *outer* call vanish with it. This hands what they say on to one *inner*
/// call, as far as the host's knowledge of the body allows: it calls one method for each thing
/// that it knows, and an argument or result that it says nothing about stays as it is. So does one
/// that has an unknown attribute, which might be another `byval`.
///
/// ```
/// use irattr::reason::{CallSite, Propagation};
/// use irattr::{AttrList, Context, Place};
///
/// let ctx = Context::new();
/// let list = |place, text| Ok::<_, irattr::Error>(AttrList::from_sets(&ctx, [(place, ctx.parse(place, text)?)]));
/// let outer = list(Place::Param(0), "nonnull readonly")?;
/// let inner = list(Place::Param(2), "byval(i64)")?;
///
/// // The body is `inner(p, p + 8, p)`.
/// let after = Propagation::new(&ctx, CallSite::new(&outer), CallSite::new(&inner))
///     .argument_is(0, 0)
///     .argument_is_based_on(1, 0)
///     .argument_is(2, 0)
///     .finish();
/// let sets = [0, 1, 2].map(|n| after.get(Place::Param(n)).as_str());
/// assert_eq!(sets, ["nonnull readonly", "readonly", "byval(i64)"]);
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing changes until `finish` returns the new list"]
pub struct Propagation<'a> {
    outer: CallSite<'a>,
    inner: CallSite<'a>,
    editor: Editor<'a>,
    release: Release,
}

impl Rules {
    /// Does as [`Propagation::new`], by these rules. LLVM 23 hands `nofpclass` on to a result too.
    pub fn propagation<'a>(
        self,
        ctx: &'a Context,
        outer: CallSite<'a>,
        inner: CallSite<'a>,
    ) -> Propagation<'a> {
        Propagation { outer, inner, editor: inner.call().edit(ctx), release: self.inliner() }
    }
}

impl<'a> Propagation<'a> {
    /// Starts from the list of the call `inner`, in the body that `outer` calls, to do as
    /// LLVM 22 does.
    pub fn new(ctx: &'a Context, outer: CallSite<'a>, inner: CallSite<'a>) -> Propagation<'a> {
        Rules::ANY.propagation(ctx, outer, inner)
    }

    /// Says that the inner call's argument `index` is the inlined function's parameter `param`.
    ///
    /// It gains `nonnull`, `align`, the two `dereferenceable`s, `nofpclass` and `range`, and what
    /// [`argument_is_based_on`](Self::argument_is_based_on) gives. A `byval` argument gains nothing.
    pub fn argument_is(&mut self, index: u32, param: u32) -> &mut Self {
        if self.takes_facts(Place::Param(index)) {
            self.hand_on(&OF_ARGUMENT, Place::Param(param), Place::Param(index));
        }
        self.argument_is_based_on(index, param)
    }

    /// Says that the inner call's argument `index` is a pointer computed from the inlined
    /// function's parameter `param` alone, as by `getelementptr`.
    ///
    /// It gains `readnone` or `readonly`, and then loses `writable`. A `byval` argument gains
    /// nothing, since the inner callee may write to its copy.
    pub fn argument_is_based_on(&mut self, index: u32, param: u32) -> &mut Self {
        let (place, allowed) = (Place::Param(index), self.outer.at(Place::Param(param)).access());
        let old = self.editor.get(place);
        // As in LLVM, `writeonly` is not handed on: the body may read back what it wrote.
        if self.takes_facts(place) && !allowed.contains(Access::WRITE) && !old.has(Kind::IN_ALLOCA)
        {
            let mut new: AttrBuilder = old.to_builder();
            limit_access(&mut new, old.access() & allowed);
            _ = self.editor.clear(place).add_all(place, &new);
        }
        self
    }

    /// Says that the inlined function returns the inner call's result, in the same block and with
    /// nothing between the two that may unwind or fail to return; and whether the body also uses
    /// the result in some other way.
    ///
    /// The result gains `noalias`, `noundef` and the two `dereferenceable`s. It gains `nonnull`,
    /// `align` and `range` only if the poison that they make can do no new harm: if the outer
    /// result is `noundef`, or if the inner one is not and has no other use.
    pub fn result_is_returned(&mut self, has_other_uses: bool) -> &mut Self {
        if !self.takes_facts(Place::Return) {
            return self;
        }
        let is_no_undef = |site: &CallSite<'_>| site.at(Place::Return).states(Kind::NO_UNDEF);
        if is_no_undef(&self.outer) || !(has_other_uses || is_no_undef(&self.inner)) {
            self.hand_on(&POISONING_RESULT, Place::Return, Place::Return);
            if self.release.has(Change::RESULT_FP_CLASS_PROPAGATES) {
                self.hand_on(&[Kind::NO_FP_CLASS], Place::Return, Place::Return);
            }
        }
        self.hand_on(&OF_RESULT, Place::Return, Place::Return);
        self
    }

    /// Returns the inner call's new list.
    #[must_use = "the inner call's list is unchanged"]
    pub fn finish(&mut self) -> AttrList {
        self.editor.finish()
    }

    /// The attributes of a `byval` argument describe the copy, and `immarg` tolerates no others.
    fn takes_facts(&self, place: Place) -> bool {
        self.inner.at(place).sets().iter().all(|set| {
            !set.has(Kind::BY_VAL) && !set.has(Kind::IMM_ARG) && set.unknown().next().is_none()
        })
    }

    fn hand_on(&mut self, kinds: &[Kind], from: Place, to: Place) {
        for &kind in kinds {
            let Some(fact) = self.outer.at(from).stated(kind) else { continue };
            let better = |old: Attr| {
                // The order decides between two equally good ranges, and is LLVM's.
                if to == Place::Return { combine(&fact, &old) } else { combine(&old, &fact) }
            };
            if let Some(new) = self.editor.get(to).get(kind).map_or(Some(fact.clone()), better) {
                _ = self.editor.add(to, new);
            }
        }
    }
}
