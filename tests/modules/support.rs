//! What several files of tests share.

use std::fmt::{Debug, Write};
use std::path::PathBuf;

use irattr::module::{Module, Reader, Site};
use irattr::text::Printer;
use irattr::{AttrBuilder, Context, Error, ErrorKind, Place, Release};

pub(crate) fn file(relative: &str) -> Vec<u8> {
    std::fs::read(PathBuf::from_iter([env!("CARGO_MANIFEST_DIR"), relative])).unwrap()
}

pub(crate) fn data(name: &str) -> Vec<u8> {
    file(&format!("tests/data/{name}"))
}

pub(crate) fn attrs(text: &str) -> AttrBuilder {
    text.parse().unwrap()
}

pub(crate) fn release(major: u32) -> Release {
    Release::new(major).unwrap()
}

pub(crate) fn try_read(bytes: impl AsRef<[u8]>) -> Result<Module, Error> {
    Ok(Reader::new().read(&Context::new(), bytes)?.remove(0))
}

#[track_caller]
pub(crate) fn read(bytes: impl AsRef<[u8]>) -> Module {
    try_read(bytes).unwrap()
}

pub(crate) fn sites(module: &Module) -> impl Iterator<Item = &Site> {
    module.functions().iter().flat_map(|function| function.sites())
}

/// The functions and calls as `irattr list` shows them, exactly for a release if one is given.
pub(crate) fn rows_for(module: &Module, release: Option<Release>) -> String {
    let mut text = String::new();
    for function in module.functions() {
        let names = ["self".to_owned()].into_iter().chain((0..).map(|n| format!("call:{n}")));
        for (name, site) in names.zip(function.sites()) {
            let route = module.route().site(site.kind()).reader(release);
            for (place, set) in site.attrs().iter() {
                let set = match release {
                    Some(_) => Printer::new().print_for(route, place, set).unwrap().to_string(),
                    None => set.to_string(),
                };
                let place = match place {
                    Place::Function => "fn".to_owned(),
                    Place::Return => "ret".to_owned(),
                    Place::Param(n) => format!("arg{n}"),
                };
                writeln!(text, "{}\t{name}\t{place}\t{set}", function.name()).unwrap();
            }
        }
    }
    text
}

pub(crate) fn rows(module: &Module) -> String {
    rows_for(module, None)
}

#[track_caller]
pub(crate) fn assert_fails<T: Debug>(result: Result<T, Error>, kind: ErrorKind, wanted: &str) {
    let error = result.unwrap_err();
    assert!(error.to_string().contains(wanted), "\"{error}\" should contain {wanted:?}");
    assert_eq!(error.kind(), kind, "{error}");
}
