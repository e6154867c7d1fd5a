//! What a front end needs: the list of a direct call, and the extension of C's integers.

use std::fmt::Write;

use fastrand::Rng;
use irattr::front_end::{CInteger, direct_call, extension};
use irattr::rules::abi_match;
use irattr::{AttrList, Context, Kind, Place};

use crate::support::{ARG, arbitrary, assert_error, read, run};

#[test]
fn a_direct_call_repeats_how_values_are_passed() {
    let ctx = Context::new();
    for (callee, call) in [
        (r#"fn { nounwind alignstack(16) "k" } ret { noundef zeroext "k" }"#, "ret { zeroext }"),
        (
            "arg0 { noalias writable sret(%T) align 8 } arg7 { inreg }",
            "arg0 { sret(%T) } arg7 { inreg }",
        ),
        ("arg0 { readonly byval(i64) align 16 } arg1 { align 16 }", "arg0 { byval(i64) align 16 }"),
        ("arg0 { preallocated(i64) align 8 }", "arg0 { preallocated(i64) align 8 }"),
        (
            "arg0 { noundef alignstack(16) } arg1 { noext }",
            "arg0 { alignstack(16) } arg1 { noext }",
        ),
        ("fn { sanitize_memory } arg0 { noundef nonnull }", "arg0 { noundef }"),
    ] {
        let callee = ctx.parse_list(callee).unwrap();
        assert_eq!(direct_call(&ctx, &callee), ctx.parse_list(call).unwrap());
    }
}

#[test]
fn a_direct_call_matches_its_callee_and_has_nothing_to_spare() {
    let (ctx, mut rng, mut needed) = (Context::new(), Rng::with_seed(20), 0);
    for _ in 0..300 {
        let sets = [Place::Return, ARG].map(|at| (at, ctx.intern(&arbitrary::set(&mut rng, at))));
        let callee = AttrList::from_sets(&ctx, sets);
        let call = direct_call(&ctx, &callee);
        assert_eq!(abi_match(&call, &callee, 1), Ok(()));
        for (place, set) in &call {
            for kind in set.kinds().filter(|&kind| kind != Kind::NO_EXT) {
                let less = call.edit(&ctx).remove(place, kind).finish();
                assert!(abi_match(&less, &callee, 1).is_err(), "{kind} of {callee:?}");
                needed += 1;
            }
        }
    }
    assert!(needed > 100, "only {needed} attributes were tried");
}

const INTEGERS: [(&str, CInteger); 10] = [
    ("_Bool", CInteger::Bool),
    ("char", CInteger::Char),
    ("signed char", CInteger::Signed(8)),
    ("unsigned char", CInteger::Unsigned(8)),
    ("short", CInteger::Signed(16)),
    ("unsigned short", CInteger::Unsigned(16)),
    ("int", CInteger::Signed(32)),
    ("unsigned", CInteger::Unsigned(32)),
    ("long long", CInteger::Signed(64)),
    ("unsigned long long", CInteger::Unsigned(64)),
];

/// Clang's answers for [`INTEGERS`] as a parameter and as a result: `s` for `signext`, `z` for
/// `zeroext`.
const ANSWERS: [(&str, &str, &str); 10] = [
    ("x86_64-unknown-linux-gnu", "zsszsz----", "zsszsz----"),
    ("x86_64-pc-windows-msvc", "z---------", "z---------"),
    ("aarch64-unknown-linux-gnu", "----------", "----------"),
    ("arm64-apple-macosx14.0", "zsszsz----", "zsszsz----"),
    ("riscv64-unknown-linux-gnu", "zzszszss--", "zzszszss--"),
    ("s390x-unknown-linux-gnu", "zzszszsz--", "zzszszsz--"),
    ("powerpc64le-unknown-linux-gnu", "zzszszsz--", "zzszszsz--"),
    ("mips-unknown-linux-gnu", "zsszszsssz", "zsszsz----"),
    ("loongarch64-unknown-linux-gnu", "zsszszss--", "zsszszss--"),
    ("wasm32-unknown-unknown", "zsszsz----", "zsszsz----"),
];

fn ours(triple: &str, place: Place, integer: CInteger) -> String {
    extension(triple, place, integer).unwrap().map(|attr| attr.to_string()).unwrap_or_default()
}

#[test]
fn each_target_extends_its_own_integers() {
    for (triple, parameters, results) in ANSWERS {
        let letters = [ARG, Place::Return].map(|place| {
            let words = INTEGERS.map(|(_, integer)| ours(triple, place, integer));
            String::from_iter(words.map(|word| word.chars().next().unwrap_or('-')))
        });
        assert_eq!(letters, [parameters, results], "{triple}");
    }
    assert_eq!(ours("s390x-unknown-linux-gnu", ARG, CInteger::Struct(16)), "noext");
    assert_eq!(ours("x86_64-unknown-linux-gnu", ARG, CInteger::Struct(16)), "");
}

#[test]
fn what_is_not_known_is_an_error() {
    for (triple, place, integer, cause) in [
        ("avr-unknown-unknown", ARG, CInteger::Bool, "\"avr-unknown-unknown\" is not known"),
        ("", ARG, CInteger::Bool, "\"\" is not known"),
        ("x86_64-linux-gnu", ARG, CInteger::Signed(24), "and not 24"),
        ("x86_64-linux-gnu", Place::Function, CInteger::Bool, "not a function"),
    ] {
        assert_error(extension(triple, place, integer), cause);
    }
}

const MORE_TRIPLES: &str = "x86_64-apple-macosx14.0 x86_64-w64-windows-gnu x86_64-pc-windows-cygnus \
    x86_64-unknown-uefi x86_64-unknown-linux-gnux32 i686-unknown-linux-gnu i686-pc-windows-msvc \
    aarch64-pc-windows-msvc aarch64-linux-android aarch64_be-unknown-linux-gnu arm64_32-apple-watchos \
    arm64ec-pc-windows-msvc aarch64-apple-none-macho armv7-unknown-linux-gnueabihf thumbv7-pc-windows-msvc \
    armv7-apple-ios thumbv7m-none-eabi riscv32-unknown-elf powerpc-unknown-linux-gnu \
    powerpc64-unknown-linux-gnu powerpc-ibm-aix powerpc64-ibm-aix mipsel-unknown-linux-gnu \
    mips64el-unknown-linux-gnuabi64 mips64-unknown-linux-gnuabin32 loongarch32-unknown-elf \
    wasm64-unknown-unknown wasm32-unknown-emscripten sparc-unknown-linux-gnu sparcv9-sun-solaris \
    hexagon-unknown-linux-musl";

fn compare_with_clang(clang: &str, triples: &[&str]) {
    let mut types = Vec::from(INTEGERS.map(|(name, integer)| (name.to_owned(), integer)));
    let mut source = String::new();
    for bytes in [1, 2, 4, 8] {
        writeln!(source, "struct s{bytes} {{ char c[{bytes}]; }};").unwrap();
        types.push((format!("struct s{bytes}"), CInteger::Struct(8 * bytes)));
    }
    // Last, since not every target has them.
    types.push(("__int128".to_owned(), CInteger::Signed(128)));
    types.push(("unsigned __int128".to_owned(), CInteger::Unsigned(128)));
    for (n, (name, _)) in types.iter().enumerate() {
        let guard = if name.contains("128") { "defined(__SIZEOF_INT128__)" } else { "1" };
        let functions = format!("void take{n}({name} x) {{}} {name} give{n}(void) {{ for (;;); }}");
        writeln!(source, "#if {guard}\n{functions}\n#endif").unwrap();
    }
    for triple in triples {
        let command =
            format!("{clang} --no-default-config --target={triple} -x c -S -emit-llvm -o - -");
        let text = String::from_utf8(run(&command, &source)).unwrap();
        let module = read(&text);
        assert!(module.functions().len() >= 2 * (types.len() - 2), "{triple}");
        for (pair, (name, integer)) in module.functions().chunks(2).zip(&types) {
            for (function, place) in pair.iter().zip([ARG, Place::Return]) {
                let symbol = format!("{}(", function.name());
                let (result, parameters) = text.split_once(&symbol).unwrap();
                // What the target passes in memory is no integer of LLVM's.
                if parameters.starts_with("ptr") || (place != ARG && result.ends_with("void ")) {
                    continue;
                }
                let kinds = [Kind::SIGN_EXT, Kind::ZERO_EXT, Kind::NO_EXT];
                let theirs = kinds.iter().find_map(|&kind| function.attrs().get(place).get(kind));
                let ours = extension(triple, place, *integer).unwrap();
                assert_eq!(ours, theirs, "{name} as {place} on {triple}");
            }
        }
    }
}

#[test]
#[ignore = "needs clang 22 and 23"]
fn clang_extends_as_we_do() {
    let main_triples = ANSWERS.map(|(triple, ..)| triple);
    compare_with_clang("clang-22", &main_triples);
    if std::env::var_os("IRATTR_ABI_SWEEP").is_some() {
        compare_with_clang("clang-22", &Vec::from_iter(MORE_TRIPLES.split_whitespace()));
    }
    compare_with_clang("clang-23", &main_triples);
    // Clang 22 treats it as Linux.
    compare_with_clang("clang-23", &["s390x-ibm-zos"]);
}
