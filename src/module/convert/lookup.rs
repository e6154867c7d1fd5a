//! Whether a release has an intrinsic with a given signature.
//!
//! `known` has the intrinsics from LLVM 19 on. For earlier releases the vocabulary says how far back
//! each of 19's goes, and how some were declared before.

use super::prototype::{Prototype, mangled};
use crate::known::Intrinsics;
use crate::releases::{Change, Words};
use crate::{Context, Kind, Place, Release};

/// No base has more words than this.
const MOST_WORDS: usize = 12;

/// How a release takes an intrinsic.
pub(super) struct Declared {
    /// Whether its name may have suffixes.
    pub(super) is_overloaded: bool,
    /// The types that those stand for, where they are known.
    pub(super) overloads: Option<Vec<String>>,
    /// The arguments that must be constants.
    pub(super) immediates: Vec<usize>,
}

fn tables() -> impl Iterator<Item = (Release, Intrinsics)> {
    let majors = Change::INTRINSIC_TABLES.release().major()..=Release::NEWEST.major();
    let releases = majors.filter_map(|major| Release::new(major).ok());
    releases.filter_map(|release| Some((release, Intrinsics::of(release).ok()?)))
}

/// The name without the suffixes for its types.
///
/// All releases are asked, since one that lacks `llvm.vector.splice.left` would take it for
/// `llvm.vector.splice` with an odd suffix.
pub(super) fn base_of<'n>(
    name: &'n [u8],
    prototype: &Prototype,
    target: Release,
) -> Option<&'n [u8]> {
    let listed = tables().filter_map(|(_, table)| Some(table.find(name)?.base.len())).max();
    let ends = (0..=name.len()).filter(|&at| matches!(name.get(at), None | Some(b'.')));
    let former = ends.take(MOST_WORDS).filter(|&end| {
        ["declaration", "upgrade"].iter().any(|it| !Words::within(it, &name[..end]).is_empty())
    });
    let length = if target.has(Change::INTRINSIC_TABLES) {
        listed.or_else(|| former.last())
    } else {
        listed.max(former.last())
    };
    let base = &name[..length?];
    Some(overloaded_on_result(base, prototype, target).unwrap_or(base))
}

/// `base` without its last word, if `target` takes that word for the type of the result.
///
/// `llvm.nvvm.ex2.approx.f16` was a base until `llvm.nvvm.ex2.approx` came to take every float.
fn overloaded_on_result<'n>(
    base: &'n [u8],
    prototype: &Prototype,
    target: Release,
) -> Option<&'n [u8]> {
    let shorter = Intrinsics::of(target).ok()?.find(base)?.base;
    let suffix = base[shorter.len()..].strip_prefix(b".")?;
    (suffix == mangled(&prototype.result)?.as_bytes()).then_some(shorter)
}

/// Returns how `release` takes the intrinsic `base` of type `prototype`, if it does.
pub(super) fn find(release: Release, base: &[u8], prototype: &Prototype) -> Option<Declared> {
    find_listed(release, base, prototype).or_else(|| {
        let rows = ["declaration", "upgrade"].map(|context| Words::within(context, base));
        let patterns = rows.into_iter().flat_map(|words| words.all_in(release));
        let pattern = patterns
            .filter_map(|pattern| str::from_utf8(pattern).ok())
            .find(|pattern| prototype.matches(&pattern.replace(" immarg", "")))?;
        let params = pattern.split_once(" (")?.1.split(", ").enumerate();
        let immediates = params.filter_map(|(n, it)| it.contains("immarg").then_some(n)).collect();
        Some(Declared { is_overloaded: pattern.contains('$'), overloads: None, immediates })
    })
}

fn find_listed(release: Release, base: &[u8], prototype: &Prototype) -> Option<Declared> {
    if !release.has(Change::INTRINSIC_TABLES) {
        Words::within("intrinsics", "from")
            .releases_of_run(base)
            .filter(|it| it.contains(&release))?;
    }
    let (_, table) = tables().find(|(listed, _)| *listed >= release)?;
    let intrinsic = table.find(base).filter(|intrinsic| intrinsic.base == base)?;
    let overloads = match intrinsic.prototype {
        Some(pattern) => Some(prototype.overloads(pattern)?),
        None => None,
    };
    if intrinsic.params != prototype.params.len() {
        return None;
    }
    let list = table.attrs(&Context::new(), base, None)?;
    let is_immediate = |n: &usize| list.has(Place::Param(*n as u32), Kind::IMM_ARG);
    Some(Declared {
        is_overloaded: table.find(&[base, b".i8"].concat()).is_some_and(|it| it.base == base),
        overloads,
        immediates: (0..intrinsic.params).filter(is_immediate).collect(),
    })
}

/// The first release after `target` that has the intrinsic in this form.
pub(super) fn later_release(
    target: Release,
    base: &[u8],
    prototype: &Prototype,
) -> Option<Release> {
    let majors = target.major() + 1..=Release::NEWEST.major();
    let mut releases = majors.filter_map(|major| Release::new(major).ok());
    releases.find(|&release| find(release, base, prototype).is_some())
}
