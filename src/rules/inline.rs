//! Function attributes when one function's body moves into another.

use alloc::vec::Vec;

use super::choice::Rules;
use super::conflict::{Conflict, Roles};
use crate::attr::row::Traits;
use crate::releases::denormal::{self, Halves};
use crate::releases::{Change, Span, in_force};
use crate::{Attr, AttrBuilder, Attrs, DenormalMode, Kind, Release};

pub(crate) const ROLES: Roles = ["the caller", "the callee"];

/// Keys whose values must be the same on both sides.
const MATCHING_KEYS: [(&str, Span); 4] = [
    ("use-sample-profile", Span::since(Change::SAMPLE_PROFILE_BINDS_INLINING)),
    ("sign-return-address", Span::since(Change::RETURN_SIGNING_KEYS)),
    ("sign-return-address-key", Span::since(Change::RETURN_SIGNING_KEYS)),
    ("branch-protection-pauth-lr", Span::since(Change::RETURN_SIGNING_KEYS)),
];

/// Switches that stay on only if both sides had them on.
const AND_SWITCHES: [(&str, Span); 6] = [
    (
        "approx-func-fp-math",
        Span::since(Change::APPROXIMATE_MATH_KEY).until(Change::UNSAFE_MATH_KEYS_UNUSED),
    ),
    ("less-precise-fpmad", Span::ALWAYS),
    ("no-infs-fp-math", Span::ALWAYS.until(Change::FINITE_MATH_KEYS_UNUSED)),
    ("no-nans-fp-math", Span::ALWAYS.until(Change::FINITE_MATH_KEYS_UNUSED)),
    ("no-signed-zeros-fp-math", Span::since(Change::SIGNED_ZEROS_KEY_MERGED)),
    ("unsafe-fp-math", Span::ALWAYS.until(Change::UNSAFE_MATH_KEYS_UNUSED)),
];

/// Switches that go on if either side had them on.
const OR_SWITCHES: [(&str, Span); 2] = [
    ("no-jump-tables", Span::ALWAYS),
    ("profile-sample-accurate", Span::since(Change::ACCURATE_PROFILE_KEY)),
];

/// From the weakest to the strongest.
const STACK_PROTECTORS: [Kind; 3] = [Kind::SSP, Kind::SSP_STRONG, Kind::SSP_REQ];

fn is_on(attrs: &Attrs, switch: &str) -> bool {
    attrs.string(switch) == Some("true")
}

/// Code that was compiled for one treatment of denormal numbers may be wrong under another.
fn denormal_conflict(release: Release, sets: [&Attrs; 2]) -> Option<Conflict> {
    let [caller, callee] = sets.map(|attrs| denormal_modes(release, attrs));
    let follows = |(ours, theirs)| ours == theirs || ours == Some(DenormalMode::DYNAMIC);
    let keys = [denormal::GENERAL_KEY, denormal::FLOAT_KEY];
    let clash = (0..keys.len()).find(|&at| !callee[at].into_iter().zip(caller[at]).all(follows));
    let key = keys[clash.filter(|_| release.has(Change::DENORMALS_BIND_INLINING))?];
    Some(if sets.iter().any(|attrs| attrs.has(Kind::DENORMAL_FP_ENV)) {
        Conflict::over_kind(Kind::DENORMAL_FP_ENV, sets, ROLES)
    } else {
        Conflict::over_key(key.as_bytes(), sets, ROLES)
    })
}

/// The protector of the one side that has any, in the releases for which that is an obstacle.
fn lone_stack_protector(release: Release, sets: [&Attrs; 2]) -> Option<Kind> {
    let span =
        Span::since(Change::PROTECTORS_BIND_INLINING).until(Change::PROTECTOR_IS_NEVER_GAINED);
    let [ours, theirs] =
        sets.map(|attrs| STACK_PROTECTORS.into_iter().find(|&kind| attrs.has(kind)));
    ours.xor(theirs).filter(|_| span.contains(release))
}

/// The attribute by which `function` says that address zero may be accessed, if it does.
pub(crate) fn null_validity(release: Release, function: &Attrs) -> Option<Attr> {
    const KEY: &str = "null-pointer-is-valid";
    let reads_string = release.has(Change::NULL_VALIDITY_KEY)
        && release < Kind::NULL_POINTER_IS_VALID.first_release();
    let string = || (reads_string && is_on(function, KEY)).then(|| Attr::string(KEY, "true"));
    function.get(Kind::NULL_POINTER_IS_VALID).or_else(string)
}

/// The general modes and those of `float`. A release that has the kind ignores the strings.
fn denormal_modes(release: Release, attrs: &Attrs) -> [Halves; 2] {
    let env = attrs.denormal_fp_env();
    if env.is_some() || release >= Kind::DENORMAL_FP_ENV.first_release() {
        let env = env.unwrap_or_default();
        return [env.general(), env.float()].map(|modes| [modes.output(), modes.input()].map(Some));
    }
    let general = denormal::parse(attrs.string_bytes(denormal::GENERAL_KEY).unwrap_or_default());
    let of_float = attrs.string_bytes(denormal::FLOAT_KEY).map(denormal::parse);
    [general, of_float.filter(|halves| *halves != [None, None]).unwrap_or(general)]
}

