//! Against the real libraries, by Debian's names for them. To try another:
//! `IRATTR_LIBLLVM=23:/path/to/libLLVM.so cargo test --example llvm_c_api -- --ignored random`.

#[expect(dead_code, reason = "shared with the tests of `api`, which use all of it")]
#[path = "../../tests/support/arbitrary.rs"]
mod arbitrary;

use fastrand::Rng;
use irattr::module::Reader;
use irattr::text::{Parser, Printer};
use irattr::{Context, Kind};

use super::*;

const LIBRARIES: [&str; 3] = ["14:libLLVM-14.so.1", "19:libLLVM.so.19.1", "22:libLLVM.so.22.1"];

fn load(library: &str) -> Result<Host, Failure> {
    let (major, path) = library.split_once(':').ok_or("expected RELEASE:LIBRARY")?;
    Host::load(Release::new(major.parse()?)?, path)
}

#[test]
#[ignore = "needs the libraries of LLVM 14 and 22"]
fn retired_kinds_go_both_ways_and_what_is_lost_is_reported() -> Result<(), Failure> {
    let old = r#"lost: result: `range(i64 1, 9)` is dropped
lost: parameter 0: `initializes((0, 8))` is dropped
LLVM: declare noundef i64 @f(i64* nocapture byval(i64)) #0
LLVM: attributes #0 = { argmemonly nounwind readonly willreturn "k"="v" }
back: function: nounwind willreturn memory(argmem: read) "k"="v"
back: result: noundef
back: parameter 0: byval(i64) captures(none)
"#;
    let new = r#"lost: parameter 0: `initializes((0, 8))` is dropped
LLVM: declare noundef range(i64 1, 9) i64 @f(ptr byval(i64) captures(none)) #0
LLVM: attributes #0 = { nounwind willreturn memory(argmem: read) "k"="v" }
back: function: nounwind willreturn memory(argmem: read) "k"="v"
unread: result: `range`
back: result: noundef
back: parameter 0: byval(i64) captures(none)
"#;
    assert_eq!(demonstrate(&load(LIBRARIES[0])?)?, old);
    assert_eq!(demonstrate(&load(LIBRARIES[2])?)?, new);
    Ok(())
}

#[test]
#[ignore = "needs the library of LLVM 22"]
fn a_library_of_another_release_is_refused() {
    let error = load("21:libLLVM.so.22.1").err().unwrap().to_string();
    assert!(error.ends_with("so it is not LLVM 21"), "{error}");
}

/// Compares both ways with the way through text. Returns whether the release takes the set.
fn agrees_with_text(host: &Host, place: Place, spelled: &AttrBuilder) -> Result<bool, Failure> {
    let (function, mut attrs) = (host.declare(), spelled.clone());
    let written = unsafe { function.write(place, attrs.map_types(|_| host.int())) };
    let Ok(printed) = Printer::new().print_for(host.bridge.release(), place, spelled) else {
        assert!(written.is_err(), "{spelled}");
        return Ok(false);
    };
    let mut expected = Parser::new(place).parse(printed.text())?;
    assert_eq!(
        written?.len(),
        printed.losses().len() + usize::from(expected.has(Kind::INITIALIZES))
    );

    let modules = Reader::new().read(&Context::new(), host.print(&function))?;
    let in_llvm = modules[0].functions()[0].sites().next().unwrap().attrs().get(place).to_builder();
    assert_eq!(in_llvm, *expected.remove(Kind::INITIALIZES), "{spelled}");

    let imported = unsafe { function.read(place) }?;
    assert_eq!(imported.unread() == [Kind::RANGE], expected.has(Kind::RANGE), "{spelled}");
    assert_eq!(imported.into_attrs(), *expected.remove(Kind::RANGE).map_types(|_| host.int()));
    Ok(true)
}

#[test]
#[ignore = "needs the libraries of LLVM 14, 19 and 22"]
fn random_sets_arrive_and_return_as_they_do_in_text() -> Result<(), Failure> {
    let (chosen, int) = (std::env::var("IRATTR_LIBLLVM").ok(), "i64".parse::<Type>()?);
    for library in chosen.as_deref().map_or(LIBRARIES.to_vec(), |library| vec![library]) {
        let (host, mut rng, mut taken) = (load(library)?, Rng::with_seed(1), 0);
        for place in arbitrary::PLACES.repeat(1000) {
            let mut attrs = arbitrary::set(&mut rng, place);
            // Before 13 some of these print without their type, which the parser does not take.
            attrs.retain(|attr| host.bridge.release().major() >= 13 || attr.as_type().is_none());
            // LLVM prints keys without escapes, so only plain ones can be read from its text.
            attrs.retain(|attr| {
                attr.key().is_none_or(|key| key.iter().all(u8::is_ascii_alphanumeric))
            });
            taken += usize::from(agrees_with_text(&host, place, attrs.map_types(|_| int.clone()))?);
        }
        assert!(taken > 2000, "{library} took only {taken} sets");
    }
    Ok(())
}
