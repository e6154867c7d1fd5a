//! What `remove` takes.

use alloc::string::String;

use super::{AttrMask, Attrs, Kind, UnknownAttr, retired};

/// What `remove` takes: a [`Kind`], an [`&AttrMask`](AttrMask), a name as text, or a string key as
/// bytes.
///
/// A name stands for the string with that key if there is one, and otherwise for the kind, or the
/// attribute of a newer LLVM, that it spells.
/// A retired name, such as `nocapture` or a function's `readonly`, stands for the attribute
/// that makes its promise today. This trait is sealed.
///
/// ```
/// use irattr::AttrBuilder;
///
/// let mut attrs: AttrBuilder = r#"cold noinline memory(argmem: read) "cold" "k""#.parse()?;
/// attrs.remove("noinline").remove("k").remove("readonly").remove("cold").remove(b"cold");
/// assert_eq!(attrs.to_string(), "cold");
/// # Ok::<(), irattr::Error>(())
/// ```
pub trait Selector: sealed::Sealed {}

impl<T: sealed::Sealed> Selector for T {}

pub(crate) use sealed::Selection;

mod sealed {
    use super::{AttrMask, Kind};

    #[derive(Clone, Copy, Debug)]
    pub enum Selection<'a> {
        Kind(Kind),
        Name(&'a str),
        Key(&'a [u8]),
        Mask(&'a AttrMask),
    }

    pub trait Sealed {
        fn selection(&self) -> Selection<'_>;
    }
}

impl sealed::Sealed for Kind {
    #[inline]
    fn selection(&self) -> Selection<'_> {
        Selection::Kind(*self)
    }
}

impl sealed::Sealed for &AttrMask {
    fn selection(&self) -> Selection<'_> {
        Selection::Mask(self)
    }
}

impl sealed::Sealed for &str {
    fn selection(&self) -> Selection<'_> {
        Selection::Name(self)
    }
}

impl sealed::Sealed for &String {
    fn selection(&self) -> Selection<'_> {
        Selection::Name(self)
    }
}

impl sealed::Sealed for &[u8] {
    fn selection(&self) -> Selection<'_> {
        Selection::Key(self)
    }
}

impl<const N: usize> sealed::Sealed for &[u8; N] {
    fn selection(&self) -> Selection<'_> {
        Selection::Key(*self)
    }
}

impl Selection<'_> {
    /// Whether removing this would change `attrs`.
    pub(crate) fn is_in(self, attrs: &Attrs) -> bool {
        match self {
            Selection::Kind(kind) => attrs.has(kind),
            Selection::Name(name) => {
                attrs.has_string(name)
                    || attrs.kinds_named(name).next().is_some()
                    || attrs.has_unknown_named(name)
            }
            Selection::Key(key) => attrs.has_string(key),
            Selection::Mask(mask) => attrs.has_any(mask),
        }
    }
}

impl Attrs {
    /// The kinds present that `name` spells, or that make the promise which it once spelled.
    pub(super) fn kinds_named(&self, name: &str) -> impl Iterator<Item = Kind> + use<> {
        let spelled = Kind::from_spelling(name);
        let replacement = retired::replacement(name);
        let allowed_effects = match &replacement {
            Some(attr) => attr.as_memory(),
            None => spelled.and_then(retired::function_effects),
        };
        let successor = match allowed_effects.zip(self.memory()) {
            Some((allowed, effects)) => allowed.contains(effects).then_some(Kind::MEMORY),
            None => replacement.filter(|attr| self.contains(attr)).and_then(|attr| attr.kind()),
        };
        spelled.filter(|kind| self.has(*kind)).into_iter().chain(successor)
    }

    pub(super) fn has_unknown_named(&self, name: &str) -> bool {
        self.unknown().next().is_some()
            && self.unknown_named_like(&UnknownAttr::from_text(name, "")).is_some()
    }
}
