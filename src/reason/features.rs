//! The value of `"target-features"`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use hashbrown::HashMap;

use crate::attr::escape::Excerpt;
use crate::{Attr, Attrs, Error, ErrorKind};

/// A view of `"target-features"`: names, each after `+` to turn it on or `-` to turn it off.
///
/// The last mention of a name wins. Only the target knows which features its processor has, and
/// which imply which (`+avx2` turns on `avx`, and `-avx` turns off `avx2`). So a feature that is
/// not mentioned is unknown, not off. `==` compares the text.
///
/// ```
/// use irattr::reason::TargetFeatures;
///
/// let ours = TargetFeatures::new("+sse2,+avx,-avx")?;
/// assert_eq!(Vec::from_iter(ours.iter()), [("sse2", true), ("avx", false)]);
/// assert_eq!((ours.get("avx"), ours.get("bmi")), (Some(false), None));
///
/// let theirs = TargetFeatures::new("+avx")?;
/// assert_eq!(theirs.is_subset(ours), Some(false));
/// assert_eq!(ours.is_subset(theirs), None); // We do not know that `avx` implies `sse2`.
/// assert_eq!(ours.union(theirs).to_string(), r#""target-features"="+sse2,+avx""#);
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TargetFeatures<'a>(&'a str);

/// A feature's name, and whether it is turned on.
type Mention<'a> = (&'a str, bool);

impl crate::rules::Rules {
    /// Returns the features of the function that has the attributes `function`.
    ///
    /// # Errors
    /// Fails as [`TargetFeatures::of`] does.
    pub fn target_features(self, function: &Attrs) -> Result<TargetFeatures<'_>, Error> {
        TargetFeatures::of(function)
    }
}

impl<'a> TargetFeatures<'a> {
    /// The key of the string attribute.
    pub const KEY: &'static str = "target-features";

    /// Returns the view of `text`.
    ///
    /// # Errors
    /// Fails if a name lacks its sign, or a sign its name.
    pub fn new(text: &'a str) -> Result<TargetFeatures<'a>, Error> {
        let is_valid = |entry: &str| entry.strip_prefix(['+', '-']).is_some_and(|n| !n.is_empty());
        match text.split(',').find(|entry| !entry.is_empty() && !is_valid(entry)) {
            Some(entry) => Err(refuse(entry.as_bytes())),
            None => Ok(TargetFeatures(text)),
        }
    }

    /// Returns the view of a function's features, which is empty if it has no such attribute.
    ///
    /// # Errors
    /// Fails as [`new`](Self::new) does, and if the value is not UTF-8.
    pub fn of(function: &'a Attrs) -> Result<TargetFeatures<'a>, Error> {
        let value = function.string_bytes(TargetFeatures::KEY).unwrap_or_default();
        TargetFeatures::new(str::from_utf8(value).map_err(|_| refuse(value))?)
    }

    /// Returns the text.
    pub const fn as_str(self) -> &'a str {
        self.0
    }

    /// Every mention, those that a later one overrules included.
    pub(crate) fn mentions(self) -> impl DoubleEndedIterator<Item = Mention<'a>> + Clone {
        let entries = self.0.split(',').filter(|entry| !entry.is_empty());
        entries.map(|entry| (&entry[1..], entry.starts_with('+')))
    }

    /// Returns each feature once, with whether it is on, in the order of the last mentions.
    pub fn iter(self) -> impl Iterator<Item = (&'a str, bool)> + Clone {
        let last: HashMap<_, _> = self.mentions().map(|(name, _)| name).zip(0usize..).collect();
        let numbered = self.mentions().enumerate();
        numbered.filter(move |(at, (name, _))| last[name] == *at).map(|(_, mention)| mention)
    }

    /// Returns whether the last mention of `name` turns it on, or `None` if there is none.
    pub fn get(self, name: &str) -> Option<bool> {
        self.mentions().rfind(|(mentioned, _)| *mentioned == name).map(|(_, is_on)| is_on)
    }

    /// Returns whether every feature that is on here is on in `other`, for one and the same
    /// processor, or `None` if that depends on what only the target knows.
    pub fn is_subset(self, other: TargetFeatures<'_>) -> Option<bool> {
        if self.refused_by(other).next().is_some() {
            return Some(false);
        }
        unmatched(self.iter(), other.iter()).is_empty().then_some(true)
    }

    /// The features that are certainly on here and certainly off in `other`. A mention is certain
    /// if none of the opposite sign follows, which might undo it by implication.
    pub(super) fn refused_by(self, other: TargetFeatures<'_>) -> impl Iterator<Item = &'a str> {
        let off: HashMap<_, _> = other.mentions().rev().take_while(|(_, is_on)| !is_on).collect();
        let on = self.mentions().rev().take_while(|(_, is_on)| *is_on);
        on.map(|(name, _)| name).filter(move |name| off.contains_key(name))
    }

    /// Returns the attribute that turns on what either turns on, and turns off what both turn off.
    pub fn union(self, other: TargetFeatures<'_>) -> Attr {
        let (ours, theirs): (HashMap<_, _>, HashMap<_, _>) =
            (self.iter().collect(), other.iter().collect());
        // What is off comes first, so that it undoes nothing by implication.
        let off = self.iter().filter(|(name, is_on)| !is_on && theirs.get(name) == Some(&false));
        let added = other.iter().filter(|(name, _)| ours.get(name) != Some(&true));
        let on = self.iter().chain(added).filter(|(_, is_on)| *is_on);
        let entries = off.chain(on).map(|(name, is_on)| entry(name, is_on));
        Attr::string(TargetFeatures::KEY, Vec::from_iter(entries).join(","))
    }
}

fn entry(name: &str, is_on: bool) -> String {
    format!("{}{name}", if is_on { '+' } else { '-' })
}

fn refuse(found: &[u8]) -> Error {
    let message = format!("expected `+feature` or `-feature`, found `{}`", Excerpt(found));
    Error::of(ErrorKind::Syntax, message)
}

/// The features that `smaller` may have and `larger` may lack, sorted. If there is none, `larger`
/// has all that `smaller` has, whichever features imply which.
///
/// A `-f` of `larger` is matched by one of `smaller`. A `+f` of `smaller` is matched by one of
/// `larger`, provided that whatever might undo it there also comes after it in `smaller`.
pub(super) fn unmatched<'a>(
    smaller: impl Iterator<Item = Mention<'a>>,
    larger: impl Iterator<Item = Mention<'a>>,
) -> Vec<&'a str> {
    let mut last: HashMap<Mention<'a>, usize> = smaller.zip(0..).collect();
    let (mut missing, mut first_undoing) = (Vec::new(), usize::MAX);
    for mention @ (name, is_on) in Vec::from_iter(larger).into_iter().rev() {
        match (is_on, last.get(&mention)) {
            (false, None) => missing.push(name),
            (false, Some(&at)) => first_undoing = first_undoing.min(at),
            (true, Some(&at)) if at < first_undoing => _ = last.remove(&mention),
            (true, _) => {}
        }
    }
    missing.extend(last.into_keys().filter(|(_, is_on)| *is_on).map(|(name, _)| name));
    missing.sort_unstable();
    missing.dedup();
    missing
}

impl fmt::Display for TargetFeatures<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}
