//! How two lists differ.
//!
//! Any number of sites can share one long list or set. So each gets a number, which equal ones of
//! both files share, and each pair of numbers is compared once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use irattr::reason::TargetFeatures;
use irattr::{Attr, AttrList, AttrSet, Place};
use serde::Serialize;

use crate::args::DiffArgs;
use crate::rows::name_of;

/// What became of one attribute.
#[derive(PartialEq, Eq, Hash, Serialize)]
pub(super) struct Change {
    pub(super) attribute: String,
    pub(super) before: Option<String>,
    pub(super) after: Option<String>,
    #[serde(flatten)]
    pub(super) features: Option<Features>,
}

/// The entries, with their signs, that a list of target features gained and lost.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Features {
    pub(super) added: Vec<String>,
    pub(super) removed: Vec<String>,
}

/// What became of one set. Sites that changed alike share it.
pub(super) type SetChanges = Rc<[Change]>;

/// What became of one list, for each place that changed.
pub(super) type ListChanges = Rc<[(Place, SetChanges)]>;

/// Which file: 0 is the one before.
pub(super) type Which = usize;

/// A list of one file.
#[derive(Clone, Copy)]
pub(super) struct List {
    number: usize,
    /// Equal for lists of either file that the options make look alike.
    pub(super) look: usize,
}

/// The look of a list in which the options let us see nothing.
pub(super) const BLANK: usize = 0;

/// The number of the empty set.
const EMPTY: usize = 0;

#[derive(Default)]
struct Set {
    by_name: BTreeMap<String, Attr>,
    /// The names of those that the options let us see.
    seen: Vec<String>,
    look: usize,
}

pub(super) struct Differ<'a> {
    args: &'a DiffArgs,
    /// Each file has its own, since comparing across contexts reads the contents.
    set_numbers: [HashMap<AttrSet, usize>; 2],
    list_numbers: [HashMap<AttrList, List>; 2],
    sets: Vec<Set>,
    lists: Vec<BTreeMap<Place, usize>>,
    set_looks: HashMap<Vec<Attr>, usize>,
    list_looks: HashMap<Vec<(Place, usize)>, usize>,
    set_changes: HashMap<[usize; 2], SetChanges>,
    list_changes: HashMap<[usize; 2], ListChanges>,
}

impl<'a> Differ<'a> {
    pub(super) fn new(args: &'a DiffArgs) -> Differ<'a> {
        Differ {
            args,
            set_numbers: Default::default(),
            list_numbers: Default::default(),
            sets: vec![Set::default()],
            lists: Vec::new(),
            set_looks: HashMap::from([(Vec::new(), BLANK)]),
            list_looks: HashMap::from([(Vec::new(), BLANK)]),
            set_changes: HashMap::new(),
            list_changes: HashMap::new(),
        }
    }

    pub(super) fn list(&mut self, which: Which, list: &AttrList) -> List {
        if let Some(known) = self.list_numbers[which].get(list) {
            return *known;
        }
        let new = self.list_of_sets(which, list);
        self.list_numbers[which].insert(list.clone(), new);
        new
    }

    pub(super) fn list_of_sets<'s>(
        &mut self,
        which: Which,
        sets: impl IntoIterator<Item = (Place, &'s AttrSet)>,
    ) -> List {
        let sets = sets.into_iter().map(|(place, set)| (place, self.set(which, set)));
        let sets = BTreeMap::from_iter(sets);
        let looks = sets.iter().map(|(place, set)| (*place, self.sets[*set].look));
        let next = self.list_looks.len();
        let look = self.list_looks.entry(looks.filter(|(_, look)| *look != BLANK).collect());
        self.lists.push(sets);
        List { number: self.lists.len() - 1, look: *look.or_insert(next) }
    }

    fn set(&mut self, which: Which, set: &AttrSet) -> usize {
        if let Some(known) = self.set_numbers[which].get(set) {
            return *known;
        }
        let seen = Vec::from_iter(set.iter().filter(|attr| self.sees(attr)));
        let next = self.set_looks.len();
        self.sets.push(Set {
            by_name: set.iter().map(|attr| (name_of(&attr), attr)).collect(),
            seen: seen.iter().map(name_of).collect(),
            look: *self.set_looks.entry(seen).or_insert(next),
        });
        self.set_numbers[which].insert(set.clone(), self.sets.len() - 1);
        self.sets.len() - 1
    }

    fn sees(&self, attr: &Attr) -> bool {
        let DiffArgs { attribute, ignore, .. } = self.args;
        (attribute.is_empty() || attribute.iter().any(|wanted| wanted.matches(attr)))
            && !ignore.iter().any(|ignored| ignored.matches(attr))
    }

    /// `None` if the lists look alike.
    pub(super) fn changes(&mut self, old: List, new: List) -> Option<ListChanges> {
        let Differ { sets, lists, set_changes, list_changes, .. } = self;
        let compare = || {
            let lists = [&lists[old.number], &lists[new.number]];
            let places = BTreeSet::from_iter(lists.into_iter().flat_map(BTreeMap::keys));
            let changed = places.into_iter().filter_map(|place| {
                let pair = lists.map(|list| list.get(place).copied().unwrap_or(EMPTY));
                let [old, new] = pair.map(|number| &sets[number]);
                let changes = (old.look != new.look).then(|| set_changes.entry(pair))?;
                Some((*place, changes.or_insert_with(|| compare_sets(old, new)).clone()))
            });
            changed.collect()
        };
        let changes =
            (old.look != new.look).then(|| list_changes.entry([old.number, new.number]))?;
        Some(changes.or_insert_with(compare).clone())
    }
}

/// A change is shown whole if the options let us see either end of it.
fn compare_sets(old: &Set, new: &Set) -> SetChanges {
    let names = BTreeSet::from_iter(old.seen.iter().chain(&new.seen));
    let changes = names.into_iter().filter_map(|name| {
        let [before, after] = [old, new].map(|set| set.by_name.get(name));
        (before != after).then(|| Change {
            attribute: name.clone(),
            before: before.map(Attr::to_string),
            after: after.map(Attr::to_string),
            features: compare_features([before, after]),
        })
    });
    changes.collect()
}

fn compare_features(attrs: [Option<&Attr>; 2]) -> Option<Features> {
    let [before, after] = attrs.map(|attr| {
        let attr = attr.filter(|attr| attr.key() == Some(TargetFeatures::KEY.as_bytes()))?;
        let entries = str::from_utf8(attr.value()?).ok()?.split(',').filter(|it| !it.is_empty());
        // Of two entries for one feature, the later counts.
        Some(BTreeMap::from_iter(entries.map(|it| (it.trim_start_matches(['+', '-']), it))))
    });
    let (before, after) = (before?, after?);
    let only_in = |ours: &BTreeMap<&str, &str>, theirs: &BTreeMap<&str, &str>| {
        let own = ours.iter().filter(|(name, entry)| theirs.get(*name) != Some(entry));
        own.map(|(_, entry)| (*entry).to_owned()).collect()
    };
    Some(Features { added: only_in(&after, &before), removed: only_in(&before, &after) })
}
