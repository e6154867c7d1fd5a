//! The `irattr` command, run as its users run it.

mod abi;
#[path = "../modules/bitstream.rs"]
#[allow(dead_code)]
mod bitstream;
mod clang_23;
mod commands;
mod containers;
mod diff;
mod edit;
mod files;
mod inline;
#[cfg(unix)]
mod manual;
#[cfg(target_os = "linux")]
mod memory;
mod releases;
mod run;
mod targets;
