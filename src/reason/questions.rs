//! What a pass asks before it deletes or moves a call.

use super::call_site::CallSite;
use super::facts::Facts;
use super::null::Null;
use crate::{Access, AllocKind, Attrs, Kind, Place};

/// Asking what a pass may do.
impl CallSite<'_> {
    /// Returns whether the call may end in an exception, which it may unless it is `nounwind`.
    #[inline]
    pub fn may_unwind(&self) -> bool {
        !self.has(Place::Function, Kind::NO_UNWIND)
    }

    /// Returns whether the call is sure to come back, which is what `willreturn` says. It may come
    /// back by [unwinding](Self::may_unwind).
    #[inline]
    pub fn will_return(&self) -> bool {
        self.has(Place::Function, Kind::WILL_RETURN)
    }

    /// Returns whether the call may be deleted if nothing uses its result.
    ///
    /// It may if it returns normally and writes no memory, or if its `allockind` is `"alloc"`, as
    /// that of `malloc` is. These are the calls that LLVM's `dce` deletes for their attributes.
    ///
    /// ```
    /// use irattr::Context;
    /// use irattr::reason::CallSite;
    ///
    /// let ctx = Context::new();
    /// let is_removable = |text| ctx.parse_list(text).map(|list| CallSite::new(&list).is_removable_if_unused());
    /// assert!(is_removable("fn { nounwind willreturn memory(read) }")?);
    /// assert!(is_removable(r#"fn { allockind("alloc,zeroed") }"#)?);
    /// assert!(!is_removable("fn { nounwind memory(none) }")?); // It may loop for ever.
    /// # Ok::<(), irattr::Error>(())
    /// ```
    #[inline]
    pub fn is_removable_if_unused(&self) -> bool {
        let has_no_effect = self.will_return() && !self.may_unwind() && !self.memory().may_write();
        has_no_effect || (self.allocates() && !self.is_volatile)
    }

    #[inline]
    fn allocates(&self) -> bool {
        let kind = self.at(Place::Function).sets().into_iter().find_map(Attrs::alloc_kind);
        kind.is_some_and(|kind| kind.contains(AllocKind::ALLOC))
    }

    /// Returns whether the call, with the list that it has, may be made on a path that did not
    /// make it before.
    ///
    /// Its callee must be `speculatable`, and the call must add nothing that could go wrong on such
    /// a path: `noundef`, `dereferenceable`, the copy of a `byval` argument, an operand bundle that
    /// touches memory, `convergent` or `noreturn`. A pass that removes
    /// [`ub_implying`](crate::rules::ub_implying) from the call first can move more calls.
    ///
    /// ```
    /// use irattr::reason::CallSite;
    /// use irattr::{Context, Place, rules};
    ///
    /// let ctx = Context::new();
    /// let callee = ctx.parse_list("fn { speculatable memory(none) }")?;
    /// let mut call = ctx.parse_list("arg0 { noundef }")?;
    /// assert!(!CallSite::new(&call).with_callee(&callee).may_be_speculated());
    /// call.remove(&ctx, Place::Param(0), &rules::ub_implying());
    /// assert!(CallSite::new(&call).with_callee(&callee).may_be_speculated());
    /// # Ok::<(), irattr::Error>(())
    /// ```
    #[inline]
    pub fn may_be_speculated(&self) -> bool {
        self.callee.has(Place::Function, Kind::SPECULATABLE) && self.adds_no_hazard()
    }

    fn adds_no_hazard(&self) -> bool {
        // A `speculatable` callee keeps the promises about its result whatever it is given.
        let demands = self.callee.iter().filter(|(place, _)| *place != Place::Return);
        let can_be_broken = |set: &Attrs| set.knows(Kind::NO_UNDEF, Null::Valid);
        !self.is_volatile
            && self.bundles == Access::NONE
            && !self.has(Place::Function, Kind::CONVERGENT)
            && !self.has(Place::Function, Kind::NO_RETURN)
            && !self.copies_an_argument()
            && !self.call.iter().chain(demands).any(|(_, set)| can_be_broken(set))
    }
}
