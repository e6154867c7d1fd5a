//! Values that several commands take.

use std::path::PathBuf;

use clap::Args;
use irattr::Release;
use irattr::rules::Rules;

#[derive(Args)]
pub(crate) struct Files {
    /// Text, bitcode, objects or archives; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
}

/// A release from `oldest` to the newest that the library knows.
fn release_from(oldest: u32, text: &str) -> Result<Release, String> {
    let release = text.parse::<Release>().ok().filter(|release| release.major() >= oldest);
    release
        .ok_or_else(|| format!("expected a release from {oldest} to {}", Release::newest().major()))
}

pub(super) fn release(text: &str) -> Result<Release, String> {
    release_from(5, text)
}

pub(super) fn writer(text: &str) -> Result<Release, String> {
    release_from(3, text)
}

pub(super) fn rules(text: &str) -> Result<Rules, String> {
    Rules::of(release(text)?).map_err(|error| error.to_string())
}
