//! The storage promise: what a release wrote opens whole in every later one.
//!
//! The files in `tests/stored` are never edited. A release that changes a form adds its own.

use irattr::bitcode::Decoder;
use irattr::text::Parser;
use irattr::{
    Access, Attr, AttrBuilder, AttrList, Context, DenormalFpEnv, DenormalMode, DenormalModes,
    MemoryEffects, MemoryLocation, OnUnknown, Place, Release, Route,
};

use crate::support::{attrs, list, path};

fn stored(name: &str) -> String {
    std::fs::read_to_string(path("tests/stored").join(name)).unwrap()
}

/// One list that has every kind of 0.1, from its printed text.
fn expected(ctx: &Context) -> AttrList {
    let places = [Place::Function, Place::Return, Place::Param(0), Place::Param(4_000_000_000)];
    list(ctx, &Vec::from_iter(places.into_iter().zip(stored("0.1.txt").lines())))
}

#[test]
fn printed_text_reads_back_and_prints_the_same() {
    let list = expected(&Context::new());
    assert!(list.iter().map(|(_, set)| set.as_str()).eq(stored("0.1.txt").lines()));
    assert_eq!(irattr::Kind::all().filter(|kind| list.find(*kind).is_some()).count(), 101);
}

#[test]
fn records_open_whole() {
    let ctx = Context::new();
    let mut decoder = Decoder::new(&ctx, Release::LLVM_22);
    for line in stored("0.1.records").lines() {
        decoder.group(&Vec::from_iter(line.split(' ').map(|n| n.parse().unwrap()))).unwrap();
    }
    let with_ids = ctx.import_with(&expected(&ctx), |_| irattr::Type::from_id(7));
    assert_eq!(decoder.list(&[1, 2, 3, 4]), Ok(with_ids));
}

