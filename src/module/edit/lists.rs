//! The new list of each site.

use std::collections::BTreeSet;

use hashbrown::HashMap;

use super::following::{self, Withdrawn};
use super::scope::Extent;
use super::steps::{Step, keep_binding_alignment};
use crate::module::model::Module;
use crate::module::site::Site;
use crate::module::symbols::Function;
use crate::{AttrBuilder, AttrList, AttrSet, Context, Kind, Place};

/// What is done to a set.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Treatment {
    place: Place,
    extent: Extent,
    /// Whether it gains the protections of the module flags.
    is_of_definition: bool,
    withdrawn: Withdrawn,
    keeps_alignment: bool,
}

/// Works on each distinct set once, however wide it is and however many lists share it.
pub(super) struct ListEditor<'a> {
    ctx: &'a Context,
    module: &'a Module,
    steps: &'a [Step<'a>],
    protections: AttrBuilder,
    sets: HashMap<(AttrSet, Treatment), AttrSet>,
    functions: HashMap<(&'a AttrList, Extent, bool), AttrList>,
}

impl<'a> ListEditor<'a> {
    /// Each definition gains the `protections` whose keys it lacks, before the steps are taken.
    pub(super) fn new(
        ctx: &'a Context,
        module: &'a Module,
        steps: &'a [Step<'a>],
        protections: AttrBuilder,
    ) -> ListEditor<'a> {
        ListEditor {
            ctx,
            module,
            steps,
            protections,
            sets: HashMap::new(),
            functions: HashMap::new(),
        }
    }

    /// What the steps add at `place`.
    pub(super) fn additions(&self, place: Place) -> AttrBuilder {
        let added = self.steps.iter().filter_map(|step| match step {
            Step::Add(own, attrs) if *own == place => Some(attrs.iter()),
            _ => None,
        });
        added.flatten().collect()
    }

    pub(super) fn of_function(&mut self, function: &'a Function, extent: Extent) -> AttrList {
        let key @ (old, _, is_definition) = (function.attrs(), extent, function.is_definition());
        if let Some(known) = self.functions.get(&key) {
            return known.clone();
        }
        let new = self.edit(old, |place| Treatment {
            place,
            extent,
            is_of_definition: is_definition && place == Place::Function,
            withdrawn: Withdrawn::new(),
            keeps_alignment: false,
        });
        self.functions.entry(key).or_insert(new).clone()
    }

    pub(super) fn of_call(&mut self, call: &Site, extent: Extent) -> AttrList {
        let callee = self.module.callee_of(call);
        let lists = callee
            .map(|callee| (callee.attrs(), self.of_function(callee, extent_of_callee(extent))));
        let variadic_from = call.signature().and_then(|signature| signature.variadic_from());
        let keeps_alignment = callee.is_some_and(needs_alignment);
        self.edit(call.attrs(), |place| {
            // The callee says nothing of its variadic arguments.
            let is_variadic = matches!(place, Place::Param(at) if variadic_from.is_some_and(|from| at as usize >= from));
            let extent = if is_variadic && extent == Extent::Following { Extent::Nothing } else { extent };
            let withdrawn = lists.as_ref().map(|(old, new)| following::withdrawn(old.get(place), new.get(place)));
            Treatment { place, extent, is_of_definition: false, withdrawn: withdrawn.unwrap_or_default(), keeps_alignment }
        })
    }

    fn edit(&mut self, list: &AttrList, treatment: impl Fn(Place) -> Treatment) -> AttrList {
        let used = list.iter().map(|(place, _)| place).chain([Place::Function]);
        let places: BTreeSet<_> = used.chain(self.steps.iter().filter_map(Step::place)).collect();
        let ctx = self.ctx;
        let sets = places
            .into_iter()
            .map(|place| (place, self.edit_set(list.get(place), treatment(place))));
        AttrList::from_sets(ctx, Vec::from_iter(sets))
    }

    fn edit_set(&mut self, old: &AttrSet, treatment: Treatment) -> AttrSet {
        let ListEditor { ctx, module, steps, protections, sets, .. } = self;
        let edited = sets.entry((old.clone(), treatment)).or_insert_with_key(|(_, treatment)| {
            let Treatment { place, extent, .. } = *treatment;
            let mut new =
                if treatment.is_of_definition { protections.union(old) } else { old.to_builder() };
            for step in steps.iter().filter(|step| step.acts_on(place)) {
                match extent {
                    Extent::Nothing => {}
                    Extent::Following => following::follow(step, place, &mut new),
                    Extent::Whole => step.apply(&mut new),
                }
            }
            following::withdraw(&treatment.withdrawn, &mut new);
            keep_binding_alignment(old, &mut new, |ty| Some(module.layout_of(ty)?.align()));
            if treatment.keeps_alignment && !new.has(Kind::ALIGN) {
                new.extend(old.get(Kind::ALIGN));
            }
            ctx.intern(&new)
        });
        edited.clone()
    }
}

/// A direct call is edited only along with its callee.
pub(super) fn extent_of_callee(of_call: Extent) -> Extent {
    if of_call == Extent::Nothing { Extent::Nothing } else { Extent::Whole }
}

/// Whether it is an intrinsic whose calls must have `align`, or that assumes more without it.
fn needs_alignment(callee: &Function) -> bool {
    let parts = [".element.unordered.atomic", ".vp.", ".matrix."];
    callee.is_intrinsic() && parts.iter().any(|part| callee.name().contains(part))
}
