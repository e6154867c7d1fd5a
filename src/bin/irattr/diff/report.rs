//! What `diff` found.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::rc::Rc;

use irattr::Place;
use serde::{Serialize, Serializer};

use super::changes::{Change, ListChanges, SetChanges};
use crate::output::printable;
use crate::rows::{PlaceName, SiteName};

#[derive(Default, Serialize)]
pub(super) struct Report {
    /// They go into JSON one at a time, since many may share one long list of changes.
    #[serde(skip)]
    pub(super) functions: Vec<Changed>,
    pub(super) only_before: Vec<String>,
    pub(super) only_after: Vec<String>,
    /// For directories, the paths that only A has, and only B.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) files_only_before: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) files_only_after: Option<Vec<String>>,
}

/// It displays as `@helper in util.o`.
#[derive(Serialize)]
pub(super) struct Name {
    pub(super) function: String,
    /// Given only when directories are compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) file: Option<String>,
    /// Given only where the name alone is ambiguous.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) member: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Changed {
    #[serde(flatten)]
    pub(super) name: Name,
    #[serde(serialize_with = "with_places")]
    pub(super) changes: ListChanges,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) calls: Vec<ChangedCall>,
}

#[derive(Serialize)]
pub(super) struct ChangedCall {
    #[serde(serialize_with = "as_text")]
    pub(super) callee: Rc<str>,
    pub(super) before: Option<SiteName>,
    pub(super) after: Option<SiteName>,
    #[serde(serialize_with = "with_places")]
    pub(super) changes: ListChanges,
}

#[derive(Default, Serialize)]
pub(super) struct Totals {
    pub(super) gained: usize,
    pub(super) lost: usize,
    pub(super) changed: usize,
}

/// All the places at which one set changed in one way.
pub(super) struct Occurrences<'r> {
    pub(super) changes: &'r SetChanges,
    pub(super) is_in_call: bool,
    /// `fn`, `ret` or `arg`.
    pub(super) place: &'static str,
    pub(super) count: usize,
    pub(super) example: &'r Name,
}

impl Report {
    /// What only one side has, with the letter of that side and whether they are files.
    pub(super) fn lone(&self) -> [(char, bool, &[String]); 4] {
        [
            ('A', false, &self.only_before),
            ('B', false, &self.only_after),
            ('A', true, self.files_only_before.as_deref().unwrap_or_default()),
            ('B', true, self.files_only_after.as_deref().unwrap_or_default()),
        ]
    }

    pub(super) fn is_empty(&self) -> bool {
        self.functions.is_empty() && self.lone().iter().all(|(.., names)| names.is_empty())
    }

    /// In the order of their first appearance. Each list of changes is read once.
    pub(super) fn occurrences(&self) -> Vec<Occurrences<'_>> {
        let sites = self.functions.iter().flat_map(|Changed { name, changes, calls }| {
            let of_calls = calls.iter().map(move |call| (&call.changes, true, name));
            [(changes, false, name)].into_iter().chain(of_calls)
        });
        let lists = tally(sites.map(|site| ((Rc::as_ptr(site.0), site.1), site, 1)));
        let sets = lists.into_iter().flat_map(|((list, is_in_call, example), count)| {
            list.iter().map(move |(place, changes)| {
                let place = match place {
                    Place::Function => "fn",
                    Place::Return => "ret",
                    Place::Param(_) => "arg",
                };
                let first = Occurrences { changes, is_in_call, place, count, example };
                ((Rc::as_ptr(changes), is_in_call, place), first, count)
            })
        });
        tally(sets).into_iter().map(|(first, count)| Occurrences { count, ..first }).collect()
    }

    pub(super) fn totals(&self) -> BTreeMap<&str, Totals> {
        let mut all = BTreeMap::<&str, Totals>::new();
        for Occurrences { changes, count, .. } in self.occurrences() {
            for change in changes.iter() {
                let totals = all.entry(&change.attribute).or_default();
                match (&change.before, &change.after) {
                    (None, _) => totals.gained += count,
                    (_, None) => totals.lost += count,
                    _ => totals.changed += count,
                }
            }
        }
        all
    }
}

/// For each key in order, its first item and the sum of its counts.
pub(super) fn tally<K: Eq + std::hash::Hash, T>(
    items: impl IntoIterator<Item = (K, T, usize)>,
) -> Vec<(T, usize)> {
    let (mut positions, mut sums) = (HashMap::new(), Vec::new());
    for (key, item, count) in items {
        let position = *positions.entry(key).or_insert(sums.len());
        sums.extend((position == sums.len()).then_some((item, 0)));
        sums[position].1 += count;
    }
    sums
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.function)?;
        match [&self.file, &self.member].map(|part| part.as_deref().map(printable)) {
            [Some(file), Some(member)] => write!(f, " in {file}({member})"),
            [Some(part), None] | [None, Some(part)] => write!(f, " in {part}"),
            [None, None] => Ok(()),
        }
    }
}

fn as_text<S: Serializer>(text: &Rc<str>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(text)
}

fn with_places<S: Serializer>(list: &ListChanges, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Placed<'a> {
        place: PlaceName,
        #[serde(flatten)]
        change: &'a Change,
    }
    serializer.collect_seq(list.iter().flat_map(|(place, changes)| {
        changes.iter().map(|change| Placed { place: PlaceName(*place), change })
    }))
}
