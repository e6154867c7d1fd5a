//! Decodes one record, given as a writer's release and LEB128 operands, and encodes it again.

#![no_main]

use irattr::bitcode::{Decoder, Encoder, decode_old_list, encode_old_list};
use irattr::{AttrList, Context, OnUnknown, Release, Route, Type};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((major, mut operands)) = bytes.split_first() else { return };
    let writer = irattr_fuzz::release((*major).into());
    let record = Vec::from_iter(std::iter::from_fn(|| leb128::read::unsigned(&mut operands).ok()));
    let ctx = Context::new();

    if let Ok(list) = decode_old_list(&ctx, &record)
        && let Ok(again) = encode_old_list(&list)
    {
        assert_eq!(decode_old_list(&ctx, &again), Ok(list));
    }

    let on_unknown = if *major >= 128 { OnUnknown::Skip } else { OnUnknown::Fail };
    let mut decoder = Decoder::new(&ctx, Route::new().writer(writer).on_unknown(on_unknown));
    if decoder.group(&record).is_ok() {
        let list = decoder.list(&record[..1]).unwrap();
        list.iter().for_each(|(_, set)| irattr_fuzz::assert_reads_back(set));
        // Only a bare `byval` and its kin cannot be written for LLVM 23.
        let is_bare = list.iter().flat_map(|(_, set)| set.types()).any(|(_, ty)| *ty == Type::NONE);
        assert!(is_bare || through_records(&ctx, Release::LLVM_23, &list).as_ref() == Some(&list));
        // An older release may lose something, but only once. Up to 11 it is twice: `nonnull` stays
        // only beside `noundef`, which the first trip may drop, and `readnone` beside `willreturn`.
        let trips = if writer.major() <= 11 { 2 } else { 1 };
        let old = (0..trips).try_fold(list, |list, _| through_records(&ctx, writer, &list));
        if let Some(old) = old {
            assert_eq!(through_records(&ctx, writer, &old), Some(old));
        }
    }
});

fn through_records(ctx: &Context, release: Release, list: &AttrList) -> Option<AttrList> {
    let mut encoder = Encoder::new(release);
    encoder.add(list).ok()?;
    let mut decoder = Decoder::new(ctx, release);
    encoder.groups().try_for_each(|record| decoder.group(record)).unwrap();
    Some(decoder.list(encoder.lists().next().unwrap_or_default()).unwrap())
}
