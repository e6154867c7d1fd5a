//! `irattr check --abi`

use serde_json::json;

use crate::support::{Outcome, Scratch, irattr, std_rlib, tool};

fn check(options: &[&str], modules: &[&str]) -> Outcome {
    let files = Vec::from_iter(["a.ll", "b.ll", "c.ll"].into_iter().zip(modules));
    let names = Vec::from_iter(files.iter().map(|(name, _)| *name));
    Scratch::with(&files).irattr(&[&["check"], options, &names].concat())
}

/// Each finding as `file site place: message`.
#[track_caller]
fn findings(modules: &[&str]) -> Vec<String> {
    let outcome = check(&["--abi", "--format=json"], modules);
    let report = outcome.json();
    let faults = report["faults"].as_array().unwrap();
    assert_eq!((outcome.status, &*outcome.stderr), (i32::from(!faults.is_empty()), ""));
    let line = |fault: &serde_json::Value| {
        let [file, site, place, message] =
            ["file", "site", "place", "message"].map(|key| fault[key].as_str().unwrap());
        format!("{file} {site} {place}: {message}")
    };
    faults.iter().map(line).collect()
}

/// Compares a declaration and a definition, each given as `result @f(parameters)`.
#[track_caller]
fn pair(declared: &str, defined: &str, wanted: &[&str]) {
    let types =
        "%S = type { double, i32, ptr }  %T = type { [3 x double] }  %Wide = type { <4 x i64> }";
    let modules = [
        format!("{types} declare {declared}"),
        format!("{types} define {defined} {{ unreachable }}"),
    ];
    let found = findings(&[&modules[0], &modules[1]]);
    let short = found.iter().map(|line| {
        line.replace("a.ll self ", "")
            .replace("the declaration", "A")
            .replace("the definition", "B")
    });
    assert_eq!(Vec::from_iter(short), wanted);
}

#[test]
fn an_extension_matters_only_to_the_side_that_relies_on_it() {
    pair(
        "void @f(i8 zeroext)",
        "void @f(i8 signext)",
        &["arg0: A has `zeroext`, but B has `signext`"],
    );
    pair("signext i8 @f()", "zeroext i8 @f()", &["ret: A has `signext`, but B has `zeroext`"]);
    pair(
        "void @f(i8)",
        "void @f(i8 signext)",
        &["arg0: B relies on `signext`, but A does not extend the value"],
    );
    pair(
        "zeroext i1 @f()",
        "i1 @f()",
        &["ret: A relies on `zeroext`, but B does not extend the value"],
    );
    pair("i8 @f(i8 zeroext)", "signext i8 @f(i8)", &[]);
    pair("i8 @f(i8 zeroext)", "signext i8 @f(i8 noext)", &[]);
    pair("zeroext i8 @f(i1 zeroext)", "zeroext i1 @f(i8 zeroext)", &[]);
    pair("void @f(i64)", "void @f(i64 signext)", &[]);
}

#[test]
fn values_in_memory_are_compared_by_layout() {
    pair(
        "void @f(ptr sret([24 x i8]), ptr byval([24 x i8]) align 4)",
        "void @f(ptr sret(%S), ptr byval(%T))",
        &[],
    );
    pair("void @f(ptr)", "void @f(ptr byval(%T))", &["arg0: B has `byval(%T)`, but A does not"]);
    pair(
        "void @f(ptr byref(%T))",
        "void @f(ptr byval(%T))",
        &["arg0: A has `byref(%T)`, but B has `byval(%T)`"],
    );
    pair(
        "void @f(ptr sret(i64), ptr byval([16 x i8]))",
        "void @f(ptr sret(%T), ptr byval(%T))",
        &[
            "arg0: A has `sret(i64)` of 8 bytes, but B has `sret(%T)` of 24 bytes",
            "arg1: A has `byval([16 x i8])` of 16 bytes, but B has `byval(%T)` of 24 bytes",
        ],
    );
    pair(
        "void @f(ptr byval([32 x i8]) align 8)",
        "void @f(ptr byval(%Wide))",
        &[
            "arg0: A has `byval([32 x i8])` aligned to 8 bytes, but B has `byval(%Wide)` aligned to 32",
        ],
    );
    let same_name = [
        "%S = type { i32 } declare void @f(ptr byval(%S))",
        "%S = type { i32, i32 } define void @f(ptr byval(%S)) { ret void }",
    ];
    assert_eq!(findings(&same_name).len(), 1);
}

