//! What several files of tests share.

use std::fmt::{Debug, Write};
use std::path::PathBuf;

use irattr::module::Reader;
use irattr::module::{self, Module};
use irattr::{AttrBuilder, AttrList, AttrSet, Context, Error, Place, Release};

pub(crate) const ARG: Place = Place::Param(0);

pub(crate) fn path(relative: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), relative].iter().collect()
}

pub(crate) fn data(name: &str) -> Vec<u8> {
    std::fs::read(path("tests/data").join(name)).unwrap()
}

#[track_caller]
pub(crate) fn attrs(text: &str) -> AttrBuilder {
    text.parse().unwrap()
}

#[track_caller]
pub(crate) fn list(ctx: &Context, sets: &[(Place, &str)]) -> AttrList {
    AttrList::from_sets(ctx, sets.iter().map(|(place, text)| (*place, ctx.intern(&attrs(text)))))
}

pub(crate) fn release(major: u32) -> Release {
    Release::new(major).unwrap()
}

#[track_caller]
pub(crate) fn assert_fails<T: Debug>(result: Result<T, impl ToString>, wanted: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(wanted), "{message:?} should contain {wanted:?}");
}

/// The modules as `irattr list` shows them.
pub(crate) fn rows(modules: &[Module]) -> String {
    let mut text = String::new();
    let mut row = |name: &str, site: &str, place, set: &AttrSet| {
        let place = match place {
            Place::Function => "fn".to_owned(),
            Place::Return => "ret".to_owned(),
            Place::Param(n) => format!("arg{n}"),
        };
        writeln!(text, "{name}\t{site}\t{place}\t{set}").unwrap();
    };
    for module in modules {
        for function in module.functions() {
            let names = ["self".to_owned()].into_iter().chain((0..).map(|n| format!("call:{n}")));
            for (name, site) in names.zip(function.sites()) {
                site.attrs().iter().for_each(|(at, set)| row(function.name(), &name, at, set));
            }
        }
        for global in module.globals().iter().filter(|global| !global.attrs().is_empty()) {
            row(global.name(), "global", Place::Function, global.attrs());
        }
    }
    text
}

pub(crate) fn read_rows(bytes: impl AsRef<[u8]>) -> Result<String, Error> {
    Reader::new().read(&Context::new(), bytes).map(|modules| rows(&modules))
}

/// Every fault in a module, as `function: place: message`.
#[track_caller]
pub(crate) fn faults(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let modules = module::Reader::new().read(&Context::new(), bytes).unwrap();
    let functions = modules.iter().flat_map(Module::functions);
    let found = functions.flat_map(|function| {
        let faults = function.sites().flat_map(|site| site.verify().unwrap());
        faults.map(|fault| format!("{}: {fault}", function.name()))
    });
    found.collect()
}
