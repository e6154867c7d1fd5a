//! Whole lists to and from the real libraries. LLVM's text of the module is the judge.

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::null_mut;

use fastrand::Rng;
use irattr::c_api::{Bridge, Record};
use irattr::llvm_c::Llvm;
use irattr::text::{Parser, Printer};
use irattr::{Attr, AttrList, Context, Kind, Place, Release, Route, SiteKind, Type};

use crate::support::libllvm::{LibLlvm, Ref, call};
use crate::support::{ARG, arbitrary, assert_error, data, file, list, read, release, run, sites};

fn libraries() -> impl Iterator<Item = LibLlvm> {
    LibLlvm::all_from(14)
}

/// A module in one of LLVM's contexts.
// SAFETY, throughout: neither libraries nor contexts are ever freed.
struct Host {
    library: LibLlvm,
    llvm: Llvm,
    module: Ref,
    values: Vec<Ref>,
}

impl Host {
    /// `ptr` in `module` stands for `i8*` where the release needs that.
    fn new(library: LibLlvm, module: &str) -> Host {
        let pointer = if library.release < release(15) { "i8*" } else { "ptr" };
        Host::of(library, module.replace("ptr", pointer))
    }

    fn of(library: LibLlvm, module: impl AsRef<[u8]>) -> Host {
        let find = |name: &CStr| library.symbol(name.to_str().unwrap());
        let llvm = unsafe { Llvm::loaded(library.context, find) }.unwrap();
        let module = library.parse(module);
        Host { values: library.sites(module), library, llvm, module }
    }

    fn read(&mut self, n: usize) -> AttrList {
        unsafe { self.llvm.read(&Context::new(), self.values[n]) }.unwrap()
    }

    fn write(&mut self, n: usize, list: &AttrList) -> Result<Vec<String>, irattr::Error> {
        let losses = unsafe { self.llvm.write(self.values[n], list) }?;
        Ok(losses.iter().map(ToString::to_string).collect())
    }

    fn text(&self) -> String {
        self.library.print(self.module)
    }

    /// The lists of LLVM's text, as our reader sees them.
    fn lists_in_text(&self) -> Vec<AttrList> {
        sites(&read(self.text())).map(|site| site.attrs().clone()).collect()
    }

    /// Reads every list, takes it away, and writes it again.
    #[track_caller]
    fn assert_round_trip(mut self) {
        let (before, all, release) = (self.text(), 0..self.values.len(), self.library.release);
        let lists = Vec::from_iter(all.clone().map(|n| self.read(n)));
        let in_text = self.lists_in_text();
        assert_eq!(lists.len(), in_text.len());
        lists.iter().zip(&in_text).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{release}"));
        assert!(lists.iter().any(|list| !list.is_empty()));

        all.for_each(|n| _ = self.write(n, &AttrList::new()).unwrap());
        assert!(self.lists_in_text().iter().all(AttrList::is_empty));
        for (n, list) in lists.iter().enumerate() {
            assert_eq!(self.write(n, list).unwrap(), [""; 0], "{list} in {release}");
        }
        let after = self.text();
        let difference = before.lines().zip(after.lines()).find(|(before, after)| before != after);
        assert_eq!((difference, before.len()), (None, after.len()), "{release}");
    }
}

fn parsed(text: &str) -> AttrList {
    Context::new().parse_list(text).unwrap()
}

#[test]
#[ignore = "needs the libraries and clang of LLVM 14, 19, 22 and 23"]
fn what_a_compiler_wrote_comes_back_unchanged() {
    for library in libraries() {
        let major = library.release.major();
        let flags = if major < 23 { "" } else { "--no-default-config --target=x86_64-linux-gnu" };
        let source = "tests/cli/sources/libraries.cpp";
        let module = run(&format!("clang-{major} {flags} -O1 -S -emit-llvm -o - {source}"), "");
        Host::of(library, module).assert_round_trip();
    }
    Host::of(LibLlvm::new(release(14)), data("typed-11.bc")).assert_round_trip();
    Host::of(LibLlvm::new(release(23)), data("syntax-23.ll")).assert_round_trip();
    Host::of(LibLlvm::new(release(22)), file("samples/inventory.ll")).assert_round_trip();
    // For wider sweeps: `IRATTR_MODULES="22:a.bc 14:b.ll"`.
    for module in std::env::var("IRATTR_MODULES").unwrap_or_default().split_whitespace() {
        println!("{module}");
        let (major, path) = module.split_once(':').unwrap();
        Host::of(LibLlvm::new(major.parse().unwrap()), file(path)).assert_round_trip();
    }
}

