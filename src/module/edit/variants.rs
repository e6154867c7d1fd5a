//! An allocator and its zeroing variant, whose attributes LLVM compares with each other.

use hashbrown::HashMap;

use super::lists::ListEditor;
use super::scope::{Scope, blame, refusal};
use crate::module::model::Module;
use crate::module::symbols::Function;
use crate::{AllocKind, Attrs, Error, Place};

/// It names the function that allocates in the same way, and fills the memory with zeros.
const ZEROED: &str = "alloc-variant-zeroed";
const FAMILY: &str = "alloc-family";

/// Fails if the edit changes an allocator or its zeroing variant, and they then disagree.
pub(super) fn check_zeroing_variants<'a>(
    module: &'a Module,
    lists: &mut ListEditor<'a>,
    scope: &Scope<'_>,
) -> Result<(), Error> {
    let functions = module.functions();
    let mut indexes = None;
    for (index, function) in functions.iter().enumerate() {
        let new = lists.of_function(function, scope.of_function(index));
        let Some(name) = new.get(Place::Function).string_bytes(ZEROED) else { continue };
        let indexes = indexes.get_or_insert_with(|| {
            HashMap::<_, _>::from_iter(functions.iter().map(Function::symbol).zip(0..))
        });
        let Some(&other) = indexes.get(name) else { continue };
        let variant = &functions[other];
        let new_variant = lists.of_function(variant, scope.of_function(other));
        let is_changed = new != *function.attrs() || new_variant != *variant.attrs();
        let is_alike = have_one_type(function, variant)
            && is_zeroing_kin(new.get(Place::Function), new_variant.get(Place::Function));
        if is_changed && !is_alike {
            let message = format!(
                "`\"{ZEROED}\"` names {}, which must have the same type and `\"{FAMILY}\"`, and an \
                `allockind` with `zeroed`",
                variant.name()
            );
            return Err(blame(refusal(message), function, function.site()));
        }
    }
    Ok(())
}

fn is_zeroing_kin(allocator: &Attrs, variant: &Attrs) -> bool {
    let family = allocator.string_bytes(FAMILY);
    (family.is_none() || family == variant.string_bytes(FAMILY))
        && variant.alloc_kind().is_some_and(|kind| kind.contains(AllocKind::ZEROED))
}

fn have_one_type(first: &Function, second: &Function) -> bool {
    let [first, second] = [first, second].map(|function| {
        let site = function.site();
        let places = [Place::Return].into_iter().chain((0..).map(Place::Param));
        let types = Vec::from_iter(places.map_while(|place| site.signature()?.type_at(place)));
        (types, site.signature().and_then(|it| it.variadic_from()), site.convention())
    });
    first == second
}
