//! Whether null is an address.

use crate::{Attrs, Kind};

/// Whether memory may be read at the null pointer. Where it may not, `dereferenceable` implies
/// `nonnull`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Null {
    /// It may, or the host does not know. This concludes the least, and so is always safe.
    #[default]
    Valid,
    /// It may not.
    Invalid,
}

impl Null {
    /// Returns LLVM's rule for a pointer into `address_space`, inside the function that has the
    /// attributes `function`. For a call, that function is the caller.
    ///
    /// ```
    /// use irattr::reason::Null;
    /// use irattr::{Attr, AttrBuilder};
    ///
    /// assert_eq!(Null::within(&AttrBuilder::new(), 0), Null::Invalid);
    /// assert_eq!(Null::within(&AttrBuilder::new(), 3), Null::Valid);
    /// assert_eq!(Null::within(&AttrBuilder::from([Attr::NULL_POINTER_IS_VALID]), 0), Null::Valid);
    /// ```
    pub fn within(function: &Attrs, address_space: u32) -> Null {
        let is_valid = address_space != 0 || function.has(Kind::NULL_POINTER_IS_VALID);
        if is_valid { Null::Valid } else { Null::Invalid }
    }
}
