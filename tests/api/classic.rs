//! The 2012 word: its bits, its conversions, and the right answer for each fault that it had.

use fastrand::Rng;
use irattr::classic::{Attributes, Builder, Flags, List};
use irattr::{Align, Context, Place, ValueType};

use crate::support::arbitrary::{self, PLACES, implies};
use crate::support::{ARG, assert_error, attrs, list};

fn bytes(bytes: u64) -> Align {
    Align::from_bytes(bytes).unwrap()
}

fn align(n: u64) -> Attributes {
    Attributes::NONE.with_alignment(bytes(n)).unwrap()
}

fn stack(n: u64) -> Attributes {
    Attributes::NONE.with_stack_alignment(bytes(n)).unwrap()
}

#[test]
fn each_bit_has_its_meaning() {
    let expected = "zeroext,signext,noreturn,inreg,sret,nounwind,noalias,byval,nest,readnone,\
        readonly,noinline,alwaysinline,optsize,ssp,sspreq,align 1,align 2,align 8,align 128,\
        align 32768,nocapture,noredzone,noimplicitfloat,naked,inlinehint,alignstack(1),\
        alignstack(2),alignstack(8),returns_twice,uwtable,nonlazybind,address_safety";
    let words = (0..=32).map(|bit| Attributes::from_bits(1 << bit).unwrap().to_string());
    assert_eq!(Vec::from_iter(words).join(","), expected);
}

#[test]
fn the_print_order_is_that_of_2012() {
    let expected = "zeroext signext noreturn nounwind uwtable returns_twice inreg noalias \
        nocapture sret byval nest readnone readonly optsize noinline inlinehint alwaysinline ssp \
        sspreq noredzone noimplicitfloat naked nonlazybind address_safety alignstack(64) \
        align 1073741824";
    assert_eq!(Attributes::from_bits((1 << 33) - 1).unwrap().to_string(), expected);
}

#[test]
fn a_second_alignment_replaces_the_first() {
    assert_eq!(align(4) | align(8), align(8));
    assert_eq!(Builder::new().add(align(4)).add(align(8)).build(), align(8));
}

#[test]
fn operators_never_mix_alignments() {
    let word = align(4) | Flags::NEST;
    assert_eq!(word | Flags::SRET, align(4) | (Flags::NEST | Flags::SRET));
    assert_eq!(word & align(8), align(4));
    assert_eq!(word ^ (align(4) | Flags::NEST), align(4));
}

#[test]
fn an_alignment_that_does_not_fit_is_an_error() {
    for n in [128, 256] {
        assert_error(Builder::new().set_stack_alignment(bytes(n)), "up to 64");
    }
    assert_error(Attributes::NONE.with_alignment(bytes(1 << 31)), "up to 1073741824");
}

#[test]
fn a_builder_has_its_stack_alignment_without_an_alignment() {
    assert_eq!(Builder::from(stack(16)).stack_alignment(), Some(bytes(16)));
}

#[test]
fn no_flags_amount_to_an_alignment() {
    let every_flag = Attributes::from(!Flags::NONE);
    assert_eq!((every_flag.alignment(), every_flag.stack_alignment()), (None, None));
}

#[test]
fn alignments_whose_fields_share_a_bit_share_nothing() {
    assert!(!align(4).has_any(align(1)));
    assert!(align(4).has_any(align(4)));
}

#[test]
fn removal_goes_by_kind() {
    assert_eq!(stack(4).without(stack(1)), Attributes::NONE);
}

#[test]
fn an_alignment_is_a_single_attribute() {
    assert!(align(4).is_empty_or_single());
    assert!(!(align(4) | Flags::NEST).is_empty_or_single());
}

#[test]
fn the_empty_word_prints_as_nothing() {
    assert_eq!(Attributes::NONE.to_string(), "");
}

#[test]
fn slots_are_sorted_merged_and_dropped() {
    let slots = [(3, align(4)), (0, Flags::IN_REG.into()), (2, Attributes::NONE), (3, stack(2))];
    assert_eq!(List::from_slots(slots).to_string(), "PAL[ {0,inreg} {3,alignstack(2) align 4} ]");
}

