//! What both readers do with the types of a function or call.

use super::convention::Convention;
use crate::rules::Signature;
use crate::types::{TypeId, TypeTable};
use crate::{AttrBuilder, AttrList, Attrs, Error, Type};

/// A signature that waits for the end of the module, when every struct and callee is known.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Typing {
    pub(super) convention: Convention,
    pub(super) result: TypeId,
    /// The parameters, then a call's variadic arguments.
    pub(super) params: Vec<TypeId>,
    /// The number of parameters before `...`, if there is one.
    pub(super) fixed_params: Option<usize>,
    pub(super) is_must_tail: bool,
}

/// What a signature says besides its types.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role<'a> {
    Function { unnamed_addr: bool, is_intrinsic: bool },
    DirectCall { callee: &'a AttrList, is_intrinsic: bool },
    AsmCall,
    IndirectCall,
}

impl Typing {
    /// Returns the signature of a site that has `list`. Only a `musttail` call has a `caller`.
    pub(super) fn sign(
        &self,
        role: Role<'_>,
        list: &AttrList,
        caller: Option<&AttrList>,
        types: &mut TypeTable,
    ) -> Signature {
        let result = types.summary(self.result);
        let mut params: Vec<_> = self.params.iter().map(|param| types.summary(*param)).collect();
        let variadic = self.fixed_params.map(|fixed| params.split_off(fixed.min(params.len())));
        let mut signature = match role {
            Role::Function { unnamed_addr, is_intrinsic } => Signature::function(result, params)
                .unnamed_addr(unnamed_addr)
                .intrinsic(is_intrinsic),
            Role::DirectCall { callee, is_intrinsic } => {
                Signature::call(result, params).intrinsic(is_intrinsic).callee(callee.clone())
            }
            Role::AsmCall => Signature::call(result, params).inline_asm(true),
            Role::IndirectCall => Signature::call(result, params),
        };
        if let Some(arguments) = variadic {
            signature = signature.variadic(arguments);
        }
        if let Some(caller) = caller {
            let has_tail_convention =
                [Convention::TAIL, Convention::SWIFT_TAIL].contains(&self.convention);
            signature = signature.must_tail(caller.clone(), has_tail_convention);
        }
        with_held_types(signature, list, types)
    }
}

/// Describes in `signature` each type that `list` holds.
pub(super) fn with_held_types(
    mut signature: Signature,
    list: &AttrList,
    types: &mut TypeTable,
) -> Signature {
    for ty in held_types(list) {
        if let Some(held) = types.spelled_id(ty) {
            signature = signature.held_type(ty.clone(), types.summary(held));
        }
    }
    signature
}

pub(super) fn held_types(list: &AttrList) -> impl Iterator<Item = &Type> {
    list.iter().flat_map(|(_, set)| set.types()).map(|(_, ty)| ty)
}

pub(super) fn has_bare_type(attrs: &Attrs) -> bool {
    attrs.types().any(|(_, ty)| *ty == Type::NONE)
}

/// Gives a bare `byval` and its kin the type that `param` points to.
pub(super) fn fill_bare_types(
    attrs: &mut AttrBuilder,
    param: TypeId,
    types: &mut TypeTable,
) -> Result<(), Error> {
    if let Some(pointee) = types.pointee(param).filter(|_| has_bare_type(attrs)) {
        let pointee = types.spell(pointee)?;
        attrs.map_types(|ty| if *ty == Type::NONE { &pointee } else { ty }.clone());
    }
    Ok(())
}
