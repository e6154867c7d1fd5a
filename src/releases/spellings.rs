//! Which releases can have written a text, by the compiler that it names and by its spellings.

use alloc::string::String;
use core::ops::RangeInclusive;

use super::changes::Change;
use super::rows::{WithoutPayload, gained_payload};
use super::writers::Writers;
use crate::{Kind, Release};

/// The minor versions of Rust 1 that come with each release. Earlier ones leave no name in a module.
const RUSTC_RELEASES: &[(RangeInclusive<u32>, Release)] = &[
    (73..=77, Release::known(17)),
    (78..=81, Release::known(18)),
    (82..=86, Release::known(19)),
    (87..=90, Release::known(20)),
    (91..=94, Release::known(21)),
    (95..=95, Release::known(22)),
];

impl Writers {
    pub(crate) const ANY: Writers = Writers { oldest: Release::OLDEST, newest: Release::NEWEST };

    /// The writer, if only one is possible.
    pub(crate) fn certain(self) -> Option<Release> {
        (self.oldest == self.newest).then_some(self.oldest)
    }

    pub(crate) fn iter(self) -> impl DoubleEndedIterator<Item = Release> {
        (self.oldest.major()..=self.newest.major()).flat_map(Release::new)
    }

    /// Those that are among both, if any is.
    pub(crate) fn shared_with(self, other: Writers) -> Option<Writers> {
        let (oldest, newest) = (self.oldest.max(other.oldest), self.newest.min(other.newest));
        (oldest <= newest).then_some(Writers { oldest, newest })
    }

    /// Reads an entry of `!llvm.ident`, such as `Debian clang version 14.0.6`.
    fn of_compiler(ident: &str) -> Option<Writers> {
        let (name, version) = ident.split_once(" version ")?;
        let version = version.split(' ').next()?;
        let mut numbers = version.split('.').map(str::parse::<u32>);
        let major = numbers.next()?.ok()?;
        match name.rsplit(' ').next()? {
            // Apple and Arm number their compilers in their own ways.
            _ if name.starts_with("Apple") || name.starts_with("Component:") => None,
            "clang" | "flang" => {
                let newest = Release::new(major).ok()?;
                // A snapshot has the number of the release that it leads up to.
                let is_snapshot = version.ends_with("git");
                Some(Writers { oldest: Release::new(major - u32::from(is_snapshot)).ok()?, newest })
            }
            "rustc" if major == 1 => {
                let minor = numbers.next()?.ok()?;
                let row = RUSTC_RELEASES.iter().rfind(|(minors, _)| *minors.start() <= minor)?;
                let newest = if row.0.contains(&minor) { row.1 } else { Release::NEWEST };
                Some(Writers { oldest: row.1, newest })
            }
            _ => None,
        }
    }
}

/// What the spellings in a text show of its writer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spellings {
    /// The first release that reads all of them.
    read_since: Release,
    /// The last that would have printed them all. Later ones still read them.
    printed_until: Release,
    has_typed_pointers: bool,
}

impl Default for Spellings {
    fn default() -> Spellings {
        let Writers { oldest, newest } = Writers::ANY;
        Spellings { read_since: oldest, printed_until: newest, has_typed_pointers: false }
    }
}

impl Spellings {
    /// Notes a spelling that came with `change`, or else the one that it replaced.
    pub(crate) fn note(&mut self, change: Change, is_new: bool) {
        if is_new { self.note_since(change.release()) } else { self.note_before(change.release()) }
    }

    fn note_since(&mut self, first: Release) {
        self.read_since = self.read_since.max(first);
    }

    fn note_before(&mut self, first_without: Release) {
        self.printed_until = self.printed_until.min(first_without.previous());
    }

    pub(crate) fn note_pointer(&mut self, is_typed: bool) {
        self.has_typed_pointers |= is_typed;
        self.note(
            if is_typed { Change::ONLY_OPAQUE_POINTERS } else { Change::OPAQUE_POINTERS },
            !is_typed,
        );
    }

    /// Notes an attribute that is written as `text`, and was read as `kind`.
    pub(crate) fn note_attribute(&mut self, kind: Kind, text: &[u8]) {
        let Some(value) = text.strip_prefix(kind.name().as_bytes()) else {
            return match kind {
                Kind::CAPTURES => self.note_before(Change::CAPTURES_IS_USED.release()),
                Kind::MEMORY => self.note_before(kind.first_release()),
                _ => {}
            };
        };
        // The kind table dates nothing before its first release.
        if kind.first_release() > Change::KIND_TABLE.release() {
            self.note_since(kind.first_release());
        }
        if kind == Kind::CAPTURES && value == b"(none)" {
            self.note(Change::CAPTURES_IS_USED, true);
        }
        match gained_payload(kind).map(|row| (row.since, row.before)) {
            Some((since, _)) if !value.is_empty() => self.note_since(since),
            Some((_, WithoutPayload::Pointee { required })) => self.note_before(required),
            _ => {}
        }
        if kind == Kind::MEMORY {
            for word in value.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_') {
                match word {
                    b"errnomem" => self.note(Change::ERRNO_MEMORY, true),
                    b"target_mem0" | b"target_mem1" => self.note(Change::TARGET_MEMORY, true),
                    b"target_mem" => self.note(Change::TARGET_MEMORY_SHORTHAND, true),
                    _ => {}
                }
            }
        }
    }

    fn releases(self) -> Writers {
        // Text that mixes old and new spellings was written by hand, for a release that reads both.
        let is_mixed = self.read_since > self.printed_until;
        Writers {
            oldest: self.read_since,
            newest: if is_mixed { Release::NEWEST } else { self.printed_until },
        }
    }

    /// The releases of the compiler in `idents`, the entries of `!llvm.ident`. The tools of another
    /// release keep those, so they count only if the spellings agree.
    pub(crate) fn named_in(self, idents: &[String]) -> Option<Writers> {
        let named = idents.iter().filter_map(|ident| Writers::of_compiler(ident));
        // Linking keeps the names of all compilers, and takes the tools of the newest.
        named.max_by_key(|named| (named.newest, named.oldest))?.shared_with(self.releases())
    }

    /// The releases that can have written a text with these spellings and `idents`.
    pub(crate) fn writers(self, idents: &[String]) -> Writers {
        // Releases that have both sorts of pointer print typed ones only when they are told to.
        let typed =
            Writers { newest: Change::OPAQUE_POINTERS.release().previous(), ..Writers::ANY };
        let by_pointers = self.releases().shared_with(typed).filter(|_| self.has_typed_pointers);
        self.named_in(idents).or(by_pointers).unwrap_or(self.releases())
    }
}
