//! Function attributes when one function's body moves into another.

use super::choice::Rules;
use super::conflict::{Conflict, Roles};
use crate::attr::row::Traits;
use crate::releases::denormal::{self, Halves};
use crate::releases::finite_math_keys;
use crate::{AttrBuilder, Attrs, DenormalMode, Kind, Release};

const ROLES: Roles = ["the caller", "the callee"];

/// Keys whose values must be the same on both sides.
const MATCHING_KEYS: [&str; 4] = [
    "use-sample-profile",
    "sign-return-address",
    "sign-return-address-key",
    "branch-protection-pauth-lr",
];

/// Switches that stay on only if both sides had them on.
const AND_SWITCHES: [&str; 2] = ["less-precise-fpmad", "no-signed-zeros-fp-math"];

/// Switches that go on if either side had them on.
const OR_SWITCHES: [&str; 2] = ["no-jump-tables", "profile-sample-accurate"];

/// From the weakest to the strongest.
const STACK_PROTECTORS: [Kind; 3] = [Kind::SSP, Kind::SSP_STRONG, Kind::SSP_REQ];

fn is_on(attrs: &Attrs, switch: &str) -> bool {
    attrs.string(switch) == Some("true")
}

/// Code that was compiled for one treatment of denormal numbers may be wrong under another.
fn check_denormal_modes(release: Release, sets: [&Attrs; 2]) -> Result<(), Conflict> {
    let [caller, callee] = sets.map(|attrs| denormal_modes(release, attrs));
    let follows = |(ours, theirs)| ours == theirs || ours == Some(DenormalMode::DYNAMIC);
    let keys = [denormal::GENERAL_KEY, denormal::FLOAT_KEY];
    let clash = (0..keys.len()).find(|&at| !callee[at].into_iter().zip(caller[at]).all(follows));
    match clash {
        None => Ok(()),
        Some(_) if sets.iter().any(|attrs| attrs.has(Kind::DENORMAL_FP_ENV)) => {
            Err(Conflict::over_kind(Kind::DENORMAL_FP_ENV, sets, ROLES))
        }
        Some(at) => Err(Conflict::over_key(keys[at].as_bytes(), sets, ROLES)),
    }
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
    /// The part of the inlining decision that is the same on every target.
    pub(crate) fn inline_compatible(self, caller: &Attrs, callee: &Attrs) -> Result<(), Conflict> {
        let sets = [caller, callee];
        let mut kinds = Kind::with_trait(Traits::INLINE_MATCH)
            .chain(callee.has(Kind::STRICT_FP).then_some(Kind::STRICT_FP));
        if let Some(kind) = kinds.find(|&kind| caller.has(kind) != callee.has(kind)) {
            return Err(Conflict::over_kind(kind, sets, ROLES));
        }
        check_denormal_modes(self.inliner(), sets)?;
        let differs = |key: &&str| caller.string_bytes(key) != callee.string_bytes(key);
        if let Some(key) = MATCHING_KEYS.into_iter().find(differs) {
            return Err(Conflict::over_key(key.as_bytes(), sets, ROLES));
        }
        Conflict::check_unknown(sets, ROLES)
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
        for switch in AND_SWITCHES.iter().chain(finite_math_keys(self.inliner())) {
            if is_on(caller, switch) && !is_on(callee, switch) {
                merged.add_string(switch, "false");
            }
        }
        for switch in OR_SWITCHES.into_iter().filter(|key| is_on(callee, key)) {
            merged.add_string(switch, "true");
        }
        raise_stack_protector(&mut merged, callee);
        merge_stack_probes(&mut merged, callee);
        merge_vector_width(&mut merged, callee);
        merged
    }
}

fn raise_stack_protector(merged: &mut AttrBuilder, callee: &Attrs) {
    let level = |attrs: &Attrs| STACK_PROTECTORS.iter().rposition(|&kind| attrs.has(kind));
    // A caller without a protector was built so on purpose, and may not survive gaining one.
    let Some((ours, theirs)) = level(merged).zip(level(callee)) else { return };
    if theirs >= ours {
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

fn merge_vector_width(merged: &mut AttrBuilder, callee: &Attrs) {
    const WIDTH: &str = "min-legal-vector-width";
    match (size(merged, WIDTH), size(callee, WIDTH), callee.string_bytes(WIDTH)) {
        (Some(ours), Some(theirs), Some(width)) if theirs > ours => {
            _ = merged.add_string(WIDTH, width)
        }
        // A callee that states no width may need any.
        (_, None, _) => _ = merged.remove(WIDTH),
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
