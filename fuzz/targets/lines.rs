//! Parses a list in its line form, a set with unknown attributes, and target features. What is
//! parsed is then reasoned about.

#![no_main]

use irattr::reason::{Null, TargetFeatures, implies_lists};
use irattr::text::Parser;
use irattr::{Context, OnUnknown, Place, Route, rules};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let ctx = Context::new();
    match ctx.parse_list(text) {
        Ok(list) => {
            assert_eq!(ctx.parse_list(list.to_string()).as_ref(), Ok(&list));
            assert!(implies_lists(&list, &list, Null::Valid));
            assert_eq!(rules::intersect_lists(&ctx, &list, &list).as_ref(), Ok(&list));
        }
        Err(error) => assert!(text.as_bytes().get(error.span().unwrap()).is_some(), "{error}"),
    }

    for place in [Place::Function, Place::Param(0)] {
        let parser = || Parser::new(place).route(Route::new().on_unknown(OnUnknown::Keep));
        if let Ok(attrs) = parser().parse(text) {
            assert_eq!(parser().parse(attrs.to_string()).as_ref(), Ok(&attrs));
            assert!(Parser::new(place).parse(text).ok().is_none_or(|known| known == attrs));
            irattr_fuzz::assert_reads_back(&attrs);
        }
    }

    if let Ok(features) = TargetFeatures::new(text) {
        assert_eq!(features.is_subset(features), Some(true));
        assert!(
            features
                .iter()
                .next_back()
                .is_none_or(|(name, is_on)| features.get(name) == Some(is_on))
        );
    }
});
