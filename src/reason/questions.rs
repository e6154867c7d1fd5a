//! What a pass asks before it deletes or moves a call.

use super::builtin::{Argument, Removal};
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
    /// back by [unwinding](Self::may_unwind). A volatile call may trap instead.
    #[inline]
    pub fn will_return(&self) -> bool {
        self.has(Place::Function, Kind::WILL_RETURN)
    }

    /// Returns whether the call may be deleted if nothing uses its result.
    ///
    /// It may if it returns normally and writes no memory, or if its `allockind` is `"alloc"`, as
    /// that of `malloc` is. LLVM's `dce` deletes some more for the name of their callee, such as
    /// `operator new`, or for their arguments, such as `free(null)`. For those, give the site the
    /// [builtin](Self::with_builtin) and the [arguments](Self::with_arguments).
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
        let removal = self.removal();
        if self.is_volatile || removal == Removal::Never {
            return false;
        }
        let has_no_effect = self.will_return() && !self.may_unwind() && !self.memory().may_write();
        has_no_effect
            || self.has_alloc_kind(AllocKind::ALLOC)
            || self.frees_nothing()
            || self.is_removable_by(removal)
    }

    #[inline]
    fn removal(&self) -> Removal {
        let is_denied = || self.has(Place::Function, Kind::NO_BUILTIN);
        let builtin = self.builtin.filter(|builtin| !(builtin.is_of_library && is_denied()));
        builtin.map_or(Removal::ByAttributes, |builtin| builtin.removal)
    }

    #[inline]
    fn has_alloc_kind(&self, wanted: AllocKind) -> bool {
        let kind = self.at(Place::Function).sets().into_iter().find_map(Attrs::alloc_kind);
        kind.is_some_and(|kind| kind.contains(wanted))
    }

    fn frees_nothing(&self) -> bool {
        let freed = || self.call.find(Kind::ALLOC_PTR).or(self.callee.find(Kind::ALLOC_PTR));
        self.has_alloc_kind(AllocKind::FREE)
            && matches!(freed(), Some(Place::Param(index)) if self.frees_null(index))
    }

    /// Whether a call that frees argument `index` has nothing to do.
    fn frees_null(&self, index: u32) -> bool {
        let freed = self.arguments.get(index as usize);
        self.will_return() && matches!(freed, Some(&(Argument::NULL | Argument::UNDEFINED)))
    }

    fn is_removable_by(&self, removal: Removal) -> bool {
        let (first, last) = (self.arguments.first().copied(), self.arguments.last().copied());
        match removal {
            Removal::ByAttributes | Removal::Never => false,
            Removal::Always => true,
            Removal::IfTrue => first == Some(Argument::TRUE),
            Removal::IfTrueWithoutBundles => first == Some(Argument::TRUE) && !self.has_bundles,
            Removal::IfSlotIsUnused => {
                matches!(last, Some(Argument::UNUSED_SLOT | Argument::UNDEFINED))
            }
            Removal::UnlessStrict => last == Some(Argument::LAX_EXCEPTIONS),
            Removal::IfNull => self.frees_null(0),
            Removal::IfWithin(boxes) => {
                self.will_return()
                    && !self.has(Place::Function, Kind::STRICT_FP)
                    && boxes.contain(self.arguments)
            }
        }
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
