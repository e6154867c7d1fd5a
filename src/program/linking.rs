//! Which definition a name stands for.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::{DefaultHashBuilder, HashMap, HashSet, HashTable};

use super::abi::{Side, Sides};
use super::bodies::Bodies;
use super::finding::Counterpart;
use crate::module::{Callee, Function, Linkage, Module};
use crate::{AttrList, AttrSet, Context, Error, ErrorKind};

/// What the modules of a program define for one another. See the [module's example](super).
///
/// A name stands for the definition that a linker would pick: a strong one before a weak one, and
/// otherwise the first that was added. Local functions are seen only from their own module. Memory
/// grows with the number of names and, for x86, of the pairs of caller and callee.
#[derive(Clone, Debug, Default)]
pub struct Program {
    ctx: Context,
    modules: usize,
    /// Whether some module was read without signatures.
    is_incomplete: bool,
    // A program may define millions of names. So each costs its bytes and a few words, and no
    // allocation of its own.
    /// The names of all definitions, one after another.
    names: Vec<u8>,
    definitions: Vec<Definition>,
    /// Positions in `definitions`.
    by_name: HashTable<usize>,
    hasher: DefaultHashBuilder,
    interfaces: HashSet<Arc<Interface>>,
    pub(super) bodies: Bodies,
}

#[derive(Clone, Debug)]
pub(super) struct Definition {
    /// Its name starts where that of the one before it ends.
    name_end: usize,
    module: usize,
    function: usize,
    pub(super) interface: Arc<Interface>,
}

/// What callers need to know of a definition. Most functions share one with many others.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Interface {
    /// Of the name, which may be an alias of the function.
    pub(super) linkage: Linkage,
    pub(super) attrs: AttrList,
    pub(super) side: Option<Arc<Side>>,
}

/// The program's copy of each set of one module. Any number of lists may share a wide set.
type Imported<'m> = HashMap<&'m AttrSet, AttrSet>;

fn name_at<'p>(names: &'p [u8], definitions: &[Definition], position: usize) -> &'p [u8] {
    let start = position.checked_sub(1).map_or(0, |before| definitions[before].name_end);
    &names[start..definitions[position].name_end]
}

impl Definition {
    pub(super) fn counterpart<'m>(&self, named: Named<'m>) -> Counterpart<'m> {
        let (module, function) = (Some(self.module), self.function);
        Counterpart { name: named.name, module, function, is_definition: true }
    }
}

/// What a direct call names in its own module: a function, or an alias of one.
#[derive(Clone, Copy)]
pub(super) struct Named<'m> {
    pub(super) name: &'m str,
    pub(super) linkage: Linkage,
    pub(super) index: usize,
    pub(super) function: &'m Function,
    callee: Callee,
    module: &'m Module,
}

impl<'m> Named<'m> {
    /// `None` for what is no function of the program: a pointer, assembly or an intrinsic.
    pub(super) fn of(module: &'m Module, callee: Callee) -> Option<Named<'m>> {
        let (name, linkage, index) = match callee {
            Callee::Function(index) => {
                let function = &module.functions()[index];
                (function.name(), function.linkage(), index)
            }
            Callee::Alias(index) => {
                let alias = &module.aliases()[index];
                (alias.name(), alias.linkage(), alias.function_index()?)
            }
            _ => return None,
        };
        let function = &module.functions()[index];
        (!function.is_intrinsic()).then_some(Named {
            name,
            linkage,
            index,
            function,
            callee,
            module,
        })
    }

    pub(super) fn counterpart(&self) -> Counterpart<'m> {
        let is_definition = self.function.is_definition();
        Counterpart { name: self.name, module: None, function: self.index, is_definition }
    }

    /// The name as a linker sees it. Empty if no other module can refer to it.
    pub(super) fn symbol(&self) -> Box<[u8]> {
        match self.callee {
            _ if self.linkage.is_local() => Box::default(),
            Callee::Alias(index) => {
                linker_name(self.module, &self.module.aliases()[index].symbol())
            }
            _ => linker_name(self.module, &self.function.symbol()),
        }
    }

    /// An `available_externally` body is only a copy for the inliner.
    fn is_defined_here(&self) -> bool {
        self.function.is_definition() && self.linkage != Linkage::AvailableExternally
    }
}

