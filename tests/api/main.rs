//! The library above the store, through its public API.

mod arbitrary;
mod c_api;
mod calls;
mod classic;
mod damaged;
mod hosts;
mod limits;
mod llvm;
mod llvm_23;
mod manual;
mod modules;
mod older;
mod payloads;
mod records;
mod rules;
mod stored;
mod support;
mod text;
mod traits;
mod unknown;
