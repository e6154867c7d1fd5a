//! What an inlined call's attributes give to the calls in the inlined body.

use super::call_site::CallSite;
use super::facts::Facts;
use super::null::Null;
use super::promise::{combine, limit_access};
use super::sides::Sides;
use crate::releases::Change;
use crate::rules::Rules;
use crate::rules::abi::align_is_abi;
use crate::{Access, Attr, AttrList, Attrs, Context, Editor, Kind, Place};

/// Facts whose breach makes a value poison, for all who use it.
const POISONING: [Kind; 4] = [Kind::NON_NULL, Kind::ALIGN, Kind::RANGE, Kind::NO_FP_CLASS];

/// Facts about memory. They also make poison undefined behaviour, as `noundef` does.
const BYTE_COUNTS: [Kind; 2] = [Kind::DEREFERENCEABLE, Kind::DEREFERENCEABLE_OR_NULL];

/// The new list of a call inside a body that is being inlined.
///
/// The attributes of the *outer* call vanish with it. This hands what they say on to one *inner*
/// call, as far as the host's knowledge of the body allows: it calls one method for each thing
/// that it knows, and an argument or result that it says nothing about stays as it is. So does one
/// that has an unknown attribute, which might be another `byval`.
///
/// The result is that of LLVM's inliner, except where LLVM hands on more than is true. The
/// manual's page on passes lists those cases.
///
/// ```
/// use irattr::reason::{CallSite, Propagation};
/// use irattr::Context;
///
/// let ctx = Context::new();
/// let outer = ctx.parse_list("fn { nounwind } arg0 { nonnull readonly }")?;
/// let inner = ctx.parse_list("arg2 { byval(i64) }")?;
///
/// // The body is `call inner(p, p + 8, p)`.
/// let after = Propagation::new(&ctx, CallSite::new(&outer), CallSite::new(&inner))
///     .unwinds_to_caller()
///     .argument_is(0, 0)
///     .argument_is_based_on(1, 0)
///     .argument_is(2, 0)
///     .finish();
/// let expected = "fn { nounwind } arg0 { nonnull readonly } arg1 { readonly } arg2 { byval(i64) }";
/// assert_eq!(after, ctx.parse_list(expected)?);
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing changes until `finish` returns the new list"]
pub struct Propagation<'a> {
    outer: CallSite<'a>,
    inner: CallSite<'a>,
    editor: Editor<'a>,
    rules: Rules,
    caller_is_strict: bool,
    may_have_freed: bool,
    pointers_may_be_poison: bool,
}

/// Describing the inlining. These come first.
impl<'a> Propagation<'a> {
    /// Starts from the list of the call `inner`, in the body that `outer` calls.
    pub fn new(ctx: &'a Context, outer: CallSite<'a>, inner: CallSite<'a>) -> Propagation<'a> {
        let promises = |kind| outer.has(Place::Function, kind);
        // A function that synchronises can have another thread free memory for it.
        let frees_nothing =
            (promises(Kind::NO_FREE) && promises(Kind::NO_SYNC)) || !outer.memory().may_write();
        Propagation {
            outer,
            inner,
            editor: inner.call.edit(ctx),
            rules: Rules::ANY,
            caller_is_strict: promises(Kind::STRICT_FP),
            may_have_freed: !frees_nothing,
            pointers_may_be_poison: true,
        }
    }

    /// Follows the inliner of one release. LLVM 23 hands `nofpclass` on to a result too.
    pub fn with_rules(self, rules: Rules) -> Self {
        Propagation { rules, ..self }
    }

    /// Gives the function attributes of the function that makes the outer call.
    ///
    /// If it is `strictfp`, the inner call becomes so. Without this method the outer call decides,
    /// since every call in such a function must be `strictfp` too.
    pub fn with_caller(self, caller: &Attrs) -> Self {
        Propagation { caller_is_strict: caller.has(Kind::STRICT_FP), ..self }
    }

    /// Says that the body frees no memory before the inner call, so that what was `dereferenceable`
    /// still is. This goes without saying if the outer call is `nofree nosync` or writes no memory.
    pub fn assume_nothing_freed(self) -> Self {
        Propagation { may_have_freed: false, ..self }
    }

    /// Says that no pointer breaks a `nonnull` or `align` of either call, as LLVM's inliner assumes.
    ///
    /// A pointer that did would be mere poison, but undefined behaviour beside `dereferenceable`.
    /// So without this method the one is not handed on to stand beside the other.
    pub fn assume_no_poison_pointers(self) -> Self {
        Propagation { pointers_may_be_poison: false, ..self }
    }
}

/// Describing the inner call.
impl Propagation<'_> {
    /// Says that an exception from the inner call would leave the body: it is a `call`, and not an
    /// `invoke`. It gains `nounwind`.
    pub fn unwinds_to_caller(&mut self) -> &mut Self {
        if !self.outer.may_unwind() {
            _ = self.editor.add(Place::Function, Attr::NO_UNWIND);
        }
        self
    }

