//! `Edit`, byte for byte.

use irattr::module::{Edit, Reader};
use irattr::{ErrorKind, Kind, OnUnknown, Place, Release, Route};

use crate::support::{assert_fails, attrs, data, file, release};

const ARG: Place = Place::Param(0);

#[track_caller]
fn check(edit: &Edit<'_>, before: &str, after: &str) {
    let edited = edit.apply(before.as_bytes()).unwrap();
    assert_eq!(String::from_utf8(edited.to_vec()).unwrap(), after);
    assert_eq!(edited.is_changed(), before != after);
}

fn only(name: &'static str) -> Edit<'static> {
    Edit::new().functions(name, move |function| *function.symbol() == *name.as_bytes())
}

fn without(kinds: &[Kind]) -> Edit<'static> {
    kinds.iter().fold(Edit::new().calls(true), |edit, kind| edit.remove(None, *kind))
}

#[test]
fn an_edit_that_changes_nothing_gives_the_same_file() {
    let edits = [Edit::new(), without(&[Kind::NAKED])];
    for text in
        [data("opaque.ll"), data("typed.ll"), data("syntax-23.ll"), file("samples/inventory.ll")]
    {
        for edit in &edits {
            let edited = edit.apply(&text).unwrap();
            assert!(!edited.is_changed() && edited.to_vec() == text);
        }
    }
    let odd = "declare void @f(ptr align(8) nonnull nonnull) #0\nattributes #0={cold}\nattributes #9={hot}";
    check(&Edit::new().add(ARG, &attrs("align 8")).add(Place::Function, &attrs("cold")), odd, odd);
}

#[test]
fn only_attributes_change_and_not_what_looks_like_them() {
    check(
        &without(&[Kind::NON_NULL, Kind::NO_INLINE]).remove(None, "key"),
        r#"; Function Attrs: noinline nonnull
@nonnull = constant [8 x i8] c"noinline" "key"
define nonnull ptr @noinline(ptr nonnull %nonnull) "key"="noinline" "b"="key" {
nonnull:
  %x = call noundef nonnull ptr @noinline(ptr nonnull @nonnull) noinline, !nonnull !{} ; nonnull
}"#,
        r#"; Function Attrs: noinline nonnull
@nonnull = constant [8 x i8] c"noinline" "key"
define ptr @noinline(ptr %nonnull) "b"="key" {
nonnull:
  %x = call noundef ptr @noinline(ptr @nonnull), !nonnull !{} ; nonnull
}"#,
    );
}

#[test]
fn spacing_stays_and_tokens_never_run_together() {
    let edit = without(&[Kind::NON_NULL, Kind::ALIGN, Kind::COLD]);
    let calls = [
        ("ptr  nonnull\talign 8   %p", "ptr   %p"),
        ("ptr align(8)null", "ptr null"),
        ("ptr nonnull%p", "ptr %p"),
        ("i8*nonnull align 8 noundef %p", "i8* noundef %p"),
        ("ptr nonnull /* why */ align 8 %p", "ptr /* why */ %p"),
        ("ptr\r\n\t nonnull align 8 %p", "ptr\r\n\t %p"),
        ("ptr ; one\r\n  nonnull \r\n  %p", "ptr ; one\r\n  %p"),
    ];
    for (before, after) in calls {
        let [before, after] =
            [before, after].map(|it| format!("define void @f() {{ call void %f({it}) }}"));
        check(&edit, &before, &after);
    }
    check(&edit, "declare void @f()cold\"k\"\r\n", "declare void @f()\"k\"\r\n");
    check(&edit, "declare void @f() hot cold", "declare void @f() hot");
    let edit = Edit::new().calls(true).add(ARG, &attrs("noundef"));
    let body =
        |args: [&str; 2]| format!("define void @f({}) {{ call void @f({}) }}", args[0], args[1]);
    check(&edit, &body(["i1%x", "i1true"]), &body(["i1 noundef%x", "i1 noundef true"]));
}

