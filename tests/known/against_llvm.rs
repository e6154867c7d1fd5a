//! The tables against the real libraries. `IRATTR_ROUNDS=500` tries more modules, and every intrinsic
//! of every target.

use std::collections::HashMap;
use std::ffi::c_void;

use fastrand::Rng;
use irattr::known::{Intrinsics, Library};
use irattr::module::{Module, Reader};
use irattr::rules::Signature;
use irattr::{AttrList, Context, Release, ValueType};

use crate::signature;
use crate::support::libllvm::{LibLlvm, Ref, call};
use crate::support::{pick, release, run};

pub(crate) const FIRST: u32 = 19;

/// An `llvm::StringRef`, and the start of a `std::string`.
#[repr(C)]
#[derive(Clone, Copy)]
struct StringRef(*const u8, usize);

impl StringRef {
    fn text(self) -> String {
        // SAFETY: LLVM made it.
        String::from_utf8(unsafe { std::slice::from_raw_parts(self.0, self.1) }.to_vec()).unwrap()
    }
}

/// The sets of an `llvm::AttributeList`, in the form that `parse_list` reads.
fn spell(llvm: &LibLlvm, list: Ref) -> String {
    let this = &raw const list;
    let places = call!(llvm, _ZNK4llvm13AttributeList14getNumAttrSetsEv(this) -> u32);
    let names =
        ["fn".to_owned(), "ret".to_owned()].into_iter().chain((0..).map(|n| format!("arg{n}")));
    String::from_iter((0..places).zip(names).map(|(n, place)| {
        let (mut string, index) = ([StringRef(std::ptr::null(), 0); 2], n.wrapping_sub(1));
        call!(
            llvm,
            _ZNK4llvm13AttributeList11getAsStringB5cxx11Ejb(&raw mut string, this, index, false)
        );
        format!("{place} {{ {} }}", string[0].text())
    }))
}

#[test]
#[ignore = "needs the libraries of LLVM 19, 22 and 23"]
fn intrinsics_have_the_lists_that_llvm_gives_them() {
    const WIDTH: u32 = 128;
    /// Those that belong to no target come first, and are fewer than this.
    const FIRST_IDS: u32 = 700;
    const LAST: &str = "llvm.xcore.zext";
    let step = if std::env::var_os("IRATTR_ROUNDS").is_some() { 1 } else { 4 };
    for llvm in LibLlvm::all_from(FIRST) {
        let (ctx, intrinsics) = (Context::new(), Intrinsics::of(llvm.release).unwrap());
        // An intrinsic may derive a vector of a third, a fifth or a seventh as many lanes.
        let lane = call!(llvm, LLVMIntTypeInContext(llvm.context, WIDTH) -> Ref);
        let overloads = [call!(llvm, LLVMVectorType(lane, 1680u32) -> Ref); 32];
        let mut lists = HashMap::new();
        for id in 1u32.. {
            let name = call!(llvm, _ZN4llvm9Intrinsic11getBaseNameEj(id) -> StringRef).text();
            if id > FIRST_IDS && id % step != 0 && name != LAST {
                continue;
            }
            let ty = call!(llvm, LLVMIntrinsicGetType(llvm.context, id, overloads.as_ptr(), 32usize) -> Ref);
            let theirs = match llvm.release < release(21) {
                true => {
                    call!(llvm, _ZN4llvm9Intrinsic13getAttributesERNS_11LLVMContextEj(llvm.context, id) -> Ref)
                }
                false => {
                    call!(llvm, _ZN4llvm9Intrinsic13getAttributesERNS_11LLVMContextEjPNS_12FunctionTypeE(llvm.context, id, ty) -> Ref)
                }
            };
            let theirs = lists
                .entry(theirs)
                .or_insert_with(|| ctx.parse_list(spell(&llvm, theirs)).unwrap());

            let params = call!(llvm, LLVMCountParamTypes(ty) -> u32) as usize;
            let types = Signature::function(
                ValueType::integer(WIDTH),
                vec![ValueType::integer(WIDTH); params],
            );
            let ours = |name: &str| intrinsics.attrs(&ctx, name, Some(&types));
            assert_eq!(ours(&name).as_ref(), Some(&*theirs), "{name} in {}", llvm.release);
            let is_overloaded = call!(llvm, LLVMIntrinsicIsOverloaded(id) -> i32) != 0;
            assert_eq!(
                ours(&format!("{name}.v9i7")).as_ref(),
                is_overloaded.then_some(&*theirs),
                "{name}"
            );
            if name == LAST {
                assert!(id > 13_000);
                break;
            }
        }
    }
}