#[test]
#[ignore = "needs the libraries of LLVM 14, 19, 22 and 23"]
fn random_sets_arrive_and_return_as_they_do_in_text() {
    let (ctx, int) = (Context::new(), "i64".parse::<Type>().unwrap());
    for library in libraries() {
        let (release, mut rng, mut taken) = (library.release, Rng::with_seed(1), 0);
        let mut host = Host::new(library, "declare i8 @f(i8)");
        assert_eq!(host.llvm.release(), release);
        let route =
            Route::new().writer(release).reader(release).triple("").site(SiteKind::Function);
        for place in arbitrary::PLACES.repeat(200) {
            let mut attrs = arbitrary::set(&mut rng, place);
            // LLVM prints keys without escapes, so only plain ones can be read from its text.
            attrs.retain(|attr| {
                attr.key().is_none_or(|key| key.iter().all(u8::is_ascii_alphanumeric))
            });
            let set = ctx.intern(attrs.map_types(|_| int.clone()));
            let written = host.write(0, &AttrList::from_sets(&ctx, [(place, set)]));
            let Ok(printed) = Printer::new().print_for(route, place, &attrs) else {
                assert!(written.is_err(), "{attrs}");
                continue;
            };
            let losses = Vec::from_iter(printed.losses().iter().map(ToString::to_string));
            assert_eq!(written.unwrap(), losses);
            let set = ctx.intern(&Parser::new(place).parse(printed.text()).unwrap());
            let expected = AttrList::from_sets(&ctx, [(place, set)]);
            assert_eq!([&host.read(0), &host.lists_in_text()[0]], [&expected; 2], "{release}");
            taken += 1;
        }
        assert!(taken > 300, "{release} took only {taken} sets");
    }
}

#[test]
#[ignore = "needs the libraries of LLVM 14, 19, 22 and 23"]
fn ranges_survive_where_the_release_has_them_and_are_reported_elsewhere() {
    let list =
        parsed("ret { range(i128 -1, 9) } arg0 { captures(none) initializes((0, 4), (8, 9)) }");
    for library in libraries() {
        // As in a compiler that is built for speed. LLVM's parser refuses such a context.
        let mut host = Host::new(library, "declare i128 @f(ptr)");
        call!(host.library, LLVMContextSetDiscardValueNames(host.library.context, 1));
        let losses = host.write(0, &list).unwrap();
        if host.library.release >= release(19) {
            assert_eq!((host.read(0), losses), (list.clone(), vec![]));
        } else {
            assert_eq!(host.read(0), parsed("arg0 { captures(none) }"));
            assert_eq!(losses[0], "result: `range(i128 -1, 9)` is dropped");
            assert_eq!(losses[1], "parameter 0: `initializes((0, 4), (8, 9))` is dropped");
        }
        assert_eq!(
            call!(host.library, LLVMContextShouldDiscardValueNames(host.library.context) -> i32),
            1
        );
    }
}

