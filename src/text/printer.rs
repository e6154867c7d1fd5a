//! Printing with options.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::attr::spelling::{SpellId, Style};
use crate::releases::{Change, Loss, Lowered, Spelled, lower};
use crate::{Attr, AttrList, Attrs, Error, ErrorKind, Origin, Place, Release, Type};

/// Prints attributes in the group spelling, with the host's types, or for one release of LLVM.
///
/// ```
/// use irattr::text::Printer;
/// use irattr::{Context, Place, Release};
///
/// let ctx = Context::new();
/// let set = ctx.parse(Place::Function, "alignstack(16) memory(argmem: read) optdebug")?;
/// assert_eq!(Printer::group().print(set), "optdebug memory(argmem: read) alignstack=16");
///
/// let old = Printer::new().print_for(Release::new(14)?, Place::Function, set)?;
/// assert_eq!(old.text(), "argmemonly readonly alignstack(16)");
/// assert_eq!(old.losses()[0].to_string(), "function: `optdebug` is dropped");
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Default)]
pub struct Printer<'h> {
    plain: PlainPrinter,
    type_hook: Option<Box<SpellId<'h>>>,
}

/// A [`Printer`] without a type hook, which is therefore `Copy`, `Send` and `Sync`.
/// [`Printer::without_hook`] makes one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlainPrinter {
    group: bool,
    origin: Origin,
}

impl<'h> Printer<'h> {
    /// Returns a printer of the inline spelling.
    pub fn new() -> Printer<'h> {
        Printer::default()
    }

    /// Returns a printer of what stands between the braces of `attributes #N = { ... }`.
    pub fn group() -> Printer<'h> {
        PlainPrinter { group: true, origin: Origin::new() }.into()
    }

    /// States where the attributes came from, which [`print_for`](Self::print_for) takes into
    /// account.
    #[must_use]
    pub fn origin(mut self, origin: Origin) -> Printer<'h> {
        self.plain.origin = origin;
        self
    }

    /// Returns a printer with these options but no [hook](Self::type_hook). A hook may hold
    /// anything, so a `Printer` stays on its thread, and that one need not.
    pub fn without_hook(&self) -> PlainPrinter {
        self.plain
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
        Style { group: self.plain.group, joins_targets: false, spell_id: self.type_hook.as_deref() }
    }

    /// Returns the attributes as they are. What LLVM 22 can hold is in its order and spelling,
    /// which 23 reads too. For exactly one release's text, use [`print_for`](Self::print_for).
    pub fn print(&self, attrs: &Attrs) -> String {
        self.style().print(attrs)
    }

    /// Returns text that `release` accepts at `place`, and that claims no more than `attrs` does.
    ///
    /// What the release lacks is respelled if the meaning can be kept. Otherwise it is weakened or
    /// dropped, and listed among the [losses](Printed::losses).
    ///
    /// # Errors
    /// Fails for a release before 5, and for an attribute that the release lacks and that bears on
    /// the ABI, security or required semantics. The error names the first release that has it.
    /// Also fails for an [unknown attribute](crate::UnknownAttr), and for a type id that no
    /// [hook](Self::type_hook) spells.
    pub fn print_for(
        &self,
        release: Release,
        place: Place,
        attrs: &Attrs,
    ) -> Result<Printed, Error> {
        self.print_in_style(self.style(), release, place, attrs)
    }

    /// Does as [`print_for`](Self::print_for) for each place of `list` that has attributes.
    ///
    /// # Errors
    /// Fails if any place does.
    pub fn print_list_for(
        &self,
        release: Release,
        list: &AttrList,
    ) -> Result<Vec<(Place, Printed)>, Error> {
        list.iter().map(|(place, set)| Ok((place, self.print_for(release, place, set)?))).collect()
    }

    pub(super) fn print_in_style(
        &self,
        style: Style<'_>,
        release: Release,
        place: Place,
        attrs: &Attrs,
    ) -> Result<Printed, Error> {
        let Lowered { attrs, losses } = lower(release, self.plain.origin, place, attrs)?;
        let style = Style { joins_targets: release.has(Change::TARGET_MEMORY_SHORTHAND), ..style };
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

impl From<PlainPrinter> for Printer<'_> {
    fn from(plain: PlainPrinter) -> Self {
        Printer { plain, type_hook: None }
    }
}

impl PlainPrinter {
    /// Does as [`Printer::print`].
    pub fn print(&self, attrs: &Attrs) -> String {
        Printer::from(*self).print(attrs)
    }

    /// Does as [`Printer::print_for`].
    ///
    /// # Errors
    /// Fails as that does.
    pub fn print_for(
        &self,
        release: Release,
        place: Place,
        attrs: &Attrs,
    ) -> Result<Printed, Error> {
        Printer::from(*self).print_for(release, place, attrs)
    }

    /// Does as [`Printer::print_list_for`].
    ///
    /// # Errors
    /// Fails as that does.
    pub fn print_list_for(
        &self,
        release: Release,
        list: &AttrList,
    ) -> Result<Vec<(Place, Printed)>, Error> {
        Printer::from(*self).print_list_for(release, list)
    }
}

impl fmt::Debug for Printer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Printer").field("options", &self.plain).finish_non_exhaustive()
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
