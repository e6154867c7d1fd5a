//! Checking a list against a signature.

mod fault;
pub(crate) mod function;
mod must_tail;
mod strings;
pub(crate) mod value;

use alloc::format;
use alloc::vec::Vec;
pub use fault::Fault;

use fault::Report;
use hashbrown::HashSet;

use super::choice::Rules;
use super::signature::Signature;
use crate::attr::row::{Places, Traits};
use crate::releases::{Change, first_release, has_older_spelling, places_in};
use crate::{Attr, AttrList, AttrSet, Attrs, Kind, Place, Release};

/// Verifies the many lists of one module, which a reader has put into today's words.
///
/// Whatever the release lacks in those words is [too new](Fault::is_too_new), and it is for the
/// reader to say whether the module had older ones.
#[cfg_attr(not(feature = "module"), expect(dead_code))]
pub(crate) struct AsWritten {
    rules: Rules,
    /// The sets of function attributes whose strings have valid values in a release. A long value
    /// may be shared by any number of signatures.
    with_valid_values: HashSet<(Release, AttrSet)>,
}

#[cfg(feature = "module")]
impl AsWritten {
    pub(crate) fn new(rules: Rules) -> AsWritten {
        AsWritten { rules, with_valid_values: HashSet::new() }
    }

    pub(crate) fn verify(&mut self, list: &AttrList, signature: &Signature) -> Vec<Fault> {
        self.rules.verify_by(list, |release| verify_as(release, Some(self), list, signature))
    }
}

impl Rules {
    /// Returns every fault that LLVM's parser or verifier would find in `list`, in order of place.
    ///
    /// What came after the release is a fault, unless it had older words for just that. So LLVM 14
    /// takes `memory(none)`, which is how its `readnone` is stored.
    ///
    /// It leaves out the rules that need a data layout, a calling convention, one particular
    /// intrinsic, a function's body or the rest of the module, and does not demangle the names in
    /// `"vector-function-abi-variant"`.
    ///
    /// ```
    /// use irattr::rules::{Rules, Signature};
    /// use irattr::{Context, Kind, Release, ValueType};
    ///
    /// let rules = Rules::of(Release::LLVM_22)?;
    /// let list = Context::new().parse_list("arg0 { nonnull }")?;
    /// let takes = |ty| Signature::function(ValueType::VOID, [ty]);
    /// assert!(rules.verify(&list, &takes(ValueType::POINTER)).is_empty());
    ///
    /// let faults = rules.verify(&list, &takes(ValueType::integer(32)));
    /// assert_eq!(faults[0].kinds(), [Kind::NON_NULL]);
    /// assert_eq!(faults[0].to_string(), "parameter 0: `nonnull` needs a pointer");
    /// # Ok::<(), irattr::Error>(())
    /// ```
    #[must_use = "the faults are the result"]
    pub fn verify(self, list: &AttrList, signature: &Signature) -> Vec<Fault> {
        self.verify_by(list, |release| verify_as(release, None, list, signature))
    }

    /// The faults that `by` finds in the release that is meant.
    fn verify_by(self, list: &AttrList, mut by: impl FnMut(Release) -> Vec<Fault>) -> Vec<Fault> {
        if let Some(release) = self.release() {
            return by(release);
        }
        // The release that objects least is the likeliest to be meant.
        let mut fewest = by(Release::NEWEST);
        for major in Change::DEFAULT_RULES.release().major()..Release::NEWEST.major() {
            if fewest.is_empty() {
                break;
            }
            let holds_list = |release: &Release| {
                let mut attrs = list.iter().flat_map(|(place, set)| newer(*release, place, set));
                attrs.next().is_none()
            };
            let faults = Release::new(major).ok().filter(holds_list).map(&mut by);
            fewest = faults.filter(|faults| faults.len() <= fewest.len()).unwrap_or(fewest);
        }
        fewest
    }
}

/// The attributes that came after `release`, each with the first that has it.
fn newer(release: Release, place: Place, attrs: &Attrs) -> impl Iterator<Item = (Attr, Release)> {
    // Nothing came after the newest, which saves making each attribute.
    let kinds = attrs.kinds().filter(move |_| release < Release::NEWEST);
    let dated = kinds.filter_map(|kind| attrs.get(kind)).map(move |attr| {
        let first = first_release(&attr, Some(place));
        (attr, first)
    });
    dated.filter(move |(_, first)| *first > release)
}

fn verify_as(
    release: Release,
    mut written: Option<&mut AsWritten>,
    list: &AttrList,
    signature: &Signature,
) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut seen_once = Vec::new();
    for (place, attrs) in list.iter() {
        let mut report = Report { release, place, attrs, faults: &mut faults };
        check_places(&mut report);
        check_newer(&mut report, written.is_none());
        strings::check_switches(&mut report);
        match (place, signature.type_at(place)) {
            (Place::Function, _) => {
                function::check(&mut report, signature);
                let key = (release, attrs.clone());
                let valid = written.as_mut().map(|written| &mut written.with_valid_values);
                if !valid.as_ref().is_some_and(|valid| valid.contains(&key)) {
                    let before = report.faults.len();
                    strings::check_values(&mut report);
                    if let Some(valid) = valid.filter(|_| report.faults.len() == before) {
                        valid.insert(key);
                    }
                }
                strings::check_function(&mut report, signature);
            }
            (Place::Param(index), Some(ty)) => {
                value::check(&mut report, ty, signature);
                value::check_param(&mut report, index, ty, signature, list.get(Place::Function));
                check_repeats(
                    &mut report,
                    index as usize >= signature.fixed_params,
                    &mut seen_once,
                );
            }
            (_, Some(ty)) => value::check(&mut report, ty, signature),
            (_, None) => check_absent(&mut report, attrs, signature.params.len()),
        }
    }
    must_tail::check(release, list, signature, &mut faults);
    faults.sort_by_key(Fault::place);
    faults
}

fn check_places(report: &mut Report<'_>) {
    for kind in report.attrs.kinds() {
        let places = places_in(report.release, kind);
        if !places.contains(Places::of(report.place)) {
            report.kind(kind, format_args!("applies only to {}", places.describe()));
        }
    }
}

fn check_newer(report: &mut Report<'_>, takes_older_words: bool) {
    for (attr, first) in newer(report.release, report.place, report.attrs) {
        let is_in_place =
            |kind: &Kind| places_in(report.release, *kind).contains(Places::of(report.place));
        if takes_older_words && has_older_spelling(report.release, &attr) {
            continue;
        }
        if let Some(kind) = attr.kind().filter(is_in_place) {
            report.too_new(kind, format!("`{attr}` needs {first}"));
        }
    }
}

/// Each of these kinds claims one particular register or role.
fn check_repeats(report: &mut Report<'_>, is_variadic: bool, seen: &mut Vec<(Kind, Place)>) {
    let wanted = if is_variadic { Traits::ONCE | Traits::EVEN_VARIADIC } else { Traits::ONCE };
    for kind in report.attrs.kinds().filter(|kind| kind.row().traits.contains(wanted)) {
        match seen.iter().find(|(earlier, _)| *earlier == kind) {
            Some((_, first)) => {
                report.kind(kind, format_args!("may appear once, and {first} has it"))
            }
            None => seen.push((kind, report.place)),
        }
    }
}

fn check_absent(report: &mut Report<'_>, attrs: &Attrs, params: usize) {
    let keys: Vec<_> = attrs.strings().map(|(key, _)| key).collect();
    let message = format!("attributes stand past the last parameter: the signature has {params}");
    report.push(attrs.kinds().collect(), &keys, message);
}
