//! The attribute work of making a profiled indirect call direct, and inlining its target.

use irattr::rules::{self, Conflict, Safety};
use irattr::{AttrList, Context, Error, Place, ValueType};

struct Callee {
    result: ValueType,
    params: Vec<ValueType>,
    attrs: AttrList,
}

/// A call's list, and that of the function in which it stands.
#[derive(Debug, PartialEq)]
struct CallSite {
    call: AttrList,
    caller: AttrList,
}

fn promote(ctx: &Context, site: &CallSite, callee: &Callee) -> Result<CallSite, Conflict> {
    rules::abi_match(&site.call, &callee.attrs, callee.params.len() as u32)?;

    // Values are cast to the callee's types, which some of the call's promises may not fit. What
    // is unsafe to drop bears on the ABI, so the callee has it too, and it fits.
    let mut call = site.call.edit(ctx);
    let params = (0..).map(Place::Param).zip(&callee.params);
    for (place, ty) in params.chain([(Place::Return, &callee.result)]) {
        call.remove(place, &rules::incompatible(*ty, site.call.get(place), Safety::SAFE_TO_DROP));
    }

    // Among other things, both sides or neither must have `"use-sample-profile"`.
    let (ours, theirs) = (site.caller.get(Place::Function), callee.attrs.get(Place::Function));
    rules::inline_compatible(ours, theirs)?;
    let mut caller = site.caller.clone();
    caller.set(ctx, Place::Function, ctx.intern(&rules::merge_for_inlining(ours, theirs)));

    Ok(CallSite { call: call.finish(), caller })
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
    let (site, callee) = profiled(&ctx)?;
    let promoted = promote(&ctx, &site, &callee)?;
    promoted.call.iter().for_each(|(place, set)| println!("call, {place}: {set}"));
    println!("caller: {}", promoted.caller.get(Place::Function));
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
        let CallSite { call, caller } = promote(&ctx, &site, &callee)?;
        assert_eq!(
            call,
            list(&ctx, &[(Place::Param(0), "noundef"), (Place::Param(1), "signext")])?
        );
        assert_eq!(caller.get(Place::Function).as_str(), r#"sspstrong "use-sample-profile""#);

        let direct = Signature::call(callee.result, callee.params);
        assert_eq!([&site.call, &call].map(|list| rules::verify(list, &direct).len()), [3, 0]);
        Ok(())
    }

    #[test]
    fn promoting_again_changes_nothing() -> Result<(), Error> {
        let ctx = Context::new();
        let (site, callee) = profiled(&ctx)?;
        let once = promote(&ctx, &site, &callee)?;
        let before = ctx.stats();
        let twice = promote(&ctx, &once, &callee)?;
        assert_eq!((&twice, ctx.stats()), (&once, before));
        Ok(())
    }

    #[test]
    fn a_target_with_another_abi_or_no_profile_is_refused() -> Result<(), Error> {
        let ctx = Context::new();
        let (site, mut callee) = profiled(&ctx)?;
        callee.attrs.remove(&ctx, Place::Function, "use-sample-profile");
        let conflict = promote(&ctx, &site, &callee).unwrap_err();
        assert_eq!(conflict.key(), Some(&b"use-sample-profile"[..]));

        callee.attrs.clear(&ctx, Place::Param(1));
        let conflict = promote(&ctx, &site, &callee).unwrap_err();
        assert_eq!(conflict.place().zip(conflict.kind()), Some((Place::Param(1), Kind::SIGN_EXT)));
        Ok(())
    }
}
