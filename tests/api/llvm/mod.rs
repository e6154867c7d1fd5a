//! Comparisons with LLVM's own programs. Run them with `cargo test -- --ignored`.

mod c_api;
mod compilers;
mod meaning;
mod releases;
mod verifier;
