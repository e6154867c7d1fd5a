//! Parses the attributes of each place, and prints them as they are and for a release.

#![no_main]

use irattr::text::{Parser, Printer};
use irattr::{Place, rules};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    if let Ok(attrs) = Parser::group().parse(text) {
        assert_eq!(Parser::group().parse(Printer::group().print(&attrs)), Ok(attrs));
    }
    for place in [Place::Function, Place::Return, Place::Param(0)] {
        let parse = |text: &[u8]| Parser::new(place).parse(text);
        let (attrs, used) = match Parser::new(place).parse_prefix(text) {
            Ok(prefix) => prefix,
            Err(error) => {
                assert!(text.get(error.span().unwrap()).is_some() && parse(text).is_err());
                continue;
            }
        };
        assert_eq!(parse(&text[..used]).as_ref(), Ok(&attrs));
        assert!(parse(text).ok().is_none_or(|whole| whole == attrs));
        assert_eq!(parse(attrs.to_string().as_bytes()).as_ref(), Ok(&attrs));
        assert_eq!(rules::intersect(&attrs, &attrs).as_ref(), Ok(&attrs));

        let release = irattr_fuzz::release(text.len());
        if let Ok(old) = Printer::new().print_for(release, place, &attrs) {
            assert!(!old.text().contains(char::is_control), "{release}: {old}");
        }
    }
});
