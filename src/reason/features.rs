//! The features that a function is compiled for.

use alloc::format;
use alloc::vec::Vec;
use core::fmt;

use hashbrown::HashMap;

use crate::attr::escape::Excerpt;
use crate::rules::Rules;
use crate::targets::{FEATURES_KEY, Mention, Subtarget};
use crate::{Attr, Attrs, Error, ErrorKind, Release};

/// A function's `"target-features"`: names, each after `+` to turn it on or `-` to turn it off.
///
/// The later mention wins, with what it implies: `+avx2` turns on `avx`, and `-avx` turns off
/// `avx2`. [`Rules::target_features`] knows those implications and what the processor has, for the
/// [targets that have a table](Rules::for_target). Without one, an answer is `None` wherever they
/// could change it.
///
/// ```
/// use irattr::reason::TargetFeatures;
/// use irattr::rules::Rules;
/// use irattr::{AttrBuilder, Release};
///
/// let function: AttrBuilder = r#""target-cpu"="x86-64" "target-features"="+avx2,-avx""#.parse()?;
/// let rules = Rules::of(Release::LLVM_22)?.for_target("x86_64-unknown-linux-gnu");
/// let names = ["sse4.2", "avx", "avx2"];
///
/// let features = rules.target_features(&function)?;
/// assert_eq!(names.map(|name| features.get(name)), [Some(true), Some(false), Some(false)]);
///
/// let text_alone = TargetFeatures::new("+avx2,-avx")?;
/// assert_eq!(names.map(|name| text_alone.get(name)), [None, Some(false), None]);
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TargetFeatures<'a> {
    text: &'a str,
    pub(super) subtarget: Option<Subtarget>,
}

impl Rules {
    /// Returns the features of the function that has the attributes `function`: those of its
    /// processor and of the target, as its `"target-features"` change them.
    ///
    /// # Errors
    /// Fails as [`TargetFeatures::new`] does, and if the value is not UTF-8.
    pub fn target_features(self, function: &Attrs) -> Result<TargetFeatures<'_>, Error> {
        TargetFeatures::in_release(self, self.table_release(&[function]), function)
    }

    /// The release whose table is used. Where none was named, it is the one that inlining follows,
    /// unless only the newest has all the names that `functions` use.
    pub(super) fn table_release(self, functions: &[&Attrs]) -> Release {
        let knows_all = |release| {
            let features = |function| TargetFeatures::in_release(self, release, function);
            functions.iter().all(|function| features(function).is_ok_and(|it| it.is_all_known()))
        };
        let needs_newest =
            self.release().is_none() && !knows_all(self.inliner()) && knows_all(Release::NEWEST);
        if needs_newest { Release::NEWEST } else { self.inliner() }
    }
}

impl<'a> TargetFeatures<'a> {
    /// The key of the string attribute.
    pub const KEY: &'static str = FEATURES_KEY;

    /// Returns what `text` alone shows, whatever the target and the processor.
    ///
    /// # Errors
    /// Fails if a name lacks its sign, or a sign its name.
    pub fn new(text: &'a str) -> Result<TargetFeatures<'a>, Error> {
        let is_valid = |entry: &str| entry.strip_prefix(['+', '-']).is_some_and(|n| !n.is_empty());
        match text.split(',').find(|entry| !entry.is_empty() && !is_valid(entry)) {
            Some(entry) => Err(refuse(entry.as_bytes())),
            None => Ok(TargetFeatures { text, subtarget: None }),
        }
    }

    pub(super) fn in_release(
        rules: Rules,
        release: Release,
        function: &'a Attrs,
    ) -> Result<TargetFeatures<'a>, Error> {
        let value = function.string_bytes(FEATURES_KEY).unwrap_or_default();
        let listed = TargetFeatures::new(str::from_utf8(value).map_err(|_| refuse(value))?)?;
        let subtarget = Subtarget::of(rules.target(), release, function, listed.iter());
        Ok(TargetFeatures { subtarget, ..listed })
    }

