//! From records to lists.

use alloc::format;
use alloc::vec::Vec;

use hashbrown::HashMap;

use super::group::{self, OnUnknown, damaged};
use crate::{AttrList, AttrSet, Context, Error, Place, Release};

/// Returns the release that a file's identification block names, given its text (`LLVM19.1.7`).
///
/// A later release than this crate knows counts as the [newest](Release::newest). A writer that is
/// not recognised, such as a vendor's, counts as LLVM 22.
pub fn writer_release(identification: impl AsRef<[u8]>) -> Release {
    let major = identification.as_ref().strip_prefix(b"LLVM").and_then(|version| {
        str::from_utf8(version.split(|&byte| byte == b'.').next()?).ok()?.parse().ok()
    });
    let known = major.map(|major: u32| major.min(Release::NEWEST.major()));
    known.and_then(|major| Release::new(major).ok()).unwrap_or(Release::LLVM_22)
}

/// Reads a module's group records, and then its list records.
///
/// Retired kinds are upgraded, and all else is kept as written: a bare `byval` holds
/// [`Type::NONE`](crate::Type::NONE), and a misplaced kind is left for
/// [`verify`](crate::rules::verify).
#[derive(Clone, Debug)]
pub struct Decoder<'c> {
    ctx: &'c Context,
    writer: Release,
    groups: HashMap<u64, (Place, &'c AttrSet)>,
    skipped: Option<Vec<Error>>,
    keep_unknown: bool,
}

impl<'c> Decoder<'c> {
    /// Returns a decoder of what `writer` wrote. The release matters because 21 and 22 give one
    /// `memory` value two meanings; [`writer_release`] finds it.
    pub fn new(ctx: &'c Context, writer: Release) -> Decoder<'c> {
        Decoder { ctx, writer, groups: HashMap::new(), skipped: None, keep_unknown: false }
    }

    /// Sets whether a kind or value from a newer LLVM is left out and listed in
    /// [`skipped`](Self::skipped), instead of being an error.
    #[must_use]
    pub fn skip_unknown(self, skip: bool) -> Decoder<'c> {
        Decoder { skipped: skip.then(Vec::new), ..self }
    }

    /// Sets whether a kind or value from a newer LLVM is kept as an
    /// [`UnknownAttr`](crate::UnknownAttr). This goes before [`skip_unknown`](Self::skip_unknown).
    /// An unknown tag stays an error, since only the tag says where an attribute ends.
    #[must_use]
    pub fn keep_unknown(self, keep_unknown: bool) -> Decoder<'c> {
        Decoder { keep_unknown, ..self }
    }

    /// Returns, for each attribute skipped so far, the error that it would have been.
    pub fn skipped(&self) -> impl Iterator<Item = &Error> + Clone {
        self.skipped.iter().flatten()
    }

    /// Reads the operands of a group record (block 10, code 3), and keeps the group.
    ///
    /// # Errors
    /// Fails, giving the operand and the number at fault, for an unknown kind, tag or `memory`
    /// layout, a value that its kind cannot have, or a record that is cut short.
    pub fn group(&mut self, record: &[u64]) -> Result<(), Error> {
        let on_unknown = match &mut self.skipped {
            _ if self.keep_unknown => OnUnknown::Keep,
            Some(skipped) => OnUnknown::Skip(skipped),
            None => OnUnknown::Fail,
        };
        let group = group::decode(record, self.writer, on_unknown)?;
        self.groups.insert(group.id, (group.place, self.ctx.intern(&group.attrs)));
        Ok(())
    }

    /// Returns the list that the operands of a list record (block 9, code 2) name.
    ///
    /// # Errors
    /// Fails for a group that has not been read.
    pub fn list(&self, record: &[u64]) -> Result<AttrList, Error> {
        let sets = record
            .iter()
            .map(|id| self.groups.get(id).copied().ok_or_else(|| undefined_group(*id)));
        Ok(AttrList::from_sets(self.ctx, sets.collect::<Result<Vec<_>, _>>()?))
    }
}

pub(crate) fn undefined_group(id: u64) -> Error {
    damaged(format!("a list record names group {id}, which no group record defines"))
}
