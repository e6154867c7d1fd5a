//! The `irattr` command, run as its users run it. Most tests are the pages in `cases`, which
//! `pages.rs` explains. The others need code to make their input or to judge the output.

mod compilers;
mod edit;
mod inferred;
mod inline;
#[cfg(target_os = "linux")]
mod memory;
#[cfg(unix)]
mod pages;
#[cfg(unix)]
mod replacing;
#[path = "../support/mod.rs"]
mod support;
