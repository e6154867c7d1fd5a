//! String attributes whose keys, values or meanings have changed.

use alloc::format;

use super::target::Target;
use crate::attr::row::Older;
use crate::releases::changes::Change;
use crate::releases::route::SiteKind;
use crate::releases::rows::{FORMER_STRINGS, FormerString, Purpose, SWITCHES, Switch};
use crate::releases::{denormal, honoured};
use crate::triple::Arch;
use crate::{Attr, DenormalFpEnv, Error, ErrorKind, Kind, Place};

pub(super) fn convert(target: &mut Target<'_>) -> Result<(), Error> {
    // Elsewhere these keys mean nothing to any release.
    if target.place != Place::Function || target.route.site == Some(SiteKind::Variable) {
        return Ok(());
    }
    check_refused(target)?;
    FORMER_STRINGS.iter().try_for_each(|former| upgrade_to_flag(target, former))?;
    SWITCHES.iter().for_each(|switch| convert_switch(target, switch));
    upgrade_denormal_keys(target);
    upgrade_frame_pointer(target);
    lower_frame_pointer(target);
    upgrade_coroutine(target);
    upgrade_matrix_keys(target);
    upgrade_back_chain(target);
    drop_stale_fast_math(target);
    check_implicit_section(target)?;
    honoured::check(target.route, target.release, |request| request.is_in(&target.live))
}

impl Target<'_> {
    fn string(&self, key: &str) -> Option<Attr> {
        self.live.string_bytes(key).map(|value| Attr::string(key, value))
    }

    fn may_be_function(&self) -> bool {
        self.route.site.is_none_or(|site| site == SiteKind::Function)
    }
}

/// Strings that an earlier release refuses or misreads, and that the program needs.
fn check_refused(target: &mut Target<'_>) -> Result<(), Error> {
    let is_function = target.route.site == Some(SiteKind::Function);
    let third_field_is_zero = |attr: &Attr| {
        let field = attr.as_strs().and_then(|(_, value)| value.split(',').nth(2));
        field.is_some_and(|field| field.parse() == Ok(0u32))
    };
    let is_inline = |attr: &Attr| attr.value() == Some(b"inline-asm");
    let needs = [
        (target.string("probe-stack").filter(is_inline), Change::INLINE_STACK_PROBES),
        (target.string("aarch64_zt0_undef").filter(|_| is_function), Change::ZT0_UNDEF_ANYWHERE),
        (
            target.string("modular-format").filter(third_field_is_zero),
            Change::MODULAR_FORMAT_FIELDS,
        ),
    ];
    for (attr, change) in needs {
        if let Some(attr) = attr.filter(|_| target.lacks(change)) {
            target.give_up(&attr, Older::Refuse, change.release())?;
        }
    }
    Ok(())
}

fn upgrade_to_flag(target: &mut Target<'_>, former: &FormerString) -> Result<(), Error> {
    let means_flag =
        |attr: &Attr| former.value.is_none_or(|on| attr.value() == Some(on.as_bytes()));
    let Some(attr) = target.string(former.key).filter(means_flag) else { return Ok(()) };
    let first_with_kind = former.kind.first_release();
    if let Some(since) = former.obeyed_since.filter(|since| target.release < *since) {
        return target.give_up(&attr, former.kind.row().older, since);
    }
    // A writer that had the kind did not mean it by the string.
    if target.release >= first_with_kind && !target.names_writer_since(first_with_kind) {
        target.live.remove(former.key).add(Attr::try_from(former.kind)?);
    }
    Ok(())
}

fn convert_switch(target: &mut Target<'_>, switch: &Switch) {
    let Some(value) = target.live.string_bytes(switch.key) else { return };
    let is_read_by_value = switch.is_by_value_in(target.release);
    let was_written_by_value = target.route.writer.map(|writer| switch.is_by_value_in(writer));
    if was_written_by_value == Some(is_read_by_value) {
        return;
    }
    let is_on = match (value, was_written_by_value) {
        (b"true", _) => true,
        (b"", None | Some(false)) => true,
        // Such a writer's passes took `"false"` for on, and its author can hardly have meant that.
        (_, Some(false)) => switch.purpose == Purpose::Protection,
        _ => false,
    };
    match (is_on, is_read_by_value) {
        (true, true) => _ = target.live.add_string(switch.key, "true"),
        (false, false) => _ = target.live.remove(switch.key),
        // LLVM's own upgrade takes the value off this key, and leaves it on the protections.
        (true, false) if switch.purpose == Purpose::Promise => {
            target.live.add_string(switch.key, "");
        }
        _ => {}
    }
}

/// Only on a function: a call may not have the kind, and its strings never had an effect.
fn upgrade_denormal_keys(target: &mut Target<'_>) {
    let first = Kind::DENORMAL_FP_ENV.first_release();
    if target.release < first || target.names_writer_since(first) || !target.may_be_function() {
        return;
    }
    // An invalid string stays, and counts as absent.
    let [general, float] = [denormal::GENERAL_KEY, denormal::FLOAT_KEY].map(|key| {
        let modes = denormal::parse_for_upgrade(target.live.string_bytes(key)?)?;
        target.live.remove(key);
        Some(modes)
    });
    if general.is_none() && float.is_none() {
        return;
    }
    let env = general.map_or(DenormalFpEnv::IEEE, DenormalFpEnv::new);
    let attr = Attr::denormal_fp_env(float.map_or(env, |float| env.with_float(float)));
    match target.live.get(Kind::DENORMAL_FP_ENV).filter(|old| *old != attr) {
        Some(old) => target.weaken(&old, attr),
        None => _ = target.live.add(attr),
    }
}

