//! Append-only storage for a context's sets, read without a lock.
//!
//! Sets sit in small pages, so growing never stalls the context and wastes little. The first pages
//! are one load away, which is what most programs need; the rest hang in a tree.

use std::sync::OnceLock;

use once_cell::race::OnceBox;

use super::set::{AttrSet, SetId};

const PAGE_SETS: usize = 16;
const FIRST_PAGES: usize = 128;
const BRANCHES: usize = 512;

type Page = [OnceLock<AttrSet>; PAGE_SETS];
type Level<T> = [OnceBox<T>; BRANCHES];

const _: () = assert!(PAGE_SETS as u64 * (BRANCHES as u64).pow(3) >= SetId::LIMIT as u64);

pub(super) struct Arena {
    first: [OnceBox<Page>; FIRST_PAGES],
    rest: OnceBox<Level<Level<Level<Page>>>>,
}

/// The branch to take at each level of the tree.
#[inline]
fn path(page: usize) -> [usize; 3] {
    [page / BRANCHES / BRANCHES, page / BRANCHES % BRANCHES, page % BRANCHES]
}

fn level<T>(link: &OnceBox<Level<T>>) -> &Level<T> {
    link.get_or_init(|| Box::new([const { OnceBox::new() }; BRANCHES]))
}

impl Arena {
    pub(super) const fn new() -> Arena {
        Arena { first: [const { OnceBox::new() }; FIRST_PAGES], rest: OnceBox::new() }
    }

    #[inline]
    pub(super) fn get(&self, id: SetId) -> Option<&AttrSet> {
        let (page, offset) = (id.0 as usize / PAGE_SETS, id.0 as usize % PAGE_SETS);
        let page = match self.first.get(page) {
            Some(link) => link.get(),
            None => self.later_page(page),
        };
        page?[offset].get()
    }

    // Out of line, to keep every query small.
    #[cold]
    fn later_page(&self, page: usize) -> Option<&Page> {
        let [top, middle, bottom] = path(page);
        self.rest.get()?.get(top)?.get()?[middle].get()?[bottom].get()
    }

    /// Stores what `make` returns under `id`, which must be unused. A set that came by value would
    /// be copied twice on its way into the cell.
    #[inline]
    pub(super) fn push(&self, id: SetId, make: impl FnOnce() -> AttrSet) -> &AttrSet {
        let (page, offset) = (id.0 as usize / PAGE_SETS, id.0 as usize % PAGE_SETS);
        let link = self.first.get(page).unwrap_or_else(|| {
            let [top, middle, bottom] = path(page);
            &level(&level(&level(&self.rest)[top])[middle])[bottom]
        });
        let page = link.get_or_init(|| Box::new([const { OnceLock::new() }; PAGE_SETS]));
        page[offset].get_or_init(make)
    }

    /// The bytes that an arena holds once it has `sets`.
    pub(super) fn heap_bytes(sets: usize) -> usize {
        let pages = sets.div_ceil(PAGE_SETS);
        let levels = [1, 2, 3].map(|depth| pages.div_ceil(BRANCHES.pow(depth)));
        let levels = if pages > FIRST_PAGES { levels.iter().sum() } else { 0 };
        pages * size_of::<Page>() + levels * size_of::<Level<Page>>()
    }
}

#[cfg(test)]
mod tests {
    use super::{BRANCHES, path};

    /// Filling the upper levels through the public API would take millions of sets.
    #[test]
    fn each_page_has_a_path_of_its_own() {
        for page in (0..BRANCHES.pow(3)).step_by(99_991) {
            let branches = path(page);
            assert!(branches.iter().all(|&branch| branch < BRANCHES));
            assert_eq!(branches.iter().fold(0, |page, branch| page * BRANCHES + branch), page);
        }
    }
}
