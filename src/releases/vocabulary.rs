//! The words that the text of each release may hold, apart from attributes: instructions and their
//! flags, types, constants, debug information and more.
//!
//! `scripts/vocabulary.py` measures them on the real releases. A line of `vocabulary.txt` has a
//! context, a first and a last release, and the words that just those releases take there:
//!
//! ```text
//! icmp                20  23  samesign
//! DISubrange count     7  23  node  null
//! ```

use core::ops::RangeInclusive;
use std::sync::LazyLock;

use hashbrown::HashMap;

use crate::Release;

type Entry = (&'static [u8], RangeInclusive<Release>);

/// The words of each context in order, by the first word of the context and then by its second.
type Contexts = HashMap<&'static [u8], HashMap<&'static [u8], Vec<Entry>>>;

static CONTEXTS: LazyLock<Contexts> = LazyLock::new(|| {
    let mut contexts = Contexts::new();
    for line in include_str!("vocabulary.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut fields = line.split('\t');
        let context = fields.next().unwrap_or_default();
        let (subject, aspect) = context.split_once(' ').unwrap_or((context, ""));
        let [first, last] = [(); 2].map(|()| {
            fields.next().and_then(|major| major.parse().ok()).expect("a line has two releases")
        });
        let aspects = contexts.entry(subject.as_bytes()).or_default();
        let words = aspects.entry(aspect.as_bytes()).or_default();
        words.extend(fields.map(|word| (word.as_bytes(), first..=last)));
    }
    for words in contexts.values_mut().flat_map(HashMap::values_mut) {
        words.sort_by_key(|(word, _)| *word);
    }
    contexts
});

/// The words that some release takes in one context.
#[derive(Clone, Copy)]
pub(crate) struct Words(&'static [Entry]);

impl Words {
    /// Those of a context such as `instruction`, or that may follow a word such as `icmp`.
    pub(crate) fn of(subject: impl AsRef<[u8]>) -> Words {
        Words::within(subject, "")
    }

    /// Those of a context of two words, such as `constant getelementptr`.
    pub(crate) fn within(subject: impl AsRef<[u8]>, aspect: impl AsRef<[u8]>) -> Words {
        let aspects = CONTEXTS.get(subject.as_ref());
        Words(aspects.and_then(|aspects| aspects.get(aspect.as_ref())).map_or(&[], Vec::as_slice))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// The releases that take `word`, if any does.
    pub(crate) fn releases(self, word: &[u8]) -> Option<RangeInclusive<Release>> {
        let at = self.0.binary_search_by_key(&word, |(word, _)| word).ok()?;
        Some(self.0[at].1.clone())
    }

    /// The same for the last word that does not sort after `word`, in a context that lists only the
    /// first of each run of names.
    pub(crate) fn releases_of_run(self, word: &[u8]) -> Option<RangeInclusive<Release>> {
        let before = &self.0[..self.0.partition_point(|(first, _)| *first <= word)];
        before.last().map(|(_, releases)| releases.clone())
    }

    pub(crate) fn has(self, release: Release, word: &[u8]) -> bool {
        self.releases(word).is_some_and(|releases| releases.contains(&release))
    }

    /// All that `release` takes.
    pub(crate) fn all_in(self, release: Release) -> impl Iterator<Item = &'static [u8]> {
        let taken = self.0.iter().filter(move |(_, releases)| releases.contains(&release));
        taken.map(|(word, _)| *word)
    }
}
