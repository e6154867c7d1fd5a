//! The laws, on seeded random sets. Each exception that LLVM's rules force has a function here.

use fastrand::Rng;
use irattr::reason::{CallSite, Null, holds, implies};
use irattr::rules::{intersect, intersect_lists};
use irattr::{Attr, AttrBuilder, AttrList, Attrs, Context, IntRange, Kind, Place};

use crate::support::arbitrary::{self, PLACES};
use crate::support::{attrs, pick};

const ROUNDS: usize = 1500;

/// Attributes that bear on each other, which sets drawn from all kinds seldom share.
const RELATED: &str = "nonnull|noundef|readnone|readonly|writeonly|align 1|align 4|align 8|\
    dereferenceable(4)|dereferenceable(8)|dereferenceable_or_null(4)|dereferenceable_or_null(16)|\
    dead_on_return|dead_on_return(4)|dead_on_return(8)|later(1)|later(2)|\
    captures(none)|captures(address)|captures(provenance)|range(i3 1, 5)|range(i3 4, 2)|range(i3 2, 4)";

/// Two ranges that overlap at both ends share two pieces, which no `range` can state.
fn overlap_at_both_ends(a: &Attrs, b: &Attrs) -> bool {
    a.range().zip(b.range()).is_some_and(|(a, b)| {
        a.intersection(b).is_ok_and(|both| !a.contains_range(&both) || !b.contains_range(&both))
    })
}

/// LLVM's intersection weakens `align` beside `byref` and `preallocated`, where it is ABI.
fn differ_in_abi_align(a: &Attrs, b: &Attrs) -> bool {
    (a.has(Kind::BY_REF) || a.has(Kind::PREALLOCATED)) && a.alignment() != b.alignment()
}

/// `writable` is not combined with every neighbour, which the tests in `model` cover.
fn either_is_writable(a: &Attrs, b: &Attrs) -> bool {
    a.has(Kind::WRITABLE) || b.has(Kind::WRITABLE)
}

/// Sets that differ from one common set in a few attributes, most of them promises.
fn relatives<const N: usize>(rng: &mut Rng) -> ([AttrBuilder; N], Null) {
    let place = pick(rng, &PLACES);
    let base = arbitrary::set(rng, place);
    let (kinds, related) = (Vec::from_iter(base.kinds()), Vec::from_iter(RELATED.split('|')));
    let sets = std::array::from_fn(|_| {
        let mut set = base.clone();
        for _ in 0..rng.u8(..4) {
            match (rng.u8(..4), rng.choice(&kinds)) {
                (0, Some(&kind)) => set.remove(kind),
                (1, Some(&kind)) => set.add(arbitrary::of_kind(rng, kind)),
                _ => set.add_all(&attrs(pick(rng, &related))),
            };
        }
        set
    });
    (sets, pick(rng, &[Null::Valid, Null::Invalid]))
}

/// Runs `law` on many draws. It returns whether its premise held, which must be often.
fn check<const N: usize>(law: impl Fn(&[AttrBuilder; N], Null) -> bool) {
    let mut rng = Rng::with_seed(11);
    let draws = std::iter::repeat_with(|| relatives(&mut rng)).take(ROUNDS);
    let tried = draws.filter(|(sets, null)| law(sets, *null)).count();
    assert!(tried > ROUNDS / 200, "only {tried} draws met the premise");
}

#[test]
fn implication_is_reflexive() {
    check(|[a], null| {
        assert!(implies(a, a, null), "{a}");
        !a.is_empty()
    });
}

#[test]
fn implication_is_transitive() {
    check(|[a, b, c], null| {
        let is_chain = implies(a, b, null) && implies(b, c, null);
        assert!(!is_chain || implies(a, c, null), "{a} | {b} | {c}");
        is_chain && a != b && b != c
    });
}

#[test]
fn both_inputs_imply_their_intersection() {
    check(|[a, b], null| {
        let Ok(common) = intersect(a, b) else { return false };
        let is_implied = implies(a, &common, null) && implies(b, &common, null);
        assert_eq!(is_implied, !differ_in_abi_align(a, b), "{a} | {b} | {common}");
        a != b
    });
}

#[test]
fn lists_intersect_as_their_sets_do_whatever_the_place_and_context() {
    let (ctx, other) = (Context::new(), Context::new());
    check(|[a, b], _| {
        let expected = intersect(a, b).map_err(|conflict| conflict.to_string());
        for (place, home) in
            [(Place::Param(4), &ctx), (Place::Param(40), &ctx), (Place::Return, &other)]
        {
            let list = |ctx, set: &Attrs| {
                let sets = [(Place::Function, &*attrs("cold")), (place, set)]
                    .map(|(at, set)| (at, Context::intern(ctx, set)));
                AttrList::from_sets(ctx, sets)
            };
            let merged = intersect_lists(&ctx, &list(&ctx, a), &list(home, b));
            let expected = expected.as_ref().map(|set| list(&ctx, set));
            let expected = expected.map_err(|message| format!("{place}: {message}"));
            assert_eq!(merged.map_err(|conflict| conflict.to_string()), expected, "{a} | {b}");
        }
        expected.is_ok() && a != b
    });
}

