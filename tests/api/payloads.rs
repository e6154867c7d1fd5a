//! The typed values, against brute force where there is one.

use std::collections::BTreeSet;
use std::fmt::{Debug, Display};
use std::str::FromStr;

use fastrand::Rng;
use irattr::{
    Align, AllocSize, Attr, AttrView, ByteRanges, Error, FpClass, IntRange, Kind, MemoryLocation,
    Place, VScaleRange,
};

use crate::support::arbitrary::{self, PLACES};
use crate::support::{assert_error, attrs};

#[test]
fn constructors_refuse_what_llvm_cannot_spell() {
    assert_error(Align::from_bytes(0), "not a power of two");
    assert_error(Align::from_bytes(1 << 33), "greater than 2^32");
    assert_error(Attr::stack_align(Align::MAX), "greater than 2^31");
    assert_error(Attr::dereferenceable_or_null(0), "at least 1 byte");
    assert_error(Attr::no_fp_class(FpClass::NONE), "at least one class");
    assert_error(AllocSize::new(1, Some(1)), "twice");
    assert_error(VScaleRange::new(0, None), "needs a minimum");
    assert_error(IntRange::new(8, 5, 5), "must differ");
    assert_error(IntRange::new(8, -129, 5), "lower bound does not fit in i8");
    assert_error(IntRange::new(0, 0, 0), "width 0");
    assert_error(ByteRanges::new([0..4, 4..8]), "must start above 4");
    assert_error(Attr::try_from(Kind::ALIGN), "needs a value");
}

#[test]
fn each_getter_reads_its_own_payload() {
    let set = attrs(
        "byval(i8) align 2 allockind(\"free\") allocsize(3,4) captures(address) dereferenceable(5) \
         dereferenceable_or_null(6) memory(read) nofpclass(inf) alignstack(8) uwtable(sync) \
         vscale_range(2,16) range(i9 -1, 7) initializes((1, 2))",
    );
    let shown = format!(
        "{} {} {} {} {} {} {} {} {} {} {} {} {} {}",
        set.type_of(Kind::BY_VAL).unwrap(),
        set.alignment().unwrap(),
        set.alloc_kind().unwrap(),
        set.alloc_size().unwrap(),
        set.captures().unwrap(),
        set.dereferenceable().unwrap(),
        set.dereferenceable_or_null().unwrap(),
        set.memory().unwrap(),
        set.no_fp_class().unwrap(),
        set.stack_alignment().unwrap(),
        set.uw_table().unwrap(),
        set.vscale_range().unwrap(),
        set.range().unwrap(),
        set.initializes().unwrap(),
    );
    assert_eq!(shown, "i8 2 free 3,4 address 5 6 read inf 8 sync 2,16 i9 -1, 7 (1, 2)");
}

#[test]
fn alignment_arithmetic_matches_division() {
    for align in (0..=32).filter_map(Align::from_log2) {
        for offset in [0, 1, 7, 48, 1 << 32, u64::MAX - 7, u64::MAX] {
            let (bytes, up) = (align.bytes(), offset.checked_next_multiple_of(align.bytes()));
            assert_eq!(align.align_up(offset), up);
            assert_eq!(align.padding(offset), (bytes - offset % bytes) % bytes);
            let lower = align.at_offset(offset);
            assert!(
                lower.padding(offset) == 0 && (lower == align || offset / lower.bytes() % 2 == 1)
            );
        }
    }
}

#[test]
fn a_cover_is_a_smallest_range_that_holds_both() {
    let bounds = (0..8).flat_map(|lower| (0..8).map(move |upper| (lower, upper)));
    let ranges = Vec::from_iter(bounds.filter_map(|(l, u)| IntRange::new(3, l, u).ok()));
    let members = |range: &IntRange| (0..8).map(|n| u8::from(range.contains(n)) << n).sum::<u8>();
    let all = Vec::from_iter(ranges.iter().map(members));
    for (a, b) in ranges.iter().flat_map(|a| ranges.iter().map(move |b| (a, b))) {
        let both = members(a) | members(b);
        let covers = all.iter().copied().filter(|cover| cover & both == both);
        let ours = a.cover(b).unwrap().as_ref().map(members);
        assert_eq!(ours.map(u8::count_ones), covers.map(u8::count_ones).min(), "{a} and {b}");
        assert!(ours.is_none_or(|cover| cover & both == both));
        assert_eq!(a.contains_range(b), both == members(a));
    }
}

#[test]
fn wide_bounds_convert_to_words_and_back() {
    let range = IntRange::new(130, -1, 1 << 64).unwrap();
    assert_eq!(range.to_words(), (vec![u64::MAX, u64::MAX, 3], vec![0, 1, 0]));
    assert_eq!(IntRange::from_words(130, &[u64::MAX, u64::MAX, 3], &[0, 1]), Ok(range));
}

#[test]
fn byte_ranges_behave_like_sets_of_bytes() {
    let mut rng = Rng::with_seed(2);
    let bytes = |ranges: &ByteRanges| BTreeSet::from_iter(ranges.iter().flatten());
    let mut draw = || ByteRanges::covering((0..4).map(|_| rng.i64(-9..9)..rng.i64(-9..9)));
    for (a, b) in (0..500).filter_map(|_| draw().zip(draw())) {
        let both = ByteRanges::covering(a.iter().chain(&b)).unwrap();
        assert_eq!(bytes(&both), &bytes(&a) | &bytes(&b));
        assert_eq!(b.iter().all(|range| a.contains(range)), bytes(&b).is_subset(&bytes(&a)));
    }
}

#[test]
fn each_payload_reads_back_from_its_display() {
    #[track_caller]
    fn check<T: Display + FromStr<Err = Error> + PartialEq + Debug>(value: &T) {
        assert_eq!(value.to_string().parse::<T>().as_ref(), Ok(value));
        assert!(format!("{value} )").parse::<T>().is_err());
    }
    let mut rng = Rng::with_seed(14);
    for kind in Kind::all().cycle().take(3000) {
        match arbitrary::of_kind(&mut rng, kind).view() {
            AttrView::Align(_, value) => check(&value),
            AttrView::AllocKind(value) => check(&value),
            AttrView::AllocSize(value) => check(&value),
            AttrView::Captures(value) => check(&value),
            AttrView::DenormalFpEnv(value) => check(&value),
            AttrView::Initializes(value) => check(value),
            AttrView::Memory(value) => {
                check(&value);
                check(&value.access(MemoryLocation::ARG));
            }
            AttrView::NoFpClass(value) => check(&value),
            AttrView::Range(value) => check(value),
            AttrView::UwTable(value) => check(&value),
            AttrView::VScaleRange(value) => check(&value),
            _ => {}
        }
    }
    PLACES.iter().for_each(check);
    assert_eq!("arg7".parse(), Ok(Place::Param(7)));
}
