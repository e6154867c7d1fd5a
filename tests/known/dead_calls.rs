//! The unused calls that may be deleted for the name of their callee, or for their arguments.

use std::fmt::Write;

use fastrand::Rng;
use irattr::known::{Intrinsics, Library};
use irattr::module::{Function, Module};
use irattr::reason::{Argument, CallSite};
use irattr::{Access, AttrList, Context, Release};

use crate::against_llvm::{FIRST, functions};
use crate::support::libllvm::LibLlvm;
use crate::support::{pick, read};

const LINUX: &str = "x86_64-unknown-linux-gnu";

/// What a host makes of an argument's text.
fn argument(text: &str) -> Argument {
    match text.rsplit(' ').next().unwrap() {
        "null" => Argument::NULL,
        "undef" | "poison" => Argument::UNDEFINED,
        "true" => Argument::TRUE,
        "%unused" => Argument::UNUSED_SLOT,
        "!\"fpexcept.ignore\"" | "!\"fpexcept.maytrap\"" => Argument::LAX_EXCEPTIONS,
        word => match word.strip_prefix("0x").map(|bits| u64::from_str_radix(bits, 16)) {
            Some(Ok(bits)) => Argument::float(f64::from_bits(bits)),
            _ if word.contains('.') => word.parse().map_or(Argument::UNKNOWN, Argument::float),
            _ => Argument::UNKNOWN,
        },
    }
}

/// Our answer for the only call of `caller`, whose text is `call`.
fn is_removable(release: Release, module: &Module, caller: &Function, call: &str) -> bool {
    let site = &caller.calls()[0];
    let callee = module.callee_of(site).unwrap();
    let (name, signature) = (callee.symbol(), callee.site().signature().unwrap());
    let (intrinsics, library) =
        (Intrinsics::of(release).unwrap(), Library::of(release, LINUX).unwrap());
    let builtin =
        intrinsics.builtin(&name).or_else(|| library.builtin(&name, signature, caller.attrs()));
    let list = intrinsics.attrs(&Context::new(), &name, Some(signature));

    let (_, after_name) = call.split_once('@').unwrap();
    let (_, inside) = after_name.split_once('(').unwrap();
    let arguments = Vec::from_iter(inside.split(')').next().unwrap().split(", ").map(argument));
    let view = CallSite::new(site.attrs()).with_callee(list.as_ref().unwrap_or(callee.attrs()));
    let view = match call.split_once('[') {
        Some((_, bundle)) if bundle.starts_with("\"deopt\"") => view.with_bundles(Access::READ),
        Some((_, bundle)) if bundle.starts_with('"') => view.with_bundles(Access::NONE),
        _ => view,
    };
    view.with_builtin(builtin).with_arguments(&arguments).is_removable_if_unused()
}

/// A call, with the attributes of the function that makes it.
struct Call {
    text: String,
    of_caller: String,
}

fn module_of(declarations: &str, calls: &[Call]) -> String {
    let mut text = format!("target triple = \"{LINUX}\"\n{declarations}\n");
    for (n, Call { text: call, of_caller }) in calls.iter().enumerate() {
        writeln!(
            text,
            "define void @caller{n}(ptr %ptr, i1 %i1, i32 %i32, i64 %i64, float %float, \
                double %double) {of_caller} {{
              %used = alloca ptr  %unused = alloca ptr  store ptr %used, ptr %ptr
              {call}
              ret void
            }}"
        )
        .unwrap();
    }
    text
}

fn definitions(module: &Module) -> impl Iterator<Item = &Function> {
    module.functions().iter().filter(|function| function.is_definition())
}

fn ours(release: Release, declarations: &str, calls: &[Call]) -> Vec<bool> {
    let module = read(module_of(declarations, calls));
    let answer = |(caller, call): (_, &Call)| is_removable(release, &module, caller, &call.text);
    definitions(&module).zip(calls).map(answer).collect()
}

fn theirs(llvm: &LibLlvm, declarations: &str, calls: &[Call]) -> Vec<bool> {
    let after = read(llvm.run_passes(c"dce", module_of(declarations, calls)));
    definitions(&after).map(|caller| caller.calls().is_empty()).collect()
}

