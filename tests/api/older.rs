//! Printing for older releases.

use fastrand::Rng;
use irattr::bitcode::Encoder;
use irattr::text::{Parser, Printed, Printer};
use irattr::{AttrMask, Context, Error, Kind, Place, Release, Route, SiteKind};

use crate::c_api::bridge;
use crate::support::arbitrary::{self, PLACES, implies};
use crate::support::{ARG, assert_error, attrs, list, release};

const FN: Place = Place::Function;

fn print(place: Place, input: &str, major: u32) -> Result<Printed, Error> {
    Printer::new().print_for(release(major), place, attrs(input))
}

#[track_caller]
fn check(place: Place, input: &str, major: u32, text: &str, losses: usize) {
    let printed = print(place, input, major).unwrap();
    assert_eq!((printed.text(), printed.losses().len()), (text, losses));
}

#[test]
fn what_an_older_release_can_say_is_respelled_without_a_loss() {
    check(ARG, "captures(none)", 19, "nocapture", 0);
    check(FN, "memory(argmem: read)", 14, "argmemonly readonly", 0);
    check(FN, "memory(none)", 12, "readnone", 0);
    check(FN, "memory(inaccessiblemem: write)", 15, "inaccessiblememonly writeonly", 0);
    check(ARG, "byval(i32)", 8, "byval", 0);
    check(ARG, "sret({ ptr, ptr addrspace(1) })", 14, "sret({ i8*, i8 addrspace(1)* })", 0);
    check(FN, "null_pointer_is_valid", 10, r#""null-pointer-is-valid"="true""#, 0);
    check(FN, r#""frame-pointer"="all""#, 7, r#""no-frame-pointer-elim"="true""#, 0);
}

#[test]
fn the_rest_is_weakened_or_dropped_and_reported() {
    check(ARG, "captures(ret: address, provenance)", 19, "", 1);
    check(FN, "memory(write, errnomem: none)", 19, "memory(write)", 1);
    check(FN, "memory(target_mem0: write)", 21, "memory(write, argmem: none, errnomem: none)", 1);
    check(FN, "memory(read, argmem: readwrite)", 15, "", 1);
    check(FN, "uwtable(sync)", 14, "uwtable", 1);
    check(ARG, "align 4294967296", 13, "align 536870912", 1);
    check(ARG, "noundef nonnull range(i8 0, 1)", 10, "nonnull", 2);
    let printed = print(FN, "memory(errnomem: read)", 14).unwrap();
    let loss = "function: `memory(errnomem: read)` becomes `memory(read)`";
    assert_eq!(printed.losses()[0].to_string(), loss);
}

#[test]
fn a_word_that_promised_more_back_then_is_dropped() {
    check(FN, "memory(none)", 11, "", 1);
    check(FN, "memory(argmem: read)", 11, "argmemonly", 1);
    check(FN, "memory(write)", 11, "writeonly", 0);
    check(FN, "willreturn memory(read)", 11, "readonly willreturn", 0);
    check(FN, "willreturn memory(none)", 5, "readnone", 1);

    check(ARG, "nonnull align 8", 11, "", 2);
    check(Place::Return, "nonnull align 8", 11, "", 2);
    check(ARG, "nonnull align 8", 12, "nonnull align 8", 0);
    check(ARG, "noundef nonnull align 8", 11, "noundef nonnull align 8", 0);
    check(ARG, "byval(i32) align 2", 11, "byval(i32) align 2", 0);
    check(ARG, "sret(i32) align 2", 11, "sret align 2", 0);
    check(FN, "align 8", 11, "align 8", 0);
}

#[test]
fn a_protection_stays_on_or_off() {
    for key in ["branch-target-enforcement", "branch-protection-pauth-lr", "guarded-control-stack"]
    {
        let [bare, on, off] =
            ["", r#"="true""#, r#"="false""#].map(|value| format!("\"{key}\"{value}"));
        for (majors, of_bare, of_off) in [([12, 18], &*on, &*off), ([11, 19], &*bare, "")] {
            // Before 18 that one would be lost, and is refused.
            for major in majors.into_iter().filter(|major| *major >= 18 || !key.ends_with("-lr")) {
                check(FN, &bare, major, of_bare, 0);
                check(FN, &on, major, &on, 0);
                check(FN, &off, major, of_off, 0);
            }
        }
        // To that writer, the key was on whatever its value.
        let from_19 = Route::new().writer(release(19)).reader(release(18));
        assert_eq!(Printer::new().print_for(from_19, FN, attrs(&off)).unwrap().text(), on);
    }
    check(FN, "skipprofile", 13, "noprofile", 1);
    check(FN, "skipprofile", 15, "noprofile", 1);
    check(FN, "skipprofile", 16, "skipprofile", 0);
}

#[test]
fn a_string_that_a_release_would_ignore_becomes_what_it_reads() {
    let null = r#""null-pointer-is-valid"="true""#;
    check(FN, null, 11, "null_pointer_is_valid", 0);
    check(FN, null, 10, null, 0);
    check(ARG, null, 11, null, 0);
    check(FN, r#""null-pointer-is-valid"="false""#, 11, r#""null-pointer-is-valid"="false""#, 0);
    assert_error(print(FN, null, 6), "needs LLVM 7");

    let (all, not_all) =
        (r#""no-frame-pointer-elim"="true""#, r#""no-frame-pointer-elim"="false""#);
    let non_leaf = r#""no-frame-pointer-elim-non-leaf""#;
    check(FN, all, 9, all, 0);
    check(FN, &format!("{all} {non_leaf}"), 10, r#""frame-pointer"="all""#, 0);
    check(FN, &format!("{not_all} {non_leaf}"), 10, r#""frame-pointer"="non-leaf""#, 0);
    check(FN, not_all, 10, r#""frame-pointer"="none""#, 0);
    check(FN, &format!(r#"{all} "frame-pointer"="none""#), 10, r#""frame-pointer"="none""#, 0);
}

#[test]
fn what_a_release_refuses_in_one_position_is_dropped_there() {
    check(ARG, "immarg range(i8 0, 4)", 19, "immarg", 1);
    check(ARG, "immarg range(i8 0, 4)", 20, "immarg", 1);
    check(ARG, "immarg range(i8 0, 4)", 21, "immarg range(i8 0, 4)", 0);
    check(ARG, "elementtype(i8)", 13, "elementtype(i8)", 0);
    let on_assembly = Route::new().site(SiteKind::InlineAsm);
    for (major, text) in [(5, ""), (13, ""), (14, "elementtype(i8)")] {
        let printed = Printer::new().print_for(
            on_assembly.reader(release(major)),
            ARG,
            attrs("elementtype(i8)"),
        );
        assert_eq!(printed.unwrap().text(), text);
    }
}

#[test]
fn what_cannot_be_dropped_names_its_first_release() {
    assert_error(
        print(ARG, "byref(i8)", 11),
        "parameter 0: LLVM 11 lacks `byref(i8)`, which cannot be dropped safely: it needs LLVM 12",
    );
    assert_error(print(ARG, "swiftasync", 12), "needs LLVM 13");
    assert_error(print(FN, "presplitcoroutine", 14), "needs LLVM 15");
    assert_error(print(ARG, "byval(i8) align 4294967296", 13), "needs LLVM 14");
    assert_error(print(ARG, "byval(bfloat)", 10), "needs LLVM 11");
    assert_error(print(FN, r#""probe-stack"="inline-asm""#, 10), "needs LLVM 11");
    check(FN, r#""probe-stack"="probe""#, 10, r#""probe-stack"="probe""#, 0);
    assert_error(print(ARG, "byval", 12), "needs a type");
    assert_error(print(FN, "cold", 4), "expected 5 to ");
}

#[test]
fn the_result_never_claims_more_and_every_change_is_reported() {
    let mut rng = Rng::with_seed(5);
    for place in PLACES.into_iter().cycle().take(3000) {
        let (mut set, major) =
            (arbitrary::set(&mut rng, place), rng.u32(5..=Release::newest().major()));
        let newest = Printer::new().print_for(Release::newest(), place, &set).unwrap();
        assert_eq!((attrs(newest.text()), newest.losses()), (set.clone(), &[][..]));
        if Parser::new(place).route(Release::LLVM_22).parse(set.to_string()).is_ok() {
            let for_22 = Printer::new().print_for(Release::LLVM_22, place, &set).unwrap();
            assert_eq!((for_22.text(), for_22.losses()), (&*set.to_string(), &[][..]));
        }

        // These come back as they were only with the module around them, or as other attributes.
        let respelled = [
            Kind::NULL_POINTER_IS_VALID,
            Kind::NO_OUTLINE,
            Kind::DENORMAL_FP_ENV,
            Kind::SKIP_PROFILE,
        ];
        set.retain(|attr| !arbitrary::holds_type(attr)).remove(&AttrMask::from(respelled));
        let Ok(printed) = Printer::new().print_for(release(major), place, &set) else { continue };
        let read = Parser::new(place).route(release(major)).parse(printed.text()).unwrap();
        assert!(read.iter().all(|attr| implies(&set, &attr)), "{set} for {major}: {read}");
        for gone in set.difference(&read).iter() {
            let loss = printed.losses().iter().find(|loss| *loss.original() == gone);
            let says_nothing = ["memory(readwrite)", "captures(address, provenance)"];
            match loss {
                Some(loss) => {
                    assert_eq!(loss.replacement().cloned(), read.get(gone.kind().unwrap()))
                }
                None => assert!(says_nothing.contains(&&*gone.to_string()), "{gone} for {major}"),
            }
        }
    }
}

#[test]
fn a_type_id_needs_a_hook_wherever_it_is_printed() {
    let attrs = attrs("byval(<type 1>)");
    let print = |printer: Printer<'_>, major| printer.print_for(release(major), ARG, &attrs);
    assert_error(print(Printer::new(), 14), "no type hook spells");
    assert_eq!(print(Printer::new(), 8).unwrap().text(), "byval");
    let hooked = Printer::new().type_hook(|_| Some("i8*".into()));
    assert_eq!(print(hooked, 14).unwrap().text(), "byval(i8*)");
}

#[test]
fn an_alignment_that_places_an_argument_is_refused_just_past_a_release_s_cap() {
    for (kind, largest, capped, lifted) in [
        ("byval", 1u64 << 14, 15..=18, 19),
        ("byval", 1 << 29, 12..=13, 14),
        ("byref", 1 << 29, 12..=13, 14),
    ] {
        let [fits, too_large] = [largest, 2 * largest].map(|n| format!("{kind}(i8) align {n}"));
        for major in capped {
            check(ARG, &fits, major, &fits, 0);
            assert_error(print(ARG, &too_large, major), &format!("needs LLVM {lifted}"));
        }
        check(ARG, &too_large, lifted, &too_large, 0);
    }
}

#[test]
fn each_frame_pointer_has_its_spelling_and_keeps_at_least_as_many() {
    let key = |value| format!(r#""frame-pointer"="{value}""#);
    check(FN, &key("none"), 7, r#""no-frame-pointer-elim"="false""#, 0);
    check(FN, &key("non-leaf"), 7, r#""no-frame-pointer-elim-non-leaf""#, 0);
    check(FN, &key("reserved"), 18, &key("all"), 1);
    check(FN, &key("reserved"), 19, &key("reserved"), 0);
    check(FN, &key("non-leaf-no-reserve"), 21, &key("non-leaf"), 1);
    check(FN, &key("non-leaf-no-reserve"), 22, &key("non-leaf-no-reserve"), 0);
    let printed = print(ARG, "noundef", 10).unwrap();
    assert_eq!(printed.losses()[0].place(), ARG);
}

#[test]
fn a_held_type_needs_the_release_that_brought_it() {
    let types = [("<vscale x 1 x i8>", 9), ("bfloat", 11), ("x86_amx", 12), (r#"target("t")"#, 16)];
    for (ty, first) in types {
        let attr = format!("byval({ty})");
        check(ARG, &attr, first, &attr, 0);
        // Up to 8 `byval` shows no type.
        if first > 9 {
            assert_error(print(ARG, &attr, first - 1), &format!("needs LLVM {first}"));
        }
    }
}

#[test]
fn a_kind_at_the_wrong_place_is_refused_by_every_way_out() {
    let (ctx, route) = (Context::new(), Route::new().reader(Release::LLVM_22));
    for (site, place, text, wanted) in [
        (SiteKind::Function, FN, "readonly", "on a function it is `memory(read)`"),
        (SiteKind::Function, FN, "nonnull", "`nonnull` applies only to results and parameters"),
        (SiteKind::Function, ARG, "nounwind", "parameter 0: `nounwind` applies only to functions"),
        (SiteKind::Function, Place::Return, "captures(none)", "only to parameters"),
        (SiteKind::Function, FN, "builtin", "`builtin` applies only to calls"),
        (SiteKind::Call, FN, "align 8", "`align` applies only to results and parameters"),
    ] {
        let (route, mut bridge) = (route.site(site), bridge(22));
        bridge.set_route(route);
        assert_error(Printer::new().print_for(route, place, attrs(text)), wanted);
        assert_error(Encoder::new(route).add(&list(&ctx, &[(place, text)])), wanted);
        assert_error(bridge.export(place, &attrs(text)), wanted);
    }
    // Only text has the alignment of a function's code among its attributes.
    check(FN, "align 8", 22, "align 8", 0);
    assert_error(Encoder::new(route).add(&list(&ctx, &[(FN, "align 8")])), "`align` applies only");
    assert_error(bridge(22).export(FN, &attrs("align 8")), "`align` applies only");
}
