//! Builds a benchmark's `llvm.cpp`, and puts questions to it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

pub(crate) const WHAT_IS_NEEDED: &str = "`llvm-config-22`, with its headers and static libraries";

/// What one side took for some work, and a digest of the results, on which both sides must agree.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub(crate) cost: f64,
    pub(crate) checksum: u64,
}

/// A program that answers each line of its input with `COST CHECKSUM`.
pub(crate) struct Peer(Child);

fn config(flags: &str) -> Option<String> {
    let output = Command::new("llvm-config-22").args(flags.split(' ')).output().ok()?;
    String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
}

/// Compiles `benches/BENCH/llvm.cpp` with LLVM's `components`, unless it is up to date. Returns the
/// command that runs it, or `None` if [`WHAT_IS_NEEDED`] is not installed.
pub(crate) fn build(bench: &str, components: &str, flags: &[String]) -> Option<Command> {
    std::fs::metadata(format!("{}/llvm/IR", config("--includedir")?.trim())).ok()?;
    let source = format!("{}/benches/{bench}/llvm.cpp", env!("CARGO_MANIFEST_DIR"));
    let program = format!("{}/{bench}-peer", env!("CARGO_TARGET_TMPDIR"));
    let modified = |path| std::fs::metadata(path).and_then(|file| file.modified()).ok();
    if modified(&program) < modified(&source) {
        let mut compiler = Command::new("c++");
        compiler.args(config("--cxxflags --ldflags")?.split_whitespace()).args(flags);
        compiler.args(["-std=c++20", "-O2", "-DNDEBUG", "-pthread", &source, "-o", &program]);
        // Statically, as clang and rustc link it: calls into the shared library are slower.
        let libraries = config(&format!("--link-static --libs {components}"))?;
        // Polly is a package of its own, which no peer uses.
        compiler.args(libraries.split_whitespace().filter(|name| !name.starts_with("-lPolly")));
        let status = compiler.args(["-lz", "-lzstd"]).status().expect("`c++` should be installed");
        assert!(status.success(), "{source} does not compile");
    }
    Some(Command::new(program))
}

impl Peer {
    pub(crate) fn start(command: &mut Command) -> Peer {
        Peer(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }

    pub(crate) fn ask(&mut self, line: &str) -> Sample {
        writeln!(self.0.stdin.as_mut().unwrap(), "{line}").unwrap();
        let mut answer = String::new();
        BufReader::new(self.0.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
        let (cost, checksum) = answer.trim().split_once(' ').expect("the peer should answer");
        Sample { cost: cost.parse().unwrap(), checksum: checksum.parse().unwrap() }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // This closes its input, which ends it.
        _ = self.0.wait();
    }
}
