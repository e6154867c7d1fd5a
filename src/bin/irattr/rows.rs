//! How the output names sites, places and attributes.

use std::fmt;

use irattr::module::{Function, Module, Site};
use irattr::{Attr, AttrSet, AttrView, Place, Route, SiteKind};
use serde::{Serialize, Serializer};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SiteName {
    Own,
    Call(usize),
    Global,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PlaceName(pub(crate) Place);

/// One set that is not empty.
#[derive(Clone, Copy)]
pub(crate) struct Row<'m> {
    pub(crate) function: &'m str,
    pub(crate) site: SiteName,
    /// A global variable has none.
    pub(crate) owner: Option<(&'m Function, &'m Site)>,
    pub(crate) place: Place,
    pub(crate) set: &'m AttrSet,
}

impl Row<'_> {
    /// For writing its set, which is one of `module`'s.
    pub(crate) fn route(&self, module: &Module) -> Route {
        match self.owner {
            Some((function, site)) => module.route_at(function, site, self.place),
            None => module.route().site(SiteKind::Variable),
        }
    }
}

pub(crate) fn sites(function: &Function) -> impl Iterator<Item = (SiteName, &Site)> {
    std::iter::once(SiteName::Own).chain((0..).map(SiteName::Call)).zip(function.sites())
}

/// The rows of the functions and variables that `picks`, given a printed name and a symbol.
pub(crate) fn rows(
    module: &Module,
    picks: impl Fn(&str, &[u8]) -> bool + Copy,
) -> impl Iterator<Item = Row<'_>> {
    let functions = module.functions().iter().filter(move |f| picks(f.name(), &f.symbol()));
    let of_functions = functions.flat_map(|function| {
        sites(function).flat_map(move |(site, held)| {
            let (function, owner) = (function.name(), Some((function, held)));
            held.attrs().iter().map(move |(place, set)| Row { function, site, owner, place, set })
        })
    });
    let globals = module.globals().iter().filter(|global| !global.attrs().is_empty());
    let of_globals = globals.filter(move |g| picks(g.name(), &g.symbol())).map(|global| Row {
        function: global.name(),
        site: SiteName::Global,
        owner: None,
        place: Place::Function,
        set: global.attrs(),
    });
    of_functions.chain(of_globals)
}

/// An attribute without its value: its kind, its key in quotes, or what names an unknown one.
pub(crate) fn name_of(attr: &Attr) -> String {
    match (attr.kind(), attr.view()) {
        (Some(kind), _) => kind.name().to_owned(),
        (_, AttrView::Unknown(unknown)) => match unknown.code() {
            Some(code) => format!("<code {code}>"),
            None => unknown.name().unwrap_or_default().to_owned(),
        },
        _ => Attr::string(attr.key().unwrap_or_default(), "").to_string(),
    }
}

impl fmt::Display for SiteName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SiteName::Own => f.write_str("self"),
            SiteName::Call(n) => write!(f, "call:{n}"),
            SiteName::Global => f.write_str("global"),
        }
    }
}

impl fmt::Display for PlaceName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Place::Function => f.write_str("fn"),
            Place::Return => f.write_str("ret"),
            Place::Param(n) => write!(f, "arg{n}"),
        }
    }
}

impl Serialize for SiteName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for PlaceName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
