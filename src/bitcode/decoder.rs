//! From records to lists.

use alloc::format;
use alloc::vec::Vec;

use hashbrown::HashMap;

use super::group::{self, damaged};
use crate::{AttrList, AttrSet, Context, Error, Place, Release, Route, ToRoute};

/// Returns the release that a file's identification block names, given its text (`LLVM19.1.7`).
///
/// A later release than this crate knows counts as the [newest](Release::newest). For a writer that
/// is not recognised, such as a vendor's, there is none.
pub fn writer_release(identification: impl AsRef<[u8]>) -> Option<Release> {
    let major = identification.as_ref().strip_prefix(b"LLVM").and_then(|version| {
        str::from_utf8(version.split(|&byte| byte == b'.').next()?).ok()?.parse().ok()
    });
    let known = major.map(|major: u32| major.min(Release::NEWEST.major()));
    known.and_then(|major| Release::new(major).ok())
}

/// Reads a module's group records, and then its list records.
///
/// Retired kinds are upgraded, and all else is kept as written: a bare `byval` holds
/// [`Type::NONE`](crate::Type::NONE), and a misplaced kind is left for
/// [`verify`](crate::rules::Rules::verify).
#[derive(Clone, Debug)]
pub struct Decoder<'c> {
    ctx: &'c Context,
    route: Route,
    groups: HashMap<u64, (Place, AttrSet)>,
    skipped: Vec<Error>,
}

impl<'c> Decoder<'c> {
    /// Returns a decoder of what the writer of `route` wrote, which [`writer_release`] finds.
    ///
    /// LLVM 21 and 22 give some values of `memory` two meanings. If the writer is not known, such a
    /// value is read in the way that claims less. An unknown tag is an error on any route, since
    /// only the tag says where an attribute ends.
    pub fn new(ctx: &'c Context, route: impl ToRoute) -> Decoder<'c> {
        Decoder { ctx, route: route.for_input(), groups: HashMap::new(), skipped: Vec::new() }
    }

    /// Returns, for each attribute [skipped](crate::OnUnknown::Skip) so far, the error that it would
    /// have been.
    pub fn skipped(&self) -> impl Iterator<Item = &Error> + Clone {
        self.skipped.iter()
    }

    /// Reads the operands of a group record (block 10, code 3), and keeps the group.
    ///
    /// # Errors
    /// Fails, giving the operand and the number at fault, for an unknown kind, tag or `memory`
    /// layout, a value that its kind cannot have, or a record that is cut short.
    pub fn group(&mut self, record: &[u64]) -> Result<(), Error> {
        let group = group::decode(record, self.route, &mut self.skipped)?;
        self.groups.insert(group.id, (group.place, self.ctx.intern(&group.attrs)));
        Ok(())
    }

    /// Returns the list that the operands of a list record (block 9, code 2) name.
    ///
    /// # Errors
    /// Fails for a group that has not been read.
    pub fn list(&self, record: &[u64]) -> Result<AttrList, Error> {
        let sets = record.iter().enumerate().map(|(n, id)| {
            let (place, set) =
                self.groups.get(id).ok_or_else(|| undefined_group(*id).at(n..n + 1))?;
            Ok((*place, set))
        });
        Ok(AttrList::from_sets(self.ctx, sets.collect::<Result<Vec<_>, Error>>()?))
    }
}

pub(crate) fn undefined_group(id: u64) -> Error {
    damaged(format!("a list record names group {id}, which no group record defines"))
}
