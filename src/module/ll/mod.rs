//! The reader of text modules. It parses what leads up to an attribute, and skips the rest.
//!
//! Each file adds methods to [`TextReader`], and calls only those of the files after it:
//! `top_level`, `function`, `head`, `attrs`, `value`, `state`. Then `finish` makes the module.

mod attrs;
mod finish;
mod function;
mod head;
mod landmarks;
mod linkage;
mod named;
mod names;
mod outline;
mod phrases;
mod state;
mod top_level;
mod value;

pub(super) use names::never_defined;
pub(super) use outline::{GroupText, Outline};
use state::TextReader;

use super::model::Module;
use super::not_ir;
use super::options::Options;
use crate::{Context, Error, ErrorKind};

pub(super) const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

/// The outline has groups and variables only with [`Options::for_editing`].
pub(super) fn read(
    ctx: &Context,
    source: &[u8],
    options: Options,
) -> Result<(Module, Outline), Error> {
    let text = source.strip_prefix(UTF8_MARK).unwrap_or(source);
    let read = if text.trim_ascii().is_empty() {
        Err(Error::of(ErrorKind::Syntax, "the file is empty: expected LLVM IR").at(0..0))
    } else {
        let mut reader = TextReader::new(ctx, source, source.len() - text.len(), options);
        match reader.entities() {
            Ok(()) => reader.finish(),
            Err(error) if reader.has_read_an_entity => Err(error),
            Err(error) => Err(not_ir::diagnose(source).unwrap_or(error)),
        }
    };
    read.map_err(|error| error.located(source))
}