/// One list that has each value which 0.1.1 added, and one that has unknown attributes.
fn expected_of_0_1_1(ctx: &Context) -> [AttrList; 2] {
    let modes = DenormalModes::new(DenormalMode::PRESERVE_SIGN, DenormalMode::DYNAMIC);
    let env = DenormalFpEnv::new(DenormalModes::new(
        DenormalMode::POSITIVE_ZERO,
        DenormalMode::POSITIVE_ZERO,
    ))
    .with_float(modes);
    let effects = MemoryEffects::only(MemoryLocation::TARGET_0, Access::READ)
        .with(MemoryLocation::TARGET_1, Access::READ);
    let function = AttrBuilder::from([
        Attr::FLATTEN,
        Attr::NO_IPA,
        Attr::NO_OUTLINE,
        Attr::denormal_fp_env(env),
        Attr::memory(effects),
    ]);
    let new = AttrList::new()
        .edit(ctx)
        .add_all(Place::Function, &function)
        .add(Place::Return, Attr::element_type("[2 x b8]".parse().unwrap()))
        .add(Place::Param(0), Attr::dead_on_return(24).unwrap())
        .add(Place::Param(4_000_000_000), Attr::DEAD_ON_RETURN)
        .finish();

    // Names and codes that no LLVM is likely to take.
    let from_text = Parser::new(Place::Return)
        .route(Route::new().on_unknown(OnUnknown::Keep))
        .parse(r#"x_later(1, ")")"#);
    let mut decoder =
        Decoder::new(ctx, Route::new().writer(Release::LLVM_23).on_unknown(OnUnknown::Keep));
    decoder.group(&[1, 1, 0, 39, 0, 9000, 1, 9001, 7]).unwrap();
    let unknown =
        decoder.list(&[1]).unwrap().edit(ctx).add_all(Place::Return, &from_text.unwrap()).finish();
    [new, unknown]
}

#[test]
fn lines_of_0_1_1_read_back_and_print_the_same() {
    let (ctx, sample) = (Context::new(), stored("0.1.1.lines"));
    let [new, unknown] = expected_of_0_1_1(&ctx);
    let lists = [new, unknown, AttrList::new(), expected(&ctx)];
    assert_eq!(sample.lines().count(), lists.len());
    for (line, list) in sample.lines().zip(lists) {
        assert_eq!(list.to_string(), line);
        assert_eq!(ctx.parse_list(line), Ok(list));
    }
}

#[test]
fn records_of_0_1_1_open_whole() {
    let ctx = Context::new();
    let mut decoder = Decoder::new(&ctx, Release::LLVM_23);
    for line in stored("0.1.1.records").lines() {
        decoder.group(&Vec::from_iter(line.split(' ').map(|n| n.parse().unwrap()))).unwrap();
    }
    let with_ids = ctx.import_with(&expected_of_0_1_1(&ctx)[0], |_| irattr::Type::from_id(7));
    assert_eq!(decoder.list(&[1, 2, 3, 4]), Ok(with_ids));
}

/// Users keep these in caches. The values are from another implementation of SipHash-2-4.
#[test]
fn fingerprints_never_change() {
    let set = attrs(r#"align 8 nonnull dead_on_return byval({i8}) "k"="\FF""#);
    let list =
        Context::new().parse_list("arg1 { nonnull } fn { memory(target_mem: read) }").unwrap();
    assert_eq!(AttrBuilder::new().fingerprint(), 0xc4235c5247d6521c_1e924b9d737700d7);
    assert_eq!(set.fingerprint(), 0x986dbccc10f08d31_eb752a70960c6088);
    assert_eq!(list.fingerprint(), 0x68cec8b9670d5c44_729eaf8cb38e3140);
    assert_eq!(Attr::COLD.fingerprint(), attrs("cold").fingerprint());
}

#[cfg(feature = "serde")]
mod with_serde {
    use serde::de::DeserializeSeed;

    use super::*;

    type Sample = (Attr, AttrBuilder, AttrList, AttrList);

    #[test]
    fn data_opens_whole_and_is_written_the_same() {
        let bare = attrs(r#"byval sret(<type 7>) "k""#);
        let sample =
            (Attr::string(b"\xFF", "\n"), bare, AttrList::new(), expected(&Context::new()));
        assert_eq!(serde_json::from_str::<Sample>(&stored("0.1.json")).unwrap(), sample);
        assert_eq!(serde_json::to_string_pretty(&sample).unwrap(), stored("0.1.json").trim_end());
    }

    #[test]
    fn data_of_0_1_1_opens_whole_and_is_written_the_same() {
        let (sample, json) = (expected_of_0_1_1(&Context::new()), stored("0.1.1.json"));
        assert_eq!(serde_json::from_str::<[AttrList; 2]>(&json).unwrap(), sample);
        assert_eq!(serde_json::to_string_pretty(&sample).unwrap(), json.trim_end());
    }

    #[test]
    fn a_seed_chooses_the_context() {
        let (ctx, json) = (Context::new(), r#"{"ret": "noundef"}"#);
        let seeded = ctx.list_seed().deserialize(&mut serde_json::Deserializer::from_str(json));
        assert!(Context::ptr_eq(seeded.unwrap().context().unwrap(), &ctx));
        let plain: AttrList = serde_json::from_str(json).unwrap();
        assert!(Context::ptr_eq(plain.context().unwrap(), Context::global()));
    }

    #[test]
    fn bad_data_is_an_error_that_names_it() {
        let message = |json| serde_json::from_str::<AttrList>(json).unwrap_err().to_string();
        assert!(message(r#"{"arg4294967296": ""}"#).contains("unknown place `arg4294967296`"));
        assert!(message(r#"{"fn": "shiny"}"#).contains("`fn`: 1:1: unknown attribute `shiny`"));
        assert!(message(r#"{"fn": "hot", "fn": "cold"}"#).contains("`fn` is named twice"));
    }
}

#[test]
fn a_function_that_was_stored_half_upgraded_keeps_both_halves() {
    for (stored, whole) in [
        ("readonly memory(argmem: readwrite)", "memory(argmem: read)"),
        ("writeonly memory(inaccessiblemem: readwrite)", "memory(inaccessiblemem: write)"),
    ] {
        let list: irattr::AttrList = format!("fn {{ {stored} }}").parse().unwrap();
        assert_eq!(list.to_string(), format!("fn {{ {whole} }}"));
        #[cfg(feature = "serde")]
        assert_eq!(list, serde_json::from_value(serde_json::json!({ "fn": stored })).unwrap());
    }
}
