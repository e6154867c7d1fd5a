//! The simplest thing that could stand for a list, and a small world of inputs that often repeat.

use fastrand::Rng;
use irattr::{
    Align, AllocSize, Attr, AttrBuilder, AttrList, AttrMask, ByteRanges, Captures, Context,
    IntRange, Kind, MemoryEffects, Place, Type, UnwindTable,
};

/// Attributes in print order, at most one per place and name.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Model(pub(crate) Vec<(Place, Attr)>);

/// Kinds sort before keys.
fn name(attr: &Attr) -> (Option<&[u8]>, Option<Kind>) {
    (attr.key(), attr.kind())
}

impl Model {
    pub(crate) fn add(&mut self, place: Place, attr: Attr) {
        self.remove(place, |held| name(held) == name(&attr));
        self.0.push((place, attr));
        self.0.sort_by(|a, b| (a.0, name(&a.1)).cmp(&(b.0, name(&b.1))));
    }

    pub(crate) fn add_all(&mut self, place: Place, attrs: &[Attr]) {
        attrs.iter().for_each(|attr| self.add(place, attr.clone()));
    }

    pub(crate) fn remove(&mut self, place: Place, unwanted: impl Fn(&Attr) -> bool) {
        self.0.retain(|(at, attr)| *at != place || !unwanted(attr));
    }

    pub(crate) fn set(&mut self, place: Place, attrs: &[Attr]) {
        self.remove(place, |_| true);
        self.add_all(place, attrs);
    }

    pub(crate) fn get(&self, place: Place) -> Vec<Attr> {
        self.0.iter().filter(|(at, _)| *at == place).map(|(_, attr)| attr.clone()).collect()
    }

    /// Moves each parameter to the indices that `targets` gives for it.
    pub(crate) fn renumber(&mut self, targets: impl Fn(u32) -> Vec<u32>) {
        let first = |old| targets(old).first().copied();
        for (place, attr) in std::mem::take(&mut self.0) {
            match (place, attr.view()) {
                (Place::Param(old), _) => {
                    targets(old).iter().for_each(|&new| self.add(Place::Param(new), attr.clone()));
                }
                (Place::Function, irattr::AttrView::AllocSize(old)) => {
                    match (first(old.size_param()), old.count_param().map(first)) {
                        (None, _) | (_, Some(None)) => {}
                        (Some(size), count) => {
                            let new = AllocSize::new(size, count.flatten()).unwrap();
                            self.add(place, Attr::alloc_size(new));
                        }
                    }
                }
                _ => self.add(place, attr),
            }
        }
    }

    /// Builds the list from one set per attribute, in a random order.
    pub(crate) fn build(&self, ctx: &Context, rng: &mut Rng) -> AttrList {
        let single = |attr: &Attr| ctx.intern(&AttrBuilder::from([attr.clone()]));
        let mut pairs: Vec<_> = self.0.iter().map(|(place, attr)| (*place, single(attr))).collect();
        rng.shuffle(&mut pairs);
        AttrList::from_sets(ctx, pairs)
    }
}

pub(crate) const KEYS: [&[u8]; 5] = [b"", b"a", b"ab", b"b", b"\xff\"\n"];

pub(crate) fn place(rng: &mut Rng) -> Place {
    match rng.u8(..12) {
        0..3 => Place::Function,
        3 => Place::Return,
        4 => Place::Param(u32::MAX - rng.u32(..3)),
        5..8 => Place::Param(rng.u32(..2)),
        _ => Place::Param(rng.u32(..12)),
    }
}

pub(crate) fn attr(rng: &mut Rng) -> Attr {
    let small = rng.u32(..3);
    let align = Align::from_log2([0, 4, 31][small as usize]).unwrap();
    match rng.u8(..20) {
        0 => Attr::align(align),
        1 => Attr::align(Align::MAX),
        2 => Attr::stack_align(align).unwrap(),
        3 => Attr::dereferenceable(u64::MAX >> (small * 31)).unwrap(),
        4 => Attr::dereferenceable_or_null(u64::from(small) + 1).unwrap(),
        5 => Attr::memory(if rng.bool() { MemoryEffects::NONE } else { MemoryEffects::ANY }),
        6 => Attr::captures(if rng.bool() { Captures::NONE } else { Captures::ALL }),
        7 => Attr::alloc_size(AllocSize::new(small, rng.bool().then_some(small + 1)).unwrap()),
        8 => Attr::uw_table(if rng.bool() { UnwindTable::SYNC } else { UnwindTable::ASYNC }),
        9 => Attr::range(IntRange::new(8 << (small * 3), -1, 5).unwrap()),
        10 => Attr::initializes(ByteRanges::new([0..1, 4..5 + i64::from(small)]).unwrap()),
        11 => {
            Attr::by_val([Type::NONE, Type::from_id(0), Type::named("T")][small as usize].clone())
        }
        12 => Attr::sret(Type::from_id(small.into())),
        13..16 => Attr::string(KEYS[rng.usize(..KEYS.len())], ["", "b", "bc"][small as usize]),
        16 => {
            let flags: Vec<_> = Kind::all().filter_map(|kind| Attr::try_from(kind).ok()).collect();
            rng.choice(flags).unwrap()
        }
        _ => [Attr::NO_UNDEF, Attr::NON_NULL, Attr::NO_UNWIND][small as usize].clone(),
    }
}

pub(crate) fn attrs(rng: &mut Rng) -> Vec<Attr> {
    (0..rng.u8(..5)).map(|_| attr(rng)).collect()
}

pub(crate) fn builder(attrs: &[Attr]) -> AttrBuilder {
    attrs.iter().cloned().collect()
}

/// A mask of the names of `attrs`.
pub(crate) fn mask(attrs: &[Attr]) -> AttrMask {
    AttrMask::from(&*builder(attrs))
}

pub(crate) fn shares_a_name(attrs: &[Attr], attr: &Attr) -> bool {
    attrs.iter().any(|other| name(other) == name(attr))
}
