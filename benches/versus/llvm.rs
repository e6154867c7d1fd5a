//! Builds `llvm.cpp`, and asks it for rows.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use crate::rows::Sample;
use crate::workload;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/versus/llvm.cpp");
const PROGRAM: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/llvm-peer");

/// The ways in which LLVM's API can do the work of `row`. `llvm.cpp` describes them.
pub(crate) fn routes(row: &str) -> &'static [&'static str] {
    match row.split('_').next() {
        Some("build") => &["array", "builder"],
        Some("edit" | "threads") => &["array", "builder", "method"],
        _ => &["array"],
    }
}

pub(crate) struct Llvm(Child);

impl Llvm {
    /// Returns `None` if the headers of LLVM 22 are not installed.
    pub(crate) fn start() -> Option<Llvm> {
        let config = |flags: &[&str]| {
            let output = Command::new("llvm-config-22").args(flags).output().ok()?;
            String::from_utf8(output.stdout).ok()
        };
        std::fs::metadata(format!("{}/llvm/IR", config(&["--includedir"])?.trim())).ok()?;

        let modified = |path| std::fs::metadata(path).and_then(|file| file.modified()).ok();
        if modified(PROGRAM) < modified(SOURCE) {
            let mut compiler = Command::new("c++");
            compiler.args(config(&["--cxxflags", "--ldflags"])?.split_whitespace());
            compiler.args(["-std=c++20", "-O2", "-DNDEBUG", "-pthread", SOURCE]);
            // Statically, as clang and rustc link it: calls into the shared library are slower.
            let libraries = config(&["--link-static", "--libs", "asmparser", "core"])?;
            compiler.args(libraries.split_whitespace()).args(["-lz", "-lzstd"]);
            let status =
                compiler.args(["-o", PROGRAM]).status().expect("`c++` should be installed");
            assert!(status.success(), "{SOURCE} does not compile");
        }
        let mut peer = Command::new(PROGRAM);
        peer.arg(workload::FILE).stdin(Stdio::piped()).stdout(Stdio::piped());
        Some(Llvm(peer.spawn().unwrap()))
    }

    pub(crate) fn measure(&mut self, row: &str, route: &str) -> Sample {
        writeln!(self.0.stdin.as_mut().unwrap(), "{row} {route}").unwrap();
        let mut answer = String::new();
        BufReader::new(self.0.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
        let (cost, checksum) = answer.trim().split_once(' ').expect("the peer should answer");
        Sample { cost: cost.parse().unwrap(), checksum: checksum.parse().unwrap() }
    }
}

impl Drop for Llvm {
    fn drop(&mut self) {
        // This closes its input, which ends it.
        _ = self.0.wait();
    }
}