/// The names that the newest library has in its table.
fn library_names() -> Vec<String> {
    let llvm = LibLlvm::all_from(FIRST).last().unwrap();
    let table: *const c_void =
        llvm.symbol("_ZN4llvm21TargetLibraryInfoImpl21StandardNamesStrTableE");
    // SAFETY: the variable is a `StringRef`.
    let names = unsafe { table.cast::<StringRef>().as_ref() }.unwrap().text();
    names.split('\0').filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// Prototypes of which most library functions have one, on a 64-bit target.
fn likely_prototypes() -> Vec<String> {
    let mut likely =
        Vec::from(["double; [2 x double]", "{ float, float }; float"].map(str::to_owned));
    for real in ["double", "float"] {
        let forms = [
            "T; T",
            "T; T; T",
            "T; T; i32",
            "T; T; ptr",
            "T; T; i64",
            "i32; T",
            "T; ptr",
            "T; ptr; ptr",
        ];
        likely.extend(forms.map(|form| form.replace('T', real)));
    }
    let mut level = Vec::from(["void", "ptr", "i32", "i64"].map(str::to_owned));
    for _ in 0..5 {
        likely.extend(level.iter().flat_map(|start| [start.clone(), format!("{start}; ...")]));
        let longer =
            level.iter().flat_map(|start| ["ptr", "i32", "i64"].map(|ty| format!("{start}; {ty}")));
        level = longer.collect();
    }
    likely
}

/// Each name, with a prototype that we take for it on some target, if we find one.
pub(crate) fn functions() -> Vec<(String, String)> {
    let (ctx, none) = (Context::new(), AttrList::new());
    let libraries = ["x86_64-unknown-linux-gnu", "arm64-apple-macosx15"]
        .map(|triple| Library::of(Release::newest(), triple).unwrap());
    let likely =
        Vec::from_iter(likely_prototypes().into_iter().map(|types| (signature(&types), types)));
    let found = library_names().into_iter().map(|name| {
        let fits = |types| libraries.iter().any(|it| it.attrs(&ctx, &name, types, &none).is_some());
        let (_, types) = likely.iter().find(|(types, _)| fits(types)).unwrap_or(&likely[0]);
        (name, types.clone())
    });
    found.collect()
}

const TRIPLES: [&str; 16] = [
    "x86_64-unknown-linux-gnu",
    "arm64-apple-macosx15.0.0",
    "x86_64-pc-windows-msvc19.33.0",
    "i686-pc-windows-msvc",
    "i386-apple-darwin9",
    "x86_64-w64-windows-gnu",
    "thumbv7a-unknown-linux-android19",
    "riscv64-unknown-linux-musl",
    "arm64_32-apple-watchos9",
    "wasm32-unknown-emscripten",
    "x86_64-scei-ps4",
    "powerpc64-ibm-aix7.2",
    "amdgcn-amd-amdhsa",
    "nvptx64-nvidia-cuda",
    "avr-unknown-freebsd14",
    "",
];

/// One of the [`TRIPLES`], or a mixture of their parts.
fn triple(rng: &mut Rng) -> String {
    if rng.bool() {
        return pick(rng, &TRIPLES).to_owned();
    }
    [0, 1, 2, 3].map(|n| pick(rng, &TRIPLES).split('-').nth(n).unwrap_or("unknown")).join("-")
}

/// A declaration that is mostly plain, and sometimes has another type or attributes of its own.
fn declaration(rng: &mut Rng, name: &str, types: &str) -> String {
    let mut types = Vec::from_iter(types.split("; "));
    let (fixed, other) = (
        types.len() - usize::from(types.ends_with(&["..."])),
        ["i8", "i16", "i32", "i64", "ptr", "float", "fp128"],
    );
    match rng.u8(..12) {
        0 => types[rng.usize(..fixed)] = pick(rng, &other),
        1 => types.insert(fixed, pick(rng, &other)),
        2 if fixed > 1 => _ = types.remove(fixed - 1),
        _ => {}
    }
    let forbidding = format!(r#""no-builtin-{name}""#);
    let own = [
        "nobuiltin",
        r#""no-builtins""#,
        &forbidding,
        "noinline optnone",
        "memory(read)",
        "memory(argmem: write)",
        "memory(none) convergent",
        "willreturn",
        r#""alloc-family"="own""#,
    ];
    let own = if rng.u8(..4) == 0 { pick(rng, &own) } else { "" };
    let params =
        types[1..].join(", ").replacen("ptr", pick(rng, &["ptr", "ptr", "ptr nonnull"]), 1);
    format!("declare {} @\"{name}\"({params}) {own}\n", types[0])
}

/// What `-fno-plt` writes.
const NO_PLT: &str = "!llvm.module.flags = !{!0} !0 = !{i32 7, !\"RtLibUseGOT\", i32 1}\n";

fn read(ctx: &Context, text: &str) -> Module {
    Reader::new().read(ctx, text).unwrap().remove(0)
}

#[test]
#[ignore = "needs the libraries of LLVM 19, 22 and 23"]
fn declarations_get_what_inferattrs_gives_them() {
    let rounds = std::env::var("IRATTR_ROUNDS").map_or(3, |rounds| rounds.parse().unwrap());
    let (functions, mut rng) = (functions(), Rng::with_seed(1));
    for llvm in LibLlvm::all_from(FIRST) {
        let (ctx, mut changed) = (Context::new(), 0);
        for round in 0..rounds {
            let (triple, size) = (triple(&mut rng), pick(&mut rng, &["32", "64", "64"]));
            let mut text =
                format!("target triple = \"{triple}\"\ntarget datalayout = \"p:{size}:{size}\"\n");
            text += if round % 2 == 1 { NO_PLT } else { "\n" };
            for (name, types) in &functions {
                let types = if rng.u8(..4) == 0 { types } else { &types.replace("64", size) };
                text += &declaration(&mut rng, name, types);
            }
            let (written, theirs) =
                (read(&ctx, &text), read(&ctx, &llvm.run_passes(c"inferattrs", &text)));
            let mut ours = written.clone();
            ours.infer_attrs(&ctx, llvm.release).unwrap();
            for (n, line) in text.lines().skip(3).enumerate() {
                let [written, ours, theirs] =
                    [&written, &ours, &theirs].map(|it| it.functions()[n].attrs());
                assert_eq!(ours, theirs, "{line} for {triple}, {size} bits, in {}", llvm.release);
                changed += usize::from(theirs != written);
            }
        }
        assert!(changed > 100 * rounds, "only {changed} declarations gained anything");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn bitcode_for_x86_has_its_flag_for_binding_at_once() {
    let text = format!("target triple = \"x86_64-linux-gnu\" {NO_PLT} declare void @_ZdlPv(ptr)");
    let ctx = Context::new();
    let mut module = Reader::new().read(&ctx, run("llvm-as-22", text)).unwrap().remove(0);
    module.infer_attrs(&ctx, Release::LLVM_22).unwrap();
    assert_eq!(module.functions()[0].attrs().to_string(), "fn { nonlazybind }");
}
