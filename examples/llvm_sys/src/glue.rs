//! Every attribute of a module, both ways. `llvm` is `Llvm::linked(module.context())`.

use irattr::llvm_c::Llvm;
use irattr::rules::Loss;
use irattr::{AttrList, Context, Error};

use crate::module::Module;

/// Returns the list of each function and call.
pub fn read(llvm: &mut Llvm, ctx: &Context, module: &Module) -> Result<Vec<AttrList>, Error> {
    // SAFETY: the module owns its values, and is not shared between threads.
    module.sites().map(|value| unsafe { llvm.read(ctx, value) }).collect()
}

/// Replaces the list of each function and call, and returns what LLVM could not take.
pub fn write(llvm: &mut Llvm, module: &Module, lists: &[AttrList]) -> Result<Vec<Loss>, Error> {
    let mut losses = Vec::new();
    for (value, list) in module.sites().zip(lists) {
        // SAFETY: as above.
        losses.extend(unsafe { llvm.write(value, list) }?);
    }
    Ok(losses)
}
