//! Between LLVM's types and their spellings.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ffi::c_void;
use core::ptr::{NonNull, with_exposed_provenance_mut};

use hashbrown::{HashMap, HashSet};

use super::context::{LlvmContext, Shown};
use super::functions::TypeRef;
use super::site::Site;
use super::words::Words;
use crate::attr::escape::unescape;
use crate::text::grammar::{Dialect, Grammar};
use crate::types::{Shape, TypeId, TypeTable};
use crate::{Error, ErrorKind, Place, Type};

/// The numbers of the structs that have no name. Each keeps the one that it first had, although the
/// module's text renumbers them when their uses change.
#[derive(Default)]
pub(super) struct Unnamed {
    numbers: HashMap<TypeRef, u64>,
    structs: BTreeMap<u64, TypeRef>,
}

/// Spells and makes the types of the attributes of one site.
pub(super) struct Types<'a> {
    pub(super) llvm: &'a LlvmContext,
    pub(super) site: Site<'a>,
    pub(super) unnamed: &'a mut Unnamed,
    pub(super) words: &'a mut Words,
}

fn unsupported(message: String) -> Error {
    Error::of(ErrorKind::Unsupported, message)
}

/// Reads the type with which `text` starts.
fn parse(text: &str) -> Result<(TypeTable, TypeId), Error> {
    let mut grammar = Grammar::new(text.as_bytes(), Dialect::Module);
    let id = grammar.value_type().map_err(|error| Error::of(error.kind(), error.message()))?;
    Ok((grammar.types, id))
}

