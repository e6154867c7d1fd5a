//! The attribute work of making a profiled indirect call direct, and inlining its target.

use irattr::reason::{InlineDecision, InlineVerdict};
use irattr::rules::{self, Conflict, Rules, Safety};
use irattr::{AttrList, Context, Error, Place, Release, ValueType};

struct Callee {
    result: ValueType,
    params: Vec<ValueType>,
    attrs: AttrList,
}

/// A call's list, and that of the function in which it stands.
struct CallSite {
    call: AttrList,
    caller: AttrList,
}

fn host_rules() -> Result<Rules, Error> {
    Ok(Rules::of(Release::LLVM_22)?.for_target("x86_64-unknown-linux-gnu"))
}

/// Returns the list of the call, once it is direct.
fn promote(ctx: &Context, site: &CallSite, callee: &Callee) -> Result<AttrList, Conflict> {
    rules::abi_match(&site.call, &callee.attrs, callee.params.len() as u32)?;

    // Values are cast to the callee's types, which some of the call's promises may not fit. What
    // is unsafe to drop bears on the ABI, so the callee has it too, and it fits.
    let mut call = site.call.edit(ctx);
    let params = (0..).map(Place::Param).zip(&callee.params);
    for (place, ty) in params.chain([(Place::Return, &callee.result)]) {
        _ = call
            .remove(place, &rules::incompatible(*ty, site.call.get(place), Safety::SAFE_TO_DROP));
    }
    Ok(call.finish())
}

/// Returns the list of the caller once the callee is inlined, or why it may not be.
fn inline(
    ctx: &Context,
    rules: Rules,
    site: &CallSite,
    callee: &Callee,
) -> Result<AttrList, InlineDecision> {
    let [ours, call, theirs] =
        [&site.caller, &site.call, &callee.attrs].map(|list| list.get(Place::Function));
    let decision = rules.inline_decision(ours, call, theirs);
    // "Depends" is no permission.
    if !matches!(decision.verdict(), InlineVerdict::Allowed | InlineVerdict::Always) {
        return Err(decision);
    }
    let mut caller = site.caller.clone();
    caller.set(ctx, Place::Function, ctx.intern(&rules.merge_for_inlining(ours, theirs)));
    Ok(caller)
}

fn list(ctx: &Context, sets: &[(Place, &str)]) -> Result<AttrList, Error> {
    let sets = sets.iter().map(|&(place, text)| Ok((place, ctx.parse(place, text)?)));
    Ok(AttrList::from_sets(ctx, sets.collect::<Result<Vec<_>, Error>>()?))
}

/// The call passes and expects pointers where its hottest target has integers.
fn profiled(ctx: &Context) -> Result<(CallSite, Callee), Error> {
    let (function, first, second) = (Place::Function, Place::Param(0), Place::Param(1));
    let call =
        [(Place::Return, "noalias"), (first, "noundef nonnull align 8"), (second, "signext")];
    let caller = [(function, r#"mustprogress ssp "use-sample-profile""#)];
    let callee = [(function, r#"sspstrong "use-sample-profile""#), (second, "signext")];
    Ok((
        CallSite { call: list(ctx, &call)?, caller: list(ctx, &caller)? },
        Callee {
            result: ValueType::integer(64),
            params: vec![ValueType::integer(64), ValueType::integer(8)],
            attrs: list(ctx, &callee)?,
        },
    ))
}

fn main() -> Result<(), Error> {
    let ctx = Context::new();
    let (mut site, callee) = profiled(&ctx)?;
    site.call = promote(&ctx, &site, &callee)?;
    site.call.iter().for_each(|(place, set)| println!("call, {place}: {set}"));
    match inline(&ctx, host_rules()?, &site, &callee) {
        Ok(caller) => println!("caller: {}", caller.get(Place::Function)),
        Err(decision) => println!("not inlined ({decision})"),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use irattr::Kind;
    use irattr::rules::Signature;

    use super::*;

    #[test]
    fn the_call_fits_its_target_and_the_caller_is_merged() -> Result<(), Error> {
        let ctx = Context::new();
        let (site, callee) = profiled(&ctx)?;
        let (call, rules) = (promote(&ctx, &site, &callee)?, host_rules()?);
        let caller = inline(&ctx, rules, &site, &callee).unwrap();
        assert_eq!(
            call,
            list(&ctx, &[(Place::Param(0), "noundef"), (Place::Param(1), "signext")])?
        );
        assert_eq!(caller.get(Place::Function).as_str(), r#"sspstrong "use-sample-profile""#);

        let direct = Signature::call(callee.result, callee.params);
        assert_eq!([&site.call, &call].map(|list| rules.verify(list, &direct).len()), [3, 0]);
        Ok(())
    }

    #[test]
    fn a_target_with_another_abi_is_not_promoted() -> Result<(), Error> {
        let ctx = Context::new();
        let (site, mut callee) = profiled(&ctx)?;
        callee.attrs.clear(&ctx, Place::Param(1));
        let conflict = promote(&ctx, &site, &callee).unwrap_err();
        assert_eq!(conflict.place().zip(conflict.kind()), Some((Place::Param(1), Kind::SIGN_EXT)));
        Ok(())
    }

    #[test]
    fn a_target_that_forbids_it_or_was_compiled_otherwise_is_not_inlined() -> Result<(), Error> {
        let ctx = Context::new();
        let (site, mut callee) = profiled(&ctx)?;
        for obstacle in ["noinline", r#""no-builtins""#, r#""target-features"="+avx2""#] {
            let attrs = format!(r#"{obstacle} "use-sample-profile""#);
            callee.attrs = list(&ctx, &[(Place::Function, &attrs)])?;
            assert!(inline(&ctx, host_rules()?, &site, &callee).is_err(), "{obstacle}");
        }
        Ok(())
    }
}
