//! Verifying functions and calls. `llvm::verifier` holds the table of calls against `opt`.

use irattr::rules::{self, Rules, Safety, Signature};
use irattr::{AttrBuilder, Context, Kind, Place, ValueType};

use crate::support::{ARG, assert_error, faults, list, read, release};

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

#[test]
fn verify_returns_every_fault_with_its_place_and_kinds() {
    let sets = [
        (Place::Function, "alwaysinline noinline"),
        (Place::Return, "nounwind"),
        (ARG, "nonnull signext zeroext"),
        (Place::Param(1), "noundef"),
    ];
    let signature = Signature::function(ValueType::POINTER, [ValueType::integer(8)]);
    let faults = Rules::ANY.verify(&list(&Context::new(), &sets), &signature);
    assert_eq!(
        Vec::from_iter(faults.iter().map(|fault| (fault.place(), fault.kinds()))),
        [
            (Place::Function, &[Kind::NO_INLINE, Kind::ALWAYS_INLINE][..]),
            (Place::Return, &[Kind::NO_UNWIND]),
            (ARG, &[Kind::NON_NULL]),
            (ARG, &[Kind::ZERO_EXT, Kind::SIGN_EXT]),
            (Place::Param(1), &[Kind::NO_UNDEF]),
        ]
    );
}

#[test]
fn a_struct_with_a_scalable_vector_has_a_size_only_as_a_tuple() {
    let is_sized = |ty: &str| {
        faults(format!("declare void @f(ptr byval({}))", ty.replace('V', "<vscale x 1 x i8>")))
            .is_empty()
    };
    assert_eq!(["V", "{ V, V }", "[2 x V]"].map(is_sized), [true; 3]);
    assert_eq!(["{ V, i8 }", "{ { V } }", "{ [2 x V] }"].map(is_sized), [false; 3]);
}

/// The number of faults by the rules of 22, of 23 and of any.
fn count_faults(line: &str, signature: &Signature) -> [usize; 3] {
    let list = Context::new().parse_list(line).unwrap();
    let [of_22, of_23] = [22, 23].map(|major| Rules::of(release(major)).unwrap());
    [of_22, of_23, Rules::ANY].map(|rules| rules.verify(&list, signature).len())
}

#[test]
fn each_release_has_its_own_faults_and_any_accepts_either() {
    let function = Signature::function(ValueType::POINTER, [ValueType::POINTER]);
    let call = Signature::call(ValueType::POINTER, [ValueType::POINTER]);
    let only_22 = r#""modular-format"="printf,9,1,a,b""#;
    assert_eq!(count_faults("fn { noipa } arg0 { dead_on_return(1) }", &function), [2, 0, 0]);
    assert_eq!(count_faults(r#"fn { "denormal-fp-math"="odd" }"#, &function), [1, 0, 0]);
    assert_eq!(count_faults(&format!("fn {{ {only_22} }}"), &function), [0, 1, 0]);
    assert_eq!(count_faults(&format!("fn {{ flatten {only_22} }}"), &function), [1, 1, 1]);
    assert_eq!(count_faults("fn { denormal_fpenv(ieee) }", &call), [2, 1, 1]);
    assert_eq!(count_faults("ret { elementtype(i8) }", &call), [1, 0, 0]);
    assert_eq!(count_faults("ret { elementtype(i8) }", &function), [1, 1, 1]);
    assert_error(Rules::of(release(4)), "expected 5 to ");
}

#[test]
fn only_nest_and_returned_count_on_variadic_arguments() {
    let call =
        Signature::call(ValueType::POINTER, [ValueType::POINTER]).variadic([ValueType::POINTER]);
    for (kind, count) in
        [("swiftself", 0), ("swiftasync", 0), ("swifterror", 0), ("nest", 1), ("returned", 1)]
    {
        assert_eq!(
            count_faults(&format!("arg0 {{ {kind} }} arg1 {{ {kind} }}"), &call),
            [count; 3]
        );
    }
}

#[test]
fn a_byte_takes_extensions_and_no_other_integer_attribute() {
    let unfit = |ty| rules::incompatible(ty, &AttrBuilder::new(), Safety::ALL);
    let (of_byte, of_integer) = (unfit(ValueType::byte(8)), unfit(ValueType::integer(8)));
    let only_for_integers = of_byte.kinds().filter(|kind| !of_integer.has(*kind));
    assert!(only_for_integers.eq([Kind::ALLOC_ALIGN, Kind::RANGE]));
    assert!(unfit(ValueType::byte(8).vector(2)).has(Kind::ZERO_EXT));

    let returns =
        |result, param| count_faults("arg0 { returned }", &Signature::function(result, [param]))[1];
    assert_eq!(returns(ValueType::integer(32), ValueType::byte(32)), 1);
    assert_eq!(returns(ValueType::integer(16).vector(2), ValueType::byte(8).vector(4)), 0);
}

/// A module, and the first and the last release that refuse it.
pub(crate) const DATED: &[(&str, [u32; 2])] = &[
    ("declare void @f(i32 align 4)", [12, 23]),
    ("declare void @f(<2 x i8*> align 4)", [12, 13]),
    ("declare void @f(i32 alignstack(8))", [5, 12]),
    ("declare void @f(i32 noundef)", [5, 10]),
    (r#"declare void @f() "unsafe-fp-math"="odd""#, [13, 21]),
    (r#"declare void @f() "approx-func-fp-math"="odd""#, [15, 21]),
    (r#"declare void @f() "no-jump-tables"="odd""#, [13, 23]),
    (r#"declare void @f() "denormal-fp-math"="odd""#, [20, 22]),
    (r#"declare void @f() "frame-pointer"="reserved""#, [10, 18]),
    (r#"declare void @f() "frame-pointer"="non-leaf-no-reserve""#, [10, 21]),
    (r#"declare void @f() "branch-target-enforcement""#, [18, 18]),
    (r#"declare void @f() "sign-return-address-key"="a_key""#, [19, 23]),
    (r#"declare void @f() "target-features"="avx""#, [22, 23]),
    (r#"declare void @f() "aarch64_zt0_undef""#, [20, 22]),
    (r#"declare void @f() "aarch64_new_za" "aarch64_in_za""#, [19, 23]),
    (r#"declare void @f() "aarch64_pstate_za_new" "aarch64_pstate_za_shared""#, [16, 18]),
];

#[test]
fn a_rule_holds_only_in_the_releases_that_have_it() {
    for (text, [first, last]) in DATED {
        let module = read(text);
        let site = module.functions()[0].site();
        let refuses = |major: &u32| {
            let rules = Rules::of(release(*major)).unwrap();
            !rules.verify(site.attrs(), site.signature().unwrap()).is_empty()
        };
        assert!((5..=23).filter(refuses).eq(*first..=*last), "{text}");
    }
}

#[test]
fn what_a_retired_spelling_says_exactly_is_no_fault_in_its_day() {
    let signature = Signature::function(ValueType::VOID, [ValueType::POINTER]);
    let count = |major, line| {
        let list = Context::new().parse_list(line).unwrap();
        Rules::of(release(major)).unwrap().verify(&list, &signature).len()
    };
    assert_eq!(count(14, "fn { argmemonly readonly } arg0 { nocapture }"), 0);
    assert_eq!(count(8, "fn { readnone } arg0 { byval(i8) }"), 0);
    let too_fine = "fn { memory(argmem: read, inaccessiblemem: write) } arg0 { captures(address) }";
    assert_eq!([14, 19, 21].map(|major| count(major, too_fine)), [2, 1, 0]);
}