    /// Says that the inner call's argument `index` is the inlined function's parameter `param`.
    ///
    /// It gains `nonnull`, `align`, `nofpclass`, `range`, what
    /// [`argument_is_based_on`](Self::argument_is_based_on) gives, and the two `dereferenceable`s
    /// [if nothing was freed](Self::assume_nothing_freed) and it is not `writable`.
    pub fn argument_is(&mut self, index: u32, param: u32) -> &mut Self {
        // First, since it may remove `writable`.
        self.argument_is_based_on(index, param);
        let (from, to) = (Place::Param(param), Place::Param(index));
        if !self.can_hand_on(from, to) {
            return self;
        }
        let outer = self.outer.at(from);
        if outer.is_copied() {
            // The parameter points to a copy, of whose address only the callee knows anything.
            self.hand_on(outer.callee, &[Kind::ALIGN], to);
            return self;
        }
        self.hand_on(&outer, &POISONING, to);
        let would_widen_writable = self.editor.get(to).has(Kind::WRITABLE);
        if !self.may_have_freed && !would_widen_writable && !self.argument_may_be_poison(from, to) {
            self.hand_on(&outer, &BYTE_COUNTS, to);
        }
        self
    }

    /// Says that the inner call's argument `index` is a pointer computed from the inlined
    /// function's parameter `param` alone, as by `getelementptr`.
    ///
    /// It gains `readnone` or `readonly`, and then loses `writable`. A `byval` argument gains
    /// nothing, since the inner callee may write to its copy.
    pub fn argument_is_based_on(&mut self, index: u32, param: u32) -> &mut Self {
        let (from, to) = (Place::Param(param), Place::Param(index));
        let (outer, old) = (self.outer.at(from), self.editor.get(to));
        let allowed = if outer.is_copied() { outer.callee.access() } else { outer.access() };
        // As in LLVM, `writeonly` is not handed on: the body may read back what it wrote.
        if self.can_hand_on(from, to)
            && !allowed.contains(Access::WRITE)
            && !old.has(Kind::IN_ALLOCA)
        {
            let mut new = old.to_builder();
            limit_access(&mut new, old.access() & allowed);
            _ = self.editor.clear(to).add_all(to, &new);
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
        let place = Place::Return;
        if !self.can_hand_on(place, place) {
            return self;
        }
        let (outer, inner) = (self.outer.at(place), self.inner.at(place));
        let gains_undefined_behaviour = inner.states(Kind::NO_UNDEF)
            || (self.pointers_may_be_poison && inner.has_byte_count() && !outer.has_byte_count());
        if outer.states(Kind::NO_UNDEF) || !(has_other_uses || gains_undefined_behaviour) {
            let [kinds @ .., classes] = POISONING;
            self.hand_on(&outer, &kinds, place);
            if self.rules.inliner().has(Change::RESULT_FP_CLASS_PROPAGATES) {
                self.hand_on(&outer, &[classes], place);
            }
        }
        // Breaking these is undefined behaviour, as it would have been a moment later.
        self.hand_on(&outer, &[Kind::NO_ALIAS, Kind::NO_UNDEF], place);
        self.hand_on(&outer, &BYTE_COUNTS, place);
        self
    }

    /// Returns the inner call's new list.
    #[must_use = "the inner call's list is unchanged"]
    pub fn finish(&mut self) -> AttrList {
        if self.caller_is_strict {
            _ = self.editor.add(Place::Function, Attr::STRICT_FP);
        }
        self.editor.finish()
    }

    /// The attributes of a `byval` argument describe the copy, and `immarg` tolerates no others.
    fn can_hand_on(&self, from: Place, to: Place) -> bool {
        let (outer, inner) = (self.outer.at(from), self.inner.at(to));
        let has_unknown =
            |sides: &Sides<'_>| sides.sets().iter().any(|set| set.unknown().next().is_some());
        !(inner.is_copied()
            || inner.states(Kind::IMM_ARG)
            || has_unknown(&outer)
            || has_unknown(&inner))
    }

    /// Whether the inner call may turn the argument into poison without undefined behaviour.
    fn argument_may_be_poison(&self, from: Place, to: Place) -> bool {
        let inner = self.inner.at(to);
        let mut promises = POISONING.into_iter().filter_map(|kind| inner.stated(kind));
        self.pointers_may_be_poison
            && !inner.knows(Kind::NO_UNDEF, Null::Valid)
            && promises.any(|promise| !self.outer.holds(from, &promise))
    }

    fn hand_on(&mut self, from: &impl Facts, kinds: &[Kind], to: Place) {
        let align_is_fixed = self.inner.at(to).sets().into_iter().any(align_is_abi);
        for &kind in kinds.iter().filter(|&&kind| !(kind == Kind::ALIGN && align_is_fixed)) {
            let Some(fact) = from.stated(kind) else { continue };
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
