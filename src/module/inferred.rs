//! A module as LLVM sees it once it has given the functions that it knows their attributes.

use std::sync::Arc;

use super::flags::Flag;
use super::model::Module;
use super::symbols::Function;
use crate::known::{Intrinsics, Library, with_implied};
use crate::{Attr, AttrList, Context, Error, Place, Release};

impl Module {
    /// Gives each declared function the list that it has in `release` after the `inferattrs` pass.
    ///
    /// An [intrinsic](Intrinsics) has its list replaced, a function of the [`Library`] gains what
    /// is known of it, and every declaration gains what its attributes imply, such as
    /// `mustprogress` from `willreturn`. Definitions and calls stay as they are.
    ///
    /// # Errors
    /// Fails for a release before 19, and for a module that was read without signatures.
    pub fn infer_attrs(&mut self, ctx: &Context, release: Release) -> Result<(), Error> {
        if !self.has_signatures {
            return Err(Error::new("inferring attributes needs a module read with signatures"));
        }
        let intrinsics = Intrinsics::of(release)?;
        let mut library = Library::of(release, self.triple().unwrap_or_default())?;
        if let Some(data_layout) = self.data_layout() {
            library = library.data_layout(data_layout);
        }
        // As `-fno-plt` asks, the library's functions are then called through the global offset table.
        let binds_now = matches!(self.flag("RtLibUseGOT"), Some(Flag::Number(1..)));
        for function in self.functions.iter_mut().filter(|function| !function.is_definition) {
            let list = inferred(ctx, function, intrinsics, &library, binds_now);
            Arc::make_mut(&mut function.site.facts).attrs = list;
        }
        Ok(())
    }
}

fn inferred(
    ctx: &Context,
    function: &Function,
    intrinsics: Intrinsics,
    library: &Library,
    binds_now: bool,
) -> AttrList {
    let (name, signature) = (function.symbol(), function.site().signature());
    let replaced = intrinsics.attrs(ctx, &name, signature);
    let declared = replaced.as_ref().unwrap_or(function.attrs());
    let known = signature.and_then(|signature| library.attrs(ctx, &name, signature, declared));
    let Some(mut list) = known else { return with_implied(ctx, declared) };
    if binds_now {
        list.add(ctx, Place::Function, Attr::NON_LAZY_BIND);
    }
    list
}
