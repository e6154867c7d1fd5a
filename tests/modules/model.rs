//! What a module tells besides its lists, which must be the same from text and from bitcode.

use irattr::module::{self, Callee, Linkage, Module, Reader, Site};
use irattr::text::Printer;
use irattr::{Context, Place, Release, Route, SiteKind, Type};

use crate::support::{attrs, data, read, release};

fn both_forms() -> [Module; 2] {
    ["linkage.ll", "linkage-22.bc"].map(|name| read(data(name)))
}

#[test]
fn a_site_is_two_words_and_a_module_may_go_to_another_thread() {
    fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<module::Edit<'_>>();
    is_send_and_sync::<Module>();
    is_send_and_sync::<module::Edited<'_>>();
    assert!(size_of::<Site>() <= 16);
}

#[test]
fn the_header_is_kept() {
    for module in both_forms() {
        assert_eq!(module.source_filename(), Some("café.c"));
        assert_eq!(module.triple(), Some("i686-unknown-linux-gnu"));
        assert_eq!(module.data_layout(), Some("e-p:32:32-i64:64"));
    }
    let bare = read("target triple = \"\"");
    assert_eq!([bare.source_filename(), bare.triple(), bare.data_layout()], [None; 3]);
}

#[test]
fn the_writer_is_the_one_stated_or_else_the_one_named() {
    let writer =
        |reader: Reader, name| reader.read(&Context::new(), data(name)).unwrap()[0].writer();
    let named = [("typed-5.bc", 5), ("opaque-22.bc", 22), ("syntax-23.bc", 23)];
    for (name, major) in named {
        assert_eq!(writer(Reader::new(), name), Some(release(major)));
    }
    for name in ["opaque.ll", "zig.bc"] {
        assert_eq!(writer(Reader::new(), name), None);
        assert_eq!(writer(Reader::new().route(release(21)), name), Some(release(21)));
    }
    let origin = Route::new().triple("i686");
    let [text, bitcode] = both_forms().map(|it| it.route());
    assert_eq!(bitcode, origin.writer(Release::LLVM_22));
    // `ptr` and nothing newer leaves 15 to 23 open, and one newer word rules out the first of those.
    let of_text =
        |words| read(format!("target triple = \"i686\" declare void @f({words})")).route();
    assert_eq!(text, of_text("ptr"));
    assert!(text != origin && text != of_text("ptr nofpclass(nan)"));
    let print = |major, words| {
        let route = text.reader(release(major));
        Printer::new().print_for(route, Place::Function, attrs(words)).unwrap().to_string()
    };
    assert_eq!([print(22, "nosync"), print(23, "nofree")], ["", ""]);
}

