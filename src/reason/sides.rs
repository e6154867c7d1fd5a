//! One place of a call together with the same place of its callee.

use super::facts::{Facts, allowed_access};
use super::promise::{combine, is_promise};
use crate::{Access, Attr, Attrs, Kind};

/// What two sets say of the value that the caller passes or receives.
pub(super) struct Sides<'a> {
    pub(super) call: &'a Attrs,
    pub(super) callee: &'a Attrs,
    /// What operand bundles may do, whatever the callee says.
    pub(super) bundles: Access,
}

impl<'a> Sides<'a> {
    #[inline]
    pub(super) fn sets(&self) -> [&'a Attrs; 2] {
        [self.call, self.callee]
    }

    /// Whether the callee gets a pointer to a copy, in place of the caller's pointer.
    #[inline(always)]
    pub(super) fn is_copied(&self) -> bool {
        self.call.has(Kind::BY_VAL) | self.callee.has(Kind::BY_VAL)
    }

    /// Whether the call, and whether the callee, states `kind` of the caller's value.
    #[inline(always)]
    fn stating(&self, kind: Kind) -> [bool; 2] {
        let [ours, theirs] = [self.call.has(kind), self.callee.has(kind)];
        match kind {
            // These say what the callee does with its pointer, wherever they are written.
            Kind::ALLOC_PTR
            | Kind::CAPTURES
            | Kind::DEAD_ON_RETURN
            | Kind::DEAD_ON_UNWIND
            | Kind::INITIALIZES
            | Kind::NO_ALIAS
            | Kind::NO_FREE
            | Kind::READ_NONE
            | Kind::READ_ONLY
            | Kind::RETURNED
            | Kind::WRITABLE
            | Kind::WRITE_ONLY => [ours & !self.is_copied(), theirs & !self.is_copied()],
            // With these each side describes the pointer that it holds. `align` holds for both.
            Kind::NON_NULL | Kind::DEREFERENCEABLE | Kind::DEREFERENCEABLE_OR_NULL => {
                [ours, theirs & !self.is_copied()]
            }
            _ => [ours, theirs],
        }
    }
}

impl Facts for Sides<'_> {
    #[inline(always)]
    fn states(&self, kind: Kind) -> bool {
        // Which side has it cannot be predicted, so both are asked.
        let [ours, theirs] = self.stating(kind);
        ours | theirs
    }

    fn stated(&self, kind: Kind) -> Option<Attr> {
        let [ours, theirs] = self.stating(kind);
        match [self.call.get(kind).filter(|_| ours), self.callee.get(kind).filter(|_| theirs)] {
            [Some(ours), Some(theirs)] if is_promise(kind) => {
                combine(&ours, &theirs).or(Some(ours))
            }
            [ours, theirs] => ours.or(theirs),
        }
    }

    #[inline]
    fn stated_bytes(&self) -> [Option<u64>; 2] {
        let ours = self.call.stated_bytes();
        let theirs = if self.is_copied() { [None; 2] } else { self.callee.stated_bytes() };
        [ours[0].max(theirs[0]), ours[1].max(theirs[1])]
    }

    #[inline(always)]
    fn access(&self) -> Access {
        if self.is_copied() {
            return Access::READ;
        }
        let of = |set: &Attrs| allowed_access(|kind| set.has(kind));
        of(self.call) & (of(self.callee) | self.bundles)
    }
}
