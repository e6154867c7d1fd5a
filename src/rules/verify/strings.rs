//! The rules for the string attributes that LLVM knows.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::fault::Report;
use crate::Kind;
use crate::releases::{Change, denormal, finite_math_keys};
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

/// These are checked at every place.
const SWITCHES: [&str; 9] = [
    "allow_direct_access_in_hot_patch_function",
    "less-precise-fpmad",
    "loader-replaceable",
    "marked_for_windows_hot_patching",
    "no-inline-line-tables",
    "no-jump-tables",
    "no-signed-zeros-fp-math",
    "profile-sample-accurate",
    "use-sample-profile",
];

const FUNCTION_KEYS: [(&str, Value); 14] = [
    ("alloc-variant-zeroed", Value::NotEmpty),
    ("branch-protection-pauth-lr", Value::Switch),
    ("branch-target-enforcement", Value::Switch),
    (denormal::GENERAL_KEY, Value::Denormal),
    (denormal::FLOAT_KEY, Value::Denormal),
    (
        "frame-pointer",
        Value::OneOf(&["all", "non-leaf", "non-leaf-no-reserve", "none", "reserved"]),
    ),
    ("guarded-control-stack", Value::Switch),
    ("patchable-function-entry", Value::Number),
    ("patchable-function-entry-section", Value::NotEmpty),
    ("patchable-function-prefix", Value::Number),
    ("sign-return-address", Value::OneOf(&["all", "non-leaf", "none"])),
    ("sign-return-address-key", Value::OneOf(&["a_key", "b_key"])),
    ("target-features", Value::Features),
    ("warn-stack-size", Value::Number),
];

/// A function has at most one key of each group.
const EXCLUSIVE_KEYS: [&[&str]; 3] = [
    &["aarch64_pstate_sm_enabled", "aarch64_pstate_sm_compatible"],
    &[
        "aarch64_new_za",
        "aarch64_in_za",
        "aarch64_out_za",
        "aarch64_inout_za",
        "aarch64_preserves_za",
        "aarch64_za_state_agnostic",
    ],
    &[
        "aarch64_new_zt0",
        "aarch64_in_zt0",
        "aarch64_out_zt0",
        "aarch64_inout_zt0",
        "aarch64_preserves_zt0",
        "aarch64_za_state_agnostic",
    ],
];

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
        let keys = SWITCHES.iter().chain(finite_math_keys(report.release));
        keys.for_each(|key| Value::Switch.check(report, key));
    }
}

pub(super) fn check_function(report: &mut Report<'_>, signature: &Signature) {
    let attrs = report.attrs;
    let has_denormal_kind = report.release >= Kind::DENORMAL_FP_ENV.first_release();
    for (key, value) in FUNCTION_KEYS {
        if !(has_denormal_kind && matches!(value, Value::Denormal)) {
            value.check(report, key);
        }
    }
    for group in EXCLUSIVE_KEYS {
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
    if !attrs.has_string("sign-return-address") {
        report.key("sign-return-address-key", "needs `\"sign-return-address\"`");
    }
    if !signature.is_call && !report.release.has(Change::ZT0_UNDEF_ANYWHERE) {
        report.key("aarch64_zt0_undef", "applies only to calls");
    }
    check_modular_format(report, signature);
}

/// `style,format position,first argument's position,function,name,aspects...`
fn check_modular_format(report: &mut Report<'_>, signature: &Signature) {
    const KEY: &str = "modular-format";
    let Some(value) = report.attrs.string_bytes(KEY) else { return };
    let [_, format, first_argument, function, name, ..] = Vec::from_iter(items(value))[..] else {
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
