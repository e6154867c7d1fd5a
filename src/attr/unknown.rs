//! An attribute from an LLVM newer than this crate.

use alloc::boxed::Box;
use alloc::format;
use alloc::sync::Arc;
use core::fmt::{self, Write};

/// An attribute that this crate does not know, kept as it was found.
///
/// Only a reader or parser on a route with [`OnUnknown::Keep`](crate::OnUnknown::Keep) makes one.
/// It is interned, compared, printed and serialized like any other, but never guessed at: the rules
/// need it to match, and writing it for a named release is an error.
///
/// One from text prints as it was written. One from bitcode prints as `<code 112>`, or with a value
/// as `<code 112, tag 1, 9>`, which is not valid IR.
///
/// ```
/// use irattr::text::Parser;
/// use irattr::{OnUnknown, Place, Route};
///
/// let route = Route::new().on_unknown(OnUnknown::Keep);
/// let attrs = Parser::new(Place::Param(0)).route(route).parse("later(1, (2)) noundef")?;
/// assert_eq!(attrs.to_string(), "noundef later(1, (2))");
/// assert_eq!(attrs.unknown().next().unwrap().name(), Some("later"));
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnknownAttr(Arc<Found>);

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Found {
    identity: Identity,
    text: Box<str>,
    /// The tag, the code and the value; empty if it came from text.
    operands: Box<[u64]>,
}

/// What stands in for the kind: a set has at most one attribute of each.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Identity {
    Name(Box<str>),
    Code(u64),
}

impl UnknownAttr {
    /// `value` is what follows the name, on one line.
    pub(crate) fn from_text(name: &str, value: &str) -> UnknownAttr {
        let (identity, text) = (Identity::Name(name.into()), [name, value].concat().into());
        UnknownAttr(Arc::new(Found { identity, text, operands: Box::default() }))
    }

    pub(crate) fn from_record(tag: u64, code: u64, value: &[u64]) -> UnknownAttr {
        let mut text = format!("<code {code}");
        // Writing to a `String` cannot fail. Tag 0 without a value is a flag, which most kinds are.
        if tag != 0 || !value.is_empty() {
            _ = write!(text, ", tag {tag}");
        }
        value.iter().for_each(|operand| _ = write!(text, ", {operand}"));
        text.push('>');
        let operands = [&[tag, code], value].concat().into();
        UnknownAttr(Arc::new(Found { identity: Identity::Code(code), text: text.into(), operands }))
    }

    pub(super) fn identity(&self) -> &Identity {
        &self.0.identity
    }

    /// Returns whether the two have one name or one code, whatever their values.
    pub(crate) fn is_named_like(&self, other: &UnknownAttr) -> bool {
        self.identity() == other.identity()
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0.text
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let name = self.name().map_or(0, str::len);
        size_of::<Found>() + name + self.0.text.len() + size_of_val(self.operands())
    }

    /// Returns the word before any value, if it came from text.
    pub fn name(&self) -> Option<&str> {
        if let Identity::Name(name) = self.identity() { Some(name) } else { None }
    }

    /// Returns the number of its kind, if it came from bitcode.
    pub fn code(&self) -> Option<u64> {
        if let Identity::Code(code) = self.identity() { Some(*code) } else { None }
    }

    /// Returns its part of the group record: the tag, the code, and the value if there is one. A
    /// type in it is a position in the type table of the module that it came from. Text has none.
    pub fn operands(&self) -> &[u64] {
        &self.0.operands
    }
}

impl fmt::Display for UnknownAttr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for UnknownAttr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "UnknownAttr({self})")
    }
}
