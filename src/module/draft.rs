//! A module while it is read, and the last step that both readers share.
//!
//! A list cannot be made until the end of the input, where text has its groups and bitcode its
//! names. So a site is first noted as the number of its [`Form`], and each form is finished once.

use std::sync::Arc;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use super::convention::Convention;
use super::interner::Interner;
use super::linkage::Linkage;
use super::model::{Header, Module, Skipped};
use super::site::{Callee, Facts, Site};
use super::source::Source;
use super::symbols::{Alias, Function, Global, is_intrinsic};
use super::typing::{Role, Typing, held_types};
use crate::rules::Signature;
use crate::types::TypeTable;
use crate::{Align, AttrList, Error, ErrorKind, SiteKind};

/// What many sites have in common, as numbers in the tables of a [`Draft`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Form {
    /// The reader's own number for the list.
    pub(super) list: u64,
    pub(super) typing: Option<usize>,
    pub(super) source: Option<usize>,
}

/// As large as a [`Site`], so that a vector of them is converted in place.
#[derive(Clone, Copy)]
pub(super) struct DraftSite {
    pub(super) form: usize,
    pub(super) offset: u32,
    /// The number of the [`Target`] that a call calls.
    pub(super) target: u32,
}

/// What a call or an alias refers to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Known(Callee),
    /// Text may call an intrinsic without declaring it.
    UndeclaredIntrinsic,
}

/// The numbers of the two targets that every draft starts with.
pub(super) const OTHER: u32 = 0;
pub(super) const INLINE_ASM: u32 = 1;
pub(super) const FIRST_ADDED_TARGET: u32 = 2;

pub(super) struct DraftFunction {
    pub(super) name: String,
    pub(super) linkage: Linkage,
    pub(super) is_definition: bool,
    pub(super) unnamed_addr: bool,
    pub(super) alignment: Option<Align>,
    pub(super) own: DraftSite,
    pub(super) calls: Vec<DraftSite>,
}

pub(super) struct DraftAlias {
    pub(super) name: String,
    pub(super) linkage: Linkage,
    pub(super) target: u32,
}

/// A name is empty for what has none, until it is numbered.
pub(super) struct Draft {
    pub(super) header: Header,
    pub(super) functions: Vec<DraftFunction>,
    pub(super) globals: Vec<Global>,
    pub(super) aliases: Vec<DraftAlias>,
    pub(super) skipped: Vec<Skipped>,
    pub(super) targets: Vec<Target>,
    pub(super) forms: Interner<Form>,
    pub(super) typings: Interner<Typing>,
    pub(super) sources: Interner<Source>,
}

impl Draft {
    pub(super) fn new(header: Header) -> Draft {
        Draft {
            header,
            functions: Vec::new(),
            globals: Vec::new(),
            aliases: Vec::new(),
            skipped: Vec::new(),
            targets: vec![Target::Known(Callee::Other), Target::Known(Callee::InlineAsm)],
            forms: Interner::default(),
            typings: Interner::default(),
            sources: Interner::default(),
        }
    }

    /// Returns the number of a new target.
    pub(super) fn add_target(&mut self, callee: Callee) -> Result<u32, Error> {
        let number = u32::try_from(self.targets.len()).map_err(|_| {
            Error::of(ErrorKind::Limit, "the module is over the limit of 2^32 global names")
        })?;
        self.targets.push(Target::Known(callee));
        Ok(number)
    }

    /// `lists` has the list of each form. `types` must be complete.
    pub(super) fn finish(
        mut self,
        lists: &[AttrList],
        types: &mut TypeTable,
        with_signatures: bool,
    ) -> Result<Module, Error> {
        self.number_unnamed();
        let aliases = self.resolve_aliases();
        let mut layouts = HashMap::new();
        for ty in lists.iter().filter(|_| with_signatures).flat_map(held_types) {
            let layout = types.spelled_id(ty).and_then(|id| types.layout(id));
            layouts.extend(layout.map(|layout| (ty.clone(), layout)));
        }
        let mut flattened = HashMap::new();
        for typing in self.typings.values().iter().filter(|_| with_signatures) {
            for &ty in typing.params.iter().chain([&typing.result]) {
                flattened.entry(types.summary(ty)).or_insert_with(|| types.flatten(ty));
            }
        }

        let callees = self.functions.iter().map(|function| Role::DirectCall {
            callee: &lists[function.own.form],
            is_intrinsic: is_intrinsic(&function.name),
        });
        let mut sites = Sites {
            forms: self.forms.values(),
            lists,
            typings: if with_signatures { self.typings.values() } else { &[] },
            sources: self.sources.into_values().into_iter().map(Arc::new).collect(),
            targets: &self.targets,
            callees: callees.collect(),
            types,
            untyped: vec![[None, None]; lists.len()],
            typed: HashMap::new(),
            signatures: HashMap::new(),
        };
        let functions = self.functions.into_iter().map(|function| sites.function(function));
        let functions = functions.collect::<Result<_, _>>()?;
        let Draft { globals, header, skipped, .. } = self;
        let has_signatures = with_signatures;
        Ok(Module {
            functions,
            globals,
            aliases,
            header,
            layouts,
            flattened,
            skipped,
            has_signatures,
            routing: Default::default(),
        })
    }

    /// Gives what has no name the number that LLVM prints.
    fn number_unnamed(&mut self) {
        let names = (self.globals.iter_mut().map(|global| &mut global.name))
            .chain(self.aliases.iter_mut().map(|alias| &mut alias.name))
            .chain(self.functions.iter_mut().map(|function| &mut function.name));
        for (number, name) in names.filter(|name| name.is_empty()).enumerate() {
            *name = format!("@{number}");
        }
    }

