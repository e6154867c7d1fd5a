//! Numbering and printing `attributes #N`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::slice;

use hashbrown::HashMap;

use super::printer::{Printed, Printer};
use crate::attr::spelling::Style;
use crate::{AttrSet, Error, Place, ToRoute};

/// The attribute groups of a module that is being printed, numbered from 0 in order of first use.
///
/// ```
/// use irattr::text::{Groups, Printer};
/// use irattr::{Context, Place};
///
/// let ctx = Context::new();
/// let mut groups = Groups::new();
/// assert_eq!(groups.number(ctx.parse(Place::Function, "cold alignstack(8)")?), Some(0));
/// assert_eq!(groups.number(ctx.parse(Place::Function, "alignstack(8) cold")?), Some(0));
/// assert_eq!(groups.number(ctx.parse(Place::Function, "")?), None);
/// assert_eq!(groups.print(&Printer::new()), "attributes #0 = { cold alignstack=8 }\n");
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Groups {
    numbers: HashMap<AttrSet, usize>,
    sets: Vec<AttrSet>,
}

impl Groups {
    /// Returns a numbering with no group.
    pub fn new() -> Groups {
        Groups::default()
    }

    /// Returns the `N` to print as `#N` for the set of a function, call or global variable. The
    /// empty set has no group.
    pub fn number(&mut self, set: impl AsRef<AttrSet>) -> Option<usize> {
        let set = set.as_ref();
        (!set.is_empty()).then(|| {
            *self.numbers.entry(set.clone()).or_insert_with(|| {
                self.sets.push(set.clone());
                self.sets.len() - 1
            })
        })
    }

    /// Returns the sets in the order of their numbers.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &AttrSet> + Clone {
        self.sets.iter()
    }

    /// Returns a line for each group, in the group spelling and with `printer`'s type hook.
    pub fn print(&self, printer: &Printer<'_>) -> String {
        let style = Style { group: true, ..printer.style() };
        self.iter().enumerate().map(|(number, set)| line(number, &style.print(set))).collect()
    }

    /// Like [`print`](Self::print), for one release of LLVM. Every group is taken to have the
    /// route's [site](crate::Route::site), so number a call's apart if that matters.
    ///
    /// A group that loses all its attributes gets no line: LLVM refuses an empty group, and ignores
    /// a use of one that is not defined.
    ///
    /// # Errors
    /// Fails as [`Printer::print_for`] does.
    pub fn print_for(&self, route: impl ToRoute, printer: &Printer<'_>) -> Result<Printed, Error> {
        let style = Style { group: true, ..printer.style() };
        let route = route.for_output();
        let mut all = Printed { text: String::new(), losses: Vec::new() };
        for (number, set) in self.iter().enumerate() {
            let group = style.print_for(route, Place::Function, set)?;
            all.text.extend((!group.text.is_empty()).then(|| line(number, &group.text)));
            all.losses.extend(group.losses);
        }
        Ok(all)
    }
}

/// Numbers each set, as [`number`](Groups::number) does.
impl<S: AsRef<AttrSet>> Extend<S> for Groups {
    fn extend<I: IntoIterator<Item = S>>(&mut self, sets: I) {
        sets.into_iter().for_each(|set| _ = self.number(set));
    }
}

impl<S: AsRef<AttrSet>> FromIterator<S> for Groups {
    fn from_iter<I: IntoIterator<Item = S>>(sets: I) -> Groups {
        let mut groups = Groups::new();
        groups.extend(sets);
        groups
    }
}

impl<'a> IntoIterator for &'a Groups {
    type Item = &'a AttrSet;
    type IntoIter = slice::Iter<'a, AttrSet>;

    fn into_iter(self) -> Self::IntoIter {
        self.sets.iter()
    }
}

fn line(number: usize, attrs: &str) -> String {
    format!("attributes #{number} = {{ {attrs} }}\n")
}
