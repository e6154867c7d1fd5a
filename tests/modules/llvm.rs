//! Against the real tools.

use irattr::module::{Edit, Reader};
use irattr::{Attr, AttrList, AttrSet, Context, Kind};

use crate::inputs;
use crate::model::LAYOUTS;
use crate::random_edits::check_random_edits;
use crate::support::{file, read, release, rows, run, sites, try_run};

const CLANG_23: &str = "clang-23 --no-default-config --target=x86_64-unknown-linux-gnu";

#[track_caller]
fn verify(major: u32, text: &[u8]) {
    run(&format!("opt-{major} -passes=verify -disable-output"), text);
}

/// Returns how many attributes went.
fn check_stripping(text: &[u8]) -> usize {
    const STRIPPED: [Kind; 3] = [Kind::OPT_NONE, Kind::NO_INLINE, Kind::NON_NULL];
    let edit = STRIPPED.iter().fold(Edit::new().calls(true), |edit, kind| edit.remove(None, *kind));
    let stripped = edit.apply(text).unwrap().to_vec();
    verify(22, &stripped);

    let (ctx, old, new) = (Context::new(), read(text), read(stripped));
    let is_stripped = |attr: &Attr| attr.kind().is_some_and(|kind| STRIPPED.contains(&kind));
    let expected = sites(&old).map(|site| {
        let kept = |set: &AttrSet| ctx.intern(set.to_builder().retain(|it| !is_stripped(it)));
        AttrList::from_sets(&ctx, site.attrs().iter().map(|(place, set)| (place, kept(set))))
    });
    assert!(sites(&new).map(|site| site.attrs().clone()).eq(expected));
    old.lists().flat_map(AttrList::iter).flat_map(|(_, set)| set.iter()).filter(is_stripped).count()
}

#[test]
#[ignore = "needs clang 22 and LLVM 22"]
fn compiler_output_verifies_without_optnone_noinline_and_nonnull() {
    for source in ["samples/inventory.c", "-std=c++17 samples/words.cpp"] {
        for level in ["-O0", "-O2"] {
            let text = run(&format!("clang-22 {level} -S -emit-llvm {source} -o -"), "");
            assert!(check_stripping(&text) > 0, "{level} {source}");
        }
    }
}

#[test]
#[ignore = "needs LLVM 22, and a Rust that is no newer"]
fn rusts_std_reads_alike_in_both_forms_and_verifies_when_stripped() {
    let scratch = tempfile::tempdir().unwrap();
    let bitcode = inputs::rust_library("std", scratch.path());
    let [text, bitcode] = [inputs::as_text(&bitcode), bitcode].map(|it| std::fs::read(it).unwrap());
    // The text has been through LLVM, which puts its own attributes on intrinsics.
    let own_rows = |bytes| {
        let rows = rows(&read(bytes));
        Vec::from_iter(rows.lines().filter(|row| !row.starts_with("@llvm.")).map(str::to_owned))
    };
    assert!(own_rows(&bitcode) == own_rows(&text));
    assert!(check_stripping(&text) > 1000);
}

#[test]
#[ignore = "needs clang 22 and LLVM 22"]
fn llvm_accepts_what_random_edits_make() {
    check_random_edits(&file("samples/inventory.ll"), 20, |text| verify(22, text));
    let text = run("clang-22 -O2 -g -S -emit-llvm samples/inventory.c -o -", "");
    check_random_edits(&text, 20, |text| verify(22, text));
}

/// Returns whether the release refuses the text as it is.
fn check_respelling(text: &[u8], major: u32) -> bool {
    let edited = Edit::new().for_release(release(major)).apply(text).unwrap();
    verify(major, &edited.to_vec());
    try_run(&format!("llvm-as-{major} -o -"), text).is_err()
}

#[test]
#[ignore = "needs clang 22 and LLVM 19"]
fn unoptimised_c_from_22_verifies_in_19() {
    assert!(check_respelling(&run("clang-22 -O0 -S -emit-llvm samples/inventory.c -o -", ""), 19));
}

#[test]
#[ignore = "needs clang 23 and LLVM 22"]
fn unoptimised_c_from_23_verifies_in_22() {
    let source = "struct Big { long a[9]; }; struct Big copy(struct Big *p) { return *p; }
        [[clang::no_outline]] double half(double x) { return x / 2; }";
    let flags = "-std=c23 -fdenormal-fp-math=preserve-sign -O0 -S -emit-llvm -x c - -o -";
    assert!(check_respelling(&run(&format!("{CLANG_23} {flags}"), source), 22));
}

#[test]
#[ignore = "needs clang 14, and LLVM 14 and 22"]
fn typed_pointers_go_to_22_and_back() {
    let text = run("clang-14 -O2 -S -emit-llvm samples/inventory.c -o -", "");
    let to =
        |major, text: &[u8]| Edit::new().for_release(release(major)).apply(text).unwrap().to_vec();
    verify(22, &to(22, &text));
    let from_22 = Edit::new().reader(Reader::new().route(release(22))).for_release(release(14));
    let back = from_22.apply(&to(22, &text)).unwrap().to_vec();
    verify(14, &back);
    assert!(rows(&read(back)) == rows(&read(text)));
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_gives_types_the_same_layout() {
    for (data_layout, ty, size, align) in LAYOUTS {
        let text = format!(
            r#"target datalayout = "{data_layout}"
            define i64 @size() {{
              %end = getelementptr {ty}, ptr null, i32 1
              %size = ptrtoint ptr %end to i64
              ret i64 %size
            }}
            define {ty} @load(ptr %p) {{
              %value = load volatile {ty}, ptr %p
              ret {ty} %value
            }}"#
        );
        let folded = String::from_utf8(run("opt-22 -passes=instsimplify -S", text)).unwrap();
        for answer in [format!("ret i64 {size}\n"), format!("ptr %p, align {align}\n")] {
            assert!(folded.contains(&answer), "{answer:?} is not in {folded}");
        }
    }
}