#[test]
fn every_name_has_its_linkage_and_its_bytes() {
    use Linkage::*;
    for module in both_forms() {
        let functions = module.functions().iter().map(|it| (it.name(), it.linkage()));
        let globals = module.globals().iter().map(|it| (it.name(), it.linkage()));
        let aliases = module.aliases().iter().map(|it| (it.name(), it.linkage()));
        let expected = [
            ("@maybe", ExternWeak),
            ("@copy", AvailableExternally),
            ("@once", LinkOnceAny),
            ("@inline", LinkOnceOdr),
            ("@weak", WeakAny),
            ("@template", WeakOdr),
            ("@1", Private),
            (r#"@"caf\C3\A9""#, Internal),
            ("@chooser", External),
            ("@caller", External),
            ("@later", External),
            ("@tentative", Common),
            ("@list", Appending),
            ("@0", Private),
            ("@far", WeakAny),
            ("@near", Internal),
            ("@data", External),
            ("@chosen", External),
        ];
        assert_eq!(Vec::from_iter(functions.chain(globals).chain(aliases)), expected);
        let those = |has: fn(Linkage) -> bool| {
            Vec::from_iter(expected.iter().filter(|it| has(it.1)).map(|it| it.0)).join(" ")
        };
        assert_eq!(those(Linkage::is_local), r#"@1 @"caf\C3\A9" @0 @near"#);
        assert_eq!(those(Linkage::is_interposable), "@maybe @once @weak @tentative @far");

        let symbols = [5, 6, 7].map(|index| module.functions()[index].symbol());
        assert_eq!(symbols, ["template", "", "café"].map(str::as_bytes));
        assert_eq!(*module.globals()[1].symbol(), *b"list");
        assert_eq!(*module.aliases()[0].symbol(), *b"far");
    }
}

#[test]
fn a_call_knows_its_callee() {
    use Callee::{Alias, Function, InlineAsm, Other};
    for module in both_forms() {
        let caller = &module.functions()[9];
        let callees =
            [Function(10), Function(7), Alias(0), Alias(3), Other, InlineAsm, Function(6)];
        assert_eq!(Vec::from_iter(caller.calls().iter().map(Site::callee)), callees.map(Some));
        let names =
            caller.calls().iter().map(|call| module.callee_of(call).map_or("", |it| it.name()));
        let cafe = r#"@"caf\C3\A9""#;
        assert_eq!(Vec::from_iter(names), ["@later", cafe, cafe, "", "", "", "@1"]);
        let aliased = module.aliases().iter().map(|alias| alias.function_index());
        assert_eq!(Vec::from_iter(aliased), [Some(7), Some(7), None, None]);

        assert_eq!((caller.site().kind(), caller.site().callee()), (SiteKind::Function, None));
        assert_eq!([4, 5].map(|n| caller.calls()[n].kind()), [SiteKind::Call, SiteKind::InlineAsm]);
        assert_eq!([4, 5].map(|n| caller.calls()[n].kind() == SiteKind::InlineAsm), [false, true]);
    }
}

#[test]
fn a_cast_between_typed_pointers_hides_no_callee() {
    for name in ["linkage-typed.ll", "linkage-typed-11.bc"] {
        let module = read(data(name));
        let callees = module.functions()[0].calls().iter().map(Site::callee);
        assert_eq!(Vec::from_iter(callees), [Some(Callee::Function(0)), Some(Callee::Alias(0))]);

        let plain =
            Reader::new().signatures(false).read(&Context::new(), data(name)).unwrap().remove(0);
        assert_eq!(plain.aliases()[0].function_index(), Some(0));
        let sites = plain.functions()[0].sites().map(|site| (site.kind(), site.callee()));
        assert!(
            sites.eq([SiteKind::Function, SiteKind::Call, SiteKind::Call].map(|it| (it, None)))
        );
    }
}

#[test]
fn aliases_in_a_ring_name_nothing_and_a_long_chain_is_followed() {
    let ring = read("@a = alias i8, ptr @b\n@b = alias i8, ptr @a");
    assert!(ring.aliases().iter().all(|alias| alias.function_index().is_none()));
    let links =
        String::from_iter((0..50_000).map(|n| format!("@a{n} = alias i8, ptr @a{}\n", n + 1)));
    let chain = read(links + "declare void @a50000()");
    assert!(chain.aliases().iter().all(|alias| alias.function_index() == Some(0)));
}

#[test]
fn a_site_knows_where_its_name_stands() {
    let text = "define void @f() {\n call void @f()\n call void  @llvm.g()\n call void @f() }";
    let module = read(text);
    let spans = module.functions()[0].sites().map(|site| site.span().unwrap());
    assert_eq!(Vec::from_iter(spans), [12..14, 30..32, 47..54, 68..70]);
    assert!(!module.functions()[0].is_intrinsic());
    assert!(read("declare void @\"llvm.a b\"()").functions()[0].is_intrinsic());
}

#[test]
fn held_types_have_the_layout_of_their_module() {
    for module in both_forms() {
        let layouts = ["%Packed", "%Padded", "[3 x %Padded]"].map(|ty| {
            let layout = module.layout_of(&ty.parse().unwrap()).unwrap();
            (layout.size(), layout.align().bytes())
        });
        assert_eq!(layouts, [(9, 1), (24, 8), (72, 8)]);
    }
}

/// A data layout, a type, and its size and alignment. `llvm.rs` asks LLVM the same.
pub(crate) const LAYOUTS: [(&str, &str, u64, u64); 22] = [
    ("", "i1", 1, 1),
    ("", "i17", 4, 4),
    ("", "i64", 8, 4),
    ("", "i128", 16, 4),
    ("i64:64", "i33", 8, 8),
    ("i64:64", "i129", 24, 8),
    ("i64:64-i128:128", "i65", 16, 16),
    ("i16:8-i32:8", "{ i8, i16, i32 }", 7, 1),
    ("", "x86_fp80", 16, 16),
    ("f80:32-f64:32:64", "{ x86_fp80, double, half }", 24, 4),
    ("", "{ float, bfloat, fp128 }", 32, 16),
    ("", "<3 x i32>", 16, 16),
    ("", "<9 x i1>", 2, 2),
    ("v128:64:128", "<4 x float>", 16, 8),
    ("p:16:8", "<2 x ptr>", 4, 4),
    ("", "ptr addrspace(7)", 8, 8),
    ("p:32:32-p1:64:64", "{ ptr addrspace(2), ptr addrspace(1) }", 16, 8),
    ("p7:160:256:256:32", "ptr addrspace(7)", 32, 32),
    ("a:32", "[2 x { i8 }]", 8, 4),
    ("a:32", "<{ i8, i16 }>", 3, 1),
    ("a:0:32", "{}", 0, 1),
    ("", "[0 x double]", 0, 8),
];

fn layout(data_layout: &str, types: &str, ty: &str) -> Option<(u64, u64)> {
    let text =
        format!("target datalayout = \"{data_layout}\"\n{types}\ndeclare void @f(ptr sret({ty}))");
    let layout = read(text).layout_of(&ty.parse::<Type>().unwrap())?;
    Some((layout.size(), layout.align().bytes()))
}

#[test]
fn a_layout_follows_the_data_layout_string() {
    for (data_layout, ty, size, align) in LAYOUTS {
        assert_eq!(layout(data_layout, "", ty), Some((size, align)), "{ty} in {data_layout:?}");
    }
    assert_eq!(layout("", "", "{ b8, b32 }"), Some((8, 4)));
}

#[test]
fn a_type_without_a_fixed_size_has_no_layout() {
    let types = "%Opaque = type opaque\n%Ring = type { %Ring }";
    for ty in ["%Opaque", "%Ring", "<vscale x 2 x i8>", "[9223372036854775807 x i32]"] {
        assert_eq!(layout("", types, ty), None, "{ty}");
    }
}
