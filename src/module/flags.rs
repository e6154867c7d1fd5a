//! Module flags, and the protections that they ask for on behalf of every function.

use std::sync::Arc;

use hashbrown::HashMap;

use super::model::Module;
use super::site::Facts;
use crate::releases::Change;
use crate::triple::{Arch, Triple};
use crate::{Attr, AttrBuilder, Context, Place, Release};

/// The value of an entry of `!llvm.module.flags`. Those that hold a node are not kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Flag {
    Number(u64),
    Text(Box<[u8]>),
}

/// Whether a flag can stand for an attribute on this target. In bitcode the flags come after all the
/// debug information, so a reading of the lists alone looks for them only then.
pub(super) fn flags_matter(triple: Option<&str>) -> bool {
    matches!(Triple::parse(triple.unwrap_or_default()).arch, Arch::AArch64 | Arch::Arm)
}

/// Each of these flags stands for the string attribute of its name, without a value.
const SWITCHES: [&str; 3] =
    ["branch-protection-pauth-lr", "branch-target-enforcement", "guarded-control-stack"];
const SIGN: &str = "sign-return-address";
const SIGN_LEAVES_TOO: &str = "sign-return-address-all";
const SIGN_WITH_B_KEY: &str = "sign-return-address-with-bkey";

const ON: Flag = Flag::Number(1);
/// The value with which LLVM marks that the functions already have the attributes that they want.
const APPLIED: Flag = Flag::Number(2);

impl Module {
    /// The flags in module order. Without signatures, bitcode has them only where [`flags_matter`].
    pub(crate) fn flags(&self) -> impl Iterator<Item = (&str, &Flag)> {
        self.header.flags.iter().map(|(name, flag)| (&**name, flag))
    }

    pub(crate) fn flag(&self, name: &str) -> Option<&Flag> {
        self.flags().find(|(own, _)| *own == name).map(|(_, flag)| flag)
    }

    /// Gives each definition the attributes that the flags ask for, unless it has its own of that
    /// key. `reader` is the release that will compile the module, which is otherwise its writer.
    pub(super) fn apply_flags(&mut self, ctx: &Context, reader: Option<Release>) {
        let asked = self.asked_by_flags(reader.or(self.writer()).unwrap_or(Release::NEWEST));
        if asked.is_empty() {
            return;
        }
        let sites = self.functions.iter_mut().filter(|it| it.is_definition).map(|it| &mut it.site);
        let sites = Vec::from_iter(sites);
        let written = Vec::from_iter(sites.iter().map(|site| site.facts.clone()));
        // Many definitions share their facts, and more their set, so each is completed once.
        let (mut new_facts, mut new_sets) = (HashMap::new(), HashMap::new());
        for (site, facts) in sites.into_iter().zip(&written) {
            let complete = || {
                let set = new_sets.entry(facts.attrs.get(Place::Function));
                let set = set.or_insert_with_key(|own| {
                    let mut all = AttrBuilder::from_iter(asked.iter().cloned());
                    ctx.intern(all.add_all(own))
                });
                let mut attrs = facts.attrs.clone();
                attrs.set(ctx, Place::Function, set);
                Arc::new(Facts { attrs, ..Facts::clone(facts) })
            };
            site.facts = new_facts.entry(Arc::as_ptr(facts)).or_insert_with(complete).clone();
        }
    }

    /// What `release` gives each definition that lacks the key.
    pub(super) fn asked_by_flags(&self, release: Release) -> Vec<Attr> {
        let arch = Triple::parse(self.triple().unwrap_or_default()).arch;
        let mut asked = Vec::new();
        let reads_branch_flags = release.has(Change::PROTECTION_FLAGS)
            && !release.has(Change::PROTECTION_FLAGS_IGNORED)
            || release.has(Change::PROTECTION_FLAGS_UPGRADED);
        if matches!(arch, Arch::AArch64 | Arch::Arm) && reads_branch_flags {
            asked = self.branch_protection();
        }
        if arch == Arch::AArch64
            && release.has(Change::STACK_PROBE_FLAG)
            && let Some(Flag::Text(probe)) = self.flag("probe-stack")
        {
            asked.push(Attr::string("probe-stack", probe));
        }
        asked
    }

    fn branch_protection(&self) -> Vec<Attr> {
        let mut names = SWITCHES.into_iter().chain([SIGN, SIGN_LEAVES_TOO, SIGN_WITH_B_KEY]);
        if names.any(|name| self.flag(name) == Some(&APPLIED)) {
            return Vec::new();
        }
        let is_on = |name: &str| self.flag(name) == Some(&ON);
        let switches = SWITCHES.into_iter().filter(|name| is_on(name));
        let mut asked = Vec::from_iter(switches.map(|name| Attr::string(name, "")));
        if is_on(SIGN) {
            let scope = if is_on(SIGN_LEAVES_TOO) { "all" } else { "non-leaf" };
            let key = if is_on(SIGN_WITH_B_KEY) { "b_key" } else { "a_key" };
            asked.extend([Attr::string(SIGN, scope), Attr::string("sign-return-address-key", key)]);
        }
        asked
    }
}
