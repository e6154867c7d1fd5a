//! irattr under the locking of LLVM in 2012: one global lock for every clone, drop and edit.

use irattr::{Align, Attr, AttrBuilder, AttrList, AttrSet, Context, Kind, Place};
use parking_lot::Mutex;

use crate::store::Store;
use crate::workload::Site;

#[derive(Default)]
pub(crate) struct Locked2012(Context);

pub(crate) struct LockedList(AttrList);

static LOCK_2012: Mutex<()> = Mutex::new(());

fn locked<T>(work: impl FnOnce() -> T) -> T {
    let _guard = LOCK_2012.lock();
    work()
}

impl Clone for LockedList {
    fn clone(&self) -> LockedList {
        LockedList(locked(|| self.0.clone()))
    }
}

impl Drop for LockedList {
    fn drop(&mut self) {
        locked(|| self.0 = AttrList::new());
    }
}

impl Store for Locked2012 {
    type List = LockedList;
    type Set<'a> = &'a AttrSet;
    type Scratch = AttrBuilder;

    fn build(&self, builder: &mut AttrBuilder, site: &Site) -> LockedList {
        LockedList(locked(|| self.0.build(builder, site)))
    }

    fn add(&self, list: &mut LockedList, place: Place, attr: Attr) {
        locked(|| list.0.add(&self.0, place, attr));
    }

    fn add_three(&self, list: &mut LockedList, attrs: [(Place, Attr); 3]) {
        locked(|| self.0.add_three(&mut list.0, attrs));
    }

    fn remove(&self, list: &mut LockedList, place: Place, kind: Kind) {
        locked(|| list.0.remove(&self.0, place, kind));
    }

    fn has(list: &LockedList, place: Place, kind: Kind) -> bool {
        Context::has(&list.0, place, kind)
    }

    fn alignment(list: &LockedList, place: Place) -> Option<Align> {
        Context::alignment(&list.0, place)
    }

    fn dereferenceable(list: &LockedList, place: Place) -> Option<u64> {
        Context::dereferenceable(&list.0, place)
    }

    fn has_string(list: &LockedList, key: &str) -> bool {
        Context::has_string(&list.0, key)
    }

    fn set(list: &LockedList, place: Place) -> &AttrSet {
        list.0.get(place)
    }

    fn print<T>(set: &AttrSet, read: impl FnOnce(&str) -> T) -> T {
        Context::print(set, read)
    }

    fn places(list: &LockedList) -> Vec<Place> {
        Context::places(&list.0)
    }
}
