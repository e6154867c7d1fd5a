//! Our answers to the cases of `call.jsonl` and `propagate.jsonl`.

use irattr::reason::{CallSite, Null, Propagation};
use irattr::{Attr, Attrs, Captures, Context, FpClass, Kind, MemoryEffects, Place};
use serde_json::{Value, json};

use super::{Failure, list, string, to_json};

fn params(case: &Value) -> std::ops::Range<u32> {
    0..case["types"].as_array().unwrap().len() as u32 - 1
}

/// Returns those of LLVM's claims that we make too, and fails if we claim too much.
pub(crate) fn call(ctx: &Context, case: &Value) -> Result<Value, Failure> {
    let (call, callee) = (list(ctx, &case["call"])?, list(ctx, &case["callee"])?);
    let site = CallSite::new(&call).with_callee(&callee).with_null(Null::Invalid);
    let shared = |place, claims: &Value| -> Result<Vec<Value>, Failure> {
        for ours in Kind::all().filter_map(|kind| site.get(place, kind)) {
            if !is_given(&ours, [call.get(place), callee.get(place)]) {
                return Err(format!("{place}: neither list gives `{ours}`").into());
            }
        }
        let claims = claims.as_array().unwrap().iter();
        let holds = |claim: &&Value| site.holds(place, &string(claim).parse().unwrap());
        Ok(claims.filter(holds).cloned().collect())
    };
    let holds = &case["holds"];
    let args = params(case).map(|n| shared(Place::Param(n), &holds["args"][n as usize]));
    Ok(json!({"holds": {
        "fn": shared(Place::Function, &holds["fn"])?,
        "ret": shared(Place::Return, &holds["ret"])?,
        "args": args.collect::<Result<Vec<_>, _>>()?,
    }}))
}

/// Whether the language reference gives `claim`, worked out without the module under test.
fn is_given(claim: &Attr, [a, b]: [&Attrs; 2]) -> bool {
    let has = |kind| a.has(kind) || b.has(kind);
    let always = a.dereferenceable().max(b.dereferenceable());
    let unless_null = always.max(a.dereferenceable_or_null()).max(b.dereferenceable_or_null());
    let is_non_null = has(Kind::NON_NULL) || always.is_some();
    let claimed = irattr::AttrBuilder::from([claim.clone()]);
    match claim.kind().unwrap() {
        Kind::NO_BUILTIN => has(Kind::NO_BUILTIN) && !has(Kind::BUILTIN),
        Kind::NON_NULL => is_non_null,
        Kind::NO_UNDEF => has(Kind::NO_UNDEF) || unless_null.is_some(),
        Kind::DEREFERENCEABLE => is_non_null && claimed.dereferenceable() <= unless_null,
        Kind::DEREFERENCEABLE_OR_NULL => claimed.dereferenceable_or_null() <= unless_null,
        Kind::READ_NONE => has(Kind::READ_NONE) || (has(Kind::READ_ONLY) && has(Kind::WRITE_ONLY)),
        Kind::READ_ONLY => has(Kind::READ_ONLY) || has(Kind::READ_NONE) || has(Kind::BY_VAL),
        Kind::WRITE_ONLY => has(Kind::WRITE_ONLY) || has(Kind::READ_NONE),
        Kind::MEMORY => {
            let [a, b] = [a, b].map(|set| set.memory().unwrap_or(MemoryEffects::ANY));
            claimed.memory().unwrap().contains(a & b)
        }
        Kind::CAPTURES => {
            let [a, b] = [a, b].map(|set| set.captures().unwrap_or(Captures::ALL));
            has(Kind::BY_VAL) || claimed.captures().unwrap().contains(a & b)
        }
        Kind::NO_FP_CLASS => {
            let [a, b] = [a, b].map(|set| set.no_fp_class().unwrap_or(FpClass::NONE));
            (a | b).contains(claimed.no_fp_class().unwrap())
        }
        Kind::RANGE if a.has(Kind::RANGE) && b.has(Kind::RANGE) => {
            // What the two share starts and ends at their bounds, so try around each.
            let ranges = [a.range().unwrap(), b.range().unwrap(), claimed.range().unwrap()];
            let bounds =
                ranges.iter().flat_map(|range| <[_; 2]>::from(range.signed_bounds().unwrap()));
            let mut values = bounds.flat_map(|bound| [bound.saturating_sub(1), bound]);
            values
                .all(|n| !(ranges[0].contains(n) && ranges[1].contains(n)) || ranges[2].contains(n))
        }
        _ => a.contains(claim) || b.contains(claim),
    }
}

pub(crate) fn propagate(ctx: &Context, case: &Value) -> Result<Value, Failure> {
    let (outer, inner) = (list(ctx, &case["outer"])?, list(ctx, &case["inner"])?);
    // The body makes the inner call at once, and its pointers are taken as LLVM takes them.
    let mut propagation = Propagation::new(ctx, CallSite::new(&outer), CallSite::new(&inner))
        .assume_nothing_freed()
        .assume_no_poison_pointers();
    for n in params(case) {
        propagation.argument_is(n, n);
    }
    propagation.unwinds_to_caller().result_is_returned(case["result_used"] == true);
    Ok(json!({"after": to_json(&propagation.finish())}))
}
