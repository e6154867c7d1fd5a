//! Whether callers and callees pass values the same way.

use std::sync::Arc;

use hashbrown::HashMap;

use super::convention::{Convention, is_extension};
use super::finding::{Counterpart, Finding};
use super::linking::{Named, Program};
use super::mismatch::{self, Mismatch};
use crate::module::{Callee, Function, Module, Site};
use crate::{Attr, Error, ValueType};

impl Program {
    /// Returns where `module` passes a value otherwise than the callee takes it, in module order.
    ///
    /// Each declaration is compared with its definition, as is a weak definition that another
    /// replaces. Each direct call is compared with the definition too, or else with the
    /// declaration. A call that only repeats its declaration's mistake is not reported again.
    ///
    /// Unlike [`abi_match`](crate::rules::abi_match), it lets pass what does no harm: an extension
    /// that nobody relies on, and types that differ only in name.
    ///
    /// # Errors
    /// Fails if `module` or one of the program's was read without
    /// [`signatures`](crate::module::Reader::signatures).
    pub fn check_abi<'m>(
        &self,
        module: &'m Module,
    ) -> Result<impl Iterator<Item = Finding<'m>>, Error> {
        self.ensure_signatures(module)?;
        let mut check = Check { program: self, module, targets: HashMap::new() };
        let sites = module.functions().iter().enumerate().flat_map(|(index, function)| {
            let calls = (0..function.calls().len()).map(Some);
            [None].into_iter().chain(calls).map(move |call| (index, function, call))
        });
        Ok(sites.flat_map(move |(index, function, call)| {
            let findings = match call {
                None => check.declaration(index, function),
                Some(call) => check.call(function, call),
            };
            findings.unwrap_or_default()
        }))
    }
}

/// Calls cluster, so this many serve nearly all, and a module of very many functions costs no more.
const REMEMBERED_TARGETS: usize = 4096;

struct Check<'p, 'm> {
    program: &'p Program,
    module: &'m Module,
    targets: HashMap<Callee, Option<Target<'m>>>,
}

/// What a name of the module stands for.
struct Target<'m> {
    counterpart: Counterpart<'m>,
    convention: Arc<Convention>,
    /// How the module's declaration of it disagrees with it.
    declared_wrongly: Vec<Mismatch>,
}

impl<'m> Check<'_, 'm> {
    fn declaration(&self, index: usize, function: &'m Function) -> Option<Vec<Finding<'m>>> {
        let named = Named::of(self.module, Callee::Function(index))?;
        self.program.linked_to(named)?;
        let target = Target::of(self.program, self.module, named)?;
        let roles = match function.is_definition() {
            true => ["this definition", "the one that is linked"],
            false => ["the declaration", "the definition"],
        };
        let mismatches = target.declared_wrongly.iter();
        Some(mismatches.map(|mismatch| target.finding(function, None, mismatch, roles)).collect())
    }

    fn call(&mut self, function: &'m Function, call: usize) -> Option<Vec<Finding<'m>>> {
        let Check { program, module, .. } = *self;
        let site = &function.calls()[call];
        let callee = site.callee()?;
        if self.targets.len() >= REMEMBERED_TARGETS {
            self.targets.clear();
        }
        let target = self.targets.entry(callee);
        let target =
            target.or_insert_with(|| Target::of(program, module, Named::of(module, callee)?));
        let target = target.as_ref()?;
        let mismatches = mismatch::between(&Convention::of(module, site)?, &target.convention);
        let new = mismatches.iter().filter(|mismatch| {
            !target.declared_wrongly.contains(mismatch) && !is_inherited(module, site, mismatch)
        });
        let roles = ["the call", "the callee"];
        Some(new.map(|mismatch| target.finding(function, Some(call), mismatch, roles)).collect())
    }
}

/// When LLVM's optimizer makes a call of the C library, such as `putchar` for `printf`, it writes
/// the extension of an `int` only on the declaration. The call inherits it from there.
fn is_inherited(module: &Module, call: &Site, mismatch: &Mismatch) -> bool {
    let (place, [None, Some(lacking)]) = (mismatch.place, &mismatch.attrs) else { return false };
    let declaration = module.callee_of(call).filter(|callee| !callee.is_definition());
    lacking.kind().is_some_and(is_extension)
        && call.signature().and_then(|call| call.type_at(place)) == Some(ValueType::integer(32))
        && declaration.is_some_and(|callee| callee.attrs().get(place).contains(lacking))
}

impl<'m> Target<'m> {
    fn of(program: &Program, module: &'m Module, named: Named<'m>) -> Option<Target<'m>> {
        let own = Convention::of(module, named.function.site())?;
        let Some(definition) = program.linked_to(named) else {
            let (counterpart, convention) = (named.counterpart(), Arc::new(own));
            return Some(Target { counterpart, convention, declared_wrongly: Vec::new() });
        };
        let convention = definition.interface.convention.clone()?;
        let declared_wrongly = match own.may_be_placeholder {
            true => Vec::new(),
            false => mismatch::between(&own, &convention),
        };
        Some(Target { counterpart: definition.counterpart(named), convention, declared_wrongly })
    }

    fn finding(
        &self,
        function: &'m Function,
        call: Option<usize>,
        mismatch: &Mismatch,
        roles: [&str; 2],
    ) -> Finding<'m> {
        let mut kinds = Vec::from_iter(mismatch.attrs.iter().flatten().filter_map(Attr::kind));
        kinds.dedup();
        let (place, message) = (mismatch.place, mismatch.message(roles));
        Finding {
            function,
            call,
            place,
            kinds,
            keys: Vec::new(),
            message,
            callee: self.counterpart,
        }
    }
}