impl Types<'_> {
    pub(super) fn spell(&mut self, ty: TypeRef) -> Result<Type, Error> {
        let printed = self.spell_with_addresses(ty)?;
        let unnamed = Vec::from_iter(self.unnamed_in(&printed));
        if unnamed.is_empty() {
            return Ok(printed);
        }
        if unnamed.iter().any(|it| !self.unnamed.numbers.contains_key(it)) {
            self.number_structs(ty)?;
        }
        let number = |atom: &str| self.unnamed.numbers.get(&self.unnamed_struct(atom)?);
        Ok(printed.replace_atoms(|atom| Some(format!("%{}", number(atom)?))))
    }

    fn spell_with_addresses(&self, ty: TypeRef) -> Result<Type, Error> {
        let (mut table, id) = parse(&self.llvm.print_type(ty))?;
        table.spell(id)
    }

    fn unnamed_in(&self, printed: &Type) -> impl Iterator<Item = TypeRef> {
        printed.atoms().filter_map(|atom| self.unnamed_struct(atom))
    }

    /// The struct that LLVM printed as `atom`, if it has no name. A name may look like an address.
    fn unnamed_struct(&self, atom: &str) -> Option<TypeRef> {
        let name = atom.strip_prefix("%\"")?.strip_suffix('"')?;
        let address = usize::from_str_radix(name.strip_prefix("type 0x")?, 16).ok()?;
        let ty = TypeRef(NonNull::new(with_exposed_provenance_mut::<c_void>(address))?);
        self.llvm.struct_named(name.as_bytes()).is_none().then_some(ty)
    }

    /// Numbers the unnamed structs in `also` and in all attributes of the module. Asking LLVM takes
    /// as long as the module is, so it is done for all at once.
    fn number_structs(&mut self, also: impl Into<Option<TypeRef>>) -> Result<(), Error> {
        let (llvm, module) = (self.llvm, self.site.module());
        let sites = module.into_iter().flat_map(|module| llvm.sites(module));
        let attributes =
            sites.flat_map(|site| site.places().flat_map(move |(_, index)| site.attributes(index)));
        let held = attributes.filter_map(|attribute| match llvm.show(attribute) {
            Shown::Type { ty, .. } => Some(ty),
            _ => None,
        });
        let (mut seen_types, mut seen_structs, mut new) =
            (HashSet::new(), HashSet::new(), Vec::new());
        for ty in also.into().into_iter().chain(held).filter(|ty| seen_types.insert(*ty)) {
            // A type that we cannot spell is an error for its own site.
            let Ok(printed) = self.spell_with_addresses(ty) else { continue };
            let is_new =
                |it: &TypeRef| !self.unnamed.numbers.contains_key(it) && seen_structs.insert(*it);
            new.extend(self.unnamed_in(&printed).filter(is_new));
        }

        let in_text = module.map(|module| llvm.struct_numbers(module, &new)).transpose()?;
        let Unnamed { numbers, structs } = self.unnamed;
        for (n, ty) in new.into_iter().enumerate() {
            let in_text = in_text.as_ref().and_then(|numbers| *numbers.get(n)?);
            // Another module of the context may have taken the number.
            let unused = structs.last_key_value().map_or(0, |(last, _)| last + 1);
            let number = in_text.filter(|number| !structs.contains_key(number)).unwrap_or(unused);
            numbers.insert(ty, number);
            structs.insert(number, ty);
        }
        Ok(())
    }

    /// The type for an attribute at `place` that holds `ty`.
    pub(super) fn make(&mut self, place: Place, ty: &Type) -> Result<TypeRef, Error> {
        let spelling = ty.spelling().ok_or_else(|| {
            unsupported(format!("cannot make `{ty}` in LLVM: expected a type with a spelling"))
        })?;
        // A typed pointer must point to this very type, of whose pointers a spelling says too little.
        let pointee = self.site.param_type(place).and_then(|param| self.llvm.pointee(param));
        if let Some(pointee) = pointee
            && self.spell(pointee)? == *ty
        {
            return Ok(pointee);
        }
        let (mut table, id) = parse(spelling)?;
        self.build(&mut table, id)
    }

    /// LLVM's parser makes any type but those with the module's structs, which it would define anew.
    fn build(&mut self, table: &mut TypeTable, id: TypeId) -> Result<TypeRef, Error> {
        let shape = table.shape(id).clone();
        if shape == Shape::Void {
            return Ok(self.llvm.void_type());
        }
        let (llvm, ty) = (self.llvm, table.spell(id)?);
        if !ty.atoms().any(|atom| atom.starts_with('%')) {
            return self.parsed_by_llvm(&ty);
        }
        let mut all = |ids: &[TypeId]| -> Result<Vec<TypeRef>, Error> {
            ids.iter().map(|id| self.build(table, *id)).collect()
        };
        match shape {
            Shape::Struct { packed, fields } => llvm.struct_type(&all(&fields)?, packed),
            Shape::Array { length, element } if length <= u32::MAX.into() => {
                Ok(llvm.array_type(all(&[element])?[0], length as u32))
            }
            Shape::Function { result, params, variadic } => {
                llvm.function_type(all(&[result])?[0], &all(&params)?, variadic)
            }
            Shape::Named(name) => self.find_struct(&name),
            _ => Err(unsupported(format!("LLVM's C API cannot make the type `{ty}`"))),
        }
    }

    fn parsed_by_llvm(&mut self, ty: &Type) -> Result<TypeRef, Error> {
        let made = self.words.make(self.llvm, Place::Param(0), format!("byval({ty})"))?;
        match made.first().map(|attribute| self.llvm.show(*attribute)) {
            Some(Shown::Type { ty, .. }) => Ok(ty),
            _ => Err(unsupported(format!("the library made no type of `{ty}`"))),
        }
    }

    fn find_struct(&mut self, spelling: &str) -> Result<TypeRef, Error> {
        let name = spelling.trim_start_matches('%');
        let Ok(number) = name.parse() else {
            let found = self.llvm.struct_named(&unescape(name.trim_matches('"').as_bytes()));
            return found
                .ok_or_else(|| unsupported(format!("LLVM's context has no struct `{spelling}`")));
        };
        if !self.unnamed.structs.contains_key(&number) {
            self.number_structs(None)?;
        }
        let lacking =
            || unsupported(format!("no attribute of the module has held the struct `{spelling}`"));
        self.unnamed.structs.get(&number).copied().ok_or_else(lacking)
    }
}
