//! What each site becomes, and whether it may: the work of an edit that needs no patches.

use super::destination::Destination;
use super::faults::{Standing, Surroundings, check_no_new_fault, check_sizes, faults};
use super::lists::{ListEditor, extent_of_callee};
use super::scope::{Extent, refusal};
use crate::module::model::Module;
use crate::module::site::{Callee, Site};
use crate::module::symbols::Function;
use crate::module::typing::with_held_types;
use crate::rules::{Rules, Signature};
use crate::types::TypeTable;
use crate::{AttrList, Error, SiteKind};

/// All that the fate of a site depends on, besides its [`Facts`](crate::module::site::Facts).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Situation {
    pub(super) extent: Extent,
    /// Whether the site is the header of a definition.
    pub(super) is_definition: bool,
    /// The index of the callee, where the facts do not settle all that matters of it.
    pub(super) callee: Option<usize>,
    /// For a `musttail` call, the index of its caller, and how much of the edit that gets.
    pub(super) tail_caller: Option<(usize, Extent)>,
    /// Whether memory may be freed while a parameter is in use, and while the result is.
    pub(super) may_free: [bool; 2],
}

pub(super) struct SiteEditor<'a> {
    module: &'a Module,
    pub(super) destination: Destination,
    pub(super) lists: ListEditor<'a>,
    surroundings: Surroundings<'a>,
    types: TypeTable,
}

impl<'a> SiteEditor<'a> {
    pub(super) fn new(
        text: &'a [u8],
        module: &'a Module,
        destination: Destination,
        lists: ListEditor<'a>,
        types: TypeTable,
    ) -> SiteEditor<'a> {
        let surroundings = Surroundings::new(text, destination.route.reader);
        SiteEditor { module, destination, lists, surroundings, types }
    }

    /// Returns what the list of `site`, in `function`, becomes, and the signature that goes with
    /// it. A call that is not edited can gain a fault too, as when its caller's ABI changes.
    pub(super) fn edit(
        &mut self,
        function: &'a Function,
        site: &Site,
        situation: Situation,
    ) -> Result<(AttrList, Option<Signature>), Error> {
        let (old, callee) = (site.attrs(), self.module.callee_of(site));
        let new = match site.kind() {
            SiteKind::Function => self.lists.of_function(function, situation.extent),
            _ => self.lists.of_call(site, situation.extent),
        };
        let Some(signature) = site.signature() else { return Ok((new, None)) };
        let mut old_signature = signature.clone();
        let mut new_signature = with_held_types(signature.clone(), &new, &mut self.types);
        let mut is_changed = new != *old;
        if let (Some(Callee::Function(_)), Some(callee)) = (site.callee(), callee) {
            // LLVM replaces the list of an intrinsic, so an edit of that is lost on it.
            let extent = if callee.is_intrinsic() { Extent::Nothing } else { situation.extent };
            let list = self.lists.of_function(callee, extent_of_callee(extent));
            is_changed |= list != *callee.attrs();
            new_signature = new_signature.callee(list);
        }
        if let Some((_, extent)) = situation.tail_caller {
            let list = self.lists.of_function(function, extent);
            is_changed |= list != *function.attrs();
            let is_tail = site.convention().is_tail();
            old_signature = old_signature.must_tail(function.attrs().clone(), is_tail);
            new_signature = new_signature.must_tail(list, is_tail);
        }
        if is_changed {
            let Destination { route, respells } = self.destination;
            // What is respelled may hold kinds that the reader lacks, and is verified again later.
            let own = (!respells).then(|| self.destination.rules()).filter(|it| *it != Rules::ANY);
            // A module that names no writer may be meant for today's releases, whatever its spellings.
            let current = (own.is_none() || route.writer.is_none()).then_some(Rules::ANY);
            for rules in own.into_iter().chain(current) {
                check_no_new_fault(rules, (old, &old_signature), (&new, &new_signature))?;
            }
            let is_intrinsic = callee.unwrap_or(function).is_intrinsic();
            let standing = Standing { is_definition: situation.is_definition, is_intrinsic };
            self.surroundings.check(site, standing, &new)?;
            check_sizes(old, &new, &mut self.types)?;
        }
        // LLVM replaces the attributes of an intrinsic with its own.
        let is_verified = site.kind() != SiteKind::Function || !function.is_intrinsic();
        Ok((new, is_verified.then_some(new_signature)))
    }

    /// Fails unless the reader accepts a list as it will be written.
    pub(super) fn check_respelled(
        &self,
        list: &AttrList,
        signature: &Signature,
    ) -> Result<(), Error> {
        let rules = self.destination.rules();
        match (faults(rules, list, signature).first(), rules.release()) {
            (Some(fault), Some(release)) => {
                Err(refusal(format!("{release} would refuse this: {fault}")))
            }
            _ => Ok(()),
        }
    }
}
