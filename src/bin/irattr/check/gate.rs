//! `--require` and `--forbid`, which judge each definition.

use std::collections::HashMap;
use std::io;

use irattr::module::Function;
use irattr::rules::Rules;
use irattr::{AttrList, ErrorKind, Kind, Place};

use super::report::{Entry, Reporter, write_unseen};
use crate::args::CheckArgs;
use crate::filter::NamePattern;
use crate::input::Input;
use crate::names::Naming;
use crate::output::{InputName, Output, Status};
use crate::policy::Condition;
use crate::rows::{PlaceName, SiteName};
use crate::unseen::Unseen;

/// A pattern may give a name as the source has it.
const NAMING: Naming = Naming { demangle: true };

pub(super) struct Gate<'a> {
    args: &'a CheckArgs,
    /// The values of `--function` that no definition has matched so far.
    unmatched: Vec<&'a NamePattern>,
    has_seen_ir: bool,
}

/// One requirement or ban that a list breaks.
struct Breach<'a> {
    option: &'static str,
    conditions: &'a [Condition],
    place: Place,
    complaint: String,
}

impl<'a> Gate<'a> {
    pub(super) fn of(args: &'a CheckArgs) -> Option<Gate<'a>> {
        let is_wanted = !args.require.is_empty() || !args.forbid.is_empty();
        let unmatched = args.function.iter().collect();
        is_wanted.then_some(Gate { args, unmatched, has_seen_ir: false })
    }

    /// Fails for all of a file that cannot be judged, and takes out the modules that lack a part.
    pub(super) fn admit(&mut self, input: &mut Input, output: &mut Output) -> io::Result<()> {
        input.units.retain(|unit| {
            let is_missing = |kind| kind != ErrorKind::UnknownAttribute;
            let missing = unit.module.skipped().iter().find(|it| is_missing(it.kind()));
            input.errors.extend(missing.map(|missing| {
                let message = format!("{}: a gate cannot judge what is missing", missing.message());
                let mut problem = unit.name.problem(message);
                problem.position.line = missing.line();
                problem
            }));
            missing.is_none()
        });
        self.has_seen_ir |= !input.units.is_empty();

        input.unseen.retain(|unseen| match &unseen.symbol {
            Some(symbol) => self.judges("", symbol.as_bytes()),
            None => !self.args.except.iter().any(|pattern| names_file(pattern, &unseen.name)),
        });
        if input.unseen.is_empty() {
            input.lack_of_ir = None;
        }
        input.report(output);
        // Of a whole file, that has said all there is to say.
        let is_part = |it: &&Unseen| it.symbol.is_some() || it.name.member.is_some();
        input.unseen.iter().filter(is_part).try_for_each(|unseen| write_unseen(unseen, output))
    }

    fn judges(&mut self, printed: &str, symbol: &[u8]) -> bool {
        let matches = |it: &NamePattern| it.matches(printed, symbol) || NAMING.matches(it, symbol);
        self.unmatched.retain(|pattern| !matches(pattern));
        let CheckArgs { function, except, .. } = self.args;
        (function.is_empty() || function.iter().any(matches)) && !except.iter().any(matches)
    }

    pub(super) fn judge(&mut self, rules: Rules, reporter: &mut Reporter<'_>) -> io::Result<()> {
        let module = &reporter.unit.module;
        let rules = rules.for_target(module.triple().unwrap_or_default());
        // Most definitions share their list with many others.
        let mut verdicts = HashMap::<&AttrList, Vec<Breach<'_>>>::new();
        for function in module.functions().iter().filter(|function| function.is_definition()) {
            if self.judges(function.name(), &function.symbol()) {
                let verdict = verdicts.entry(function.attrs());
                let breaches = verdict.or_insert_with(|| self.breaches(function.attrs(), rules));
                breaches.iter().try_for_each(|breach| report(function, breach, reporter))?;
            }
        }
        Ok(())
    }

    fn breaches(&self, list: &AttrList, rules: Rules) -> Vec<Breach<'a>> {
        let unmet = self.args.require.iter().flat_map(|it| &it.0).filter_map(|choice| {
            let (conditions, complaint) = (choice.conditions(), choice.complaint(list, rules)?);
            Some(Breach { option: "require", conditions, place: Place::Function, complaint })
        });
        let offences = self.args.forbid.iter().flat_map(|it| &it.0).filter_map(|condition| {
            let (place, complaint) = condition.offence(list, rules)?;
            let conditions = std::slice::from_ref(condition);
            Some(Breach { option: "forbid", conditions, place, complaint })
        });
        unmet.chain(offences).collect()
    }

    /// A gate that had nothing to judge has not been passed.
    pub(super) fn finish(self, output: &mut Output) {
        if self.has_seen_ir {
            for pattern in self.unmatched {
                output.refuse(format_args!("`--function {pattern}` matches no definition"));
            }
        } else if output.status != Status::Failed {
            output.refuse("no file holds LLVM IR, so the gate has nothing to judge");
        }
    }
}

/// Whether `pattern` is the name of the member, or that of its file, or `file(member)`.
fn names_file(pattern: &NamePattern, name: &InputName) -> bool {
    let matches = |path: &str| {
        pattern.matches_text(path)
            || path.rsplit(['/', '\\']).next().is_some_and(|last| pattern.matches_text(last))
    };
    // `lib*` is meant for functions, and must not excuse all that is in an archive.
    let is_for_files = pattern.to_string().contains('.');
    match &name.member {
        Some(member) if matches(member) => true,
        Some(_) => is_for_files && (matches(&name.file) || matches(&name.to_string())),
        None => matches(&name.file),
    }
}

fn report(function: &Function, breach: &Breach<'_>, reporter: &mut Reporter<'_>) -> io::Result<()> {
    let (name, span) = (function.name(), function.site().span());
    let message = match NAMING.name(name, &function.symbol()) {
        in_source if in_source == name => format!("{name} {}", breach.complaint),
        in_source => format!("{name} ({in_source}) {}", breach.complaint),
    };
    let conditions = breach.conditions.iter();
    let entry = Entry {
        position: reporter.position(span.as_ref()),
        message: &message,
        function: name,
        site: SiteName::Own,
        place: PlaceName(breach.place),
        kinds: conditions.clone().filter_map(Condition::kind).map(Kind::name).collect(),
        keys: conditions.filter_map(Condition::key).map(String::from_utf8_lossy).collect(),
        check: Some(breach.option),
        callee: None,
    };
    reporter.write(&entry, span)
}
