//! Calls that attributes keep from being inlined, although nobody asked for that.

use hashbrown::HashMap;

use super::finding::Finding;
use super::linking::{Named, Program};
use super::targets;
use crate::attr::escape::Excerpt;
use crate::module::Module;
use crate::reason::{InlineReason, InlineVerdict, TargetFeatures};
use crate::rules::Rules;
use crate::{Attrs, Error, Kind, Place};

impl Program {
    /// Returns the direct calls of `module` that cannot be inlined because caller and callee were
    /// compiled with different options, in module order.
    ///
    /// The causes are those of [`inline_decision`](Rules::inline_decision): target
    /// features that the caller lacks, `"no-builtins"`, sanitizers, and so on. A call is left out
    /// if something deliberate forbids inlining anyway, such as `noinline` or a weak callee.
    ///
    /// On x86, AArch64 and WebAssembly it knows what each processor has and what each feature
    /// implies. Elsewhere it compares the listed features, and says that the caller *may* lack one.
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
        // Few sets of function attributes serve all calls, and comparing features is slow.
        let mut known = HashMap::new();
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
            let obstacles = known.entry(sets.map(crate::AttrSet::address));
            let Obstacles { kinds, keys, causes } = obstacles
                .or_insert_with(|| Obstacles::of(rules, module.triple(), sets.map(|set| &**set)))
                .clone();
            (!causes.is_empty()).then(|| Finding {
                function,
                call: Some(call),
                place: Place::Function,
                kinds,
                keys,
                message: format!("{} cannot be inlined: {}", callee.name, causes.join("; ")),
                callee,
                is_certain: true,
            })
        }))
    }
}

#[derive(Clone, Default)]
struct Obstacles {
    kinds: Vec<Kind>,
    keys: Vec<Box<[u8]>>,
    causes: Vec<String>,
}

impl Obstacles {
    fn of(rules: Rules, triple: Option<&str>, [caller, call, callee]: [&Attrs; 3]) -> Obstacles {
        let decision = rules.inline_decision(caller, call, callee);
        let reasons = decision.reasons();
        let mut obstacles = Obstacles::default();
        if reasons.iter().any(|r| r.is_deliberate() && r.verdict() == InlineVerdict::Never) {
            return obstacles;
        }
        if let Some(cause) = lack_of_features(reasons, triple, caller, callee) {
            obstacles.keys.push(TargetFeatures::KEY.as_bytes().into());
            obstacles.causes.push(cause);
        }
        for reason in reasons {
            if let InlineReason::Incompatible(conflict) = reason {
                obstacles.kinds.extend(conflict.kind());
                obstacles.keys.extend(conflict.key().map(Box::from));
                obstacles.causes.push(conflict.to_string());
            }
        }
        obstacles
    }
}

/// Settles the doubts about the target that the decision left, where a table can.
fn lack_of_features(
    reasons: &[InlineReason],
    triple: Option<&str>,
    caller: &Attrs,
    callee: &Attrs,
) -> Option<String> {
    let about_features = reasons.iter().find(|reason| {
        matches!(reason, InlineReason::FeaturesOff(_) | InlineReason::FeaturesMissing(_))
    });
    let other_cpu = reasons.iter().find(|reason| {
        matches!(reason, InlineReason::Undecided(conflict) if conflict.key() == Some(b"target-cpu"))
    });
    about_features.or(other_cpu)?;
    let Some(lacking) = targets::lacking(triple, caller, callee) else {
        // Another processor may well have what the caller does not list.
        let is_telling =
            |r: &&InlineReason| r.verdict() == InlineVerdict::Never || other_cpu.is_none();
        return about_features.filter(is_telling).map(InlineReason::to_string);
    };
    let names = lacking.iter().map(|name| format!("`+{}`", Excerpt(name.as_bytes())));
    let cpus = other_cpu.map(|reason| format!(" ({reason})")).unwrap_or_default();
    (!lacking.is_empty()).then(|| {
        let names = Vec::from_iter(names).join(", ");
        format!("the caller lacks the target features {names}{cpus}")
    })
}
