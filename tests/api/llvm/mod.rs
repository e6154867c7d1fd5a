//! Comparisons with LLVM's own programs. Run them with `cargo test -- --ignored`.

mod c_api;
mod compilers;
#[cfg(feature = "llvm-c")]
mod llvm_c;
mod meaning;
mod releases;
mod verifier;
