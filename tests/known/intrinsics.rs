//! Intrinsics by name. The expected lists are those that the real releases print.

use irattr::known::Intrinsics;
use irattr::{Context, ErrorKind, Place};

use crate::signature;
use crate::support::release;

fn list(major: u32, name: &str, types: Option<&str>) -> Option<String> {
    let intrinsics = Intrinsics::of(release(major)).unwrap();
    let list = intrinsics.attrs(&Context::new(), name, types.map(signature).as_ref());
    list.map(|list| list.to_string())
}

#[test]
fn each_release_has_its_own_list() {
    let function = "fn { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }";
    let start = |major| list(major, "llvm.lifetime.start.p0", None).unwrap();
    assert_eq!(start(19), format!("{function} arg0 {{ immarg }} arg1 {{ captures(none) }}"));
    assert_eq!(start(21), start(19));
    assert_eq!(start(22), format!("{function} arg0 {{ captures(none) }}"));
}

#[test]
fn a_name_is_known_only_to_the_releases_that_have_it() {
    let releases =
        |name| Vec::from_iter((19..=23).filter(|major| list(*major, name, None).is_some()));
    assert_eq!(releases("llvm.sincos.f64"), [20, 21, 22, 23]);
    assert_eq!(releases("llvm.convert.to.fp16.f32"), [19, 20, 21, 22]);
    assert_eq!(Intrinsics::of(release(18)).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn an_overloaded_name_is_its_longest_match() {
    let of = |name| list(22, name, None).unwrap();
    assert_eq!(of("llvm.memcpy.p0.p0.i64"), of("llvm.memcpy"));
    assert_eq!(
        of("llvm.memcpy.element.unordered.atomic.p0.p0.i8"),
        of("llvm.memcpy.element.unordered.atomic")
    );
    assert_ne!(of("llvm.memcpy.element.unordered.atomic"), of("llvm.memcpy"));
}

#[test]
fn other_names_are_no_intrinsics() {
    let not_overloaded = "llvm.trap.i32";
    for name in
        ["", "llvm", "llvm.", "llvm.memcp", "llvm.memcpyx", "memcpy", "llvm.\0", not_overloaded]
    {
        assert_eq!(list(22, name, None), None, "{name:?}");
    }
}

#[test]
fn a_range_takes_its_width_from_the_signature() {
    let result = |types: Option<&str>| {
        let (intrinsics, types) = (Intrinsics::of(release(22)).unwrap(), types.map(signature));
        let list = intrinsics.attrs(&Context::new(), "llvm.scmp", types.as_ref()).unwrap();
        list.get(Place::Return).to_string()
    };
    assert_eq!(result(Some("i8; i32; i32")), "range(i8 -1, 2)");
    assert_eq!(result(Some("<4 x i2>; <4 x i32>; <4 x i32>")), "range(i2 -1, -2)");
    assert_eq!(result(Some("i128; i32; i32")), "range(i128 -1, 2)");
    assert_eq!(result(Some("float; i32; i32")), "");
    assert_eq!(result(None), "");
}

#[test]
fn the_declaration_of_another_release_gets_nothing() {
    assert!(list(21, "llvm.lifetime.end.p0", Some("void; i64; ptr")).is_some());
    assert_eq!(list(22, "llvm.lifetime.end.p0", Some("void; i64; ptr")), None);
}

#[test]
fn the_intrinsics_of_targets_need_their_feature() {
    let expected = cfg!(feature = "target-intrinsics").then_some("fn { nounwind }");
    assert_eq!(list(22, "llvm.x86.rdtsc", None).as_deref(), expected);
}