#[test]
#[ignore = "needs the libraries of LLVM 14, 19, 22 and 23"]
fn strings_keep_every_byte() {
    let (ctx, mut list) = (Context::new(), AttrList::new());
    list.add(&ctx, Place::Function, Attr::string(b"\"\\41\0\xff", b"\0\n\xff"));
    list.add(&ctx, ARG, Attr::string("", ""));
    for library in libraries() {
        let mut host = Host::new(library, r#"declare void @f(i8 "old") "old"="1" cold"#);
        host.write(0, &list).unwrap();
        assert_eq!(host.read(0), list);
    }
}

const STRUCTS: &str = r#"
    %0 = type { i8 }
    %1 = type { i8 }
    %"type 0x10" = type { i16 }
    %"a \22b" = type { %1 }
    @g = external global %0
    declare void @f(ptr byval(%1), ptr byval(%0), ptr byval(%"type 0x10"), ptr byval(%"a \22b"))
    declare void @h(ptr sret([2 x <{ %1, { ptr, %0 } }>]), ptr byref(<2 x ptr>))
    define void @c() {
      call void @f(ptr byval(%0) null, ptr elementtype(void (%1, ...)) null, ptr null, ptr null)
      ret void
    }"#;

#[test]
#[ignore = "needs the libraries of LLVM 14, 19, 22 and 23"]
fn structs_come_back_with_or_without_a_name() {
    for library in LibLlvm::all_from(15) {
        Host::new(library, STRUCTS).assert_round_trip();
    }
    // A spelling has no pointees, but these must be the very types that the pointers point to.
    let typed =
        "%0 = type { i8 }\ndeclare void @f({ i32*, %0* }* sret({ i32*, %0* }), %0* byval(%0))";
    Host::of(LibLlvm::new(release(14)), typed).assert_round_trip();
}

#[test]
#[ignore = "needs the library of LLVM 22"]
fn a_number_means_what_it_did_in_the_text_of_the_module() {
    let mut host = Host::new(LibLlvm::new(release(22)), STRUCTS);
    let (before, lists) = (host.text(), host.lists_in_text());
    (0..lists.len()).for_each(|n| _ = host.write(n, &AttrList::new()).unwrap());
    lists.iter().enumerate().for_each(|(n, list)| _ = host.write(n, list).unwrap());
    assert_eq!(host.text(), before);

    // That of another module of the context is another struct, so it gets another number.
    let second = host.library.parse("%0 = type { i64 }\ndeclare void @f(ptr byval(%0))");
    host.values.extend(host.library.sites(second));
    let list = host.read(lists.len());
    assert_eq!(list, parsed("arg0 { byval(%2) }"));
    host.write(0, &list).unwrap();
    assert!(host.text().contains("%1 = type { i64 }"), "{}", host.text());
}

#[test]
#[ignore = "needs the libraries of LLVM 14, 19, 22 and 23"]
fn a_write_that_fails_changes_nothing() {
    let ctx = Context::new();
    for library in libraries() {
        let mut host = Host::new(library, "declare void @f(ptr nonnull) cold");
        let before = host.text();
        for (place, text, message) in [
            (
                Place::Param(1),
                "noundef",
                "parameter 1: there is no such parameter: the value has 1",
            ),
            (ARG, "byval(%T)", "parameter 0: LLVM's context has no struct `%T`"),
            (ARG, "byval(%7)", "parameter 0: no attribute of the module has held the struct `%7`"),
            (ARG, "byval(<type 8>)", "parameter 0: cannot make `<type 8>` in LLVM"),
            (ARG, "later(1)", "parameter 0: the library refuses `later(1)`"),
            (ARG, "nounwind", "parameter 0: `nounwind` applies only to functions"),
        ] {
            assert_error(
                host.write(0, &list(&ctx, &[(Place::Function, "hot"), (place, text)])),
                message,
            );
            assert_eq!(host.text(), before);
        }
    }
}

#[test]
#[ignore = "needs the library of LLVM 22"]
fn only_the_functions_and_calls_of_its_context_are_taken() {
    let [mut host, other] =
        [(); 2].map(|()| Host::new(LibLlvm::new(release(22)), "declare void @f(i8)"));
    let param = call!(host.library, LLVMGetParam(host.values[0], 0u32) -> Ref);
    let mut read = |value: Ref| unsafe { host.llvm.read(&Context::new(), value) };
    assert_error(read(param), "expected a function, call, invoke or callbr");
    assert_error(read(null_mut()), "expected a function, call, invoke or callbr");
    assert_error(read(other.values[0]), "another of LLVM's contexts");
}

#[test]
fn a_library_without_the_functions_is_refused() {
    let refused = unsafe { Llvm::loaded(null_mut::<c_void>(), |_| std::ptr::null()) };
    assert_error(refused, "the library lacks `LLVM");
}

#[test]
#[ignore = "needs the library of LLVM 23"]
fn lists_of_another_writer_are_converted_for_the_modules_target() {
    let list = parsed("fn { memory(inaccessiblemem: write) }");
    for (triple, expected) in [
        ("aarch64", "fn { memory(inaccessiblemem: write, target_mem: write) }"),
        ("x86_64", "fn { memory(inaccessiblemem: write) }"),
    ] {
        let module = format!("target triple = \"{triple}\"\ndeclare void @f()");
        let mut host = Host::new(LibLlvm::new(release(23)), &module);
        host.llvm = host.llvm.writer(Release::LLVM_22);
        host.write(0, &list).unwrap();
        assert_eq!(host.read(0), parsed(expected));
    }
}

#[test]
#[ignore = "needs the libraries of LLVM 14, 19, 22 and 23"]
fn the_numbers_of_a_bridge_are_those_of_the_library() {
    for library in libraries() {
        let (mut host, mut rng) = (Host::new(library, "declare i8 @f(i8)"), Rng::with_seed(1));
        let (release, context, function) =
            (host.library.release, host.library.context, host.values[0]);
        let number = |name: &str| call!(host.library, LLVMGetEnumAttributeKindForName(name.as_ptr(), name.len()) -> u32);
        let bridge = Bridge::new(release, number).unwrap();
        for place in arbitrary::PLACES.repeat(100) {
            let Ok(exported) = bridge.export(place, &arbitrary::set(&mut rng, place)) else {
                continue;
            };
            host.write(0, &AttrList::new()).unwrap();
            let mut records = Vec::new();
            for record in exported.records() {
                let Record::Enum { kind, value } = *record else { continue };
                let made =
                    call!(host.library, LLVMCreateEnumAttribute(context, kind, value) -> Ref);
                call!(
                    host.library,
                    LLVMAddAttributeAtIndex(function, place.to_llvm_index().unwrap(), made)
                );
                records.push(record.clone());
            }
            let imported = bridge.import(place, records).unwrap();
            assert_eq!(
                host.read(0).get(place).to_string(),
                imported.attrs().to_string(),
                "{release}"
            );
        }
    }
}

/// LLVM 23, as if a later release had renamed a kind and a location of `memory`.
mod later {
    use super::*;

    const RENAMED: [(&str, &str); 2] = [("cold", "chilly"), ("errnomem", "signalmem")];

    thread_local! {
        static REAL: LibLlvm = LibLlvm::new(Release::LLVM_23);
    }

    extern "C" fn print(value: Ref) -> *mut c_char {
        REAL.with(|real| {
            let text = real.take(call!(real, LLVMPrintValueToString(value) -> *mut c_char));
            let text = RENAMED.iter().fold(text, |text, (old, new)| text.replace(old, new));
            let text = CString::new(text).unwrap();
            call!(real, LLVMCreateMessage(text.as_ptr()) -> *mut c_char)
        })
    }

    extern "C" fn buffer(start: *const u8, length: usize, name: *const c_char) -> Ref {
        let text = str::from_utf8(unsafe { std::slice::from_raw_parts(start, length) }).unwrap();
        let text = RENAMED.iter().fold(text.to_owned(), |text, (old, new)| text.replace(new, old));
        let (start, length) = (text.as_ptr(), text.len());
        REAL.with(|real| call!(real, LLVMCreateMemoryBufferWithMemoryRangeCopy(start, length, name) -> Ref))
    }

    #[test]
    #[ignore = "needs the library of LLVM 23"]
    fn what_only_the_library_knows_is_kept() {
        let module = "declare void @f() cold nounwind memory(errnomem: write)";
        let mut host = Host::new(LibLlvm::new(Release::LLVM_23), module);
        let find = |name: &CStr| match name.to_str().unwrap() {
            "LLVMPrintValueToString" => print as *const c_void,
            "LLVMCreateMemoryBufferWithMemoryRangeCopy" => buffer as *const c_void,
            name => host.library.symbol(name),
        };
        host.llvm = unsafe { Llvm::loaded(host.library.context, find) }.unwrap();

        let (before, list) = (host.text(), host.read(0));
        assert_eq!(list.get(Place::Function).as_str(), "nounwind chilly memory(signalmem: write)");
        assert!(!list.has(Place::Function, Kind::MEMORY));
        host.write(0, &AttrList::new()).unwrap();
        assert_ne!(host.text(), before);
        host.write(0, &list).unwrap();
        assert_eq!(host.text(), before);
    }
}
