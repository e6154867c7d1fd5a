//! Which features a function has, given its processor and the features that it lists.
//!
//! The lists alone mislead: rustc names only the processor `x86-64` where clang also lists its
//! seven features, and `+avx2` brings `avx` with it. The tables beside this file hold what LLVM
//! 22's inliner was measured to do. `tests/cli/targets.rs` makes them, with lines of three sorts:
//!
//! ```text
//! ignored NAME...          features that never keep a function from being inlined
//! feature NAME IMPLIED...
//! cpu NAME FEATURE...
//! ```

use std::collections::BTreeSet;
use std::sync::LazyLock;

use hashbrown::{HashMap, HashSet};

use crate::Attrs;
use crate::reason::TargetFeatures;
use crate::triple::{Arch, Triple};

static X86: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("x86.txt")));
static AARCH64: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("aarch64.txt")));
static WASM: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("wasm.txt")));

type Row = Vec<&'static str>;

#[derive(Default)]
struct Table {
    ignored: HashSet<&'static str>,
    features: HashMap<&'static str, Row>,
    cpus: HashMap<&'static str, Row>,
}

/// The features that `callee` has and `caller` lacks, without those that others of them imply.
///
/// `None` if no table has the target and both processors.
pub(super) fn lacking<'a>(
    triple: Option<&str>,
    caller: &'a Attrs,
    callee: &'a Attrs,
) -> Option<Vec<&'a str>> {
    let (table, from_triple): (&Table, &[&str]) = match triple.and_then(|t| t.split('-').next()) {
        Some("x86_64" | "x86_64h" | "amd64") => (&X86, &["sse2"]),
        Some("i386" | "i486" | "i586" | "i686") => (&X86, &[]),
        Some(arch) if arch.starts_with("aarch64") || arch.starts_with("arm64") => (&AARCH64, &[]),
        Some("wasm32" | "wasm64") => (&WASM, &[]),
        // Hand-written modules often name no target, but their features give it away.
        None | Some("") => {
            let mut tables = [&X86, &AARCH64, &WASM].into_iter();
            (tables.find(|table| table.knows(caller) && table.knows(callee))?, &[])
        }
        Some(_) => return None,
    };
    let ours = table.features_of(caller, from_triple)?;
    let lacking = &table.features_of(callee, from_triple)? - &ours;
    let implied = lacking.iter().flat_map(|name| table.strictly_implied(name));
    Some(Vec::from_iter(&lacking - &implied.collect()))
}

/// Whether `function` has `feature`. `None` if no table has its target and its processor.
pub(super) fn has_feature(triple: Option<&str>, function: &Attrs, feature: &str) -> Option<bool> {
    let is_x86 = Triple::parse(triple?).arch == Arch::X86_64;
    Some(is_x86.then_some(&X86)?.features_of(function, &[])?.contains(feature))
}

fn cpu(function: &Attrs) -> &str {
    function.string("target-cpu").filter(|cpu| !cpu.is_empty()).unwrap_or("generic")
}

impl Table {
    fn parse(text: &'static str) -> Table {
        let mut table = Table::default();
        for line in text.lines() {
            match Vec::from_iter(line.split(' '))[..] {
                ["feature", name, ref rest @ ..] => _ = table.features.insert(name, rest.into()),
                ["cpu", name, ref rest @ ..] => _ = table.cpus.insert(name, rest.into()),
                ref ignored => table.ignored.extend(ignored.iter().skip(1)),
            }
        }
        table
    }

    fn knows(&self, function: &Attrs) -> bool {
        let is_known = |(name, _)| self.features.contains_key(name) || self.ignored.contains(name);
        self.cpus.contains_key(cpu(function))
            && TargetFeatures::of(function).is_ok_and(|listed| listed.iter().all(is_known))
    }

    /// A feature that the table lacks, from a newer LLVM, counts too and implies nothing.
    fn features_of<'a>(
        &self,
        function: &'a Attrs,
        from_triple: &[&'a str],
    ) -> Option<BTreeSet<&'a str>> {
        let mut on = BTreeSet::new();
        for name in self.cpus.get(cpu(function))?.iter().chain(from_triple) {
            self.turn_on(name, &mut on);
        }
        for (name, is_on) in TargetFeatures::of(function).ok()?.mentions() {
            if is_on {
                self.turn_on(name, &mut on);
            } else if on.remove(name) {
                on.retain(|other| {
                    !self.features.contains_key(other)
                        || !self.strictly_implied(other).contains(name)
                });
            }
        }
        Some(on)
    }

    fn turn_on<'a>(&self, name: &'a str, on: &mut BTreeSet<&'a str>) {
        if !self.ignored.contains(name) && on.insert(name) {
            self.features.get(name).into_iter().flatten().for_each(|next| self.turn_on(next, on));
        }
    }

    /// What `name` brings with it, apart from itself and other names for the same thing.
    fn strictly_implied<'a>(&self, name: &'a str) -> BTreeSet<&'a str> {
        let mut implied = BTreeSet::new();
        self.turn_on(name, &mut implied);
        let implies_it = |other| self.features.get(other).is_some_and(|row| row.contains(&name));
        implied.retain(|&other| other != name && !implies_it(other));
        implied
    }
}
