//! Which sides are compared: calls, declarations, and the definitions that a linker picks.

use irattr::program::Program;

use crate::read;

const SIGNED: &str = "define void @f(i8 signext) { ret void }";
const X86_64: &str = r#"target triple = "x86_64-unknown-linux-gnu""#;

/// Each finding, after the number of its module.
fn findings(texts: &[&str]) -> Vec<String> {
    let modules = Vec::from_iter(texts.iter().map(read));
    let program = Program::from_iter(&modules);
    let of_module = |(n, module)| {
        program.check_abi(module).unwrap().map(move |finding| format!("{n}: {finding}"))
    };
    modules.iter().enumerate().flat_map(of_module).collect()
}

fn caller(declaration: &str, call: &str) -> String {
    format!("{declaration}\ndefine void @main() {{\n  call {call}\n  ret void\n}}")
}

#[test]
fn a_call_is_compared_with_the_definition_or_else_the_declaration() {
    let wrong = [
        "0: @main, call 0 of @f, parameter 0: the call has `zeroext`, but the callee has `signext`",
    ];
    let call = "void @f(i8 zeroext 1)";
    assert_eq!(findings(&[&caller(SIGNED, call)]), wrong);
    assert_eq!(findings(&[&caller("declare void @f(i8 signext)", call)]), wrong);
    assert_eq!(findings(&[&caller("declare void @f(i8 signext)", call), SIGNED]), wrong);
    for call in ["void (i8, ...) @f(i8 zeroext 1)", "void (...) @f(i8 zeroext 1)"] {
        assert_eq!(findings(&[&caller("declare void @f(...)", call), SIGNED]), wrong);
    }
    let alias = format!("@f = alias void (i8), ptr @g\n{}", SIGNED.replace("@f", "@g"));
    assert_eq!(findings(&[&caller(&alias, call)]), wrong);
}

#[test]
fn a_call_that_repeats_its_declaration_s_mistake_is_not_reported_again() {
    let module = caller("declare void @f(i8 zeroext)", "void @f(i8 zeroext 1)");
    assert_eq!(
        findings(&[&module, SIGNED]),
        ["0: @f, parameter 0: the declaration has `zeroext`, but the definition has `signext`"]
    );
}

#[test]
fn variadic_arguments_are_not_compared() {
    let module =
        caller("declare void @f(ptr, ...)", "void (ptr, ...) @f(ptr null, ptr byval(i64) null)");
    assert!(findings(&[&module, "define void @f(ptr, ...) { ret void }"]).is_empty());
}

#[test]
fn a_bare_declaration_counts_once_it_is_called() {
    let declared = format!("{X86_64} declare void @f()");
    let defined = format!("{X86_64} define void @f(i32) {{ ret void }}");
    assert!(findings(&[&declared, &defined]).is_empty());
    assert_eq!(findings(&[&caller(&declared, "void @f()"), &defined]).len(), 1);
}

#[test]
fn a_call_has_the_registers_of_the_function_that_makes_it() {
    let callee =
        format!(r#"{X86_64} define void @f(<8 x float>) "target-features"="+avx" {{ ret void }}"#);
    let with_features = |features: &str| {
        let module = format!(
            r#"{X86_64} declare void @f(<8 x float>)
            define void @g() "target-features"="{features}" {{
                call void @f(<8 x float> zeroinitializer) ret void }}"#
        );
        findings(&[&module, &callee])
    };
    assert!(with_features("+avx2").is_empty());
    assert_eq!(
        with_features("+sse4.2"),
        ["0: @g, call 0 of @f, parameter 0: the call passes `<8 x float>` in xmm0 and xmm1, \
          but the callee takes `<8 x float>` in ymm0, since their target features differ"]
    );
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
fn only_the_calls_of_a_helper_that_clang_declared_count() {
    let module = format!(
        r#"{X86_64} declare void @helper(ptr)
        define void @main() "stack-protector-buffer-size"="8" {{
            call void @helper(ptr sret(i128) null) ret void }}"#
    );
    let defined = |param| format!("{X86_64} define void @helper({param}) {{ ret void }}");
    assert!(findings(&[&module]).is_empty());
    assert!(findings(&[&module, &defined("ptr sret(i128)")]).is_empty());
    assert_eq!(findings(&[&module, &defined("ptr")]).len(), 1);
    assert_eq!(findings(&[&module.replace("stack-protector", "other")]).len(), 1);
}

#[test]
fn a_thunk_takes_any_call() {
    let count = |attrs| {
        let callee = format!("define void @f(ptr, ...) {attrs} {{ ret void }}");
        findings(&[&caller(&callee, "double @f(ptr null, i32 1)")]).len()
    };
    assert_eq!([r#""thunk""#, ""].map(count), [0, 1]);
}

#[test]
fn linkage_decides_which_definition_counts() {
    let declared = "declare void @f(i8 zeroext)";
    let define = |linkage: &str, extension: &str| {
        format!("define {linkage} void @f(i8 {extension}) {{ ret void }}")
    };
    let at_fault =
        |modules: &[&str]| String::from_iter(findings(modules).iter().map(|line| &line[..1]));
    for unseen in ["internal", "private", "available_externally"] {
        assert_eq!(at_fault(&[declared, &define(unseen, "signext")]), "");
    }
    let local = caller(&define("internal", "zeroext"), "void @f(i8 zeroext 1)");
    assert_eq!(at_fault(&[&local, SIGNED]), "");
    assert_eq!(at_fault(&[declared, &define("linkonce_odr", "signext")]), "0");
    assert_eq!(at_fault(&[declared, &define("weak", "signext"), &define("", "zeroext")]), "1");
    assert_eq!(at_fault(&[declared, &define("", "zeroext"), &define("weak", "signext")]), "2");
    assert_eq!(at_fault(&[&define("available_externally", "zeroext"), SIGNED]), "0");
    let alias = "@f = alias void (i8), ptr @g  define internal void @g(i8 signext) { ret void }";
    assert_eq!(at_fault(&[declared, alias]), "0");
    assert_eq!(at_fault(&[r#"declare void @"\01f"(i8 zeroext)"#, SIGNED]), "0");
    assert_eq!(at_fault(&["declare void @0(i8 zeroext)", &SIGNED.replace("@f", "@0")]), "");
}

#[test]
fn one_name_of_a_type_means_nothing_across_modules() {
    let modules = [
        "%S = type { i32 } declare void @f(ptr byval(%S))",
        "%S = type { i32, i32 } define void @f(ptr byval(%S)) { ret void }",
    ];
    assert_eq!(findings(&modules).len(), 1);
}
