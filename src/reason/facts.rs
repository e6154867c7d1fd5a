//! What follows from several kinds together. One set and a call site share these rules.

use super::null::Null;
use super::promise::{is_at_least, is_promise, says_nothing};
use crate::{Access, Attr, Attrs, Kind};

/// The attributes of one place. An implementation says what is written there, and gains the
/// conclusions.
pub(super) trait Facts {
    /// Whether `kind` is written.
    fn states(&self, kind: Kind) -> bool;

    /// The value written for `kind`.
    fn stated(&self, kind: Kind) -> Option<Attr>;

    /// The bytes written for `dereferenceable` and for `dereferenceable_or_null`.
    fn stated_bytes(&self) -> [Option<u64>; 2];

    /// What `readnone`, `readonly` and `writeonly` allow.
    #[inline]
    fn access(&self) -> Access {
        allowed_access(|kind| self.states(kind))
    }

    #[inline]
    fn has_byte_count(&self) -> bool {
        self.states(Kind::DEREFERENCEABLE) | self.states(Kind::DEREFERENCEABLE_OR_NULL)
    }

    #[inline]
    fn is_non_null(&self, null: Null) -> bool {
        self.states(Kind::NON_NULL) | (null == Null::Invalid && self.states(Kind::DEREFERENCEABLE))
    }

    #[inline]
    fn bytes_unless_null(&self) -> Option<u64> {
        let [always, unless_null] = self.stated_bytes();
        always.max(unless_null)
    }

    #[inline]
    fn bytes(&self, null: Null) -> Option<u64> {
        let [always, unless_null] = self.stated_bytes();
        always.max(unless_null.filter(|_| self.is_non_null(null)))
    }

    /// Whether some attribute of `kind` holds. A constant `kind` leaves one arm.
    #[inline(always)]
    fn knows(&self, kind: Kind, null: Null) -> bool {
        match kind {
            Kind::NON_NULL => self.is_non_null(null),
            // Poison in place of a pointer that can be read is undefined behaviour too.
            Kind::NO_UNDEF => self.states(kind) | self.has_byte_count(),
            Kind::DEREFERENCEABLE => {
                self.states(kind) | (self.states(Kind::NON_NULL) & self.has_byte_count())
            }
            Kind::DEREFERENCEABLE_OR_NULL => self.has_byte_count(),
            Kind::READ_NONE => self.access() == Access::NONE,
            Kind::READ_ONLY => !self.access().contains(Access::WRITE),
            Kind::WRITE_ONLY => !self.access().contains(Access::READ),
            _ => self.states(kind),
        }
    }

    /// The strongest attribute of `kind` that holds.
    fn known(&self, kind: Kind, null: Null) -> Option<Attr> {
        match kind {
            _ if !self.knows(kind, null) => None,
            Kind::DEREFERENCEABLE => Attr::dereferenceable(self.bytes(null)?).ok(),
            Kind::DEREFERENCEABLE_OR_NULL => {
                Attr::dereferenceable_or_null(self.bytes_unless_null()?).ok()
            }
            _ => self.stated(kind).or_else(|| Attr::try_from(kind).ok()),
        }
    }
}

/// What a pointer's flags allow, given a way to ask for each.
#[inline(always)]
pub(super) fn allowed_access(has: impl Fn(Kind) -> bool) -> Access {
    let unless =
        |kind, access| if has(Kind::READ_NONE) | has(kind) { Access::NONE } else { access };
    unless(Kind::WRITE_ONLY, Access::READ) | unless(Kind::READ_ONLY, Access::WRITE)
}

/// Whether `attr` follows from `known`, which is the strongest of its kind or key that holds.
pub(super) fn follows(attr: &Attr, known: Option<Attr>) -> bool {
    let compares = attr.kind().is_some_and(is_promise);
    says_nothing(attr)
        || known
            .is_some_and(|known| if compares { is_at_least(&known, attr) } else { known == *attr })
}

impl Facts for Attrs {
    #[inline]
    fn states(&self, kind: Kind) -> bool {
        self.has(kind)
    }

    fn stated(&self, kind: Kind) -> Option<Attr> {
        self.get(kind)
    }

    #[inline]
    fn stated_bytes(&self) -> [Option<u64>; 2] {
        [self.dereferenceable(), self.dereferenceable_or_null()]
    }
}
