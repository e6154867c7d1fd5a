//! Builds `llvm.cpp` against LLVM's static libraries, and asks it to read files.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/modules/llvm.cpp");
const PROGRAM: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/llvm-modules-peer");

/// One reading of a module.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub(crate) seconds: f64,
    /// The attributes found, on which both sides must agree.
    pub(crate) count: usize,
}

pub(crate) struct Peer(Child);

fn config(flags: &str) -> Option<String> {
    let output = Command::new("llvm-config-22").args(flags.split(' ')).output().ok()?;
    String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
}

impl Peer {
    /// Returns `None` if the headers and static libraries of LLVM 22 are not installed.
    pub(crate) fn start() -> Option<Peer> {
        std::fs::metadata(format!("{}/llvm/IR", config("--includedir")?.trim())).ok()?;
        let libraries = config("--link-static --libs asmparser bitreader")?;
        let modified = |path| std::fs::metadata(path).and_then(|file| file.modified()).ok();
        if modified(PROGRAM) < modified(SOURCE) {
            let mut compiler = Command::new("c++");
            compiler.args(config("--cxxflags --ldflags")?.split_whitespace());
            compiler.args(["-std=c++20", "-O2", "-DNDEBUG", SOURCE, "-o", PROGRAM]);
            compiler.args(libraries.split_whitespace()).args(["-lz", "-lzstd"]);
            let status = compiler.status().expect("`c++` should be installed");
            assert!(status.success(), "{SOURCE} does not compile");
        }
        let mut peer = Command::new(PROGRAM);
        Some(Peer(peer.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()))
    }

    pub(crate) fn read(&mut self, path: &Path) -> Sample {
        writeln!(self.0.stdin.as_mut().unwrap(), "{}", path.display()).unwrap();
        let mut answer = String::new();
        BufReader::new(self.0.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
        let (seconds, count) = answer.trim().split_once(' ').expect("the peer should answer");
        Sample { seconds: seconds.parse().unwrap(), count: count.parse().unwrap() }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // This closes its input, which ends it.
        _ = self.0.wait();
    }
}
