//! The module's groups (block 10) and lists (block 9), which wait for the types that they hold.

use hashbrown::HashMap;

use super::type_records::Types;
use crate::bitcode::decoder::undefined_group;
use crate::bitcode::stream::Record;
use crate::bitcode::{group, old_word};
use crate::module::typing::{fill_bare_types, has_bare_type};
use crate::types::TypeId;
use crate::{Attr, AttrBuilder, AttrList, AttrSet, Context, Error, Place, Release};

const OLD_LIST: u64 = 1;
const LIST: u64 = 2;
const GROUP: u64 = 3;

#[derive(Default)]
pub(super) struct ListRecords {
    groups: Vec<(Place, AttrBuilder)>,
    positions: HashMap<u64, usize>,
    /// Positions in `groups`.
    lists: Vec<Vec<usize>>,
    pub(super) has_bare_types: bool,
}

impl ListRecords {
    fn push(&mut self, place: Place, attrs: AttrBuilder) -> usize {
        self.has_bare_types |= has_bare_type(&attrs);
        self.groups.push((place, attrs));
        self.groups.len() - 1
    }

    pub(super) fn add(
        &mut self,
        record: &Record<'_>,
        writer: Release,
        skipped: Option<&mut Vec<Error>>,
    ) -> Result<(), Error> {
        let list = match record.code {
            GROUP => {
                let group = group::decode(&record.operands, writer, skipped)?;
                let position = self.push(group.place, group.attrs);
                self.positions.insert(group.id, position);
                return Ok(());
            }
            LIST => {
                let position =
                    |id: &u64| self.positions.get(id).copied().ok_or_else(|| undefined_group(*id));
                record.operands.iter().map(position).collect::<Result<_, _>>()?
            }
            OLD_LIST => old_word::decode(&record.operands)?
                .into_iter()
                .map(|(place, attrs)| self.push(place, attrs))
                .collect(),
            code => {
                return Err(Error::new(format!(
                    "unknown attribute record {code}: expected 1 to 3"
                )));
            }
        };
        self.lists.push(list);
        Ok(())
    }

    fn get(&self, id: u64) -> Option<&[usize]> {
        self.lists.get(usize::try_from(id).ok()?.checked_sub(1)?).map(Vec::as_slice)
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
    pub(super) ctx: &'a Context,
    pub(super) records: &'a ListRecords,
    pub(super) sets: HashMap<usize, &'a AttrSet>,
    pub(super) lists: HashMap<u64, AttrList>,
}

impl Lists<'_> {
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
        let groups = self.records.get(id).or((id == 0).then_some(&[]));
        let groups =
            groups.ok_or_else(|| Error::new(format!("attribute list {id} is not defined")))?;
        let (mut sets, mut is_reusable) = (Vec::new(), true);
        for &position in groups {
            let (place, attrs) = &self.records.groups[position];
            let set = match self.sets.get(&position) {
                Some(set) => *set,
                None => {
                    types.table.spend(attrs.content_bytes())?;
                    self.ctx.intern(&*spelled(*place, attrs, params, types)?)
                }
            };
            if has_bare_type(attrs) {
                is_reusable = false;
            } else {
                self.sets.insert(position, set);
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
            Error::new(format!(
                "`{kind}` holds type {position}, which is undefined or newer than LLVM 22"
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
