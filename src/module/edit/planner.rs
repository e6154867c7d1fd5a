//! From the new list of each site to patches.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::groups::{Groups, Version};
use super::patch::{self, Patch, Script};
use super::run::{Patched, Run};
use super::scope::{Extent, Scope, blame};
use super::sites::{SiteEditor, Situation};
use super::spelling::{Outcome, Respelling};
use super::summary;
use crate::module::interner::Interner;
use crate::module::ll::{GroupText, Outline};
use crate::module::model::Module;
use crate::module::site::{Callee, Facts, Site};
use crate::module::source::{Source, What, Written};
use crate::module::symbols::Function;
use crate::rules::Loss;
use crate::{
    AttrBuilder, AttrList, AttrSet, Context, Error, ErrorKind, Kind, Place, Route, SiteKind,
};

/// What is done to each of the sites that are alike.
#[derive(Default)]
struct Plan {
    /// The list before it is respelled.
    new: AttrList,
    patches: Vec<Patch>,
    /// Each `#N`, with its number and the version of the group that it must become.
    group_uses: Vec<(Range<usize>, u64, usize)>,
    /// Indexes among the planner's respellings.
    respellings: Vec<usize>,
    site_count: usize,
}

/// All that the respelling of a set depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct SetChange {
    /// It has the site, and what is known of the value.
    route: Route,
    place: Place,
    old: AttrSet,
    new: AttrSet,
    is_edited: bool,
}

impl SetChange {
    /// For a set that the edit does not touch.
    fn none(route: Route, place: Place, set: &AttrSet) -> SetChange {
        let (old, new) = (set.clone(), set.clone());
        SetChange { route, place, old, new, is_edited: false }
    }
}

