//! What writing a module's sets for a release needs to know.

use hashbrown::HashSet;

use super::model::{Module, Routing};
use super::site::Site;
use super::symbols::Function;
use crate::releases::Change;
use crate::{Kind, Place, Route, SiteKind};

impl Module {
    /// Returns what writing this module's sets for a release needs to know: its writer and its
    /// target. If the writer is not known, each attribute is written by the reading that claims
    /// least, among the releases that have the spellings in use. Add the reader to it.
    ///
    /// For a set of a function or call, [`route_at`](Self::route_at) knows more.
    pub fn route(&self) -> Route {
        let writer = self.writer().or(self.header.memory_writer);
        let possible_writers = writer.is_none().then(|| self.writers());
        Route { writer, possible_writers, ..Route::new() }.triple(self.triple().unwrap_or_default())
    }

    /// Returns the [`route`](Self::route) for the set at `place` of `site`, which is `function`'s
    /// own or one of its calls. It also has the kind of the site, the type of the value, and whether
    /// a pointer may be freed while it is in use. It needs [`signatures`](super::Reader::signatures).
    ///
    /// ```
    /// use irattr::module::Reader;
    /// use irattr::text::Printer;
    /// use irattr::{Context, Place, Release};
    ///
    /// let text = "declare noundef nofpclass(nan) { float, float } @pair()";
    /// let module = Reader::new().read(&Context::new(), text)?.remove(0);
    /// let (function, place) = (&module.functions()[0], Place::Return);
    /// let route = module.route_at(function, function.site(), place).reader(Release::new(19)?);
    ///
    /// // LLVM 19 has `nofpclass`, but refuses it on a struct.
    /// let printed = Printer::new().print_for(route, place, function.attrs().get(place))?;
    /// assert_eq!(printed.text(), "noundef");
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn route_at(&self, function: &Function, site: &Site, place: Place) -> Route {
        let value = site.signature().and_then(|signature| signature.type_at(place));
        let may_free = Some(self.may_free(function, site, place));
        Route { value, may_free, ..self.routing().route }.site(site.kind())
    }

    /// Whether memory may be freed while the value at `place` is in use.
    pub(super) fn may_free(&self, function: &Function, site: &Site, place: Place) -> bool {
        let Routing { route, used_where_freed } = self.routing();
        match (site.kind(), place) {
            (SiteKind::Function, Place::Param(_)) => frees_inside(function, *route),
            (SiteKind::Function, Place::Return) => used_where_freed.contains(function.name()),
            (_, Place::Return) => frees_inside(function, *route),
            _ => false,
        }
    }

    fn routing(&self) -> &Routing {
        self.routing.get_or_init(|| {
            let route = self.route();
            let freeing = self.functions.iter().filter(|function| frees_inside(function, route));
            let callees = freeing.flat_map(Function::calls).filter_map(|it| self.callee_index(it));
            let callees: HashSet<_> = callees.collect();
            let names = callees.into_iter().map(|index| self.functions[index].name.clone());
            Routing { route, used_where_freed: names.collect() }
        })
    }
}

fn frees_inside(function: &Function, route: Route) -> bool {
    // Otherwise the writer is only guessed, and a function that calls nothing is left in peace.
    let is_certain =
        route.writers().is_some_and(|it| it.oldest.has(Change::DEREFERENCEABLE_AT_ONE_POINT));
    function.is_definition()
        && !function.attrs().has(Place::Function, Kind::NO_FREE)
        && (is_certain || !function.calls().is_empty())
}
