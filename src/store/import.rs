//! Copying sets and lists between contexts.

use super::lists::{AttrList, Context};
use super::sets::AttrSet;
use crate::attr::Type;

/// What [`Context::import`] takes: an [`AttrSet`] or an [`AttrList`]. This trait is sealed.
pub trait Import: sealed::Sealed {}

impl Import for AttrSet {}
impl Import for AttrList {}

mod sealed {
    use super::{Context, Type};

    pub trait Sealed {
        fn import_into(&self, ctx: &Context, map: &mut TypeMap<'_>) -> Self;
    }

    pub(super) type TypeMap<'a> = Option<&'a mut dyn FnMut(&Type) -> Type>;
}

use sealed::{Sealed, TypeMap};

impl Sealed for AttrSet {
    fn import_into(&self, ctx: &Context, map: &mut TypeMap<'_>) -> AttrSet {
        match map {
            Some(map) if self.types().next().is_some() => {
                ctx.intern(self.to_builder().map_types(map))
            }
            _ => ctx.sets().adopt(self).into_owned(),
        }
    }
}

impl Sealed for AttrList {
    fn import_into(&self, ctx: &Context, map: &mut TypeMap<'_>) -> AttrList {
        if map.is_none() && !self.is_foreign_to(ctx) {
            return self.clone();
        }
        AttrList::from_sets(ctx, self.iter().map(|(place, set)| (place, set.import_into(ctx, map))))
    }
}

impl Context {
    /// Returns this context's copy of a set or list from any context. Types go as they are.
    ///
    /// ```
    /// use irattr::{AttrList, Context};
    ///
    /// let (ours, theirs) = (Context::new(), Context::new());
    /// let own = ours.parse_list("fn { cold }")?;
    /// let foreign = theirs.parse_list("fn { cold }")?;
    /// assert!(AttrList::ptr_eq(&own, &ours.import(&foreign)));
    /// # Ok::<(), irattr::Error>(())
    /// ```
    #[must_use = "what was imported is unchanged"]
    pub fn import<T: Import>(&self, item: &T) -> T {
        item.import_into(self, &mut None)
    }

    /// Like [`import`](Self::import), but each type becomes what `map_type` returns for it.
    ///
    /// ```
    /// use irattr::{Attr, AttrBuilder, Context, Type};
    ///
    /// let (from, to) = (Context::new(), Context::new());
    /// let set = from.intern(&AttrBuilder::from([Attr::sret(Type::from_id(7))]));
    /// assert_eq!(to.import_with(&set, |_| Type::named("T")).as_str(), "sret(%T)");
    /// ```
    #[must_use = "what was imported is unchanged"]
    pub fn import_with<T: Import>(&self, item: &T, mut map_type: impl FnMut(&Type) -> Type) -> T {
        item.import_into(self, &mut Some(&mut map_type))
    }
}
