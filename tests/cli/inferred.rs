//! `list --inferred` against `inferattrs`, on what real compilers write.

use crate::support::libllvm::LibLlvm;
use crate::support::{irattr, release, run};

const SOURCES: [&str; 2] = ["samples/inventory.c", "tests/cli/sources/libraries.cpp"];

fn rows(args: &[&str], module: &[u8]) -> String {
    let outcome = irattr(&[&["list", "-"], args].concat(), module);
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
    outcome.stdout
}

fn check(major: u32, compile: &str) {
    let module = run(compile, "");
    let theirs = LibLlvm::new(release(major)).run_passes(c"inferattrs", &module);
    let ours = rows(&["--inferred", "--writer", &major.to_string()], &module);
    assert_eq!(ours, rows(&[], theirs.as_bytes()), "{compile}");
    assert_ne!(ours, rows(&[], &module), "nothing was inferred: {compile}");
}

#[test]
#[ignore = "needs clang 22 and 23"]
fn c_and_cpp_get_the_rows_of_the_pass() {
    for (major, source) in [22, 23].into_iter().flat_map(|major| SOURCES.map(|it| (major, it))) {
        let flags =
            "--no-default-config --target=x86_64-linux-gnu -O2 -Xclang -disable-llvm-passes";
        check(major, &format!("clang-{major} {flags} -S -emit-llvm -o - {source}"));
    }
}

#[test]
#[ignore = "needs the libraries of LLVM 22 and 23, and a rustc whose LLVM is no newer"]
fn rust_gets_the_rows_of_the_pass() {
    let flags = "--crate-type=lib --emit=llvm-ir -O -C no-prepopulate-passes";
    for major in [22, 23] {
        check(major, &format!("rustc {flags} -o - tests/cli/sources/libraries.rs"));
    }
}