#[test]
fn an_edit_never_changes_another_holder() {
    let original = List::new().with(List::FUNCTION, Flags::NO_UNWIND);
    let edited = original.clone().with(1, Flags::SRET).without(List::FUNCTION, Flags::NO_UNWIND);
    assert_eq!(original.find(Flags::NO_UNWIND), Some(List::FUNCTION));
    assert_eq!(edited.slots(), [(1, Flags::SRET.into())]);
    assert!(std::ptr::eq(edited.slots(), edited.with(1, Flags::SRET).slots()));
    assert!(edited.without(1, Flags::SRET).is_empty());
}

#[test]
fn bits_above_32_are_an_error() {
    assert_error(Attributes::from_bits(1 << 33), "bit 33");
}

#[test]
fn what_does_not_fit_a_type_is_as_in_2012() {
    let for_pointers = "noalias nocapture sret byval nest";
    assert_eq!(Flags::unfit_for(ValueType::integer(8)).to_string(), for_pointers);
    assert_eq!(Flags::unfit_for(ValueType::POINTER).to_string(), "zeroext signext");
    assert_eq!(
        Flags::unfit_for(ValueType::VOID).to_string(),
        format!("zeroext signext {for_pointers}")
    );
}

#[test]
fn words_take_todays_meaning() {
    let word = Attributes::from(Flags::READ_ONLY | Flags::ADDRESS_SAFETY | Flags::UW_TABLE);
    assert_eq!(word.to_attrs(Place::Function), attrs("sanitize_address memory(read) uwtable"));
    let word = Attributes::from(Flags::READ_ONLY | Flags::NO_CAPTURE | Flags::BY_VAL);
    assert_eq!(word.to_attrs(ARG), attrs("readonly byval captures(none)"));
}

#[test]
fn a_conversion_says_what_it_would_lose() {
    let ctx = Context::new();
    let modern = list(&ctx, &[(ARG, "noalias nonnull byval(i8) captures(address)")]);
    assert_error(
        List::from_attr_list(&modern),
        "parameter 0: the classic word cannot hold `nonnull",
    );
    let (kept, lost) = List::from_attr_list_lossy(&ctx, &modern);
    assert_eq!(kept.to_string(), "PAL[ {1,noalias byval} ]");
    assert_eq!(lost, list(&ctx, &[(ARG, "nonnull byval(i8) captures(address)")]));
}

#[test]
fn conversions_round_trip_and_never_claim_more() {
    let (ctx, mut rng) = (Context::new(), Rng::with_seed(3));
    for place in PLACES.into_iter().cycle().take(3000) {
        // On a function, `readnone` makes `readonly` redundant.
        let word = Attributes::from_bits(rng.u64(..1 << 33)).unwrap().without(Flags::READ_NONE);
        let classic = List::from_slots([(place.to_llvm_index().unwrap(), word)]);
        assert_eq!(List::from_attr_list(&classic.to_attr_list(&ctx)), Ok(classic));

        let set = arbitrary::set(&mut rng, place);
        let (word, lost) = Attributes::from_attrs_lossy(place, &set);
        let kept = word.to_attrs(place);
        assert!(
            kept.iter().all(|attr| arbitrary::holds_type(&attr) || implies(&set, &attr)),
            "{set}"
        );
        assert_eq!(kept.union(&lost), set);
    }
}

#[test]
fn a_builder_sets_and_clears_each_part_alone() {
    let mut builder = Builder::from(align(4) | Flags::NEST | Flags::SRET);
    builder.remove(Flags::NEST).set_alignment(bytes(8)).unwrap();
    builder.set_stack_alignment(bytes(2)).unwrap();
    assert_eq!(builder.to_string(), "sret alignstack(2) align 8");
    assert_eq!(builder.clone().set_alignment(None).unwrap().build(), stack(2) | Flags::SRET);
    assert_eq!(builder.set_stack_alignment(None).unwrap().build(), align(8) | Flags::SRET);
    assert_eq!(Attributes::from(Flags::NEST | Flags::SRET).bits(), 1 << 8 | 1 << 4);
    assert_eq!(List::new().with(1, Flags::NEST).with(7, Flags::NEST).len(), 2);
}
