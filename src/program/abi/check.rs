//! [`Program::check_abi`]: which sides are compared, and each pair only once.

use std::rc::Rc;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::compare::{Role, compare};
use super::prototype::Compiler;
use super::sides::{Side, Sides};
use super::target::Units;
use super::verdict::{Mismatch, Verdict};
use crate::module::{Callee, Function, Module, Site};
use crate::program::finding::{Counterpart, Finding};
use crate::program::linking::{Named, Program};
use crate::{Error, Kind, Place, ValueType};

impl Program {
    /// Returns where `module` passes a value otherwise than the callee takes it, in module order.
    ///
    /// Each declaration is compared with its definition, as is a weak definition that another
    /// replaces. Each direct call is compared with the definition too, or else with the
    /// declaration. A call that only repeats its declaration's mistake is not reported again.
    ///
    /// On x86-64, AArch64, RISC-V 64 and s390x it compares the register or stack slot in which each
    /// value travels, so two compilers may spell one ABI differently. It also reports a promise of
    /// a declaration that the definition's attributes prove false. What it cannot compare, as on
    /// other targets, gets a finding that is not [certain](Finding::is_certain).
    ///
    /// # Errors
    /// Fails if `module` or one of the program's was read without
    /// [`signatures`](crate::module::Reader::signatures).
    pub fn check_abi<'m>(
        &self,
        module: &'m Module,
    ) -> Result<impl Iterator<Item = Finding<'m>>, Error> {
        self.ensure_signatures(module)?;
        let mut check = Check::new(self, module);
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

/// A module has few distinct signatures and sides, and holds each once. So all that follows from
/// them is remembered by their addresses.
struct Check<'p, 'm> {
    program: &'p Program,
    module: &'m Module,
    sides: Sides<'m>,
    /// For each function, whether the module calls it directly.
    is_called: Vec<bool>,
    names: HashMap<Callee, Option<Name<'m>>>,
    /// By the side of the declaration, and that of the definition if it is linked.
    links: HashMap<(usize, Option<usize>, Role), Rc<Link>>,
    /// By the call's signature, the caller's registers and the link.
    calls: HashMap<(usize, Units, usize), Rc<Verdict>>,
}

/// What a name of the module stands for.
#[derive(Clone)]
struct Name<'m> {
    function: &'m Function,
    counterpart: Counterpart<'m>,
    link: Rc<Link>,
}

struct Link {
    callee: Arc<Side>,
    role_of_calls: Role,
    /// How the module's declaration compares with the callee.
    declared: Verdict,
    /// The same mismatches, to look up.
    known: HashSet<Mismatch>,
}

fn address<T>(value: &T) -> usize {
    std::ptr::from_ref(value).addr()
}

impl<'p, 'm> Check<'p, 'm> {
    fn new(program: &'p Program, module: &'m Module) -> Check<'p, 'm> {
        let mut is_called = vec![false; module.functions().len()];
        for call in module.functions().iter().flat_map(Function::calls) {
            if let Some(Callee::Function(index)) = call.callee() {
                is_called[index] = true;
            }
        }
        let (names, links, calls) = Default::default();
        Check { program, module, sides: Sides::new(module), is_called, names, links, calls }
    }

