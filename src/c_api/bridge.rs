//! One LLVM library, and its numbers for the kinds.

use alloc::format;
use alloc::sync::Arc;
use core::fmt;

use hashbrown::HashMap;

use crate::attr::retired::RETIRED;
use crate::releases::{Change, Name};
use crate::{Error, ErrorKind, Kind, Release, Route, ToRoute};

/// Carries whole sets to and from the C API of one LLVM library, of any release from 5 on.
///
/// Going there, a set is respelled as [`print_for`](crate::text::Printer::print_for) does it.
/// Coming back, retired kinds are upgraded as the parser does it. The host only turns
/// [`Record`](super::Record)s into calls, and calls into records. From LLVM 14 on, the
/// `llvm-c` feature does that too, for whole lists.
///
/// ```
/// use irattr::c_api::{Bridge, Record};
/// use irattr::{AttrBuilder, Place, Release};
///
/// # let llvm_14 = Release::new(14)?;
/// # let retired = ["nocapture", "argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly"];
/// # let names = Vec::from_iter(llvm_14.kinds().map(|kind| kind.name()).chain(retired));
/// # let kind_for_name = |name: &str| names.iter().position(|n| *n == name).map_or(0, |n| n as u32 + 1);
/// // `kind_for_name` calls `LLVMGetEnumAttributeKindForName`.
/// let bridge = Bridge::new(Release::new(14)?, kind_for_name)?;
///
/// let attrs: AttrBuilder = "captures(none) initializes((0, 4))".parse()?;
/// let exported = bridge.export(Place::Param(0), &attrs)?;
/// assert_eq!(exported.records(), [Record::Enum { kind: kind_for_name("nocapture"), value: 0 }]);
/// assert_eq!(exported.losses()[0].to_string(), "parameter 0: `initializes((0, 4))` is dropped");
///
/// let imported = bridge.import(Place::Param(0), exported.records().to_vec())?;
/// assert_eq!(imported.attrs().to_string(), "captures(none)");
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone)]
pub struct Bridge {
    release: Release,
    pub(super) route: Route,
    /// Shared, so that a clone for another route costs little.
    kinds: Arc<Kinds>,
}

#[derive(Default)]
struct Kinds {
    numbers: HashMap<&'static str, u32>,
    names: HashMap<u32, Name>,
}

impl Bridge {
    /// Returns the bridge to the library that is the reader of `route`, and whose
    /// `LLVMGetEnumAttributeKindForName` is `kind_for_name`. That is asked once for each name.
    ///
    /// # Errors
    /// Fails for a release before 5, and if the library has other kinds than the reader: it is then
    /// another release, whose values would be misread.
    pub fn new(
        route: impl ToRoute,
        mut kind_for_name: impl FnMut(&str) -> u32,
    ) -> Result<Bridge, Error> {
        let route = route.for_output();
        let (release, mut kinds) = (route.target()?, Kinds::default());
        for name in Kind::all().map(Name::Live).chain(RETIRED.iter().map(Name::Retired)) {
            let (spelling, number) = (name.spelling(), kind_for_name(name.spelling()));
            let is_known = number != 0;
            if is_known != has_name(release, name) {
                let verb = if is_known { "has" } else { "lacks" };
                return Err(Error::new(format!(
                    "the library {verb} `{spelling}`, so it is not {release}"
                )));
            }
            if is_known {
                kinds.numbers.insert(spelling, number);
                kinds.names.insert(number, name);
            }
        }
        Ok(Bridge { release, route, kinds: Arc::new(kinds) })
    }

    /// Returns the library's release, which is the [writer](Route::writer) of what is imported.
    pub const fn release(&self) -> Release {
        self.release
    }

    /// Changes the route for the sets that follow, such as a call's after a function's. The reader
    /// stays the library. A clone of a bridge is cheap, for a host that needs several routes at once.
    pub fn set_route(&mut self, route: Route) {
        self.route = route.reader(self.release);
    }

    pub(super) fn number(&self, spelling: &str) -> Result<u32, Error> {
        let lacking =
            || Error::of(ErrorKind::Unsupported, format!("{} lacks `{spelling}`", self.release));
        self.kinds.numbers.get(spelling).copied().ok_or_else(lacking)
    }

    pub(super) fn name(&self, number: u32) -> Result<Name, Error> {
        self.kinds.names.get(&number).copied().ok_or_else(|| {
            let message =
                format!("unknown attribute kind {number}: expected one of {}'s", self.release);
            Error::of(ErrorKind::UnknownAttribute, message)
        })
    }
}

fn has_name(release: Release, name: Name) -> bool {
    match name {
        Name::Live(kind) => kind.first_release() <= release,
        Name::Retired(old) => match old.replacement.kind() {
            Some(Kind::CAPTURES) => !release.has(Change::CAPTURES_IS_USED),
            successor => successor.is_some_and(|kind| release < kind.first_release()),
        },
    }
}

impl fmt::Debug for Bridge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bridge").field("route", &self.route).finish_non_exhaustive()
    }
}
