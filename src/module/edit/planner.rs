//! From the new list of each site to patches.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use hashbrown::hash_map::Entry;
use hashbrown::{HashMap, HashSet};

use super::groups::{Groups, Version};
use super::lists::{ListEditor, Scope, blame};
use super::patch::{self, Patch, Script};
use super::run::{Patched, Run};
use super::spelling::Respelling;
use crate::module::interner::Interner;
use crate::module::ll::{GroupText, Outline};
use crate::module::model::Module;
use crate::module::site::{Facts, Site};
use crate::module::source::{Source, What, Written};
use crate::module::symbols::Function;
use crate::rules::Loss;
use crate::{AttrList, AttrSet, Context, Error, ErrorKind, Place, Release, SiteKind};

/// What is done to each of the sites that are alike.
#[derive(Default)]
struct Plan {
    patches: Vec<Patch>,
    /// Each `#N`, with its number and the version of the group that it must become.
    group_uses: Vec<(Range<usize>, u64, usize)>,
    /// Indexes among the planner's respellings.
    respellings: Vec<usize>,
    site_count: usize,
}

pub(super) struct Planner<'a> {
    ctx: &'a Context,
    text: &'a [u8],
    module: &'a Module,
    outline: &'a Outline,
    release: Option<Release>,
    lists: ListEditor<'a>,
    groups: Groups<'a>,
    respellings: Vec<Respelling>,
    /// By the old set and the new.
    respelling_indexes: HashMap<(SiteKind, Place, [AttrSet; 2]), usize>,
    /// The version of each group, by the respelling and all the function attributes of a site.
    versions: HashMap<(usize, Vec<&'a What>), HashMap<u64, usize>>,
    plans: Vec<Plan>,
    /// By what sites share, whether they are edited, and whether their callee is.
    plan_indexes: HashMap<(*const Facts, bool, bool), usize>,
    /// Where each site starts, with its plan.
    sites: Vec<(usize, usize)>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(
        text: &'a [u8],
        module: &'a Module,
        outline: &'a Outline,
        release: Option<Release>,
        lists: ListEditor<'a>,
    ) -> Planner<'a> {
        Planner {
            ctx: lists.ctx,
            text,
            module,
            outline,
            release,
            lists,
            groups: Groups::new(text, outline),
            respellings: Vec::new(),
            respelling_indexes: HashMap::new(),
            versions: HashMap::new(),
            plans: Vec::new(),
            plan_indexes: HashMap::new(),
            sites: Vec::new(),
        }
    }

    /// Plans for every site, edited or not, since it may share a group with one that is.
    pub(super) fn sites(&mut self, scope: &Scope<'_>) -> Result<(), Error> {
        let module = self.module;
        for (function, &is_picked) in module.functions().iter().zip(scope.picked) {
            self.site(function, function.site(), is_picked, false)?;
            for call in function.calls() {
                let callee = module.callee_index(call);
                let callee_is_picked = callee.map_or(scope.is_whole_module, |it| scope.picked[it]);
                self.site(function, call, scope.calls && callee_is_picked, callee_is_picked)?;
            }
        }
        Ok(())
    }

    fn site(
        &mut self,
        function: &Function,
        site: &'a Site,
        is_edited: bool,
        callee_is_edited: bool,
    ) -> Result<(), Error> {
        let Some(source) = site.facts.source.as_deref() else { return Ok(()) };
        let key = (Arc::as_ptr(&site.facts), is_edited, callee_is_edited);
        let index = match self.plan_indexes.get(&key) {
            Some(index) => *index,
            None => {
                let new = self.lists.new_list(self.module, site, is_edited, callee_is_edited);
                let plan = new.and_then(|new| self.plan(site.kind(), source, site.attrs(), &new));
                let index = plan.map_err(|error| blame(error, function, site))?;
                *self.plan_indexes.entry(key).or_insert(index)
            }
        };
        self.follow(site.start(), index);
        Ok(())
    }

    fn follow(&mut self, start: usize, index: usize) {
        let plan = &mut self.plans[index];
        plan.site_count += 1;
        if !(plan.patches.is_empty() && plan.group_uses.is_empty()) {
            self.sites.push((start, index));
        }
    }

    fn plan(
        &mut self,
        kind: SiteKind,
        source: &'a Source,
        old: &AttrList,
        new: &AttrList,
    ) -> Result<usize, Error> {
        let written = source.written.iter().filter(|item| item.what != What::Start);
        let places = written.map(|item| item.place).chain(new.iter().map(|(place, _)| place));
        let mut plan = Plan::default();
        for place in BTreeSet::from_iter(places) {
            let sets = [old, new].map(|list| list.get(place));
            let index = self.respelling(kind, place, sets)?;
            let is_of_function = (kind, place) == (SiteKind::Function, Place::Function);
            let written = source.at(place);
            let has_group = self.use_groups(index, written, is_of_function, &mut plan);
            // What is new goes into a group if there is one, as LLVM would print it.
            let here: HashSet<_> = written.iter().map(|item| &item.what).collect();
            let is_missing = |what: &What| !has_group && !here.contains(what);
            let run = Run { written, in_group: false, is_of_function };
            let patched = run.patch(&self.respellings[index], is_missing).ok_or_else(|| {
                Error::of(ErrorKind::InvalidValue, format!("{place} cannot have attributes"))
            })?;
            plan.patches.extend(patched.patches);
            plan.respellings.push(index);
        }
        self.plans.push(plan);
        Ok(self.plans.len() - 1)
    }

    fn respelling(
        &mut self,
        kind: SiteKind,
        place: Place,
        sets @ [old, new]: [&AttrSet; 2],
    ) -> Result<usize, Error> {
        Ok(match self.respelling_indexes.entry((kind, place, sets.map(AttrSet::clone))) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(entry) => {
                let target =
                    self.release.map(|release| self.module.route().site(kind).reader(release));
                self.respellings.push(Respelling::new(place, old, new, target)?);
                *entry.insert(self.respellings.len() - 1)
            }
        })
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
                let is_missing = |what: &What| at == last && !anywhere.contains(what);
                let run = Run { written: &group.source.written, in_group: true, is_of_function };
                let patched = run.patch(&respellings[respelling], is_missing);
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
            let plan = self.plan(SiteKind::Variable, source, &global.list, &global.list);
            let plan = plan.map_err(|error| error.within(global.name()).at(*start..*start))?;
            self.follow(*start, plan);
        }
        if self.release.is_some() {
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
            let index = self.respelling(SiteKind::Function, Place::Function, [&set, &set]);
            let index = index.map_err(|error| error.at(group.span.clone()))?;
            let here: HashSet<_> = group.source.written.iter().map(|item| &item.what).collect();
            let run = Run { written: &group.source.written, in_group: true, is_of_function: true };
            let patched = run.patch(&self.respellings[index], |what| !here.contains(what));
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
        for (respelling, sites) in self.respellings.iter().zip(site_counts).filter(|it| it.1 > 0) {
            for loss in &respelling.losses {
                let number = losses.number(loss);
                counts.resize(losses.values().len(), 0);
                counts[number] += sites;
            }
        }
        losses.into_values().into_iter().zip(counts).collect()
    }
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
