//! A hash of contents that never changes, made from the printed text, which never does.

use alloc::string::ToString;
use core::fmt::Display;
use core::hash::Hasher;

use crate::{Attr, AttrList, Attrs};

/// SipHash-2-4 of the text, under the key (0, 0) for the low half and (0, 1) for the high half.
#[expect(deprecated, reason = "it is the one hasher of `core` whose algorithm is fixed")]
pub(super) fn fingerprint(value: &impl Display) -> u128 {
    let text = value.to_string();
    let [low, high] = [0, 1].map(|key| {
        let mut hasher = core::hash::SipHasher::new_with_keys(0, key);
        hasher.write(text.as_bytes());
        u128::from(hasher.finish())
    });
    high << u64::BITS | low
}

impl Attrs {
    /// Returns a hash of the contents that is the same in every process, on every platform and in
    /// every version of this crate, for caches and incremental builds. [`Hash`] is none of these.
    ///
    /// It is computed on each call, and is no defence against collisions made on purpose. A host's
    /// [type id](crate::Type::from_id) counts as its number, so map ids that may change first. An
    /// [unknown attribute](crate::UnknownAttr) may count differently once a version knows it.
    ///
    /// ```
    /// use irattr::AttrBuilder;
    ///
    /// let [a, b] = ["align 8 nonnull", "nonnull align 8"].map(str::parse::<AttrBuilder>);
    /// assert_eq!(a?.fingerprint(), b?.fingerprint());
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn fingerprint(&self) -> u128 {
        fingerprint(self)
    }
}

impl Attr {
    /// Returns the [fingerprint](Attrs::fingerprint) of the set that has only this attribute.
    pub fn fingerprint(&self) -> u128 {
        fingerprint(self)
    }
}

impl AttrList {
    /// Returns a hash of all places and their sets, as lasting as [a set's](Attrs::fingerprint).
    pub fn fingerprint(&self) -> u128 {
        fingerprint(self)
    }
}
