//! String attributes whose values or keys have changed.

use super::Target;
use crate::{Attr, Place};

pub(super) fn convert(target: &mut Target) {
    const KEY: &str = "frame-pointer";
    if target.place != Place::Function {
        return;
    }
    // Each replacement keeps the frame pointer in at least the functions that the original did.
    let replacement = match target.live.string(KEY) {
        Some(value @ "reserved") if target.is_before(19) => Some((value, "all")),
        Some(value @ "non-leaf-no-reserve") if target.is_before(22) => Some((value, "non-leaf")),
        _ => None,
    };
    if let Some((old, new)) =
        replacement.map(|(old, new)| (Attr::string(KEY, old), Attr::string(KEY, new)))
    {
        target.weaken(&old, new);
    }
    if target.is_before(8) {
        let (key, value) = match target.live.string(KEY) {
            Some("all") => ("no-frame-pointer-elim", "true"),
            Some("none") => ("no-frame-pointer-elim", "false"),
            Some("non-leaf") => ("no-frame-pointer-elim-non-leaf", ""),
            _ => return,
        };
        target.live.remove(KEY).add_string(key, value);
    }
}