#[test]
fn a_missing_sret_is_one_finding() {
    let wanted = ["arg0: B has `sret(%T)`, but A does not"];
    pair("i64 @f(i8 zeroext, i32)", "void @f(ptr sret(%T), i8 zeroext, i32)", &wanted);
    pair("i64 @f()", "void @f(ptr sret(%T))", &wanted);
    pair(
        "void @f(ptr, ptr sret(%T))",
        "void @f(ptr, ptr)",
        &["arg1: A has `sret(%T)`, but B does not"],
    );
    // As clang declares a function that only a table of virtual functions names.
    pair("void @f()", "void @f(ptr sret(%T), i8 zeroext)", &[]);
}

#[test]
fn kinds_that_pick_a_register_must_agree() {
    pair(
        "void @f(i32 inreg, ptr)",
        "void @f(i32, ptr nest)",
        &["arg0: A has `inreg`, but B does not", "arg1: B has `nest`, but A does not"],
    );
    pair("void @f([2 x float])", "void @f([2 x float] alignstack(8))", &[]);
    let wanted = ["arg0: A has `alignstack(16)`, but B has `alignstack(8)`"];
    pair("void @f(double alignstack(16))", "void @f(double alignstack(8))", &wanted);
    pair("void @f(ptr nonnull align 4)", "void @f(ptr noalias align 8)", &[]);
}

#[test]
fn a_struct_in_two_registers_shifts_no_parameter() {
    let defined = "void @f(i64, i64, i8 signext, i8 zeroext)";
    pair("void @f({ i64, i64 }, i8 signext, i8 zeroext)", defined, &[]);
    pair("void @f(i128, i8 signext, i8 zeroext)", defined, &[]);
    pair(
        "void @f({ i64, i64 }, i8 signext, i8 signext)",
        defined,
        &["arg2: A has `signext`, but B has `zeroext`"],
    );
    pair(
        "void @f(i8 zeroext)",
        "void @f(i8 signext, i8 signext)",
        &["arg0: A has `zeroext`, but B has `signext`"],
    );
}

const SIGNED: &str = "define void @f(i8 signext) { ret void }";

fn caller(declaration: &str, call: &str) -> String {
    format!("{declaration}\ndefine void @main() {{\n  call {call}\n  ret void\n}}")
}

#[test]
fn a_call_is_compared_with_the_definition_or_else_the_declaration() {
    let wrong = ["a.ll call:0 arg0: the call has `zeroext`, but the callee has `signext`"];
    let call = "void @f(i8 zeroext 1)";
    assert_eq!(findings(&[&caller(SIGNED, call)]), wrong);
    assert_eq!(findings(&[&caller("declare void @f(i8 signext)", call)]), wrong);
    assert_eq!(findings(&[&caller("declare void @f(i8 signext)", call), SIGNED]), wrong);
    assert_eq!(
        findings(&[&caller("declare void @f(...)", "void (i8, ...) @f(i8 zeroext 1)"), SIGNED]),
        wrong
    );
    assert_eq!(
        findings(&[&caller("declare void @f(...)", "void (...) @f(i8 zeroext 1)"), SIGNED]),
        wrong
    );
    let alias = format!("@g = alias void (i8), ptr @f\n{SIGNED}");
    assert_eq!(findings(&[&caller(&alias, "void @g(i8 zeroext 1)")]), wrong);

    assert_eq!(findings(&[&caller("declare void @f(i8 zeroext)", call), SIGNED]).len(), 1);
    let variadic =
        caller("declare void @f(ptr, ...)", "void (ptr, ...) @f(ptr null, ptr byval(i64) null)");
    assert!(findings(&[&variadic, "define void @f(ptr, ...) { ret void }"]).is_empty());
    check(&[], &[&caller(SIGNED, call)]).assert_fine("");
}

