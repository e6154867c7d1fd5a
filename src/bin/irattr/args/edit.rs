//! The arguments of `irattr edit`, with their help.

use std::path::{Path, PathBuf};

use clap::Args;
use irattr::Release;

use super::Format;
use super::values::release;
use crate::changes::{Addition, Removal};
use crate::filter::NamePattern;

/// Remove, add or respell attributes in a text module, and keep every other byte
#[derive(Args)]
#[command(after_help = "\
PLACE is `fn`, `ret` or `argN`, from 0. Removals come first, then additions, then `--llvm`.

Example:
  irattr edit *.ll --in-place --remove optnone --remove noinline
  irattr edit main.ll -f 'parse_*' --calls --add 'arg0:nonnull align 8'
  irattr edit main.ll --llvm 19 -o main-19.ll")]
pub(crate) struct EditArgs {
    /// A text module, or with `--in-place` any number; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,

    /// Write to this file [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Replace each FILE
    #[arg(short, long, conflicts_with = "output")]
    pub(crate) in_place: bool,

    /// Edit only functions with this name; `*` and `?` are wildcards. May be repeated
    #[arg(short, long, value_name = "NAME")]
    pub(crate) function: Vec<NamePattern>,

    /// Give the whole edit to the calls of those functions, or without `--function` to every call. Removed promises and changes of the ABI reach direct calls anyway
    #[arg(long)]
    pub(crate) calls: bool,

    /// Remove this kind (`align`), attribute (`align 8`) or string key, from PLACE or from every place. May be repeated
    #[arg(long, value_name = "[PLACE:]WHAT")]
    pub(crate) remove: Vec<Removal>,

    /// Add these attributes, to PLACE or to `fn`. May be repeated
    #[arg(long, value_name = "[PLACE:]ATTRS")]
    pub(crate) add: Vec<Addition>,

    /// Convert the module for this LLVM release, 5 to 23, or refuse it
    #[arg(long, value_name = "N", value_parser = release)]
    pub(crate) llvm: Option<Release>,

    /// With `--llvm`, respell only the attributes, although that release may then refuse the rest
    #[arg(long, requires = "llvm")]
    pub(crate) attributes_only: bool,
}

impl EditArgs {
    /// Where the edited `file` goes, or `None` for standard output.
    pub(crate) fn destination<'a>(&'a self, file: &'a Path) -> Option<&'a Path> {
        let path = if self.in_place { Some(file) } else { self.output.as_deref() };
        path.filter(|path| *path != Path::new("-"))
    }

    /// Why the arguments cannot be used together, where clap does not see it.
    pub(crate) fn conflict(&self, format: Format) -> Option<&'static str> {
        let uses_stdout = self.files.iter().any(|file| self.destination(file).is_none());
        if self.in_place {
            uses_stdout.then_some("standard input cannot be edited `--in-place`")
        } else if self.files.len() > 1 {
            Some("several files can only be edited `--in-place`")
        } else {
            (uses_stdout && format == Format::Json).then_some(
                "`--format json` takes standard output, so the module needs `-o` or `--in-place`",
            )
        }
    }
}
