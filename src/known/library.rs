//! The functions of the C and C++ libraries.

use core::fmt;

use super::inference::{forbids_builtin, is_left_alone, joined};
use super::prototype::{Pattern, Widths, fixed_params};
use super::table::{Filter, Record, Table, has_bit, table};
use crate::reason::Builtin;
use crate::rules::Signature;
use crate::types::DataLayout;
use crate::{AttrList, Context, Error, Place, Release};

// The root is `[filter, functions, platforms, sizes]`: a tree of names behind its filter; a history
// of trees of triples, which lead to `[width of int, missing functions]`; and one such tree that leads
// to `[width of size_t]`.
table!(LIBRARY, "library.bin");

/// The C and C++ libraries of one target, as one release knows them.
///
/// ```
/// use irattr::known::Library;
/// use irattr::rules::Signature;
/// use irattr::{AttrList, Context, Kind, Place, Release, ValueType};
///
/// let (ctx, none) = (Context::new(), AttrList::new());
/// let library = Library::of(Release::LLVM_22, "x86_64-unknown-linux-gnu")?;
/// let strlen = |bits| Signature::function(ValueType::integer(bits), [ValueType::POINTER]);
///
/// let list = library.attrs(&ctx, "strlen", &strlen(64), &none).unwrap();
/// assert!(list.has(Place::Function, Kind::WILL_RETURN));
/// assert_eq!(library.attrs(&ctx, "strlen", &strlen(32), &none), None); // Not this `size_t`.
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Library {
    release: Release,
    widths: Widths,
    filter: Filter,
    functions: Record,
    /// A bit for each function that the target lacks, by its number.
    missing: &'static [u8],
}

/// What is known of a function that has one of its prototypes.
struct Form {
    pattern: Pattern,
    list: Record,
    removal: Record,
}

impl Library {
    /// Returns the libraries of the target `triple`, which is read as LLVM reads a module's: as
    /// `architecture-vendor-system-environment`, with no part left out before the last.
    ///
    /// # Errors
    /// Fails for a release before 19.
    pub fn of(release: Release, triple: &str) -> Result<Library, Error> {
        LIBRARY.check_covers(release, "library functions")?;
        let mut root = LIBRARY.root();
        let filter = Filter(root.bytes());
        let [functions, platforms, sizes] = [(); 3].map(|()| root.link());
        let platform = platforms.as_of(release.major()).and_then(|tree| follow(tree, triple));
        let (mut platform, mut size) =
            platform.zip(follow(sizes, triple)).expect("the empty word stands for unknown ones");
        let widths = Widths { int: platform.number(), size: size.number() };
        Ok(Library { release, widths, filter, functions, missing: platform.bytes() })
    }

    /// Takes the width of `size_t` from a module's data layout, as LLVM does. Without this, it is
    /// the usual one for the triple.
    #[must_use]
    pub fn data_layout(mut self, data_layout: &str) -> Library {
        self.widths.size = DataLayout::parse(data_layout.as_bytes()).index_bits();
        self
    }

    /// Returns the list that LLVM's `inferattrs` pass leaves on a declaration of the library
    /// function `name`: the attributes that were `declared`, and those that LLVM knows it to have.
    ///
    /// The name alone is never trusted. It gives `None` if the target lacks the function, if
    /// `signature` is not its prototype, and if `declared` has `nobuiltin`, `"no-builtins"`,
    /// `"no-builtin-NAME"` or `optnone`. Do not ask about a function that the module defines.
    pub fn attrs(
        &self,
        ctx: &Context,
        name: impl AsRef<[u8]>,
        signature: &Signature,
        declared: &AttrList,
    ) -> Option<AttrList> {
        let name = unmarked(name.as_ref());
        let Form { pattern, list, .. } = self.find(name, signature)?;
        if is_left_alone(declared.get(Place::Function), name) {
            return None;
        }
        // The table has one parameter more before `...`, which stands for any number of them.
        let (named, params) = (pattern.params() as u32, fixed_params(signature).count() as u32);
        let known = list.sets().flat_map(|(place, attrs)| {
            let is_further = place == Place::Param(named);
            let further = (named..params).filter(move |_| is_further).map(Place::Param);
            further.chain((!is_further).then_some(place)).map(move |place| (place, attrs))
        });
        Some(joined(ctx, declared, known))
    }

    /// Returns what else LLVM knows of the library function `name`, for
    /// [`CallSite::with_builtin`](crate::reason::CallSite::with_builtin) on a call in a function
    /// whose list is `caller`.
    ///
    /// It gives `None` if the target lacks the function, if `signature` is not its prototype, and
    /// if `caller` has `"no-builtins"` or `"no-builtin-NAME"`.
    pub fn builtin(
        &self,
        name: impl AsRef<[u8]>,
        signature: &Signature,
        caller: &AttrList,
    ) -> Option<Builtin> {
        let name = unmarked(name.as_ref());
        let Form { pattern, mut removal, .. } = self.find(name, signature)?;
        let builtin = Builtin { removal: removal.removal(pattern.params()), is_of_library: true };
        (!forbids_builtin(caller.get(Place::Function), name)).then_some(builtin)
    }

    #[inline]
    fn find(&self, name: &[u8], signature: &Signature) -> Option<Form> {
        self.filter.may_have(name).then(|| self.find_in_tree(name, signature))?
    }

    fn find_in_tree(&self, name: &[u8], signature: &Signature) -> Option<Form> {
        // `[number, history]`, of `[count, (pattern, list, removal)...]`
        let (mut function, _) = self.functions.prefixes(name).find(|(_, rest)| rest.is_empty())?;
        if has_bit(self.missing, function.number()) {
            return None;
        }
        let forms = function.link().as_of(self.release.major())?;
        let read = |form: &mut Record| Form {
            pattern: Pattern(form.link()),
            list: form.link(),
            removal: form.link(),
        };
        forms.items(read).find(|form| form.pattern.matches(signature, self.widths))
    }
}

/// A first byte of 1 only asks the code generator to leave the name as it is.
#[inline]
fn unmarked(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"\x01").unwrap_or(name)
}

/// A tree of triples has a level for each of their four parts. A level is a tree of the words that
/// matter, each with a history by the version that follows it, as in `macosx10.9`.
fn follow(tree: Record, triple: &str) -> Option<Record> {
    let mut parts = triple.splitn(4, '-').chain(core::iter::repeat("")).take(4);
    parts.try_fold(tree, |level, part| {
        let (history, version) = level.prefixes(part.as_bytes()).last()?;
        let mut numbers = version.split(|byte| !byte.is_ascii_digit());
        let mut next = || str::from_utf8(numbers.next()?).ok()?.parse::<u16>().ok();
        let (major, minor) = (next().unwrap_or(0), next().unwrap_or(0));
        history.as_of(u32::from(major) << 8 | u32::from(minor.min(0xff)))
    })
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Library { release, widths, .. } = self;
        f.debug_struct("Library")
            .field("release", release)
            .field("widths", widths)
            .finish_non_exhaustive()
    }
}
