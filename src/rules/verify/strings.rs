//! The rules for the string attributes that LLVM knows.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::fault::Report;
use crate::releases::{Change, Span, denormal, in_force};
use crate::rules::Signature;

/// What a key's value may be.
#[derive(Clone, Copy)]
enum Value {
    Switch,
    OneOf(&'static [&'static str]),
    Number,
    NotEmpty,
    Denormal,
    Features,
}

const SWITCHES_CHECKED: Span = Span::since(Change::SWITCHES_VERIFIED);
const DENORMALS_CHECKED: Span =
    Span::since(Change::DENORMAL_KEYS_VERIFIED).until(Change::DENORMAL_KEYS_UNUSED);

/// These are checked at every place.
const SWITCHES: [(&str, Span); 13] = [
    ("allow_direct_access_in_hot_patch_function", Span::since(Change::HOT_PATCHING)),
    (
        "approx-func-fp-math",
        Span::since(Change::APPROXIMATE_MATH_KEY).until(Change::UNSAFE_MATH_KEYS_UNUSED),
    ),
    ("less-precise-fpmad", SWITCHES_CHECKED),
    ("loader-replaceable", Span::since(Change::HOT_PATCHING)),
    ("marked_for_windows_hot_patching", Span::since(Change::HOT_PATCHING)),
    ("no-infs-fp-math", SWITCHES_CHECKED.until(Change::FINITE_MATH_KEYS_UNUSED)),
    ("no-inline-line-tables", SWITCHES_CHECKED),
    ("no-jump-tables", SWITCHES_CHECKED),
    ("no-nans-fp-math", SWITCHES_CHECKED.until(Change::FINITE_MATH_KEYS_UNUSED)),
    ("no-signed-zeros-fp-math", SWITCHES_CHECKED),
    ("profile-sample-accurate", SWITCHES_CHECKED),
    ("unsafe-fp-math", SWITCHES_CHECKED.until(Change::UNSAFE_MATH_KEYS_UNUSED)),
    ("use-sample-profile", SWITCHES_CHECKED),
];

const FUNCTION_KEYS: [((&str, Value), Span); 17] = {
    use Change as C;
    use Value::{Denormal, Features, NotEmpty, Number, OneOf, Switch};
    const fn since(change: Change) -> Span {
        Span::since(change)
    }
    [
        (("alloc-variant-zeroed", NotEmpty), since(C::NAMES_VERIFIED)),
        (("branch-protection-pauth-lr", Switch), since(C::PROTECTION_BY_PRESENCE)),
        (
            ("branch-target-enforcement", OneOf(&["false", "true"])),
            since(C::RETURN_SIGNING_KEYS).until(C::PROTECTION_BY_PRESENCE),
        ),
        (("branch-target-enforcement", Switch), since(C::PROTECTION_BY_PRESENCE)),
        ((denormal::GENERAL_KEY, Denormal), DENORMALS_CHECKED),
        ((denormal::FLOAT_KEY, Denormal), DENORMALS_CHECKED),
        (
            ("frame-pointer", OneOf(&["all", "non-leaf", "none"])),
            since(C::ONLY_FRAME_POINTER_KEY).until(C::RESERVED_FRAME_POINTER),
        ),
        (
            ("frame-pointer", OneOf(&["all", "non-leaf", "none", "reserved"])),
            since(C::RESERVED_FRAME_POINTER).until(C::UNRESERVED_FRAME_POINTER),
        ),
        (
            (
                "frame-pointer",
                OneOf(&["all", "non-leaf", "non-leaf-no-reserve", "none", "reserved"]),
            ),
            since(C::UNRESERVED_FRAME_POINTER),
        ),
        (("guarded-control-stack", Switch), since(C::PROTECTION_BY_PRESENCE)),
        (("patchable-function-entry", Number), since(C::PATCHABLE_KEYS_VERIFIED)),
        (("patchable-function-entry-section", NotEmpty), since(C::NAMES_VERIFIED)),
        (("patchable-function-prefix", Number), since(C::PATCHABLE_KEYS_VERIFIED)),
        (
            ("sign-return-address", OneOf(&["all", "non-leaf", "none"])),
            since(C::RETURN_SIGNING_KEYS),
        ),
        (("sign-return-address-key", OneOf(&["a_key", "b_key"])), since(C::RETURN_SIGNING_KEYS)),
        (("target-features", Features), since(C::LISTS_VERIFIED)),
        (("warn-stack-size", Number), SWITCHES_CHECKED),
    ]
};

