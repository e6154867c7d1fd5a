//! The processors and features of one back end of one release.
//!
//! `scripts/target-tables.py` measures the files beside this one on LLVM. Each row starts with the
//! first and the last release for which it holds:
//!
//! ```text
//! 14-23 feature NAME RULE IMPLIED...    RULE is what it means for inlining: see `Table`
//! 14-23 cpu NAME [=OTHER] FEATURE...    what "target-cpu" turns on, with all that OTHER does
//! 14-23 tune NAME [=OTHER] FEATURE...   the same for "tune-cpu", if it turns on any
//! 22-23 only64 FEATURE                  32-bit x86 turns it off, whatever the function says
//! 14-18 compares text                   the inliner compares the strings, and not the features
//! ```

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};

use hashbrown::HashMap;
use once_cell::race::OnceBox;

use super::set::FeatureSet;
use crate::Release;
use crate::releases::Change;
use crate::triple::Arch;

const FILES: [(&[Arch], &str); 6] = [
    (&[Arch::X86_64, Arch::X86], include_str!("x86.txt")),
    (&[Arch::AArch64], include_str!("aarch64.txt")),
    (&[Arch::Arm], include_str!("arm.txt")),
    (&[Arch::RiscV64, Arch::RiscV32], include_str!("riscv.txt")),
    (&[Arch::SystemZ], include_str!("systemz.txt")),
    (&[Arch::Wasm32, Arch::Wasm64], include_str!("wasm.txt")),
];

const FIRST: u32 = Change::TARGET_TABLES.release().major();
const RELEASES: usize = (Release::NEWEST.major() - FIRST + 1) as usize;

static TABLES: [[OnceBox<Table>; RELEASES]; FILES.len()] =
    [const { [const { OnceBox::new() }; RELEASES] }; FILES.len()];

/// There is one for each back end and release, so tables are compared by address.
#[derive(Default)]
pub(crate) struct Table {
    /// In order of name.
    features: Vec<Feature>,
    numbers: HashMap<&'static str, usize>,
    cpus: Processors,
    tunings: Processors,
    pub(crate) all: FeatureSet,
    /// If the callee has one of these, the caller must: the rules `needed`, `abi` and `matched`.
    pub(crate) needed_by_callee: FeatureSet,
    /// If the caller has one of these, the callee must: the rules `restricts` and `matched`.
    pub(crate) needed_by_caller: FeatureSet,
    pub(super) only_for_x86_64: FeatureSet,
    /// The rule `unknown`: LLVM would not run with it.
    pub(crate) unmeasured: FeatureSet,
    /// Whether some feature has the rule `abi`: where the caller alone has it, the inliner asks
    /// whether the calls in the callee would pass their values differently.
    pub(crate) minds_calls: bool,
    /// Whether the inliner wants the very same `"target-cpu"` and `"target-features"` instead.
    pub(crate) compares_text: bool,
}

struct Feature {
    name: &'static str,
    /// What `+name` turns on, itself included.
    implied: FeatureSet,
    /// What `-name` turns off: all that imply it.
    implying: FeatureSet,
}

/// The rest of each processor's row, which is read when it is asked for.
type Processors = HashMap<&'static str, &'static str>;

