//! The changes that LLVM makes again and again, one row each. A new kind is a row of the kind table.

use super::changes::Change;
use crate::attr::row::{Older, Places};
use crate::{Kind, Release};

const fn llvm(major: u8) -> Release {
    Release::known(major)
}

/// A place that a kind gained later. The kind table lists it among the others.
pub(super) struct GainedPlace {
    pub(super) kind: Kind,
    pub(super) place: Places,
    pub(super) since: Release,
}

pub(super) const GAINED_PLACES: &[GainedPlace] = &[
    GainedPlace { kind: Kind::NO_FREE, place: Places::PARAM, since: llvm(10) },
    GainedPlace { kind: Kind::STACK_ALIGN, place: Places::PARAM, since: llvm(13) },
    GainedPlace { kind: Kind::STACK_ALIGN, place: Places::RETURN, since: llvm(21) },
    GainedPlace { kind: Kind::ELEMENT_TYPE, place: Places::RETURN, since: llvm(23) },
];

/// A kind that began as a flag.
pub(super) struct GainedPayload {
    pub(super) kind: Kind,
    pub(super) since: Release,
    pub(super) before: WithoutPayload,
    /// The kind that it has printed after since then, if the kind table has it among the flags.
    pub(super) follows: Option<Kind>,
}

/// What becomes of a payload in a release that has only the flag.
#[derive(Clone, Copy)]
pub(super) enum WithoutPayload {
    /// The flag says no more than any value does, so it stands in.
    Flag,
    /// The flag says more, so this is done instead.
    Otherwise(Older),
    /// The release reads the type off the pointer. It goes on doing so until `required`.
    Pointee { required: Release },
}

pub(super) const GAINED_PAYLOADS: &[GainedPayload] = {
    use WithoutPayload::{Flag, Otherwise, Pointee};
    const fn row(kind: Kind, major: u8, before: WithoutPayload) -> GainedPayload {
        GainedPayload { kind, since: llvm(major), before, follows: None }
    }
    &[
        row(Kind::BY_VAL, 9, Pointee { required: llvm(12) }),
        row(Kind::SRET, 12, Pointee { required: llvm(12) }),
        row(Kind::IN_ALLOCA, 13, Pointee { required: llvm(13) }),
        row(Kind::UW_TABLE, 15, Flag),
        GainedPayload {
            follows: Some(Kind::CAPTURES),
            ..row(Kind::DEAD_ON_RETURN, 23, Otherwise(Older::Drop))
        },
    ]
};

pub(super) fn gained_payload(kind: Kind) -> Option<&'static GainedPayload> {
    GAINED_PAYLOADS.iter().find(|row| row.kind == kind)
}

/// A flag that was a string on the function until the kind came, and is ignored as one since.
pub(super) struct FormerString {
    pub(super) kind: Kind,
    pub(super) key: &'static str,
    /// The value that meant the flag; `None` if any did.
    pub(super) value: Option<&'static str>,
    /// The first release that obeys the string; `None` if it is harmless to write it for any.
    pub(super) obeyed_since: Option<Release>,
}

pub(super) const FORMER_STRINGS: &[FormerString] = &[
    FormerString {
        kind: Kind::NULL_POINTER_IS_VALID,
        key: "null-pointer-is-valid",
        value: Some("true"),
        obeyed_since: Some(llvm(7)),
    },
    FormerString { kind: Kind::NO_OUTLINE, key: "nooutline", value: None, obeyed_since: None },
];

/// A string that some releases read by its value, `"true"` or not, and the others by its presence.
pub(super) struct Switch {
    pub(super) key: &'static str,
    pub(super) by_value_since: Change,
    pub(super) by_presence_since: Change,
    pub(super) purpose: Purpose,
}

/// Which way to err when it is not clear whether a switch is on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// It hardens the code, so on is safe.
    Protection,
    /// The optimiser relies on it, so off is safe.
    Promise,
}

impl Switch {
    pub(super) fn is_by_value_in(&self, release: Release) -> bool {
        release.has(self.by_value_since) && !release.has(self.by_presence_since)
    }
}

pub(super) const SWITCHES: &[Switch] = {
    const fn protection(key: &'static str) -> Switch {
        Switch {
            key,
            by_value_since: Change::PROTECTION_BY_VALUE,
            by_presence_since: Change::PROTECTION_BY_PRESENCE,
            purpose: Purpose::Protection,
        }
    }
    &[
        protection("branch-protection-pauth-lr"),
        protection("branch-target-enforcement"),
        protection("guarded-control-stack"),
        Switch {
            key: "uniform-work-group-size",
            by_value_since: Change::KIND_TABLE,
            by_presence_since: Change::UNIFORM_GROUPS_BY_PRESENCE,
            purpose: Purpose::Promise,
        },
    ]
};

/// The first release that has `word` in its types, if not all do.
pub(super) fn first_with_type_word(word: &str) -> Option<Release> {
    match word.as_bytes() {
        b"vscale" => Some(llvm(9)),
        b"bfloat" => Some(llvm(11)),
        b"x86_amx" => Some(llvm(12)),
        b"target" => Some(llvm(16)),
        [b'b', b'0'..=b'9', ..] => Some(Change::BYTE_TYPES.release()),
        _ => None,
    }
}
