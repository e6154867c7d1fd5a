//! What both readers do with the types of a function or call.

use super::Module;
use super::site::Site;
use crate::rules::Signature;
use crate::types::{TypeId, TypeTable};
use crate::{AttrBuilder, Attrs, Error, Type};

/// A function of the module, or one of its calls.
#[derive(Clone, Copy)]
pub(super) struct SiteId {
    pub(super) function: usize,
    pub(super) call: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    Function {
        unnamed_addr: bool,
    },
    /// A direct call of the function with this index.
    Call(usize),
    /// A call of an intrinsic that the text leaves undeclared, as LLVM allows.
    UndeclaredIntrinsicCall,
    AsmCall,
    IndirectCall,
}

/// A signature that waits for the end of the module, when every struct and callee is known.
pub(super) struct Typing {
    pub(super) result: TypeId,
    /// The parameters, then a call's variadic arguments.
    pub(super) params: Vec<TypeId>,
    /// The number of parameters before `...`, if there is one.
    pub(super) fixed_params: Option<usize>,
    pub(super) role: Role,
}

pub(super) fn is_intrinsic(name: &str) -> bool {
    name.trim_start_matches(['@', '"']).starts_with("llvm.")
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

impl Module {
    pub(super) fn site_mut(&mut self, id: SiteId) -> &mut Site {
        let function = &mut self.functions[id.function];
        id.call.map_or(&mut function.site, |call| &mut function.calls[call])
    }

    /// Call it once names and lists are final.
    pub(super) fn sign(&mut self, id: SiteId, typing: &Typing, types: &mut TypeTable) {
        let result = types.summary(typing.result);
        let mut params: Vec<_> = typing.params.iter().map(|param| types.summary(*param)).collect();
        let variadic = typing.fixed_params.map(|fixed| params.split_off(fixed.min(params.len())));
        let names_intrinsic = |function: usize| is_intrinsic(&self.functions[function].name);
        let mut signature = match typing.role {
            Role::Function { unnamed_addr } => Signature::function(result, params)
                .unnamed_addr(unnamed_addr)
                .intrinsic(names_intrinsic(id.function)),
            Role::Call(callee) => Signature::call(result, params)
                .intrinsic(names_intrinsic(callee))
                .callee(self.functions[callee].attrs().clone()),
            // Only LLVM knows what it would declare, so the call is taken at its word.
            Role::UndeclaredIntrinsicCall => Signature::call(result, params)
                .intrinsic(true)
                .callee(self.site_mut(id).attrs.clone()),
            Role::AsmCall => Signature::call(result, params).inline_asm(true),
            Role::IndirectCall => Signature::call(result, params),
        };
        if let Some(arguments) = variadic {
            signature = signature.variadic(arguments);
        }
        let site = self.site_mut(id);
        for (_, ty) in site.attrs.iter().flat_map(|(_, set)| set.types()) {
            if let Some(held) = types.spelled_id(ty) {
                signature = signature.held_type(ty.clone(), types.summary(held));
            }
        }
        site.signature = Some(Box::new(signature));
    }
}
