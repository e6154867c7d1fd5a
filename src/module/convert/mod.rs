//! Rewriting all of a text module but its attributes, so that another release loads it.
//!
//! The text is parsed once, by the whole grammar, and every construct is kept, rewritten, dropped
//! or refused. Nothing is passed over, so what is not known to exist in the target cannot reach it.
//! What a release has comes from three places: `releases::Change` for what is converted here by
//! name, the measured `releases::Words` for the rest of the grammar, and `known` for intrinsics.
//!
//! | File | Job |
//! |---|---|
//! | `converter`, `output` | What is known so far; the changes to the text, and what they drop |
//! | `top_level`, `instructions`, `calls`, `values`, `metadata` | The grammar, from the outside in |
//! | `prototype`, `lookup`, `intrinsics` | Whether the target has an intrinsic, and what is done with its uses |
//! | `rewrites`, `expand` | What is written for one that it lacks |
//! | `floats`, `rounding` | Floating-point literals |
//! | `machine` | The data layout and the processor |
//! | `nodes`, `linked`, `locals` | Metadata that can be judged only once all of it has been read |
//! | `comments` | `/* */` |

mod calls;
mod comments;
mod converter;
mod expand;
mod floats;
mod instructions;
mod intrinsics;
mod linked;
mod locals;
mod lookup;
mod machine;
mod metadata;
mod nodes;
mod output;
mod prototype;
mod rewrites;
mod rounding;
mod top_level;
mod values;

use crate::releases::Change;
use crate::{Error, Release};
use converter::Converter;

/// A module as its target loads it.
pub(crate) struct Converted {
    /// `None` if it is fine as it was.
    pub(crate) text: Option<Vec<u8>>,
    /// Each sort of thing that the target could not take and can do without, and how often.
    pub(crate) dropped: Vec<(String, usize)>,
}

/// Converts `text`, whose attributes are already spelled for `target`.
///
/// Constructs are told by how they are written, since a module may have passed through the tools of
/// several releases. `writer` decides only whether its summary and orders of uses can stay.
pub(crate) fn convert(
    text: &[u8],
    writer: Option<Release>,
    target: Release,
) -> Result<Converted, Error> {
    let mut converter = Converter::new(text, target);
    converter.module(writer).map_err(|error| error.located(text))?;
    let (mut converted, dropped) = converter.output.finish();
    if !target.has(Change::BLOCK_COMMENTS) {
        converted = comments::to_line_ends(converted.as_deref().unwrap_or(text)).or(converted);
    }
    Ok(Converted { text: converted, dropped })
}
