//! Real modules, made from what is installed. They need the tools of LLVM 22.

use std::path::{Path, PathBuf};
use std::process::Command;

fn run(program: &str, arguments: &[&str], directory: &Path) -> Vec<u8> {
    let output = Command::new(program).args(arguments).current_dir(directory).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run `{program}`: {error}"));
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn file_in(directory: &Path, start: &str, end: &str) -> String {
    let names = directory.read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let mut names = names.filter_map(|name| name.into_string().ok());
    let name = names.find(|name| name.starts_with(start) && name.ends_with(end)).unwrap();
    directory.join(name).display().to_string()
}

/// Writes `NAME.bc` into `directory`: the bitcode that a library of the installed Rust, such as
/// `std`, carries. It has debug information.
pub(crate) fn rust_library(name: &str, directory: &Path) -> PathBuf {
    let run = |program, arguments: &[&str]| run(program, arguments, directory);
    let libraries = String::from_utf8(run("rustc", &["--print", "target-libdir"])).unwrap();
    run(
        "llvm-ar-22",
        &["x", &file_in(Path::new(libraries.trim()), &format!("lib{name}-"), ".rlib")],
    );
    let object = file_in(directory, &format!("{name}-"), ".o");
    run("llvm-objcopy-22", &[&format!("--dump-section=.llvmbc={name}.bc"), &object, "rest.o"]);
    directory.join(name).with_extension("bc")
}

/// Writes the text of a bitcode file beside it.
pub(crate) fn as_text(bitcode: &Path) -> PathBuf {
    let text = bitcode.with_extension("ll");
    let [from, to] = [bitcode, &text].map(|path| path.to_str().unwrap());
    run("opt-22", &["-S", from, "-o", to], Path::new("."));
    text
}

/// Writes `words.bc` into `directory`: `samples/words.cpp` as clang hands it to the optimiser.
pub(crate) fn unoptimised_cpp(directory: &Path) -> PathBuf {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/words.cpp");
    let flags = ["-std=c++17", "-w", "-O2", "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm"];
    run("clang++-22", &[&flags[..], &[source]].concat(), directory);
    directory.join("words.bc")
}
