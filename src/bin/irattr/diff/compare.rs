//! Which item of one file is which of the other, and how the two differ.

use std::borrow::Cow;
use std::collections::BTreeMap;

use irattr::module::{Callee, Module, Site};
use irattr::{Attr, AttrList, AttrSet, Place};

use super::names::Naming;
use super::pairing::{Pair, Pairing};
use super::report::{Change, Changed, ChangedCall, Report, qualified};
use super::side::{Item, Side};
use crate::args::DiffArgs;
use crate::rows::{PlaceName, SiteName, name_of};

/// The attributes of a site that the options let us see.
type View = Vec<(Place, Attr)>;

struct Call<'m> {
    index: usize,
    callee: Cow<'m, str>,
    attrs: &'m AttrList,
}

pub(super) struct Comparison<'a> {
    pub(super) args: &'a DiffArgs,
    pub(super) naming: Naming,
}

impl Comparison<'_> {
    pub(super) fn files(&self, sides: &[Side<'_>; 2]) -> Report {
        let [before, after] = sides;
        let new_names = after.order.iter().filter(|name| before.named(name).is_empty());
        let mut report = Report::default();
        for name in before.order.iter().chain(new_names) {
            let is_ambiguous = sides.iter().any(|side| {
                let items = side.named(name);
                items.iter().any(|item| item.member() != items[0].member())
            });
            for pair in self.pairs(sides, name) {
                let member =
                    |item: &Item<'_>| item.member().filter(|_| is_ambiguous).map(Into::into);
                let lone = |item: &Item<'_>| {
                    let is_shown = !item.is_plain_variable() && self.is_of_interest(item.sets());
                    is_shown.then(|| qualified(name, item.member().filter(|_| is_ambiguous)))
                };
                match pair {
                    [Some(old), Some(new)] => {
                        let changes = self.changes(old.sets(), new.sets());
                        let calls = self.changed_calls(old, new);
                        if !changes.is_empty() || !calls.is_empty() {
                            let function = name.to_string();
                            report.add(Changed { function, member: member(new), changes, calls });
                        }
                    }
                    [old, new] => {
                        report.only_before.extend(old.and_then(lone));
                        report.only_after.extend(new.and_then(lone));
                    }
                }
            }
        }
        report
    }

    fn pairs<'s, 'm>(&self, sides: &'s [Side<'m>; 2], name: &str) -> Vec<Pair<'s, Item<'m>>> {
        let [before, after] = [0, 1].map(|side| sides[side].named(name));
        if before.len() <= 1 && after.len() <= 1 {
            return vec![[before.first(), after.first()]];
        }
        let source = |item: &Item<'m>| item.unit.module.source_filename();
        // A local belongs to its member, unless the other file has no member of that name.
        let is_free = |item: &Item<'m>| {
            !item.is_local() || !sides.iter().all(|side| side.members.contains(&item.member()))
        };
        // An archive may hold two members of one name, and one object many modules. The name of
        // the source tells those apart, and failing that, what is unchanged is paired first.
        Pairing::new(before, after)
            .by(|item| {
                Some((item.member(), source(item), item.printed_name(), self.contents(item)))
            })
            .by(|item| Some((item.member(), source(item), item.printed_name())))
            .by(|item| Some((item.member(), self.contents(item))))
            .by(|item| {
                is_free(item).then(|| (source(item), item.printed_name(), self.contents(item)))
            })
            .by(|item| is_free(item).then(|| (source(item), item.printed_name())))
            .by(|item| is_free(item).then(|| self.contents(item)))
            .by(|item| Some(item.member()))
            .by(|item| is_free(item).then_some(()))
            .finish()
            .collect()
    }

    /// All that is compared of an item.
    fn contents<'m>(&self, item: &Item<'m>) -> (View, Vec<(Cow<'m, str>, View)>) {
        let calls = self.calls(item).into_iter().flatten();
        let calls = calls.map(|call| (call.callee, self.view(call.attrs.iter())));
        (self.view(item.sets()), calls.collect())
    }

    /// `None` if calls are not compared, or if it has no body.
    fn calls<'m>(&self, item: &Item<'m>) -> Option<Vec<Call<'m>>> {
        let function = item.definition().filter(|_| self.args.calls)?;
        let calls = function.calls().iter().enumerate().map(|(index, site)| Call {
            index,
            callee: self.callee(&item.unit.module, site),
            attrs: site.attrs(),
        });
        Some(calls.collect())
    }

    fn callee<'m>(&self, module: &'m Module, site: &Site) -> Cow<'m, str> {
        match site.callee() {
            Some(Callee::Function(index)) => {
                let function = &module.functions()[index];
                self.naming.name(function.name(), &function.symbol())
            }
            Some(Callee::Alias(index)) => {
                let alias = &module.aliases()[index];
                self.naming.name(alias.name(), &alias.symbol())
            }
            Some(Callee::InlineAsm) => "inline assembly".into(),
            _ => "a pointer".into(),
        }
    }

    fn changed_calls(&self, old: &Item<'_>, new: &Item<'_>) -> Vec<ChangedCall> {
        let Some((before, after)) = self.calls(old).zip(self.calls(new)) else { return Vec::new() };
        // What is unchanged is paired first, so that moving a call or adding one disturbs no other.
        let pairs = Pairing::new(&before, &after)
            .by(|call| Some((&call.callee, self.view(call.attrs.iter()))))
            .by(|call| Some(&call.callee))
            .finish();
        let changed = pairs.filter_map(|pair @ [old, new]| {
            let either = old.or(new)?;
            let changes = match old.zip(new) {
                Some((old, new)) => Some(self.changes(old.attrs.iter(), new.attrs.iter()))
                    .filter(|changes| !changes.is_empty())?,
                None => self.is_of_interest(either.attrs.iter()).then(Vec::new)?,
            };
            let [before, after] = pair.map(|call| call.map(|call| SiteName::Call(call.index)));
            Some(ChangedCall { callee: either.callee.to_string(), before, after, changes })
        });
        changed.collect()
    }

    fn sees(&self, attr: &Attr) -> bool {
        let DiffArgs { attribute, ignore, .. } = self.args;
        (attribute.is_empty() || attribute.iter().any(|wanted| wanted.matches(attr)))
            && !ignore.iter().any(|ignored| ignored.matches(attr))
    }

    fn view<'m>(&self, sets: impl IntoIterator<Item = (Place, &'m AttrSet)>) -> View {
        let attrs = sets.into_iter().flat_map(|(place, set)| set.iter().map(move |a| (place, a)));
        attrs.filter(|(_, attr)| self.sees(attr)).collect()
    }

    /// Whether to show a site that only one file has: with `--attribute`, only if it has one.
    fn is_of_interest<'m>(&self, sets: impl IntoIterator<Item = (Place, &'m AttrSet)>) -> bool {
        self.args.attribute.is_empty() || !self.view(sets).is_empty()
    }

    fn changes<'m>(
        &self,
        old: impl IntoIterator<Item = (Place, &'m AttrSet)>,
        new: impl IntoIterator<Item = (Place, &'m AttrSet)>,
    ) -> Vec<Change> {
        let sides = [Vec::from_iter(old), Vec::from_iter(new)];
        if sides[0] == sides[1] {
            return Vec::new();
        }
        let mut by_name = BTreeMap::<(Place, String), [Option<Attr>; 2]>::new();
        for (side, sets) in sides.into_iter().enumerate() {
            for (place, set) in sets {
                for attr in set.iter() {
                    let key = (place, name_of(&attr));
                    by_name.entry(key).or_default()[side] = Some(attr);
                }
            }
        }
        let differing = by_name.into_iter().filter(|(_, sides)| {
            sides[0] != sides[1] && sides.iter().flatten().any(|attr| self.sees(attr))
        });
        let changes = differing.map(|((place, attribute), sides)| {
            let [before, after] = sides.map(|attr| attr.map(|attr| attr.to_string()));
            Change { place: PlaceName(place), attribute, before, after }
        });
        changes.collect()
    }
}