const DECLARATIONS: &str = r#"
    declare ptr @_Znwm(i64) nobuiltin
    declare void @_ZdlPv(ptr) willreturn
    declare void @_ZdaPv(ptr)
    declare ptr @strdup(ptr)
    declare ptr @strndup(ptr)
    declare void @release(i64, ptr allocptr) willreturn allockind("free")
    declare double @sqrt(double) willreturn
    declare float @expf(float) willreturn
    declare double @fmod(double, double) willreturn
    declare double @pow(double, double) willreturn
    declare ptr @llvm.stacksave.p0()
    declare void @llvm.stackrestore.p0(ptr)
    declare ptr @llvm.launder.invariant.group.p0(ptr)
    declare i1 @llvm.allow.ubsan.check(i8)
    declare i64 @llvm.ptrauth.auth(i64, i32, i64)
    declare i32 @llvm.wasm.trunc.signed.i32.f32(float)
    declare void @llvm.assume(i1)
    declare void @llvm.experimental.guard(i1, ...)
    declare void @llvm.sideeffect()
    declare void @llvm.lifetime.end.p0(SIZE ptr)
    declare float @llvm.experimental.constrained.ceil.f32(float, metadata)"#;

/// Each line says whether the call may go, then has the call, and perhaps its caller's attributes.
const CALLS: &str = r#"
    yes call ptr @_Znwm(i64 8) builtin
    no  call ptr @_Znwm(i64 8)
    no  call ptr @_Znwm(i64 8) builtin | "no-builtins"
    yes call void @_ZdlPv(ptr null)
    yes call void @_ZdlPv(ptr poison)
    no  call void @_ZdlPv(ptr %ptr)
    no  call void @_ZdaPv(ptr null)
    yes call ptr @strdup(ptr %ptr)
    yes call ptr @strdup(ptr %ptr) | "no-builtin-strlen"
    no  call ptr @strdup(ptr %ptr) | "no-builtin-strdup"
    no  call ptr @strdup(ptr %ptr) nobuiltin
    no  call ptr @strndup(ptr %ptr)
    yes call void @release(i64 %i64, ptr null)
    no  call void @release(i64 undef, ptr %ptr)
    yes call double @sqrt(double 4.0)
    yes call double @sqrt(double -0.0)
    no  call double @sqrt(double -4.0)
    no  call double @sqrt(double %double)
    no  call double @sqrt(double 4.0) strictfp | strictfp
    yes call float @expf(float 88.0)
    no  call float @expf(float 89.0)
    yes call double @fmod(double 7.0, double 2.0)
    no  call double @fmod(double 7.0, double 0.0)
    no  call double @fmod(double 7.0, double %double)
    yes call double @pow(double 2.0, double 10.0)
    no  call double @pow(double -2.0, double 0.5)
    no  call double @pow(double 2.0, double 2000.0)
    yes call ptr @llvm.stacksave.p0()
    yes call ptr @llvm.stacksave.p0() nobuiltin
    no  call void @llvm.stackrestore.p0(ptr null)
    yes call ptr @llvm.launder.invariant.group.p0(ptr %ptr)
    yes call i1 @llvm.allow.ubsan.check(i8 1)
    yes call i64 @llvm.ptrauth.auth(i64 %i64, i32 0, i64 %i64)
    yes call i32 @llvm.wasm.trunc.signed.i32.f32(float %float)
    yes call void @llvm.assume(i1 true)
    no  call void @llvm.assume(i1 %i1)
    no  call void @llvm.assume(i1 true) ["nonnull"(ptr %ptr)]
    yes call void (i1, ...) @llvm.experimental.guard(i1 true) ["deopt"()]
    no  call void (i1, ...) @llvm.experimental.guard(i1 %i1) ["deopt"()]
    no  call void @llvm.sideeffect()
    yes call void @llvm.lifetime.end.p0(SIZE ptr %unused)
    yes call void @llvm.lifetime.end.p0(SIZE ptr poison)
    no  call void @llvm.lifetime.end.p0(SIZE ptr %used)
    yes call float @llvm.experimental.constrained.ceil.f32(float %float, metadata !"fpexcept.maytrap")
    no  call float @llvm.experimental.constrained.ceil.f32(float %float, metadata !"fpexcept.strict")"#;

/// Compares the [`CALLS`] with the `answers` for them in `release`.
fn check_listed_calls(release: Release, answers: impl Fn(&str, &[Call]) -> Vec<bool>) {
    let [size, argument] = if release < Release::LLVM_22 { ["i64,", "i64 8,"] } else { [""; 2] };
    let text = CALLS.replace("SIZE", argument);
    let lines = text.lines().filter_map(|line| line.trim().split_once(' '));
    let (expected, calls): (Vec<_>, Vec<_>) = lines
        .map(|(answer, rest)| {
            let (call, of_caller) = rest.split_once('|').unwrap_or((rest, ""));
            (answer == "yes", Call { text: call.to_owned(), of_caller: of_caller.to_owned() })
        })
        .unzip();
    let found = answers(&DECLARATIONS.replace("SIZE", size), &calls);
    assert_eq!(found.len(), calls.len());
    for ((call, expected), found) in calls.iter().zip(expected).zip(found) {
        assert_eq!(found, expected, "{} in {release}", call.text);
    }
}

