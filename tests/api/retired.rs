//! Retired spellings mean the same by every way in.

use irattr::bitcode::{Decoder, decode_old_list};
use irattr::c_api::Record;
use irattr::classic::Attributes;
use irattr::text::Parser;
use irattr::{AttrBuilder, AttrList, Context, Place};

use crate::c_api::{bridge, number};
use crate::support::{ARG, attrs, read, release};

const FN: Place = Place::Function;

/// A word, its code in bitcode, and its bit in the classic word if it had one.
type Word = (&'static str, u64, Option<u32>);

const READ_NONE: Word = ("readnone", 20, Some(9));
const READ_ONLY: Word = ("readonly", 21, Some(10));
const WRITE_ONLY: Word = ("writeonly", 52, None);
const ARGUMENTS: Word = ("argmemonly", 45, None);
const INACCESSIBLE: Word = ("inaccessiblememonly", 49, None);
const EITHER: Word = ("inaccessiblemem_or_argmemonly", 50, None);
const NO_CAPTURE: Word = ("nocapture", 11, Some(21));

/// What each way in that can hold `words` makes of them at `place`.
fn readings(place: Place, words: &[Word]) -> Vec<(&'static str, AttrBuilder)> {
    let ctx = Context::new();
    let of_list = |list: &AttrList| list.get(place).to_builder();
    let of_module = |text: String| of_list(read(text).functions()[0].attrs());
    let text = Vec::from_iter(words.iter().map(|word| word.0)).join(" ");
    let (name, slot) = (if place == FN { "fn" } else { "arg0" }, place.to_llvm_index().unwrap());

    let mut decoder = Decoder::new(&ctx, release(14));
    let operands = words.iter().flat_map(|word| [0, word.1]);
    decoder.group(&Vec::from_iter([1, slot.into()].into_iter().chain(operands))).unwrap();
    let calls = words.iter().map(|word| Record::Enum { kind: number(14, word.0), value: 0 });
    let mut all = vec![
        ("parse", ctx.parse(place, &text).unwrap().to_builder()),
        ("parse_list", of_list(&ctx.parse_list(format!("{name} {{ {text} }}")).unwrap())),
        ("records", of_list(&decoder.list(&[1]).unwrap())),
        ("C API", bridge(14).import(place, calls).unwrap().into_attrs()),
    ];
    #[cfg(feature = "serde")]
    all.push(("serde", of_list(&serde_json::from_value(serde_json::json!({name: text})).unwrap())));
    if place == FN {
        all.push(("group", Parser::group().parse(&text).unwrap()));
        all.push(("module", of_module(format!("declare void @f() {text}"))));
        all.push(("#0", of_module(format!("declare void @f() #0 attributes #0 = {{ {text} }}"))));
    } else {
        all.push(("module", of_module(format!("declare void @f(ptr {text})"))));
    }
    if let Some(bits) = words.iter().map(|word| Some(1 << word.2?)).sum::<Option<u64>>() {
        all.push(("classic", Attributes::from_bits(bits).unwrap().to_attrs(place)));
        let old_record = [slot.into(), bits & 0xFFFF | (bits >> 21) << 32];
        all.push(("old record", of_list(&decode_old_list(&ctx, &old_record).unwrap())));
    }
    all
}

#[track_caller]
fn check(place: Place, words: &[Word], expected: &str) {
    for words in [words.to_vec(), words.iter().rev().copied().collect()] {
        for (way, attrs) in readings(place, &words) {
            assert_eq!(attrs.to_string(), expected, "{words:?} by {way}");
        }
    }
}

#[test]
fn the_words_of_a_function_together_are_one_memory() {
    check(FN, &[READ_NONE], "memory(none)");
    check(FN, &[READ_ONLY], "memory(read)");
    check(FN, &[WRITE_ONLY], "memory(write)");
    check(FN, &[READ_NONE, READ_ONLY], "memory(none)");
    check(FN, &[READ_ONLY, WRITE_ONLY], "memory(none)");
    check(FN, &[ARGUMENTS], "memory(argmem: readwrite)");
    check(FN, &[ARGUMENTS, READ_ONLY], "memory(argmem: read)");
    check(FN, &[INACCESSIBLE, WRITE_ONLY], "memory(inaccessiblemem: write)");
    check(FN, &[EITHER, READ_ONLY], "memory(argmem: read, inaccessiblemem: read)");
    check(FN, &[EITHER, ARGUMENTS, WRITE_ONLY], "memory(argmem: write)");
    check(FN, &[ARGUMENTS, INACCESSIBLE], "memory(none)");
}

#[test]
fn a_parameter_keeps_its_access_and_upgrades_nocapture() {
    check(ARG, &[READ_NONE], "readnone");
    check(ARG, &[WRITE_ONLY], "writeonly");
    check(ARG, &[NO_CAPTURE, READ_ONLY], "readonly captures(none)");
}

#[test]
fn without_a_place_a_word_that_only_functions_had_decides() {
    assert_eq!(attrs("readonly argmemonly").to_string(), "memory(argmem: read)");
    assert_eq!(attrs("readonly nocapture").to_string(), "readonly captures(none)");
}
