//! Verifying calls. `llvm::verifier` holds the same table against `opt`.

use crate::support::faults;

/// A call, and the start of its one fault if it has any.
pub(crate) const CALLS: &[(&str, Option<&str>)] = &[
    ("void @plain(ptr nonnull %p) builtin", None),
    ("void @plain(ptr %p) optnone", Some("function: `optnone` needs")),
    ("void @plain(ptr %p) speculatable", Some("function: `speculatable`")),
    ("void @pure() speculatable", None),
    ("void %p() speculatable", Some("function: `speculatable`")),
    ("void @plain(ptr %p) preallocated(i8)", Some("function: `preallocated`")),
    ("void %p(i32 nonnull 1)", Some("parameter 0: `nonnull` needs")),
    ("void %p(i32 immarg 1)", Some("parameter 0: `immarg`")),
    ("void @llvm.own(i32 immarg 1, i32 2)", None),
    ("void @llvm.own(i32 1, i32 immarg 2)", Some("parameter 1: `immarg`")),
    ("void %p(ptr elementtype(i8) %p)", Some("parameter 0: `elementtype`")),
    (r#"void asm "", "=*m"(ptr elementtype(i8) %p)"#, None),
    ("i32 %p(ptr sret(i8) %p)", None),
    ("void %p(i8 0, i8 0, ptr sret(i8) %p)", Some("parameter 2: `sret`")),
    ("zeroext ptr %p()", Some("result: `zeroext` needs")),
    ("ptr (i8, ...) %p(i8 0, ptr byval(i8) %p, i8 signext 1)", None),
    ("ptr (i8, ...) %p(i8 0, ptr zeroext %p)", Some("parameter 1: `zeroext` needs")),
    ("ptr (...) %p(ptr sret(i8) %p)", Some("parameter 0: `sret` cannot")),
    ("ptr (...) %p(ptr returned %p)", None),
    ("ptr (...) %p(i8 returned 0)", Some("parameter 0: `returned` needs")),
    ("ptr (ptr, ...) %p(ptr returned %p, ptr returned %p)", Some("parameter 1: `returned` may")),
    ("ptr (ptr, ...) %p(ptr nest %p, ptr nest %p)", Some("parameter 1: `nest` may")),
    ("ptr (...) %p(ptr inalloca(i8) %p, i8 0)", Some("parameter 0: `inalloca`")),
    ("ptr (i8, ...) %p(i8 0, i8 0) allocsize(1)", Some("function: `allocsize`")),
];

pub(crate) fn module_with(call: &str) -> String {
    format!(
        "declare void @plain(ptr)
         declare void @pure() speculatable
         declare void @llvm.own(i32 immarg, i32)
         define void @f(ptr %p) {{
           call {call}
           ret void
         }}"
    )
}

#[track_caller]
pub(crate) fn check(call: &str, module: impl AsRef<[u8]>, expected: Option<&str>) {
    match (&faults(module)[..], expected) {
        ([], None) => {}
        ([fault], Some(start)) if fault.starts_with(&format!("@f: {start}")) => {}
        (found, _) => panic!("`call {call}` gives {found:?}, expected {expected:?}"),
    }
}

#[test]
fn calls_and_variadic_arguments_follow_their_own_rules() {
    CALLS.iter().for_each(|(call, expected)| check(call, module_with(call), *expected));
}
