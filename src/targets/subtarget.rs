//! The features of one function, worked out as its back end does.

use super::set::FeatureSet;
use super::table::Table;
use super::target::{ArmVersion, Target};
use super::{BACK_CHAIN_KEY, CPU_KEY, Mention, SOFT_FLOAT_KEY, TUNING_KEY};
use crate::releases::Change;
use crate::triple::{Arch, Os};
use crate::{Attrs, Release};

/// The features that a function surely has, and those that it surely lacks. Every feature is in one
/// of the two, unless the table lacks the processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Subtarget {
    pub(crate) table: &'static Table,
    pub(crate) on: FeatureSet,
    pub(crate) off: FeatureSet,
    /// What the processor to tune for turned on.
    pub(crate) tuning: FeatureSet,
    /// Whether the function names a processor that the table lacks.
    pub(crate) has_unknown_processor: bool,
}

impl Subtarget {
    /// Works out the features of `function`, whose `"target-features"` are `listed`. Like LLVM, it
    /// ignores a name that is no feature. `None` if there is no table.
    pub(crate) fn of<'a>(
        target: Target,
        release: Release,
        function: &Attrs,
        listed: impl Iterator<Item = Mention<'a>> + Clone,
    ) -> Option<Subtarget> {
        let table = target.table(release)?;
        let cpu = cpu(target, function);
        let of_cpu = cpu.and_then(|cpu| table.of_cpu(cpu));
        let tuning = cpu.and_then(|cpu| table.of_tuning(tuned_for(target, release, function, cpu)));
        let on = of_cpu.unwrap_or_default() | tuning.unwrap_or_default();
        let is_known = of_cpu.and(tuning).is_some();
        let has_unknown_processor = cpu.is_some() && !is_known;
        let off = if is_known { table.all - on } else { FeatureSet::NONE };
        let mut subtarget =
            Subtarget { table, on, off, tuning: tuning.unwrap_or_default(), has_unknown_processor };

        subtarget.add_triple(target, cpu);
        // x86 alone lets the list overrule this switch.
        let is_x86 = matches!(target.arch, Arch::X86 | Arch::X86_64);
        let is_soft = function.string(SOFT_FLOAT_KEY) == Some("true");
        if is_soft && is_x86 {
            subtarget.apply(("soft-float", true));
        }
        listed.clone().for_each(|mention| subtarget.apply(mention));
        if is_soft && !is_x86 {
            subtarget.apply(("soft-float", true));
        }
        if function.has_string(BACK_CHAIN_KEY) {
            subtarget.apply(("backchain", true));
        }
        if is_x86 && gains_evex512(release, cpu, listed) {
            subtarget.apply(("evex512", true));
        }
        if target.arch == Arch::X86 {
            subtarget.on = subtarget.on - table.only_for_x86_64;
            subtarget.off = subtarget.off | table.only_for_x86_64;
        }
        Some(subtarget)
    }

    /// Returns whether it has the feature, if the table has the name and shows that.
    pub(crate) fn get(&self, name: &str) -> Option<bool> {
        let feature = self.table.feature(name)?;
        let is_in = |set: FeatureSet| !(set & feature).is_empty();
        (is_in(self.on) || is_in(self.off)).then(|| is_in(self.on))
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.on | self.off == self.table.all
    }

    fn apply(&mut self, (name, is_on): Mention<'_>) {
        let affected = self.table.affected_by(name, is_on).unwrap_or_default();
        (self.on, self.off) = if is_on {
            (self.on | affected, self.off - affected)
        } else {
            (self.on - affected, self.off | affected)
        };
    }

    fn add_triple(&mut self, target: Target, cpu: Option<&str>) {
        // A processor that is named overrules the version of Arm.
        if target.arch == Arch::Arm && cpu == Some("generic") {
            if let Some(version) = target.arm_version.feature() {
                self.apply((version, true));
            } else if target.arm_version == ArmVersion::Other {
                self.off = FeatureSet::NONE;
            }
        }
        let features = [
            ("64bit-mode", target.arch == Arch::X86_64),
            ("sse2", target.arch == Arch::X86_64),
            ("32bit-mode", target.arch == Arch::X86),
            ("thumb-mode", target.is_thumb),
            ("v4t", target.is_thumb),
            ("noarm", target.arch == Arch::Arm && target.os == Os::Windows),
        ];
        features.into_iter().filter(|(_, is_on)| *is_on).for_each(|mention| self.apply(mention));
    }
}

/// `None` where the default depends on more of the triple than we read.
fn cpu(target: Target, function: &Attrs) -> Option<&str> {
    let named = str::from_utf8(function.string_bytes(CPU_KEY).unwrap_or_default()).ok()?;
    Some(match (named, target.arch) {
        ("", _) if target.os == Os::Darwin => return None,
        ("" | "generic", Arch::RiscV32) => "generic-rv32",
        ("" | "generic", Arch::RiscV64) => "generic-rv64",
        ("", _) => "generic",
        _ => named,
    })
}

fn tuned_for<'a>(target: Target, release: Release, function: &'a Attrs, cpu: &'a str) -> &'a str {
    match (function.string(TUNING_KEY), target.arch) {
        (_, Arch::Arm | Arch::Wasm32 | Arch::Wasm64) => cpu,
        (None, Arch::X86 | Arch::X86_64)
            if cpu == "x86-64" && release.has(Change::X86_64_TUNES_GENERIC) =>
        {
            "generic"
        }
        (None | Some(""), Arch::X86 | Arch::X86_64) if !function.has_string(CPU_KEY) => "i586",
        (Some(""), Arch::X86 | Arch::X86_64) => "i586",
        (Some("generic"), Arch::RiscV32) => "generic-rv32",
        (Some("generic"), Arch::RiscV64) => "generic-rv64",
        (None | Some(""), _) => cpu,
        (Some(named), _) => named,
    }
}

/// Where the 512-bit registers are a feature of their own, a default processor gets it with AVX-512
/// unless the list says otherwise.
fn gains_evex512<'a>(
    release: Release,
    cpu: Option<&str>,
    listed: impl Iterator<Item = Mention<'a>> + Clone,
) -> bool {
    let bears_on_it = |&(name, is_on): &Mention<'_>| {
        if is_on { name.starts_with("avx512") } else { name == "avx512f" }
    };
    release.has(Change::EVEX512_IMPLIED)
        && !release.has(Change::EVEX512_UNUSED)
        && matches!(cpu, Some("generic" | "pentium4" | "x86-64"))
        && listed.clone().all(|(name, _)| name != "evex512")
        && listed.filter(bears_on_it).last().is_some_and(|(_, is_on)| is_on)
}
