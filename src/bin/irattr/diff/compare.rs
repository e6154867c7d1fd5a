//! Which item of one file is which of the other.

use std::collections::HashMap;
use std::rc::Rc;

use irattr::Place;
use irattr::module::{Callee, Module};

use super::changes::{BLANK, Differ, List, Which};
use super::pairing::{Pair, Pairing};
use super::report::{Changed, ChangedCall, Name, Report};
use super::side::{Item, Side, Subject};
use crate::args::DiffArgs;
use crate::names::Naming;
use crate::rows::SiteName;

/// An item with all that is compared of it.
struct Compared<'m> {
    item: Item<'m>,
    list: List,
    /// `None` if calls are not compared, or if it has no body.
    calls: Option<Vec<Call>>,
}

struct Call {
    index: usize,
    /// A position in [`Comparison::callees`].
    callee: usize,
    list: List,
}

impl Compared<'_> {
    /// Equal for items between which nothing would be reported.
    fn look(&self) -> (usize, Vec<(usize, usize)>) {
        let calls = self.calls.iter().flatten().map(|call| (call.callee, call.list.look));
        (self.list.look, calls.collect())
    }
}

/// The comparison of two files.
pub(super) struct Comparison<'a> {
    args: &'a DiffArgs,
    differ: Differ<'a>,
    /// Each name that is called, once.
    callees: Vec<Rc<str>>,
    callees_by_name: HashMap<Rc<str>, usize>,
    callees_by_module: HashMap<(*const Module, Option<Callee>), usize>,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(args: &'a DiffArgs) -> Comparison<'a> {
        Comparison {
            args,
            differ: Differ::new(args),
            callees: Vec::new(),
            callees_by_name: HashMap::new(),
            callees_by_module: HashMap::new(),
        }
    }

    /// `file` is the path that the two have in their directories.
    pub(super) fn run(mut self, sides: &[Side<'_>; 2], file: Option<&str>, report: &mut Report) {
        let [before, after] = sides;
        let new_names = after.order.iter().filter(|name| before.named(name).is_empty());
        for name in before.order.iter().chain(new_names) {
            let is_ambiguous = sides.iter().any(|side| {
                let items = side.named(name);
                items.iter().any(|item| item.member() != items[0].member())
            });
            let name_of = |it: &Compared<'_>| Name {
                function: name.to_string(),
                file: file.map(Into::into),
                member: it.item.member().filter(|_| is_ambiguous).map(Into::into),
            };
            let items = [0, 1].map(|which| {
                Vec::from_iter(sides[which].named(name).iter().map(|it| self.prepare(which, *it)))
            });
            for pair in pairs(sides, &items) {
                if let [Some(old), Some(new)] = pair {
                    let changes = self.differ.changes(old.list, new.list);
                    let calls = self.changed_calls(old, new);
                    if changes.is_some() || !calls.is_empty() {
                        let changes = changes.unwrap_or_default();
                        report.functions.push(Changed { name: name_of(new), changes, calls });
                    }
                    continue;
                }
                let is_shown = |it: &&Compared<'_>| {
                    !it.item.is_plain_variable() && self.is_of_interest(it.list)
                };
                let [old, new] = pair.map(|it| Some(name_of(it.filter(is_shown)?).to_string()));
                report.only_before.extend(old);
                report.only_after.extend(new);
            }
        }
    }

    fn prepare<'m>(&mut self, which: Which, item: Item<'m>) -> Compared<'m> {
        let list = match item.subject {
            Subject::Function(function) => self.differ.list(which, function.attrs()),
            Subject::Variable(variable) => {
                self.differ.list_of_sets(which, [(Place::Function, variable.attrs())])
            }
        };
        let calls = item.definition().filter(|_| self.args.calls).map(|function| {
            let calls = function.calls().iter().enumerate().map(|(index, site)| Call {
                index,
                callee: self.callee(&item.unit.module, site.callee()),
                list: self.differ.list(which, site.attrs()),
            });
            calls.collect()
        });
        Compared { item, list, calls }
    }

    fn callee(&mut self, module: &Module, callee: Option<Callee>) -> usize {
        let naming = Naming { demangle: self.args.demangle };
        *self.callees_by_module.entry((module, callee)).or_insert_with(|| {
            let name = match callee {
                Some(Callee::Function(index)) => {
                    let function = &module.functions()[index];
                    naming.name(function.name(), &function.symbol())
                }
                Some(Callee::Alias(index)) => {
                    let alias = &module.aliases()[index];
                    naming.name(alias.name(), &alias.symbol())
                }
                Some(Callee::InlineAsm) => "inline assembly".into(),
                _ => "a pointer".into(),
            };
            *self.callees_by_name.entry(name.into()).or_insert_with_key(|name| {
                self.callees.push(name.clone());
                self.callees.len() - 1
            })
        })
    }

    fn changed_calls(&mut self, old: &Compared<'_>, new: &Compared<'_>) -> Vec<ChangedCall> {
        let (Some(before), Some(after)) = (&old.calls, &new.calls) else { return Vec::new() };
        // What is unchanged is paired first, so that moving a call or adding one disturbs no other.
        let pairs = Pairing::new(before, after)
            .by(|call| Some((call.callee, call.list.look)))
            .by(|call| Some(call.callee))
            .finish();
        let changed = pairs.filter_map(|pair @ [old, new]| {
            let either = old.or(new)?;
            let changes = match old.zip(new) {
                Some((old, new)) => self.differ.changes(old.list, new.list)?,
                None => self.is_of_interest(either.list).then(Rc::default)?,
            };
            let [before, after] = pair.map(|call| call.map(|call| SiteName::Call(call.index)));
            Some(ChangedCall {
                callee: self.callees[either.callee].clone(),
                before,
                after,
                changes,
            })
        });
        changed.collect()
    }

    /// Whether to show a site that only one file has: with `--attribute`, only if it has one.
    fn is_of_interest(&self, list: List) -> bool {
        self.args.attribute.is_empty() || list.look != BLANK
    }
}

/// Pairs off the items that share one name.
fn pairs<'s, 'm>(
    sides: &[Side<'m>; 2],
    [before, after]: &'s [Vec<Compared<'m>>; 2],
) -> Vec<Pair<'s, Compared<'m>>> {
    if before.len() <= 1 && after.len() <= 1 {
        return vec![[before.first(), after.first()]];
    }
    let member = |it: &Compared<'m>| it.item.member();
    let origin =
        |it: &Compared<'m>| (it.item.unit.module.source_filename(), it.item.printed_name());
    // A local belongs to its member, unless the other file has no member of that name.
    let is_free = |it: &Compared<'m>| {
        !it.item.is_local() || !sides.iter().all(|side| side.members.contains(&member(it)))
    };
    // An archive may hold two members of one name, and one object many modules. The name of
    // the source tells those apart, and failing that, what is unchanged is paired first.
    Pairing::new(before, after)
        .by(|it| Some((member(it), origin(it), it.look())))
        .by(|it| Some((member(it), origin(it))))
        .by(|it| Some((member(it), it.look())))
        .by(|it| is_free(it).then(|| (origin(it), it.look())))
        .by(|it| is_free(it).then(|| origin(it)))
        .by(|it| is_free(it).then(|| it.look()))
        .by(|it| Some(member(it)))
        .by(|it| is_free(it).then_some(()))
        .finish()
        .collect()
}
