//! The library above the store, through its public API.

mod builders;
mod c_api;
mod classic;
mod errors;
mod limits;
mod llvm;
mod manual;
mod older;
mod payloads;
mod records;
mod retired;
mod routes;
mod rules;
mod stored;
#[path = "../support/mod.rs"]
mod support;
mod text;
mod traits;
mod unknown;
mod verifier;
