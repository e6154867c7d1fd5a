//! Printing with options.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::attr::spelling::{SpellId, Style};
use crate::releases::{Change, Loss, Lowered, Spelled, lower};
use crate::{Attr, Attrs, Error, ErrorKind, Place, Route, ToRoute, Type};

/// Prints attributes in the group spelling, with the host's types, or for one release of LLVM.
///
/// ```
/// use irattr::text::Printer;
/// use irattr::{Context, Place, Release};
///
/// let ctx = Context::new();
/// let set = ctx.parse(Place::Function, "alignstack(16) memory(argmem: read) optdebug")?;
/// assert_eq!(Printer::group().print(&set), "optdebug memory(argmem: read) alignstack=16");
///
/// let old = Printer::new().print_for(Release::new(14)?, Place::Function, set)?;
/// assert_eq!(old.text(), "argmemonly readonly alignstack(16)");
/// assert_eq!(old.losses()[0].to_string(), "function: `optdebug` is dropped");
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Default)]
pub struct Printer<'h> {
    group: bool,
    type_hook: Option<Box<SpellId<'h>>>,
}

impl<'h> Printer<'h> {
    /// Returns a printer of the inline spelling.
    pub fn new() -> Printer<'h> {
        Printer::default()
    }

    /// Returns a printer of what stands between the braces of `attributes #N = { ... }`.
    pub fn group() -> Printer<'h> {
        Printer { group: true, type_hook: None }
    }

    /// Lets the host spell its [type ids](crate::Type::from_id). An id for which `hook` returns
    /// `None` prints as `<type 7>`, which is not valid IR.
    ///
    /// The text is used as it is, so it must suit the release that is printed for.
    #[must_use]
    pub fn type_hook(mut self, hook: impl Fn(u64) -> Option<String> + 'h) -> Printer<'h> {
        self.type_hook = Some(Box::new(hook));
        self
    }

    pub(super) fn style(&self) -> Style<'_> {
        Style { group: self.group, joins_targets: false, spell_id: self.type_hook.as_deref() }
    }

    /// Returns the attributes as they are. What LLVM 22 can hold is in its order and spelling,
    /// which 23 reads too. For exactly one release's text, use [`print_for`](Self::print_for).
    pub fn print(&self, attrs: impl AsRef<Attrs>) -> String {
        self.style().print(attrs.as_ref())
    }

    /// Returns text that the reader of `route` accepts at `place`, and that claims no more than
    /// `attrs` does.
    ///
    /// What the release lacks is respelled if the meaning can be kept. Otherwise it is weakened or
    /// dropped, and listed among the [losses](Printed::losses).
    ///
    /// # Errors
    /// Fails for a release before 5, and for an attribute that the release lacks and that bears on
    /// the ABI, security or required semantics. The error names the first release that has it.
    /// Also fails for a kind that may not stand at `place`, for an
    /// [unknown attribute](crate::UnknownAttr), and for a type id that no [hook](Self::type_hook)
    /// spells.
    pub fn print_for(
        &self,
        route: impl ToRoute,
        place: Place,
        attrs: impl AsRef<Attrs>,
    ) -> Result<Printed, Error> {
        self.style().print_for(route.for_output(), place, attrs.as_ref())
    }
}

impl Style<'_> {
    pub(super) fn print_for(
        self,
        route: Route,
        place: Place,
        attrs: &Attrs,
    ) -> Result<Printed, Error> {
        let Lowered { attrs, losses } = lower(route, place, attrs)?;
        let joins_targets = route.target()?.has(Change::TARGET_MEMORY_SHORTHAND);
        let style = Style { joins_targets, ..self };
        let lacks_spelling = |attr: &Attr| {
            let id = attr.as_type().and_then(Type::id);
            id.is_some_and(|id| style.spell_id.and_then(|spell| spell(id)).is_none())
        };
        let mut text = String::new();
        for item in &attrs {
            text.push_str(if text.is_empty() { "" } else { " " });
            match item {
                Spelled::Live(attr) if lacks_spelling(attr) => {
                    let message = format!("`{attr}` holds a type id that no type hook spells");
                    return Err(Error::of(ErrorKind::Unsupported, message).within(place));
                }
                // Writing to a `String` cannot fail.
                Spelled::Live(attr) => _ = style.write_attr(&mut text, attr),
                Spelled::Retired(retired) => text.push_str(retired.spelling),
            }
        }
        Ok(Printed { text, losses })
    }
}

impl fmt::Debug for Printer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Printer").field("group", &self.group).finish_non_exhaustive()
    }
}

/// Text for one release of LLVM, with what had to be given up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Printed {
    pub(super) text: String,
    pub(super) losses: Vec<Loss>,
}

impl Printed {
    /// Returns the text, which is empty if everything was dropped.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns each attribute that was weakened or dropped.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }
}

impl fmt::Display for Printed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}
