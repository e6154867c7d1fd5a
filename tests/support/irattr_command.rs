//! Running the `irattr` command from code. Most of its tests are pages: see `tests/cli/pages.rs`.

use std::process::Command;

use super::files::Scratch;
use super::process::{Outcome, finish, program};

pub(crate) fn command(args: &[&str]) -> Command {
    program(env!("CARGO_BIN_EXE_irattr"), args)
}

pub(crate) fn irattr(args: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    finish(&mut command(args), input)
}

impl Scratch {
    /// Runs the command in this directory.
    pub(crate) fn irattr(&self, args: &[&str]) -> Outcome {
        finish(command(args).current_dir(self.path("")), "")
    }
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
