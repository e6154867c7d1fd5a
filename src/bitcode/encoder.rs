//! From lists to records.

use alloc::sync::Arc;
use alloc::vec::Vec;
use alloc::{format, vec};

use hashbrown::HashMap;

use super::wire::{
    BYTE_RANGE_WIDTH, MEMORY_LAYOUT_SHIFT, UPPER_WORD_COUNT_SHIFT, from_signed, tag,
};
use crate::releases::integer::{is_flag, memory_layout, to_integer};
use crate::releases::{Loss, Lowered, Spelled, lower, refuse_code_alignment};
use crate::{
    Attr, AttrList, AttrSet, Attrs, Error, ErrorKind, IntRange, Place, Release, Route, ToRoute,
    Type,
};

/// Writes the group and list records of one module, for any LLVM from 5 on.
///
/// Equal groups and equal lists are written once, and numbered by first use as LLVM numbers them.
/// What the release lacks is respelled, weakened or refused just as in
/// [`Printer::print_for`](crate::text::Printer::print_for).
#[derive(Clone, Debug)]
pub struct Encoder {
    route: Route,
    /// Each record starts with its id, which the numbering leaves out.
    groups: Vec<Vec<u64>>,
    group_ids: HashMap<Vec<u64>, u64>,
    lists: Vec<Arc<[u64]>>,
    list_ids: HashMap<Arc<[u64]>, u64>,
    added: HashMap<(AttrList, Route), u64>,
    /// Many lists may share one large set, which is then encoded once.
    encoded: HashMap<SetUse, EncodedSet>,
    losses: Vec<Loss>,
}

/// A set by its address, which stays its own because `added` keeps the list that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct SetUse {
    address: usize,
    place: Place,
    route: Route,
}

#[derive(Clone, Debug)]
struct EncodedSet {
    /// `None` if nothing is left of the set.
    group_id: Option<u64>,
    losses: Vec<Loss>,
}

impl Encoder {
    /// Returns an encoder of records that the reader of `route` accepts.
    pub fn new(route: impl ToRoute) -> Encoder {
        Encoder {
            route: route.for_output(),
            groups: Vec::new(),
            group_ids: HashMap::new(),
            lists: Vec::new(),
            list_ids: HashMap::new(),
            added: HashMap::new(),
            encoded: HashMap::new(),
            losses: Vec::new(),
        }
    }

    /// Changes the route for the lists that follow, such as a call's after a function's. The reader
    /// stays the same, since all the records go into one module.
    pub fn set_route(&mut self, route: Route) {
        self.route = route.reader(self.route.reader);
    }

    /// Adds `list`, and returns the number by which a function or call refers to it. That is 0 if
    /// it is empty, or has lost all that it had.
    ///
    /// # Errors
    /// Fails, adding nothing, for an attribute that the release lacks and that cannot be dropped,
    /// an unknown or misplaced one, a type that is not an id, a string that holds a NUL byte, or a
    /// release before 5.
    pub fn add(&mut self, list: &AttrList) -> Result<u64, Error> {
        let route = self.route;
        let key = (list.clone(), route);
        if let Some(id) = self.added.get(&key) {
            return Ok(*id);
        }
        let use_of = |place, set: &AttrSet| SetUse { address: set.address(), place, route };
        // All is encoded before anything is numbered, so that a failure leaves no trace.
        let unseen =
            list.iter().filter(|(place, set)| !self.encoded.contains_key(&use_of(*place, set)));
        let fresh =
            unseen.map(|(place, set)| Ok((use_of(place, set), encode_group(route, place, set)?)));
        for (set_use, (group, losses)) in fresh.collect::<Result<Vec<_>, Error>>()? {
            let group_id = group.map(|group| self.number_group(group));
            self.encoded.insert(set_use, EncodedSet { group_id, losses });
        }

        let sets = list.iter().map(|(place, set)| &self.encoded[&use_of(place, set)]);
        self.losses.extend(sets.clone().flat_map(|set| &set.losses).cloned());
        let record: Arc<[u64]> = sets.filter_map(|set| set.group_id).collect();
        let id = if record.is_empty() {
            0
        } else {
            *self.list_ids.entry(record.clone()).or_insert_with(|| {
                self.lists.push(record);
                self.lists.len() as u64
            })
        };
        self.added.insert(key, id);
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
}

/// The record without its id, unless nothing is left of the set.
fn encode_group(
    route: Route,
    place: Place,
    attrs: &Attrs,
) -> Result<(Option<Vec<u64>>, Vec<Loss>), Error> {
    refuse_code_alignment(place, attrs)?;
    let Lowered { attrs: spelled, losses } = lower(route, place, attrs)?;
    let release = route.target()?;
    let mut record = vec![place.to_llvm_index()?.into()];
    for item in &spelled {
        match item {
            Spelled::Retired(retired) => record.extend([tag::FLAG, retired.code.into()]),
            Spelled::Live(attr) => {
                encode_attr(release, &mut record, attr).map_err(|error| error.within(place))?
            }
        }
    }
    Ok(((!spelled.is_empty()).then_some(record), losses))
}

fn encode_attr(release: Release, record: &mut Vec<u64>, attr: &Attr) -> Result<(), Error> {
    let Some(kind) = attr.kind() else { return encode_string(record, attr) };
    let code = kind.row().code.into();
    if let Some(ty) = attr.as_type() {
        match ty.id() {
            Some(id) => record.extend([tag::TYPE, code, id]),
            None if *ty != Type::NONE => {
                return Err(Error::of(
                    ErrorKind::Unsupported,
                    format!("`{attr}` needs a type id: map its type with `Context::import_with`"),
                ));
            }
            None if is_flag(release, kind) => record.extend([tag::FLAG, code]),
            None => record.extend([tag::MISSING_TYPE, code]),
        }
    } else if let Some(range) = attr.as_range() {
        record.extend([tag::RANGE, code, range.width().into()]);
        encode_bounds(record, range);
    } else if let Some(ranges) = attr.as_byte_ranges() {
        record.extend([tag::RANGE_LIST, code, ranges.iter().len() as u64, BYTE_RANGE_WIDTH]);
        record.extend(ranges.iter().flat_map(|range| [range.start, range.end]).map(from_signed));
    } else if let Some(integer) = to_integer(release, attr) {
        let layout = attr.as_memory().map_or(0, |_| memory_layout(release));
        record.extend([tag::INTEGER, code, layout << MEMORY_LAYOUT_SHIFT | integer]);
    } else {
        record.extend([tag::FLAG, code]);
    }
    Ok(())
}

fn encode_string(record: &mut Vec<u64>, attr: &Attr) -> Result<(), Error> {
    let value = attr.value().filter(|value| !value.is_empty());
    record.push(if value.is_some() { tag::KEY_AND_VALUE } else { tag::KEY });
    for bytes in attr.key().into_iter().chain(value) {
        if bytes.contains(&0) {
            return Err(Error::of(
                ErrorKind::Unsupported,
                format!("`{attr}` holds a NUL byte, which ends a string in bitcode"),
            ));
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
    record.push((upper.len() as u64) << UPPER_WORD_COUNT_SHIFT | lower.len() as u64);
    record.extend(lower.iter().chain(&upper).map(|word| from_signed(word.cast_signed())));
}