#[test]
fn additions_go_where_llvm_would_print_them() {
    check(
        &Edit::new()
            .calls(true)
            .add(Place::Return, &attrs("noundef"))
            .add(ARG, &attrs(r#"noalias nonnull align 16 "k"="v""#))
            .add(Place::Function, &attrs("nounwind alignstack(8)")),
        r#"declare !x !{} ptr @d(ptr) unnamed_addr addrspace(1) section "s" align 4
define internal fastcc ptr @f(ptr noundef align 8 %p) cold #0 {
  invoke ptr @f(ptr null) [ "b"() ] to label %a unwind label %b
}
attributes #0 = { hot "a" }"#,
        r#"declare !x !{} noundef ptr @d(ptr noalias nonnull align 16 "k"="v") unnamed_addr addrspace(1) nounwind alignstack(8) section "s" align 4
define internal fastcc noundef ptr @f(ptr noalias noundef nonnull align 16 "k"="v" %p) cold #0 {
  invoke noundef ptr @f(ptr noalias nonnull align 16 "k"="v" null) nounwind alignstack(8) [ "b"() ] to label %a unwind label %b
}
attributes #0 = { hot nounwind alignstack=8 "a" }"#,
    );
}

#[test]
fn steps_apply_in_order_and_at_their_place() {
    let text = "declare noundef ptr @f(ptr noundef align 4, ptr noundef align 8)";
    let is_align_8 = |attr: &irattr::Attr| attr.to_string() == "align 8";
    check(
        &Edit::new().remove(Some(ARG), Kind::NO_UNDEF).remove_if(None, is_align_8),
        text,
        "declare noundef ptr @f(ptr align 4, ptr noundef)",
    );
    check(
        &Edit::new()
            .add(Place::Return, &attrs("nonnull"))
            .remove(None, Kind::NON_NULL)
            .add(ARG, &attrs("nonnull")),
        text,
        "declare noundef ptr @f(ptr noundef nonnull align 4, ptr noundef align 8)",
    );
}

#[test]
fn retired_words_are_what_they_mean_today() {
    check(
        &without(&[Kind::MEMORY, Kind::CAPTURES]),
        "declare void @f(i8* nocapture readonly) argmemonly nounwind readonly",
        "declare void @f(i8* readonly) nounwind",
    );
}

#[test]
fn the_alignment_of_code_is_no_attribute() {
    let text = "declare void @f() align 8\ndeclare void @g() #0\nattributes #0 = { align=4 cold }";
    let after = "declare void @f() align 8\ndeclare void @g() #0\nattributes #0 = { align=4 }";
    check(&without(&[Kind::ALIGN, Kind::COLD]), text, after);
    check(&Edit::new().for_release(Release::LLVM_22), text, text);
}

const CALLS: &str = "@g = alias void (ptr), ptr @f
declare void @f(ptr F)
define void @h(ptr H %p) {
  call void @f(ptr C null)
  call void @g(ptr C null)
  call void @h(ptr D null)
  call void %p(ptr D null)
}";

#[test]
fn calls_are_those_of_the_picked_functions() {
    let with = |kept: &str| {
        let site = |text: String, mark| {
            text.replace(&format!(" {mark}"), if kept.contains(mark) { " \"k\"" } else { "" })
        };
        ['F', 'H', 'C', 'D'].into_iter().fold(CALLS.to_owned(), site)
    };
    let edits = [
        (Edit::new(), "CD"),
        (Edit::new().calls(true), ""),
        (only("f"), "HCD"),
        (only("f").calls(true), "HD"),
        (only("f").functions("h", |function| function.name() == "@h"), "CD"),
    ];
    for (edit, kept) in edits {
        check(&edit.remove(None, "k"), &with("FHCD"), &with(kept));
    }
}

#[test]
fn a_shared_group_is_split() {
    check(
        &only("f").remove(None, Kind::COLD),
        "declare void @f() #0\r\ndefine void @g() { call void @f() #0 #1 }\r\n\
         attributes #0 = {  cold\tnounwind }\r\nattributes #3 = { hot } ; unused\r\n!0 = !{}",
        "declare void @f() #2\r\ndefine void @g() { call void @f() #0 #1 }\r\n\
         attributes #0 = {  cold\tnounwind }\r\nattributes #3 = { hot } ; unused\r\n\
         attributes #2 = {\tnounwind }\r\n!0 = !{}",
    );
    check(
        &Edit::new().add(Place::Function, &attrs("cold")),
        "@v = global i8 0 #0\ndeclare void @f() #0\ndeclare void @g() #0\nattributes #0 = { \"k\" }",
        "@v = global i8 0 #0\ndeclare void @f() #1\ndeclare void @g() #1\nattributes #0 = { \"k\" }\n\
         attributes #1 = { cold \"k\" }",
    );
}

