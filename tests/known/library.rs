//! Library functions by name. The expected lists are those that the real releases print.

use irattr::known::Library;
use irattr::{AttrList, Context};

use crate::signature;
use crate::support::release;

const LINUX: &str = "x86_64-unknown-linux-gnu";

fn library(major: u32, triple: &str) -> Library {
    Library::of(release(major), triple).unwrap()
}

fn list(library: Library, name: &str, types: &str, declared: &str) -> Option<String> {
    let ctx = Context::new();
    let declared: AttrList = ctx.parse_list(declared).unwrap();
    library.attrs(&ctx, name, &signature(types), &declared).map(|list| list.to_string())
}

fn knows(library: Library, name: &str, types: &str) -> bool {
    list(library, name, types, "").is_some()
}

#[test]
fn each_release_has_its_own_list() {
    let sin = |major| list(library(major, LINUX), "sin", "double; double", "").unwrap();
    assert_eq!(sin(19), "fn { mustprogress nofree nounwind willreturn memory(write) }");
    assert_eq!(
        sin(22),
        "fn { mustprogress nocallback nofree nounwind willreturn memory(errnomem: write) }"
    );
    assert_eq!(sin(23), sin(22).replace("nofree", "nofree nosync"));
    assert!(Library::of(release(18), LINUX).is_err());
}

#[test]
fn a_wrong_prototype_gives_nothing() {
    for (name, right, wrong) in [
        ("strlen", "i64; ptr", "i32; ptr"),
        ("strlen", "i64; ptr addrspace(1)", "i64; <2 x ptr>"),
        ("strlen", "i64; ptr", "i64; ptr; ptr"),
        ("strlen", "i64; ptr", "i64; ptr; ..."),
        ("strcpy", "ptr; ptr; ptr", "ptr; ptr"),
        ("printf", "i32; ptr; ...", "i32; ptr"),
        ("sinl", "x86_fp80; x86_fp80", "<2 x double>; <2 x double>"),
        ("labs", "i64; i64", "i64; i32"),
        ("cabs", "double; [2 x double]", "double; [3 x double]"),
        ("cabs", "double; double; double", "double; { double, double }"),
        ("__size_returning_new", "{ ptr, i64 }; i64", "{ ptr, i32 }; i64"),
    ] {
        assert!(knows(library(22, LINUX), name, right), "{name}: {right}");
        assert!(!knows(library(22, LINUX), name, wrong), "{name}: {wrong}");
    }
}

#[test]
fn the_target_decides_what_exists() {
    for (name, types, has, lacks) in [
        ("bcmp", "i32; ptr; ptr; i64", LINUX, "x86_64-pc-windows-msvc"),
        ("strlen", "i64; ptr", "", "amdgcn-amd-amdhsa"),
        ("strlen", "i64; ptr", "aarch64", "nvptx64-nvidia-cuda"),
        (
            "memset_pattern16",
            "void; ptr; ptr; i64",
            "x86_64-apple-macosx10.5.0",
            "x86_64-apple-macosx10.4",
        ),
        // The widths of `size_t` and `int`.
        ("strlen", "i32; ptr", "armv7-unknown-linux-gnueabihf", LINUX),
        ("strlen", "i32; ptr", "x86_64-unknown-linux-gnux32", LINUX),
        ("puts", "i16; ptr", "avr", "i686"),
    ] {
        assert!(knows(library(22, has), name, types), "{name} on {has}");
        assert!(!knows(library(22, lacks), name, types), "{name} on {lacks}");
    }
}

#[test]
fn a_data_layout_gives_the_width_of_size_t() {
    for layout in ["e-p:32:32", "p:128:128:128:32-p1:64:64"] {
        assert!(knows(library(22, LINUX).data_layout(layout), "strlen", "i32; ptr"));
        assert!(!knows(library(22, LINUX).data_layout(layout), "strlen", "i64; ptr"));
    }
}

#[test]
fn a_declaration_can_say_that_it_is_not_the_librarys() {
    let puts =
        |declared| list(library(22, LINUX), "puts", "i32; ptr", &format!("fn {{ {declared} }}"));
    for declared in ["nobuiltin", r#""no-builtins""#, r#""no-builtin-puts""#, "noinline optnone"] {
        assert_eq!(puts(declared), None, "{declared}");
    }
    assert!(puts(r#""no-builtin-putchar""#).is_some());
}

#[test]
fn what_is_declared_stays_and_memory_is_what_both_allow() {
    let declared = "fn { cold memory(write) } arg0 { nonnull captures(address) }";
    assert_eq!(
        list(library(22, LINUX), "strlen", "i64; ptr", declared).unwrap(),
        "fn { cold mustprogress nocallback nofree nosync nounwind willreturn memory(none) } \
         arg0 { nonnull captures(address) }"
    );
}

#[test]
fn further_parameters_before_the_ellipsis_are_defined_too() {
    let printf = |types| list(library(22, LINUX), "printf", types, "").unwrap();
    let plain = "fn { nofree nounwind } ret { noundef } arg0 { noundef readonly captures(none) }";
    assert_eq!(printf("i32; ptr; ..."), plain);
    assert_eq!(
        printf("i32; ptr; i8; i8; ..."),
        format!("{plain} arg1 {{ noundef }} arg2 {{ noundef }}")
    );
}
