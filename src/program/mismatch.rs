//! Where a caller's convention and a callee's disagree to some harm.

use super::convention::{Convention, Passing, is_extension};
use crate::{Attr, Kind, Place};

/// In each pair, the caller's side comes first.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mismatch {
    /// As the caller counts parameters.
    pub(super) place: Place,
    pub(super) attrs: [Option<Attr>; 2],
    cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cause {
    /// The attributes themselves differ.
    Attribute,
    /// One side reads the upper bits of a register, which the other does not set.
    Unextended,
    Size([u64; 2]),
    Align([u64; 2]),
}

pub(super) fn between(caller: &Convention, callee: &Convention) -> Vec<Mismatch> {
    // A lone `sret` shifts the parameters after it, so it is the only thing worth saying.
    if caller.sret() != callee.sret() {
        let first = caller.sret().into_iter().chain(callee.sret()).min().unwrap_or_default();
        let attrs = [caller, callee].map(|side| side.params.get(first)?.get(Kind::SRET).cloned());
        return vec![Mismatch {
            place: Place::Param(first as u32),
            attrs,
            cause: Cause::Attribute,
        }];
    }
    let params = lined_up(caller, callee).into_iter().map(|(ours, theirs)| {
        (Place::Param(ours as u32), [&caller.params[ours], &callee.params[theirs]])
    });
    let places = [(Place::Return, [&caller.result, &callee.result])].into_iter().chain(params);
    places.filter_map(|(place, sides)| at(place, sides)).collect()
}

/// The pairs of parameters that stand for the same value.
///
/// Rust passes a small struct as one `{ i64, i64 }`, and clang as two `i64`, so the parameters
/// after it have other numbers on each side.
fn lined_up(caller: &Convention, callee: &Convention) -> Vec<(usize, usize)> {
    // A callee says nothing of variadic arguments. In C's `void f()`, though, all are variadic.
    let passed = caller.variadic_from.filter(|&fixed| fixed > 0 && callee.variadic_from.is_some());
    let ours = &caller.params[..passed.unwrap_or(caller.params.len())];
    let theirs = &callee.params[..];
    let scalars = |params: &[Passing]| params.iter().map(|p| u128::from(p.scalars)).sum::<u128>();
    if ours.len() == theirs.len() {
        return (0..ours.len()).map(|n| (n, n)).collect();
    }
    if scalars(ours) != scalars(theirs) {
        let alike = ours.iter().zip(theirs).take_while(|(a, b)| a.scalars == b.scalars);
        return (0..alike.count()).map(|n| (n, n)).collect();
    }
    let (ours, theirs) = (Vec::from_iter(single(ours)), Vec::from_iter(single(theirs)));
    let partner = |start| theirs.binary_search_by_key(&start, |&(start, _)| start).ok();
    ours.into_iter().filter_map(|(start, n)| Some((n, theirs[partner(start)?].1))).collect()
}

/// Each parameter that is a single scalar: how many scalars come before it, and its number.
fn single(params: &[Passing]) -> impl Iterator<Item = (u128, usize)> {
    let mut next = 0;
    params.iter().enumerate().filter_map(move |(n, param)| {
        let start = next;
        next += u128::from(param.scalars);
        (param.scalars == 1).then_some((start, n))
    })
}

fn at(place: Place, sides: [&Passing; 2]) -> Option<Mismatch> {
    let (attrs, cause) =
        memory(sides).or_else(|| extension(place, sides)).or_else(|| rest(sides))?;
    Some(Mismatch { place, attrs: attrs.map(Option::<&Attr>::cloned), cause })
}

type Difference<'a> = Option<([Option<&'a Attr>; 2], Cause)>;

/// Both sides must agree that a value is in memory, and on how much memory.
fn memory(sides: [&Passing; 2]) -> Difference<'_> {
    let attrs = sides.map(Passing::in_memory);
    let differing = |[ours, theirs]: [Option<u64>; 2]| {
        Some([ours?, theirs?]).filter(|[ours, theirs]| ours != theirs)
    };
    let cause = if attrs[0].map(Attr::kind) != attrs[1].map(Attr::kind) {
        Cause::Attribute
    } else if let Some(sizes) = differing(sides.map(|side| side.held_size)) {
        Cause::Size(sizes)
    } else {
        Cause::Align(differing(sides.map(|side| side.copy_align))?)
    };
    Some((attrs, cause))
}

/// Whoever gives a value may extend it unasked. Whoever takes it may rely only on what was done.
fn extension(place: Place, sides: [&Passing; 2]) -> Difference<'_> {
    let attrs @ [caller, callee] = sides.map(Passing::extension);
    let (made, relied_on) =
        if place == Place::Return { (callee, caller) } else { (caller, callee) };
    match (made, relied_on?) {
        (None, _) => Some((attrs, Cause::Unextended)),
        (Some(made), relied_on) => (made != relied_on).then_some((attrs, Cause::Attribute)),
    }
}

/// The kinds that pick a register, such as `inreg`, must be on both sides or on neither.
fn rest(sides: [&Passing; 2]) -> Difference<'_> {
    let attrs = sides.into_iter().flat_map(|side| &side.attrs);
    let kinds = attrs.filter(|attr| attr.as_type().is_none()).filter_map(Attr::kind);
    kinds.filter(|&kind| !is_extension(kind)).find_map(|kind| {
        let attrs = sides.map(|side| side.get(kind));
        // Without `alignstack` a value has its type's alignment, which is usually the same: clang
        // writes it for AArch64's structs of floats, and Rust does not.
        let may_be_default = kind == Kind::STACK_ALIGN && attrs.contains(&None);
        (attrs[0] != attrs[1] && !may_be_default).then_some((attrs, Cause::Attribute))
    })
}

impl Mismatch {
    /// `roles` are what to call the caller's side and the callee's.
    pub(super) fn message(&self, roles: [&str; 2]) -> String {
        let [caller, callee] = roles;
        match (&self.attrs, self.cause) {
            ([Some(ours), Some(theirs)], Cause::Size([a, b])) => format!(
                "{caller} has `{ours}` of {a} bytes, but {callee} has `{theirs}` of {b} bytes"
            ),
            ([Some(ours), Some(theirs)], Cause::Align([a, b])) => format!(
                "{caller} has `{ours}` aligned to {a} bytes, but {callee} has `{theirs}` aligned to {b}"
            ),
            ([Some(ours), Some(theirs)], _) => {
                format!("{caller} has `{ours}`, but {callee} has `{theirs}`")
            }
            ([ours, theirs], cause) => {
                let (has, lacks) = if ours.is_some() { (caller, callee) } else { (callee, caller) };
                let attr = String::from_iter(ours.iter().chain(theirs).map(Attr::to_string));
                match cause {
                    Cause::Unextended => {
                        format!("{has} relies on `{attr}`, but {lacks} does not extend the value")
                    }
                    _ => format!("{has} has `{attr}`, but {lacks} does not"),
                }
            }
        }
    }
}
