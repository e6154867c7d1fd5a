//! The storage promise: what a release wrote opens whole in every later one.
//!
//! The files in `tests/stored` are never edited. A release that changes a form adds its own.

use irattr::bitcode::Decoder;
use irattr::{AttrList, Context, Place, Release};

use crate::support::{list, path};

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

#[cfg(feature = "serde")]
mod with_serde {
    use irattr::{Attr, AttrBuilder};
    use serde::de::DeserializeSeed;

    use super::*;
    use crate::support::attrs;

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
        assert!(message(r#"{"fn": "shiny"}"#).contains("unknown attribute `shiny`"));
    }
}
