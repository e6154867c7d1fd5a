//! Reading many files at once.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use indicatif::{ParallelProgressIterator, ProgressBar, ProgressFinish};
use irattr::Context;
use irattr::module::{Module, Reader};
use rayon::prelude::*;

use crate::container;
use crate::output::{Output, Problem};

/// The modules of one file.
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) modules: Vec<Module>,
}

/// Reads `paths` in parallel, and returns what `digest` makes of each readable one, in order. It
/// gets the file's contents too, which are freed afterwards.
pub(crate) fn read_all<T: Send>(
    paths: &[PathBuf],
    reader: &Reader,
    output: &mut Output,
    digest: impl Fn(Input, &[u8]) -> T + Sync,
) -> Vec<T> {
    // The bar draws itself only on a terminal.
    let bar =
        if paths.len() > 1 { ProgressBar::new(paths.len() as u64) } else { ProgressBar::hidden() };
    let first_stdin = paths.iter().position(|path| is_stdin(path));
    let read = |(position, path): (usize, &PathBuf)| {
        let name = if is_stdin(path) { "<stdin>".to_owned() } else { path.display().to_string() };
        if is_stdin(path) && Some(position) != first_stdin {
            return Err(problem(&name, "standard input can be read only once"));
        }
        let bytes = contents(path).map_err(|error| problem(&name, error))?;
        let modules = modules(&name, &bytes, reader)?;
        let skipped = modules.iter().flat_map(Module::skipped);
        let skipped: Vec<_> = skipped
            .map(|item| Problem { line: item.line(), ..problem(&name, item.message()) })
            .collect();
        Ok((digest(Input { name, modules }, &bytes), skipped))
    };
    let results: Vec<_> = paths
        .par_iter()
        .enumerate()
        .progress_with(bar.with_finish(ProgressFinish::AndClear))
        .map(read)
        .collect();

    let mut digests = Vec::new();
    for result in results {
        match result {
            Ok((digest, skipped)) => {
                skipped.into_iter().for_each(|item| output.skip(item));
                digests.push(digest);
            }
            Err(error) => output.fail(error),
        }
    }
    digests
}

pub(crate) fn problem(file: &str, message: impl ToString) -> Problem {
    Problem { file: file.to_owned(), line: None, column: None, message: message.to_string() }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The file's bytes, in UTF-8 if a byte-order mark says that they are text of another encoding.
fn contents(path: &Path) -> io::Result<Vec<u8>> {
    let file: Box<dyn Read> =
        if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(file)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn modules(name: &str, bytes: &[u8], reader: &Reader) -> Result<Vec<Module>, Problem> {
    let ctx = Context::new();
    let mut modules = Vec::new();
    for part in container::parts(bytes).map_err(|message| problem(name, message))? {
        modules.extend(reader.read(&ctx, part.bytes).map_err(|error| {
            let member = part.member.map(|member| format!("member {member}: ")).unwrap_or_default();
            Problem {
                line: error.line(),
                column: error.column(),
                ..problem(name, member + error.message())
            }
        })?);
    }
    Ok(modules)
}
