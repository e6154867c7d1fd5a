//! What real compilers write, converted for another release. `scripts/conversion-survey.sh` does
//! the same for many more modules.

use crate::conversions::convert;
use crate::support::libllvm::LibLlvm;
use crate::support::{Scratch, data, release, run, std_rlib};

fn clang(major: u32) -> String {
    format!("clang-{major} --no-default-config -w")
}

fn compile(major: u32, source: &str, flags: &str) -> String {
    let compiler = if major < 19 { format!("clang-{major}") } else { clang(major) };
    let standard = if source.ends_with(".cpp") { "-std=c++20" } else { "" };
    let line =
        format!("{compiler} {flags} {standard} -S -emit-llvm tests/data/programs/{source} -o -");
    String::from_utf8(run(&line, "")).unwrap()
}

/// What the program prints once that release has compiled and linked it.
fn output(major: u32, module: &str, libraries: &str) -> String {
    let scratch = Scratch::new();
    let [object, program] = ["a.o", "a"].map(|name| scratch.path(name).display().to_string());
    run(&format!("{} -fPIE -c -x ir - -o {object}", clang(major)), module);
    run(&format!("g++ {object} {libraries} -o {program}"), "");
    String::from_utf8(run(&program, "")).unwrap()
}

#[track_caller]
fn check_runs_the_same(writer: u32, module: &str, target: u32, libraries: &str) {
    let expected = output(writer, module, libraries);
    let converted = convert(module, release(target)).unwrap();
    LibLlvm::new(release(target)).load(&converted).unwrap();
    assert!(converted != module && !expected.is_empty());
    assert_eq!(output(target, &converted, libraries), expected);
}

#[test]
#[ignore = "needs clang 19, 22 and 23"]
fn c_and_cpp_programs_print_the_same() {
    for (writer, source, flags, target) in [
        (23, "numbers.c", "-O2 -g -fno-math-errno", 19),
        (23, "system.c", "-O2 -g -flto=thin", 22),
        (23, "coroutine.cpp", "-O1 -Xclang -disable-llvm-passes", 19),
        (22, "objects.cpp", "-O2 -g", 19),
        (19, "coroutine.cpp", "-O1 -Xclang -disable-llvm-passes", 23),
    ] {
        let module = compile(writer, source, &format!("--target=x86_64-linux-gnu {flags}"));
        check_runs_the_same(writer, &module, target, "");
    }
}

#[test]
#[ignore = "needs clang 19 and 23"]
fn a_rust_program_prints_the_same() {
    let flags = "--edition 2024 -O -g -C prefer-dynamic -C codegen-units=1 --emit llvm-ir";
    let module = run(&format!("rustc {flags} tests/data/programs/program.rs -o -"), "");
    let module = String::from_utf8(module).unwrap();
    let library = std_rlib("std").replace(".rlib", ".so");
    let libraries = format!("{library} -Wl,-rpath,{}", library.rsplit_once('/').unwrap().0);
    let [newest, old] =
        [23, 19].map(|major| output(major, &convert(&module, release(major)).unwrap(), &libraries));
    assert_eq!((&*old, &*newest), ("1025.644 false true 3\n", "1025.644 false true 3\n"));
}

#[test]
#[ignore = "needs clang 19 and 22"]
fn expanded_intrinsics_give_what_the_intrinsics_give() {
    let module = String::from_utf8(data("programs/expansions.ll")).unwrap();
    check_runs_the_same(22, &module, 19, "");
}

#[test]
#[ignore = "needs clang 14, 22 and 23, and LLVM 19"]
fn modules_for_other_targets_load_wherever_they_are_not_refused() {
    for (writer, source, flags, takers) in [
        (23, "system.c", "--target=aarch64-linux-gnu -O1 -g -fsanitize=thread", &[19, 22, 23][..]),
        (23, "objects.cpp", "--target=x86_64-windows-msvc -O2 -g", &[19, 22, 23]),
        (22, "numbers.c", "--target=riscv64-linux-gnu -O3 -march=rv64gcv", &[19, 22, 23]),
        (22, "system.c", "--target=powerpc64le-linux-gnu -g", &[19, 22, 23]),
        (14, "objects.cpp", "-O2 -g", &[14, 19, 22, 23]),
    ] {
        let module = compile(writer, source, flags);
        for major in [14, 19, 22, 23] {
            let converted = convert(&module, release(major));
            assert_eq!(
                converted.is_ok(),
                takers.contains(&major),
                "{flags} for {major}: {:?}",
                converted.err()
            );
            if let Ok(text) = converted {
                assert_eq!(
                    LibLlvm::new(release(major)).load(&text).err(),
                    None,
                    "{flags} in {major}"
                );
            }
        }
    }
}
