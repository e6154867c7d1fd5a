//! LLVM's own functions.

use super::prototype::fixed_params;
use super::table::{Record, Table, table};
use crate::reason::builtin::{Builtin, Removal};
use crate::rules::Signature;
use crate::{Attr, AttrBuilder, AttrList, Context, Error, IntRange, Kind, Release};

table!(INDEPENDENT, "intrinsics.bin");
#[cfg(feature = "target-intrinsics")]
table!(OF_TARGETS, "target-intrinsics.bin");

/// A target's names are the longer ones, where one starts with another, so they are tried first.
static TABLES: &[&Table] = &[
    #[cfg(feature = "target-intrinsics")]
    &OF_TARGETS,
    &INDEPENDENT,
];

/// In the tables, a `range` of this width takes the width of the value that it stands on.
const OPEN_WIDTH: u32 = 61;

/// The intrinsics of one release: the functions whose names start with `llvm.`.
///
/// Those of a target, such as `llvm.x86.rdtsc`, need the `target-intrinsics` feature.
///
/// ```
/// use irattr::known::Intrinsics;
/// use irattr::{Context, Kind, Place, Release};
///
/// let (ctx, intrinsics) = (Context::new(), Intrinsics::of(Release::LLVM_22)?);
/// let list = intrinsics.attrs(&ctx, "llvm.memcpy.p0.p0.i64", None).unwrap();
/// assert!(list.has(Place::Param(0), Kind::NO_ALIAS));
/// assert_eq!(intrinsics.attrs(&ctx, "llvm.no.such.thing", None), None);
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Intrinsics(Release);

/// What one release says of one intrinsic.
pub(crate) struct Intrinsic<'n> {
    /// The name without the suffixes for overloaded types.
    pub(crate) base: &'n [u8],
    /// Its type: `void (i64, $0)`. There `$0` is the first overloaded type, and a bare `$` is derived
    /// from one. Where releases differ, `$0:iI` lists the sorts of type that it may be. A target's
    /// intrinsic has a prototype only if that differs between the releases that have it.
    pub(crate) prototype: Option<&'static str>,
    /// Not counting `...`.
    pub(crate) params: usize,
    removal: Removal,
    list: Record,
}

impl Intrinsics {
    /// Returns the intrinsics of `release`.
    ///
    /// # Errors
    /// Fails for a release before 19.
    pub fn of(release: Release) -> Result<Intrinsics, Error> {
        INDEPENDENT.check_covers(release, "intrinsics")?;
        Ok(Intrinsics(release))
    }

    /// Returns the list that LLVM gives the intrinsic `name`, in place of whatever a declaration
    /// says, or `None` if the release has no such intrinsic.
    ///
    /// An overloaded name, such as `llvm.ctpop.i32`, is that of the longest intrinsic that it starts
    /// with. A few lists have a `range` as wide as an overloaded type; without `signature` that is
    /// left out. A `signature` with the wrong number of parameters gives `None`: it is how another
    /// release declares the intrinsic, and the attributes would land on the wrong ones.
    pub fn attrs(
        self,
        ctx: &Context,
        name: impl AsRef<[u8]>,
        signature: Option<&Signature>,
    ) -> Option<AttrList> {
        self.find(name.as_ref())?.attrs(ctx, signature)
    }

    /// Returns what else LLVM knows of the intrinsic `name`, for
    /// [`CallSite::with_builtin`](crate::reason::CallSite::with_builtin).
    pub fn builtin(self, name: impl AsRef<[u8]>) -> Option<Builtin> {
        Some(Builtin { removal: self.find(name.as_ref())?.removal, is_of_library: false })
    }

    pub(crate) fn find(self, name: &[u8]) -> Option<Intrinsic<'_>> {
        let (mut entry, suffix) = TABLES.iter().find_map(|table| {
            let names = table.root().prefixes(name);
            let whole_words = names.filter(|(_, suffix)| matches!(suffix, [] | [b'.', ..]));
            let in_release =
                |(history, suffix): (Record, _)| Some((history.as_of(self.0.major())?, suffix));
            whole_words.filter_map(in_release).last()
        })?;
        // `[is overloaded, parameters, removal, list, prototype]`
        let (is_overloaded, params) = (entry.number() != 0, entry.number() as usize);
        (is_overloaded || suffix.is_empty()).then(|| Intrinsic {
            base: &name[..name.len() - suffix.len()],
            params,
            removal: entry.removal(params),
            list: entry.link(),
            prototype: str::from_utf8(entry.bytes()).ok().filter(|text| !text.is_empty()),
        })
    }
}

impl Intrinsic<'_> {
    fn attrs(&self, ctx: &Context, signature: Option<&Signature>) -> Option<AttrList> {
        if signature.is_some_and(|signature| fixed_params(signature).count() != self.params) {
            return None;
        }
        let sets = self.list.sets().map(|(place, attrs)| match attrs.range() {
            Some(range) if range.width() == OPEN_WIDTH => {
                let width = signature.and_then(|it| it.type_at(place)?.integer_width());
                (place, ctx.intern(&with_width(attrs, range, width)))
            }
            _ => (place, ctx.intern(attrs)),
        });
        Some(AttrList::from_sets(ctx, sets))
    }
}

fn with_width(attrs: &AttrBuilder, range: &IntRange, width: Option<u32>) -> AttrBuilder {
    let bounds = range.signed_bounds().zip(width);
    let range = bounds.and_then(|((lower, upper), width)| IntRange::new(width, lower, upper).ok());
    let mut attrs = attrs.clone();
    attrs.remove(Kind::RANGE).extend(range.map(Attr::range));
    attrs
}