    /// Returns the text.
    pub const fn as_str(self) -> &'a str {
        self.text
    }

    /// Returns each name as it is written, with whether its sign is `+`. A later one may overrule
    /// it, so ask [`get`](Self::get) whether a feature is on.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = (&'a str, bool)> + Clone {
        let entries = self.text.split(',').filter(|entry| !entry.is_empty());
        entries.map(|entry| (&entry[1..], entry.starts_with('+')))
    }

    /// Returns whether the feature `name` is on, or `None` if we cannot tell.
    pub fn get(self, name: &str) -> Option<bool> {
        match self.subtarget.filter(|subtarget| subtarget.table.feature(name).is_some()) {
            Some(subtarget) => subtarget.get(name),
            None => self.settled().find(|(settled, _)| *settled == name).map(|(_, is_on)| is_on),
        }
    }

    /// Returns whether every feature that is on here is on in `other`, or `None` if we cannot tell.
    ///
    /// Without a table for both, it takes the two to be for one processor.
    pub fn is_subset(self, other: TargetFeatures<'_>) -> Option<bool> {
        let Some([ours, theirs]) = self.subtargets_with(other) else {
            return is_subset_by_text(self, other);
        };
        if !(ours.on & theirs.off).is_empty() {
            return Some(false);
        }
        let is_covered = ours.off | theirs.on == ours.table.all;
        (is_covered && self.unknown_on().iter().all(|name| other.get(name) == Some(true)))
            .then_some(true)
    }

    /// Returns the attribute that gives this function just the features that either has, or `None`
    /// if we cannot tell which those are.
    ///
    /// Without a table for both, it takes the two to be for one processor.
    pub fn union(self, other: TargetFeatures<'_>) -> Option<Attr> {
        let (ours, theirs) = (Vec::from_iter(self.iter()), Vec::from_iter(other.iter()));
        let mentions = match self.subtargets_with(other) {
            Some([own, more]) if (own.on | more.on | more.off) == own.table.all => {
                let known = own.table.names(more.on - own.on);
                let unknown =
                    other.unknown_on().into_iter().filter(|name| self.get(name) != Some(true));
                Vec::from_iter(
                    ours.into_iter()
                        .chain(known.map(|name| (name, true)))
                        .chain(unknown.map(|name| (name, true))),
                )
            }
            Some(_) => return None,
            None => union_by_text(&ours, &theirs)?,
        };
        let entries = mentions
            .iter()
            .map(|&(name, is_on)| format!("{}{name}", if is_on { '+' } else { '-' }));
        Some(Attr::string(FEATURES_KEY, Vec::from_iter(entries).join(",")))
    }

    pub(super) fn subtargets_with(self, other: TargetFeatures<'_>) -> Option<[Subtarget; 2]> {
        let (ours, theirs) = self.subtarget.zip(other.subtarget)?;
        (ours.table == theirs.table).then_some([ours, theirs])
    }

    /// The last mentions, as far back as they have one sign. Nothing can have undone those.
    fn settled(self) -> impl Iterator<Item = Mention<'a>> {
        let last_sign = self.iter().next_back().map(|(_, is_on)| is_on);
        self.iter().rev().take_while(move |(_, is_on)| Some(*is_on) == last_sign)
    }

    fn is_in_table(self, name: &str) -> bool {
        self.subtarget.is_some_and(|subtarget| subtarget.table.feature(name).is_some())
    }

    /// Whether the table has the processor and every name.
    pub(super) fn is_all_known(self) -> bool {
        self.subtarget.is_some_and(|subtarget| !subtarget.has_unknown_processor)
            && self.iter().all(|(name, _)| self.is_in_table(name))
    }

    /// The names that the table lacks and whose last mention is `+`, sorted.
    pub(super) fn unknown_on(self) -> Vec<&'a str> {
        let last: HashMap<_, _> = self.iter().filter(|(name, _)| !self.is_in_table(name)).collect();
        let mut names =
            Vec::from_iter(last.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name));
        names.sort_unstable();
        names
    }
}

fn refuse(found: &[u8]) -> Error {
    let message = format!("expected `+feature` or `-feature`, found `{}`", Excerpt(found));
    Error::of(ErrorKind::Syntax, message)
}

fn is_subset_by_text(smaller: TargetFeatures<'_>, larger: TargetFeatures<'_>) -> Option<bool> {
    let of_larger: HashMap<_, _> = larger.settled().collect();
    if smaller.settled().any(|(name, is_on)| is_on && of_larger.get(name) == Some(&false)) {
        return Some(false);
    }
    is_surely_subset(&Vec::from_iter(smaller.iter()), &Vec::from_iter(larger.iter()))
        .then_some(true)
}

/// Whether `larger` has all that `smaller` has, whichever features imply which.
///
/// A `-f` of `larger` must be matched by one of `smaller`. A `+f` of `smaller` must be matched by
/// one of `larger`, even if it is overruled, since what it implies stays on. Whatever might undo it
/// in `larger` must come after it in `smaller` too.
fn is_surely_subset(smaller: &[Mention<'_>], larger: &[Mention<'_>]) -> bool {
    let mut last: HashMap<Mention<'_>, usize> = smaller.iter().copied().zip(0..).collect();
    let mut first_undoing = usize::MAX;
    for mention @ (_, is_on) in larger.iter().rev() {
        match (is_on, last.get(mention)) {
            (false, None) => return false,
            (false, Some(&at)) => first_undoing = first_undoing.min(at),
            (true, Some(&at)) if at < first_undoing => _ = last.remove(mention),
            (true, _) => {}
        }
    }
    last.into_keys().all(|(_, is_on)| !is_on)
}

/// A list that has just what `a` or `b` has, whichever features imply which.
fn union_by_text<'a>(a: &[Mention<'a>], b: &[Mention<'a>]) -> Option<Vec<Mention<'a>>> {
    // What both do last can be done to the union.
    let shared =
        a.iter().rev().zip(b.iter().rev()).take_while(|(ours, theirs)| ours == theirs).count();
    let (a, ending) = a.split_at(a.len() - shared);
    let b = &b[..b.len() - shared];
    // If one has all that the other has before the `+`s with which that ends, it needs only those.
    [(a, b), (b, a)].into_iter().find_map(|(base, other)| {
        let (start, added) =
            other.split_at(other.iter().rposition(|(_, is_on)| !is_on).map_or(0, |at| at + 1));
        let has: HashMap<_, _> =
            base.iter().rev().take_while(|(_, is_on)| *is_on).copied().collect();
        let added = added.iter().filter(|(name, _)| !has.contains_key(name));
        is_surely_subset(start, base)
            .then(|| base.iter().chain(added).chain(ending).copied().collect())
    })
}

impl fmt::Display for TargetFeatures<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.text)
    }
}