    fn declaration(&mut self, index: usize, function: &'m Function) -> Option<Vec<Finding<'m>>> {
        // Most are definitions that stand for themselves, and need no more work unless called.
        self.program.linked_to(Named::of(self.module, Callee::Function(index))?)?;
        let Name { counterpart, link, .. } = self.name(Callee::Function(index))?;
        let roles = match function.is_definition() {
            true => ["this definition", "the one that is linked"],
            false => ["the declaration", "the definition"],
        };
        Some(findings(function, None, counterpart, &link.declared, roles))
    }

    fn call(&mut self, function: &'m Function, call: usize) -> Option<Vec<Finding<'m>>> {
        let site = &function.calls()[call];
        let name = self.name(site.callee()?)?;
        let units = self.sides.units(function);
        let key = (address(site.signature()?), units, address(&*name.link));
        if !self.calls.contains_key(&key) {
            let Link { callee, role_of_calls, declared, known } = &*name.link;
            let own = self.sides.of_site(name.function, site, site.attrs().clone(), units)?;
            let mut verdict = compare(&own, callee, *role_of_calls);
            verdict.doubt.take_if(|doubt| declared.doubt == Some(*doubt));
            verdict.mismatches.retain(|mismatch| {
                !known.contains(mismatch) && !is_inherited(name.function, site, mismatch)
            });
            self.calls.insert(key, Rc::new(verdict));
        }
        let roles = ["the call", "the callee"];
        Some(findings(function, Some(call), name.counterpart, &self.calls[&key], roles))
    }

    fn name(&mut self, callee: Callee) -> Option<Name<'m>> {
        if let Some(known) = self.names.get(&callee) {
            return known.clone();
        }
        let name = Named::of(self.module, callee).and_then(|named| self.link(named));
        self.names.insert(callee, name.clone());
        name
    }

    fn link(&mut self, named: Named<'m>) -> Option<Name<'m>> {
        let (function, definition) = (named.function, self.program.linked_to(named));
        let is_helper = self.sides.is_helper(function) && self.is_called[named.index];
        let linked = match definition {
            Some(definition) => Some(definition.interface.side.as_ref()?),
            None if is_helper => return None,
            None => None,
        };
        let role = match function.is_definition() {
            true => Role::Replaced,
            false if is_helper => Role::Helper,
            false => Role::Declaration,
        };
        // A call uses the registers of the function that makes it. Those of a declaration are only
        // the module's default, so they count only if there is no call to go by. Those of rustc's
        // never do, since Rust has no way to give a declaration more.
        let is_default = self.is_called[named.index] || Compiler::of(function) == Compiler::Rustc;
        let units = match linked {
            Some(linked) if role == Role::Declaration && is_default => linked.prototype.units,
            _ => self.sides.units(function),
        };
        let own = self.sides.of_function(function, units)?;
        let key = (address(&*own), linked.map(|side| address(&**side)), role);
        let link = self.links.entry(key).or_insert_with(|| {
            let declared = linked.map(|linked| compare(&own, linked, role)).unwrap_or_default();
            Rc::new(Link {
                callee: linked.unwrap_or(&own).clone(),
                role_of_calls: if linked.is_some() { Role::Call } else { Role::CallWithinModule },
                known: declared.mismatches.iter().cloned().collect(),
                declared,
            })
        });
        let counterpart = definition.map_or(named.counterpart(), |found| found.counterpart(named));
        Some(Name { function, counterpart, link: link.clone() })
    }
}

/// When LLVM's optimizer makes a call of the C library, such as `putchar` for `printf`, it writes
/// the extension of an `int` only on the declaration. The call inherits it from there.
fn is_inherited(callee: &Function, call: &Site, mismatch: &Mismatch) -> bool {
    let (place, &[kind @ (Kind::SIGN_EXT | Kind::ZERO_EXT)]) = (mismatch.place, &*mismatch.kinds)
    else {
        return false;
    };
    !callee.is_definition()
        && callee.attrs().has(place, kind)
        && !call.attrs().has(place, kind)
        && call.signature().and_then(|call| call.type_at(place)) == Some(ValueType::integer(32))
}

fn findings<'m>(
    function: &'m Function,
    call: Option<usize>,
    callee: Counterpart<'m>,
    verdict: &Verdict,
    roles: [&str; 2],
) -> Vec<Finding<'m>> {
    let finding = |place, message, is_certain| {
        let (kinds, keys) = Default::default();
        Finding { function, call, place, kinds, keys, message, callee, is_certain }
    };
    let certain = verdict.mismatches.iter().map(|mismatch| Finding {
        kinds: mismatch.kinds.clone(),
        keys: mismatch.keys.iter().map(|key| key.as_bytes().into()).collect(),
        ..finding(mismatch.place, mismatch.message(roles), true)
    });
    let doubt = verdict.doubt.map(|doubt| finding(Place::Function, doubt.message().into(), false));
    certain.chain(doubt).collect()
}
