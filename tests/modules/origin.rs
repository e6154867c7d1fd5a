//! Finding the release that wrote a text, and writing for another by what that meant.

use irattr::module::{Edit, Reader};
use irattr::text::Printer;
use irattr::{Context, Place, Release, Route, SiteKind};

use crate::support::llvm::{Job, try_job};
use crate::support::{read, release};

fn naming(compilers: &[&str], text: &str) -> String {
    let listed = Vec::from_iter((0..compilers.len()).map(|n| format!("!{n}"))).join(", ");
    let nodes = compilers.iter().enumerate().map(|(n, name)| format!("!{n} = !{{!\"{name}\"}}\n"));
    format!("{text}\n!llvm.ident = !{{{listed}}}\n{}", String::from_iter(nodes))
}

#[test]
fn the_writer_is_the_compiler_that_is_named_unless_a_spelling_rules_it_out() {
    const CLANG_14: &str = "Debian clang version 14.0.6";
    const CLANG_22: &str = "clang version 22.1.8 (https://example.org 1234)";
    let cases: [(&[&str], &str, Option<u32>); 16] = [
        (&[CLANG_14], "declare void @f(i8* nocapture) readonly", Some(14)),
        (&["clang version 15.0.7"], "declare void @f(i8*)", Some(15)),
        (&[CLANG_22], "declare void @f(ptr captures(none))", Some(22)),
        (&[CLANG_14, CLANG_22], "", Some(22)),
        (&["rustc version 1.88.0 (6b00bc388 2025-06-23)"], "", Some(20)),
        (&["rustc version 1.95.0-nightly"], "", Some(22)),
        (&["rustc version 1.200.0"], "", None),
        (&["Apple clang version 15.0.0 (clang-1500.3.9.4)"], "", None),
        (&["clang version 22.0.0git"], "", None),
        (&["clang version 99.1.0", "GCC: (GNU) 14"], "", None),
        // The tools of another release have been at these.
        (&[CLANG_14], "declare void @f(ptr)", None),
        (&[CLANG_22], "declare void @f(ptr nocapture)", None),
        (&[CLANG_22], "declare void @f() memory(target_mem: read)", None),
        (&[CLANG_22], "declare void @f(ptr dead_on_return(8))", None),
        (&[CLANG_22], "declare void @llvm.lifetime.end.p0(i64, ptr)", None),
        (&["clang version 22.0.0git"], "declare void @llvm.lifetime.end.p0(ptr)", Some(22)),
    ];
    for (compilers, text, writer) in cases {
        assert_eq!(
            read(naming(compilers, text)).writer(),
            writer.map(release),
            "{compilers:?} {text}"
        );
    }
    let stated = Reader::new().route(release(19)).read(&Context::new(), naming(&[CLANG_14], ""));
    assert_eq!(stated.unwrap()[0].writer(), Some(release(19)));
}

#[test]
fn a_word_is_dropped_where_the_reader_would_take_it_to_say_more() {
    use Place::{Function, Param, Return};
    let cases = [
        (23, 22, Function, "nofree nosync", "nofree"),
        (22, 19, Function, "nofree nosync", "nofree nosync"),
        (19, 23, Function, "nofree", ""),
        (19, 23, Function, "nofree nosync", "nofree nosync"),
        (19, 23, Param(0), "nofree", "nofree"),
        (23, 22, Return, "nonnull dereferenceable(8)", "nonnull"),
        (23, 19, Param(0), "dereferenceable_or_null(8)", ""),
        (
            23,
            22,
            Param(0),
            "noalias nofree dereferenceable(8)",
            "noalias nofree dereferenceable(8)",
        ),
        (22, 21, Function, r#""approx-func-fp-math"="true" "unsafe-fp-math"="true""#, ""),
        (21, 19, Function, r#""unsafe-fp-math"="true""#, r#""unsafe-fp-math"="true""#),
        (22, 19, Function, r#""no-nans-fp-math"="true""#, r#""no-nans-fp-math"="true""#),
        (14, 22, Function, r#""coroutine.presplit"="0""#, "presplitcoroutine"),
        (17, 19, Function, r#""aarch64_pstate_za_shared""#, r#""aarch64_inout_za""#),
        // What the writer meant just as the reader does stays whole.
        (11, 11, Param(0), "nonnull align 8", "nonnull align 8"),
        (11, 10, Function, "memory(none)", "readnone"),
        (
            19,
            18,
            Function,
            "memory(read, inaccessiblemem: none)",
            "memory(read, inaccessiblemem: none)",
        ),
    ];
    for (writer, reader, place, text, expected) in cases {
        let route = Route::new().writer(release(writer)).reader(release(reader));
        let set = Context::new().parse(place, text).unwrap();
        let printed = Printer::new().print_for(route.site(SiteKind::Function), place, set).unwrap();
        assert_eq!(printed.text(), expected, "from {writer} to {reader}");
    }
}

fn edited(text: &str, reader: Release) -> String {
    let edit = Edit::new().for_release(reader).attributes_only(true);
    String::from_utf8(edit.apply(text.as_bytes()).unwrap().to_vec()).unwrap()
}

#[test]
#[ignore = "needs clang 23"]
fn two_reads_of_the_matrix_register_stay_two_in_23() {
    let state = r#""aarch64_inout_za" "aarch64_pstate_sm_enabled""#;
    let read = "call <vscale x 4 x i32> @llvm.aarch64.sme.read.horiz.nxv4i32(<vscale x 4 x i32> %z, <vscale x 4 x i1> %p, i32 0, i32 0)";
    let text = format!(
        r#"target triple = "aarch64-unknown-linux-gnu"
        declare void @clear() nounwind willreturn memory(inaccessiblemem: write) {state}
        define <vscale x 4 x i32> @f(<vscale x 4 x i32> %z, <vscale x 4 x i1> %p) {state} "target-features"="+sme" {{
          %before = {read}
          call void @clear()
          %after = {read}
          %change = sub <vscale x 4 x i32> %before, %after
          ret <vscale x 4 x i32> %change
        }}"#
    );
    let is_folded = |text: &str| {
        let optimised = try_job(Job::Optimise, Release::LLVM_23, text).unwrap();
        String::from_utf8(optimised).unwrap().contains("zeroinitializer")
    };
    assert!(is_folded(&text) && !is_folded(&edited(&text, Release::LLVM_23)));
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_load_is_not_moved_past_a_free_in_22() {
    let text = "declare void @release(ptr)
        define i32 @f(ptr align 4 dereferenceable(4) %p, i1 %kept) {
        start:
          call void @release(ptr %p)
          br i1 %kept, label %read, label %end
        read:
          %value = load i32, ptr %p
          br label %end
        end:
          %result = phi i32 [%value, %read], [0, %start]
          ret i32 %result
        }";
    let always_loads = |text: &str| {
        let optimised = try_job(Job::Optimise, Release::LLVM_22, text).unwrap();
        !String::from_utf8(optimised).unwrap().contains("br i1")
    };
    assert!(always_loads(text) && !always_loads(&edited(text, Release::LLVM_22)));
}
