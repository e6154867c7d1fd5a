//! `irattr diff` on real builds.

use serde_json::json;

use crate::bitstream::Writer;
use crate::run::{Outcome, Scratch, archive, path, tool};

fn diff(options: &[&str], before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) -> Outcome {
    let scratch = Scratch::with(&[("A", before.as_ref()), ("B", after.as_ref())]);
    scratch.irattr(&[&["diff", "A", "B"], options].concat())
}

/// What stands above the totals.
#[track_caller]
fn changes(outcome: Outcome) -> String {
    assert_eq!((outcome.status, &*outcome.stderr), (i32::from(!outcome.stdout.is_empty()), ""));
    outcome.stdout.split("\n\n").next().unwrap().trim_end().to_owned()
}

#[test]
fn filters_pick_functions_and_attributes() {
    let before = r#"declare void @f(ptr align 4) cold "tier"="1"  declare void @g() cold  declare void @old() hot"#;
    let after = r#"declare void @f(ptr align 8 nonnull) "tier"="2"  declare void @g()"#;
    let check =
        |options: &[&str], wanted: &str| assert_eq!(changes(diff(options, before, after)), wanted);
    check(&["-f", "g"], "@g\n  - fn    cold");
    check(&["-a", "align"], "@f\n  ~ arg0  align 4 -> align 8");
    check(&["-a", "align 8", "-a", "hot"], "@f\n  ~ arg0  align 4 -> align 8\nonly in A: @old");
    check(&["-a", "align 16"], "");
    check(
        &["-f", "?", "--ignore", "cold", "--ignore", "tier", "--ignore", "align"],
        "@f\n  + arg0  nonnull",
    );
    assert!(diff(&["-f", "h"], before, after).stderr.contains("matches nothing"));
    assert!(diff(&["--ignore", "clod"], before, after).stderr.contains("`clod` is neither"));
}

#[test]
fn calls_are_compared_by_callee() {
    let module = |body: &str| {
        format!(
            "declare void @g(ptr) declare void @h() define void @f(ptr %p) {{\n{body}\nret void }}"
        )
    };
    let before =
        module("call void @g(ptr nonnull %p)\ncall void @g(ptr noundef %p)\ncall void %p() cold");
    let moved =
        module("call void %p() cold\ncall void @g(ptr noundef %p)\ncall void @g(ptr nonnull %p)");
    diff(&["--calls"], &before, moved).assert_fine("");

    let after = module("call void @h()\ncall void @g(ptr noundef %p)\ncall void @g(ptr %p)");
    diff(&[], &before, &after).assert_fine("");
    diff(&["--calls"], &before, &after).assert_found(
        "\
@f
  call:0 -> call:2 of @g
    - arg0  nonnull
  only in A: call:2 of a pointer
  only in B: call:0 of @h

 gained    lost changed  attribute
      0       1       0  nonnull",
    );
    let report = diff(&["--calls", "-a", "nonnull", "--format=json"], &before, &after).json();
    let change =
        json!({"place": "arg0", "attribute": "nonnull", "before": "nonnull", "after": null});
    assert_eq!(
        report["functions"][0]["calls"],
        json!([{"callee": "@g", "before": "call:0", "after": "call:2", "changes": [change]}])
    );
}

#[test]
fn demangled_names_match_without_their_hashes() {
    let module = |hash: char, attrs: [&str; 3]| {
        let [first, second, third] = attrs;
        format!(
            "declare void @_ZN3app3run17h0123456789abcde{hash}E() {first}
             declare void @_ZN3app3run17hffffffffffffff0{hash}E() {second}
             declare void @_RNvCs123456789{hash}_3app4stop()
             declare void @local.llvm.123{hash}()
             declare void @_ZN2ns5parseEi() {third}"
        )
    };
    let before = module('1', ["cold", "hot", ""]);
    diff(&["--demangle"], &before, module('2', ["hot", "cold", ""])).assert_fine("");
    assert_eq!(diff(&[], &before, module('2', ["cold", "hot", ""])).status, 1);

    let after = module('2', ["hot", "", "nounwind"]);
    let check = |options: &[&str], wanted: &str| {
        assert_eq!(changes(diff(options, &before, &after)), wanted)
    };
    check(&["--demangle"], "app::run\n  - fn    cold\nns::parse(int)\n  + fn    nounwind");
    check(&["--demangle", "-f", "ns::parse"], "ns::parse(int)\n  + fn    nounwind");
    check(&["--demangle", "-f", "app::*"], "app::run\n  - fn    cold");
}

