//! The faults that LLVM's verifier finds in one function or call.

use std::io;

use irattr::Kind;
use irattr::module::Function;
use irattr::rules::Rules;

use super::report::{Entry, Reporter};
use crate::rows::{PlaceName, SiteName};

/// Returns how many sites could not be checked.
pub(super) fn verify(rules: Rules, reporter: &mut Reporter<'_>) -> io::Result<usize> {
    let module = &reporter.unit.module;
    let mut faults = module.verify(rules).peekable();
    while let Some((function, call, first)) = faults.next() {
        let site = call.map_or(function.site(), |call| &function.calls()[call]);
        let mut of_site = vec![first];
        while let Some((.., fault)) =
            faults.next_if(|next| std::ptr::eq(next.0, function) && next.1 == call)
        {
            of_site.push(fault);
        }
        of_site.sort_by_cached_key(|fault| site.span_of(fault).map(|span| span.start));
        for fault in &of_site {
            let span = site.span_of(fault);
            let entry = Entry {
                position: reporter.position(span.as_ref()),
                message: fault.message(),
                function: function.name(),
                site: call.map_or(SiteName::Own, SiteName::Call),
                place: PlaceName(fault.place()),
                kinds: fault.kinds().iter().copied().map(Kind::name).collect(),
                keys: fault.keys().map(String::from_utf8_lossy).collect(),
                check: None,
                callee: None,
            };
            reporter.write(&entry, span)?;
        }
    }
    let sites = module.functions().iter().flat_map(Function::sites);
    Ok(sites.filter(|site| site.signature().is_none()).count())
}
