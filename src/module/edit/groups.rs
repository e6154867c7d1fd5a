//! The versions that groups need, and the numbers that those get.

use hashbrown::{HashMap, HashSet};
use memchr::memchr2;

use super::patch::{self, Patch, Script, leading_blanks, line_ending};
use crate::module::interner::Interner;
use crate::module::ll::{GroupText, Outline};
use crate::text::scan::prose_end;

/// A group as some sites need it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Version {
    /// Its index among the definitions.
    pub(super) definition: usize,
    /// Counted from the start of the definition. The group as it is has none.
    pub(super) patches: Vec<Patch>,
    /// LLVM refuses an empty group, so such a version and its uses go.
    pub(super) is_empty: bool,
}

pub(super) struct Groups<'a> {
    text: &'a [u8],
    outline: &'a Outline,
    /// The index of each number's last definition, which is the one that counts.
    current: HashMap<u64, usize>,
    pub(super) versions: Interner<Version>,
}

impl<'a> Groups<'a> {
    pub(super) fn new(text: &'a [u8], outline: &'a Outline) -> Groups<'a> {
        let current = outline.groups.iter().enumerate().map(|(at, group)| (group.number, at));
        Groups { text, outline, current: current.collect(), versions: Interner::default() }
    }

    pub(super) fn definition(&self, number: u64) -> Option<(usize, &'a GroupText)> {
        self.current.get(&number).map(|&at| (at, &self.outline.groups[at]))
    }

    /// The definitions that no site has asked for.
    pub(super) fn unused(&self) -> Vec<(usize, &'a GroupText)> {
        let used: HashSet<_> = self.versions.values().iter().map(|it| it.definition).collect();
        self.outline.groups.iter().enumerate().filter(|(at, _)| !used.contains(at)).collect()
    }

    /// Adds the changes of all definitions to `script`, and returns the number of each version.
    ///
    /// The group as it is keeps its number, or else its first version does. The others get the
    /// lowest numbers that are free, and follow the last definition.
    pub(super) fn finish(self, script: &mut Script) -> Vec<Option<u64>> {
        let (versions, definitions) = (self.versions.values(), &self.outline.groups);
        let mut heirs: Vec<Option<&Version>> = vec![None; definitions.len()];
        for version in versions {
            let rank = |version: &Version| (version.is_empty, !version.patches.is_empty());
            let heir = heirs[version.definition].get_or_insert(version);
            if rank(version) < rank(heir) {
                *heir = version;
            }
        }
        // An earlier definition must not come back into force when the last one goes.
        let goes = |at: usize| heirs[at].is_some_and(|heir| heir.is_empty);
        let mut last_kept = None;
        for (at, group) in definitions.iter().enumerate() {
            if goes(at) || goes(self.current[&group.number]) {
                script.add(group.span.start, vec![Patch::new(0..group.span.len(), "")]);
            } else {
                last_kept = Some(group);
                let patches = heirs[at].map(|heir| heir.patches.clone());
                script.add(group.span.start, patches.unwrap_or_default());
            }
        }

        let is_taken = |number: &u64| {
            self.current.contains_key(number) || self.outline.undefined_groups.contains(number)
        };
        let mut free = (0..).filter(|number| !is_taken(number));
        let (end, ending) = self.line_end(last_kept.map_or(0, |group| group.span.end));
        let mut added = Vec::new();
        let number_of = |version: &Version| {
            if version.is_empty {
                None
            } else if heirs[version.definition].is_some_and(|heir| std::ptr::eq(heir, version)) {
                Some(definitions[version.definition].number)
            } else {
                let number = free.next()?;
                added.extend_from_slice(ending);
                self.write_copy(version, number, &mut added);
                Some(number)
            }
        };
        let numbers = versions.iter().map(number_of).collect();
        script.add(end, vec![Patch::new(0..0, added)]);
        numbers
    }

    fn write_copy(&self, version: &Version, number: u64, out: &mut Vec<u8>) {
        let group = &self.outline.groups[version.definition];
        let mut patches = version.patches.clone();
        patches.push(Patch::new(group.source.name.clone(), format!("#{number}")));
        patch::sort(&mut patches);
        let mut script = Script::default();
        script.add(0, patches);
        // Writing to a `Vec` cannot fail.
        _ = script.write(&self.text[group.span.clone()], out);
    }

    /// Returns where a new line can start after `at`, leaving a comment with the line that it is
    /// on, and the line ending that the file uses there.
    fn line_end(&self, at: usize) -> (usize, &'a [u8]) {
        let text = self.text;
        let next = at + leading_blanks(&text[at..]);
        let end = match text.get(next) {
            Some(b';') => prose_end(text, next).unwrap_or(at),
            None | Some(b'\n' | b'\r') => next,
            Some(_) => at,
        };
        let ending_from =
            |from: usize| Some(line_ending(&text[from + memchr2(b'\n', b'\r', &text[from..])?..]));
        (end, ending_from(end).or_else(|| ending_from(0)).unwrap_or(b"\n"))
    }
}