impl Table {
    pub(super) fn of(arch: Arch, release: Release) -> Option<&'static Table> {
        let file = FILES.iter().position(|(arches, _)| arches.contains(&arch))?;
        let table = &TABLES[file][release.major().checked_sub(FIRST)? as usize];
        Some(table.get_or_init(|| Box::new(Table::parse(FILES[file].1, release))))
    }

    /// Every architecture that has a table.
    pub(super) fn arches() -> impl Iterator<Item = Arch> {
        FILES.iter().flat_map(|(arches, _)| arches.iter().copied())
    }

    fn parse(file: &'static str, release: Release) -> Table {
        let (mut table, mut directly_implied) = (Table::default(), Vec::new());
        for line in file.lines() {
            let (releases, row) = first_word(line);
            let (first, last) = releases.split_once('-').unwrap_or_default();
            let major = release.major();
            if !(first.parse().is_ok_and(|n: u32| n <= major)
                && last.parse().is_ok_and(|n: u32| n >= major))
            {
                continue;
            }
            let (sort, row) = first_word(row);
            let (name, rest) = first_word(row);
            match sort {
                "compares" => table.compares_text = true,
                // These rows are sorted after those of the features.
                "only64" => {
                    table.only_for_x86_64 =
                        table.only_for_x86_64 | FeatureSet::only(table.numbers[name]);
                }
                "cpu" => _ = table.cpus.insert(name, rest),
                "tune" => _ = table.tunings.insert(name, rest),
                _ => {
                    let (rule, implied) = first_word(rest);
                    table.add_feature(name, rule);
                    directly_implied.push(implied);
                }
            }
        }
        table.follow_implications(&directly_implied);
        table
    }

    fn add_feature(&mut self, name: &'static str, rule: &str) {
        let itself = FeatureSet::only(self.features.len());
        self.numbers.insert(name, self.features.len());
        self.features.push(Feature { name, implied: itself, implying: itself });
        self.minds_calls |= rule == "abi";
        for (set, is_in) in [
            (&mut self.all, true),
            (&mut self.needed_by_callee, matches!(rule, "needed" | "abi" | "matched")),
            (&mut self.needed_by_caller, matches!(rule, "restricts" | "matched")),
            (&mut self.unmeasured, rule == "unknown"),
        ] {
            if is_in {
                *set = *set | itself;
            }
        }
    }

    fn follow_implications(&mut self, directly_implied: &[&str]) {
        for start in 0..self.features.len() {
            let mut pending = Vec::from([start]);
            while let Some(from) = pending.pop() {
                for name in directly_implied[from].split_whitespace() {
                    let to = self.numbers[name];
                    if !self.features[start].implied.has(to) {
                        let features = &mut self.features;
                        features[start].implied = features[start].implied | FeatureSet::only(to);
                        features[to].implying = features[to].implying | FeatureSet::only(start);
                        pending.push(to);
                    }
                }
            }
        }
    }

    /// The set of this one feature.
    pub(crate) fn feature(&self, name: &str) -> Option<FeatureSet> {
        self.numbers.get(name).copied().map(FeatureSet::only)
    }

    /// The features that turning `name` on turns on, or that turning it off turns off.
    pub(super) fn affected_by(&self, name: &str, is_on: bool) -> Option<FeatureSet> {
        let feature = &self.features[*self.numbers.get(name)?];
        Some(if is_on { feature.implied } else { feature.implying })
    }

    pub(super) fn of_cpu(&self, name: &str) -> Option<FeatureSet> {
        self.cpus.contains_key(name).then(|| self.of_processor(&self.cpus, name))
    }

    pub(super) fn of_tuning(&self, name: &str) -> Option<FeatureSet> {
        self.cpus.contains_key(name).then(|| self.of_processor(&self.tunings, name))
    }

    fn of_processor(&self, rows: &Processors, name: &str) -> FeatureSet {
        let words = rows.get(name).into_iter().flat_map(|row| row.split_whitespace());
        let sets = words.map(|word| match word.strip_prefix('=') {
            Some(other) => self.of_processor(rows, other),
            None => self.features[self.numbers[word]].implied,
        });
        sets.fold(FeatureSet::NONE, |all, set| all | set)
    }

    /// The sorted names of `set`, without those that another of them brings with it.
    pub(crate) fn names(&self, set: FeatureSet) -> impl Iterator<Item = &'static str> {
        let features = set.numbers().map(|number| &self.features[number]);
        let is_own =
            move |feature: &&Feature| ((feature.implying - feature.implied) & set).is_empty();
        features.filter(is_own).map(|feature| feature.name)
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

impl PartialEq for Table {
    fn eq(&self, other: &Table) -> bool {
        core::ptr::eq(self, other)
    }
}

impl Eq for Table {}

impl Hash for Table {
    fn hash<H: Hasher>(&self, state: &mut H) {
        core::ptr::hash(self, state);
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::{FIRST, Release, Table};

    #[test]
    fn every_release_has_a_table_whose_rows_name_only_what_it_has() {
        for arch in Table::arches() {
            for major in FIRST..=Release::NEWEST.major() {
                let table = Table::of(arch, Release::new(major).unwrap()).unwrap();
                assert!(!table.needed_by_callee.is_empty(), "{arch:?} in {major}");
                for cpu in table.cpus.keys() {
                    assert!(table.of_cpu(cpu).and(table.of_tuning(cpu)).is_some());
                }
            }
        }
    }
}
