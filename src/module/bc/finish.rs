//! From an outline to a module, once its string table has come.

use hashbrown::{HashMap, HashSet};

use super::body::Use;
use super::globals::Sort;
use super::lists::Lists;
use super::outline::{Name, Outline, Symbol};
use crate::attr::escape::name_with_sigil;
use crate::bitcode::stream::damaged;
use crate::module::convention::Convention;
use crate::module::draft::{DraftAlias, DraftFunction, DraftSite, Form, OTHER};
use crate::module::model::{Module, Skipped};
use crate::module::symbols::Global;
use crate::module::typing::Typing;
use crate::types::{Budget, Shape, TypeId, TypeTable};
use crate::{AttrList, Context, Error};

impl Outline {
    pub(super) fn finish(
        mut self,
        ctx: &Context,
        strings: Option<&[u8]>,
        budget: &mut Budget,
    ) -> Result<Module, Error> {
        self.types.table.budget = Some(*budget);
        if self.types.has_unnamed_structs {
            self.number_structs();
        }
        self.draft_symbols(strings)?;

        let (draft, types) = (&mut self.draft, &mut self.types);
        let mut lists = Lists::new(ctx, &self.lists);
        let of_forms = draft.forms.values().iter().map(|form| {
            let params = form.typing.map_or([].as_slice(), |typing| &draft.typings[typing].params);
            lists.get(form.list, params, types)
        });
        let of_forms = of_forms.collect::<Result<Vec<_>, _>>()?;
        for (global, variable) in draft.globals.iter_mut().zip(&self.variables) {
            global.list = lists.get(variable.record.list, &[], types)?;
        }
        draft.header.memory_writer = self.lists.memory_writer;
        let skipped = self.lists.skipped.iter().chain(&lists.skipped);
        draft.skipped.extend(skipped.map(|error| Skipped {
            kind: error.kind(),
            message: error.message().to_owned(),
            line: None,
        }));
        let module = self.draft.finish(&of_forms, &mut types.table, self.options.signatures)?;
        *budget = types.table.budget.unwrap_or(*budget);
        Ok(module)
    }

    fn draft_symbols(&mut self, strings: Option<&[u8]>) -> Result<(), Error> {
        let (draft, table) = (&mut self.draft, &mut self.types.table);
        let name_of = |symbol: &Symbol, table: &mut TypeTable| {
            let bytes = match symbol.name {
                Name::OfValue(value) => self.value_names.get(&value).map_or(&[][..], |name| name),
                Name::InStringTable { offset, length } => in_string_table(strings, offset, length)?,
            };
            table.spend(bytes.len())?;
            Ok::<_, Error>(if bytes.is_empty() {
                String::new()
            } else {
                name_with_sigil('@', bytes)
            })
        };
        let needs_types = self.options.signatures || self.lists.has_bare_types;
        let mut typings = HashMap::new();
        let functions = std::mem::take(&mut self.functions);
        for symbol in self.variables.iter().chain(&self.aliases) {
            let (name, linkage) = (name_of(symbol, table)?, symbol.record.linkage);
            if let Sort::Alias(aliasee) = symbol.record.sort {
                let value = aliasee.and_then(|number| self.values.get(number));
                let target = value.map_or(OTHER, |value| value.target);
                draft.aliases.push(DraftAlias { name, linkage, target });
            } else {
                draft.globals.push(Global { name, linkage, list: AttrList::new() });
            }
        }
        draft.functions.reserve_exact(functions.len());
        for symbol in functions {
            let (name, record) = (name_of(&symbol, table)?, symbol.record);
            let Sort::Function { convention, is_definition, alignment, unnamed_addr } = record.sort
            else {
                continue;
            };
            let typing = record.ty.filter(|_| needs_types).and_then(|ty| {
                let number = || Some(draft.typings.number(&typing_of(ty, convention, table)?));
                *typings.entry((ty, convention)).or_insert_with(number)
            });
            let form = draft.forms.number(&Form { list: record.list, typing, source: None });
            draft.functions.push(DraftFunction {
                name,
                linkage: record.linkage,
                is_definition,
                unnamed_addr,
                alignment,
                own: DraftSite { form, offset: 0, target: OTHER },
                calls: symbol.calls,
            });
        }
        Ok(())
    }

    /// LLVM's printer numbers them as it meets them: in variables, aliases, then each function.
    fn number_structs(&mut self) {
        let others = self.variables.iter().chain(&self.aliases);
        let mut types = Vec::from_iter(others.filter_map(|symbol| symbol.record.ty));
        let (mut seen_lists, mut uses_start) = (HashSet::new(), 0);
        for Symbol { record, uses_end, .. } in &self.functions {
            types.extend(record.ty);
            let in_body = self.uses.values().get(uses_start..*uses_end).unwrap_or_default();
            uses_start += in_body.len();
            for used in [Use::List(record.list)].iter().chain(in_body) {
                match *used {
                    Use::Type(ty) => types.push(ty),
                    Use::List(list) if seen_lists.insert(list) => {
                        types.extend(self.lists.types_in(list, &self.types))
                    }
                    Use::List(_) => {}
                }
            }
        }
        self.types.table.number_structs(types);
    }
}

fn in_string_table(strings: Option<&[u8]>, offset: u64, length: u64) -> Result<&[u8], Error> {
    let strings = strings
        .ok_or_else(|| damaged("the string table is missing: the bitcode may be cut short"))?;
    let name =
        || strings.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?);
    name().ok_or_else(|| {
        damaged(format!("a name of {length} bytes at {offset} lies outside the string table"))
    })
}

fn typing_of(function: TypeId, convention: Convention, types: &TypeTable) -> Option<Typing> {
    let Shape::Function { result, params, variadic } = types.shape(function) else { return None };
    let fixed_params = variadic.then_some(params.len());
    Some(Typing {
        convention,
        result: *result,
        params: params.to_vec(),
        fixed_params,
        is_must_tail: false,
    })
}
