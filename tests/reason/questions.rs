//! What a pass asks of a call: may it unwind, will it return, may it be removed or speculated.

use std::fmt::Write;

use fastrand::Rng;
use irattr::module::{Function, Module};
use irattr::reason::CallSite;
use irattr::{
    Access, AttrList, Captures, Context, Kind, MemoryEffects, MemoryLocation, Place, Release,
};

use crate::support::libllvm::LibLlvm;
use crate::support::{ARG, pick, read, run};

const PURE: &str = "fn { nounwind willreturn speculatable memory(none) }";

/// The answers that are yes.
fn answers(site: CallSite<'_>) -> String {
    let all = [
        (site.may_unwind(), "unwinds"),
        (site.will_return(), "returns"),
        (site.is_removable_if_unused(), "removable"),
        (site.may_be_speculated(), "speculated"),
    ];
    Vec::from_iter(all.into_iter().filter_map(|(is_so, word)| is_so.then_some(word))).join(" ")
}

#[test]
fn both_lists_decide() {
    let ctx = Context::new();
    for (call, callee, expected) in [
        ("", "", "unwinds"),
        ("", PURE, "returns removable speculated"),
        (PURE, "", "returns removable"),
        ("fn { nounwind }", "fn { willreturn memory(read) }", "returns removable"),
        ("", "fn { willreturn memory(none) }", "unwinds returns"),
        ("", "fn { nounwind mustprogress memory(none) }", ""),
        ("", "fn { nounwind willreturn memory(errnomem: write) }", "returns"),
        ("", r#"fn { allockind("alloc") }"#, "unwinds removable"),
        ("", r#"fn { allockind("realloc") }"#, "unwinds"),
        (r#"fn { allockind("free") }"#, r#"fn { allockind("alloc") }"#, "unwinds"),
        ("ret { nonnull } arg0 { align 8 }", PURE, "returns removable speculated"),
        ("ret { noundef }", PURE, "returns removable"),
        ("arg9 { dereferenceable_or_null(1) }", PURE, "returns removable"),
        ("arg0 { byval(i8) }", PURE, "returns removable"),
        ("fn { convergent }", PURE, "returns removable"),
        ("fn { noreturn }", "fn { speculatable }", "unwinds"),
        ("", "fn { speculatable } ret { noundef }", "unwinds speculated"),
        ("", "fn { speculatable } arg0 { noundef }", "unwinds"),
    ] {
        let lists = [call, callee].map(|text| ctx.parse_list(text).unwrap());
        let site = CallSite::new(&lists[0]).with_callee(&lists[1]);
        assert_eq!(answers(site), expected, "{call} | {callee}");
    }
}

#[test]
fn bundles_and_volatility_are_effects_too() {
    let (call, callee) = (AttrList::new(), Context::new().parse_list(PURE).unwrap());
    let site = CallSite::new(&call).with_callee(&callee);
    assert_eq!(answers(site.with_bundles(Access::READ)), "returns removable");
    assert_eq!(answers(site.with_bundles(Access::READ_WRITE)), "returns");
    assert_eq!(answers(site.with_volatile(true)), "");
}

#[test]
fn a_volatile_call_does_more_than_either_list_says() {
    let text = "fn { nosync memory(argmem: read) } arg0 { readonly captures(none) }";
    let list = Context::new().parse_list(text).unwrap();
    let site = CallSite::new(&list).with_callee(&list).with_volatile(true);
    let effects = "memory(argmem: read, inaccessiblemem: readwrite)";
    assert_eq!(site.to_builder(Place::Function).to_string(), effects);
    assert_eq!(site.to_builder(ARG).to_string(), "readonly");
    assert_eq!((site.captures(0), site.access(0)), (Captures::ALL, Access::READ));
    assert!(!site.has(Place::Function, Kind::NO_SYNC) && !site.has(ARG, Kind::CAPTURES));
}

/// A call of a declared function. Each field is text for a module.
#[derive(Debug)]
struct Case {
    /// Of the call, and then of the callee.
    functions: [String; 2],
    results: [&'static str; 2],
    arguments: [&'static str; 2],
    bundle: (&'static str, Access),
}

fn cases() -> Vec<Case> {
    let memory = ["memory(none)", "memory(read)", "memory(argmem: read)", "memory(write)"];
    let groups: [&[&str]; 5] = [
        &["nounwind"],
        &["willreturn"],
        &memory,
        &["mustprogress", "noreturn", "nobuiltin", "convergent", "returns_twice", "cold"],
        &[r#"allockind("alloc")"#, r#"allockind("realloc")"#, "hot", "nofree", "nosync"],
    ];
    let values = ["", "", "", "", "", "nonnull", "align 8", "noundef", "dereferenceable(8)"];
    let bundles = [
        (r#"["deopt"()]"#, Access::READ),
        (r#"["ours"()]"#, Access::READ_WRITE),
        (r#"["kcfi"(i32 1)]"#, Access::NONE),
    ];
    let mut rng = Rng::with_seed(19);
    let case = |_| {
        let mut functions = [(); 2].map(|()| {
            let words = groups
                .iter()
                .filter_map(|group| if rng.bool() { Some(pick(&mut rng, group)) } else { None });
            Vec::from_iter(words).join(" ")
        });
        functions[1] += pick(&mut rng, &["", " speculatable"]);
        let [results, arguments] = [(); 2].map(|()| [(); 2].map(|()| pick(&mut rng, &values)));
        let arguments = if rng.u8(..10) == 0 { ["byval(i64)"; 2] } else { arguments };
        let bundle = if rng.u8(..5) == 0 { pick(&mut rng, &bundles) } else { ("", Access::NONE) };
        Case { functions, results, arguments, bundle }
    };
    (0..600).map(case).collect()
}

fn definitions(module: &Module) -> impl Iterator<Item = &Function> {
    module.functions().iter().filter(|function| function.name().starts_with("@caller"))
}

/// Runs `passes` on a function for each case, whose `body` has `CALL` for the call. Gives `compare`
/// our view of the call, and that function afterwards with its text. It returns LLVM's answer,
/// which must often be yes and often no.
fn against_opt(
    passes: &str,
    body: &str,
    compare: impl Fn(&Case, CallSite<'_>, &Function, &str) -> bool,
) {
    let (cases, mut text) = (cases(), String::new());
    for (n, Case { functions, results, arguments, bundle }) in cases.iter().enumerate() {
        let [call, callee] = [(0, " %p"), (1, "")].map(|(side, value)| {
            format!(
                "{} ptr @callee{n}(ptr {}{value}) {}",
                results[side], arguments[side], functions[side]
            )
        });
        let body = body.replace("CALL", &format!("call {call} {}", bundle.0));
        writeln!(text, "declare {callee}\ndefine ptr @caller{n}(ptr %p, i1 %c) {{\n{body}\n}}")
            .unwrap();
    }
    let output = String::from_utf8(run(&format!("opt-22 -S {passes}"), &text)).unwrap();
    let (before, after) = (read(&text), read(&output));
    let results = definitions(&after).zip(output.split("\ndefine ").skip(1));
    let mut yes = 0;
    for ((case, old), (new, text)) in cases.iter().zip(definitions(&before)).zip(results) {
        let call = &old.calls()[0];
        let site = CallSite::new(call.attrs()).with_callee(before.callee_of(call).unwrap().attrs());
        yes += usize::from(compare(case, site.with_bundles(case.bundle.1), new, text));
    }
    assert!((30..cases.len() - 30).contains(&yes), "{yes} of {}", cases.len());
}

#[test]
#[ignore = "needs LLVM 22"]
fn dce_deletes_exactly_the_removable_calls() {
    against_opt("-passes=dce", "CALL\nret ptr null", |case, site, after, _| {
        assert_eq!(site.is_removable_if_unused(), after.calls().is_empty(), "{case:?}");
        after.calls().is_empty()
    });
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_function_that_only_makes_the_call_is_found_to_do_what_we_say() {
    against_opt("-passes=function-attrs", "CALL\nret ptr null", |case, site, after, _| {
        let has = |kind| after.attrs().has(Place::Function, kind);
        assert_eq!(site.may_unwind(), !has(Kind::NO_UNWIND), "{case:?}");
        assert_eq!(site.will_return(), has(Kind::WILL_RETURN), "{case:?}");
        assert_eq!(site.memory().may_write(), after.attrs().memory().may_write(), "{case:?}");
        has(Kind::NO_UNWIND) && has(Kind::WILL_RETURN)
    });
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_speculates_what_we_do_and_only_the_listed_calls_besides() {
    let body = "entry: br i1 %c, label %then, label %end\nthen: %r = CALL\nbr label %end\n\
        end: %v = phi ptr [%r, %then], [null, %entry]\nret ptr %v";
    against_opt("-passes=simplifycfg", body, |case, site, after, text| {
        let is_hoisted = text.contains(" select ");
        // LLVM first removes what the call cannot keep on the new path.
        let lost_nothing = || {
            [(Place::Return, case.results[0]), (ARG, case.arguments[0])]
                .iter()
                .all(|(place, written)| after.calls()[0].attrs().get(*place).as_str() == *written)
        };
        let is_overlooked = site.has(Place::Function, Kind::CONVERGENT)
            || case.bundle.1 != Access::NONE
            || ["byval", "noundef", "deref"].iter().any(|word| case.arguments[1].starts_with(word));
        let expected = is_hoisted && lost_nothing() && !is_overlooked;
        assert_eq!(site.may_be_speculated(), expected, "{case:?}");
        expected
    });
}

#[test]
#[ignore = "needs LLVM 22, and the library of LLVM 23"]
fn a_function_that_only_copies_memory_is_found_to_do_what_we_say() {
    for is_volatile in [false, true] {
        let text = format!(
            "define void @caller(ptr %to, ptr %from, i64 %n) {{
               call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 {is_volatile})
               ret void
             }}"
        );
        let in_23 = read(LibLlvm::new(Release::LLVM_23).run_passes(c"function-attrs", &text));
        let module = read(run("opt-22 -S -passes=function-attrs", text));
        let caller = definitions(&module).next().unwrap();
        let (call, inferred) = (&caller.calls()[0], caller.attrs());
        let site = CallSite::new(call.attrs()).with_callee(module.callee_of(call).unwrap().attrs());
        let site = site.with_volatile(is_volatile);
        assert_eq!(site.memory(), inferred.memory());
        let only_arguments = MemoryEffects::only(MemoryLocation::ARG, Access::READ_WRITE);
        assert_eq!(site.memory() != only_arguments, is_volatile);
        // LLVM 22 still takes a volatile copy to return. 23 does not, and claims less.
        assert!(inferred.has(Place::Function, Kind::WILL_RETURN));
        let in_23 = definitions(&in_23).next().unwrap().attrs();
        assert_eq!(site.will_return(), in_23.has(Place::Function, Kind::WILL_RETURN));
        assert_eq!(site.will_return(), !is_volatile);
        for place in [Place::Param(0), Place::Param(1)] {
            assert_eq!(site.get(place, Kind::CAPTURES), inferred.get(place).get(Kind::CAPTURES));
        }
    }
}