#[test]
fn the_name_and_the_arguments_decide() {
    for release in (FIRST..).map_while(|major| Release::new(major).ok()) {
        check_listed_calls(release, |declarations, calls| ours(release, declarations, calls));
    }
}

#[test]
#[ignore = "needs the libraries of LLVM 19, 22 and 23"]
fn the_listed_answers_are_those_of_dce() {
    for llvm in LibLlvm::all_from(FIRST) {
        check_listed_calls(llvm.release, |declarations, calls| theirs(&llvm, declarations, calls));
    }
}

#[test]
fn a_call_for_the_debugger_stays_although_it_does_nothing() {
    let (intrinsics, none) = (Intrinsics::of(Release::LLVM_22).unwrap(), AttrList::new());
    let list = intrinsics.attrs(&Context::new(), "llvm.dbg.value", None).unwrap();
    let site = CallSite::new(&none).with_callee(&list);
    assert!(site.is_removable_if_unused());
    assert!(!site.with_builtin(intrinsics.builtin("llvm.dbg.value")).is_removable_if_unused());
}

fn random_argument(rng: &mut Rng, ty: &str) -> String {
    let real = |rng: &mut Rng| {
        let value = match rng.u8(..4) {
            0 => pick(rng, &[0.0, 1.0, 2.0, f64::INFINITY, f64::NAN, 88.0, 709.0, 1e-40, 1e-310]),
            1 => rng.f64() * 2.0,
            2 => rng.f64() * 1200.0,
            _ => 2f64.powi(rng.i32(-1074..1024)),
        } * pick(rng, &[1.0, -1.0]);
        let value = if ty == "float" { f64::from(value as f32) } else { value };
        format!("0x{:016X}", value.to_bits())
    };
    let value = match ty {
        "ptr" => pick(rng, &["%ptr", "null", "undef"]).to_owned(),
        "double" | "float" if rng.u8(..8) > 0 => real(rng),
        "double" | "float" | "i32" | "i64" => format!("%{ty}"),
        _ => "zeroinitializer".to_owned(),
    };
    format!("{ty} {value}")
}

#[test]
#[ignore = "needs the libraries of LLVM 19, 22 and 23"]
fn dce_deletes_the_calls_of_library_functions_that_we_say() {
    let rounds = std::env::var("IRATTR_ROUNDS").map_or(3, |rounds| rounds.parse().unwrap());
    let (functions, mut rng) = (functions(), Rng::with_seed(2));
    for llvm in LibLlvm::all_from(FIRST) {
        let (mut declarations, mut calls) = (String::new(), Vec::new());
        for (name, types) in &functions {
            let (result, params) = types.split_once("; ").unwrap_or((types, ""));
            let params = Vec::from_iter(params.split("; ").filter(|ty| !ty.is_empty()));
            writeln!(declarations, "declare {result} @\"{name}\"({})", params.join(", ")).unwrap();
            for _ in 0..rounds {
                let fixed = params.iter().filter(|ty| **ty != "...");
                let arguments = Vec::from_iter(fixed.map(|ty| random_argument(&mut rng, ty)));
                let own = pick(&mut rng, &["", "", "", "willreturn", "nobuiltin", "strictfp"]);
                let (params, arguments) = (params.join(", "), arguments.join(", "));
                let text = format!("call {result} ({params}) @\"{name}\"({arguments}) {own}");
                calls.push(Call { text, of_caller: String::new() });
            }
        }
        let inferred = llvm.run_passes(c"inferattrs", module_of(&declarations, &[]));
        let [ours, theirs] =
            [ours(llvm.release, &inferred, &calls), theirs(&llvm, &inferred, &calls)];
        for ((call, ours), theirs) in calls.iter().zip(&ours).zip(&theirs) {
            // Only arithmetic can tell for these, and the tables have just the plain cases.
            let is_left_open = !ours && call.text.contains("@\"pow");
            // Later releases believe `allockind("free")` whatever the callee is.
            let is_timid = *ours
                && llvm.release < Release::LLVM_22
                && call.text.contains("free\"(")
                && call.text.ends_with("nobuiltin");
            assert!(
                ours == theirs || is_left_open || is_timid,
                "{} in {}: {ours}",
                call.text,
                llvm.release
            );
        }
        let deleted = ours.iter().filter(|is_deleted| **is_deleted).count();
        assert!((calls.len() / 20..calls.len() / 2).contains(&deleted), "{deleted} are deleted");
    }
}
