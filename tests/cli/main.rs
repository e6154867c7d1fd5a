//! The `irattr` command, run as its users run it.

mod commands;
mod files;
mod run;
