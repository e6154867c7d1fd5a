//! Copying sets and lists between contexts.

use super::context::Context;
use super::list::AttrList;
use super::set::AttrSet;
use crate::attr::Type;

/// What [`Context::import`] takes: an [`AttrSet`] or an [`AttrList`]. This trait is sealed.
pub trait Import: sealed::Sealed {
    /// The copy: `&AttrSet` borrowed from the context, or an `AttrList`.
    type Imported<'c>;

    #[doc(hidden)]
    fn import_into<'c>(&self, ctx: &'c Context, map: sealed::TypeMap<'_>) -> Self::Imported<'c>;
}

mod sealed {
    pub trait Sealed {}

    #[expect(missing_debug_implementations, reason = "no caller can name it")]
    pub struct TypeMap<'a>(pub(super) Option<&'a mut dyn FnMut(&super::Type) -> super::Type>);
}

use sealed::TypeMap;

impl TypeMap<'_> {
    fn import<'c>(&mut self, ctx: &'c Context, set: &AttrSet) -> &'c AttrSet {
        match &mut self.0 {
            Some(map) if set.types().next().is_some() => {
                ctx.intern(set.to_builder().map_types(map))
            }
            _ => ctx.sets().adopt(set),
        }
    }
}

impl sealed::Sealed for AttrSet {}

impl Import for AttrSet {
    type Imported<'c> = &'c AttrSet;

    fn import_into<'c>(&self, ctx: &'c Context, mut map: TypeMap<'_>) -> &'c AttrSet {
        map.import(ctx, self)
    }
}

impl sealed::Sealed for AttrList {}

impl Import for AttrList {
    type Imported<'c> = AttrList;

    fn import_into(&self, ctx: &Context, mut map: TypeMap<'_>) -> AttrList {
        if map.0.is_none() && !self.is_foreign_to(ctx) {
            return self.clone();
        }
        AttrList::from_sets(ctx, self.iter().map(|(place, set)| (place, map.import(ctx, set))))
    }
}

impl Context {
    /// Returns this context's copy of a set or list from any context. Types go as they are.
    ///
    /// ```
    /// use irattr::{Attr, AttrList, Context, Place};
    ///
    /// let old = Context::new();
    /// let mut list = AttrList::new();
    /// for bytes in 1..=100 {
    ///     list.add(&old, Place::Return, Attr::dereferenceable(bytes)?);
    /// }
    /// assert_eq!(old.stats().sets(), 100);
    ///
    /// // Only what is live moves. The rest is freed with the old context.
    /// let new = Context::new();
    /// list = new.import(&list);
    /// drop(old);
    /// assert_eq!(new.stats().sets(), 1);
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn import<T: Import>(&self, item: &T) -> T::Imported<'_> {
        item.import_into(self, TypeMap(None))
    }

    /// Like [`import`](Self::import), but each type becomes what `map_type` returns for it.
    ///
    /// ```
    /// use irattr::{Attr, AttrBuilder, Context, Type};
    ///
    /// let (from, to) = (Context::new(), Context::new());
    /// let set = from.intern(&AttrBuilder::from([Attr::sret(Type::from_id(7))]));
    /// assert_eq!(to.import_with(set, |_| Type::named("T")).as_str(), "sret(%T)");
    /// ```
    pub fn import_with<T: Import>(
        &self,
        item: &T,
        mut map_type: impl FnMut(&Type) -> Type,
    ) -> T::Imported<'_> {
        item.import_into(self, TypeMap(Some(&mut map_type)))
    }
}
