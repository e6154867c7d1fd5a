//! What a release does with the words that we write for it, seen in its optimiser's and code
//! generator's output. Each probe also gives it the words unconverted, to show where that goes wrong.

use std::ops::RangeInclusive;

use irattr::text::Printer;
use irattr::{Place, Release, Route, SiteKind};

use crate::support::llvm::{Job, releases_to_try, try_job};
use crate::support::{ARG, attrs};

const FN: Place = Place::Function;
const AARCH64: Job = Job::Compile("aarch64-linux-gnu");
const X86: Job = Job::Compile("x86_64-linux-gnu");

/// `module` has `ATTRS` at `place`, and the output of `job` must satisfy `is_right`.
struct Probe {
    place: Place,
    input: &'static str,
    module: &'static str,
    job: Job,
    is_right: fn(&str) -> bool,
    /// The releases that have the feature at all.
    releases: RangeInclusive<u32>,
    /// Those that misread or refuse `input` as it is.
    misreading: RangeInclusive<u32>,
}

const EMPTY_FUNCTION: &str = "define void @f() ATTRS { ret void }";
const SIGNED_FUNCTION: &str = r#"define void @f() "sign-return-address"="all" ATTRS { ret void }"#;

fn has_landing_pad(assembly: &str) -> bool {
    assembly.contains("hint\t#34") || assembly.contains("bti\tc")
}

fn signs_with_address(assembly: &str) -> bool {
    assembly.contains("hint\t#39") || assembly.contains("pacm")
}

fn probes() -> Vec<Probe> {
    let probe = |input, module, job, is_right, releases, misreading| Probe {
        place: FN,
        input,
        module,
        job,
        is_right,
        releases,
        misreading,
    };
    let pad: fn(&str) -> bool = has_landing_pad;
    let no_pad: fn(&str) -> bool = |output| !has_landing_pad(output);
    let (bare, off) = (r#""branch-target-enforcement""#, r#""branch-target-enforcement"="false""#);
    let unused_call = "declare void @g() nounwind ATTRS
        define void @f() { call void @g()\n ret void }";
    vec![
        probe(bare, EMPTY_FUNCTION, AARCH64, pad, 8..=23, 12..=18),
        probe(off, EMPTY_FUNCTION, AARCH64, no_pad, 8..=18, 8..=11),
        probe(off, EMPTY_FUNCTION, AARCH64, no_pad, 12..=23, 19..=23),
        probe(r#""branch-protection-pauth-lr""#, SIGNED_FUNCTION, AARCH64, signs_with_address, 18..=23, 18..=18),
        probe(
            r#""branch-protection-pauth-lr"="false""#,
            SIGNED_FUNCTION,
            AARCH64,
            |output| !signs_with_address(output),
            18..=23,
            19..=23,
        ),
        probe("readonly", unused_call, Job::Optimise, |ir| ir.contains("call void"), 5..=23, 5..=11),
        probe("readnone", unused_call, Job::Optimise, |ir| ir.contains("call void"), 5..=23, 5..=11),
        probe(
            r#""null-pointer-is-valid"="true""#,
            "define i8 @f() ATTRS { %v = load i8, i8* null\n ret i8 %v }",
            Job::Optimise,
            |ir| ir.contains("load i8"),
            7..=23,
            11..=23,
        ),
        probe(r#""no-frame-pointer-elim"="true""#, EMPTY_FUNCTION, X86, |s| s.contains("rbp"), 5..=23, 10..=23),
        probe(
            r#""denormal-fp-math"="preserve-sign""#,
            "define float @f() ATTRS { %v = fmul float 0x3810000000000000, 0.5\n ret float %v }",
            Job::Optimise,
            |ir| ir.contains("ret float 0.000000e+00"),
            19..=23,
            23..=23,
        ),
        probe(
            "denormal_fpenv(preservesign)",
            "define float @f() ATTRS { %v = fmul float 0x3810000000000000, 0.5\n ret float %v }",
            Job::Optimise,
            |ir| ir.contains("ret float 0.000000e+00"),
            19..=23,
            19..=22,
        ),
        probe("skipprofile", EMPTY_FUNCTION, Job::Profile, |ir| !ir.contains("__profn_f"), 13..=22, 13..=15),
        Probe {
            place: ARG,
            ..probe(
                "nonnull",
                "declare void @g(i8* ATTRS)
                 define i1 @f(i8* %p) { call void @g(i8* %p)\n %c = icmp eq i8* %p, null\n ret i1 %c }",
                Job::Optimise,
                |ir| ir.contains("icmp"),
                5..=23,
                5..=11,
            )
        },
        Probe {
            place: ARG,
            ..probe(
                "immarg range(i32 0, 4)",
                "declare void @llvm.f(i32 ATTRS)",
                Job::Optimise,
                |_| true,
                19..=23,
                19..=20,
            )
        },
        Probe {
            place: ARG,
            ..probe(
                "elementtype(i32)",
                r#"define void @f(i32* %p) { call void asm sideeffect "", "*m"(i32* ATTRS %p)
                   ret void }"#,
                Job::Optimise,
                |_| true,
                5..=23,
                5..=13,
            )
        },
    ]
}

fn check(probe: &Probe, release: Release) {
    let is_right = |text: &str| {
        let output = try_job(probe.job, release, &probe.module.replace("ATTRS", text));
        output.is_ok_and(|output| (probe.is_right)(&String::from_utf8_lossy(&output)))
    };
    let site =
        if probe.module.contains(" asm ") { SiteKind::InlineAsm } else { SiteKind::Function };
    let set = irattr::text::Parser::new(probe.place).parse(probe.input).unwrap();
    let route = Route::new().site(site).reader(release);
    let printed = Printer::new().print_for(route, probe.place, &set).unwrap();
    assert!(is_right(printed.text()), "{release} misreads `{printed}`, from `{}`", probe.input);
    let is_misread = probe.misreading.contains(&release.major());
    assert_eq!(is_right(probe.input), !is_misread, "{release} on `{}` as it is", probe.input);
}

#[test]
#[ignore = "needs LLVM 14, 19 and 22, and clang 23"]
fn each_release_reads_our_words_as_they_were_meant() {
    for release in releases_to_try() {
        let probes = probes().into_iter().filter(|probe| probe.releases.contains(&release.major()));
        probes.for_each(|probe| check(&probe, release));
    }
}

#[test]
#[ignore = "needs LLVM 14, 19 and 22, and clang 23"]
fn inline_probes_are_refused_just_where_they_would_become_a_call() {
    const PROBES: &str = r#""probe-stack"="inline-asm""#;
    let module = format!(
        "define void @f() {PROBES} {{
           %a = alloca i8, i32 20000
           store volatile i8 0, i8* %a
           ret void
         }}"
    );
    for release in releases_to_try() {
        let assembly = String::from_utf8(try_job(X86, release, &module).unwrap()).unwrap();
        let printed = Printer::new().print_for(
            irattr::Route::new().reader(release).triple("x86_64"),
            FN,
            attrs(PROBES),
        );
        assert_eq!(printed.is_err(), assembly.contains("callq"), "{release}");
    }
}