#[test]
fn a_group_left_empty_goes() {
    let text = "declare void @f() #0 #1\ndeclare void @g() #0\n\n\
        attributes #0 = { hot }\nattributes #0 = { cold }\nattributes #1 = { cold nounwind }\n";
    check(
        &without(&[Kind::COLD]),
        text,
        "declare void @f() #1\ndeclare void @g()\n\nattributes #1 = { nounwind }\n",
    );
    check(&only("g").remove(None, Kind::COLD), text, &text.replace("@g() #0", "@g()"));
}

#[test]
fn the_encoding_stays() {
    let [before, after] = [
        "\u{FEFF}; café 🦀\ndeclare void @f() cold hot",
        "\u{FEFF}; café 🦀\ndeclare void @f() hot",
    ];
    let edit = without(&[Kind::COLD]);
    check(&edit, before, after);
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let [before, after] =
            [before, after].map(|it| Vec::from_iter(it.encode_utf16().flat_map(unit)));
        assert_eq!(edit.apply(&before).unwrap().to_vec(), after);
        assert_fails(edit.apply(&before[..before.len() - 1]), ErrorKind::Syntax, "UTF-16");
    }
    let latin = b"; caf\xE9\ndeclare void @f() cold";
    assert_eq!(edit.apply(latin).unwrap().to_vec(), latin[..latin.len() - 5]);
}

