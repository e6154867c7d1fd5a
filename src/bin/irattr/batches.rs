//! Reading many files in parallel, with only a few in memory at a time.

use std::fs;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use indicatif::{ProgressBar, ProgressFinish};
use irattr::module::Reader;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::input::{Input, is_stdin};
use crate::interrupts;
use crate::output::Output;

/// Files are read together until their sizes add up to this, or to the size of the largest. So the
/// peak of memory follows the largest file, however many files and cores there are.
const BATCH_BYTES: u64 = 2 << 20;

/// Even an empty module costs some kilobytes.
const BATCH_FILES: usize = 128;

/// Each thread keeps some memory of its own: with 64, many small files took 49 MB instead of 18.
const MAX_THREADS: usize = 8;

static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // The threads inherit this, which leaves interrupts to the main one.
    let _held = interrupts::hold();
    ThreadPoolBuilder::new().num_threads(cores.min(MAX_THREADS)).build().ok()
});

/// The files of a command, divided into batches.
pub(crate) struct Batches<'a> {
    paths: &'a [PathBuf],
    reader: &'a Reader,
    /// Each range of `paths`, with its inputs if [`preview`](Self::preview) had to keep them.
    batches: Vec<(Range<usize>, Option<Vec<Input>>)>,
}

/// The size of a file that can be read twice, which a pipe cannot.
fn size_of_file(path: &Path) -> Option<u64> {
    let metadata = fs::metadata(path).ok().filter(|metadata| metadata.is_file());
    metadata.filter(|_| !is_stdin(path)).map(|metadata| metadata.len())
}

/// Divides `paths` into runs of files that may be in memory together.
pub(crate) fn divide(paths: &[PathBuf]) -> Vec<Range<usize>> {
    let sizes = Vec::from_iter(paths.iter().map(|path| size_of_file(path)));
    let limit = sizes.iter().flatten().fold(BATCH_BYTES, |limit, &size| limit.max(size));
    let mut batches: Vec<Range<usize>> = Vec::new();
    let mut total = 0;
    for (position, size) in sizes.into_iter().map(|size| size.unwrap_or(limit)).enumerate() {
        match batches.last_mut() {
            Some(batch) if total + size <= limit && batch.len() < BATCH_FILES => {
                (batch.end, total) = (position + 1, total + size);
            }
            _ => {
                batches.push(position..position + 1);
                total = size;
            }
        }
    }
    batches
}

/// Returns what `work` makes of each position of a batch, in order.
pub(crate) fn in_parallel<T: Send>(
    batch: Range<usize>,
    work: impl Fn(usize) -> T + Send + Sync,
) -> Vec<T> {
    // A large file stays on this thread: the allocator keeps what each thread has freed.
    match (batch.len() > 1).then(|| POOL.as_ref()).flatten() {
        Some(pool) => pool.install(|| batch.into_par_iter().map(work).collect()),
        None => batch.map(work).collect(),
    }
}

/// It draws itself only on a terminal.
pub(crate) fn progress_bar(batches: usize, files: usize) -> ProgressBar {
    match batches {
        1 => ProgressBar::hidden(),
        _ => ProgressBar::new(files as u64).with_finish(ProgressFinish::AndClear),
    }
}

impl<'a> Batches<'a> {
    pub(crate) fn new(paths: &'a [PathBuf], reader: &'a Reader) -> Batches<'a> {
        let batches = divide(paths).into_iter().map(|batch| (batch, None)).collect();
        Batches { paths, reader, batches }
    }

    /// For a command that holds all its files anyway.
    pub(crate) fn all_at_once(paths: &'a [PathBuf], reader: &'a Reader) -> Batches<'a> {
        Batches { paths, reader, batches: vec![(0..paths.len(), None)] }
    }

    /// Shows `look` each file ahead of [`for_each`](Self::for_each), and reports nothing.
    ///
    /// Reading the files again costs less than holding them all.
    pub(crate) fn preview(&mut self, mut look: impl FnMut(&Input)) {
        let bar = progress_bar(self.batches.len(), self.paths.len());
        for index in 0..self.batches.len() {
            let range = self.batches[index].0.clone();
            let inputs = self.read(range.clone());
            inputs.iter().for_each(&mut look);
            bar.inc(range.len() as u64);
            let is_once_only = self.paths[range].iter().any(|path| size_of_file(path).is_none());
            if is_once_only || self.batches.len() == 1 {
                self.batches[index].1 = Some(inputs);
            }
        }
    }

    /// Gives `consume` each file in order, after reporting what could not be read of it. A file of
    /// which nothing could be read is only reported.
    pub(crate) fn for_each(
        self,
        output: &mut Output,
        mut consume: impl FnMut(Input, &mut Output) -> io::Result<()>,
    ) -> io::Result<()> {
        self.for_each_unreported(output, |mut input, output| {
            input.report(output);
            if input.units.is_empty() { Ok(()) } else { consume(input, output) }
        })
    }

    /// Gives `consume` every file in order, and leaves [`Input::report`] to it.
    pub(crate) fn for_each_unreported(
        mut self,
        output: &mut Output,
        mut consume: impl FnMut(Input, &mut Output) -> io::Result<()>,
    ) -> io::Result<()> {
        let bar = progress_bar(self.batches.len(), self.paths.len());
        for (range, kept) in std::mem::take(&mut self.batches) {
            let inputs = kept.unwrap_or_else(|| self.read(range.clone()));
            bar.suspend(|| {
                inputs.into_iter().try_for_each(|input| consume(input, output))?;
                output.flush()
            })?;
            bar.inc(range.len() as u64);
        }
        Ok(())
    }

    fn read(&self, range: Range<usize>) -> Vec<Input> {
        let read = |position: usize| match &self.paths[position] {
            path if is_stdin(path) && self.paths[..position].iter().any(|path| is_stdin(path)) => {
                Input::unreadable(path, "standard input can be read only once")
            }
            path => Input::read(path, self.reader),
        };
        in_parallel(range, read)
    }
}
