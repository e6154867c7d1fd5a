//! The project's files, and scratch files.

use std::fs;
use std::path::{Path, PathBuf};

use snapbox::assert::DEFAULT_ACTION_ENV;
use snapbox::data::DataFormat;
use snapbox::{Assert, Data};

pub(crate) fn path(from_root: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(from_root)
}

pub(crate) fn file(from_root: &str) -> Vec<u8> {
    fs::read(path(from_root)).unwrap_or_else(|error| panic!("{from_root}: {error}"))
}

/// A file of `tests/data`.
pub(crate) fn data(name: &str) -> Vec<u8> {
    file(&format!("tests/data/{name}"))
}

/// Asserts that a file of the project holds `text`. With `SNAPSHOTS=overwrite`, writes it instead.
#[track_caller]
pub(crate) fn assert_up_to_date(file: &Path, text: &str) {
    let stored = Data::read_from(file, Some(DataFormat::Text)).raw();
    Assert::new().action_env(DEFAULT_ACTION_ENV).eq(text, stored);
}

/// A directory that is removed afterwards.
pub(crate) struct Scratch(tempfile::TempDir);

impl Scratch {
    pub(crate) fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    pub(crate) fn with<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Scratch {
        let scratch = Scratch::new();
        files.iter().for_each(|(name, bytes)| scratch.write(name, bytes));
        scratch
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Makes the directories that `name` needs.
    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Copies the files of one of the project's directories into the directory `name`.
    pub(crate) fn copy_from(&self, from_root: &str, name: &str) {
        let entries = path(from_root).read_dir().unwrap().map(Result::unwrap);
        for entry in entries.filter(|entry| entry.path().is_file()) {
            let name = format!("{name}/{}", entry.file_name().display());
            self.write(&name, fs::read(entry.path()).unwrap());
        }
    }
}