/// A leading `\01` means "exactly this symbol". So `"\01f"` is `f`, except on Apple's systems,
/// where other names gain an underscore, and `"\01_f"` is.
fn linker_name(module: &Module, symbol: &[u8]) -> Box<[u8]> {
    let is_apple = module.data_layout().is_some_and(|layout| layout.contains("m:o"));
    let marker: &[u8] = if is_apple { b"\x01_" } else { b"\x01" };
    symbol.strip_prefix(marker).unwrap_or(symbol).into()
}

fn is_strong(linkage: Linkage) -> bool {
    linkage == Linkage::External
}

impl Program {
    /// Returns a program without modules. Its checks still compare the calls within a module.
    pub fn new() -> Program {
        Program::default()
    }

    /// Notes what `module` defines, and returns the number by which a
    /// [`Counterpart`](super::Counterpart) refers to it: 0 for the first, and so on.
    pub fn add(&mut self, module: &Module) -> usize {
        let functions = (0..module.functions().len()).map(Callee::Function);
        let aliases = (0..module.aliases().len()).map(Callee::Alias);
        let names = functions.chain(aliases).filter_map(|callee| Named::of(module, callee));
        let (mut sides, mut interfaces) = (Sides::new(module), HashMap::new());
        let mut imported = Imported::new();
        for named in names.filter(Named::is_defined_here) {
            self.define(named, |program| {
                // A signature goes with one list, and any number of functions may share it.
                let site = named.function.site();
                let key = (site.signature().map(std::ptr::from_ref), site.attrs(), named.linkage);
                let new = || program.interface(named, &mut sides, &mut imported);
                interfaces.entry(key).or_insert_with(new).clone()
            });
        }
        self.bodies.add(module, self.modules);
        self.is_incomplete |= !module.has_signatures;
        self.modules += 1;
        self.modules - 1
    }

    /// Without signatures no call has a callee, so a check would pass whatever the modules hold.
    pub(super) fn ensure_signatures(&self, checked: &Module) -> Result<(), Error> {
        if self.is_incomplete || !checked.has_signatures {
            let message = "every module of a program needs its signatures, which `Reader::signatures(false)` leaves out";
            return Err(Error::of(ErrorKind::InvalidValue, message));
        }
        Ok(())
    }

    fn define(&mut self, named: Named<'_>, interface: impl FnOnce(&mut Program) -> Arc<Interface>) {
        let symbol = named.symbol();
        let old = self.position(&symbol);
        let prevails = |old: usize| {
            is_strong(named.linkage) && !is_strong(self.definitions[old].interface.linkage)
        };
        if symbol.is_empty() || !old.is_none_or(prevails) {
            return;
        }
        let (module, function, interface) = (self.modules, named.index, interface(self));
        let Program { names, definitions, by_name, hasher, .. } = self;
        if let Some(old) = old {
            definitions[old] = Definition { module, function, interface, ..definitions[old] };
            return;
        }
        names.extend_from_slice(&symbol);
        definitions.push(Definition { name_end: names.len(), module, function, interface });
        let hash = |&position: &usize| hasher.hash_one(name_at(names, definitions, position));
        by_name.insert_unique(hasher.hash_one(&*symbol), definitions.len() - 1, hash);
    }

    fn interface<'m>(
        &mut self,
        named: Named<'m>,
        sides: &mut Sides<'m>,
        imported: &mut Imported<'m>,
    ) -> Arc<Interface> {
        let sets = named.function.attrs().iter().map(|(place, set)| {
            (place, imported.entry(set).or_insert_with(|| self.ctx.import(set)).clone())
        });
        let attrs = AttrList::from_sets(&self.ctx, sets);
        let side = sides.of_definition(named.function, attrs.clone()).map(Arc::new);
        let interface = Interface { linkage: named.linkage, attrs, side };
        self.interfaces.get_or_insert(Arc::new(interface)).clone()
    }

    fn position(&self, symbol: &[u8]) -> Option<usize> {
        let is_it = |&position: &usize| name_at(&self.names, &self.definitions, position) == symbol;
        self.by_name.find(self.hasher.hash_one(symbol), is_it).copied()
    }

    /// The definition that a name is linked to, unless its own module has the last word.
    pub(super) fn linked_to(&self, named: Named<'_>) -> Option<&Definition> {
        if named.is_defined_here() && is_strong(named.linkage) {
            return None;
        }
        Some(&self.definitions[self.position(&named.symbol())?])
    }
}

impl<'m> FromIterator<&'m Module> for Program {
    fn from_iter<I: IntoIterator<Item = &'m Module>>(modules: I) -> Program {
        let mut program = Program::new();
        modules.into_iter().for_each(|module| _ = program.add(module));
        program
    }
}
