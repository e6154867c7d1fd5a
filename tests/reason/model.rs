//! Combining never permits what neither input did. A model of the language reference, which shares
//! no code with the crate's reasoning, says what a set makes of each of many runs of one call.

use fastrand::Rng;
use irattr::reason::{CallSite, Null, Propagation, implies};
use irattr::rules::intersect;
use irattr::{AttrBuilder, AttrList, Attrs, Context, Kind, Place};

use crate::support::{ARG, attrs, pick};

const ROUNDS: usize = 500;
const SRET_BYTES: u64 = 16;

/// One run of a call that takes one pointer.
#[derive(Clone, Copy, Debug)]
struct Run {
    is_null: bool,
    align: u64,
    readable: u64,
    /// How many bytes can be stored to without a trap or a race.
    storable: u64,
    event: Event,
}

/// What happens to the memory. A number is the offset of a byte that the callee leaves alone.
#[derive(Clone, Copy, Debug)]
enum Event {
    Nothing,
    CalleeReads,
    CalleeWrites,
    OtherPointerReads(u64),
    CallerReadsAfterReturn(u64),
    CallerReadsAfterUnwind(u64),
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Fine,
    Poison,
    Undefined,
}

fn runs() -> Vec<Run> {
    let of_byte =
        [Event::OtherPointerReads, Event::CallerReadsAfterReturn, Event::CallerReadsAfterUnwind];
    let mut events = vec![Event::Nothing, Event::CalleeReads, Event::CalleeWrites];
    events.extend(of_byte.iter().flat_map(|event| [0, 4, 8].map(event)));
    let sizes = [0, 4, 8, 16];
    let mut runs = Vec::new();
    for (is_null, align) in [(true, 16), (false, 1), (false, 4), (false, 16)] {
        for (n, &readable) in sizes.iter().enumerate() {
            for &storable in &sizes[..=n] {
                runs.extend(events.iter().map(|&event| Run {
                    is_null,
                    align,
                    readable,
                    storable,
                    event,
                }));
            }
        }
    }
    runs
}

/// What `set` makes of a run, given whether the pointer is poison already.
fn judge(set: &Attrs) -> impl Fn(&Run, bool) -> Outcome + use<> {
    let [non_null, no_undef, writable, no_alias, dead_on_unwind, sret] = [
        Kind::NON_NULL,
        Kind::NO_UNDEF,
        Kind::WRITABLE,
        Kind::NO_ALIAS,
        Kind::DEAD_ON_UNWIND,
        Kind::SRET,
    ]
    .map(|kind| set.has(kind));
    let never_reads = set.has(Kind::READ_NONE) || set.has(Kind::WRITE_ONLY);
    let never_writes = set.has(Kind::READ_NONE) || set.has(Kind::READ_ONLY);
    let align = set.alignment().map_or(1, |align| align.bytes());
    let [always, unless_null, dead] =
        [set.dereferenceable(), set.dereferenceable_or_null(), set.dead_on_return()]
            .map(Option::unwrap_or_default);
    let needs_a_value = no_undef || always + unless_null > 0;
    let always = always.max(if sret { SRET_BYTES } else { 0 });

    move |run, is_poison| {
        let is_poison = is_poison || (non_null && run.is_null) || align > run.align;
        let bytes = if run.is_null { always } else { always.max(unless_null) };
        let stored = if writable { bytes } else { 0 };
        let is_forbidden = match run.event {
            Event::Nothing => false,
            Event::CalleeReads => never_reads,
            Event::CalleeWrites => never_writes,
            Event::OtherPointerReads(byte) => byte < stored && no_alias,
            Event::CallerReadsAfterReturn(byte) => byte < stored && byte < dead,
            Event::CallerReadsAfterUnwind(byte) => byte < stored && (dead_on_unwind || byte < dead),
        };
        let traps = bytes > run.readable || stored > run.storable;
        match is_poison {
            _ if is_forbidden || traps || (is_poison && needs_a_value) => Outcome::Undefined,
            true => Outcome::Poison,
            false => Outcome::Fine,
        }
    }
}

/// A set has at most one of each group.
const GROUPS: [&[&str]; 9] = [
    &["writable", "writable", "writable writeonly", "readonly", "readnone", "writeonly"],
    &["dereferenceable(4)", "dereferenceable(8)"],
    &["dereferenceable_or_null(4)", "dereferenceable_or_null(16)"],
    &["nonnull"],
    &["noundef"],
    &["align 4", "align 16"],
    &["noalias"],
    &["dead_on_unwind", "dead_on_return", "dead_on_return(4)"],
    &["sret([16 x i8])"],
];

/// Gives `law` pairs of sets and all runs. It returns whether it had anything to check.
fn check(seed: u64, law: impl Fn(&AttrBuilder, &AttrBuilder, &[Run]) -> bool) {
    let (mut rng, runs) = (Rng::with_seed(seed), runs());
    let mut draw = || {
        let mut words = Vec::new();
        for (n, group) in GROUPS.iter().enumerate() {
            if rng.u8(..10) < [7, 5, 2, 2, 2, 2, 2, 2, 1][n] {
                words.push(pick(&mut rng, group));
            }
        }
        attrs(&words.join(" "))
    };
    let checked = (0..ROUNDS).filter(|_| law(&draw(), &draw(), &runs)).count();
    assert!(checked > ROUNDS / 20, "only {checked} pairs tested anything");
}