const FRAME_POINTER: &str = "frame-pointer";
const KEEP_ALL_FRAME_POINTERS: &str = "no-frame-pointer-elim";
const KEEP_NON_LEAF_FRAME_POINTERS: &str = "no-frame-pointer-elim-non-leaf";

/// Left as they are, the old keys would be ignored, and the frame pointers lost.
fn upgrade_frame_pointer(target: &mut Target<'_>) {
    const CHANGE: Change = Change::ONLY_FRAME_POINTER_KEY;
    if target.lacks(CHANGE) || target.names_writer_since(CHANGE.release()) {
        return;
    }
    let live = &mut target.live;
    let keeps_non_leaf = live.has_string(KEEP_NON_LEAF_FRAME_POINTERS);
    let value = match live.string_bytes(KEEP_ALL_FRAME_POINTERS) {
        Some(b"true") => "all",
        _ if keeps_non_leaf => "non-leaf",
        Some(_) => "none",
        None => return,
    };
    live.remove(KEEP_ALL_FRAME_POINTERS).remove(KEEP_NON_LEAF_FRAME_POINTERS);
    // The releases that read both let the new key decide.
    if !live.has_string(FRAME_POINTER) {
        live.add_string(FRAME_POINTER, value);
    }
}

fn lower_frame_pointer(target: &mut Target<'_>) {
    // Each replacement keeps the frame pointer in at least the functions that the original did.
    const NEW_VALUES: [(&str, Change, &str); 2] = [
        ("reserved", Change::RESERVED_FRAME_POINTER, "all"),
        ("non-leaf-no-reserve", Change::UNRESERVED_FRAME_POINTER, "non-leaf"),
    ];
    for (value, change, replacement) in NEW_VALUES {
        if target.lacks(change) && target.live.string(FRAME_POINTER) == Some(value) {
            let [old, new] = [value, replacement].map(|value| Attr::string(FRAME_POINTER, value));
            target.weaken(&old, new);
        }
    }
    if target.lacks(Change::FRAME_POINTER_KEY) {
        let (key, value) = match target.live.string(FRAME_POINTER) {
            Some("all") => (KEEP_ALL_FRAME_POINTERS, "true"),
            Some("none") => (KEEP_ALL_FRAME_POINTERS, "false"),
            Some("non-leaf") => (KEEP_NON_LEAF_FRAME_POINTERS, ""),
            _ => return,
        };
        target.live.remove(FRAME_POINTER).add_string(key, value);
    }
}

/// A release that has the kind looks for nothing else, and stops at a coroutine without it.
fn upgrade_coroutine(target: &mut Target<'_>) {
    const KEY: &str = "coroutine.presplit";
    if target.release >= Kind::PRESPLIT_COROUTINE.first_release() && target.live.has_string(KEY) {
        target.live.remove(KEY).add(Attr::PRESPLIT_COROUTINE);
    }
}

fn upgrade_matrix_keys(target: &mut Target<'_>) {
    const CHANGE: Change = Change::MATRIX_KEYS_RENAMED;
    const PRESERVED: &str = "aarch64_pstate_za_preserved";
    if target.lacks(CHANGE) || target.names_writer_since(CHANGE.release()) {
        return;
    }
    let live = &mut target.live;
    let shared =
        if live.has_string(PRESERVED) { "aarch64_preserves_za" } else { "aarch64_inout_za" };
    for (old, new) in
        [("aarch64_pstate_za_new", "aarch64_new_za"), ("aarch64_pstate_za_shared", shared)]
    {
        if live.has_string(old) {
            live.remove(old).remove(PRESERVED).add_string(new, "");
        }
    }
}

fn upgrade_back_chain(target: &mut Target<'_>) {
    const CHANGE: Change = Change::BACK_CHAIN_FEATURE;
    const KEY: &str = "backchain";
    let may_be_s390x = matches!(target.route.arch, None | Some(Arch::SystemZ | Arch::Unknown));
    let is_ignored = !target.lacks(CHANGE) && !target.names_writer_since(CHANGE.release());
    if may_be_s390x && is_ignored && target.live.has_string(KEY) {
        let features = target.live.string_bytes("target-features").unwrap_or_default();
        let comma = if features.is_empty() { "" } else { "," };
        let features = [features, comma.as_bytes(), b"+backchain"].concat();
        target.live.remove(KEY).add_string("target-features", features);
    }
}

/// Today that is the function's `section`, which is no attribute.
fn check_implicit_section(target: &Target<'_>) -> Result<(), Error> {
    const CHANGE: Change = Change::IMPLICIT_SECTION_IGNORED;
    let is_lost = !target.lacks(CHANGE) && !target.names_writer_since(CHANGE.release());
    let Some(attr) = target.string("implicit-section-name").filter(|_| is_lost) else {
        return Ok(());
    };
    let message = format!("{} ignores `{attr}`: give the function that `section`", target.release);
    Err(Error::of(ErrorKind::Unsupported, message))
}

/// A writer that no longer merges these may have inlined code that breaks them.
fn drop_stale_fast_math(target: &mut Target<'_>) {
    const KEYS: [(&str, Change); 4] = [
        ("approx-func-fp-math", Change::UNSAFE_MATH_KEYS_UNUSED),
        ("no-infs-fp-math", Change::FINITE_MATH_KEYS_UNUSED),
        ("no-nans-fp-math", Change::FINITE_MATH_KEYS_UNUSED),
        ("unsafe-fp-math", Change::UNSAFE_MATH_KEYS_UNUSED),
    ];
    for (key, change) in KEYS {
        let is_stale =
            |attr: &Attr| target.may_go_back_over(change) && attr.value() != Some(b"false");
        if let Some(attr) = target.string(key).filter(is_stale) {
            target.drop(&attr);
        }
    }
}