/// A busy context remembers its verdicts on pairs of sets.
#[test]
fn lists_intersect_alike_when_their_sets_have_met_before() {
    let (ctx, mut rng) = (Context::new(), Rng::with_seed(12));
    let places = [Place::Return, Place::Param(0)];
    let list = |sets: [&Attrs; 2]| {
        AttrList::from_sets(&ctx, places.into_iter().zip(sets.map(|set| ctx.intern(set))))
    };
    for _ in 0..ROUNDS / 50 {
        let ([a, b], _) = relatives(&mut rng);
        let sets = [a, b, AttrBuilder::new()];
        for _ in 0..50 {
            let [ours, theirs] = [(); 2].map(|()| places.map(|_| &*sets[rng.usize(..sets.len())]));
            let [first, second] = [0, 1].map(|n| {
                intersect(ours[n], theirs[n]).map_err(|why| format!("{}: {why}", places[n]))
            });
            let expected = first.and_then(|first| Ok(list([&first, &*second?])));
            let merged = intersect_lists(&ctx, &list(ours), &list(theirs));
            assert_eq!(merged.map_err(|conflict| conflict.to_string()), expected);
        }
    }
}

#[test]
fn a_strengthened_set_implies_both_inputs_and_is_a_fixpoint() {
    check(|[a, b], null| {
        let mut both = a.clone();
        let Ok(changed) = both.strengthen_all(b) else {
            assert_eq!(both, *a);
            return false;
        };
        assert_eq!(changed, both != *a);
        assert_eq!(both.strengthen_all(b), Ok(false), "{a} | {b} | {both}");
        if either_is_writable(a, b) {
            return changed;
        }
        let is_implied = implies(&both, a, null) && b.iter().all(|fact| holds(&both, &fact, null));
        assert_eq!(is_implied, !overlap_at_both_ends(a, b), "{a} | {b} | {both}");
        // `b` as a whole is implied too, unless it lacks an ABI kind, request or string of `a`.
        let is_comparable = intersect(a, b).is_ok() && !differ_in_abi_align(a, b);
        assert!(!(is_implied && is_comparable) || implies(&both, b, null), "{a} | {b} | {both}");
        changed
    });
}

#[test]
fn strengthening_adds_nothing_that_a_set_above_both_lacks() {
    check(|[a, b, above], null| {
        let mut both = a.clone();
        let is_above = implies(above, a, null) && implies(above, b, null);
        let applies = is_above && both.strengthen_all(b) == Ok(true) && !overlap_at_both_ends(a, b);
        assert!(!applies || implies(above, &both, null), "{a} | {b} | {above}");
        applies
    });
}

#[test]
fn what_either_side_promises_holds_at_a_call() {
    let (ctx, place) = (Context::new(), Place::Param(7));
    check(|[a, b], null| {
        let [call, callee] =
            [a, b].map(|set| AttrList::from_sets(&ctx, [(place, ctx.intern(set))]));
        let site = CallSite::new(&call).with_callee(&callee).with_null(null);
        let mut both = a.clone();
        let is_copied = a.has(Kind::BY_VAL);
        let is_exception = overlap_at_both_ends(a, b) || either_is_writable(a, b) || is_copied;
        let applies = both.strengthen_all(b).is_ok() && !is_exception;
        let is_cancelled = |attr: &Attr| *attr == Attr::NO_BUILTIN && a.has(Kind::BUILTIN);
        for attr in both.iter().filter(|attr| applies && !is_cancelled(attr)) {
            assert!(site.holds(place, &attr), "{a} | {b} | {attr}");
        }
        applies
    });
}

#[test]
fn the_intersection_of_ranges_is_the_smallest_that_has_all_common_values() {
    // Scaled copies of the 3-bit ranges take the path of wide bounds.
    for shift in [0, 61, 97] {
        let pairs = (0..8).flat_map(|lower| (0..8).map(move |upper| (lower, upper)));
        let ranges =
            pairs.filter_map(|(l, u)| IntRange::new(3 + shift, l << shift, u << shift).ok());
        let values = |range: &IntRange| {
            (0..8).fold(0u8, |bits, n| bits | u8::from(range.contains(n << shift)) << n)
        };
        let ranges = Vec::from_iter(ranges.map(|range| (values(&range), range)));
        for (a, b) in ranges.iter().flat_map(|a| ranges.iter().map(move |b| (a, b))) {
            let (common, ours) = (a.0 & b.0, values(&a.1.intersection(&b.1).unwrap()));
            let covers = ranges.iter().filter(|(values, _)| values & common == common);
            assert_eq!(ours & common, common, "{} | {}", a.1, b.1);
            assert_eq!(Some(ours.count_ones()), covers.map(|cover| cover.0.count_ones()).min());
            assert_eq!(a.1.contains_range(&b.1), common == b.0, "{} | {}", a.1, b.1);
        }
    }
}
