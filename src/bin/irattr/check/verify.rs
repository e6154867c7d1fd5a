//! The faults that LLVM's verifier finds in one function or call.

use std::collections::HashSet;
use std::io;

use irattr::Kind;
use irattr::rules::Rules;

use super::report::{Entry, Reporter};
use crate::rows::{PlaceName, sites};

/// Returns how many sites could not be checked.
pub(super) fn verify(rules: Rules, reporter: &mut Reporter<'_>) -> io::Result<usize> {
    let mut unchecked = 0;
    // Most sites share their list and signature with many others, so each pair is verified once.
    let mut sound = HashSet::new();
    for function in reporter.unit.module.functions() {
        for (name, site) in sites(function) {
            let Some(signature) = site.signature() else {
                unchecked += 1;
                continue;
            };
            let pair = (site.attrs(), std::ptr::from_ref(signature));
            if sound.contains(&pair) {
                continue;
            }
            let faults = rules.verify(site.attrs(), signature);
            sound.extend(faults.is_empty().then_some(pair));
            let mut faults = Vec::from_iter(faults.iter().map(|f| (site.span_of(f), f)));
            faults.sort_by_key(|(span, _)| span.as_ref().map(|span| span.start));
            for (span, fault) in faults {
                let entry = Entry {
                    position: reporter.position(span.as_ref()),
                    message: fault.message(),
                    function: function.name(),
                    site: name,
                    place: PlaceName(fault.place()),
                    kinds: fault.kinds().iter().copied().map(Kind::name).collect(),
                    keys: fault.keys().map(String::from_utf8_lossy).collect(),
                    check: None,
                    callee: None,
                };
                reporter.write(&entry, span)?;
            }
        }
    }
    Ok(unchecked)
}