#[test]
fn a_library_call_that_the_optimizer_made_inherits_its_extension() {
    let count = |callee, call| findings(&[&caller(callee, call)]).len();
    assert_eq!(count("declare void @f(i32 signext)", "void @f(i32 1)"), 0);
    assert_eq!(count("declare void @f(i32 signext)", "void @f(i32 zeroext 1)"), 1);
    assert_eq!(count("declare void @f(i32 inreg)", "void @f(i32 1)"), 1);
    assert_eq!(count("declare void @f(i8 signext)", "void @f(i8 1)"), 1);
    assert_eq!(count("define void @f(i32 signext) { ret void }", "void @f(i32 1)"), 1);
}

#[test]
fn linkage_decides_which_definition_counts() {
    let declared = "declare void @f(i8 zeroext)";
    let define = |linkage: &str, extension: &str| {
        format!("define {linkage} void @f(i8 {extension}) {{ ret void }}")
    };
    let files = |modules: &[&str]| {
        Vec::from_iter(findings(modules).iter().map(|line| line[..4].to_owned()))
    };
    for unseen in ["internal", "private", "available_externally"] {
        assert!(files(&[declared, &define(unseen, "signext")]).is_empty());
    }
    assert!(
        files(&[&caller(&define("internal", "zeroext"), "void @f(i8 zeroext 1)"), SIGNED])
            .is_empty()
    );
    assert_eq!(files(&[declared, &define("linkonce_odr", "signext")]), ["a.ll"]);
    assert_eq!(files(&[declared, &define("weak", "signext"), &define("", "zeroext")]), ["b.ll"]);
    assert_eq!(files(&[declared, &define("", "zeroext"), &define("weak", "signext")]), ["c.ll"]);
    assert_eq!(files(&[&define("available_externally", "zeroext"), SIGNED]), ["a.ll"]);
    let alias = "@f = alias void (i8), ptr @g  define internal void @g(i8 signext) { ret void }";
    assert_eq!(files(&[declared, alias]), ["a.ll"]);
    assert_eq!(files(&[r#"declare void @"\01f"(i8 zeroext)"#, SIGNED]), ["a.ll"]);
    assert!(
        files(&["declare void @0(i8 zeroext)", "define void @0(i8 signext) { ret void }"])
            .is_empty()
    );
}

#[test]
fn files_for_different_targets_are_pointed_out() {
    let warning = |triples: [&str; 2]| {
        let [a, b] = triples.map(|triple| format!("target triple = \"{triple}\""));
        check(&["--abi"], &[&a, &b]).stderr
    };
    assert!(warning(["x86_64-linux", "aarch64-linux"]).contains("(aarch64, x86_64)"));
    assert_eq!(warning(["arm64-apple-macosx", "aarch64-apple-darwin"]), "");
}

#[test]
fn a_finding_names_both_sides() {
    let modules = ["declare void @f(i8 zeroext)", &format!("declare void @g()\n\n{SIGNED}")];
    check(&["--abi"], &modules).assert_found(
        "\
error: a.ll:1:20: the declaration has `zeroext`, but the definition has `signext`
  |
1 | declare void @f(i8 zeroext)
  |                    ^^^^^^^ parameter 0 of @f
  |
  = note: @f is defined in b.ll:3",
    );
    assert_eq!(
        check(&["--abi", "--format=json"], &modules).json()["faults"],
        json!([{"file": "a.ll", "line": 1, "column": 20, "function": "@f", "site": "self", "place": "arg0",
            "message": "the declaration has `zeroext`, but the definition has `signext`",
            "kinds": ["zeroext", "signext"], "keys": [], "check": "abi",
            "callee": {"file": "b.ll", "line": 3, "column": null, "function": "@f", "defined": true}}])
    );
}

#[test]
fn standard_input_takes_part_although_it_is_read_once() {
    let outcome = irattr(
        &["check", "--abi", "-", "samples/checksum-c.ll"],
        include_str!("../../samples/checksum-rs.ll"),
    );
    assert!(outcome.status == 1 && outcome.stdout.contains("<stdin>:15:"), "{outcome:?}");
}

#[test]
fn the_standard_library_has_no_finding() {
    let [core, alloc, std] = ["core", "alloc", "std"].map(std_rlib);
    // The toolchain's LLVM may be newer than ours.
    let outcome = irattr(&["check", "--abi", "--keep-unknown", &core, &alloc, &std], "");
    assert_eq!((outcome.status, &*outcome.stdout), (0, ""));
}

#[test]
#[ignore = "needs clang 22"]
fn rust_and_c_that_agree_have_no_finding() {
    let host = tool("rustc", &["--print", "host-tuple"], "").stdout;
    for level in ["0", "2"] {
        let c = [
            "-target",
            host.trim(),
            "-S",
            "-emit-llvm",
            "-o-",
            &format!("-O{level}"),
            "tests/cli/sources/ffi.c",
        ];
        let rust = [
            "--crate-type=lib",
            "--emit=llvm-ir=-",
            &format!("-Copt-level={level}"),
            "tests/cli/sources/ffi.rs",
        ];
        let (c, rust) = (tool("clang-22", &c, "").stdout, tool("rustc", &rust, "").stdout);
        check(&["--abi", "--inline"], &[&c, &rust]).assert_fine("");
        // The same modules, had the C side taken its characters as unsigned.
        if c.contains("signext") {
            assert!(findings(&[&c.replace("signext", "zeroext"), &rust]).len() >= 3);
        }
    }
}

#[test]
fn variadic_arguments_are_compared_only_where_all_are_variadic() {
    let call = |ty: &str, defined: &str| {
        findings(&[&format!(
            "define void @g({defined}) {{ ret void }}
             define void @f() {{ call void ({ty}) @g(i8 signext 0, i8 zeroext 0) ret void }}"
        )])
        .len()
    };
    assert_eq!(call("i8, ...", "i8 signext, i8 signext, ..."), 0);
    assert_eq!(call("...", "i8 signext, i8 signext, ..."), 1);
    assert_eq!(call("i8, ...", "i8 signext, i8 signext"), 1);
}

#[test]
fn a_fault_is_labelled_with_its_site_and_place() {
    let module = "declare void @g(i8 nonnull) nonnull
        define void @f() { call void @g(i8 nonnull 0) nonnull ret void }";
    let report = check(&[], &[module]).stdout;
    let labels = report.lines().filter_map(|line| Some(line.split_once("^ ")?.1));
    let wanted = [
        "parameter 0 of @g",
        "function @g",
        "parameter 0 of call 0 in @f",
        "function of call 0 in @f",
    ];
    assert_eq!(Vec::from_iter(labels), wanted);
}

#[test]
fn faults_on_one_line_have_their_own_columns_in_any_order() {
    let modules = [
        r#"declare void @f(i8 zeroext %"é") nonnull nest"#,
        "define void @f(i8 signext) { ret void }",
    ];
    let report = check(&["--abi", "--format=json"], &modules).json();
    let columns = report["faults"].as_array().unwrap().iter().map(|fault| fault["column"].clone());
    assert_eq!(Vec::from_iter(columns), [34, 42, 20]);
}

#[test]
fn a_strong_definition_replaces_a_weak_one_with_its_own_position() {
    let modules = [
        "declare void @f(i8 zeroext)",
        "define weak void @f(i8 zeroext) { ret void }",
        "declare void @other()\n\ndefine void @f(i8 signext) { ret void }",
    ];
    assert!(check(&["--abi"], &modules).stdout.contains("@f is defined in c.ll:3"));
}
