//! From lists to records.

use std::sync::Arc;

use hashbrown::HashMap;

use super::integer::pack_memory;
use super::wire::{MEMORY_VERSION_SHIFT, from_signed, tag};
use crate::rules::Loss;
use crate::rules::older::{Spelled, respell};
use crate::{Attr, AttrList, Attrs, Error, IntRange, Kind, Place, Release, Type};

/// Writes the group and list records of one module, for any LLVM from 5 to 22.
///
/// Equal groups and equal lists are written once, and numbered by first use as LLVM numbers them.
/// What the release lacks is respelled, weakened or refused just as in
/// [`Printer::print_for`](crate::text::Printer::print_for).
#[derive(Clone, Debug)]
pub struct Encoder {
    release: Release,
    /// Each record starts with its id, which the numbering leaves out.
    groups: Vec<Vec<u64>>,
    group_ids: HashMap<Vec<u64>, u64>,
    lists: Vec<Arc<[u64]>>,
    list_ids: HashMap<Arc<[u64]>, u64>,
    added: HashMap<AttrList, u64>,
    losses: Vec<Loss>,
}

impl Encoder {
    /// Returns an encoder of records that `release` reads.
    pub fn new(release: Release) -> Encoder {
        Encoder {
            release,
            groups: Vec::new(),
            group_ids: HashMap::new(),
            lists: Vec::new(),
            list_ids: HashMap::new(),
            added: HashMap::new(),
            losses: Vec::new(),
        }
    }

    /// Adds `list`, and returns the number by which a function or call refers to it. That is 0 if
    /// it is empty, or has lost all that it had.
    ///
    /// # Errors
    /// Fails, adding nothing, for an attribute that the release lacks and that cannot be dropped,
    /// a type that is not an id, a string that holds a NUL byte, or a release before 5.
    pub fn add(&mut self, list: &AttrList) -> Result<u64, Error> {
        if let Some(id) = self.added.get(list) {
            return Ok(*id);
        }
        let groups = list.iter().map(|(place, set)| self.encode_group(place, set));
        let (groups, losses): (Vec<_>, Vec<_>) = groups.collect::<Result<_, _>>()?;
        self.losses.extend(losses.into_iter().flatten());

        let record: Arc<[u64]> =
            groups.into_iter().flatten().map(|group| self.number_group(group)).collect();
        let id = if record.is_empty() {
            0
        } else {
            *self.list_ids.entry(record.clone()).or_insert_with(|| {
                self.lists.push(record);
                self.lists.len() as u64
            })
        };
        self.added.insert(list.clone(), id);
        Ok(id)
    }

    /// Returns the operands of each group record (block 10, code 3), in order.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = &[u64]> + Clone {
        self.groups.iter().map(Vec::as_slice)
    }

    /// Returns the operands of each list record (block 9, code 2), in order.
    pub fn lists(&self) -> impl ExactSizeIterator<Item = &[u64]> + Clone {
        self.lists.iter().map(|record| &**record)
    }

    /// Returns what was weakened or dropped, once for each distinct list that had it.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }

    fn number_group(&mut self, group: Vec<u64>) -> u64 {
        *self.group_ids.entry(group).or_insert_with_key(|group| {
            let id = self.groups.len() as u64 + 1;
            self.groups.push([&[id], group.as_slice()].concat());
            id
        })
    }

    /// The record without its id, unless nothing is left of the set.
    fn encode_group(
        &self,
        place: Place,
        attrs: &Attrs,
    ) -> Result<(Option<Vec<u64>>, Vec<Loss>), Error> {
        let (spelled, losses) = respell(self.release, place, attrs)?;
        let mut record = vec![place.to_llvm_index()?.into()];
        for item in &spelled {
            match item {
                Spelled::Retired(retired) => record.extend([tag::FLAG, retired.code.into()]),
                Spelled::Live(attr) => {
                    self.encode_attr(&mut record, attr).map_err(|error| error.within(place))?
                }
            }
        }
        Ok(((!spelled.is_empty()).then_some(record), losses))
    }

    fn encode_attr(&self, record: &mut Vec<u64>, attr: &Attr) -> Result<(), Error> {
        let Some(kind) = attr.kind() else { return encode_string(record, attr) };
        let (code, major) = (kind.row().code.into(), self.release.major());
        if let Some(ty) = attr.as_type() {
            match ty.id() {
                Some(id) => record.extend([tag::TYPE, code, id]),
                None if *ty != Type::NONE => {
                    return Err(Error::new(format!(
                        "`{attr}` needs a type id: map its type with `Context::import_with`"
                    )));
                }
                None if kind == Kind::BY_VAL && major >= 9 => {
                    record.extend([tag::MISSING_TYPE, code])
                }
                None => record.extend([tag::FLAG, code]),
            }
        } else if let Some(range) = attr.as_range() {
            record.extend([tag::RANGE, code, range.width().into()]);
            encode_bounds(record, range);
        } else if let Some(ranges) = attr.as_byte_ranges() {
            record.extend([tag::RANGE_LIST, code, ranges.iter().len() as u64, 64]);
            record
                .extend(ranges.iter().flat_map(|range| [range.start, range.end]).map(from_signed));
        } else if let Some(effects) = attr.as_memory() {
            let version = u64::from(major >= 21) << MEMORY_VERSION_SHIFT;
            record.extend([tag::INTEGER, code, version | pack_memory(self.release, effects)]);
        } else if kind.row().payload.is_int() && !(kind == Kind::UW_TABLE && major < 15) {
            record.extend([tag::INTEGER, code].into_iter().chain(attr.int()));
        } else {
            record.extend([tag::FLAG, code]);
        }
        Ok(())
    }
}

fn encode_string(record: &mut Vec<u64>, attr: &Attr) -> Result<(), Error> {
    let value = attr.value().filter(|value| !value.is_empty());
    record.push(if value.is_some() { tag::KEY_AND_VALUE } else { tag::KEY });
    for bytes in attr.key().into_iter().chain(value) {
        if bytes.contains(&0) {
            return Err(Error::new(format!(
                "`{attr}` holds a NUL byte, which ends a string in bitcode"
            )));
        }
        // Sign-extended, as LLVM writes them.
        record.extend(
            bytes.iter().map(|byte| i64::from(byte.cast_signed()).cast_unsigned()).chain([0]),
        );
    }
    Ok(())
}

fn encode_bounds(record: &mut Vec<u64>, range: &IntRange) {
    if let Some((lower, upper)) = range.signed_bounds().filter(|_| range.width() <= u64::BITS) {
        return record.extend([lower as i64, upper as i64].map(from_signed));
    }
    let (mut lower, mut upper) = range.to_words();
    for words in [&mut lower, &mut upper] {
        words.truncate(words.iter().rposition(|&word| word != 0).unwrap_or(0) + 1);
    }
    record.push((upper.len() as u64) << 32 | lower.len() as u64);
    record.extend(lower.iter().chain(&upper).map(|word| from_signed(word.cast_signed())));
}