/// Asserts that `result` is true of every run of which all of `inputs` are.
#[track_caller]
fn assert_follows(result: &Attrs, inputs: &[&Attrs], runs: &[Run]) {
    let (ours, theirs) = (judge(result), Vec::from_iter(inputs.iter().map(|set| judge(set))));
    for run in runs.iter().filter(|run| ours(run, false) != Outcome::Fine) {
        let is_ruled_out = theirs.iter().any(|input| input(run, false) != Outcome::Fine);
        assert!(is_ruled_out, "`{result}` rules out {run:?}, but {inputs:?} do not");
    }
}

fn list_of(ctx: &Context, place: Place, set: &Attrs) -> AttrList {
    AttrList::from_sets(ctx, [(place, ctx.intern(set))])
}

#[test]
fn a_strengthened_set_says_no_more_than_its_inputs_and_no_less_than_before() {
    check(1, |set, facts, runs| {
        let (mut at_once, mut one_by_one) = (set.clone(), set.clone());
        let changed = at_once.strengthen_all(facts) == Ok(true);
        assert_ne!(at_once.strengthen_all(facts), Ok(true), "{set} | {facts}");
        facts.iter().for_each(|fact| _ = one_by_one.strengthen(fact));
        for result in [at_once, one_by_one] {
            assert_follows(&result, &[set, facts], runs);
            assert_follows(set, &[&result], runs);
        }
        changed
    });
}

#[test]
fn a_call_site_says_no_more_than_its_two_sides() {
    let ctx = Context::new();
    check(2, |ours, theirs, runs| {
        let [call, callee] = [ours, theirs].map(|set| list_of(&ctx, ARG, set));
        let site = CallSite::new(&call).with_callee(&callee);
        let answers: AttrBuilder = Kind::all().filter_map(|kind| site.get(ARG, kind)).collect();
        assert_follows(&answers, &[ours, theirs], runs);
        assert_follows(&site.to_builder(ARG), &[ours, theirs], runs);
        site.has(ARG, Kind::WRITABLE)
    });
}

#[test]
fn an_intersection_says_no_more_than_either_set() {
    check(3, |a, b, runs| {
        let Ok(common) = intersect(a, b) else { return false };
        assert_follows(&common, &[a], runs);
        assert_follows(&common, &[b], runs);
        common.has(Kind::WRITABLE)
    });
}

#[test]
fn an_implied_set_says_no_more() {
    check(4, |a, b, runs| {
        // Seldom does one drawn set imply another, so each part of `b` is tried too.
        let parts = b.kinds().map(|kind| b.clone().remove(kind).clone());
        let implied =
            Vec::from_iter(parts.chain([b.clone()]).filter(|b| implies(a, b, Null::Valid)));
        implied.iter().for_each(|b| assert_follows(b, &[a], runs));
        implied.iter().any(|b| !b.is_empty())
    });
}

#[test]
fn no_run_fares_worse_for_what_an_argument_inherits() {
    let ctx = Context::new();
    for may_free in [false, true] {
        check(5, |outer, inner, runs| {
            let lists = [outer, inner].map(|set| list_of(&ctx, ARG, set));
            let plain = Propagation::new(&ctx, CallSite::new(&lists[0]), CallSite::new(&lists[1]));
            let mut propagation = if may_free { plain } else { plain.assume_nothing_freed() };
            let after = propagation.argument_is(0, 0).finish();
            let [at_outer, at_inner, inlined] = [&**outer, inner, after.get(ARG)].map(judge);
            for run in runs {
                let later = if may_free { Run { readable: 0, storable: 0, ..*run } } else { *run };
                let entry = at_outer(run, false);
                let before = entry.max(at_inner(&later, entry == Outcome::Poison));
                assert!(
                    inlined(&later, false) <= before,
                    "{outer} | {inner} | {after:?} | {run:?}"
                );
            }
            after != lists[1]
        });
    }
}

#[test]
fn no_run_fares_worse_for_what_a_result_inherits() {
    let ctx = Context::new();
    for has_other_uses in [false, true] {
        check(6, |outer, inner, runs| {
            let lists = [outer, inner].map(|set| {
                let mut set = set.clone();
                set.retain(|attr| ctx.parse(Place::Return, attr.to_string()).is_ok());
                list_of(&ctx, Place::Return, &set)
            });
            let after = Propagation::new(&ctx, CallSite::new(&lists[0]), CallSite::new(&lists[1]))
                .result_is_returned(has_other_uses)
                .finish();
            let [at_outer, at_inner, inlined] =
                [&lists[0], &lists[1], &after].map(|list| judge(list.get(Place::Return)));
            for run in runs {
                let in_body = at_inner(run, false);
                let returned = in_body.max(at_outer(run, in_body == Outcome::Poison));
                let is_seen_in_body = has_other_uses && returned != Outcome::Undefined;
                let before = if is_seen_in_body { in_body } else { returned };
                assert!(inlined(run, false) <= before, "{lists:?} | {after:?} | {run:?}");
            }
            after != lists[1]
        });
    }
}
