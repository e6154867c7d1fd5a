//! Reads a `.bc` file.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    if !irattr::module::is_bitcode(bytes) {
        return Corpus::Reject;
    }
    irattr_fuzz::check_module(bytes);
    Corpus::Keep
});