impl Rules {
    /// The options that the two functions must share on every target, and do not.
    pub(crate) fn option_conflicts(self, caller: &Attrs, callee: &Attrs) -> Vec<Conflict> {
        let (release, sets) = (self.inliner(), [caller, callee]);
        let is_strict =
            callee.has(Kind::STRICT_FP) && release.has(Change::STRICT_FP_BINDS_INLINING);
        let kinds = Kind::with_trait(Traits::INLINE_MATCH)
            .filter(|&kind| kind != Kind::NO_PROFILE || release.has(Change::READABLE_NO_PROFILE))
            .chain(is_strict.then_some(Kind::STRICT_FP))
            .filter(|&kind| caller.has(kind) != callee.has(kind))
            .chain(lone_stack_protector(release, sets));
        let differs = |key: &&str| caller.string_bytes(key) != callee.string_bytes(key);
        let keys = in_force(&MATCHING_KEYS, release).filter(differs);
        kinds
            .map(|kind| Conflict::over_kind(kind, sets, ROLES))
            .chain(denormal_conflict(release, sets))
            .chain(keys.map(|key| Conflict::over_key(key.as_bytes(), sets, ROLES)))
            .collect()
    }

    /// Returns the function attributes that `caller` must have once `callee` is inlined into it.
    /// LLVM merges in the same way when it outlines code of `callee` into `caller`.
    ///
    /// ```
    /// use irattr::rules::Rules;
    /// use irattr::{AttrBuilder, Release};
    ///
    /// let [caller, callee]: [AttrBuilder; 2] = ["mustprogress ssp".parse()?, "sspstrong".parse()?];
    /// let merged = Rules::of(Release::LLVM_22)?.merge_for_inlining(&caller, &callee);
    /// assert_eq!(merged.to_string(), "sspstrong");
    /// # Ok::<(), irattr::Error>(())
    /// ```
    #[must_use = "the caller is not changed: give it the attributes that this returns"]
    pub fn merge_for_inlining(self, caller: &Attrs, callee: &Attrs) -> AttrBuilder {
        let mut merged = caller.to_builder();
        merged.extend(Kind::with_trait(Traits::INLINE_OR).filter_map(|kind| callee.get(kind)));
        for kind in Kind::with_trait(Traits::INLINE_AND).filter(|&kind| !callee.has(kind)) {
            merged.remove(kind);
        }
        // To turn a switch off is safe in every release.
        let is_merged = |span: &Span| self.release().is_none_or(|release| span.contains(release));
        for (switch, _) in AND_SWITCHES.iter().filter(|(_, span)| is_merged(span)) {
            if is_on(caller, switch) && !is_on(callee, switch) {
                merged.add_string(switch, "false");
            }
        }
        let release = self.inliner();
        for switch in in_force(&OR_SWITCHES, release).filter(|key| is_on(callee, key)) {
            merged.add_string(switch, "true");
        }
        merged.extend(null_validity(release, callee));
        raise_stack_protector(release, &mut merged, callee);
        merge_stack_probes(&mut merged, callee);
        if release.has(Change::VECTOR_WIDTH_KEY) {
            merge_vector_width(release, &mut merged, callee);
        }
        merged
    }
}

fn raise_stack_protector(release: Release, merged: &mut AttrBuilder, callee: &Attrs) {
    let level = |attrs: &Attrs| STACK_PROTECTORS.iter().rposition(|&kind| attrs.has(kind));
    let (ours, Some(theirs)) = (level(merged), level(callee)) else { return };
    // A caller without a protector was built so on purpose, and may not survive gaining one.
    if ours.map_or(!release.has(Change::PROTECTOR_IS_NEVER_GAINED), |ours| theirs >= ours) {
        for weaker in &STACK_PROTECTORS[..theirs] {
            merged.remove(*weaker);
        }
        merged.extend(callee.get(STACK_PROTECTORS[theirs]));
    }
}

fn merge_stack_probes(merged: &mut AttrBuilder, callee: &Attrs) {
    const PROBE: &str = "probe-stack";
    const INTERVAL: &str = "stack-probe-size";
    if let Some(probe) = callee.string_bytes(PROBE).filter(|_| !merged.has_string(PROBE)) {
        merged.add_string(PROBE, probe);
    }
    let sizes = size(merged, INTERVAL).zip(size(callee, INTERVAL));
    if let Some(interval) = callee.string_bytes(INTERVAL)
        && (!merged.has_string(INTERVAL) || sizes.is_some_and(|(ours, theirs)| theirs < ours))
    {
        merged.add_string(INTERVAL, interval);
    }
}

fn merge_vector_width(release: Release, merged: &mut AttrBuilder, callee: &Attrs) {
    const WIDTH: &str = "min-legal-vector-width";
    match (size(merged, WIDTH), size(callee, WIDTH), callee.string_bytes(WIDTH)) {
        (Some(ours), Some(theirs), Some(width)) if theirs > ours => {
            _ = merged.add_string(WIDTH, width)
        }
        // A function that states no width may need any.
        (_, None, _) if release.has(Change::VECTOR_WIDTH_MAY_BE_ANY) => _ = merged.remove(WIDTH),
        (None, _, Some(width)) if !release.has(Change::VECTOR_WIDTH_MAY_BE_ANY) => {
            _ = merged.add_string(WIDTH, width)
        }
        _ => {}
    }
}

/// The value of `key` as a number, whose prefix gives its base.
fn size(attrs: &Attrs, key: &str) -> Option<u64> {
    let text = attrs.string(key).filter(|text| !text.contains('+'))?;
    let (prefix, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (2, 16),
        [b'0', b'b' | b'B', ..] => (2, 2),
        [b'0', b'o', ..] => (2, 8),
        [b'0', ..] => (0, 8),
        _ => (0, 10),
    };
    u64::from_str_radix(&text[prefix..], radix).ok()
}
