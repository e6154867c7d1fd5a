//! Files that are cut short or corrupt. `tests/heap.rs` checks what they may allocate.

use fastrand::Rng;
use irattr::Context;
use irattr::OnUnknown;
use irattr::Route;
use irattr::module::{Function, Module, Reader};

use crate::support::{assert_error, data, path, read_rows};

#[test]
fn bitcode_cut_anywhere_is_an_error_or_lost_only_padding() {
    for file in ["opaque-22.bc", "typed-5.bc"] {
        let (bytes, whole) = (data(file), read_rows(data(file)).unwrap());
        for end in 0..bytes.len() {
            assert!(
                read_rows(&bytes[..end]).ok().is_none_or(|rows| rows == whole),
                "{file} at {end}"
            );
        }
    }
}

#[test]
fn compiler_output_cut_anywhere_never_gives_a_partial_answer() {
    let bytes = std::fs::read(path("samples/inventory.ll")).unwrap();
    let whole = read_rows(&bytes).unwrap();
    // Before its first function it is a whole module that has none.
    let first = String::from_utf8_lossy(&bytes).find("\ndefine").unwrap() + 2;
    let line_ends = (first..bytes.len()).filter(|&end| bytes[end] == b'\n');
    for end in (first..bytes.len()).step_by(13).chain(line_ends) {
        match read_rows(&bytes[..end]) {
            Ok(rows) => assert_eq!(rows, whole, "cut at {end}"),
            Err(error) => assert!(error.line().is_some() && error.column().is_some(), "{error}"),
        }
    }
}

#[test]
fn flipped_bits_give_an_error_or_an_answer() {
    let mut rng = Rng::with_seed(7);
    for file in ["opaque-22.bc", "typed-5.bc", "opaque.ll"] {
        let (clean, mut refused) = (data(file), 0);
        for _ in 0..500 {
            let mut bytes = clean.clone();
            (0..rng.u8(1..4)).for_each(|_| bytes[rng.usize(..clean.len())] ^= 1 << rng.u8(..8));
            let on_unknown = if rng.bool() { OnUnknown::Skip } else { OnUnknown::Fail };
            let reader =
                Reader::new().signatures(rng.bool()).route(Route::new().on_unknown(on_unknown));
            let Ok(modules) = reader.read(&Context::new(), &bytes) else {
                refused += 1;
                continue;
            };
            for site in modules.iter().flat_map(Module::functions).flat_map(Function::sites) {
                let faults = site
                    .signature()
                    .map_or(Vec::new(), |it| irattr::rules::Rules::ANY.verify(site.attrs(), it));
                let mut spans = faults.iter().filter_map(|fault| site.span_of(fault));
                assert!(spans.all(|span| bytes.get(span).is_some()));
            }
        }
        assert!((25..498).contains(&refused), "{file}: {refused} of 500 were refused");
    }
}

#[test]
fn a_held_type_that_would_not_read_back_is_an_error() {
    assert_error(read_rows(data("fuzzed/void-by-val.bc")), "cannot be the type of a value");
    assert_error(read_rows("declare void @f(ptr sret(i8 (label)))"), "the type of a parameter");
}