#[test]
fn what_cannot_be_done_is_refused_with_the_reason() {
    let text = b"%T = type { i8 }\n%Opaque = type opaque\n\
        define void @f(ptr %p) noinline optnone { call void @s(i8 0) speculatable }\n\
        declare void @s(i8) speculatable\ndeclare void @none()";
    let refusals = [
        (only("f").functions("nobody*", |_| false), "no function matches `nobody*`"),
        (only("f").add(Place::Param(1), &attrs("noundef")), "3:13: @f: there is no parameter 1"),
        (only("none").remove(Some(ARG), Kind::NON_NULL), "@none: there is no parameter 0"),
        (Edit::new().add(ARG, &attrs("noundef")), "@none: there is no parameter 0"),
        (
            Edit::new().remove(Some(Place::Param(1)), Kind::NON_NULL),
            "no function has a parameter 1",
        ),
        (without(&[Kind::NO_INLINE]), "@f: the edit would make a fault: function: `optnone`"),
        (only("s").add(ARG, &attrs("nonnull")), "parameter 0: `nonnull` needs a pointer"),
        (only("f").add(Place::Function, &attrs("align 8")), "`align` applies only to"),
        (only("f").add(ARG, &attrs("byval(%Opaque)")), "the edit would make a fault"),
        (only("f").add(ARG, &attrs("sret([1 x %U])")), "`%U`, which the module does not define"),
        (only("f").add(ARG, &attrs("byval")), "`byval` needs a type"),
    ];
    for (edit, reason) in refusals {
        assert_fails(edit.apply(text), ErrorKind::InvalidValue, reason);
    }
    for allowed in [
        only("f").add(ARG, &attrs("byval(%T)")),
        only("s").remove(None, Kind::SPECULATABLE),
        Edit::new().remove(Some(ARG), Kind::NON_NULL),
    ] {
        allowed.apply(text).unwrap();
    }
    assert_fails(Edit::new().apply(&data("opaque-22.bc")), ErrorKind::Unsupported, "`llvm-dis`");
    let metadata = b"define void @f(i8) { call void %g(metadata !{}) }";
    let edit = Edit::new().calls(true).add(ARG, &attrs(r#""k""#));
    assert_fails(edit.apply(metadata), ErrorKind::InvalidValue, "cannot have attributes");
}

#[test]
fn a_variadic_argument_is_a_parameter_of_its_call() {
    let text = "define void @f(...) { call void (...) @f(i8 signext 0) }";
    for edit in [Edit::new, || only("f")] {
        let edit = || edit().remove(Some(ARG), Kind::SIGN_EXT);
        check(&edit().calls(true), text, &text.replace(" signext", ""));
        assert_fails(edit().apply(text.as_bytes()), ErrorKind::InvalidValue, "parameter 0");
    }
}

#[test]
fn a_fault_that_the_text_had_must_be_repaired_too() {
    let text = "declare void @g() cold\ndeclare void @f(i8 nonnull) cold";
    let error = without(&[Kind::COLD]).apply(text.as_bytes()).unwrap_err();
    let message = "2:14: @f: the module has a fault, which this edit must also repair: \
        parameter 0: `nonnull` needs a pointer";
    assert_eq!(error.to_string(), message);
    check(&without(&[Kind::COLD, Kind::NON_NULL]), text, "declare void @g()\ndeclare void @f(i8)");
}

#[test]
fn what_only_llvm_would_find_in_a_signature_is_refused() {
    let text = "declare i8 @llvm.ctpop.i8(i8)  declare void @f(ptr)
        define void @g(i8 %x) { call i8 @llvm.ctpop.i8(i8 %x)  ret void }";
    for (name, place, added, message) in [
        ("llvm.ctpop.i8", ARG, "immarg", "`immarg`"),
        ("f", ARG, "byval([4294967296 x i8])", "at most 4294967295 bytes"),
        ("f", Place::Function, r#""vector-function-abi-variant"="x""#, "can only be removed"),
    ] {
        let edit = only(name).calls(true).add(place, &attrs(added));
        assert_fails(edit.apply(text.as_bytes()), ErrorKind::InvalidValue, message);
    }
    assert!(only("f").add(ARG, &attrs("byval([4294967295 x i8])")).apply(text.as_bytes()).is_ok());
}

#[test]
fn an_allocator_goes_on_agreeing_with_its_zeroing_variant() {
    let text = r#"
        declare ptr @plain(i64) allockind("alloc") "alloc-family"="a" "alloc-variant-zeroed"="zeros"
        declare ptr @zeros(i64) allockind("alloc,zeroed") "alloc-family"="a"
        declare ptr @narrow(i32) allockind("alloc,zeroed") "alloc-family"="a""#;
    for edit in [
        only("zeros").remove(None, "alloc-family"),
        Edit::new().remove(None, Kind::ALLOC_KIND),
        only("plain").add(Place::Function, &attrs(r#""alloc-variant-zeroed"="narrow""#)),
    ] {
        assert_fails(edit.apply(text.as_bytes()), ErrorKind::InvalidValue, "must have the same");
    }
    let everywhere = Edit::new().remove(None, "alloc-family");
    check(&everywhere, text, &text.replace(r#" "alloc-family"="a""#, ""));
}

#[test]
fn what_only_later_releases_refuse_is_no_fault_in_an_old_module() {
    let text = "declare align 8 void @f(i8*) cold";
    check(&without(&[Kind::COLD]), text, "declare align 8 void @f(i8*)");
    let for_22 = Edit::new().for_release(Release::LLVM_22).apply(text.as_bytes());
    assert_fails(for_22, ErrorKind::InvalidValue, "`align` needs a pointer");
}

#[test]
fn unknown_attributes_stay_unless_they_are_removed() {
    let text = "declare void @f(ptr later(1) nonnull) #0\nattributes #0 = { cold soon }";
    let after = "declare void @f(ptr later(1)) #0\nattributes #0 = { soon }";
    let (keep, skip) = (
        Reader::new().route(Route::new().on_unknown(OnUnknown::Keep)),
        Reader::new().route(Route::new().on_unknown(OnUnknown::Skip)),
    );
    for reader in [&keep, &skip] {
        check(&without(&[Kind::COLD, Kind::NON_NULL]).reader(reader.clone()), text, after);
    }
    let known = "declare void @f(ptr nonnull) #0\nattributes #0 = { cold }";
    check(
        &Edit::new()
            .reader(keep.clone())
            .remove_if(None, |it| it.kind().is_none() && it.key().is_none()),
        text,
        known,
    );

    let for_22 = |reader| Edit::new().reader(reader).for_release(Release::LLVM_22);
    assert_fails(for_22(keep).apply(text.as_bytes()), ErrorKind::UnknownAttribute, "`soon`");
    check(&for_22(skip.clone()), text, known);
    assert_eq!(for_22(skip).apply(text.as_bytes()).unwrap().skipped().len(), 2);
}

#[test]
fn a_release_gets_its_own_spellings_everywhere() {
    let new = r#"define void @f(i8* captures(none) "é" %p) #0 {
  call void @f(i8* captures(none) null) #1
}
attributes #0 = { nounwind memory(argmem: read) }
attributes #1 = { optdebug }
attributes #2 = { memory(none) optdebug }
"#;
    let old = r#"define void @f(i8* nocapture "é" %p) #0 {
  call void @f(i8* nocapture null)
}
attributes #0 = { nounwind argmemonly readonly }
attributes #2 = { readnone }
"#;
    let to = |major| Edit::new().for_release(release(major)).attributes_only(true);
    check(&to(14), new, old);
    check(&to(14), old, old);
    let back = new
        .replace(" #1\n", "\n")
        .replace("attributes #1 = { optdebug }\n", "")
        .replace(" optdebug", "");
    check(&to(22), old, &back);
}

#[test]
fn strings_and_kinds_trade_places_between_22_and_23() {
    let of_23 = "declare void @f() #0\nattributes #0 = { denormal_fpenv(dynamic) \"z\" }";
    let of_22 =
        "declare void @f() #0\nattributes #0 = { \"denormal-fp-math\"=\"dynamic,dynamic\" \"z\" }";
    check(&Edit::new().for_release(Release::LLVM_22), of_23, of_22);
    check(&Edit::new().for_release(Release::LLVM_23), of_22, of_23);
}

#[test]
fn the_writer_the_target_and_the_site_decide_a_respelling() {
    let text = "target triple = \"aarch64\" declare void @f() memory(inaccessiblemem: read)";
    let to_23 = || Edit::new().for_release(Release::LLVM_23);
    check(&to_23().reader(Reader::new().route(Release::LLVM_23)), text, text);
    check(&to_23(), text, &text.replace("read)", "read, target_mem: read)"));

    let asm = r#"define void @f() { call void asm "", "*m"(i8* elementtype(i8) null) }"#;
    check(
        &Edit::new().for_release(release(13)).attributes_only(true),
        asm,
        &asm.replace(" elementtype(i8)", ""),
    );
}

#[test]
fn a_type_in_an_attribute_goes_on_matching_its_parameter() {
    let typed = "declare void @f({ i32* }* byval({ i32* }), i16* sret(i16))";
    check(&Edit::new().for_release(release(14)), typed, typed);
    check(
        &Edit::new().for_release(release(8)),
        typed,
        "declare void @f({ i32* }* byval, i16* sret)",
    );
    check(
        &Edit::new().for_release(release(14)),
        "declare void @f(i16* sret)",
        "declare void @f(i16* sret(i16))",
    );
}

#[test]
fn losses_are_summed_up_and_what_must_not_be_lost_is_refused() {
    let text = b"declare void @f(i8 range(i8 0, 2)) #0\ndeclare void @gh() #0\nattributes #0 = { optdebug }";
    let edited = Edit::new().for_release(release(16)).apply(text).unwrap();
    let losses = edited.losses().iter().map(|(loss, sites)| format!("{sites} {loss}"));
    let expected =
        ["2 function: `optdebug` is dropped", "1 parameter 0: `range(i8 0, 2)` is dropped"];
    assert_eq!(Vec::from_iter(losses), expected);

    let result = Edit::new().for_release(release(10)).apply(b"\ndeclare void @f(i8* byref(i8))");
    assert_fails(
        result,
        ErrorKind::Unsupported,
        "2:14: @f: parameter 0: LLVM 10 lacks `byref(i8)`",
    );
    assert_fails(
        Edit::new().for_release(release(4)).apply(b"@g = global i8 0"),
        ErrorKind::Unsupported,
        "LLVM 4",
    );
}

#[test]
fn every_parameter_and_every_string_of_a_long_site_is_edited() {
    const MANY: usize = 300;
    let params = |attr| Vec::from_iter((0..MANY).map(|_| format!("ptr{attr}"))).join(", ");
    let keys = String::from_iter((0..MANY).map(|n| format!(" \"{n}\"")));
    check(
        &without(&[Kind::NON_NULL]).remove_if(None, |attr| attr.key().is_some()),
        &format!("declare void @f({}) #0\nattributes #0 = {{{keys} cold }}", params(" nonnull")),
        &format!("declare void @f({}) #0\nattributes #0 = {{ cold }}", params("")),
    );
}

#[test]
fn of_two_changed_versions_of_a_group_the_first_keeps_its_number() {
    check(
        &without(&[Kind::COLD]).add(Place::Function, &attrs("naked")),
        "declare void @f() #0\ndeclare void @g() naked #0\nattributes #0 = { cold nounwind }\n",
        "declare void @f() #0\ndeclare void @g() naked #1\n\
         attributes #0 = { naked nounwind }\nattributes #1 = { nounwind }\n",
    );
}

#[test]
fn what_is_added_before_a_stray_colon_does_not_become_a_label() {
    check(
        &Edit::new().calls(true).add(Place::Function, &attrs(r#""k"="v""#)),
        r#"define void @f() "k"="v" { call void @f(): ret void }"#,
        r#"define void @f() "k"="v" { call void @f() "k"="v" : ret void }"#,
    );
}
