//! The attributes to remove when a value changes its type or a call moves.

use crate::attr::row::Traits;
use crate::{AttrMask, Attrs, Kind, ValueType};

/// Which of the attributes that do not fit a type are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Safety {
    safe: bool,
    not_safe: bool,
}

impl Safety {
    /// Promises, whose removal only loses an optimisation.
    pub const SAFE_TO_DROP: Safety = Safety { safe: true, not_safe: false };
    /// Attributes such as `byval` and `zeroext`, whose removal may change what the program does.
    pub const UNSAFE_TO_DROP: Safety = Safety { safe: false, not_safe: true };
    /// Both.
    pub const ALL: Safety = Safety { safe: true, not_safe: true };
}

/// Returns the kinds that cannot stand on a value of type `ty`.
///
/// Of `attrs` only the `range` matters: one of the wrong width is in the mask under every
/// `safety`, as in LLVM.
///
/// ```
/// use irattr::rules::{Safety, incompatible};
/// use irattr::{AttrBuilder, ValueType};
///
/// // A pointer parameter becomes an integer.
/// let mut attrs: AttrBuilder = "noundef nonnull align 8".parse()?;
/// let ty = ValueType::integer(64);
/// assert!(!attrs.has_any(&incompatible(ty, &attrs, Safety::UNSAFE_TO_DROP)));
/// attrs.remove(&incompatible(ty, &attrs, Safety::SAFE_TO_DROP));
/// assert_eq!(attrs.to_string(), "noundef");
/// # Ok::<(), irattr::Error>(())
/// ```
pub fn incompatible(ty: ValueType, attrs: &Attrs, safety: Safety) -> AttrMask {
    let is_wanted = |kind: &Kind| {
        if kind.row().traits.contains(Traits::UNSAFE_TO_DROP) {
            safety.not_safe
        } else {
            safety.safe
        }
    };
    let unfit = Kind::all().filter(|kind| !ty.is(kind.row().fits)).filter(is_wanted);
    unfit.chain(has_range_of_other_width(ty, attrs).then_some(Kind::RANGE)).collect()
}

pub(super) fn has_range_of_other_width(ty: ValueType, attrs: &Attrs) -> bool {
    attrs.range().zip(ty.integer_width()).is_some_and(|(range, width)| range.width() != width)
}

/// Returns the kinds whose breach is undefined behaviour at once, rather than poison.
///
/// Remove them from a call's result and arguments before moving it to where it might not have run.
pub fn ub_implying() -> AttrMask {
    Kind::with_trait(Traits::IMPLIES_UB).collect()
}