pub(super) struct Planner<'a> {
    ctx: &'a Context,
    text: &'a [u8],
    module: &'a Module,
    outline: &'a Outline,
    editor: SiteEditor<'a>,
    groups: Groups<'a>,
    /// Each with the set as the reader will see it, if the whole module is respelled.
    respellings: Vec<(Respelling, AttrSet)>,
    respelling_indexes: HashMap<SetChange, usize>,
    /// The version of each group, by the respelling and all the function attributes of a site.
    versions: HashMap<(usize, Vec<&'a What>), HashMap<u64, usize>>,
    plans: Vec<Plan>,
    plan_indexes: HashMap<(*const Facts, Situation), usize>,
    /// Where each site starts, with its plan.
    sites: Vec<(usize, usize)>,
    /// For the summary, if the module has one.
    outcomes: Vec<summary::Outcome<'a>>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(
        ctx: &'a Context,
        text: &'a [u8],
        module: &'a Module,
        outline: &'a Outline,
        editor: SiteEditor<'a>,
    ) -> Planner<'a> {
        Planner {
            ctx,
            text,
            module,
            outline,
            editor,
            groups: Groups::new(text, outline),
            respellings: Vec::new(),
            respelling_indexes: HashMap::new(),
            versions: HashMap::new(),
            plans: Vec::new(),
            plan_indexes: HashMap::new(),
            sites: Vec::new(),
            outcomes: Vec::new(),
        }
    }

    /// Plans for every site, edited or not, since it may share a group with one that is.
    pub(super) fn sites(&mut self, scope: &Scope<'_>) -> Result<(), Error> {
        let (module, has_summary) = (self.module, !self.outline.summary.is_empty());
        let may_free = |function, site| {
            [Place::Param(0), Place::Return].map(|place| module.may_free(function, site, place))
        };
        for (index, function) in module.functions().iter().enumerate() {
            let header = Situation {
                extent: scope.of_function(index),
                is_definition: function.is_definition(),
                callee: None,
                tail_caller: None,
                may_free: may_free(function, function.site()),
            };
            let own = self.site(function, function.site(), header)?;
            let mut starts_to_throw = false;
            for call in function.calls() {
                let callee = module.callee_index(call);
                let is_special = |&callee: &usize| {
                    matches!(call.callee(), Some(Callee::Alias(_)))
                        || module.functions()[callee].is_intrinsic()
                };
                let situation = Situation {
                    extent: scope.of_call(callee),
                    is_definition: false,
                    callee: callee.filter(is_special),
                    tail_caller: call.facts.is_must_tail.then_some((index, header.extent)),
                    may_free: may_free(function, call),
                };
                let plan = self.site(function, call, situation)?;
                starts_to_throw |= has_summary && self.starts_to_throw(call, plan, scope);
            }
            let outcome = || summary::Outcome {
                function,
                list: self.plans[own].new.clone(),
                starts_to_throw,
            };
            self.outcomes.extend(has_summary.then(outcome));
        }
        Ok(())
    }

    /// Whether the call or its callee loses `nounwind`.
    fn starts_to_throw(&mut self, call: &Site, plan: usize, scope: &Scope<'_>) -> bool {
        let loses_it = |old: &AttrList, new: &AttrList| {
            old.has(Place::Function, Kind::NO_UNWIND) && !new.has(Place::Function, Kind::NO_UNWIND)
        };
        loses_it(call.attrs(), &self.plans[plan].new)
            || self.module.callee_index(call).is_some_and(|index| {
                let callee = &self.module.functions()[index];
                let new = self.editor.lists.of_function(callee, scope.of_function(index));
                !callee.is_intrinsic() && loses_it(callee.attrs(), &new)
            })
    }

    /// Returns the index of the site's plan.
    fn site(
        &mut self,
        function: &'a Function,
        site: &'a Site,
        situation: Situation,
    ) -> Result<usize, Error> {
        let key = (Arc::as_ptr(&site.facts), situation);
        let index = match self.plan_indexes.get(&key) {
            Some(index) => *index,
            None => {
                let index = self.plan_site(function, site, situation);
                let index = index.map_err(|error| blame(error, function, site))?;
                *self.plan_indexes.entry(key).or_insert(index)
            }
        };
        self.follow(site.start(), index);
        Ok(index)
    }

    fn plan_site(
        &mut self,
        function: &'a Function,
        site: &'a Site,
        situation: Situation,
    ) -> Result<usize, Error> {
        let (new, signature) = self.editor.edit(function, site, situation)?;
        let source =
            site.facts.source.as_deref().expect("text that is read for editing has positions");
        let changes = places(source, &new).map(|place| SetChange {
            route: self.module.route_at(function, site, place),
            place,
            old: site.attrs().get(place).clone(),
            new: new.get(place).clone(),
            is_edited: situation.extent != Extent::Nothing,
        });
        let changes = Vec::from_iter(changes);
        let index = self.plan(source, &changes)?;
        if let Some(signature) = signature.filter(|_| self.editor.destination.respells) {
            let sets = self.plans[index].respellings.iter().map(|&at| &self.respellings[at].1);
            let list = AttrList::from_sets(self.ctx, changes.iter().map(|it| it.place).zip(sets));
            self.editor.check_respelled(&list, &signature)?;
        }
        self.plans[index].new = new;
        Ok(index)
    }

    /// For the sets of a site that has no value.
    fn route_of(&self, site: SiteKind) -> Route {
        self.editor.destination.route.site(site)
    }

    fn follow(&mut self, start: usize, index: usize) {
        let plan = &mut self.plans[index];
        plan.site_count += 1;
        if !(plan.patches.is_empty() && plan.group_uses.is_empty()) {
            self.sites.push((start, index));
        }
    }

    fn plan(&mut self, source: &'a Source, changes: &[SetChange]) -> Result<usize, Error> {
        let mut plan = Plan::default();
        for change @ &SetChange { route, place, .. } in changes {
            let index = self.respelling(change)?;
            let is_of_function = (route.site, place) == (Some(SiteKind::Function), Place::Function);
            let written = source.at(place);
            let has_group = self.use_groups(index, written, is_of_function, &mut plan);
            // What is new goes into a group if there is one, as LLVM would print it.
            let here: HashSet<_> = written.iter().map(|item| &item.what).collect();
            let (respelling, _) = &self.respellings[index];
            let wanted = (!has_group).then(|| respelling.wanted(false)).into_iter().flatten();
            let run = Run { written, in_group: false, is_of_function };
            let patched = run.patch(respelling, wanted.filter(|(what, _)| !here.contains(what)));
            let patched = patched.ok_or_else(|| {
                Error::of(ErrorKind::InvalidValue, format!("{place} cannot have attributes"))
            })?;
            plan.patches.extend(patched.patches);
            plan.respellings.push(index);
        }
        self.plans.push(plan);
        Ok(self.plans.len() - 1)
    }

    fn respelling(&mut self, change: &SetChange) -> Result<usize, Error> {
        if let Some(known) = self.respelling_indexes.get(change) {
            return Ok(*known);
        }
        let SetChange { route, place, ref old, ref new, is_edited } = *change;
        let mut destination = self.editor.destination;
        destination.route = route.reader(destination.route.reader);
        let added = if is_edited { self.editor.lists.additions(place) } else { AttrBuilder::new() };
        let respelling = Respelling::new(&Outcome { place, old, new, added: &added }, destination)?;
        let respelled = self.ctx.intern(&respelling.respelled);
        self.respellings.push((respelling, respelled));
        Ok(*self.respelling_indexes.entry(change.clone()).or_insert(self.respellings.len() - 1))
    }

    /// Notes in `plan` which version of each group the site needs, and returns whether it uses any.
    fn use_groups(
        &mut self,
        respelling: usize,
        written: &'a [Written],
        is_of_function: bool,
        plan: &mut Plan,
    ) -> bool {
        let Planner { text, groups, respellings, versions, .. } = self;
        let uses = Vec::from_iter(written.iter().filter_map(|item| match item.what {
            What::Group(number) => Some((item, groups.definition(number)?)),
            _ => None,
        }));
        let Some(&(_, (last, _))) = uses.last() else { return false };
        let key = (respelling, written.iter().map(|item| &item.what).collect());
        let versions = versions.entry(key).or_insert_with(|| {
            let mut seen = HashSet::new();
            let used =
                Vec::from_iter(uses.iter().map(|it| it.1).filter(|(at, _)| seen.insert(*at)));
            let in_groups = used.iter().flat_map(|(_, group)| &group.source.written);
            let anywhere: HashSet<_> = written.iter().chain(in_groups).map(|it| &it.what).collect();
            let version = |&(at, group): &(usize, &GroupText)| {
                let (respelling, _) = &respellings[respelling];
                let wanted = (at == last).then(|| respelling.wanted(true)).into_iter().flatten();
                let run = Run { written: &group.source.written, in_group: true, is_of_function };
                let patched =
                    run.patch(respelling, wanted.filter(|(what, _)| !anywhere.contains(what)));
                (group.number, groups.versions.number(&version_of(text, at, group, patched)))
            };
            used.iter().map(version).collect()
        });
        for (item, (_, group)) in uses {
            plan.group_uses.push((item.span.clone(), group.number, versions[&group.number]));
        }
        true
    }

    /// Returns the patches, and each loss with the number of sites that have it.
    pub(super) fn finish(mut self) -> Result<(Script, Vec<(Loss, usize)>), Error> {
        for (global, (start, source)) in self.module.globals().iter().zip(&self.outline.variables) {
            let unchanged = |place| {
                SetChange::none(self.route_of(SiteKind::Variable), place, global.list.get(place))
            };
            let plan =
                self.plan(source, &Vec::from_iter(places(source, &global.list).map(unchanged)));
            let plan = plan.map_err(|error| error.within(global.name()).at(*start..*start))?;
            self.follow(*start, plan);
        }
        if self.editor.destination.respells {
            self.respell_unused_groups()?;
        }
        let losses = self.count_losses();

        let mut script = Script { runs: Vec::new(), uses: self.sites };
        script.runs.resize(self.plans.len(), Vec::new());
        let numbers = self.groups.finish(&mut script);
        for (run, Plan { patches, group_uses, .. }) in script.runs.iter_mut().zip(self.plans) {
            *run = patches;
            for (span, old, version) in group_uses {
                match numbers[version] {
                    Some(new) if new == old => {}
                    Some(new) => run.push(Patch::new(span, format!("#{new}"))),
                    None => run.push(Patch::new(span, "")),
                }
            }
            patch::sort(run);
        }
        summary::update(self.text, &self.outline.summary, &self.outcomes, &mut script);
        let Script { runs, uses } = &mut script;
        uses.retain(|&(start, run)| runs[run].iter().any(|it| it.changes(&self.text[start..])));
        // New groups may go where the next definition starts, and then come before it.
        uses.sort_unstable_by_key(|&(start, run)| (start, runs[run][0].span.end));
        Ok((script, losses))
    }

    /// The release must be able to parse a group even if nothing uses it.
    fn respell_unused_groups(&mut self) -> Result<(), Error> {
        for (at, group) in self.groups.unused() {
            let set = self.ctx.intern(&group.attrs);
            let index = self.respelling(&SetChange::none(
                self.route_of(SiteKind::Function),
                Place::Function,
                &set,
            ));
            let index = index.map_err(|error| error.at(group.span.clone()))?;
            let here: HashSet<_> = group.source.written.iter().map(|item| &item.what).collect();
            let run = Run { written: &group.source.written, in_group: true, is_of_function: true };
            let (respelling, _) = &self.respellings[index];
            let patched =
                run.patch(respelling, respelling.wanted(true).filter(|(it, _)| !here.contains(it)));
            self.groups.versions.number(&version_of(self.text, at, group, patched));
        }
        Ok(())
    }

    fn count_losses(&self) -> Vec<(Loss, usize)> {
        let mut site_counts = vec![0; self.respellings.len()];
        for plan in &self.plans {
            plan.respellings.iter().for_each(|&index| site_counts[index] += plan.site_count);
        }
        let (mut losses, mut counts) = (Interner::default(), Vec::new());
        for ((respelling, _), sites) in
            self.respellings.iter().zip(site_counts).filter(|it| it.1 > 0)
        {
            for loss in &respelling.losses {
                let number = losses.number(loss);
                counts.resize(losses.values().len(), 0);
                counts[number] += sites;
            }
        }
        losses.into_values().into_iter().zip(counts).collect()
    }
}

/// The places at which a site has text, or needs some for `list`.
fn places(source: &Source, list: &AttrList) -> impl Iterator<Item = Place> + use<> {
    let written = source.written.iter().filter(|item| item.what != What::Start);
    BTreeSet::from_iter(written.map(|item| item.place).chain(list.iter().map(|(place, _)| place)))
        .into_iter()
}

/// Every group has a place to add attributes, so `patched` is always there.
fn version_of(
    text: &[u8],
    definition: usize,
    group: &GroupText,
    patched: Option<Patched>,
) -> Version {
    let Patched { mut patches, is_empty } = patched.unwrap_or_default();
    patches.retain(|patch| patch.changes(&text[group.span.start..]));
    Version { definition, patches, is_empty }
}
