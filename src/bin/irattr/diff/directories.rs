//! Which file of one directory is which of the other.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::output::{InputName, Output, counted};

/// A build directory holds much else, and what is not named as IR is not opened.
const EXTENSIONS: [&str; 8] = ["ll", "bc", "o", "obj", "lo", "a", "lib", "rlib"];

/// The paths, from `directory`, of the files to compare at any depth in it.
pub(super) fn files_in(directory: &Path, output: &mut Output) -> BTreeSet<PathBuf> {
    let (mut files, mut others) = (BTreeSet::new(), 0);
    for entry in WalkDir::new(directory).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.file_type().is_file() && is_named_as_ir(entry.path()) => {
                files.extend(entry.path().strip_prefix(directory).map(Path::to_owned))
            }
            Ok(_) => others += 1,
            Err(error) => {
                let name = InputName::of(error.path().unwrap_or(directory));
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                output.fail(name.problem(cause));
            }
        }
    }
    if others > 0 {
        let (name, others) = (InputName::of(directory), counted(others, "file"));
        let endings = EXTENSIONS.join(", .");
        output.warn(format_args!("{name}: left out {others} not ending in .{endings}"));
    }
    files
}

fn is_named_as_ir(path: &Path) -> bool {
    path.extension().is_some_and(|own| EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
