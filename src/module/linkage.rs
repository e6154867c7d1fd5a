//! How a name is seen from other modules.

/// The linkage of a function, variable or alias.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Linkage {
    /// Visible to every module, and defined once. Text has it where it names no other.
    #[default]
    External,
    /// `available_externally`: a copy, for inlining, of a definition that another module has.
    AvailableExternally,
    /// `linkonce`: any definition of the name may replace it, and it may go if it is unused.
    LinkOnceAny,
    /// `linkonce_odr`: the same, but all definitions are equivalent, as of an inline function.
    LinkOnceOdr,
    /// `weak`: any definition of the name may replace it.
    WeakAny,
    /// `weak_odr`: the same, but all definitions are equivalent.
    WeakOdr,
    /// `appending`: an array that the linker joins with those of other modules.
    Appending,
    /// `internal`: local to its module, as `static` in C.
    Internal,
    /// `private`: local, and left out of the object's symbol table.
    Private,
    /// `extern_weak`: a declaration that is null if nothing defines it.
    ExternWeak,
    /// `common`: a tentative definition of C.
    Common,
}

impl Linkage {
    /// Returns whether other modules cannot see the name.
    pub const fn is_local(self) -> bool {
        matches!(self, Linkage::Internal | Linkage::Private)
    }

    /// Returns whether the linker may choose a definition that behaves differently.
    pub const fn is_interposable(self) -> bool {
        matches!(
            self,
            Linkage::LinkOnceAny | Linkage::WeakAny | Linkage::ExternWeak | Linkage::Common
        )
    }
}
