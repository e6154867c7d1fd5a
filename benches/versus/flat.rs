//! Contenders that keep a `Vec` of attributes: one per site, or interned with `internment`.

use std::fmt::Write;
use std::marker::PhantomData;

use internment::ArcIntern;
use irattr::{Align, Attr, AttrView, Kind, Place};

use crate::store::Store;
use crate::workload::Site;

/// Sorted by place, then in print order.
type Flat = Vec<(Place, Attr)>;

/// How a site holds its [`Flat`]: by value, or interned.
pub(crate) trait Holder: Clone + Send + Sync + 'static {
    /// May empty `flat`.
    fn take(flat: &mut Flat) -> Self;
    fn flat(&self) -> &Flat;
    fn change(&mut self, change: impl FnOnce(&mut Flat));
}

impl Holder for Flat {
    fn take(flat: &mut Flat) -> Flat {
        let mut exact = Vec::with_capacity(flat.len());
        exact.append(flat);
        exact
    }

    fn flat(&self) -> &Flat {
        self
    }

    fn change(&mut self, change: impl FnOnce(&mut Flat)) {
        change(self);
    }
}

impl Holder for ArcIntern<Flat> {
    fn take(flat: &mut Flat) -> Self {
        ArcIntern::from_ref(flat.as_slice())
    }

    fn flat(&self) -> &Flat {
        self
    }

    fn change(&mut self, change: impl FnOnce(&mut Flat)) {
        let mut flat = Vec::with_capacity(self.len() + 3);
        flat.extend_from_slice(self);
        change(&mut flat);
        *self = ArcIntern::new(flat);
    }
}

pub(crate) struct Flats<H>(PhantomData<H>);
pub(crate) type PlainVec = Flats<Flat>;
pub(crate) type Internment = Flats<ArcIntern<Flat>>;

impl<H> Default for Flats<H> {
    fn default() -> Self {
        Flats(PhantomData)
    }
}

fn insert(flat: &mut Flat, place: Place, attr: Attr) {
    fn order(place: Place, attr: &Attr) -> impl Ord {
        (place, attr.key(), attr.kind())
    }
    match flat.binary_search_by(|(at, held)| order(*at, held).cmp(&order(place, &attr))) {
        Ok(found) => flat[found].1 = attr,
        Err(gap) => flat.insert(gap, (place, attr)),
    }
}

fn attrs_at(list: &impl Holder, place: Place) -> impl Iterator<Item = &Attr> {
    let from = list.flat().iter().skip_while(move |(at, _)| *at < place);
    from.take_while(move |(at, _)| *at == place).map(|(_, attr)| attr)
}

fn find(list: &impl Holder, place: Place, kind: Kind) -> Option<&Attr> {
    attrs_at(list, place).find(|attr| attr.kind() == Some(kind))
}

impl<H: Holder> Store for Flats<H> {
    type List = H;
    type Set<'a> = (&'a H, Place);
    type Scratch = Flat;

    fn build(&self, flat: &mut Flat, site: &Site) -> H {
        flat.clear();
        for (place, attrs) in site {
            flat.extend(attrs.iter().map(|attr| (*place, attr.clone())));
        }
        H::take(flat)
    }

    fn add(&self, list: &mut H, place: Place, attr: Attr) {
        list.change(|flat| insert(flat, place, attr));
    }

    fn add_three(&self, list: &mut H, attrs: [(Place, Attr); 3]) {
        list.change(|flat| attrs.into_iter().for_each(|(place, attr)| insert(flat, place, attr)));
    }

    fn remove(&self, list: &mut H, place: Place, kind: Kind) {
        list.change(|flat| flat.retain(|(at, attr)| (*at, attr.kind()) != (place, Some(kind))));
    }

    fn has(list: &H, place: Place, kind: Kind) -> bool {
        find(list, place, kind).is_some()
    }

    fn alignment(list: &H, place: Place) -> Option<Align> {
        let AttrView::Align(_, align) = find(list, place, Kind::ALIGN)?.view() else { return None };
        Some(align)
    }

    fn dereferenceable(list: &H, place: Place) -> Option<u64> {
        let attr = find(list, place, Kind::DEREFERENCEABLE)?;
        if let AttrView::Bytes(_, bytes) = attr.view() { Some(bytes) } else { None }
    }

    fn has_string(list: &H, key: &str) -> bool {
        attrs_at(list, Place::Function).any(|attr| attr.key() == Some(key.as_bytes()))
    }

    fn set(list: &H, place: Place) -> (&H, Place) {
        (list, place)
    }

    fn print<T>((list, place): (&H, Place), read: impl FnOnce(&str) -> T) -> T {
        let mut text = String::with_capacity(256);
        attrs_at(list, place).for_each(|attr| write!(text, "{attr} ").unwrap());
        read(text.trim_end())
    }

    fn places(list: &H) -> Vec<Place> {
        list.flat().chunk_by(|a, b| a.0 == b.0).map(|run| run[0].0).collect()
    }
}
