//! The checks that the fuzz targets share.

use std::collections::HashSet;

use irattr::module::{Function, Module, Reader};
use irattr::{AttrBuilder, Attrs, Context};

/// Whatever we hold, its text reads back as it.
pub fn assert_reads_back(attrs: &Attrs) {
    let text = attrs.to_string();
    let again: AttrBuilder = text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_eq!(*again, *attrs, "{text}");
}

/// Reads `bytes` with every option and with none, which must agree wherever both succeed.
pub fn check_module(bytes: &[u8]) {
    let ctx = Context::new();
    let plain = Reader::new().read(&ctx, bytes);
    if let Err(error) = &plain {
        assert!(error.span().is_none_or(|span| bytes.get(span).is_some()), "{error}");
    }
    let Ok(modules) = Reader::new().signatures(true).skip_unknown(true).read(&ctx, bytes) else {
        return;
    };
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
        for fault in site.verify().unwrap_or_default() {
            assert!(site.span_of(&fault).is_none_or(|span| bytes.get(span).is_some()), "{fault}");
        }
    }
}
