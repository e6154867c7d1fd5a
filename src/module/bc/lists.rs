//! The module's groups and lists, which wait for the types that they hold.

use hashbrown::HashMap;

use super::codes::attributes;
use super::type_records::Types;
use crate::bitcode::decoder::undefined_group;
use crate::bitcode::stream::{Record, damaged};
use crate::bitcode::{group, old_word, writer_release};
use crate::module::options::Options;
use crate::module::typing::{fill_bare_types, has_bare_type};
use crate::types::TypeId;
use crate::{Attr, AttrBuilder, AttrList, AttrSet, Context, Error, Place, Release};

/// Who wrote a module.
#[derive(Clone, Copy)]
pub(super) struct Writer {
    /// The release that the caller states, or that the file names.
    pub(super) known: Option<Release>,
    /// Whether the file names some other program than LLVM.
    is_foreign: bool,
}

impl Writer {
    /// `name` is such as `LLVM22.1.8`, `APPLE_1_1500` or `zig 0.15.1`.
    pub(super) fn of(name: Option<&[u8]>, stated: Option<Release>) -> Writer {
        // A release after the newest is not the newest.
        let named = name.and_then(|name| {
            let is_named = |release: &Release| {
                name.starts_with(format!("LLVM{}.", release.major()).as_bytes())
            };
            writer_release(name).filter(is_named)
        });
        let is_foreign = name.is_some_and(|name| !name.starts_with(b"LLVM"));
        Writer { known: stated.or(named), is_foreign }
    }

    /// LLVM ignores a record that it does not know here, and a use of a group or list that is not
    /// there. It never writes one, so in its own files that is damage. Another writer may rely on
    /// it, and then it is only reported.
    fn excuse(self, oddity: Error, skipped: &mut Vec<Error>) -> Result<(), Error> {
        if !self.is_foreign {
            return Err(oddity);
        }
        skipped.push(oddity);
        Ok(())
    }
}

pub(super) struct ListRecords {
    writer: Writer,
    options: Options,
    groups: Vec<(Place, AttrBuilder)>,
    /// From a group's id to its position in `groups`.
    positions: HashMap<u64, usize>,
    /// Positions in `groups`.
    lists: Vec<Vec<usize>>,
    pub(super) has_bare_types: bool,
    /// The release whose layout `memory` has, if there is one.
    pub(super) memory_writer: Option<Release>,
    pub(super) skipped: Vec<Error>,
}

impl ListRecords {
    pub(super) fn new(writer: Writer, options: Options) -> ListRecords {
        ListRecords {
            writer,
            options,
            groups: Vec::new(),
            positions: HashMap::new(),
            lists: Vec::new(),
            has_bare_types: false,
            memory_writer: None,
            skipped: Vec::new(),
        }
    }

    fn push(&mut self, place: Place, attrs: AttrBuilder) -> usize {
        self.has_bare_types |= has_bare_type(&attrs);
        self.groups.push((place, attrs));
        self.groups.len() - 1
    }

    pub(super) fn add(&mut self, record: &Record<'_>) -> Result<(), Error> {
        match record.code {
            attributes::GROUP => self.group(&record.operands),
            attributes::LIST => self.list(&record.operands),
            attributes::OLD_LIST => self.old_list(&record.operands),
            code => {
                let unknown = damaged(format!("unknown attribute record {code}: expected 1 to 3"));
                self.writer.excuse(unknown, &mut self.skipped)
            }
        }
    }

    /// `[id, place, attributes...]`
    fn group(&mut self, operands: &[u64]) -> Result<(), Error> {
        let route = self.options.route.writer(self.writer.known);
        let group = group::decode(operands, route, &mut self.skipped)?;
        self.memory_writer = self.memory_writer.max(group.memory_writer);
        let position = self.push(group.place, group.attrs);
        self.positions.insert(group.id, position);
        Ok(())
    }

    /// `[group ids...]`
    fn list(&mut self, ids: &[u64]) -> Result<(), Error> {
        let mut list = Vec::with_capacity(ids.len());
        for id in ids {
            match self.positions.get(id) {
                Some(position) => list.push(*position),
                None => self.writer.excuse(undefined_group(*id), &mut self.skipped)?,
            }
        }
        self.lists.push(list);
        Ok(())
    }

