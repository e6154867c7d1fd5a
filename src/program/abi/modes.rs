//! The state of Arm's Scalable Matrix Extension in which a function must be called.

use super::verdict::Mismatch;
use crate::{Attrs, Place};

/// For each part of the state, the keys that say how a caller must hand it over. Where there is a
/// last one, a callee that has it copes with any caller.
const PARTS: [(&[&str], Option<&str>); 3] = [
    (&["aarch64_pstate_sm_enabled"], Some("aarch64_pstate_sm_compatible")),
    (
        &["aarch64_in_za", "aarch64_out_za", "aarch64_inout_za", "aarch64_preserves_za"],
        Some("aarch64_za_state_agnostic"),
    ),
    (&["aarch64_in_zt0", "aarch64_out_zt0", "aarch64_inout_zt0", "aarch64_preserves_zt0"], None),
];

/// The key that a side has for each of the [`PARTS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Modes([Option<&'static str>; 3]);

impl Modes {
    /// A call has those of its callee's declaration, unless it has its own.
    pub(super) fn of(site: &Attrs, declaration: &Attrs) -> Modes {
        Modes(PARTS.map(|(keys, any)| {
            let find =
                |set: &Attrs| keys.iter().copied().chain(any).find(|key| set.has_string(key));
            find(site).or_else(|| find(declaration))
        }))
    }

    pub(super) fn mismatches(self, callee: Modes) -> impl Iterator<Item = Mismatch> {
        let differing =
            (self.0.into_iter().zip(callee.0).zip(PARTS)).filter(|&((ours, theirs), (_, any))| {
                ours != theirs && (any.is_none() || theirs != any)
            });
        differing.map(|((ours, theirs), _)| {
            let quoted = [ours, theirs].map(|key| Some(format!("\"{}\"", key?)));
            let mut mismatch = Mismatch::between(Place::Function, quoted, ["has", "does not"]);
            mismatch.keys.extend(ours.into_iter().chain(theirs));
            mismatch
        })
    }
}