#[test]
fn two_builds_of_a_crate_compare_equal() {
    let source = "pub fn sorted(a: &[u8], b: &[u64]) -> (Vec<u8>, Vec<u64>, String) {
        (a.iter().rev().copied().collect(), b.iter().rev().copied().collect(), format!(\"{a:?}\")) }";
    let [a, b] = ["-Cmetadata=a", "-Cmetadata=b"].map(|metadata| {
        let args = ["--crate-type=lib", "--emit=llvm-ir=-", metadata, "-"];
        tool("rustc", &args, source).stdout
    });
    // The toolchain's LLVM may be newer than ours.
    assert_eq!(diff(&["--keep-unknown"], &a, &b).status, 1);
    diff(&["--keep-unknown", "--demangle", "--calls"], &a, &b).assert_fine("");
}

#[test]
fn static_functions_are_matched_by_member_in_any_order() {
    let [cold, plain] =
        ["a.o", "b.o"].map(|name| std::fs::read(path("tests/cli/data").join(name)).unwrap());
    let check = |before: &[(&str, &[u8])], after: &[(&str, &[u8])], wanted: &str| {
        let options = ["-f", "helper", "-a", "cold", "-a", "noinline"];
        assert_eq!(changes(diff(&options, archive(before), archive(after))), wanted);
    };
    let before = [("x.o", &cold[..]), ("y.o", &plain)];
    check(&before, &[("y.o", &plain), ("x.o", &cold)], "");
    check(&before, &[("y.o", &cold), ("x.o", &cold)], "@helper in y.o\n  + fn    cold");
    check(
        &before,
        &[("y.o", &cold), ("x.o", &plain)],
        "@helper in x.o\n  - fn    cold\n@helper in y.o\n  + fn    cold",
    );
    check(&before, &[("y.o", &plain)], "only in A: @helper in x.o");
    // rustc's members have a hash in their names, and `ar q` keeps two of one name.
    check(&before, &[("y-2.o", &plain), ("x-2.o", &cold)], "");
    check(&[("x.o", &cold), ("x.o", &plain)], &[("x.o", &plain), ("x.o", &cold)], "");
    check(
        &[("x.o", &cold), ("x.o", &plain)],
        &[("x.o", &cold), ("x.o", &cold)],
        "@helper\n  + fn    cold",
    );
}

#[test]
fn a_callee_may_be_an_alias_or_assembly_and_a_filter_a_quoted_key() {
    let module = |attrs: &str| {
        format!(
            r#"@a = alias void (), ptr @f
            define void @f() {{ call void @a() {attrs} call void asm "", ""() {attrs} ret void }}"#
        )
    };
    let (before, after) = (module(""), module(r#"cold "k"="v" "l""#));
    let found = changes(diff(&["--calls", "-a", r#""k""#], before, after));
    let added = r#"    + fn    "k"="v""#;
    assert_eq!(found, format!("@f\n  call:0 of @a\n{added}\n  call:1 of inline assembly\n{added}"));
}

/// Bitcode that declares `void @f()`, or defines it with a linkage.
fn member_with_f(linkage: Option<u64>, is_cold: bool) -> Vec<u8> {
    Writer::file(|file| {
        file.block(8, |module| {
            module.record(1, &[2]);
            module.block(10, |groups| groups.record(3, &[1, u32::MAX.into(), 0, 36]));
            module.block(9, |lists| lists.record(2, &[1]));
            module.block(17, |types| {
                types.record(2, &[]);
                types.record(21, &[0, 0]);
            });
            let is_declaration = linkage.is_none().into();
            module
                .record(8, &[0, 1, 1, 0, is_declaration, linkage.unwrap_or(0), is_cold.into(), 0]);
            linkage.iter().for_each(|_| module.block(12, |_| {}));
        });
        file.block(23, |names| names.blob(1, "f"));
    })
}

#[test]
fn in_an_archive_the_member_that_knows_best_stands_for_a_name() {
    const LINK_ONCE_ODR: u64 = 19;
    let [declared, cold_declared] = &[false, true].map(|is_cold| member_with_f(None, is_cold));
    let [copy, cold_copy] =
        &[false, true].map(|is_cold| member_with_f(Some(LINK_ONCE_ODR), is_cold));
    let check = |before: [&[u8]; 2], after: [&[u8]; 2], wanted: &str| {
        let [before, after] = [before, after].map(|[x, y]| archive(&[("x.o", x), ("y.o", y)]));
        assert_eq!(changes(diff(&[], before, after)), wanted);
    };
    check([declared, copy], [cold_declared, copy], "");
    check([declared, copy], [declared, cold_copy], "@f\n  + fn    cold");
    check([copy, copy], [copy, cold_copy], "");
    check([copy, copy], [cold_copy, copy], "@f\n  + fn    cold");
}

#[test]
fn a_function_that_loses_its_body_has_no_calls_to_compare() {
    let defined = "define void @f() { call void @f() cold ret void }";
    diff(&["--calls"], defined, "declare void @f()").assert_fine("");
}
