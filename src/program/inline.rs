//! Calls that attributes keep from being inlined, although nobody asked for that.

use std::cell::LazyCell;

use hashbrown::HashMap;

use super::finding::Finding;
use super::linking::{Named, Program};
use crate::module::Module;
use crate::reason::{InlineDecision, InlineReason, InlineVerdict, TargetFeatures};
use crate::rules::{Conflict, Rules};
use crate::{AttrSet, Error, Place};

impl Program {
    /// Returns the direct calls of `module` that are not inlined, or might not be, because caller
    /// and callee were compiled with different options, in module order.
    ///
    /// The causes are those of [`inline_decision`](Rules::inline_decision), by `rules` for the
    /// module's target: features that the caller lacks, `"no-builtins"`, sanitizers, and so on. A
    /// finding [is certain](Finding::is_certain) only where LLVM surely refuses. A call is left out
    /// if something deliberate forbids inlining anyway, such as `noinline` or a weak callee.
    ///
    /// # Errors
    /// Fails if `module` or one of the program's was read without
    /// [`signatures`](crate::module::Reader::signatures).
    ///
    /// ```
    /// use irattr::module::Reader;
    /// use irattr::program::Program;
    /// use irattr::rules::Rules;
    /// use irattr::{Context, Kind};
    ///
    /// let text = "
    ///     define void @checked() sanitize_address { ret void }
    ///     define void @main() { call void @checked() ret void }";
    /// let module = &Reader::new().read(&Context::new(), text)?[0];
    /// let finding = Program::new().check_inlining(module, Rules::ANY)?.next().unwrap();
    /// assert_eq!(
    ///     finding.to_string(),
    ///     "@main, call 0: @checked cannot be inlined: \
    ///      the callee has `sanitize_address`, but the caller does not"
    /// );
    /// assert_eq!(finding.kinds(), [Kind::SANITIZE_ADDRESS]);
    /// assert_eq!(&text[finding.span().unwrap()], "@checked");
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn check_inlining<'m>(
        &self,
        module: &'m Module,
        rules: Rules,
    ) -> Result<impl Iterator<Item = Finding<'m>>, Error> {
        self.ensure_signatures(module)?;
        let rules = module.triple().map_or(rules, |triple| rules.for_target(triple));
        // Few sets of function attributes serve all calls, and comparing features is slow.
        let mut known = HashMap::new();
        let vector_passers = LazyCell::new(|| self.bodies.vector_passers_seen_from(module));
        let calls = module.functions().iter().flat_map(|function| {
            function.calls().iter().enumerate().map(move |(call, site)| (function, call, site))
        });
        Ok(calls.filter_map(move |(function, call, site)| {
            let named = Named::of(module, site.callee()?)?;
            // The inliner takes the body at hand, unless the linker may put another in its place.
            let (list, callee) =
                if named.function.is_definition() && !named.linkage.is_interposable() {
                    (named.function.attrs(), named.counterpart())
                } else {
                    let definition =
                        self.linked_to(named).filter(|d| !d.interface.linkage.is_interposable())?;
                    (&definition.interface.attrs, definition.counterpart(named))
                };
            let sets = [function.attrs(), site.attrs(), list].map(|list| list.get(Place::Function));
            let decision = known
                .entry(sets.map(AttrSet::address))
                .or_insert_with(|| rules.inline_decision(sets[0], sets[1], sets[2]));
            let (reasons, is_certain) = obstacles(decision, || vector_passers(named))?;
            let causes = Vec::from_iter(reasons.iter().map(ToString::to_string)).join("; ");
            let message = if is_certain {
                format!("{} cannot be inlined: {causes}", callee.name)
            } else {
                format!("cannot tell whether {} can be inlined: {causes}", callee.name)
            };
            let mut keys =
                Vec::from_iter(reasons.iter().filter_map(|reason| key(reason)).map(Box::from));
            keys.dedup();
            Some(Finding {
                function,
                call: Some(call),
                place: Place::Function,
                kinds: reasons.iter().filter_map(|reason| conflict(reason)?.kind()).collect(),
                keys,
                message,
                callee,
                is_certain,
            })
        }))
    }
}

/// The reasons to report, if there are any, and whether they are certain.
fn obstacles(
    decision: &InlineDecision,
    callee_passes_vectors: impl Fn() -> bool,
) -> Option<(Vec<&InlineReason>, bool)> {
    let verdict = decision.verdict();
    let reasons = decision.reasons().iter().filter(|reason| reason.verdict() == verdict);
    let stands =
        |reason: &&InlineReason| **reason != InlineReason::CallsInBody || callee_passes_vectors();
    let reasons = Vec::from_iter(reasons.filter(stands));
    let is_accident = !reasons.is_empty() && !reasons.iter().any(|reason| reason.is_deliberate());
    is_accident.then_some((reasons, verdict == InlineVerdict::Never))
}

fn conflict(reason: &InlineReason) -> Option<&Conflict> {
    match reason {
        InlineReason::Incompatible(conflict) | InlineReason::Undecided(conflict) => Some(conflict),
        _ => None,
    }
}

/// The key of the string attribute that a reason which is not deliberate is about.
fn key(reason: &InlineReason) -> Option<&[u8]> {
    conflict(reason).map_or(Some(TargetFeatures::KEY.as_bytes()), Conflict::key)
}
