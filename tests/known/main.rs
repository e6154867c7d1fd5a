//! The attributes of intrinsics and of library functions.

#[cfg(all(feature = "module", feature = "target-intrinsics"))]
mod against_llvm;
#[cfg(all(feature = "module", feature = "target-intrinsics"))]
mod dead_calls;
mod intrinsics;
mod library;
#[path = "../support/mod.rs"]
mod support;

use irattr::rules::Signature;

/// From `i32; ptr; ...`: the result, then the parameters.
fn signature(types: &str) -> Signature {
    let fixed = types.trim_end_matches("; ...");
    let mut parsed = fixed.split("; ").map(|ty| ty.parse().unwrap());
    let signature = Signature::function(parsed.next().unwrap(), parsed);
    if fixed == types { signature } else { signature.variadic([]) }
}
