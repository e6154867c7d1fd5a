//! Reading modules.

use std::fmt::Write;

use irattr::module::{Module, Reader, Site};
use irattr::text::Printer;
use irattr::{Context, Error, Place, Release};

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

/// The module as `irattr list` shows them, exactly for a release if one is given.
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
    for global in module.globals().iter().filter(|global| !global.attrs().is_empty()) {
        writeln!(text, "{}\tglobal\tfn\t{}", global.name(), global.attrs()).unwrap();
    }
    text
}

pub(crate) fn rows(module: &Module) -> String {
    rows_for(module, None)
}

/// The rows of every module in a file.
pub(crate) fn read_rows(bytes: impl AsRef<[u8]>) -> Result<String, Error> {
    Reader::new().read(&Context::new(), bytes).map(|modules| modules.iter().map(rows).collect())
}

/// Every fault in a module, as `function: place: message`.
#[track_caller]
pub(crate) fn faults(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let modules = Reader::new().read(&Context::new(), bytes).unwrap();
    let functions = modules.iter().flat_map(Module::functions);
    let found = functions.flat_map(|function| {
        let verify = |site: &irattr::module::Site| {
            irattr::rules::Rules::ANY.verify(site.attrs(), site.signature().unwrap())
        };
        let faults = function.sites().flat_map(verify);
        faults.map(|fault| format!("{}: {fault}", function.name()))
    });
    found.collect()
}