/// A function has at most one key of each group.
const EXCLUSIVE_KEYS: [(&[&str], Span); 7] = {
    const AGNOSTIC: &str = "aarch64_za_state_agnostic";
    const ZA: &[&str] = &[
        "aarch64_new_za",
        "aarch64_in_za",
        "aarch64_out_za",
        "aarch64_inout_za",
        "aarch64_preserves_za",
        AGNOSTIC,
    ];
    const ZT0: &[&str] = &[
        "aarch64_new_zt0",
        "aarch64_in_zt0",
        "aarch64_out_zt0",
        "aarch64_inout_zt0",
        "aarch64_preserves_zt0",
        AGNOSTIC,
    ];
    const fn without_agnostic(group: &'static [&'static str]) -> &'static [&'static str] {
        group.split_at(group.len() - 1).0
    }
    const FIRST_ZA_KEYS: Span = Span::since(Change::STREAMING_KEYS).until(Change::ZA_KEYS);
    [
        (
            &["aarch64_pstate_sm_enabled", "aarch64_pstate_sm_compatible"],
            Span::since(Change::STREAMING_KEYS),
        ),
        (&["aarch64_pstate_za_new", "aarch64_pstate_za_shared"], FIRST_ZA_KEYS),
        (&["aarch64_pstate_za_new", "aarch64_pstate_za_preserved"], FIRST_ZA_KEYS),
        (without_agnostic(ZA), Span::since(Change::ZA_KEYS).until(Change::AGNOSTIC_KEY)),
        (without_agnostic(ZT0), Span::since(Change::ZT0_KEYS).until(Change::AGNOSTIC_KEY)),
        (ZA, Span::since(Change::AGNOSTIC_KEY)),
        (ZT0, Span::since(Change::AGNOSTIC_KEY)),
    ]
};

fn number(digits: &[u8]) -> Option<u32> {
    str::from_utf8(digits).ok().filter(|text| !text.starts_with('+'))?.parse().ok()
}

fn items(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    list.split(|&byte| byte == b',')
}

impl Value {
    fn allows(self, value: &[u8]) -> bool {
        match self {
            Value::Switch => matches!(value, b"" | b"true" | b"false"),
            Value::OneOf(words) => words.iter().any(|word| word.as_bytes() == value),
            Value::Number => number(value).is_some(),
            Value::NotEmpty => !value.is_empty(),
            Value::Denormal => denormal::parse(value).iter().all(Option::is_some),
            Value::Features => {
                value.is_empty() || items(value).all(|item| matches!(item, [b'+' | b'-', ..]))
            }
        }
    }

    fn describe(self) -> String {
        match self {
            Value::Switch => "`true`, `false` or no value".to_owned(),
            Value::OneOf(words) => format!("one of `{}`", words.join("`, `")),
            Value::Number => "a decimal number below 2^32".to_owned(),
            Value::NotEmpty => "a value".to_owned(),
            Value::Denormal => {
                "one or two of `ieee`, `preserve-sign`, `positive-zero`, `dynamic`".to_owned()
            }
            Value::Features => {
                "a comma-separated list in which each starts with `+` or `-`".to_owned()
            }
        }
    }

    fn check(self, report: &mut Report<'_>, key: &str) {
        if report.attrs.string_bytes(key).is_some_and(|value| !self.allows(value)) {
            report.key(key, format_args!("needs {}", self.describe()));
        }
    }
}

pub(super) fn check_switches(report: &mut Report<'_>) {
    // Most sets of a parameter have no string.
    if report.attrs.strings().len() > 0 {
        let keys = in_force(&SWITCHES, report.release);
        keys.for_each(|key| Value::Switch.check(report, key));
    }
}

/// The values of a function's strings, as far as they do not depend on its signature.
pub(super) fn check_values(report: &mut Report<'_>) {
    for (key, value) in in_force(&FUNCTION_KEYS, report.release) {
        value.check(report, key);
    }
}

pub(super) fn check_function(report: &mut Report<'_>, signature: &Signature) {
    let attrs = report.attrs;
    let release = report.release;
    for group in in_force(&EXCLUSIVE_KEYS, release) {
        let present: Vec<_> = group.iter().copied().filter(|key| attrs.has_string(key)).collect();
        if present.len() > 1 {
            let message = format!("`\"{}\"` exclude each other", present.join("\"` and `\""));
            report.push(
                Vec::new(),
                &Vec::from_iter(present.iter().map(|key| key.as_bytes())),
                message,
            );
        }
    }
    if release.has(Change::PROTECTION_BY_PRESENCE) && !attrs.has_string("sign-return-address") {
        report.key("sign-return-address-key", "needs `\"sign-return-address\"`");
    }
    let only_on_calls = Span::since(Change::AGNOSTIC_KEY).until(Change::ZT0_UNDEF_ANYWHERE);
    if !signature.is_call && only_on_calls.contains(release) {
        report.key("aarch64_zt0_undef", "applies only to calls");
    }
    if release.has(Change::LISTS_VERIFIED) {
        check_modular_format(report, signature);
    }
}

/// `style,format position,first argument's position,function,name,aspects...`
fn check_modular_format(report: &mut Report<'_>, signature: &Signature) {
    const KEY: &str = "modular-format";
    let Some(value) = report.attrs.string_bytes(KEY) else { return };
    let [_, format, first_argument, function, name] = Vec::from_iter(items(value).take(5))[..]
    else {
        return report.key(KEY, "needs at least five comma-separated fields");
    };
    let checks_all_fields = report.release.has(Change::MODULAR_FORMAT_FIELDS);
    let last = signature.fixed_params + usize::from(signature.is_variadic);
    let mut check_position = |field, first: usize, which| {
        if !number(field).is_some_and(|position| (first..=last).contains(&(position as usize))) {
            let complaint =
                format!("needs a parameter position from {first} to {last} in its {which} field");
            report.key(KEY, complaint);
        }
    };
    if !checks_all_fields {
        return check_position(first_argument, 1, "third");
    }
    check_position(format, 1, "second");
    // 0 says that the arguments come in a `va_list`.
    check_position(first_argument, 0, "third");
    if function.is_empty() || name.is_empty() {
        report.key(KEY, "needs names in its fourth and fifth fields");
    }
}
