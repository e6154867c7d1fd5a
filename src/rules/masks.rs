//! The attributes to remove when a value changes its type or a call moves.

use crate::attr::row::Traits;
use crate::{AttrMask, Attrs, Kind, ValueType};

/// Which of the attributes that do not fit a type are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Safety {
    /// Promises, whose removal only loses an optimisation.
    SafeToDrop,
    /// Attributes such as `byval` and `zeroext`, whose removal may change what the program does.
    UnsafeToDrop,
    /// Both.
    All,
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
/// assert!(!attrs.has_any(&incompatible(ValueType::integer(64), &attrs, Safety::UnsafeToDrop)));
/// attrs.remove(&incompatible(ValueType::integer(64), &attrs, Safety::SafeToDrop));
/// assert_eq!(attrs.to_string(), "noundef");
/// # Ok::<(), irattr::Error>(())
/// ```
pub fn incompatible(ty: ValueType, attrs: &Attrs, safety: Safety) -> AttrMask {
    let is_wanted = |kind: &Kind| match safety {
        Safety::SafeToDrop => !kind.row().traits.contains(Traits::UNSAFE_TO_DROP),
        Safety::UnsafeToDrop => kind.row().traits.contains(Traits::UNSAFE_TO_DROP),
        Safety::All => true,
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
