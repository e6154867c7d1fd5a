//! How the output names sites, places and attributes.

use std::fmt;

use irattr::module::{Function, Module, Site};
use irattr::{Attr, AttrSet, Place};
use serde::{Serialize, Serializer};

#[derive(Clone, Copy)]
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
    pub(crate) place: Place,
    pub(crate) set: &'m AttrSet,
}

pub(crate) fn sites(function: &Function) -> impl Iterator<Item = (SiteName, &Site)> {
    std::iter::once(SiteName::Own).chain((0..).map(SiteName::Call)).zip(function.sites())
}

pub(crate) fn rows(module: &Module) -> impl Iterator<Item = Row<'_>> {
    let of_functions = module.functions().iter().flat_map(|function| {
        sites(function).flat_map(move |(site, held)| {
            held.attrs().iter().map(move |(place, set)| Row {
                function: function.name(),
                site,
                place,
                set,
            })
        })
    });
    let of_globals = module.globals().iter().map(|global| Row {
        function: global.name(),
        site: SiteName::Global,
        place: Place::Function,
        set: global.attrs(),
    });
    of_functions.chain(of_globals.filter(|row| !row.set.is_empty()))
}

/// An attribute without its value: its kind, or its key in quotes.
pub(crate) fn name_of(attr: &Attr) -> String {
    attr.kind().map_or_else(
        || Attr::string(attr.key().unwrap_or_default(), "").to_string(),
        |kind| kind.name().to_owned(),
    )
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