    /// `[place, word, place, word...]`, up to 3.2.
    fn old_list(&mut self, operands: &[u64]) -> Result<(), Error> {
        let groups = old_word::decode(operands)?.into_iter();
        let list = groups.map(|(place, attrs)| self.push(place, attrs)).collect();
        self.lists.push(list);
        Ok(())
    }

    /// Lists are numbered from 1, and 0 is the empty one.
    fn get(&self, id: u64) -> Option<&[usize]> {
        let Some(index) = id.checked_sub(1) else { return Some(&[]) };
        self.lists.get(usize::try_from(index).ok()?).map(Vec::as_slice)
    }

    /// The types that the list holds, in order.
    pub(super) fn types_in<'a>(
        &'a self,
        id: u64,
        types: &'a Types,
    ) -> impl Iterator<Item = TypeId> {
        let groups = self.get(id).into_iter().flatten().map(|&position| &self.groups[position].1);
        groups.flat_map(|attrs| attrs.types()).filter_map(|(_, ty)| types.get(ty.id()?))
    }
}

/// Turns list numbers into lists, interning only the sets that are used.
pub(super) struct Lists<'a> {
    ctx: &'a Context,
    records: &'a ListRecords,
    /// By the group's position.
    sets: Vec<Option<AttrSet>>,
    lists: HashMap<u64, AttrList>,
    pub(super) skipped: Vec<Error>,
}

impl<'a> Lists<'a> {
    pub(super) fn new(ctx: &'a Context, records: &'a ListRecords) -> Lists<'a> {
        let sets = vec![None; records.groups.len()];
        let lists = HashMap::with_capacity(records.lists.len() + 1);
        Lists { ctx, records, sets, lists, skipped: Vec::new() }
    }

    /// `params` are the types at the site, where a bare `byval` finds its own.
    pub(super) fn get(
        &mut self,
        id: u64,
        params: &[TypeId],
        types: &mut Types,
    ) -> Result<AttrList, Error> {
        if let Some(list) = self.lists.get(&id) {
            return Ok(list.clone());
        }
        let groups = self.records.get(id);
        if groups.is_none() {
            let undefined = damaged(format!("attribute list {id} is not defined"));
            self.records.writer.excuse(undefined, &mut self.skipped)?;
        }
        let groups = groups.unwrap_or_default();
        let (mut sets, mut is_reusable) = (Vec::with_capacity(groups.len()), true);
        for &position in groups {
            let (place, attrs) = &self.records.groups[position];
            if let Some(set) = &self.sets[position] {
                sets.push((*place, set.clone()));
                continue;
            }
            types.table.spend(attrs.content_bytes())?;
            let set = self.ctx.intern(&*spelled(*place, attrs, params, types)?);
            if has_bare_type(attrs) {
                is_reusable = false;
            } else {
                self.sets[position] = Some(set.clone());
            }
            sets.push((*place, set));
        }
        // Groups for one place are merged into a new set, which LLVM never asks for.
        sets.sort_by_key(|(place, _)| *place);
        let merged = sets.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 1).flatten();
        types
            .table
            .spend(sets.len() + merged.map(|(_, set)| set.content_bytes()).sum::<usize>())?;
        let list = AttrList::from_sets(self.ctx, sets);
        if is_reusable {
            self.lists.insert(id, list.clone());
        }
        Ok(list)
    }
}

fn spelled(
    place: Place,
    attrs: &AttrBuilder,
    params: &[TypeId],
    types: &mut Types,
) -> Result<AttrBuilder, Error> {
    let mut spelled = attrs.clone();
    for (kind, position) in attrs.types().filter_map(|(kind, ty)| Some((kind, ty.id()?))) {
        let unknown = || {
            damaged(format!(
                "`{kind}` holds type {position}, which is undefined or from a newer LLVM"
            ))
        };
        let id = types.get(position).ok_or_else(unknown)?;
        spelled.add(Attr::with_type(kind, types.table.spell(id)?)?);
    }
    if let Place::Param(index) = place
        && let Some(param) = params.get(index as usize)
    {
        fill_bare_types(&mut spelled, *param, &mut types.table)?;
    }
    Ok(spelled)
}
