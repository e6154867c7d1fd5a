//! Which features a function has, given its target, its processor and the features that it lists.
//!
//! The lists alone mislead: rustc names only the processor `x86-64` where clang also lists its
//! seven features, and `+avx2` brings `avx` with it.

mod set;
mod subtarget;
mod table;
mod target;

pub(crate) use set::FeatureSet;
pub(crate) use subtarget::Subtarget;
pub(crate) use target::Target;

pub(crate) const CPU_KEY: &str = "target-cpu";
pub(crate) const TUNING_KEY: &str = "tune-cpu";
pub(crate) const FEATURES_KEY: &str = "target-features";
pub(crate) const SOFT_FLOAT_KEY: &str = "use-soft-float";
pub(crate) const BACK_CHAIN_KEY: &str = "backchain";

/// A feature's name, and whether it is turned on.
pub(crate) type Mention<'a> = (&'a str, bool);
