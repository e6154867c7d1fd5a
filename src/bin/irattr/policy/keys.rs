//! The string attributes that a gate is likely to name, and when one is switched off.

use irattr::Attrs;

/// Each key with the values that switch it off. The first is what its absence means.
const SWITCHES: [(&str, &[&str]); 13] = [
    ("branch-protection-pauth-lr", &["false"]),
    ("branch-target-enforcement", &["false"]),
    ("fentry-call", &["false", ""]),
    // `reserved` only keeps the register free, and builds no chain of frames.
    ("frame-pointer", &["none", "reserved"]),
    ("guarded-control-stack", &["false"]),
    ("no-jump-tables", &["false", ""]),
    ("patchable-function-entry", &["0"]),
    ("patchable-function-prefix", &["0"]),
    ("probe-stack", &[""]),
    ("sign-return-address", &["none"]),
    ("unsafe-fp-math", &["false", ""]),
    ("use-soft-float", &["false", ""]),
    ("zero-call-used-regs", &["skip"]),
];

const OTHERS: &str = "\
    aarch64-jump-table-hardening approx-func-fp-math backchain cmse_nonsecure_entry \
    denormal-fp-math disable-tail-calls guard_nocf hw-shadow-stack indirect-tls-seg-refs \
    instrument-function-entry instrument-function-exit interrupt min-legal-vector-width \
    no-builtins no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math no-stack-arg-probe \
    no-trapping-math nooutline patchable-function ptrauth-auth-traps ptrauth-calls \
    ptrauth-indirect-gotos ptrauth-returns sign-return-address-key split-stack stack-probe-size \
    stack-protector-buffer-size stackrealign target-cpu target-features tune-cpu warn-stack-size";

fn known() -> impl Iterator<Item = &'static str> {
    SWITCHES.into_iter().map(|(key, _)| key).chain(OTHERS.split(' '))
}

pub(super) fn is_known(key: &str) -> bool {
    known().any(|known| known == key)
}

/// The key that `word`, which is not known, is probably a slip for.
pub(super) fn meant_by(word: &str) -> Option<&'static str> {
    /// A short key of the user's own may well be two slips from one of ours.
    const LONG: usize = 12;
    let allowed = if word.len() < LONG { 1 } else { 2 };
    let distances = known().map(|key| (strsim::osa_distance(&word.to_lowercase(), key), key));
    distances.min().filter(|(slips, _)| *slips <= allowed).map(|(_, key)| key)
}

fn off_values(key: &[u8]) -> Option<&'static [&'static str]> {
    SWITCHES.into_iter().find(|(own, _)| own.as_bytes() == key).map(|(_, values)| values)
}

/// Whether the function has `key`, with a value that does not switch it off.
pub(super) fn is_on(attrs: &Attrs, key: &[u8]) -> bool {
    let off = off_values(key).unwrap_or(&["false"]);
    attrs.string_bytes(key).is_some_and(|value| off.iter().all(|off| off.as_bytes() != value))
}

/// Whether the function has that value, or has in effect.
pub(super) fn has_value(attrs: &Attrs, key: &[u8], value: &[u8]) -> bool {
    match (attrs.string_bytes(key), off_values(key)) {
        (None, Some([default, ..])) => default.as_bytes() == value,
        // Releases differ on whether they write a switch that is on as `"true"` or bare.
        (Some(b""), Some(_)) if value == b"true" => is_on(attrs, key),
        (own, _) => own == Some(value),
    }
}
