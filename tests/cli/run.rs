//! Running the command.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Debug, PartialEq)]
pub(crate) struct Outcome {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Outcome {
    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_fine(&self, stdout: &str) {
        assert_eq!((self.status, &*self.stdout, &*self.stderr), (0, stdout, ""));
    }

    #[track_caller]
    pub(crate) fn assert_found(&self, stdout: &str) {
        assert_eq!(
            (self.status, self.stdout.trim_end(), &*self.stderr),
            (1, stdout.trim_end(), "")
        );
    }

    #[track_caller]
    pub(crate) fn assert_refused(&self, cause: &str) {
        assert_eq!((self.status, &*self.stdout), (2, ""), "{self:?}");
        assert!(self.stderr.contains(cause), "{:?} should contain {cause:?}", self.stderr);
    }
}

pub(crate) fn path(from_root: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(from_root)
}

pub(crate) fn command(args: &[&str]) -> Command {
    program(env!("CARGO_BIN_EXE_irattr"), args)
}

/// A program in the project's directory, with every stream piped.
pub(crate) fn program(name: &str, args: &[&str]) -> Command {
    let mut command = Command::new(name);
    command.args(args).current_dir(env!("CARGO_MANIFEST_DIR"));
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub(crate) fn finish(command: &mut Command, input: impl AsRef<[u8]>) -> Outcome {
    let mut child = command.spawn().unwrap();
    // It reads all of its input before it writes, or none of it.
    _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    Outcome {
        status: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

pub(crate) fn irattr(args: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    finish(&mut command(args), input)
}

/// Runs another program, which must succeed.
#[track_caller]
pub(crate) fn tool(name: &str, args: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    let outcome = finish(&mut program(name, args), input);
    assert_eq!(outcome.status, 0, "{name} {args:?}: {}", outcome.stderr);
    outcome
}

pub(crate) fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = b"!<arch>\n".to_vec();
    for (name, data) in members {
        bytes.extend(format!("{:<48}{:<10}`\n", format!("{name}/"), data.len()).bytes());
        bytes.extend(data.iter().chain(&b"\n"[..data.len() % 2]));
    }
    bytes
}

/// The path of one of the standard library's crates, which carry their bitcode.
pub(crate) fn std_rlib(name: &str) -> String {
    let directory = tool("rustc", &["--print", "target-libdir"], "").stdout;
    let files = std::fs::read_dir(directory.trim()).unwrap();
    let mut paths = files.map(|file| file.unwrap().path().display().to_string());
    paths.find(|path| path.contains(&format!("lib{name}-")) && path.ends_with(".rlib")).unwrap()
}

/// A directory that is removed afterwards, in which the command runs.
pub(crate) struct Scratch(tempfile::TempDir);

impl Scratch {
    pub(crate) fn with<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Scratch {
        let scratch = Scratch(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, bytes)| std::fs::write(scratch.path(name), bytes).unwrap());
        scratch
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn irattr(&self, args: &[&str]) -> Outcome {
        finish(command(args).current_dir(&self.0), "")
    }
}
