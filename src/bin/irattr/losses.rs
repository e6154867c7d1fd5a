//! The sum of what spelling for another release gave up.

use std::collections::BTreeMap;

use irattr::Release;
use irattr::rules::Loss;
use serde::Serialize;

use crate::output::{Output, counted};
use crate::rows::name_of;

/// By the attribute's kind or key.
#[derive(Default, Serialize)]
pub(crate) struct Losses(BTreeMap<String, Counts>);

#[derive(Default, Serialize)]
struct Counts {
    dropped: usize,
    weakened: usize,
}

impl Losses {
    pub(crate) fn count(&mut self, loss: &Loss, times: usize) {
        let counts = self.0.entry(name_of(loss.original())).or_default();
        match loss.replacement() {
            Some(_) => counts.weakened += times,
            None => counts.dropped += times,
        }
    }

    /// `unit` is the noun for what was counted.
    pub(crate) fn warn(&self, release: Release, unit: &str, output: &mut Output) {
        for (name, counts) in &self.0 {
            for (verb, count) in [("dropped", counts.dropped), ("weakened", counts.weakened)] {
                if count > 0 {
                    let count = counted(count, unit);
                    output.warn(format_args!("for {release}, `{name}` is {verb} in {count}"));
                }
            }
        }
    }
}
