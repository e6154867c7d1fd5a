//! The installed Rust's `std` as a module. Its library carries the bitcode, with debug information.

use std::path::Path;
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

/// Needs the tools of LLVM 22.
pub(crate) fn bitcode_and_text() -> (Vec<u8>, Vec<u8>) {
    let scratch = tempfile::tempdir().unwrap();
    let here = scratch.path();
    let libraries = String::from_utf8(run("rustc", &["--print", "target-libdir"], here)).unwrap();
    run("llvm-ar-22", &["x", &file_in(Path::new(libraries.trim()), "libstd-", ".rlib")], here);
    let object = file_in(here, "std-", ".o");
    run("llvm-objcopy-22", &["--dump-section=.llvmbc=std.bc", &object, "rest.o"], here);
    (std::fs::read(here.join("std.bc")).unwrap(), run("opt-22", &["-S", "std.bc", "-o", "-"], here))
}
