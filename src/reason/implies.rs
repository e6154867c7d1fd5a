//! Whether one set promises all that another does.

use super::facts::{Facts, follows};
use super::null::Null;
use super::promise::is_promise;
use crate::rules::abi::align_is_abi;
use crate::rules::places::side_by_side;
use crate::{Attr, AttrList, Attrs, Kind};

/// Returns whether `attr` follows from `attrs`, whatever else they say.
///
/// | This | Follows from |
/// |---|---|
/// | Any attribute | Itself |
/// | `align`, `dereferenceable`, `dereferenceable_or_null`, `dead_on_return` | A larger one |
/// | `range`, `memory`, `captures`, `vscale_range` | A narrower one |
/// | `nofpclass`, `initializes` | One that covers more |
/// | `align 1`, `memory(readwrite)`, `captures(address, provenance)` | Nothing at all |
/// | `readonly`, `writeonly` | `readnone`, which follows from the two together |
/// | `dereferenceable_or_null(N)` | `dereferenceable(N)` |
/// | `dereferenceable(N)` | `dereferenceable_or_null(N)` on a pointer that is not null |
/// | `nonnull` | `dereferenceable`, if null is [invalid](Null::Invalid) |
/// | `noundef` | `dereferenceable` or `dereferenceable_or_null` |
///
/// ```
/// use irattr::reason::{Null, holds};
/// use irattr::{Attr, AttrBuilder};
///
/// let attrs: AttrBuilder = "inreg dereferenceable(8)".parse()?;
/// assert!(holds(&attrs, &Attr::NON_NULL, Null::Invalid));
/// assert!(!holds(&attrs, &Attr::NON_NULL, Null::Valid));
/// # Ok::<(), irattr::Error>(())
/// ```
pub fn holds(attrs: &Attrs, attr: &Attr, null: Null) -> bool {
    match attr.kind() {
        Some(kind) => follows(attr, attrs.known(kind, null)),
        None => attrs.contains(attr),
    }
}

/// Returns whether `a` promises all that `b` does, so that `b` may replace `a`.
///
/// Each promise of `b` must [hold](holds) in `a`. What is not a promise must be the same in both:
/// ABI kinds, `align` beside `byval`, `byref` or `preallocated`, requests such as `noinline`,
/// strings and unknown attributes. The hints that [`intersect`](crate::rules::intersect) may drop,
/// such as `cold`, count as promises.
///
/// ```
/// use irattr::reason::{Null, implies};
/// use irattr::AttrBuilder;
///
/// let strong: AttrBuilder = "readnone align 16".parse()?;
/// let weak: AttrBuilder = "readonly align 8".parse()?;
/// assert!(implies(&strong, &weak, Null::Valid));
///
/// // Dropping an ABI kind is no weakening.
/// let extended: AttrBuilder = "zeroext".parse()?;
/// assert!(!implies(&extended, &AttrBuilder::new(), Null::Valid));
/// # Ok::<(), irattr::Error>(())
/// ```
pub fn implies(a: &Attrs, b: &Attrs, null: Null) -> bool {
    let must_match = |kind| !is_promise(kind) || (kind == Kind::ALIGN && align_is_abi(a));
    let mut kinds = a.kinds().filter(|&kind| !b.has(kind)).chain(b.kinds());
    a.strings().eq(b.strings())
        && a.unknown().eq(b.unknown())
        && kinds.all(|kind| {
            if must_match(kind) {
                a.get(kind) == b.get(kind)
            } else {
                b.get(kind).is_none_or(|promise| holds(a, &promise, null))
            }
        })
}

/// Returns whether `a` [implies] `b` at every place.
///
/// Pass [`Null::Invalid`] only if it is so for every pointer of the signature.
pub fn implies_lists(a: &AttrList, b: &AttrList, null: Null) -> bool {
    a == b || side_by_side(a, b).all(|(_, [a, b])| implies(a, b, null))
}
