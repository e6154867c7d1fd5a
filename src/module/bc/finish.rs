//! From an outline to a module, once its string table has come.

use hashbrown::{HashMap, HashSet};

use super::body::Use;
use super::lists::Lists;
use super::outline::{FunctionRecord, Name, Outline};
use crate::attr::escape::name_with_sigil;
use crate::module::typing::{Role, SiteId, Typing};
use crate::module::{Function, Global, Module, Site, Skipped};
use crate::types::{Budget, Shape, TypeTable};
use crate::{Context, Error};

impl Outline {
    pub(super) fn finish(
        mut self,
        ctx: &Context,
        strings: Option<&[u8]>,
        budget: &mut Budget,
    ) -> Result<Module, Error> {
        if self.types.has_unnamed_structs {
            self.number_structs();
        }
        let mut name = |name: Name| {
            let bytes = match name {
                Name::OfValue(value) => {
                    self.value_names.get(&value).map_or([].as_slice(), |name| name)
                }
                Name::InStringTable { offset, length } => in_string_table(strings, offset, length)?,
            };
            budget.spend(bytes.len())?;
            Ok(if bytes.is_empty() { String::new() } else { name_with_sigil('@', bytes) })
        };
        let symbols = self
            .functions
            .iter()
            .map(|function| &function.symbol)
            .chain(&self.variables)
            .chain(&self.aliases);
        let mut names =
            symbols.map(|symbol| name(symbol.name)).collect::<Result<Vec<_>, Error>>()?.into_iter();

        self.types.table.budget = Some(*budget);
        let mut lists =
            Lists { ctx, records: &self.lists, sets: HashMap::new(), lists: HashMap::new() };
        let (mut module, mut typings) = (Module::EMPTY, Vec::new());
        let needs_types = self.options.signatures || self.lists.has_bare_types;
        for ((index, record), name) in self.functions.into_iter().enumerate().zip(&mut names) {
            let own_typing = needs_types.then(|| typing_of(&record, &self.types.table)).flatten();
            let mut site = |call, list, typing: Option<Typing>| {
                let params = typing.as_ref().map_or([].as_slice(), |typing| &typing.params);
                let attrs = lists.get(list, params, &mut self.types)?;
                // A long signature can be shared by any number of functions.
                self.types.table.spend(params.len())?;
                typings.extend(
                    typing
                        .filter(|_| self.options.signatures)
                        .map(|typing| (SiteId { function: index, call }, typing)),
                );
                Ok(Site::new(attrs))
            };
            let FunctionRecord { symbol, is_definition, alignment, body, .. } = record;
            let own = site(None, symbol.list, own_typing)?;
            let calls = body
                .calls
                .into_iter()
                .enumerate()
                .map(|(n, call)| site(Some(n), call.list, call.typing));
            let calls = calls.collect::<Result<_, Error>>()?;
            module.functions.push(Function { name, site: own, calls, is_definition, alignment });
        }
        for (variable, name) in self.variables.iter().zip(&mut names) {
            module
                .globals
                .push(Global { name, list: lists.get(variable.list, &[], &mut self.types)? });
        }
        module.number_unnamed(names.filter(String::is_empty).count());
        for (id, typing) in &typings {
            module.sign(*id, typing, &mut self.types.table);
        }
        let messages = self.skipped.iter().map(|error| error.message().to_owned());
        module.skipped = messages.map(|message| Skipped { message, line: None }).collect();
        *budget = self.types.table.budget.unwrap_or(*budget);
        Ok(module)
    }

    /// LLVM's printer numbers them as it meets them: in variables, aliases, then each function.
    fn number_structs(&mut self) {
        let mut uses = Vec::from_iter(
            self.variables.iter().chain(&self.aliases).filter_map(|symbol| symbol.ty),
        );
        let mut seen_lists = HashSet::new();
        for FunctionRecord { symbol, body, .. } in &self.functions {
            uses.extend(symbol.ty);
            for used in [Use::List(symbol.list)].iter().chain(&body.uses) {
                match *used {
                    Use::Type(ty) => uses.push(ty),
                    Use::List(list) if seen_lists.insert(list) => {
                        uses.extend(self.lists.types_in(list, &self.types))
                    }
                    Use::List(_) => {}
                }
            }
        }
        self.types.table.number_structs(uses);
    }
}

fn in_string_table(strings: Option<&[u8]>, offset: u64, length: u64) -> Result<&[u8], Error> {
    let strings = strings
        .ok_or_else(|| Error::new("the string table is missing: the bitcode may be cut short"))?;
    let name =
        || strings.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?);
    name().ok_or_else(|| {
        Error::new(format!("a name of {length} bytes at {offset} lies outside the string table"))
    })
}

fn typing_of(function: &FunctionRecord, types: &TypeTable) -> Option<Typing> {
    let Shape::Function { result, params, variadic } = types.shape(function.symbol.ty?) else {
        return None;
    };
    Some(Typing {
        result: *result,
        params: params.to_vec(),
        fixed_params: variadic.then_some(params.len()),
        role: Role::Function { unnamed_addr: function.unnamed_addr },
    })
}