    fn resolve_aliases(&mut self) -> Vec<Alias> {
        // Each alias is walked over once. One that is met again on its own chain has no function.
        let mut functions = vec![None; self.aliases.len()];
        let mut chain = Vec::new();
        for first in 0..self.aliases.len() {
            let mut next = Target::Known(Callee::Alias(first));
            let function = loop {
                match next {
                    Target::Known(Callee::Function(index)) => break Some(index),
                    Target::Known(Callee::Alias(index)) => match functions[index] {
                        Some(known) => break known,
                        None => {
                            functions[index] = Some(None);
                            chain.push(index);
                            next = self.targets[self.aliases[index].target as usize];
                        }
                    },
                    _ => break None,
                }
            };
            chain.drain(..).for_each(|index| functions[index] = Some(function));
        }
        let finish = |(DraftAlias { name, linkage, .. }, function): (_, Option<_>)| Alias {
            name,
            linkage,
            function: function.flatten(),
        };
        self.aliases.drain(..).zip(functions).map(finish).collect()
    }
}

/// The list of the function that a call stands in, if it is a `musttail` call.
type TailCaller<'a> = Option<&'a AttrList>;

/// Turns draft sites into sites, and makes what they share once.
struct Sites<'a> {
    forms: &'a [Form],
    lists: &'a [AttrList],
    /// Empty if signatures are not wanted.
    typings: &'a [Typing],
    sources: Vec<Arc<Source>>,
    targets: &'a [Target],
    /// The role of a call of each function.
    callees: Vec<Role<'a>>,
    types: &'a mut TypeTable,
    /// By form, for a function and for a call.
    untyped: Vec<[Option<Arc<Facts>>; 2]>,
    typed: HashMap<(usize, Role<'a>, Option<Callee>, TailCaller<'a>), Arc<Facts>>,
    /// By list and typing, so forms that differ only in their source share one.
    signatures: HashMap<(u64, usize, Role<'a>, TailCaller<'a>), Arc<Signature>>,
}

impl<'a> Sites<'a> {
    fn function(&mut self, function: DraftFunction) -> Result<Function, Error> {
        let DraftFunction { name, linkage, is_definition, unnamed_addr, alignment, own, calls } =
            function;
        let role = Role::Function { unnamed_addr, is_intrinsic: is_intrinsic(&name) };
        let site = self.site(own, role, None, own)?;
        let calls = calls.into_iter().map(|call| self.call(call, own)).collect::<Result<_, _>>()?;
        Ok(Function { name, linkage, site, calls, is_definition, alignment })
    }

    fn call(&mut self, call: DraftSite, header: DraftSite) -> Result<Site, Error> {
        let (role, callee) = match self.targets[call.target as usize] {
            Target::Known(callee @ Callee::Function(index)) => (self.callees[index], callee),
            Target::Known(callee @ Callee::InlineAsm) => (Role::AsmCall, callee),
            Target::Known(callee) => (Role::IndirectCall, callee),
            // Only LLVM knows what it would declare, so the call is taken at its word.
            Target::UndeclaredIntrinsic => {
                let callee = &self.lists[call.form];
                (Role::DirectCall { callee, is_intrinsic: true }, Callee::Other)
            }
        };
        self.site(call, role, Some(callee), header)
    }

    fn site(
        &mut self,
        site: DraftSite,
        role: Role<'a>,
        callee: Option<Callee>,
        header: DraftSite,
    ) -> Result<Site, Error> {
        let (form, list) = (self.forms[site.form], &self.lists[site.form]);
        let Some(typing) = form.typing.filter(|_| !self.typings.is_empty()) else {
            let kind = if callee.is_some() { SiteKind::Call } else { SiteKind::Function };
            let facts =
                self.untyped[site.form][usize::from(callee.is_some())].get_or_insert_with(|| {
                    let attrs = list.clone();
                    let (callee, signature, source) = (None, None, None);
                    let (convention, is_must_tail) = (Convention::C, false);
                    Arc::new(Facts {
                        attrs,
                        kind,
                        callee,
                        convention,
                        is_must_tail,
                        signature,
                        source,
                    })
                });
            return Ok(Site { facts: facts.clone(), offset: 0, callee: 0 });
        };
        let sort = callee.map(|callee| callee.with_index(0));
        let caller = self.typings[typing].is_must_tail.then(|| &self.lists[header.form]);
        let facts = match self.typed.entry((site.form, role, sort, caller)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let signature = match self.signatures.entry((form.list, typing, role, caller)) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        // In bitcode, any number of lists can go with one long signature.
                        let typing = &self.typings[typing];
                        self.types.spend(typing.params.len())?;
                        new.insert(Arc::new(typing.sign(role, list, caller, self.types)))
                    }
                };
                new.insert(Arc::new(Facts {
                    attrs: list.clone(),
                    kind: match callee {
                        None => SiteKind::Function,
                        Some(Callee::InlineAsm) => SiteKind::InlineAsm,
                        Some(_) => SiteKind::Call,
                    },
                    callee: sort,
                    convention: self.typings[typing].convention,
                    is_must_tail: self.typings[typing].is_must_tail,
                    signature: Some(signature.clone()),
                    source: form.source.map(|source| self.sources[source].clone()),
                }))
            }
        };
        // There are no more functions or aliases than targets, so the index fits.
        let callee = callee.map_or(0, Callee::index) as u32;
        Ok(Site { facts: facts.clone(), offset: site.offset, callee })
    }
}
