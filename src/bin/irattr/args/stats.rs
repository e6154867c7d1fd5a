//! The arguments of `irattr stats`, with their help.

use clap::Args;

use super::values::Files;

/// Count sites, distinct lists and sets, and chart the commonest attributes
#[derive(Args)]
#[command(after_help = "Example:\n  irattr stats target/release/deps/*.rlib")]
pub(crate) struct StatsArgs {
    #[command(flatten)]
    pub(crate) input: Files,

    /// How many attributes to chart
    #[arg(long, value_name = "N", default_value_t = 15)]
    pub(crate) top: usize,
}
