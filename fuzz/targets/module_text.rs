//! Reads a `.ll` file.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| irattr_fuzz::check_module(text));
