//! The checks that the fuzz targets share.

use std::collections::HashSet;

use irattr::module::{Function, Module, Reader};
use irattr::program::Program;
use irattr::rules::Rules;
use irattr::{AttrList, Attrs, Context, OnUnknown, Place, Release, Route};

/// One of the releases that can be written for.
pub fn release(choice: usize) -> Release {
    let majors = 5..=Release::newest().major();
    Release::new(majors.clone().cycle().nth(choice % majors.count()).unwrap()).unwrap()
}

/// Whatever we hold, its text reads back as it.
pub fn assert_reads_back(attrs: &Attrs) {
    let ctx = Context::new();
    let list = AttrList::from_sets(&ctx, [(Place::Function, ctx.intern(attrs))]);
    let text = list.to_string();
    assert_eq!(ctx.parse_list(&text), Ok(list), "{text}");
}

/// Reads `bytes` with every option and with none, which must agree wherever both succeed.
pub fn check_module(bytes: &[u8]) {
    let ctx = Context::new();
    let plain = Reader::new().signatures(false).read(&ctx, bytes);
    if let Err(error) = &plain {
        assert!(error.span().is_none_or(|span| bytes.get(span).is_some()), "{error}");
    }
    let on_unknown = if bytes.len() % 8 < 4 { OnUnknown::Keep } else { OnUnknown::Skip };
    let lenient = Reader::new().route(Route::new().on_unknown(on_unknown));
    let Ok(modules) = lenient.read(&ctx, bytes) else { return };
    let lists = || modules.iter().flat_map(Module::lists);
    if let Ok(plain) = plain {
        assert!(plain.iter().flat_map(Module::lists).eq(lists()));
    }
    let sets: HashSet<_> = lists().flat_map(|list| list.iter()).map(|(_, set)| set).collect();
    sets.into_iter().for_each(|set| assert_reads_back(set));

    for function in modules.iter().flat_map(Module::functions) {
        assert!(function.name().bytes().all(|byte| (b' '..=b'~').contains(&byte)));
    }
    for site in modules.iter().flat_map(Module::functions).flat_map(Function::sites) {
        for fault in site.signature().map_or(Vec::new(), |it| Rules::ANY.verify(site.attrs(), it)) {
            assert!(site.span_of(&fault).is_none_or(|span| bytes.get(span).is_some()), "{fault}");
        }
    }
    let program = Program::from_iter(&modules);
    for module in &modules {
        let about_inlining = program.check_inlining(module, Rules::ANY).unwrap();
        for finding in program.check_abi(module).unwrap().chain(about_inlining) {
            assert!(finding.span().is_none_or(|span| bytes.get(span).is_some()), "{finding}");
        }
    }
}
