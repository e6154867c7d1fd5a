//! What a back end makes of a triple.

use super::table::Table;
use crate::Release;
use crate::triple::{Arch, Os, Triple};

/// The features that stand for the versions of Arm that a triple may name, as in `thumbv7em`.
const ARM_VERSIONS: [&str; 21] = [
    "armv4t",
    "armv5t",
    "armv5te",
    "armv6",
    "armv6-m",
    "armv6k",
    "armv6kz",
    "armv6t2",
    "armv7-a",
    "armv7-m",
    "armv7-r",
    "armv7e-m",
    "armv7k",
    "armv7s",
    "armv7ve",
    "armv8-a",
    "armv8-m.base",
    "armv8-m.main",
    "armv8-r",
    "armv8.1-m.main",
    "armv8.2-a",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub(crate) arch: Arch,
    pub(super) os: Os,
    pub(super) is_thumb: bool,
    pub(super) arm_version: ArmVersion,
}

/// The version in the name of a 32-bit Arm architecture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ArmVersion {
    Unnamed,
    /// With its place in [`ARM_VERSIONS`].
    Known(u8),
    Other,
}

impl ArmVersion {
    fn parse(architecture: &str) -> ArmVersion {
        let name = architecture.trim_start_matches("arm").trim_start_matches("thumb");
        let version = match name.trim_start_matches("eb").trim_end_matches("eb") {
            "" => return ArmVersion::Unnamed,
            "v7" => "v7a",
            "v8" => "v8a",
            version => version,
        };
        let is_it = |feature: &&str| {
            feature["arm".len()..].bytes().filter(|&byte| byte != b'-').eq(version.bytes())
        };
        ARM_VERSIONS
            .iter()
            .position(is_it)
            .map_or(ArmVersion::Other, |at| ArmVersion::Known(at as u8))
    }

    pub(super) fn feature(self) -> Option<&'static str> {
        if let ArmVersion::Known(at) = self { Some(ARM_VERSIONS[usize::from(at)]) } else { None }
    }
}

impl Target {
    /// That of a host that has named none.
    pub(crate) const UNKNOWN: Target = Target::plain(Arch::Unknown);

    const fn plain(arch: Arch) -> Target {
        Target { arch, os: Os::Unknown, is_thumb: false, arm_version: ArmVersion::Unnamed }
    }

    pub(crate) fn parse(triple: &str) -> Target {
        let Triple { arch, os, .. } = Triple::parse(triple);
        let target = Target { os, ..Target::plain(arch) };
        match triple.split('-').next().filter(|_| arch == Arch::Arm) {
            Some(name) => Target {
                is_thumb: name.starts_with("thumb"),
                arm_version: ArmVersion::parse(name),
                ..target
            },
            None => target,
        }
    }

    /// One for each architecture that has a table.
    pub(crate) fn all_with_tables() -> impl Iterator<Item = Target> {
        Table::arches().map(|arch| {
            // Leave open what the rest of a triple could change: the version of Arm, and the
            // default processor, which is another on Apple's AArch64.
            let os = if arch == Arch::AArch64 { Os::Darwin } else { Os::Unknown };
            Target { os, arm_version: ArmVersion::Other, ..Target::plain(arch) }
        })
    }

    pub(crate) fn table(self, release: Release) -> Option<&'static Table> {
        Table::of(self.arch, release)
    }

    pub(crate) fn may_be_one_of(self, arches: &[Arch]) -> bool {
        self.arch == Arch::Unknown || arches.contains(&self.arch)
    }
}
